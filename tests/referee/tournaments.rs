//! More than two players.

use serde_json::Value;

use super::support::{Folder, assert_has, mock};
use crate::common::BINARY;

const LADDER: &str = "--option Hash=1 --option Eval=material --limit-a depth=1 --limit-b depth=6 --limit-c depth=3";

fn column(result: &Value, key: &str) -> Vec<f64> {
    result["players"].as_array().unwrap().iter().map(|player| player[key].as_f64().unwrap()).collect()
}

#[test]
fn a_round_robin_ranks_its_players() {
    let folder = Folder::new();
    let flags =
        format!("{LADDER} --name-a Weak --name-b Strong --name-c Middle --games 10 --concurrency 2 --pdn m.pdn");
    let result = folder.json(&[BINARY; 3], &flags);
    assert_eq!((&result["games"], column(&result, "games")), (&30.into(), vec![20.0; 3]));
    let (points, elo) = (column(&result, "points"), column(&result, "elo"));
    assert!(elo[1] > elo[2] && elo[2] > elo[0] && elo.iter().sum::<f64>().abs() < 0.01, "{result}");

    let [black, white, results] = ["Black", "White", "Result"].map(|tag| folder.tags("m.pdn", tag));
    for (index, name) in ["Weak", "Strong", "Middle"].into_iter().enumerate() {
        let points_as = |names: &[String], win| -> f64 {
            let own = results.iter().zip(names).filter(|game| game.1 == name);
            own.map(|(result, _)| if result == "1/2-1/2" { 0.5 } else { (result == win).into() }).sum()
        };
        assert_eq!(result["players"][index]["name"], name);
        assert_eq!(points[index], points_as(&black, "1-0") + points_as(&white, "0-1"));
        assert_eq!(black.iter().filter(|own| *own == name).count(), 10);
    }

    let text = folder.run(&[BINARY; 3], &flags).success();
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines[0], "Round robin of 3 players, 30 games");
    assert!(lines[3].starts_with(&format!("B  Strong  {:+.1} (", elo[1])) && lines[5].starts_with("A  Weak"), "{text}");
    let a_against_c = &result["pairings"][1];
    assert_eq!(a_against_c["players"], serde_json::json!([0, 2]));
    let cell = format!("+{} -{} ={}", a_against_c["wins"], a_against_c["losses"], a_against_c["draws"]);
    assert!(lines[10].starts_with("A ") && lines[10].ends_with(" -"), "{text}");
    assert_has(lines[10], &cell);
}

#[test]
fn in_a_gauntlet_only_the_first_player_meets_the_others() {
    let folder = Folder::new();
    let player = mock("");
    let players = [&player[..]; 4];
    assert_eq!(column(&folder.json(&players, "--gauntlet --games 3 --pdn m.pdn"), "games"), [9.0, 3.0, 3.0, 3.0]);
    assert_has(&folder.run(&[], "--combine m.pdn").success(), "Gauntlet of 4 players, 9 games");
    assert_has(&folder.run(&players, "--pdn m.pdn").failure(1), "the kind of tournament differs");
    assert_has(&folder.run(&players[..3], "--gauntlet --pdn m.pdn").failure(1), "it has 4 players, not 3");
    assert_has(&folder.run(&[], "--combine m.pdn --sprt 0,5").failure(1), "a test of two players");
}

#[test]
fn shards_and_a_resumed_file_hold_the_same_games_as_one_run() {
    let folder = Folder::new();
    let play = |flags: &str| folder.json(&[BINARY; 3], &format!("{LADDER} --games 5 {flags}"));
    let same = |one: &Value, other: &Value| {
        assert_eq!([&one["pairings"], &one["openings"]], [&other["pairings"], &other["openings"]]);
        assert_eq!(column(one, "moves"), column(other, "moves"));
    };
    let whole = play("--concurrency 3 --pdn m.pdn");
    assert_eq!(whole["games"], 15);
    for shard in 1..=2 {
        let part = play(&format!("--shard {shard}/2 --pdn {shard}.pdn"));
        assert!(part["pairings"].as_array().unwrap().iter().all(|it| it["games"].as_u64() > Some(0)), "{part}");
    }
    same(&folder.json(&[], "--combine 2.pdn 1.pdn"), &whole);
    assert_has(&folder.run(&[], "--combine 2.pdn").stderr, "games are missing");

    let saved = folder.read("m.pdn");
    folder.write("m.pdn", &saved[..saved.len() / 2]);
    same(&play("--concurrency 2 --pdn m.pdn"), &whole);
    assert_eq!(folder.tags("m.pdn", "Round").len(), 15);
}

#[test]
fn a_player_that_keeps_crashing_loses_only_its_own_games() {
    // The second cannot even start again. It gets three tries, each with every greeting.
    for (fault, starts) in [("crash", 8), ("one-life", 1 + 3 * 3)] {
        let folder = Folder::new();
        let players = [&mock("")[..], &mock(&format!("fault={fault} pids=pids")), &mock("")];
        let result = folder.json(&players, "--games 4");
        assert_eq!((column(&result, "games"), column(&result, "forfeits")), (vec![8.0; 3], vec![0.0, 8.0, 0.0]));
        assert_eq!(column(&result, "points"), [6.0, 0.0, 6.0]);
        assert_eq!([column(&result, "elo")[0], column(&result, "elo")[2]], [0.0; 2]);
        assert!(result["players"][1]["elo_low"].is_null() && result["players"][1]["elo_high"].as_f64() < Some(0.0));
        assert_eq!(folder.read("pids").lines().count(), starts);
    }
    assert_has(&Folder::new().run(&[BINARY, BINARY, "./typo"], "").failure(1), "cannot start C (./typo)");
}

#[test]
fn a_tournament_resumes_without_a_player_that_crashed_and_no_longer_starts() {
    let folder = Folder::new();
    let players = [&mock("")[..], &mock("fault=one-life"), &mock("")];
    folder.json(&players, "--games 1 --pdn m.pdn");
    let result = folder.json(&players, "--games 2 --concurrency 2 --pdn m.pdn");
    assert_eq!((column(&result, "points"), &result["players"][1]["name"]), (vec![3.0, 0.0, 3.0], &"Mock (B)".into()));
    assert_has(&folder.run(&players, "--pdn new.pdn").failure(1), "cannot start B");
}

#[test]
fn many_players_share_few_processes() {
    let folder = Folder::new();
    folder.write("won.txt", "B:WK8:BK4");
    let result = folder.json(&[&mock("")[..]; 28], "--gauntlet --openings won.txt --name-z Zed");
    assert_eq!(column(&result, "points"), [[27.0].as_slice(), &[1.0; 27]].concat());
    assert_eq!([&result["players"][25]["name"], &result["players"][27]["name"]], ["Zed", "Mock (AB)"]);
}

#[test]
fn the_ratings_of_simulated_players_are_their_strengths() {
    const STRENGTHS: [f64; 4] = [60.0, -100.0, 0.0, 40.0];
    let mut random = fastrand::Rng::with_seed(19);
    let pairings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
    let games =
        pairings.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).cycle().zip(1..=6000).map(|([black, white], round)| {
            let score = 1.0 / (1.0 + 10_f64.powf((STRENGTHS[white] - STRENGTHS[black]) / 400.0));
            // Half of the games are drawn.
            let result = match random.f64() {
                ..0.5 => "1/2-1/2",
                luck if luck - 0.5 < score - 0.25 => "1-0",
                _ => "0-1",
            };
            let usage = "us/moves 0/0; nodes/us 0/0; depth/moves 0/0";
            format!(
                "[Event \"Crownhead match\"]\n[Round \"{round}\"]\n[Black \"{black}\"]\n[White \"{white}\"]\n\
             [BlackUsage \"{usage}\"]\n[WhiteUsage \"{usage}\"]\n[PlayerA \"a\"]\n[PlayerB \"b\"]\n\
             [PlayerC \"c\"]\n[PlayerD \"d\"]\n[Result \"{result}\"]\n1. 11-15 *\n\n"
            )
        });
    let folder = Folder::new();
    folder.write("m.pdn", games.collect::<String>());
    let result = folder.json(&[], "--combine m.pdn");
    for ((low, high), strength) in
        column(&result, "elo_low").into_iter().zip(column(&result, "elo_high")).zip(STRENGTHS)
    {
        assert!((low..high).contains(&strength) && (10.0..16.0).contains(&(high - low)), "{}", result["players"]);
    }
}
