//! Bad lines get one error each, and leave the engine usable.

use super::client::{Client, answers, pipe, pipe_bytes};

const MIB: usize = 1 << 20;

#[track_caller]
fn assert_error(line: &str, causes: &[&str]) {
    assert!(line.starts_with("info string error: "), "{line}");
    assert!(causes.iter().all(|cause| line.contains(cause)), "{line} does not name {causes:?}");
}

#[test]
fn an_error_names_its_cause() {
    let cases: &[(&str, &[&str])] = &[
        ("castle", &["unknown command", "castle"]),
        ("hub", &["first command"]),
        ("d now", &["no arguments", "now"]),
        ("quit now", &["no arguments"]),
        ("position", &["startpos or fen"]),
        ("position fen", &["bad FEN"]),
        ("position startpos 11-15", &["moves", "11-15"]),
        ("position fen B:W18,18:B1", &["18", "twice"]),
        ("position startpos moves 11-15 22-18 9-13", &["ply 3", "9-13", "15x22"]),
        ("position startpos moves e2e4", &["e2e4"]),
        ("position fen B:W14,15,23:B10 moves 10x19", &["10x19x26"]),
        ("position fen B:W6,7,14,15:B2 moves 2x18", &["2x9x18", "2x11x18"]),
        ("setoption Hash 1", &["name N value V"]),
        ("setoption name Colour value red", &["Colour"]),
        ("setoption name Hash value lots", &["Hash", "lots"]),
        ("setoption name Hash", &["Hash"]),
        ("setoption name EvalFile value no such  file", &["no such  file"]),
        ("query weather", &["weather"]),
        ("moves 33", &["33"]),
        ("go perft 0", &["perft", "0"]),
        ("go perft deep", &["perft", "deep"]),
    ];
    let mut client = Client::start(&[]);
    for (command, causes) in cases {
        client.send(&format!("position startpos / {command} / isready"));
        assert_error(&client.answer(), causes);
        assert_eq!(client.answer(), "readyok", "{command}");
    }
}

#[test]
fn a_refused_go_still_gets_its_bestmove() {
    for (arguments, cause) in [
        ("depth", "depth"),
        ("depth -1", "-1"),
        ("nodes many", "many"),
        ("movetime nan", "nan"),
        ("mate 0", "mate"),
        ("ply 3", "ply"),
        ("searchmoves depth 1", "searchmoves"),
        ("searchmoves 11-18", "11-18"),
    ] {
        let lines = pipe(&format!("go {arguments}"));
        assert_error(&lines[0], &[cause]);
        assert_eq!(lines[1..], ["bestmove (none)"]);
    }
}

#[test]
fn a_refused_position_leaves_none() {
    let lines = pipe("position fen B:W18,33:B1 / go depth 5 / d / query result / position startpos / moves 12");
    assert_error(&lines[0], &["33"]);
    for index in [1, 3, 4] {
        assert_error(&lines[index], &["no position"]);
    }
    assert_eq!([&lines[2], &lines[5], &lines[6]], ["bestmove (none)", "response none", "moves 12-16"]);
}

#[test]
fn an_unreadable_line_is_refused_as_the_command_that_it_starts_with() {
    let long = format!("position startpos moves {}", "11-15 ".repeat(MIB / 6));
    for (position, cause) in [(&b"position fen \xff"[..], "UTF-8"), (long.as_bytes(), "1 MiB")] {
        let lines = pipe_bytes(&[position, b"\ngo depth 1\nposition startpos\ngo \xff\nisready"].concat());
        assert_error(&lines[0], &[cause]);
        assert_error(&lines[1], &["no position"]);
        assert_error(&lines[3], &["UTF-8"]);
        assert_eq!([&lines[2], &lines[4], &lines[5]], ["bestmove (none)", "bestmove (none)", "readyok"]);
    }
}

#[test]
fn utf16_is_named() {
    let bytes: Vec<u8> = "\u{feff}isready".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_error(&pipe_bytes(&bytes)[0], &["UTF-16"]);
}

#[test]
fn a_line_may_be_exactly_one_mebibyte() {
    let padded = |length: usize| format!("moves{}12\r\n", " ".repeat(length - 7));
    assert_eq!(pipe(&padded(MIB)), ["moves 12-16"]);
    assert_error(&pipe(&padded(MIB + 1))[0], &["too long"]);

    let shuffles = "1-6 32-27 6-1 27-32 ".repeat(MIB / 20 - 2);
    let lines = answers(&format!("position fen B:WK32:BK1 moves {shuffles} / query result / go depth 3"));
    assert_eq!(lines[0], "response draw");
    assert!(lines.last().unwrap().starts_with("bestmove 1-"), "{lines:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn floods_are_not_kept_in_memory() {
    let mut client = Client::start(&[]);
    let peak_kib = |client: &Client| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", client.id())).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap()
    };
    client.send("setoption name Hash value 1 / go depth 1");
    client.until("bestmove");
    let before = peak_kib(&client);

    client.write(&vec![b'x'; 40 * MIB]);
    client.send("\ngo infinite");
    client.write(format!("position{}startpos\n", " ".repeat(4000)).repeat(10_000).as_bytes());
    client.send("moves 12");
    assert_error(&client.answer(), &["too long"]);
    assert!(client.answer().starts_with("bestmove"));
    assert_eq!(client.answer(), "moves 12-16");
    assert!(peak_kib(&client) - before < 15 * 1024);
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_memory_cap_there_is_still_a_move() {
    for (kilobytes, option, warning) in [
        (81_920, "Hash value 1", None),
        (81_920, "Threads value 1", Some("table")),
        (307_200, "Threads value 256", Some("of 256 threads")),
    ] {
        let mut capped = std::process::Command::new("sh");
        capped.args(["-c", &format!("ulimit -v {kilobytes}; exec \"$0\""), crate::common::BINARY]);
        let output =
            crate::common::run(&mut capped, format!("setoption name {option}\ngo depth 8\ngo depth 8\n")).success();
        assert_eq!(output.lines().filter(|line| line.starts_with("bestmove") && line.contains('-')).count(), 2);
        let said = output.lines().find(|line| line.starts_with("info string"));
        assert!(said.is_some() == warning.is_some() && output.contains(warning.unwrap_or("")), "{output}");
    }
}

#[cfg(feature = "tools")]
#[test]
fn a_database_that_fails_in_a_search_is_named_once_in_each_dialect() {
    const FILE: &str = "4k0m-2k0m.wld";
    let hub = "pos pos=WBeeeeeeeeeeeeWWeeWWeeeeeeeeeeeeB / level depth=6 / go think / go think";
    for (set_path, searches, warning) in [
        (
            "setoption name EndgamePath value DIR / isready",
            "position fen B:WK1,K32:BK14,K15,K18,K19 / go depth 6 / go depth 6",
            "info string warning: ",
        ),
        ("hub / set-param name=endgame-path value=\"DIR\" / init", hub, "info message=\"warning: "),
    ] {
        let folder = crate::common::six_kings_folder();
        let mut client = Client::start(&[]);
        client.send(&set_path.replace("DIR", folder.path().to_str().unwrap()));
        client.until("ready");
        std::fs::write(folder.path().join(FILE), "").unwrap();
        client.send(searches);
        let lines = client.finish();
        let said = Vec::from_iter(lines.iter().filter(|line| line.contains(FILE)));
        assert!(matches!(said[..], [only] if only.starts_with(warning) && only.contains("cut off")), "{lines:#?}");
        assert!(lines.last().unwrap().contains('-'), "{lines:#?}");
    }
}
