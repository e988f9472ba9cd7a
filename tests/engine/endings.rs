//! The search with the built-in databases.

use crownhead::endgame::{Databases, Distance, Value, distance};
use crownhead::engine::{Control, Engine, Goal, Limits, Score};
use crownhead::rules::{Color, Game, Position, Rules};
use proptest::prelude::*;

use super::support::*;

fn score(game: &Game, plies: u32) -> Score {
    search(&mut engine(&[]), game, &depth(plies)).lines[0].score
}

#[test]
fn known_wins_are_announced_and_played_at_their_length() {
    for (fen, plies) in
        [("B:WK2:BK1,K14", 7), ("B:WK32:BK1,K5", 31), ("W:WK23,K27:B12,K28", 57), ("B:WK1,K28:BK10,K15,K19", 23)]
    {
        let mut game = standard(fen);
        let line = &search(&mut engine(&[]), &game, &depth(1)).lines[0];
        assert_eq!((line.score.mate_in_plies(), line.moves.len()), (Some(plies), plies as usize));
        let winner = play_out(&mut game, [&mut engine(&[]), &mut engine(&[])], &depth(2));
        assert_eq!((winner, game.played().len()), (Some(game.start().turn()), plies as usize));
    }
}

#[test]
fn a_win_that_the_forty_move_rule_spoils_is_no_mate() {
    let length = |position: &Position| score(&Game::new(*position, Rules::STANDARD), 1).mate_in_plies();
    let mut game = standard("B:WK32:BK1,K5");
    assert!(wander(&mut game, 70, &mut |position| length(position).is_some_and(|plies| plies >= 19)));
    assert!(!(1..12).any(|plies| score(&game, plies).mate_in_plies().is_some()));
    assert_eq!(score(&game, 24), Score::ZERO);
}

#[test]
fn after_an_unclaimed_draw_the_move_is_still_the_best() {
    let from_scratch =
        |position: &Position| search(&mut engine(&[]), &Game::new(*position, Rules::STANDARD), &depth(1));
    let mut game = standard("B:WK32:BK1,K5");
    let length = |position: &Position| from_scratch(position).lines[0].score.mate_in_plies();
    assert!(wander(&mut game, 80, &mut |position| length(position).is_some_and(|plies| plies >= 19)));
    let report = search(&mut engine(&[]), &game, &depth(8));
    let after = game.position().after(report.best_move().unwrap());
    assert_eq!((report.lines[0].score, length(&after)), (Score::ZERO, length(&game.position()).map(|plies| 1 - plies)));
}

#[test]
fn a_win_whose_captures_beat_the_forty_move_rule_is_a_mate() {
    // Sixty quiet plies and a win of more than twenty: only a capture on the way makes it one.
    let mut game = standard("B:WK29,K32:BK1,K4");
    let mut is_long_win = |position: &Position| {
        let line = search(&mut engine(&[]), &Game::new(*position, Rules::STANDARD), &depth(1)).lines.remove(0);
        line.score.mate_in_plies().is_some_and(|plies| plies > 20) && line.moves[..3].iter().any(|mv| mv.is_capture())
    };
    assert!(wander(&mut game, 60, &mut is_long_win));
    assert!(score(&game, 2).mate_in_plies().is_some_and(|plies| plies > 20));
}

#[test]
fn a_win_is_kept_when_its_fastest_line_would_repeat() {
    let mut game = game("B:WK32:BK1,K5", "1-6 32-27 6-1 27-32 1-6 32-27 6-1 27-23", Rules::STANDARD);
    assert_eq!(play_out(&mut game, [&mut engine(&[]), &mut engine(&[])], &nodes(5000)), Some(Color::Black));
}

#[test]
fn a_win_without_a_distance_converts_as_soon_as_it_says_at_any_depth() {
    for fen in ["B:WK1,K32:BK16,K26,K28", "W:WK14,K19,K27:BK1,K32", "B:W20,K28:B11,K22,K29", "W:WK1,K28:BK10,K15,K19"] {
        let (mut game, mut sides) = (standard(fen), [engine(&[]), engine(&[])]);
        let line = search(&mut sides[0], &game, &depth(1)).lines.remove(0);
        let winner = play_out(&mut game, sides.each_mut(), &depth(1)).unwrap();
        assert_eq!(game.start().pieces(winner).count(), 3, "{fen}");
        let converts =
            game.positions().iter().zip(game.played()).position(|(position, &mv)| !position.is_reversible(mv));
        assert_eq!(converts.unwrap() as i32 + 1, 10_000 - line.score.centi().abs(), "{fen}");
        let limited = search(&mut engine(&[("EndgamePieces", "4")]), &standard(fen), &depth(1));
        assert!(!limited.lines[0].is_proven());
    }
}

#[test]
fn the_only_draw_of_five_pieces_is_known() {
    let game = standard("B:WK12,28,29:BK7,K26");
    assert_eq!(best_text(&game, &search(&mut engine(&[]), &game, &depth(1))), "7-11");
}

#[test]
fn a_win_that_would_convert_too_late_is_a_draw_and_says_so() {
    // It converts in 22 plies.
    let line = |fen: &str, quiet_plies| {
        let game = standard(fen).with_quiet_plies(quiet_plies);
        search(&mut engine(&[]), &game, &depth(2)).lines.remove(0)
    };
    let (in_time, late) = (line("B:WK1,K32:BK16,K26,K28", 58), line("B:WK1,K32:BK16,K26,K28", 59));
    assert!(in_time.score.is_database_result() && !in_time.is_win_too_late);
    assert!(late.score == Score::ZERO && late.is_proven_draw && late.is_win_too_late);
    assert_eq!(late.moves.len(), 22);
}

#[test]
fn a_stop_ends_the_search_for_a_conversion_and_keeps_the_win() {
    let (game, control) = (standard("W:WK1,K5,K6:BK28,K32"), Control::new());
    control.stop();
    let line = engine(&[]).think(&game, Goal::Play, &Limits::default(), &control, |_| ()).lines.remove(0);
    // The whole of it takes 37 plies.
    assert!(line.score.centi() > 10_000 - 37, "{line:?}");
    assert_eq!(Databases::default().probe(&game.position().after(line.moves[0])), Some(Value::Loss));
}

#[test]
fn in_a_proven_draw_the_move_sets_more_traps_than_the_one_that_looks_best() {
    let is_drawn = |position: &Position| distance(position) == Some(Distance::Draw);
    let play = |engine: &mut Engine, position: Position, only_moves, plies| {
        let limits = Limits { only_moves, ..depth(plies) };
        position.after(search(engine, &Game::new(position, Rules::STANDARD), &limits).best_move().unwrap())
    };
    let unaided = || engine(&[NO_DATABASES, ("Hash", "1")]);
    let errors = |mut engine: Engine| {
        let goes_wrong = |position: &Position| {
            let draws = position.moves(Rules::STANDARD).into_iter().filter(|&mv| is_drawn(&position.after(mv)));
            let next = play(&mut engine, *position, draws.collect(), 2);
            !is_drawn(&play(&mut unaided(), next, Vec::new(), 1))
        };
        quiet_positions(2, 2).filter(is_drawn).take(6000).filter(goes_wrong).count()
    };
    let (pressed, unpressed) = (errors(engine(&[])), errors(unaided()));
    assert!(2 * pressed > 3 * unpressed, "{pressed} against {unpressed}");
}

#[test]
fn house_rules_leave_the_databases_unused() {
    let hits = |rules| search(&mut engine(&[]), &game("B:WK32:BK1,K5", "", rules), &depth(6)).database_hits;
    assert!(hits(Rules::STANDARD) > 0);
    assert_eq!(hits(Rules { forced_capture: false, ..Rules::STANDARD }), 0);
    assert_eq!(hits(Rules { regicide: true, ..Rules::STANDARD }), 0);
    assert_eq!(hits(Rules { count_wins: true, ..Rules::STANDARD }), 0);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_announced_mate_comes_on_time(position in any_position(4)) {
        let mut game = Game::new(position, Rules::STANDARD);
        if position.has_move() && let Some(plies) = score(&game, 1).mate_in_plies() {
            let winner = play_out(&mut game, [&mut engine(&[]), &mut engine(&[])], &depth(1));
            prop_assert_eq!(winner, Some(if plies > 0 { position.turn() } else { !position.turn() }));
            prop_assert_eq!(game.played().len(), plies.unsigned_abs() as usize);
        }
    }
}

#[test]
fn a_short_mate_is_not_hidden_by_the_databases_that_it_passes_through() {
    for (fen, score) in [
        ("B:WK26,K12:B24,K14,K11,K21", "mate 4"),
        ("B:W21,K28:BK11,K13,8,K27", "mate 5"),
        ("B:W19,25:B7,K5,17,K13", "mate 6"),
    ] {
        let report = search(&mut engine(&[]), &standard(fen), &nodes(50_000));
        assert_eq!(report.lines[0].score.to_string(), score, "{fen}");
    }
}
