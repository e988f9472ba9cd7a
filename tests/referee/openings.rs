//! Built-in openings and users' files.

use super::support::{Folder, assert_has, mock};

/// The first `position` of each game, in the order of play. Each ends at once, by an illegal move.
fn played(folder: &Folder, flags: &str) -> Vec<String> {
    folder.write("log", "");
    let player = mock("log=log fault=illegal");
    folder.json(&[&player, &player], flags);
    folder.read("log").lines().filter_map(|line| line.strip_prefix("position ")).map(str::to_owned).collect()
}

#[test]
fn each_opening_is_played_twice_in_the_order_of_the_seed() {
    let folder = Folder::new();
    let first = played(&folder, "--games 4");
    assert!(first[0] == first[1] && first[1] != first[2] && first[2] == first[3], "{first:?}");
    assert_eq!(first[0].split(' ').count(), "startpos moves".split(' ').count() + 3);
    assert_eq!(played(&folder, "--games 4 --seed 1"), first);
    assert_ne!(played(&folder, "--games 4 --seed 2"), first);
    assert_eq!(played(&folder, "--games 1 --openings 11-man")[0].matches(',').count(), 20);
}

#[test]
fn files_are_read_in_every_form() {
    let folder = Folder::new();
    let (moves, fen, both) = ("startpos moves 11-15 22-18 15x22", "fen W:W32:BK1,5", "fen W:W32:BK1,5 moves 32-27");
    let utf16: Vec<u8> = "\u{feff}W:W32:BK1,5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (text, expected) in [
        (&b"# mine\n\n11-15 22-18 15x22 # Single Corner\n"[..], moves),
        (b"1. 11-15 22-18 2.15-22 *", moves),
        (b"position startpos moves 11-15 22-18 15x22", moves),
        (b"[Event \"x\"]\n1. 11-15 {best} 22-18\n(1... 23-19) 2. 15x22 1/2-1/2", moves),
        (b"startpos", "startpos"),
        (b"[FEN \"W:W32:BK1,5\"]", fen),
        (&utf16, fen),
        (b"W:W32:BK1,5 moves 32-27", both),
        (b"W:W32:BK1,5 32-27", both),
        (b"[FEN \"W:W32:BK1,5\"]\n1... 32-27 *", both),
        (b"\"11-15\", \"22-18\",\"15x22\"", moves),
        (b"# mine\r11-15 22-18 15x22\r", moves),
        (b"position fen W:W32:BK1,5:H0:F9 moves 32-27", both),
        (b"W:W32:BK1,5:H12:F40", "fen W:W32:BK1,5:H12"),
    ] {
        folder.write("openings.txt", text);
        assert_eq!(played(&folder, "--openings openings.txt"), [expected; 2]);
    }
    folder.write("openings.txt", "11-15 22-18 15x22");
    assert_eq!(played(&folder, "--openings openings.txt --opening-plies 1"), ["startpos moves 11-15"; 2]);
}

#[test]
fn a_bad_file_is_refused_with_the_place() {
    let folder = Folder::new();
    let refusal = || folder.run(&["a", "b"], "--openings openings.txt").failure(1);
    assert_has(&refusal(), "no such file, and the built-in sets are 3-move and 11-man");
    for (text, cause) in [
        ("# nothing\n", "it holds no opening"),
        ("11-15\nB:W33:B1", "line 2: bad FEN 'B:W33:B1': square 33"),
        ("11-15\n\n11-15 22-18 9-13", "line 3: illegal move 9-13"),
        ("11-15\n12", "line 2: '12' is not a move"),
        ("11-15\n9-l3", "line 2: '9-l3' is not a move"),
        ("W:W5:BK1", "line 1: the game is already over"),
        ("[Event \"x\"]\n1. 11-15 *\n[Event \"y\"]\n1. 11-17 *", "illegal move 11-17"),
    ] {
        folder.write("openings.txt", text);
        assert_has(&refusal(), cause);
    }
}

#[test]
fn the_tournament_openings_are_reported_by_name_with_the_worst_first() {
    let folder = Folder::new();
    let players = [&mock("fault=illegal once=marker")[..], &mock("fault=illegal at=2")];
    let flags = "--openings tournament --concurrency 2 --pdn m.pdn";
    let text = folder.run(&players, flags).success();
    let result = folder.json(&players, flags);
    let openings = result["openings"].as_array().unwrap();
    assert_eq!((openings.len(), &result["games"]), (156, &312.into()));
    assert!(openings.iter().all(|it| it["players"][0]["games"] == 2));
    let name = |moves: &str| openings.iter().find(|it| it["opening"] == moves).map(|it| it["name"].as_str());
    assert_eq!(name("10-14 22-18 12-16"), Some(Some("White Doctor")));
    assert_eq!(name("11-15 23-19 8-11"), Some(None));
    // The Dundee Barred is left out.
    assert_eq!(name("9-13 24-20 12-16"), None);
    assert_eq!(folder.tags("m.pdn", "Opening").iter().filter(|name| *name == "White Doctor").count(), 2);

    let rows: Vec<&str> = text.lines().skip(1).take_while(|row| !row.is_empty()).collect();
    assert!(rows.len() == 156 && rows[0].contains(" -1 ") && rows[155].ends_with("+2 -0 =0"), "{text}");
    assert_has(&text, "10-14 22-18 12-16 White Doctor ");
    assert_eq!(folder.run(&[], "--combine m.pdn").success(), text);
}

#[test]
fn a_file_named_tournament_is_still_read() {
    let folder = Folder::new();
    folder.write("tournament", "9-13");
    assert_eq!(played(&folder, "--openings tournament"), ["startpos moves 9-13"; 2]);
}

#[test]
fn openings_that_transpose_count_once() {
    let folder = Folder::new();
    folder.write("twins.txt", "9-13 23-19 10-15\n10-15 23-19 9-13\n9-13 23-19 10-15 19x10");
    assert_eq!(played(&folder, "--openings twins.txt").len(), 4);
    assert_eq!(played(&folder, "--openings twins.txt --opening-plies 3").len(), 2);
    assert_eq!(played(&folder, "--opening-plies 1").len(), 14);
    assert_has(&folder.run(&["a", "b"], "--openings twins.txt").stderr, "count once: 2 of 3 are left");
}

#[test]
fn a_match_and_a_book_read_a_list_alike_under_any_name() {
    let folder = Folder::new();
    for name in ["list.txt", "list.pdn"] {
        folder.write(name, "11-15 23-19\n9-14 22-17\n");
        let mut openings = played(&folder, &format!("--openings {name}"));
        openings.sort();
        openings.dedup();
        assert_eq!(openings, ["startpos moves 11-15 23-19", "startpos moves 9-14 22-17"]);
        assert_has(&folder.run(&["a", "b"], &format!("--openings {name}")).stderr, "each line is taken as an opening");
    }
    let book = |list: &str| {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().join("book").display().to_string();
        let arguments = ["book", "build", &path, "--from", "-", "--positions", "5", "--nodes", "10", "--threads", "1"];
        crate::common::crownhead(&arguments, list).success();
        std::fs::read(path).unwrap()
    };
    assert_eq!(book("# mine\n11-15 23-19\nposition startpos moves 9-14 22-17"), book("11-15 23-19 * 9-14 22-17 *"));
    assert_eq!(book("11-15 23-19\n9-14 22-17"), book("11-15 23-19 * 9-14 22-17 *"));
}

#[test]
fn a_match_that_counted_twins_says_why_it_cannot_go_on() {
    let folder = Folder::new();
    folder.write("twins.txt", "9-13 23-19 10-15\n10-15 23-19 9-13");
    let player = mock("fault=illegal");
    let run = || folder.run(&[&player, &player], "--openings twins.txt --pdn old.pdn");
    run().success();
    folder.write("old.pdn", folder.read("old.pdn").replace("[Openings \"1;", "[Openings \"2;"));
    assert_has(&run().failure(1), "openings that transpose");
    folder.run(&[], "--combine old.pdn").success();
}
