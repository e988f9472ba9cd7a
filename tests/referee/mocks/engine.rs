//! An engine with a chosen fault, compiled by the tests.
//!
//! Usage: `engine REAL_ENGINE [KEY=VALUE]...`. It plays the first legal move that the real engine lists.
//!
//! - `fault=KIND at=N`: misbehaves at its Nth `go`, the first by default. With `once=FILE`, only if FILE is new.
//! - `dialect=ugi`: knows only UGI, and with `strict=1` exits at another greeting.
//! - `dialect=hub`: knows only what pydraughts sends, so not `ping`, and lets the real engine choose at depth 1.
//! - `option=NAME`: lists that option too. `plain=1`: lists none.
//! - `share=PERCENT`: uses that much of a `movetime`. `sleep=MS`: takes that long.
//! - `score=CP`: reports that score, and with `bound=1` a bound after it.
//! - `log=FILE`: adds its input to FILE. `pids=FILE`: adds its processes' ids.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

fn append(path: Option<&String>, line: &str) {
    if let Some(path) = path {
        File::options().create(true).append(true).open(path).unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}

/// Not for ever, so that a failed test leaves nothing behind for long.
fn hang() -> ! {
    thread::sleep(Duration::from_secs(300));
    process::exit(1)
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let keys: HashMap<&str, String> =
        arguments.iter().filter_map(|pair| pair.split_once('=')).map(|(key, value)| (key, value.into())).collect();
    let number = |key: &str| keys.get(key).map(|value| value.parse::<u64>().unwrap());
    let dialect = keys.get("dialect").map_or("uci", String::as_str);
    let fault = keys.get("fault").map_or("", String::as_str);
    append(keys.get("pids"), &process::id().to_string());
    match fault {
        "mute" => hang(),
        "stillborn" => panic!("no weights file"),
        "one-life" if File::create_new("life").is_err() => panic!("no licence left"),
        _ => {}
    }

    let mut real = Command::new(&arguments[1]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut ask, mut answers) = (real.stdin.take().unwrap(), BufReader::new(real.stdout.take().unwrap()).lines());
    if dialect == "hub" {
        writeln!(ask, "hub").unwrap();
    }
    let (mut searches, mut games) = (0, 0);
    for line in io::stdin().lines().map(Result::unwrap) {
        let start = Instant::now();
        append(keys.get("log"), &line);
        let words: Vec<&str> = line.split(' ').collect();
        match words[0] {
            greeting if greeting == dialect && keys.contains_key("plain") => {
                println!("id name Mock\nid name=Mock\n{}", if dialect == "hub" { "wait" } else { "uciok" });
            }
            "hub" if dialect == "hub" => {
                println!("id name=Mock version=2\nparam name=skill-level value=1 type=int min=1 max=9");
                println!("param name=variant value=normal type=enum values=\"normal english\"\nwait");
            }
            greeting if greeting == dialect => {
                if let Some(name) = keys.get("option") {
                    println!("option name {name} type check default false");
                }
                println!("id name Mock\noption name Skill Level type spin default 1 min 1 max 9\n{dialect}ok");
            }
            "uci" | "ugi" if keys.contains_key("strict") => process::exit(2),
            "init" if dialect == "hub" => println!("ready"),
            "isready" if dialect != "hub" => println!("readyok"),
            "ucinewgame" if fault == "one-game" && games > 0 => return,
            "ucinewgame" => games += 1,
            "position" | "pos" => writeln!(ask, "{line}").unwrap(),
            "quit" if fault != "deaf" => return,
            "go" => {
                searches += 1;
                let is_due = searches == number("at").unwrap_or(1);
                if is_due && keys.get("once").is_none_or(|file| File::create_new(file).is_ok()) && misbehave(fault, &keys) {
                    continue;
                }
                if dialect == "hub" {
                    writeln!(ask, "level depth=1\ngo think").unwrap();
                    let done = answers.find(|line| line.as_ref().unwrap().starts_with("done"));
                    println!("info depth=7 score=0.25 nodes=1000\n{}", done.unwrap().unwrap());
                    continue;
                }
                writeln!(ask, "moves").unwrap();
                let moves = answers.next().unwrap().unwrap();
                let asked = if words[1] == "movetime" { words[2].parse().unwrap() } else { 0 };
                let micros = asked * number("share").unwrap_or(0) * 10 + number("sleep").unwrap_or(0) * 1000;
                thread::sleep(Duration::from_micros(micros).saturating_sub(start.elapsed()));
                if let Some(score) = keys.get("score") {
                    println!("info depth 7 score cp {score} nodes 1000");
                }
                if keys.contains_key("bound") {
                    println!("info depth 8 score mate 5 lowerbound nodes 2000");
                }
                println!("bestmove {}\r", moves.split(' ').nth(1).unwrap());
            }
            _ => {}
        }
    }
    if fault == "deaf" {
        hang();
    }
}

/// Returns whether the search has been answered.
fn misbehave(fault: &str, keys: &HashMap<&str, String>) -> bool {
    match fault {
        "illegal" if keys.get("dialect").is_some_and(|it| it == "hub") => println!("done move=1-32"),
        "illegal" => println!("bestmove 1-32"),
        "garbage" => println!("bestmove \"]}}{{*"),
        "empty" => println!("bestmove"),
        "crash" | "one-life" => panic!("out of cheese"),
        "hang" => {
            let mut helper = Command::new(env::current_exe().unwrap());
            append(keys.get("pids"), &helper.arg("fault=mute").spawn().unwrap().id().to_string());
            hang()
        }
        "flood" => loop {
            println!("info string still thinking");
        },
        "noise" => {
            // The end of a long line is no command, wherever a reader might cut it.
            let long = vec![b'x'; 1 << 20];
            let noise = [&b"\xff\xfe\0 info\ninfo depth\ninfo nodes -1 score cp x\n"[..], &long, b"bestmove 1-32\n"].concat();
            io::stdout().write_all(&noise).unwrap();
            io::stderr().write_all(&noise).unwrap();
            return false;
        }
        _ => return false,
    }
    true
}
