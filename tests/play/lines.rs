//! Playing in a pipe.

use super::{Folder, assert_says};

fn play(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let folder = Folder::new();
    let output = folder.play(arguments, input).success();
    assert!(output.is_ascii() && !output.contains('\x1b'), "{output}");
    assert_eq!(folder.names(), [""; 0]);
    output
}

#[test]
fn the_board_faces_the_player_and_flips() {
    let output = play("--fen B:W21,K30:B1,K9", "flip\n");
    let facing = "   .   .   W   .       32  31  30  29\n";
    let flipped = "   b   .   .   .        1   2   3   4\n";
    assert_says(&output, &[facing, "Black: 1 man, 1 king. White: 1 man, 1 king.", "White is at the bottom", flipped]);
}

#[test]
fn the_engine_answers_and_the_game_is_printed_at_the_end() {
    let output = play("--seed 1", "11-15\n");
    assert_says(&output, &["Black plays 11-15.", "White plays ", "Your move", "[Result \"*\"]", "1. 11-15 2"]);
    assert_eq!(play("--seed 1", "\u{feff} 11 15 \r\n\r\n"), output);
    assert_says(&play("--side white --level 10 --movetime 10", ""), &["You play White at level 10", "Black plays "]);
}

#[test]
fn refusals_are_explained() {
    let output = play("--fen B:W18,30:B9,15", "9-13\n9\n15\n30\n1\n33\n15-33\nfoo\nlevel 11\nflip it\nundo\nmoves\n");
    let answers = [
        "illegal move 9-13: you must capture: 15x22",
        "you must capture: 15x22",
        "You can play 15x22.",
        "that piece is White's; you play Black",
        "there is no piece on 1",
        "'33' is not a square",
        "33",
        "'foo' is neither a move",
        "from 1 to 10, not '11'",
        "nothing may follow flip",
        "no move to take back",
        "Moves: 15x22",
    ];
    assert_says(&output, &answers);
    assert_says(&play("--fen B:W6,7,14,15:B2", "2x18\n"), &["2x9x18 or 2x11x18"]);
}

#[test]
fn bad_lines_do_not_end_the_game() {
    let input = [&b"\xff\xfe\n"[..], &vec![b'1'; 2 << 20], b"\n\x1b[2J\n11-15"].concat();
    assert_says(&play("", input), &["not UTF-8", "longer than", "neither a move", "Black plays 11-15"]);
}

#[test]
fn each_ending_is_explained() {
    let output = play("--fen B:W26:B22", "22x31\n31-27\nhint\nresign\nundo\n");
    assert_says(&output, &["22x31 and gets a king", "Black wins: White has no move", "the game is over", "Took back"]);
    assert_says(&play("--fen B:WK14,29:B10 --regicide", "10x17\n"), &["taking a king wins", "a king was captured"]);
    assert_says(&play("--fen W:W5:BK1", ""), &["Black wins: White has no move"]);
    assert_says(&play("", "11-15\nresign\n"), &["White wins: Black resigned", "[Result \"0-1\"]"]);

    // White's king can only go to and fro between 1 and 5.
    let (walled_in, shuffle) = ("--fen B:WK1:B6,9,10,14,K32", "32-28\n28-32\n".repeat(2));
    assert_says(&play(walled_in, &shuffle), &["Draw: the same position has occurred three times"]);
    assert_says(&play(&format!("{walled_in} --count-wins"), &shuffle), &["Black wins with more pieces"]);
}

#[test]
fn a_capture_may_be_declined_by_house_rule() {
    let output = play("--fen B:W18,30:B9,15 --no-forced-capture", "9-13\n");
    assert_says(&output, &["Black plays 9-13", "[ForcedCapture \"false\"]"]);
}

#[test]
fn a_hint_is_at_full_strength_whatever_the_level() {
    assert_says(&play("--fen B:WK2:BK1,K14 --level 1 --movetime 200", "h\n"), &["Hint: 14-18"]);
}

#[test]
fn undo_takes_back_a_resignation_and_then_a_pair_of_moves() {
    let output = play("", "11-15\nresign\nundo\nundo\n9-13\n");
    assert_says(&output, &["Took back your resignation", "Took back 11-15", "1. 9-13 2"]);
}

#[test]
fn a_shortened_resign_needs_an_answer() {
    let declined = play("", "11-15\nr\nr\nn\nres\nflip\nyes\n");
    assert_says(&declined, &["Resign this game?", "The game goes on.", "'yes' is neither", "[Result \"*\"]"]);
    assert_says(&play("", "11-15\nr\nY\n"), &["Resign this game?", "Black resigned"]);
}

#[test]
fn sides_and_levels_change_between_moves_and_games() {
    let output = play("", "11-15\nlevel 1\nswap\nnew black\n9-13\nquit\nflip\n");
    let first = ["You play White", "Black plays", "[Black \"Crownhead\"]", "[Level \"1\"]", "1. 11-15"];
    assert_says(&output, &[&first[..], &["New game: you play Black", "[Level \"1\"]", "1. 9-13"]].concat());
    assert!(!output.contains("at the bottom"));
}

#[test]
fn the_manual_has_every_command() {
    let help = play("", "help\n");
    let usages: Vec<&str> = help.split_once("Your move.\n").unwrap().1.lines().map(|line| line[..13].trim()).collect();
    assert_eq!(usages.len(), 17);
    for usage in usages {
        assert!(include_str!("../../docs/play.md").contains(&format!("`{usage}`")), "{usage}");
    }
}

#[test]
fn wrong_flags_are_wrong_usage() {
    let resuming = ["--resume a --fen B:W21:B1", "--resume a --regicide", "--game 2"];
    for arguments in ["--level 0", "--level 11", "--side red", "--fen B:W33:B1", "--movetime 0"].iter().chain(&resuming)
    {
        Folder::new().play(arguments, "").failure(2);
    }
}
