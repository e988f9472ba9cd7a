//! Chosen opponents, draw offers, and moving for both sides.

use std::fs;

use super::{Folder, assert_says};
use crate::common;

fn play(arguments: &str, input: &str) -> String {
    Folder::new().play(arguments, input).success()
}

#[test]
fn a_textbook_opponent_looks_at_as_many_positions_as_the_tree_has() {
    let minimax = play("--side white --option Search=minimax --option eval=Material --depth 4", "");
    let published = format!("Positions looked at: {}\n", 1 + 7 + 49 + 302 + 1469);
    assert_says(&minimax, &["against minimax", "Engine: depth 4, material evaluation.", "Black plays", &published]);

    let tree = common::crownhead(&["tree", "11-15", "--depth", "5"], "").success();
    let word_after = |start| tree.split_once(start).unwrap().1.split(' ').next().unwrap();
    let reply =
        format!("White plays {}.\nPositions looked at: {}\n", word_after("line: "), word_after("Nodes: alpha-beta "));
    assert_says(&play("--option Search=alphabeta --option Eval=advance --depth 5", "11-15\n"), &[&reply]);
}

#[test]
fn a_saved_game_keeps_its_opponent_until_a_level_replaces_it() {
    let (folder, flags) = (Folder::new(), "--option Search=minimax --option Eval=advance --depth 2 --seed 1");
    folder.play(flags, "9-13\n5-9\nsave whole.pdn\n").success();
    folder.play(flags, "9-13\nsave halves.pdn\n").success();
    assert_says(&folder.play("--resume halves.pdn", "5-9\n").success(), &["minimax", "depth 2, advance"]);
    assert_eq!(folder.read("halves.pdn"), folder.read("whole.pdn"));
    folder.play("--resume halves.pdn", "level 2\n").success();
    assert_says(&folder.read("halves.pdn"), &["[Level \"2\"]\n[Seed"]);
    folder.write("bad.pdn", folder.read("whole.pdn").replace("minimax", "luck"));
    assert_says(&folder.play("--resume bad.pdn", "").failure(1), &["Search tag", "'luck'"]);
}

#[test]
fn options_mean_what_the_flags_of_the_same_name_do() {
    let by_options = play("--option Level=2 --option Seed=9 --option ForcedCapture=false --regicide", "11-15\n");
    assert_eq!(by_options, play("--level 2 --seed 9 --no-forced-capture --regicide", "11-15\n"));
    assert_says(&play("--depth 3", ""), &["at level 10", "depth 3"]);
    for wrong in ["--option Search", "--option Luck=1", "--option Search=deep", "--depth 0", "--depth 101"] {
        Folder::new().play(wrong, "").failure(2);
    }
}

#[test]
fn a_hint_is_at_full_strength_against_any_opponent() {
    let flags = "--fen B:WK2:BK1,K14 --option Search=minimax --option Eval=material --depth 1 --movetime 200";
    assert_says(&play(flags, "hint\n"), &["Hint: 14-18"]);
}

#[test]
fn the_engine_takes_a_draw_unless_it_has_hopes() {
    let offer = |fen: &str| play(&format!("--fen {fen} --movetime 50"), "draw\n");
    assert_says(&offer("B:WK32:BK1"), &["proven draw", "accepts", "Draw by agreement"]);
    assert_says(&offer("B:W21-28:B1-12"), &["accepts"]);
    for fen in ["B:W21-32:B1-8", "B:WK32,K28:BK1", "B:W21-32:B1-12"] {
        let output = offer(fen);
        assert!(output.contains("declines") && !output.contains("proven") && !output.contains("agreement"), "{output}");
    }
    assert!(!play("--fen B:WK32:BK1 --count-wins", "").contains("proven"));

    let folder = Folder::new();
    folder.play("--fen B:WK32:BK1 --movetime 10", "1-5\nd\nsave drawn.pdn\n").success();
    assert_says(&folder.read("drawn.pdn"), &["[Result \"1/2-1/2\"]"]);
    assert_says(
        &folder.play("--resume drawn.pdn", "undo\n").success(),
        &["Draw by agreement", "Took back", "Your move"],
    );
}

#[test]
fn a_study_moves_for_both_sides_and_goes_back_and_forth() {
    let input = "11-15\n23-19\nundo\nundo\nundo\nredo\nfen\nredo\nredo\nundo\n22-18\nredo\ndraw\nresign\nundo\n";
    let answers = [
        "You play both sides",
        "Black to move.\nFor Black, depth 2:",
        "White plays 23-19",
        "Took back 23-19",
        "Took back 11-15",
        "no move to take back",
        "Black plays 11-15",
        "\nW:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12,15\n",
        "White plays 23-19",
        "no move to redo",
        "White plays 22-18",
        "Black to move: you must capture.",
        "no move to redo",
        "no opponent",
        "no opponent",
        "1. 11-15 22-18 *",
    ];
    assert_says(&play("--side both --depth 2", input), &answers);
}

#[test]
fn a_study_ranks_the_moves_and_names_what_is_proven() {
    let output = play("--side both --fen B:WK2:BK1,K14 --depth 8 --option MultiPV=2", "hint\n");
    let lines: Vec<&str> = output.split_once("depth 8:\n").unwrap().1.lines().collect();
    assert!(lines[0].starts_with("win in 4 14-18 ") && lines[0].split(' ').count() == 3 + 7, "{output}");
    assert_eq!(lines[2..], ["Hint: 14-18"]);
}

#[test]
fn a_damaged_database_is_named_once() {
    let folder = Folder::new();
    let six_kings = common::six_kings_folder();
    for name in ["2k0m-4k0m.wld", "4k0m-2k0m.wld"] {
        let (path, mut bytes) = (six_kings.path().join(name), fs::read(six_kings.path().join(name)).unwrap());
        if name == "2k0m-4k0m.wld" {
            // All but the directory, which is checked at the start.
            let directory_end = 32 + u64::from_le_bytes(bytes[20..28].try_into().unwrap()) as usize;
            bytes[directory_end..].fill(0);
        }
        fs::write(path, bytes).unwrap();
    }
    let run = folder.play(
        &format!("--side both --depth 4 --endgame-path {} --fen B:WK29,K30,K31,K32:BK1,K2", six_kings.path().display()),
        "1-5\nundo\n",
    );
    assert_says(&run.stderr, &["warning: ", "2k0m-4k0m.wld"]);
    assert_eq!(run.stderr.lines().count(), 1, "{run:?}");
    assert_says(&run.success(), &["For Black, depth", "For White, depth"]);
}

#[test]
fn redo_brings_back_a_move_with_its_reply() {
    assert_eq!(
        play("--seed 1", "11-15\nundo\nredo\n").split("[Event").last(),
        play("--seed 1", "11-15\n").split("[Event").last()
    );
}

#[test]
fn studying_a_game_leaves_its_file_alone_and_a_study_resumes_as_one() {
    let folder = Folder::new();
    folder.play("", "11-15\nsave game.pdn\n").success();
    let saved = folder.read("game.pdn");
    let study = |input| folder.play("--resume game.pdn --side both --depth 1", input).success();
    assert!(!study("undo\nundo\nredo\n").contains("[Event"));
    study("undo\nundo\n9-13\nsave study.pdn\n24-19\nundo\n");
    assert_eq!(folder.read("game.pdn"), saved);
    assert_says(&folder.play("--resume study.pdn --depth 1", "undo\n").success(), &["both sides", "Took back 24-19"]);
}

#[test]
fn a_game_against_a_weak_opponent_is_studied_at_full_strength() {
    let folder = Folder::new();
    let flags = "--fen B:WK2:BK1,K14 --option Search=minimax --option Eval=material --depth 1 --movetime 100";
    let after_new = folder.play(flags, "save weak.pdn\nnew both\n").success();
    let resumed = folder.play("--resume weak.pdn --side both --movetime 100", "").success();
    for output in [after_new, resumed] {
        assert_says(&output, &["both sides", "win in 4 14-18"]);
    }
}

#[test]
fn a_fen_may_have_a_half_move_clock_and_a_move_may_be_in_any_form() {
    let output = play("--side both --depth 1 --fen B:WK32,K28:BK1,K2:H79:F60", "1-5\nnew\n2-7\n");
    assert_says(&output, &["Black plays 1-5", "Draw: 40 moves", "New game", "Black plays 2-7", "Draw: 40 moves"]);
    for form in ["11 \u{2013} 15", "1. 11-15", "1.11-15"] {
        assert_says(&play("", &format!("{form}\n")), &["Black plays 11-15"]);
    }
}

#[test]
fn only_a_study_takes_several_moves_at_once() {
    let input = "11-15 22-18 9-13\n1. 11-15 22-18 2. 15x22\nundo\n";
    let answers = ["illegal move 9-13: you must capture", "Black plays 15x22", "Took back 15x22", "1. 11-15 22-18"];
    assert_says(&play("--side both --depth 1", input), &answers);
    assert_says(&play("", "11-15 22-18\n1.\n"), &["one move at a time", "'1.'"]);
}

#[test]
fn a_saved_study_is_only_read() {
    let folder = Folder::new();
    folder.play("--side both --depth 1", "11-15 23-19 8-11\nsave s.pdn\n").success();
    let saved = folder.read("s.pdn");
    for flags in ["--side both", "", "--side black"] {
        let output = folder.play(&format!("--resume s.pdn --depth 1 {flags}"), "undo\nundo\nundo\n9-13\nquit\n");
        assert_says(&output.success(), &["1. 9-13"]);
        assert_eq!(folder.read("s.pdn"), saved);
    }
}

#[test]
fn solve_says_what_is_proved() {
    let said = |fen| Folder::new().play(&format!("--side both --depth 16 --fen {fen}"), "solve\n").success();
    assert_says(&said("W:W13,K15,K29:B1,18,22"), &["Proved: White wins with "]);
    assert_says(&said("W:W6,15,16:BK4,K14,K19"), &["Proved: it is a draw"]);
    assert_says(&said("B:W21-32:B1-12"), &["The solver could not settle it."]);
}
