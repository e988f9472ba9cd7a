//! The `crownhead` commands in the manual's `sh` blocks.
//!
//! Those of each page run in turn in one folder, with a stand-in for every file that they read. Long jobs only go
//! through the parser.

#![cfg(all(unix, feature = "tools"))]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use crownhead::cli::Arguments;

use crate::common::{self, BINARY, crownhead};

/// Bash expands each call and prints its input and arguments. It finds no other program.
const RECORDER: &str = r#"
    PATH=/nonexistent; exec 3>&1 >/dev/null
    crownhead() { local input; IFS= read -rd '' input; printf '%s\037' "$input" "$@" >&3; printf '\036' >&3; }
    cargo() { [ "$1" = run ] || return; while [ $# -gt 0 ] && [ "$1" != -- ]; do shift; done; crownhead "${@:2}"; }
    parallel() { local words=(); while [ "$1" != ::: ]; do words+=("$1"); shift; done; "${words[@]//\{\}/$2}"; }
    nohup() { "$@"; }
"#;

/// A call with any of these words takes minutes or more, or needs other programs.
const LONG_JOBS: [&str; 7] = ["match", "selfplay", "train", "tune", "build", "distances", "--seconds"];
const OUTPUT_FLAGS: [&str; 2] = ["--pdn", "--output"];

/// It is short and within the built-in databases, so it is analysed and solved at once.
const GAME: &str = "[Black \"Tinsley\"]\n[FEN \"B:WK2:BK1,K14\"]\n1. 14-18 *\n\n";

struct Call {
    input: String,
    arguments: Vec<String>,
}

fn calls_in(block: &str, folder: &Path) -> Vec<Call> {
    let script = format!("{RECORDER}{}", block.replace(",…", ""));
    let run = common::run(Command::new("bash").args(["-c", &script]).current_dir(folder).env("HOME", folder), "");
    let calls = Vec::from_iter(run.stdout.split_terminator('\x1e').map(|call| {
        let mut fields = call.split_terminator('\x1f').map(str::to_owned);
        Call { input: fields.next().unwrap(), arguments: fields.collect() }
    }));
    let lines = block.lines().filter(|line| line.starts_with("crownhead ") || line.contains("| crownhead"));
    assert!(calls.len() >= lines.count(), "a call was missed in{block}{}", run.stderr);
    calls
}

fn provide_inputs(arguments: &[String], folder: &Path) {
    let games =
        arguments.windows(2).find(|pair| pair[0] == "--game").and_then(|pair| pair[1].parse().ok()).unwrap_or(1);
    for pair in arguments.windows(2) {
        let (flag, path) = (pair[0].as_str(), folder.join(&pair[1]));
        let contents = match path.extension().and_then(|extension| extension.to_str()) {
            _ if path.exists() || OUTPUT_FLAGS.contains(&flag) => continue,
            Some("pdn") => GAME.repeat(games).into_bytes(),
            Some("book") => include_bytes!("../../src/book/built-in.book").into(),
            _ if flag.ends_with("-path") => {
                crownhead(&["endgame", "build", path.to_str().unwrap(), "--pieces", "2"], "").success();
                continue;
            }
            _ => continue,
        };
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
}

/// Whether it was run.
fn check(Call { input, arguments }: &Call, folder: &Path) -> bool {
    if arguments.iter().any(|word| LONG_JOBS.contains(&word.as_str())) {
        let words = ["crownhead"].into_iter().chain(arguments.iter().map(String::as_str));
        Arguments::try_parse_from(words).unwrap_or_else(|error| panic!("{arguments:?}: {error}"));
        return false;
    }
    provide_inputs(arguments, folder);
    let run = common::run(Command::new(BINARY).args(arguments).current_dir(folder), input);
    let has_error = run.stdout.lines().chain(run.stderr.lines()).any(|line| line.contains("error:"));
    assert!(run.status == Some(0) && !has_error, "{arguments:?} with {input:?}: {run:#?}");
    true
}

#[test]
fn the_manuals_commands_work() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let is_page = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    let mut were_run = Vec::new();
    for page in docs.filter(is_page).chain([root.join("README.md")]) {
        // A command may write to the folder above.
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("work");
        fs::create_dir(&folder).unwrap();
        for block in fs::read_to_string(page).unwrap().split("```").filter_map(|block| block.strip_prefix("sh\n")) {
            were_run.extend(calls_in(block, &folder).iter().map(|call| check(call, &folder)));
        }
    }
    let run = were_run.iter().filter(|&&was_run| was_run).count();
    assert!(run >= 20 && were_run.len() >= 50, "{run} of {}", were_run.len());
}
