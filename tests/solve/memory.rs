//! Freeing memory, and going on from an earlier run.

use std::fs;

use serde_json::Value;

use super::support::*;
use crate::common::{Run, crownhead};

/// More than a megabyte can hold.
const POSITIONS: u64 = (1 << 20) / 80;

/// Wins for White that take about as much as a megabyte can do. Which of them it settles depends on the networks.
const PROBLEMS: [&str; 11] = [
    "W:W11,12,13,14,22:B3,19,27",
    "W:W18,22,26,30,31:B7,11,20,27",
    "W:W9,17,20,26,28:B2,14,21,23",
    "W:W15,20,22,27,28:B6,9,18",
    "W:W5,14,15,23,24:B7,27,28",
    "W:W13,16,18,25,28:B10,19,26",
    "W:W9,10,17,19,24:B11,20,23",
    "W:W6,12,13,16,24:B9,18,19",
    "W:W6,9,10,12,20:B8,15,26",
    "W:W7,8,K16,24,K28:B18,21,22",
    "W:W7,20,21,24,27:B12,18,25",
];

fn run(fen: &str, proof: &str, memory: &str, seconds: &str) -> (Value, Run) {
    let flags = ["--memory", memory, "--seconds", seconds, "--threads", "1", "--value-only", "--json"];
    let run = crownhead(&[&["solve", "--fen", fen, "--proof", proof], &flags[..]].concat(), "");
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:#?}"));
    assert!(report["value"] == "win" || report["value"] == "unknown", "{run:#?}");
    (report, run)
}

#[test]
fn a_search_far_larger_than_the_memory_leaves_a_sound_proof() {
    let folder = tempfile::tempdir().unwrap();
    let proof_of_a_long_search = |(number, fen): (usize, &&str)| {
        let proof = folder.path().join(number.to_string());
        let (report, _) = run(fen, text(&proof), "1", "3600");
        (report["value"] == "win" && report["positions"].as_u64().unwrap() > 3 * POSITIONS).then_some(proof)
    };
    let proof = PROBLEMS.iter().enumerate().find_map(proof_of_a_long_search).unwrap();
    assert!(verify(&fs::read_to_string(proof).unwrap()).success().contains("White wins"));
}

#[test]
fn an_unsettled_problem_goes_on_from_its_work_unless_that_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let (proof, work) = (folder.path().join("proof"), folder.path().join("proof.work"));
    let mut runs = PROBLEMS.into_iter().map(|fen| (fen, run(fen, text(&proof), "1", "3600")));
    let (fen, (_, first)) = runs.find(|(_, (report, _))| report["value"] == "unknown").unwrap();
    assert!(first.stderr.contains("proof.work; the same command goes on"), "{first:#?}");
    let path = fs::read_dir(&work).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&path).unwrap();

    let at_once = || run(fen, text(&proof), "16", "0.000001");
    assert!(at_once().0["positions"].as_u64().unwrap() > 500);
    fs::write(&path, &whole[..whole.len() - 1]).unwrap();
    let (report, damaged) = at_once();
    assert!(report["positions"].as_u64().unwrap() < 100 && damaged.stderr.contains("is cut off"), "{damaged:#?}");

    fs::write(&path, whole).unwrap();
    assert_eq!(run(fen, text(&proof), "16", "3600").0["value"], "win");
    assert!(verify(&fs::read_to_string(&proof).unwrap()).success().contains("White wins") && !work.exists());
}

#[test]
fn a_checkpoint_of_version_1_is_gone_on_from() {
    let folder = tempfile::tempdir().unwrap();
    let (fen, proof, work) =
        ("W:W11,12,13,14,22:B3,19,27", folder.path().join("proof"), folder.path().join("proof.work"));
    fs::create_dir(&work).unwrap();
    fs::write(work.join("64572b5bb75ca51a-5"), include_bytes!("../data/version-1.checkpoint")).unwrap();
    assert!(run(fen, text(&proof), "16", "0.000001").0["positions"].as_u64().unwrap() >= 685);
    assert_eq!(run(fen, text(&proof), "16", "3600").0["value"], "win");
    assert!(verify(&fs::read_to_string(&proof).unwrap()).success().contains("White wins"));
}
