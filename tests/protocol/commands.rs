//! The commands that answer at once.

use super::client::{after, answers, number, pipe, pipe_bytes};

const START: &str = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";
const CROWDED: &str = "B:W10,11,18,19,26,27,K13:BK6,K7,1,K30";

#[track_caller]
fn fen_after(commands: &str) -> String {
    after(pipe(&format!("{commands} / d")).last().unwrap(), "Fen:").to_owned()
}

#[test]
fn nothing_is_printed_unasked() {
    assert!(pipe("").is_empty());
    assert!(pipe("position startpos / ucinewgame / stop / ponderhit / setoption name hash value 1").is_empty());
}

#[test]
fn both_handshakes_list_the_same_options() {
    let (uci, ugi) = (pipe("uci"), pipe("ugi"));
    assert_eq!([uci.last().unwrap(), ugi.last().unwrap()], ["uciok", "ugiok"]);
    assert_eq!(uci[..uci.len() - 1], ugi[..ugi.len() - 1]);
    assert_eq!(uci[0], format!("id name Crownhead {}", env!("CARGO_PKG_VERSION")));
    for start in [
        "Hash type spin default 64 min 1 ",
        "Ponder type check default false",
        "Search type combo default full var full var alphabeta var minimax",
        "EvalFile type string default <empty>",
    ] {
        assert!(uci.iter().any(|line| line.starts_with(&format!("option name {start}"))), "{start}");
    }
}

#[test]
fn every_option_takes_its_default_in_any_letter_case() {
    let listed = pipe("uci");
    let settings = listed.iter().filter(|line| line.starts_with("option")).map(|line| {
        let name = after(line, "name").split(" type ").next().unwrap();
        let default = after(line, "default").split(' ').next().unwrap();
        format!("setoption name {} value {} / ", name.to_uppercase(), default.to_uppercase())
    });
    assert_eq!(pipe(&(settings.collect::<String>() + "isready")), ["readyok"]);
}

#[test]
fn positions_are_read_in_every_form() {
    assert_eq!(fen_after("isready"), START);
    assert_eq!(fen_after("position fen B:W21-32:B1-12"), START);
    assert_eq!(fen_after("position fen [FEN \"b: B1, 02 : Wk29-30.\"] moves 1x5"), "W:WK29,K30:B2,5");
    assert_eq!(fen_after("position fen B:W14,15,22,23:BK10 moves 10x10"), "W:W:BK10");
    assert_eq!(fen_after("position startpos moves"), START);
    assert_eq!(fen_after("position startpos moves 11-15 / ucinewgame"), START);
}

#[test]
fn a_cute_games_opening_line_is_a_position() {
    assert_eq!(
        fen_after("position fen startpos moves 11-15 23-19 8-11 moves 24-20"),
        fen_after("position startpos moves 11-15 23-19 8-11 24-20"),
    );
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_are_ordinary() {
    let input = "\u{feff}position\tstartpos  moves\t11-15 \r\n\r\n \t\nmoves 21\rMOVES 24";
    assert_eq!(pipe_bytes(input.as_bytes()), ["moves 21-17", "moves 24-19 24-20"]);
}

#[test]
fn moves_are_listed_in_order() {
    assert_eq!(
        pipe("moves / moves 9 / moves 1"),
        ["moves 9-13 9-14 10-14 10-15 11-15 11-16 12-16", "moves 9-13 9-14", "moves"]
    );
    assert_eq!(pipe("position fen B:W14,15,23:B10 / moves"), ["moves 10x17 10x19x26"]);
}

#[test]
fn queries_tell_how_the_game_stands() {
    let ask = |position: &str| {
        let lines = pipe(&format!("{position} / query p1turn / query gameover / query result"));
        lines.iter().map(|line| after(line, "response")).collect::<Vec<_>>().join(" ")
    };
    let repetition = "position fen B:WK32:BK1,K5 moves 1-6 32-27 6-1 27-32 1-6 32-27 6-1 27-32";
    assert_eq!(ask("position startpos"), "true false none");
    assert_eq!(ask("position fen W:W5:BK1"), "false true p1win");
    assert_eq!(ask("position fen B:W17:B"), "true true p2win");
    assert_eq!(ask(repetition), "true true draw");
    assert_eq!(ask(&format!("{repetition} / setoption name CountWins value true")), "true true p1win");
    assert_eq!(ask(&format!("{repetition} 5-9")), "false false none");
}

#[test]
fn perft_counts_every_route_under_the_house_rules() {
    let total = |setup: &str| {
        number(pipe(&format!("position fen {CROWDED} / {setup} / go perft 4")).last().unwrap(), "searched:")
    };
    assert_eq!(total(""), 1179);
    assert_eq!(total("setoption name Regicide value true"), 1010);
    assert_eq!(total("setoption name ForcedCapture value false"), 14343);
    assert_eq!(
        pipe("position fen B:W14,15,22,23:BK10 / go perft 1"),
        ["10x17x26x19x10: 1", "10x19x26x17x10: 1", "Nodes searched: 2"]
    );
}

#[test]
fn a_position_follows_the_house_rules_of_the_moment() {
    let lines = answers(
        "setoption name ForcedCapture value false / position startpos moves 11-15 22-18 9-13 / \
         setoption name ForcedCapture value true / go depth 1 / setoption name ForcedCapture value false / moves 18",
    );
    assert!(lines[0].contains("house rules") && lines[0].contains("9-13"), "{lines:?}");
    assert_eq!(lines[1..], ["bestmove (none)", "moves 18x11 18-14"]);
}

#[test]
fn eval_is_for_the_side_to_move() {
    let lines = pipe("setoption name Eval value material / position fen W:W32:B1,2,K3 / eval");
    assert_eq!(lines, ["eval cp -200"]);
}

#[test]
fn help_names_every_command() {
    let help = pipe("help").join("\n");
    let commands =
        "uci ugi isready ucinewgame uginewgame setoption position go stop ponderhit quit perft query moves eval";
    for command in commands.split(' ') {
        assert!(help.contains(&format!(" {command}")), "{command}");
    }
}
