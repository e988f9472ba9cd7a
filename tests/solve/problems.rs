//! What is said of a problem, in each format, and what is refused.

use std::fs;

use crownhead::endgame::{Distance, distance};
use crownhead::rules::Position;
use serde_json::json;

use super::support::*;
use crate::common::crownhead;

/// Of Gould's problems. Only 32-28 wins; two moves draw, and one loses.
const ONE_KEY: &str = "W:WK30,K32:B2,24";
/// Only 17-21 draws.
const ONE_DRAW: &str = "B:WK10,26:B2,K17";

fn problem(fen: &str, result: &str, moves: &str) -> String {
    format!("[Result \"{result}\"]\n[FEN \"{fen}\"]\n{moves} *\n\n")
}

#[test]
fn every_move_gets_its_value_and_a_lone_key_is_called_unique() {
    let report = report(ONE_KEY);
    assert_eq!((&report["fen"], &report["value"], &report["unique"]), (&json!(ONE_KEY), &json!("win"), &json!(true)));
    assert_eq!(report["moves"], json!({ "32-28": "win", "30-25": "draw", "30-26": "draw", "32-27": "loss" }));
    assert_eq!(report["duals"][0], json!({ "ply": 13, "moves": ["24-20"], "undecided": [] }));
    assert!(!line_positions(&report).last().unwrap().has_move());
}

#[test]
fn a_second_key_is_noticed() {
    let text = solve(&["--fen", "B:W30,32:B7,K15"], "").success();
    assert!(text.contains("The key is not unique: each of 7-10, 15-18, 15-19 wins."), "{text}");
}

#[test]
fn a_draw_is_called_a_draw_and_played_out() {
    let text = solve(&["--fen", ONE_DRAW], "").success();
    for part in ["Black to move draws.", "only 17-21 draws.", "1. 17-21", "Draw: the position repeats."] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_finished_game_is_a_loss_with_a_proof() {
    let (reports, proof) = prove(&[], "B:W8,11:B4");
    assert_eq!((&reports[0]["value"], &reports[0]["moves"]), (&json!("loss"), &json!({})));
    assert_eq!(verify(&proof).success(), "B:W8,11:B4: White wins. Rows: 0.\n");
}

#[test]
fn a_wrong_result_and_a_wrong_move_are_pointed_out() {
    let input = problem(ONE_KEY, "1/2-1/2", "32-28 24-27 30-26") + &problem(ONE_KEY, "0-1", "32-28 24-27 28-32");
    let reports = reports(&[], &input);
    assert_eq!([&reports[0]["result_right"], &reports[0]["solution_right"]], [false, false]);
    assert_eq!(reports[0]["wrong_moves"], json!([{ "ply": 3, "move": "30-26", "value": "draw", "better": ["28-32"] }]));
    assert_eq!([&reports[1]["result_right"], &reports[1]["solution_right"]], [true, true]);

    let text = solve(&["-"], &input).success();
    assert!(text.contains("The stated result, 1/2-1/2, is wrong: White wins."), "{text}");
    assert!(text.contains("wrong at 2... 30-26: then it is a draw, but White wins by 28-32."), "{text}");
}

#[test]
fn annotated_pdn_is_legal_and_solving_it_again_changes_nothing() {
    let input = problem(ONE_KEY, "0-1", "{Solver: A study} 32-28 24-27 30-26") + &problem(ONE_DRAW, "*", "");
    let once = solve(&["-", "--pdn", "-"], &input).success();
    for part in
        ["Solver: A study", "Crownhead: White to move wins.", "Crownhead: wrong:", "[Result \"1/2-1/2\"]", "17-21"]
    {
        assert!(once.contains(part), "{once}");
    }
    let checked = crownhead(&["analyse", "-", "--check"], &once);
    assert_eq!((checked.status, &*checked.stderr), (Some(0), ""));
    let twice = solve(&["-", "--pdn", "-"], &once).success();
    assert_eq!(solve(&["-", "--pdn", "-"], &twice).success(), twice);
    assert_eq!(twice.matches("Crownhead:").count(), once.matches("Crownhead:").count());
}

#[test]
fn a_users_words_are_kept_wherever_they_stand() {
    let note = "From Gould. I asked Crownhead: it says draw.";
    let again = |pdn: &str| solve(&["-", "--pdn", "-"], pdn).success();
    let once = again(&problem(ONE_KEY, "0-1", &format!("{{{note}}} 32-28 24-27 30-26")));
    assert!(once.contains(note) && again(&once).contains(note), "{once}");
    // At the end of each of the solver's notes, also within its line.
    let twice = again(&once.replace('}', " The key is Mine.}"));
    assert_eq!(twice.matches("The key is Mine.").count(), once.matches('}').count(), "{twice}");
}

#[test]
fn when_memory_or_time_runs_out_the_value_is_unknown() {
    let start = "B:W21-32:B1-12";
    let text = crownhead(&["solve", "--fen", start, "--memory", "1", "--seconds", "3600"], "").success();
    assert!(text.contains("Unknown: the memory ran out"), "{text}");
    let text = crownhead(&["solve", "--fen", start, "--seconds", "0.01"], "").success();
    assert!(text.contains("Unknown: the time ran out") && text.contains("11-15    unknown"), "{text}");
}

#[test]
fn a_bad_problem_is_named_and_the_others_are_solved() {
    let house = format!("[ForcedCapture \"false\"]\n{}", problem(ONE_KEY, "*", ""));
    let input = problem("W:W33:B1", "*", "")
        + &house
        + &problem(ONE_KEY, "*", "32-28 24-27 32-23")
        + &problem(ONE_DRAW, "*", "");
    let run = solve(&["-", "--json"], &input);
    let values =
        run.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["value"].clone());
    assert_eq!(Vec::from_iter(values), ["unknown", "unknown", "win", "draw"]);
    let report_of_cut_short: serde_json::Value = serde_json::from_str(run.stdout.lines().nth(2).unwrap()).unwrap();
    let errors = run.failure(1);
    assert!(report_of_cut_short["solution_right"].is_null(), "{report_of_cut_short}");
    assert!(["bad FEN", "house rules", "32-23"].iter().all(|cause| errors.contains(cause)), "{errors}");
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    let (input, other) = (folder.path().join("problems.pdn"), folder.path().join("other"));
    fs::write(&input, ONE_KEY).unwrap();
    let (input, other) = (text(&input), text(&other));
    for (arguments, status, cause) in [
        (&[][..], 2, "FILE"),
        (&["--fen", "W:W33:B1"], 2, "33"),
        (&[input, "--seconds", "0"], 2, "above zero"),
        (&[input, "--seconds", "inf"], 2, "above zero"),
        (&[input, "--verify", other], 2, "--verify"),
        (&["--verify", other], 1, "cannot read"),
        (&["-"], 1, "has no games"),
        (&[input, "--game", "2"], 1, "the last is game 1"),
        (&[input, "--proof", input], 1, "never overwritten"),
        (&[input, "--proof", other, "--pdn", other], 1, "both name"),
        (&[input, "--json", "--proof", "-"], 1, "only one"),
        (&[input, "--endgame-path", other], 1, "other"),
    ] {
        let error = crownhead(&[&["solve"], arguments].concat(), "").failure(status);
        assert!(error.contains(cause), "{arguments:?}: {error}");
    }
    assert_eq!(fs::read_to_string(input).unwrap(), ONE_KEY);
}

#[test]
fn a_dual_brings_the_win_nearer() {
    let plies = |position: &Position| match distance(position) {
        Some(Distance::Win(plies) | Distance::Loss(plies)) => plies,
        _ => panic!("{position} is not decided"),
    };
    let report = report("W:WK23,K27:B12,K28");
    let (line, duals) = (line_positions(&report), report["duals"].as_array().unwrap());
    assert_eq!(report["length"], json!({ "plies": plies(&line[0]), "exact": true }));
    assert!((1..12).contains(&duals.len()), "{report}");
    for dual in duals {
        let before = line[dual["ply"].as_u64().unwrap() as usize - 1];
        let mut others = dual["moves"].as_array().unwrap().iter();
        assert!(others.all(|other| plies(&after(before, other.as_str().unwrap())) < plies(&before)), "{dual}");
    }
}

#[test]
fn stars_and_duals_follow_the_stated_solution() {
    let input = problem(ONE_KEY, "0-1", "32-28 24-27 28-32");
    assert_eq!(reports(&[], &input)[0]["stated_stars"], json!([1, 3]));
    let text = solve(&["-"], &input).success();
    assert!(text.contains("Star moves: 1... 32-28, 2... 28-32\n"), "{text}");

    let input = problem("W:W22,24,27,32:B7,10,15,20", "0-1", "27-23 20x27 23-18 27-31 18x2 10-14 2-6 31-26 6-9");
    let pdn = solve(&["-", "--pdn", "-"], &input).success().replace('\n', " ");
    assert!(pdn.contains("23-18 {<Crownhead: star move: nothing else wins.>} 27-31"), "{pdn}");
}

#[test]
fn the_shortest_known_win_is_given_and_called_exact_only_where_it_is() {
    let long = report("W:WK19,30,K31:B21,K22,K28");
    assert_eq!(long["length"], json!({ "plies": 37, "exact": false }));
    assert_eq!(long["line"].as_array().unwrap().len(), 37);
    let text = solve(&["--fen", "B:WK8,K13,K23,K29:BK9,K10,K15,K25"], "").success();
    assert!(text.contains("Black needs exactly 4 moves."), "{text}");
}
