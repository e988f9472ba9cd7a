//! `--log`.

use super::support::{Folder, assert_has, mock};

/// The lines that the process with this label got (`>`), or wrote to standard output (`<`) or standard error (`!`).
fn lines_of<'a>(log: &'a str, player: &str, mark: &str) -> Vec<&'a str> {
    let fields = log.lines().map(|line| line.splitn(4, ' ').collect::<Vec<_>>());
    fields.filter(|it| it[1].starts_with(player) && it[2] == mark).map(|it| it[3]).collect()
}

#[test]
fn every_line_is_there_with_its_time() {
    let folder = Folder::new();
    let result = folder.json(&[&mock("log=a.log"), &mock("log=b.log"), &mock("log=c.log")], "--games 2 --log m.log");
    let log = folder.read("m.log");
    for (index, (label, own_log)) in [("A.", "a.log"), ("B.", "b.log"), ("C.", "c.log")].into_iter().enumerate() {
        assert_eq!(lines_of(&log, label, ">"), folder.read(own_log).lines().collect::<Vec<_>>());
        let moves = lines_of(&log, label, "<").iter().filter(|line| line.starts_with("bestmove ")).count();
        assert_eq!(result["players"][index]["moves"], moves);
    }
    for line in log.lines() {
        let form = line[..28].replace(|c: char| c.is_ascii_digit(), "0");
        assert_eq!(form, "0000-00-00T00:00:00.000000Z ", "{line}");
    }
    assert_has(&log, " game 6: C.");
}

#[test]
fn a_forfeit_points_to_its_line_even_after_a_resume() {
    let folder = Folder::new();
    let players = [&mock("fault=illegal at=2")[..], &mock(""), &mock("fault=crash")];
    let play =
        |games| folder.run(&players, &format!("--gauntlet --games {games} --concurrency 2 --pdn m.pdn --log m.log"));
    assert_has(&play(1).stderr, " of m.log");
    // A kill can leave half a line.
    folder.write("m.log", folder.read("m.log") + "2020-01-01T00:0");
    play(2).success();
    let (log, reasons) = (folder.read("m.log"), folder.tags("m.pdn", "Reason"));
    assert_eq!(reasons.len(), 4);
    for reason in reasons {
        let number = reason.strip_suffix(" of m.log").unwrap().rsplit_once("; see line ").unwrap().1;
        let line = log.lines().nth(number.parse::<usize>().unwrap() - 1).unwrap();
        let (label, text) = if reason.contains("1-32") { (" A.", "< bestmove 1-32") } else { (" C.", "> go movetime") };
        assert!(line.contains(label) && line.contains(text), "{reason}\n{line}");
    }
    assert_has(&log, " ! out of cheese");
}

#[test]
fn another_file_is_left_alone() {
    let folder = Folder::new();
    folder.write("notes.txt", "my notes");
    let refusal = |flags| folder.run(&[&mock("")[..]; 2], flags).failure(1);
    assert_has(&refusal("--log notes.txt"), "something other than a log");
    assert_has(&refusal("--log m.pdn --pdn m.pdn"), "cannot log to m.pdn");
    assert_eq!((folder.files(), folder.read("notes.txt")), (vec!["notes.txt".to_owned()], "my notes".to_owned()));
}
