//! The Hub dialect.

use super::client::{Client, FIRST_MOVES, answers, kinds, pipe};

pub const START: &str = "pos pos=Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww";

/// The answers after the handshake, with the searches' progress.
fn hub(commands: &str) -> Vec<String> {
    pipe(&format!("hub / {commands}")).into_iter().skip_while(|line| line != "wait").skip(1).collect()
}

/// A `pos` command, from the side to move and the squares that are not empty.
fn pos(turn: char, pieces: &[(usize, char)]) -> String {
    let cell = |square| pieces.iter().find(|piece| piece.0 == square).map_or('e', |piece| piece.1);
    format!("pos pos={turn}{}", (1..=32).rev().map(cell).collect::<String>())
}

#[track_caller]
fn value<'a>(line: &'a str, name: &str) -> &'a str {
    line.split_once(&format!(" {name}=")).unwrap_or_else(|| panic!("no {name} in {line}")).1.split(' ').next().unwrap()
}

#[test]
fn the_argument_selects_hub_with_no_handshake() {
    let mut client = Client::start(&["hub"]);
    client.send("init / ping / isready");
    assert_eq!(kinds(&client.finish()), ["ready", "pong"]);
}

#[test]
fn every_option_is_a_parameter_that_takes_its_own_value() {
    let lines = pipe("hub");
    let parameters = &lines[1..lines.len() - 1];
    assert_eq!(parameters.len(), answers("uci").iter().filter(|line| line.starts_with("option")).count());
    let set = |line: &String| format!("set-param name={} value={} / ", value(line, "name"), value(line, "value"));
    assert_eq!(hub(&(parameters.iter().map(set).collect::<String>() + "init")), ["ready"]);

    let changed = hub("set-param name=move-overhead value=77 / hub");
    assert!(changed.iter().any(|line| line.starts_with("param name=move-overhead value=77 type=int min=0")));
}

#[test]
fn the_board_is_turned_round_and_the_moves_are_not() {
    let lines = hub("pos pos=WBeeeeeeeeebeeeeeeebeWeeeeebeeeew / level depth=6 / go think");
    assert_eq!(value(lines.last().unwrap(), "move"), "1x26x6x14x22");
    let lines = hub(&format!("{START} moves=\"11-15 22-18 15x22x18\" / level depth=2 / go think"));
    assert!(["25x18x22", "26x17x22"].contains(&value(lines.last().unwrap(), "move")));
}

#[test]
fn a_round_trip_names_its_captures_in_any_order() {
    let ring = pos('W', &[(2, 'W'), (6, 'b'), (7, 'b'), (14, 'b'), (15, 'b'), (29, 'b')]);
    let lines = hub(&format!("{ring} / level depth=1 / go think"));
    assert_eq!(value(lines.last().unwrap(), "move"), "2x2x6x7x14x15");
    let lines = hub(&format!("{ring} moves=02x02x15x06x14x07 / level depth=1 / go think"));
    assert_eq!(value(lines.last().unwrap(), "move"), "29-25");
}

#[test]
fn scores_are_in_men_and_count_down_to_a_forced_end() {
    let score = |position: String| {
        let lines = hub(&format!("set-param name=eval value=material / {position} / go analyze"));
        value(&lines[lines.len() - 2], "score").to_owned()
    };
    let ending = pos('W', &[(2, 'B'), (1, 'W'), (14, 'W')]);
    assert_eq!(score(format!("{ending} / level depth=12")), "99.93");
    assert_eq!(score(format!("{ending} moves=14-18 / level depth=12")), "-99.94");
    assert_eq!(
        score(pos('B', &[(1, 'w'), (2, 'w'), (3, 'w'), (4, 'w'), (5, 'w'), (32, 'b')]) + " / level depth=1"),
        "-4.00"
    );
}

#[test]
fn every_level_gives_a_move() {
    for level in
        ["depth=3", "nodes=100", "move-time=0.01", "time=0.2", "time=-0.5 inc=0.6", "time=-1", "moves=9 time=.1 x=y"]
    {
        let lines = hub(&format!("new-game / {START} / level {level} / go think"));
        assert!(FIRST_MOVES.contains(&value(lines.last().unwrap(), "move")), "{level}: {lines:#?}");
    }
}

#[test]
fn levels_add_up_until_a_search_and_then_hold() {
    let lines = hub("level depth=3 / level move-time=9999 / go think / go think / level depth=5 / go think");
    let depths = lines.windows(2).filter(|pair| pair[1].starts_with("done")).map(|pair| value(&pair[0], "depth"));
    assert_eq!(depths.collect::<Vec<_>>(), ["3", "3", "5"]);
}

#[test]
fn the_best_of_several_lines_comes_last() {
    let lines = hub("set-param name=multi-pv value=2 / level depth=3 / go think");
    let [.., second, first, done] = &lines[..] else { panic!("{lines:#?}") };
    assert_eq!([value(second, "multi-pv"), value(first, "multi-pv")], ["2", "1"]);
    assert_eq!(value(first, "pv").trim_matches('"'), value(done, "move"));
}

#[test]
fn pondering_and_analysis_wait_for_their_signal() {
    let mut client = Client::start(&["hub"]);
    for (search, signal) in [
        ("go analyze", "stop"),
        ("level time=0.05 / go ponder", "ponder-hit"),
        ("level depth=1 / go ponder", "stop"),
        ("level infinite / go analyze", "stop"),
    ] {
        client.send(&format!("{search} / ping"));
        assert_eq!(client.answer(), "pong");
        client.expect_no_answer();
        client.send(signal);
        assert!(FIRST_MOVES.contains(&value(&client.answer(), "move")));
    }
}

#[test]
fn a_bad_request_gets_an_error_and_the_search_its_done() {
    for (request, cause) in [
        (format!("pos pos=W{}", "e".repeat(50)), "10x10"),
        ("pos pos=Wbb".to_owned(), "3 characters"),
        (pos('W', &[(5, '=')]), "square 5"),
        (pos('W', &[(30, 'w')]), "crowning row"),
        ("pos".to_owned(), "pos is missing"),
        (format!("{START} moves=\"11-15"), "quote"),
        (format!("{START} moves=11-15 22-18"), "needs double quotes"),
        (format!("{START} moves=\"11-15 22-18 15x22x19\""), "15x22x18"),
        (format!("{START} moves=\"11-15 22-18 9-13\""), "must capture"),
        ("level depth=\"a=b\"".to_owned(), "depth"),
        ("level inc=1".to_owned(), "level needs"),
        (pos('W', &[(30, 'b')]), "game is over"),
    ] {
        let lines = hub(&format!("{request} / go think / init"));
        let [errors @ .., done, ready] = &lines[..] else { panic!("{lines:#?}") };
        assert!(errors[0].contains(cause), "{lines:#?}");
        for error in errors {
            let message = error.strip_prefix("error message=\"").and_then(|rest| rest.strip_suffix('"')).unwrap();
            assert!(!message.contains(['"', '=']), "{error}");
        }
        assert_eq!([done, ready], ["done move=none", "ready"]);
    }
    assert_eq!(
        kinds(&hub("go / set-param name=hash / set-param name=book value=1")),
        ["error", "done", "error", "error"]
    );
}

#[test]
fn an_unknown_limit_is_named_and_the_others_hold() {
    for levels in ["level depth=2 ply=3", "level depth=2 / level ply=3", "level ply=3 / level depth=2"] {
        let lines = hub(&format!("{levels} / go think"));
        assert_eq!(lines[0], "info message=\"skipped 'ply', which level does not know\"");
        assert_eq!(value(&lines[lines.len() - 2], "depth"), "2");
    }
    assert!(FIRST_MOVES.contains(&value(hub("level ply=3 / go think").last().unwrap(), "move")));
    assert_eq!(hub("level infinite / level ply=3 / go think").last().unwrap(), "done move=none");
}

#[test]
fn a_score_that_is_not_exact_is_marked() {
    let kings = pos('B', &[(9, 'B'), (23, 'B'), (29, 'B'), (17, 'W'), (21, 'W')]);
    let stopped = String::from_iter(
        (20..200).step_by(5).map(|nodes| format!(" / new-game / {kings} / level nodes={nodes} / go think")),
    );
    let options = "set-param name=hash value=1 / set-param name=endgame-pieces value=4";
    let lines = hub(&format!("{options} / set-param name=eval value=material{stopped}"));
    let bounds = Vec::from_iter(lines.iter().filter(|line| line.contains(" bound=")).map(|line| value(line, "bound")));
    assert!(
        !bounds.is_empty() && bounds.iter().all(|bound| ["lowerbound", "upperbound"].contains(bound)),
        "{lines:#?}"
    );
}

#[test]
fn analysis_of_a_forced_move_uses_its_limits() {
    let lines = hub(&format!("{START} moves=\"11-15 22-18\" / level depth=22 time=9999 / go think / go analyze"));
    let depths = lines.windows(2).filter(|pair| pair[1].starts_with("done")).map(|pair| value(&pair[0], "depth"));
    let depths = Vec::from_iter(depths.map(|depth| depth.parse::<u32>().unwrap()));
    assert!(matches!(depths[..], [..20, 22]), "{depths:?}");
}

#[test]
fn an_unknown_command_is_ignored() {
    assert_eq!(hub("castle / castle side=\"king / uci / = / init"), ["ready"]);
}
