//! The solver, with small databases, against larger ones.

use crownhead::endgame::{Databases, Value};
use crownhead::rules::{Game, Position, Rules};

use super::support::*;

/// Checks all that the solver says of `count` five-piece positions, and counts its losses, draws and wins.
fn agreement(seed: u64, count: usize, threads: &str) -> [usize; 3] {
    let databases = Databases::default();
    let truth = |position: &Position| databases.probe(position).unwrap();
    // By chance alone, the side with three pieces would nearly always win.
    let of_value =
        |value| random_positions(seed, 3, 2).filter(move |position| truth(position) == value).take(count / 3);
    let positions = Vec::from_iter(Value::ALL.into_iter().flat_map(of_value));
    let (reports, proofs) = prove(&[FOUR_PIECES, ["--threads", threads]].concat(), &lines(&positions));
    assert_eq!(reports.len(), positions.len());

    let mut decided = [0; 3];
    for (position, report) in positions.iter().zip(&reports) {
        let agrees = |said: &serde_json::Value, value: Value| *said == "unknown" || *said == value.to_string();
        let moves = report["moves"].as_object().unwrap();
        assert!(agrees(&report["value"], truth(position)), "{report}");
        assert_eq!(moves.len(), position.moves(Rules::STANDARD).len(), "{report}");
        assert!(moves.iter().all(|(written, said)| agrees(said, !truth(&after(*position, written)))), "{report}");
        if report["value"] == "unknown" {
            continue;
        }
        decided[truth(position) as usize] += 1;

        let line = line_positions(report);
        assert!(line.windows(2).all(|pair| truth(&pair[0]) == !truth(&pair[1])), "{report}");
        let (last, earlier) = line.split_last().unwrap();
        match truth(position) {
            Value::Draw => assert!(earlier.contains(last), "{report}"),
            _ => assert!(!last.has_move(), "{report}"),
        }
        for dual in report["duals"].as_array().unwrap() {
            let before = line[dual["ply"].as_u64().unwrap() as usize - 1];
            let mut others = dual["moves"].as_array().unwrap().iter();
            assert!(others.all(|other| !truth(&after(before, other.as_str().unwrap())) == truth(&before)), "{report}");
        }
        if let Some(is_unique) = report["unique"].as_bool() {
            let keys = moves.keys().filter(|written| !truth(&after(*position, written)) == truth(position));
            assert_eq!(is_unique, keys.count() == 1, "{report}");
        }
    }
    let proved = reports.iter().filter(|report| report["proved"][0].is_string()).count();
    assert_eq!(verify(&proofs).success().lines().count(), proved);
    decided
}

#[test]
fn with_four_pieces_it_agrees_with_the_five_piece_databases() {
    let decided = agreement(1, 24, "1");
    assert!(decided.iter().all(|&count| count >= 3), "{decided:?}");
}

#[test]
fn so_it_does_on_several_threads() {
    let decided = agreement(2, 12, "4");
    assert!(decided.iter().sum::<usize>() >= 6, "{decided:?}");
}

#[test]
fn a_database_win_without_a_length_is_played_to_its_end() {
    // Three kings against two in the double corners.
    let report = &reports(&[], "B:WK1,K32:BK14,K18,K23")[0];
    assert_eq!((&report["value"], &report["positions"]), (&"win".into(), &0.into()));
    let line = line_positions(report);
    assert!(line.len() > 15 && Game::new(line[line.len() - 1], Rules::STANDARD).outcome().is_some(), "{report}");
}

#[test]
fn a_proof_is_refused_without_the_databases_that_it_needs() {
    let folder = crate::common::six_kings_folder();
    let (_, proof) = prove(&["--endgame-path", text(folder.path())], "B:WK1,K32:BK14,K15,K18,K23");
    assert!(verify(&proof).failure(1).contains("needs those of 6 pieces"));
    crate::common::crownhead(&["solve", "--verify", "-", "--endgame-path", text(folder.path())], proof).success();
}
