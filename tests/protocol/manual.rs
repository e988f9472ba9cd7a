//! The examples of `protocol.md`.
//!
//! Each `session` block is a conversation with a fresh process. `>` is sent, and each other line must
//! come next, with `…` standing for any text; a line of only `…` stands for any lines.

use super::client::{Client, answers};

const MANUAL: &str = include_str!("../../protocol.md");

fn fits(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('…') else { return pattern == line };
    line.strip_prefix(head)
        .is_some_and(|rest| (0..=rest.len()).filter_map(|start| rest.get(start..)).any(|ending| fits(tail, ending)))
}

fn run(session: &str) {
    let mut client = Client::start(&[]);
    let mut may_skip = false;
    for expected in session.lines().filter(|line| !line.is_empty()) {
        if let Some(command) = expected.strip_prefix("> ") {
            client.send(command);
        } else if expected == "…" {
            may_skip = true;
        } else {
            let found = std::iter::from_fn(|| client.line()).find(|line| !may_skip || fits(expected, line));
            assert!(found.as_ref().is_some_and(|line| fits(expected, line)), "{found:?} is not {expected} in{session}");
            may_skip = false;
        }
    }
    let unexpected = client.finish();
    assert!(may_skip || unexpected.is_empty(), "{unexpected:#?} after{session}");
}

#[test]
fn the_examples_run_as_shown() {
    let sessions: Vec<&str> = MANUAL.split("```").filter_map(|block| block.strip_prefix("session")).collect();
    assert!(sessions.len() >= 10);
    sessions.into_iter().for_each(run);
}

#[test]
fn every_option_is_described() {
    for line in answers("uci").iter().filter_map(|line| line.strip_prefix("option name ")) {
        let name = line.split(" type ").next().unwrap();
        assert!(MANUAL.contains(&format!("| `{name}` |")), "{name}");
    }
}
