//! Playing on a terminal.

use crownhead::rules::Square;

use super::pty::Pty;
use super::{Folder, assert_says};

fn start(folder: &Folder, arguments: &str) -> Pty {
    let mut pty = Pty::spawn(folder.command(arguments).env_remove("NO_COLOR"));
    pty.find("Your move");
    pty
}

/// The middle of a square, with Black at the bottom of an 80 by 24 window.
fn middle(number: u32) -> (usize, usize) {
    let seen = Square::from_number(number).unwrap().turned();
    (usize::from(seen.column()) * 7 + 3, usize::from(seen.row()) * 3 + 1)
}

fn click(pty: &mut Pty, square: u32) {
    pty.drag(middle(square), middle(square));
}

fn assert_restored(pty: &Pty) {
    let output = pty.output();
    let ending = &output[output.rfind("\x1b[?25l").unwrap()..];
    // The mouse, line wrapping, the cursor and the main screen.
    assert_says(ending, &["\x1b[?1000l", "\x1b[?7h", "\x1b[?25h", "\x1b[?1049l"]);
    assert!(pty.is_cooked());
}

#[test]
fn a_click_shows_where_a_piece_may_go_and_what_it_would_take() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--fen B:W14,15,23:B1,10");
    click(&mut pty, 1);
    pty.find("you must capture:");
    click(&mut pty, 10);
    assert_eq!(pty.find("◆"), middle(26));
    assert_eq!(pty.find("×"), (middle(23).0 + 3, middle(23).1 - 1));
    click(&mut pty, 19);
    pty.find("You can play 10x19x26.");
    click(&mut pty, 26);
    pty.find("1. 10x19x26");
    let undo = pty.find("undo");
    pty.drag(undo, undo);
    pty.find("Took back 10x19x26.");
    pty.drag(middle(10), middle(26));
    pty.find("1. 10x19x26");
}

#[test]
fn an_ambiguous_capture_is_settled_by_its_landing_squares() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--fen B:W6,7,14,15:B2");
    pty.drag(middle(2), middle(18));
    pty.find("that could be 2x9x18");
    click(&mut pty, 11);
    click(&mut pty, 18);
    pty.find("1. 2x11x18");

    let mut pty = start(&folder, "--fen B:W14,15,22,23:BK10");
    [10, 17, 10].into_iter().for_each(|square| click(&mut pty, square));
    pty.find("Black wins");
}

#[test]
fn keys_choose_a_move_or_type_it() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--movetime 10");
    // The first arrow shows the cursor on 12, the second takes it to 11, and Tab goes from 16 to 15.
    pty.send("\x1b[C\x1b[C\r\t\r");
    pty.find("1. 11-15");
    pty.send("u\r9-1");
    assert_eq!(pty.find("◆"), middle(14));
    pty.send("5\x7f3\r");
    pty.find("1. 9-13");
    pty.send("u\rhint\r");
    pty.find("Hint: ");
    pty.send("\r");
    pty.find(" 1. ");
}

#[test]
fn every_way_out_restores_the_terminal_and_keeps_the_game() {
    let exits: [fn(&mut Pty); 6] = [
        |pty| pty.send("quit\r"),
        |pty| pty.send("\x03"),
        |pty| pty.signal(libc::SIGINT),
        |pty| pty.signal(libc::SIGTERM),
        |pty| pty.signal(libc::SIGHUP),
        |pty| pty.signal(libc::SIGQUIT),
    ];
    for exit in exits {
        let folder = Folder::new();
        let mut pty = start(&folder, "--level 10 --movetime 3600000");
        pty.send("11-15\r");
        pty.find("is thinking");
        assert!(!pty.is_cooked());
        exit(&mut pty);
        pty.finish();
        assert_restored(&pty);
        assert_says(&pty.output(), &["\x1b[?1049l", "crownhead play --resume crownhead-1.pdn"]);
        assert!(folder.read("crownhead-1.pdn").contains("1. 11-15 *"));
    }
}

#[test]
fn a_kill_loses_no_move() {
    for (arguments, last_words, plies) in [("--level 10 --movetime 3600000", "is thinking", 1), ("", "White plays", 2)]
    {
        let folder = Folder::new();
        let mut pty = start(&folder, arguments);
        pty.send("11-15\r");
        pty.find(last_words);
        pty.signal(libc::SIGKILL);
        pty.wait();
        assert_eq!(folder.read("crownhead-1.pdn").split_once("1. 11-15").unwrap().1.matches('-').count() + 1, plies);
    }
}

#[test]
fn a_game_that_gets_a_name_leaves_no_second_file() {
    let folder = Folder::new();
    let mut pty = start(&folder, "");
    pty.send("11-15\r");
    pty.find("White plays");
    assert_eq!(folder.names(), ["crownhead-1.pdn"]);
    pty.send("save one.pdn\rlevel 2\rsave two.pdn\r");
    pty.find("Saved as two.pdn");
    assert_eq!(folder.names(), ["one.pdn", "two.pdn"]);
}

#[test]
fn resigning_asks_first() {
    let folder = Folder::new();
    let mut pty = start(&folder, "");
    pty.send("r\r");
    pty.find("Resign this game?");
    pty.send("n\r");
    pty.find("The game goes on.");
    pty.send("resign\r");
    pty.find("Resign this game?");
    let yes = pty.find(" no   yes");
    pty.drag((yes.0 + 6, yes.1), (yes.0 + 6, yes.1));
    pty.find("You resign.");
}

#[test]
fn closing_the_window_keeps_the_game() {
    let folder = Folder::new();
    let mut pty = start(&folder, "");
    pty.send("11-15\r");
    pty.find("1. 11-15");
    pty.hang_up();
    pty.wait();
    assert!(folder.read("crownhead-1.pdn").contains("1. 11-15"));
}

#[test]
fn the_board_answers_while_the_engine_thinks() {
    let folder = Folder::new();
    let mut pty = start(&folder, "--level 10 --movetime 3600000");
    pty.send("11-15\r9-13\r");
    pty.find("it is White's move");
    pty.send("undo\rlevel 1\r9-13\r");
    pty.find("White plays");
}

#[test]
fn a_file_that_changed_meanwhile_is_left_alone() {
    let folder = Folder::new();
    let mut pty = start(&folder, "");
    pty.send("save game.pdn\r");
    pty.find("Saved as game.pdn");
    folder.write("game.pdn", "mine");
    pty.send("11-15\rquit\r");
    pty.finish();
    assert_eq!(folder.read("game.pdn"), "mine");
    assert!(folder.read("crownhead-1.pdn").contains("1. 11-15"));
}

#[test]
fn a_study_shows_the_best_lines_beside_the_board() {
    let folder = Folder::new();
    let mut pty = Pty::spawn(&mut folder.command("--side both --fen B:WK2:BK1,K14"));
    assert_eq!(pty.find("win in 4 14-18").0, 58);
    pty.drag(middle(14), middle(18));
    pty.find("For White, depth");
    pty.find("loss in 3");
    pty.send("\x1b[5~");
    pty.find("For Black, depth");
    let redo = pty.find("redo");
    pty.drag(redo, redo);
    pty.find("Black plays 14-18.");
    pty.send("quit\r");
    pty.finish();
    assert_says(&pty.output(), &["\x1b[?1049l", "W:WK2:BK1,K18"]);
}

#[test]
fn no_color_means_letters_and_no_colours() {
    let folder = Folder::new();
    assert!(start(&folder, "").output().contains("48;5;"));
    let mut pty = Pty::spawn(folder.command("--fen B:WK30:B1").env("NO_COLOR", "1"));
    pty.find("♛W♛");
    pty.send("\x03");
    pty.finish();
    assert!(!pty.output().contains("8;5;"));
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn random_keys_clicks_and_window_sizes_do_no_harm() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(3));
    let mut pty = start(&folder, "--movetime 1 --seed 1 --count-wins");
    let keys =
        ["\r", "\r", "\r", "\t", "\x1b[A", "\x1b[D", "1", "-", "é", "?", "\x7f", "\x15h\r", "\x15swap\r", "\x0c"];
    for _ in 0..300 {
        pty.resize(random.u16(1..130), random.u16(1..45));
        pty.send(random.choice(keys).unwrap());
        // The buttons lie further right or lower, and one of them quits.
        let mut point = || (random.usize(..32), random.usize(..8));
        pty.drag(point(), point());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    pty.send("\x03");
    pty.finish();
    assert_restored(&pty);
}
