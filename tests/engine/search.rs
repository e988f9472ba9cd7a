//! The full search.

use std::process::Command;

use crownhead::engine::{Analysis, Control, Goal, Limits, Score};
use crownhead::rules::{Color, Game, Rules};
use proptest::prelude::*;

use super::support::*;
use crate::common::{BINARY, run};

#[test]
fn a_win_is_found_without_databases() {
    let game = standard("B:WK2:BK1,K14");
    let report = search(&mut engine(&[NO_DATABASES]), &game, &depth(16));
    assert_eq!((best_text(&game, &report), report.lines[0].score.to_string()), ("14-18".into(), "mate 4".into()));
    assert_eq!((report.lines[0].moves.len(), report.database_hits), (7, 0));
}

#[test]
fn two_kings_beat_one_without_databases() {
    let mut game = standard("B:WK32:BK1,K5");
    let winner = play_out(&mut game, [&mut engine(&[NO_DATABASES]), &mut engine(&[])], &nodes(30_000));
    assert_eq!(winner, Some(Color::Black));
}

#[test]
fn a_saving_repetition_is_found_and_then_forgotten() {
    for options in [&[][..], &[NO_DATABASES]] {
        let mut engine = engine(options);
        let repeating = game("B:WK32:BK1,K5", "1-6 32-27 6-1 27-32 1-6 32-27 6-1", Rules::STANDARD);
        let report = search(&mut engine, &repeating, &depth(12));
        assert_eq!(best_text(&repeating, &report), "27-32");
        assert_eq!((report.lines[0].score, report.lines[0].moves.len()), (Score::ZERO, 1));
        assert!(search(&mut engine, &standard("B:WK32:BK1,K5"), &depth(12)).lines[0].score.centi() > 50);
    }
}

#[test]
fn the_network_beats_the_material_count() {
    for (index, opening) in ["11-15 23-19", "9-14 22-18", "10-15 21-17", "11-16 24-20"].into_iter().enumerate() {
        let (mut network, mut material) = (engine(&[]), engine(&[("Eval", "material")]));
        let mut sides = [&mut network, &mut material];
        sides.rotate_left(index % 2);
        let winner = play_out(&mut game(START, opening, Rules::STANDARD), sides, &nodes(2000));
        assert_eq!(winner, Some([Color::Black, Color::White][index % 2]), "{opening}");
    }
}

#[test]
fn a_new_game_searches_as_a_new_engine_does() {
    let mut engine = engine(&[]);
    let mut result = || {
        engine.new_game();
        let report = search(&mut engine, &Game::default(), &nodes(30_000));
        (report.nodes, report.lines)
    };
    assert_eq!(result(), result());
}

#[test]
fn every_processor_path_has_the_same_signature() {
    let signature = |command: &mut Command| {
        let output = run(command.args(["bench", "--depth", "8"]), "").success();
        let words: Vec<&str> = output.lines().last().unwrap().split(' ').collect();
        assert_eq!((words.len(), words[1], words[3]), (4, "nodes", "nps"));
        words[0].parse::<u64>().unwrap()
    };
    let portable = signature(Command::new(BINARY).env("CROWNHEAD_CPU", "portable"));
    assert_eq!(signature(&mut Command::new(BINARY)), portable);
    let refusal = run(Command::new(BINARY).arg("bench").env("CROWNHEAD_CPU", "abacus"), "").failure(1);
    for path in refusal.trim_end().split_once("can only be ").unwrap().1.split(" or ") {
        assert_eq!(signature(Command::new(BINARY).env("CROWNHEAD_CPU", path)), portable, "{path}");
    }
}

/// A change to the search or the network that is meant changes this too, and says so in its commit.
#[test]
fn the_bench_signature_is_pinned() {
    let output = run(Command::new(BINARY).arg("bench"), "").success();
    assert_eq!(output.lines().last().unwrap().split(' ').next(), Some("1814147"));
}

#[test]
fn many_threads_agree_on_a_win_and_all_count_their_nodes() {
    let game = standard("B:WK2:BK1,K14");
    let report = search(&mut engine(&[NO_DATABASES, ("Threads", "8")]), &game, &depth(16));
    assert_eq!((best_text(&game, &report), report.lines[0].score.mate_in_plies()), ("14-18".into(), Some(7)));
    // Each thread looks at the shared count at least every 1,024 nodes.
    let report = search(&mut engine(&[("Threads", "8")]), &Game::default(), &nodes(50_000));
    assert!((50_000..=50_000 + 8 * 1024).contains(&report.nodes), "{}", report.nodes);
}

#[test]
fn only_the_given_moves_are_searched() {
    let game = Game::default();
    let only_moves = game.legal_moves()[2..4].to_vec();
    let report =
        search(&mut engine(&[("MultiPV", "7")]), &game, &Limits { only_moves: only_moves.clone(), ..depth(6) });
    assert_eq!(report.lines.len(), 2);
    assert!(report.lines.iter().all(|line| only_moves.contains(&line.moves[0])));
}

#[test]
fn a_search_that_is_stopped_before_it_starts_has_a_move() {
    for name in ["full", "alphabeta", "minimax"] {
        let control = Control::new();
        control.stop();
        let report = engine(&[("Search", name), ("Threads", "2")]).think(
            &Game::default(),
            Goal::Play,
            &depth(60),
            &control,
            |_| (),
        );
        assert!(report.best_move().is_some(), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_report_has_distinct_sorted_legal_lines(
        position in any_position(24),
        rules in any_rules(),
        limit in 0..3000_u64,
        lines in 1..4_usize,
        threads in 1..6_usize,
    ) {
        let game = Game::new(position, rules);
        let mut engine = engine(&[("MultiPV", &lines.to_string()), ("Threads", &threads.to_string())]);
        let mut reports: Vec<Analysis> = Vec::new();
        let result = engine.think(&game, Goal::Play, &nodes(limit), &Control::new(), |report| reports.push(report.clone()));
        prop_assert_eq!(reports.last(), position.has_move().then_some(&result));
        for report in reports {
            prop_assert_eq!(report.lines.len(), lines.min(game.legal_moves().len()));
            prop_assert!(report.lines.is_sorted_by(|a, b| a.score >= b.score && a.moves[0] != b.moves[0]));
            for line in report.lines {
                let mut played = game.clone();
                prop_assert!(line.moves.into_iter().all(|mv| played.play(mv).is_ok()));
            }
        }
    }

    #[test]
    fn a_mate_is_never_shorter_than_the_databases_know(position in any_position(4)) {
        let game = Game::new(position, Rules::STANDARD);
        let mate = |options| search(&mut engine(options), &game, &depth(9)).lines.first().and_then(|line| line.score.mate_in_plies());
        if let Some(found) = mate(&[NO_DATABASES]) {
            let known = mate(&[]);
            prop_assert!(known.is_some_and(|known| known.signum() == found.signum() && known.abs() <= found.abs()), "{found} {known:?}");
        }
    }
}
