//! Freeing memory, and going on from an earlier run.

use std::fs;

use serde_json::Value;

use super::support::*;
use crate::common::{Run, crownhead};

/// More than a megabyte can hold.
const POSITIONS: u64 = (1 << 20) / 80;

fn run(fen: &str, proof: &str, memory: &str, seconds: &str) -> (Value, Run) {
    let flags = ["--memory", memory, "--seconds", seconds, "--threads", "1", "--value-only", "--json"];
    let run = crownhead(&[&["solve", "--fen", fen, "--proof", proof], &flags[..]].concat(), "");
    (serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:#?}")), run)
}

#[test]
fn a_search_far_larger_than_the_memory_leaves_a_sound_proof() {
    let folder = tempfile::tempdir().unwrap();
    let proof = folder.path().join("proof");
    let (report, _) = run("W:W7,8,K16,24,K28:B18,21,22", text(&proof), "1", "3600");
    assert!(report["value"] == "win" && report["positions"].as_u64().unwrap() > 3 * POSITIONS, "{report}");
    assert!(verify(&fs::read_to_string(proof).unwrap()).success().contains("White wins"));
}

#[test]
fn an_unsettled_problem_goes_on_from_its_work_unless_that_is_damaged() {
    const FEN: &str = "W:W7,20,21,24,27:B12,18,25";
    let folder = tempfile::tempdir().unwrap();
    let (proof, work) = (folder.path().join("proof"), folder.path().join("proof.work"));
    let (report, first) = run(FEN, text(&proof), "1", "3600");
    assert!(
        report["value"] == "unknown" && first.stderr.contains("proof.work; the same command goes on"),
        "{first:#?}"
    );
    let path = fs::read_dir(&work).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&path).unwrap();

    let at_once = || run(FEN, text(&proof), "16", "0.000001");
    assert!(at_once().0["positions"].as_u64().unwrap() > 500);
    fs::write(&path, &whole[..whole.len() - 1]).unwrap();
    let (report, damaged) = at_once();
    assert!(report["positions"].as_u64().unwrap() < 100 && damaged.stderr.contains("is cut off"), "{damaged:#?}");

    fs::write(&path, whole).unwrap();
    assert_eq!(run(FEN, text(&proof), "16", "3600").0["value"], "win");
    assert!(verify(&fs::read_to_string(&proof).unwrap()).success().contains("White wins") && !work.exists());
}
