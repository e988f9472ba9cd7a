//! The `crownhead` commands in the manual's `sh` blocks, and its links and paths.
//!
//! The commands of each page run in turn in one folder, with a stand-in for every file that they read. Long jobs
//! only go through the parser.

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
const LONG_JOBS: [&str; 8] = ["match", "selfplay", "train", "train-costs", "tune", "build", "distances", "--seconds"];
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
            Some("csv") => b"fen\nB:WK2:BK1,K14\n".into(),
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

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages_in(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| pages_in(entry.unwrap().path())).collect();
    }
    Vec::from_iter(path.extension().is_some_and(|extension| extension == "md").then_some(path))
}

fn pages() -> impl Iterator<Item = PathBuf> {
    ["README.md", "protocol.md", "docs", "fuzz/README.md"]
        .into_iter()
        .flat_map(|name| pages_in(Path::new(ROOT).join(name)))
}

/// A page without its code blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn the_manuals_links_resolve() {
    let (mut checked, mut broken) = (0, Vec::new());
    for page in pages() {
        let text = prose(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let resolves = target.exists() && (anchor.is_empty() || anchors(&target).contains(&anchor.to_owned()));
            if !resolves {
                broken.push(format!("{link} in {}", page.display()));
            }
            checked += 1;
        }
    }
    assert!(broken.is_empty() && checked >= 80, "of {checked} links, these are broken: {broken:#?}");
}

#[test]
fn the_manuals_paths_exist() {
    let mut checked = 0;
    for page in pages() {
        let text = prose(&page);
        for path in text.split('`').skip(1).step_by(2).filter_map(|code| code.split(' ').next()) {
            let folder = match path.split_once('/') {
                Some(("src" | "tests" | ".ci" | ".github", _)) => "",
                Some(_) if path.ends_with(".rs") => "src/search",
                _ => continue,
            };
            assert!(Path::new(ROOT).join(folder).join(path).exists(), "{path} in {}", page.display());
            checked += 1;
        }
    }
    assert!(checked >= 50, "{checked}");
}

#[test]
fn the_manuals_commands_work() {
    let mut were_run = Vec::new();
    for page in pages() {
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
