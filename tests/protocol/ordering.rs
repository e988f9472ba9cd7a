//! What waits its turn, what overtakes, and how a conversation ends.

use std::io::{BufRead, BufReader, Write, read_to_string};
use std::process::{Command, Stdio};

use super::client::{Client, FIRST_MOVES, after, answers, exit_status, kinds, number, pipe, results};
use crate::common::BINARY;

const FORCED: &str = "position startpos moves 11-15 22-18";

#[test]
fn a_file_of_searches_gets_every_answer_in_order() {
    let lines = pipe("position startpos / go movetime 500 / position startpos moves 11-15 / go depth 12");
    let [(_, black), (last, white)] = results(&lines)[..] else { panic!("{lines:#?}") };
    assert!(FIRST_MOVES.contains(&black) && white.starts_with('2'));
    assert_eq!(number(last, "depth"), 12);
}

#[test]
fn a_waiting_search_gets_its_whole_time() {
    let started = std::time::Instant::now();
    pipe("setoption name Move Overhead value 0 / go movetime 200 / go movetime 200 / go movetime 200");
    assert!(started.elapsed().as_millis() >= 550);
}

#[test]
fn isready_overtakes_a_search_and_the_commands_behind_it() {
    let mut client = Client::start(&[]);
    client.send("moves 12 / go infinite / moves 9 / isready");
    assert_eq!([client.answer(), client.answer()], ["moves 12-16", "readyok"]);
    client.send("isready");
    assert_eq!(client.answer(), "readyok");
    client.expect_no_answer();
    client.send("stop / isready");
    assert_eq!(kinds(&[client.answer(), client.answer(), client.answer()]), ["bestmove", "moves", "readyok"]);
}

#[test]
fn isready_keeps_its_place_among_signals() {
    let lines = answers("go infinite / isready / stop / isready / go infinite / isready / stop / moves / isready");
    assert_eq!(kinds(&lines), ["readyok", "bestmove", "readyok", "readyok", "bestmove", "moves", "readyok"]);
}

#[test]
fn stop_ends_the_searches_before_it_and_no_other() {
    let lines = pipe("go depth 99 / go infinite / go ponder / go movetime 99999999 / stop / go depth 7");
    let results = results(&lines);
    assert!(results.len() == 5 && results.iter().all(|(_, best)| FIRST_MOVES.contains(best)), "{lines:#?}");
    assert_eq!(number(results[4].0, "depth"), 7);
}

#[test]
fn quit_ends_the_searches_before_it_with_the_input_still_open() {
    let mut client = Client::start(&[]);
    client.send("go depth 99 / moves / go infinite / quit / isready");
    assert_eq!(kinds(&[client.answer(), client.answer(), client.answer()]), ["bestmove", "moves", "bestmove"]);
    assert_eq!(client.line(), None);
    client.finish();
}

#[test]
fn the_end_of_input_stops_searches_with_no_limit() {
    let lines = answers("go / go infinite / go ponder btime 99999999 wtime 1 / go searchmoves 9-13 9-14");
    assert_eq!(kinds(&lines), ["bestmove"; 4]);
}

#[test]
fn an_early_ponderhit_is_not_lost() {
    let mut client = Client::start(&[]);
    // The overhead leaves almost none of the clock, which keeps the test short.
    client.send("setoption name Move Overhead value 199");
    for _ in 0..1000 {
        client.send("go ponder btime 200 wtime 200 / ponderhit");
        assert!(FIRST_MOVES.contains(&after(&client.answer(), "bestmove")));
    }
    assert!(client.finish().is_empty());
}

#[test]
fn pondering_waits_for_a_later_ponderhit() {
    for position in ["position startpos", FORCED] {
        let mut client = Client::start(&[]);
        client.send(&format!("{position} / ponderhit / go ponder btime 20 wtime 20"));
        client.expect_no_answer();
        client.send("ponderhit");
        assert!(client.answer().starts_with("bestmove"));
    }
}

#[test]
fn an_infinite_search_waits_for_stop_even_with_nothing_to_find() {
    for (position, answer) in [(FORCED, "bestmove 15x22"), ("position fen W:W5:BK1", "bestmove (none)")] {
        let mut client = Client::start(&[]);
        client.send(&format!("{position} / go infinite / ponderhit"));
        client.expect_no_answer();
        client.send("stop");
        assert_eq!(client.answer(), answer);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn holding_back_an_answer_takes_no_processor_time() {
    let mut client = Client::start(&[]);
    let ticks = |client: &Client| -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", client.id())).unwrap();
        stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2).map(|n| n.parse::<u64>().unwrap()).sum()
    };
    client.send("position fen B:WK8:BK4 / go infinite depth 1");
    client.until("info depth");
    let before = ticks(&client);
    client.expect_no_answer();
    assert!(ticks(&client) - before <= 2);
}

#[test]
fn a_long_perft_can_be_stopped_and_a_short_one_finishes() {
    let mut client = Client::start(&[]);
    client.send("go perft 30 / isready");
    assert_eq!(client.answer(), "readyok");
    client.send("stop");
    assert!(client.answer().contains("error: perft was stopped"));
    client.send("go perft 5 / quit");
    assert_eq!(client.finish().last().unwrap(), "Nodes searched: 7361");
}

#[test]
fn a_closed_output_ends_the_process_quietly() {
    let silent = if cfg!(unix) { "go perft 30" } else { "d" };
    for commands in ["d", silent] {
        let piped = Stdio::piped;
        let mut child = Command::new(BINARY).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        writeln!(stdin, "isready").unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        writeln!(stdin, "{commands}").ok();
        assert_eq!(exit_status(&mut child), Some(0));
        assert_eq!(read_to_string(child.stderr.take().unwrap()).unwrap(), "");
    }
}
