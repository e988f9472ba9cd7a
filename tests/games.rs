//! What `games` finds, and how it sums it up.

use std::fs;

use crate::common::crownhead;
use serde_json::{Value, json};

/// The first three reach one position, by two orders of moves.
const GAMES: &str = "\
    [Black \"Ann Lee\"][White \"Bob\"][Event \"Ohio\"] 11-15 23-19 8-11 22-17 9-13 1-0\n\
    [Black \"Bob\"][White \"LEE, Ann\"] 11-15 22-17 8-11 23-19 9-13 {mine} 17-14 1/2-1/2\n\
    [Red \"Zoë\"][White \"Ann Lee\"] 11-15 22-17 8-11 23-19 4-8 0-1\n\
    [Black \"Ann\"][White \"Lee\"] 9-13 (11-15 23-19 8-11 22-17) 22-18 *\n\
    [FEN \"B:WK2:BK1,K14\"] 14-18 2-7 18-14 7-2 14-18 *\n";
const OPENING: &str = "1. 11-15 23-19 2. 8-11 22-17";

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn find(flags: &[&str]) -> Vec<Value> {
    objects(&crownhead(&[&["games", "-", "--json"], flags].concat(), GAMES).success())
}

fn numbers(flags: &[&str]) -> Vec<u64> {
    find(flags).iter().map(|game| game["game"].as_u64().unwrap()).collect()
}

#[test]
fn finds_a_position_in_any_move_order() {
    assert_eq!(numbers(&[]), [1, 2, 3, 4, 5]);
    assert_eq!(numbers(&["--moves", OPENING]), [1, 2, 3]);
    assert_eq!(numbers(&["--fen", "B:W17,19,21,24-32:B1-7,9-12,15:H0:F3"]), [1, 2, 3]);
    assert_eq!(numbers(&["--fen", "W:W17,19,21,24-32:B1-7,9-12,15"]), [0; 0]);
    let repeated = find(&["--fen", "W:WK2:BK1,K18"]);
    assert_eq!(repeated.len(), 1);
    assert_eq!(["ply", "next", "plies"].map(|field| &repeated[0][field]), [&json!(1), &json!("2-7"), &json!(5)]);
}

#[test]
fn finds_a_player_by_the_words_of_the_name() {
    assert_eq!(numbers(&["--player", "ann lee"]), [1, 2, 3]);
    assert_eq!(numbers(&["--player", "ZOË"]), [3]);
    assert_eq!(numbers(&["--player", "bob", "--moves", "11-15 22-17"]), [2]);
}

#[test]
fn sums_up_what_was_played_next() {
    let text = crownhead(&["games", "-", "--moves", OPENING, "--player", "Lee, Ann"], GAMES).success();
    let lines: Vec<String> = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in [
        "game 1 1-0 9-13 Ann Lee v Bob, Ohio",
        "Games found: 3 of 5.",
        "Black played Games Won Drawn Lost Score",
        "9-13 2 1 1 0 75%",
        "4-8 1 0 0 1 0%",
        "The player 3 2 1 0 83%",
    ] {
        assert!(lines.iter().any(|printed| printed == line), "{line} is not in {text}");
    }
    assert_eq!(crownhead(&["games", "-", "--player", "Cy"], GAMES).success(), "Games found: 0 of 5.\n");
}

#[test]
fn writes_the_games_whole() {
    let pdn = crownhead(&["games", "-", "--moves", "11-15 22-17", "--pdn", "-"], GAMES).success();
    let ends = |games: Vec<Value>| Vec::from_iter(games.iter().map(|game| json!([game["fen"], game["result"]])));
    let again = objects(&crownhead(&["games", "-", "--json"], &pdn).success());
    assert_eq!(ends(again), ends(find(&["--moves", "11-15 22-17"])));
    assert!(pdn.contains("9-13 {mine} 17-14"), "{pdn}");
}

#[test]
fn a_bad_game_or_file_is_reported_and_the_rest_are_searched() {
    let folder = tempfile::tempdir().unwrap();
    let [good, bad, empty, out] =
        ["good.pdn", "bad.pdn", "empty.pdn", "out.pdn"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&good, GAMES).unwrap();
    fs::write(&bad, format!("11-15 22-18 9-13 *\n{OPENING} *")).unwrap();
    fs::write(&empty, "").unwrap();
    let run = crownhead(&["games", &bad, &empty, &good, "--moves", OPENING, "--json", "--pdn", &out], "");
    let places: Vec<Value> = objects(&run.stdout).iter().map(|game| json!([game["file"], game["game"]])).collect();
    assert_eq!(places, [json!([bad, 2]), json!([good, 1]), json!([good, 2]), json!([good, 3])]);
    let errors = run.failure(1);
    assert!(errors.contains("bad.pdn: game 1, line 1: illegal move 9-13"), "{errors}");
    assert!(errors.contains("empty.pdn has no games"), "{errors}");

    for (arguments, cause) in [([&good, &out], "input file"), ([&empty, &empty], "no games")] {
        assert!(crownhead(&["games", arguments[0], arguments[1], "--pdn", &out], "").failure(1).contains(cause));
    }
    assert!(crownhead(&["games", &out], "").success().contains("Games found: 4 of 4."));
}

#[test]
fn names_cannot_control_the_terminal() {
    let text = crownhead(&["games", "-"], GAMES.replace("Bob", "\u{1b}[2JBob")).success();
    assert!(text.contains("Bob") && !text.contains('\u{1b}'));
}

#[test]
fn wrong_usage_has_status_two() {
    crownhead(&["games"], "").failure(2);
    for flags in [&["--moves", "11-15 22-18 9-13"][..], &["--player", " "], &["--fen", "B:WK2:BK1", "--moves", "9-13"]]
    {
        crownhead(&[&["games", "-"], flags].concat(), GAMES).failure(2);
    }
}

#[test]
fn whole_words_of_a_name_win_in_any_spelling() {
    let names = ["Longworth", "O’Brien", "Mu\u{308}ller", "Asa Long", "O'Brien, P."];
    let games = String::from_iter(names.map(|name| format!("[Black \"{name}\"] 11-15 *\n")));
    for (player, expected) in [("O'Brien", &[2, 5][..]), ("müller", &[3]), ("Long", &[4]), ("Lon", &[1, 4])] {
        let found = objects(&crownhead(&["games", "-", "--json", "--player", player], &games).success());
        assert_eq!(Vec::from_iter(found.iter().map(|game| game["game"].as_u64().unwrap())), expected, "{player}");
    }
}
