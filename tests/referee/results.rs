//! Results, the sequential test, adjudication and shards.

use super::support::{Folder, assert_has, mock, standing};
use crate::common::{self, BINARY};

const UNEVEN: &str = "--option Hash=1 --option Eval=material --limit-a depth=4 --limit-b depth=1";

#[test]
fn the_summary_the_json_and_the_games_agree() {
    let folder = Folder::new();
    let flags = format!("{UNEVEN} --games 12 --concurrency 3 --pdn m.pdn");
    let result = folder.json(&[BINARY; 2], &flags);
    let [wins, losses, draws] = standing(&result);
    assert!(wins > losses && wins + losses + draws == 12, "{result}");

    let games = folder.tags("m.pdn", "Black").into_iter().zip(folder.tags("m.pdn", "Result"));
    let won_by_a = games.filter(|(black, result)| result == if black.ends_with("(A)") { "1-0" } else { "0-1" });
    assert_eq!(won_by_a.count() as u64, wins);
    assert_eq!(folder.tags("m.pdn", "GameType"), ["21"; 12]);
    assert!(result["a"]["depth"].as_f64() > result["b"]["depth"].as_f64());
    assert!(result["a"]["nodes_per_second"].as_u64() > Some(0));
    assert_has(&folder.run(&[BINARY; 2], &flags).success(), &format!("Games  12: +{wins} -{losses} ={draws}"));
}

#[test]
fn elo_follows_from_the_games() {
    let folder = Folder::new();
    // Black wins at once from here, so every pair is shared, but for the one game that B forfeits.
    folder.write("won.txt", "B:WK8:BK4");
    let result = folder.json(&[&mock(""), &mock("fault=illegal once=marker")], "--openings won.txt --games 10");
    assert_eq!(standing(&result), [6, 4, 0]);
    assert_eq!(result["pairs"], serde_json::json!([0, 0, 4, 0, 1]));
    assert_eq!(["elo", "elo_low", "elo_high"].map(|key| result[key].as_f64().unwrap().round()), [70.0, -180.0, 344.0]);
}

#[test]
fn the_sequential_test_stops_by_itself() {
    let folder = Folder::new();
    let (sound, broken) = (mock(""), mock("fault=illegal"));
    for (players, bounds, verdict) in [([&sound[..], &broken], "0,200", "H1"), ([&broken[..], &sound], "-200,0", "H0")]
    {
        let flags = format!("--sprt {bounds} --concurrency 2 --pdn {verdict}.pdn");
        let result = folder.json(&players, &flags);
        assert_eq!(result["sprt"]["accepted"], verdict);
        assert!(result["games"].as_u64() < Some(100) && result["elo"].is_null(), "{result}");
        assert_eq!(folder.json(&players, &flags), result);
    }
}

#[test]
fn adjudication_needs_its_flag_and_both_players() {
    let ending = |a: &str, b: &str, flags: &str| {
        let folder = Folder::new();
        folder.json(&[&mock(a), &mock(b)], &format!("--games 1 --pdn m.pdn {flags}"));
        (folder.tags("m.pdn", "Reason").remove(0), folder.read("m.pdn").matches("/7 ").count())
    };
    let is_ruled = |(reason, _): (String, usize)| reason.contains("scores");
    let win = "--adjudicate-win 300,2";
    assert_eq!(ending("score=-300", "score=400", win), ("White wins by both players' scores".to_owned(), 4));
    assert_eq!(ending("score=300", "score=-400", win), ("Black wins by both players' scores".to_owned(), 4));
    assert!(!is_ruled(ending("score=900", "score=-900", "")));
    assert!(!is_ruled(ending("score=900", "score=900", win)));
    assert!(!is_ruled(ending("score=900", "", win)));
}

#[test]
fn a_draw_is_adjudicated_only_after_thirty_moves() {
    let folder = Folder::new();
    let flags = "--games 6 --depth 4 --option Hash=1 --option Eval=material --adjudicate-draw 9000,1 --pdn m.pdn";
    folder.json(&[BINARY; 2], flags);
    let text = folder.read("m.pdn");
    let ruled = text.split("[Event ").filter(|game| game.contains("Draw by both players' scores"));
    assert_eq!(ruled.map(|game| game.matches("s}").count()).min(), Some(60));
}

#[test]
fn shards_combine_into_the_whole_match() {
    let folder = Folder::new();
    let flags = format!("{UNEVEN} --games 10");
    let whole = folder.json(&[BINARY; 2], &flags);
    for shard in 1..=3 {
        folder.json(&[BINARY; 2], &format!("{flags} --shard {shard}/3 --pdn {shard}.pdn"));
    }
    assert_eq!(folder.tags("2.pdn", "Round"), ["3", "4", "9", "10"]);

    let combined = folder.json(&[], "--combine 3.pdn 1.pdn 2.pdn");
    for key in ["games", "wins", "losses", "draws", "pairs", "elo", "elo_low", "elo_high"] {
        assert_eq!(combined[key], whole[key], "{key}");
    }
    let joined = ["1.pdn", "2.pdn", "3.pdn"].map(|file| folder.read(file)).concat();
    assert_eq!(
        common::crownhead(&["match", "--combine", "-", "--json"], joined).success().trim(),
        combined.to_string()
    );

    assert_has(&folder.run(&[], "--combine 1.pdn 2.pdn").stderr, "2 games are missing");
    assert_has(&folder.run(&[], "--combine 1.pdn 1.pdn").failure(1), "game 1 of the match occurs twice");
    folder.json(&[BINARY; 2], &format!("{flags} --shard 3/3 --seed 9 --pdn other.pdn"));
    assert_has(&folder.run(&[], "--combine 1.pdn other.pdn").failure(1), "the openings or their seed differ");
    assert_has(&folder.run(&[BINARY; 2], &format!("{flags} --shard 1/3 --pdn 2.pdn")).failure(1), "another shard");
}

#[test]
fn a_bound_is_not_recorded_as_a_score() {
    let folder = Folder::new();
    folder.json(&[&mock("score=12 bound=1"), &mock("bound=1 fault=illegal at=2")], "--games 1 --pdn m.pdn");
    let text = folder.read("m.pdn");
    assert!(text.contains("{+0.12/7 ") && !text.contains("M5"), "{text}");
}

#[test]
fn escape_characters_never_reach_the_terminal() {
    let folder = Folder::new();
    let player = mock("fault=illegal");
    if cfg!(unix) {
        let flags = "--games 1 --pdn a\x1b[2J.pdn";
        folder.json(&[&player[..]; 2], flags);
        assert_has(&folder.run(&[&player[..]; 2], flags).stderr, r"a\u{1b}[2J.pdn is already finished");
    }
    folder.json(&[&player[..]; 2], "--games 1 --pdn m.pdn");
    folder.write("m.pdn", folder.read("m.pdn").replace("Mock", "Mo\x1b[2Jck"));
    assert!(!folder.run(&[], "--combine m.pdn").success().contains('\x1b'));
}
