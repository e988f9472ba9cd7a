//! What the search claims is true, wherever it is stopped.

use std::time::Duration;

use crownhead::engine::{Analysis, Bound, Control, Engine, Goal, Limits, Variation};
use crownhead::rules::{Game, Rules};
use proptest::prelude::*;

use super::support::*;

const COUNT_WINS: Rules = Rules { count_wins: true, ..Rules::STANDARD };

/// The plies to the end of a position of up to four pieces; negative if the side to move loses.
fn known_plies(oracle: &mut Engine, game: &Game) -> Option<i32> {
    search(oracle, game, &depth(1)).lines.first().map_or(Some(0), |line| line.score.mate_in_plies())
}

/// The plies of the mate that alpha-beta sees within `plies`.
fn textbook_plies(game: &Game, plies: u32) -> Option<i32> {
    let mut textbook = engine(&[("Search", "alphabeta"), ("Eval", "material")]);
    search(&mut textbook, game, &depth(plies)).lines[0].score.mate_in_plies()
}

/// Checks that a mate is a bound of the kind that claims something, or has its whole line.
#[track_caller]
fn assert_well_formed(game: &Game, line: &Variation) {
    let Some(plies) = line.score.mate_in_plies() else { return };
    if line.bound != Bound::Exact {
        return assert_eq!(line.bound, if plies > 0 { Bound::Lower } else { Bound::Upper }, "{line:?}");
    }
    let (mover, mut played) = (game.position().turn(), game.clone());
    line.moves.iter().for_each(|&mv| played.play(mv).unwrap());
    assert_eq!(line.moves.len(), plies.unsigned_abs() as usize, "{line:?}");
    assert_eq!(played.outcome().unwrap().winner, Some(if plies > 0 { mover } else { !mover }), "{line:?}");
}

/// The result of a fresh search for each node limit.
fn stopped_everywhere(engine: &mut Engine, game: &Game, limits: impl Iterator<Item = u64>) -> Vec<Analysis> {
    let stopped = |limit| {
        engine.new_game();
        think(engine, game, Goal::Play, &nodes(limit))
    };
    limits.map(stopped).collect()
}

#[test]
fn part_of_an_iteration_gives_neither_a_false_mate_nor_a_move_shown_to_lose() {
    // The count changes its mind here, which a network may not.
    let options = [("Hash", "1"), ("EndgamePieces", "4"), ("Eval", "material")];
    let game = standard("W:WK9,K23,K29:BK17,K21");
    let results = stopped_everywhere(&mut engine(&options), &game, 1..300);
    for analysis in &results {
        assert!(analysis.lines[0].score.centi() > -7000, "{analysis:?}");
        assert_well_formed(&game, &analysis.lines[0]);
    }
    let bounds = results.iter().map(|analysis| &analysis.lines[0]).filter(|line| line.bound != Bound::Exact);
    let moves = Vec::from_iter(bounds.map(|line| game.position().route(line.moves[0]).to_string()));
    assert!(!moves.is_empty() && moves.iter().all(|mv| mv != "23-26"), "{moves:?}");
}

#[test]
fn a_long_mate_has_its_whole_line_or_is_a_bound() {
    let game = standard("B:WK11,13,17:B5,K10,15,19");
    let mut mates = 0;
    engine(&[("EndgamePieces", "4")]).think(&game, Goal::Play, &nodes(150_000), &Control::new(), |analysis| {
        mates += usize::from(analysis.lines[0].score.mate_in_plies().is_some());
        assert_well_formed(&game, &analysis.lines[0]);
    });
    assert!(mates > 0);
}

#[test]
fn under_count_wins_only_a_third_repetition_is_the_end() {
    let game = game("B:WK27:BK20,K30", "", COUNT_WINS);
    let line = think(&mut engine(&[]), &game, Goal::Play, &depth(14)).lines.remove(0);
    assert_eq!((line.score.mate_in_moves(), line.bound), (Some(6), Bound::Exact));
    assert_well_formed(&game, &line);
}

#[test]
fn only_a_move_that_the_rules_force_in_a_game_is_played_early() {
    let limits = Limits { average_time: Some(Duration::from_secs(3600)), ..depth(19) };
    let reached = |game: &Game, goal, only_moves: &[_]| {
        think(&mut engine(&[]), game, goal, &Limits { only_moves: only_moves.to_vec(), ..limits.clone() }).depth
    };
    let forced = game(START, "11-15 22-18", Rules::STANDARD);
    assert!(reached(&forced, Goal::Play, &[]) < 19);
    assert_eq!(reached(&forced, Goal::Analyse, &[]), 19);
    assert_eq!(reached(&forced, Goal::Play, &forced.legal_moves()), 19);
    assert_eq!(reached(&Game::default(), Goal::Play, &Game::default().legal_moves()[..1]), 19);
}

#[test]
fn a_forced_move_gets_a_true_score() {
    let (game, hour) = (standard("W:WK12,21,22,25,27:B9,13,14,16,20,26"), Some(Duration::from_secs(3600)));
    for limits in [Limits { move_time: hour, ..depth(20) }, Limits { average_time: hour, ..Limits::default() }] {
        let score = think(&mut engine(&[]), &game, Goal::Play, &limits).lines[0].score;
        assert!(score.centi() > 130, "{score} under {limits:?}");
    }
}

#[test]
fn no_score_outlives_the_history_that_it_rests_on() {
    let won = standard("B:WK2:BK1,K14");
    let spoilt = [
        won.clone().with_quiet_plies(76),
        game("B:WK2:BK1,K14", "14-18 2-7 18-14 7-2 14-18 2-7 18-14 7-2", Rules::STANDARD),
    ];
    let mate = |engine: &mut Engine, game: &Game| search(engine, game, &depth(16)).lines[0].score.mate_in_plies();
    for game in spoilt {
        let fresh = mate(&mut engine(&[NO_DATABASES]), &game);
        assert_ne!(fresh, Some(7));
        // The table's count of searches wraps round.
        for searches_between in [0, 31, 63] {
            let mut engine = engine(&[NO_DATABASES]);
            for (game, expected) in [(&game, fresh), (&won, Some(7)), (&game, fresh)] {
                assert_eq!(mate(&mut engine, game) == Some(7), expected == Some(7));
                (0..searches_between).for_each(|_| drop(search(&mut engine, &Game::default(), &depth(1))));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_claim_of_a_stopped_search_agrees_with_the_databases(
        position in any_position(4),
        pieces in prop::sample::select(&["0", "3"]),
        lines in prop::sample::select(&["1", "2"]),
    ) {
        prop_assume!(position.has_move() && position.opponent().any());
        let (game, mut oracle) = (Game::new(position, Rules::STANDARD), engine(&[]));
        let mut engine = engine(&[("Hash", "1"), ("EndgamePieces", pieces), ("MultiPV", lines)]);
        let mut whole = Vec::new();
        engine.think(&game, Goal::Play, &Limits { nodes: Some(6000), ..depth(100) }, &Control::new(), |analysis| whole.push(analysis.clone()));
        for analysis in stopped_everywhere(&mut engine, &game, (1..150).chain((150..3000).step_by(97))) {
            for line in &analysis.lines {
                assert_well_formed(&game, line);
                if line.bound == Bound::Exact && !line.is_proven_draw && let Some(iteration) = whole.get(analysis.depth as usize - 1) {
                    prop_assert!(iteration.lines.contains(line), "{line:?} is from no whole iteration");
                }
                if let Some(claimed) = line.score.mate_in_plies() {
                    let mut next = game.clone();
                    next.play(line.moves[0]).unwrap();
                    let known = known_plies(&mut oracle, &next).map(|plies| if plies > 0 { -plies - 1 } else { 1 - plies });
                    prop_assert!(known.is_some_and(|known| known * claimed > 0 && known.abs() <= claimed.abs()), "{line:?} {known:?}");
                }
            }
            // A loss is claimed for the position only if every move loses.
            if analysis.lines[0].score.mate_in_plies().is_some_and(|plies| plies < 0) {
                prop_assert!(known_plies(&mut oracle, &game).is_some_and(|plies| plies < 0), "{analysis:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_mate_is_true_under_any_rules_and_near_the_forty_move_draw(
        position in any_position(5),
        rules in any_rules(),
        quiet_plies in prop_oneof![Just(0), 70..80_usize],
    ) {
        let game = Game::new(position, rules).with_quiet_plies(quiet_plies);
        prop_assume!(game.outcome().is_none());
        let line = think(&mut engine(&[]), &game, Goal::Play, &depth(10)).lines.remove(0);
        assert_well_formed(&game, &line);
        if let Some(claimed) = line.score.mate_in_plies().filter(|plies| plies.abs() <= 9) {
            let known = textbook_plies(&game, claimed.unsigned_abs());
            prop_assert!(known.is_some_and(|known| known * claimed > 0), "{line:?} {known:?}");
        }
    }

    #[test]
    fn a_search_for_a_mate_finds_it_or_shows_that_there_is_none(
        position in any_position(7),
        rules in any_rules(),
        quiet_plies in prop_oneof![Just(0), 74..80_usize],
        moves in 1..=3_u32,
    ) {
        let game = Game::new(position, rules).with_quiet_plies(quiet_plies);
        prop_assume!(game.outcome().is_none());
        let analysis = think(&mut engine(&[]), &game, Goal::Mate(moves), &Limits::default());
        let is_found = analysis.lines[0].score.mate_in_moves().is_some_and(|found| (1..=moves as i32).contains(&found));
        let exists = textbook_plies(&game, 2 * moves).is_some_and(|plies| plies > 0);
        prop_assert_eq!((is_found, analysis.is_mate_refuted), (exists, !exists));
        assert_well_formed(&game, &analysis.lines[0]);
    }
}
