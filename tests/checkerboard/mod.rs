//! The library's C interface, called as CheckerBoard calls it.

mod files;
mod host;

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use crownhead::notation::{MoveText, line_text};
use crownhead::rules::{Game, Move, Position, Rules};
use host::{Host, Time, board_of};

const QUICK: Time = (0.02, 2, 0);
const INFINITE: Time = (8_600_000.0, 0, 0);

const DRAW: c_int = 0;
const WIN: c_int = 1;
const LOSS: c_int = 2;
const UNKNOWN: c_int = 3;

/// A game from a FEN and its moves.
fn game(text: &str) -> Game {
    let mut words = text.split(' ');
    let mut game = Game::new(words.next().unwrap().parse().unwrap(), Rules::STANDARD);
    for word in words {
        game.play(word.parse::<MoveText>().unwrap().resolve(&game).unwrap()).unwrap();
    }
    game
}

#[test]
fn it_answers_what_the_gui_asks_and_declines_the_rest() {
    let host = Host::new();
    assert!(host.ask("name").starts_with("Crownhead ") && host.ask("about").contains("draughts"));
    assert_eq!([host.ask("get gametype"), host.ask("get protocolversion")], ["21", "2"]);
    assert!(host.ask("get cpus").parse::<u32>().unwrap() > 0);
    for command in ["get movelist B:W1:B", "get learning", "set learning 2", "get solve", "help", ""] {
        assert_eq!(host.command(command), (0, "?".to_owned()), "{command}");
    }
}

#[test]
fn settings_read_back() {
    let host = Host::new();
    for (name, value) in [
        ("hashsize", "8"),
        ("dbmbytes", "0"),
        ("dbmbytes", "96"),
        ("drawplies", "79"),
        ("searchthreads", "2"),
        ("allscores", "1"),
        ("allscores", "0"),
        ("enable_wld", "0"),
        ("max_dbpieces", "4"),
        ("level", "3"),
        ("book", "0"),
        ("book", "1"),
        ("book", "3"),
        ("book", "2"),
    ] {
        host.ask(&format!("set {name} {value}"));
        assert_eq!(host.ask(&format!("get {name}")), value);
    }
    assert_eq!(host.ask("get EndgameCache"), "96");
    assert_eq!(host.ask("get EndgamePieces"), "0");
    host.ask("set enable_wld 1");
    assert_eq!(host.ask("get EndgamePieces"), "4");
    host.ask("set max_dbpieces 24");
    assert_eq!(host.ask("get max_dbpieces"), "12");
}

#[test]
fn a_bad_command_gets_its_cause_within_the_reply_buffer() {
    let host = Host::new();
    let long = format!("set dbpath no such folder {}", "é".repeat(600));
    for (command, cause) in [
        ("set hashsize lots", "lots"),
        ("set allscores 2", "0 or 1"),
        ("set gamehist B:W33:B1", "33"),
        ("set check_wld_dir no such folder", "no such folder"),
        (&long, "no such folder"),
    ] {
        let (is_done, reply) = host.command(command);
        assert!(is_done == 0 && reply.starts_with("error: ") && reply.contains(cause), "{reply}");
    }
    assert_eq!(host.command(*b"set hashsize \xff").0, 0);
}

#[test]
fn it_plays_a_whole_game_in_every_time_mode() {
    let modes: [Time; 7] = [
        (0.003, 1, 0),
        (0.003, 0, 0),
        (0.003, 2, 0),
        (50.0, 4, 60 << 16 | 1),
        (50.0, 8, 6 << 16),
        (9.0, 12, 1 << 16),
        (f64::NAN, 0, 0),
    ];
    let (host, mut game) = (Host::new(), Game::default());
    host.ask("set hashsize 1");
    for &time in modes.iter().cycle() {
        let mover = game.position().turn();
        let claim = host.play(&mut game, time);
        if let Some(outcome) = game.outcome() {
            // With no gamehist, each "new game" has hidden the history that a draw rests on.
            assert!(outcome.winner.is_none() || (outcome.winner, claim) == (Some(mover), WIN));
            break;
        }
    }
}

#[test]
fn it_claims_only_what_is_proven() {
    let host = Host::new();
    assert_eq!(host.play(&mut Game::default(), QUICK), UNKNOWN);
    assert_eq!(host.play(&mut game("B:W29-32:B1-12"), (0.0, 2, 0)), UNKNOWN);
    assert_eq!(host.play(&mut game("B:WK2:BK1,K14"), INFINITE), WIN);
    assert!(host.status.text().starts_with("win in 4, depth "), "{}", host.status.text());
    assert_eq!(host.play(&mut game("B:WK2:BK1,K14 14-18"), INFINITE), LOSS);

    let blocked = board_of(&game("W:W5:BK1").position());
    let mut board = blocked;
    assert_eq!((host.call(&mut board, 1, QUICK).0, board), (LOSS, blocked));
}

#[test]
fn the_history_saves_a_lost_position() {
    const HISTORY: &str = "B:WK32:BK1,K5 1-6 32-27 6-1 27-32 1-6 32-27 6-1";
    let host = Host::new();
    host.ask(&format!("set gamehist {HISTORY}"));
    assert_eq!(host.play(&mut game(HISTORY), (0.02, 3, 0)), DRAW);
    assert_eq!(host.play(&mut game(HISTORY), QUICK), LOSS, "a history that does not lead here is not used");
}

#[test]
fn without_gamehist_it_follows_the_game_itself() {
    let (host, mut game) = (Host::new(), game("B:WK32:BK1"));
    let claims = std::iter::from_fn(|| game.outcome().is_none().then(|| host.play(&mut game, (0.001, 2, 0))));
    let claims: Vec<c_int> = claims.collect();
    assert_eq!(claims.split_last().map(|(last, rest)| (*last, rest.contains(&DRAW))), Some((DRAW, false)));
}

#[test]
fn a_history_that_was_cut_to_fit_still_counts_to_the_hosts_draw() {
    count_to_draw(Host::new(), 79);
    let by_the_rules = Host::new();
    by_the_rules.ask("set drawplies 80");
    count_to_draw(by_the_rules, 80);
}

fn count_to_draw(host: Host, plies: usize) {
    let mut game = game("B:WK29,K32:BK1,K4");
    let fresh = |game: &Game| {
        let visits = |mv: &Move| game.positions().iter().filter(|&&seen| seen == game.position().after(*mv)).count();
        let is_apart = |mv: &Move| (mv.from().number() > 16) == (mv.to().number() > 16);
        let is_safe = |mv: &Move| is_apart(mv) && !game.position().after(*mv).has_capture();
        game.legal_moves().into_iter().filter(is_safe).min_by_key(visits).unwrap()
    };
    let send_from = |game: &Game, ply: usize| {
        let start = game.positions()[ply];
        host.ask(&format!("set gamehist {start} {}", line_text(&start, &game.played()[ply..])));
    };
    (0..plies - 3).for_each(|_| game.play(fresh(&game)).unwrap());
    send_from(&game, 0);
    assert_eq!(host.play(&mut game, QUICK), UNKNOWN);
    game.play(fresh(&game)).unwrap();
    send_from(&game, 50);
    assert_eq!(host.play(&mut game, QUICK), DRAW);
}

#[test]
fn a_win_is_claimed_only_if_it_comes_before_checkerboards_draw() {
    // Six quiet plies and a capture.
    const FEN: &str = "B:WK2:BK1,K14";
    let host = Host::new();
    for (quiet_plies, claim) in [(72, WIN), (73, UNKNOWN)] {
        host.ask(&format!("set gamehist {FEN}:H{quiet_plies}"));
        assert_eq!(host.play(&mut game(FEN), QUICK), claim, "{}", host.status.text());
    }
}

#[test]
fn a_new_game_keeps_the_table_and_a_search_needs_only_a_windows_stack() {
    let host = Host::new();
    let nodes = |fen: &str| {
        host.play(&mut game(fen), (INFINITE.0, 1, 0));
        let status = host.status.text();
        status.split_once("nodes ").and_then(|(_, rest)| rest.split(',').next()?.parse::<u64>().ok()).unwrap()
    };
    let searches = || {
        host.ask("set max_dbpieces 0");
        let first = nodes("B:WK2:BK1,K14");
        assert!(nodes("B:WK2:BK1,K14") < first);
        host.play(&mut game("B:WK32:BK1,K5"), (0.1, 2, 0));
    };
    thread::scope(|scope| thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, searches).map(drop)).unwrap();
}

#[test]
fn the_move_is_described() {
    let mut board = board_of(&game("B:W18,K27:B14").position());
    let (_, description) = Host::new().call(&mut board, 2, QUICK);
    assert_eq!(description[..13], [2, 10, 6, 5, 3, 1, 7, 5, 3, 3, 5, 1, 7]);
    assert_eq!((&description[31..35], &description[55..57]), (&[4, 4, 2, 6][..], &[5, 9][..]));
}

#[test]
fn an_invalid_board_gets_a_message_and_is_left_alone() {
    let host = Host::new();
    let start = board_of(&Position::START);
    for (x, y, code, color, cause) in [
        (6, 0, 7, 2, "square 1 holds 7"),
        (6, 0, 5, 2, "13 pieces"),
        (1, 7, 6, 2, "13 pieces"),
        (6, 0, 6, 0, "side to move"),
    ] {
        let mut board = start;
        board[x][y] = code;
        let before = board;
        assert_eq!((host.call(&mut board, color, QUICK).0, board), (UNKNOWN, before));
        assert!(
            host.status.text().contains("invalid board") && host.status.text().contains(cause),
            "{}",
            host.status.text()
        );
    }
}

#[test]
fn null_pointers_are_harmless() {
    let (host, mut board) = (Host::new(), board_of(&Position::START));
    // SAFETY: the exports allow null pointers.
    unsafe {
        assert_eq!((host.enginecommand)(ptr::null(), ptr::null_mut()), 0);
        for board in [ptr::null_mut(), &raw mut board] {
            assert_eq!((host.getmove)(board, 2, 0.0, ptr::null_mut(), ptr::null_mut(), 0, 0, ptr::null_mut()), UNKNOWN);
        }
    }
    assert_ne!(board, board_of(&Position::START));
}

#[test]
fn all_scores_mode_lists_every_move() {
    let (host, mut game) = (Host::new(), game("B:WK21-32:BK1-4,K9-12,K13"));
    let routes: Vec<String> = game.legal_moves().iter().map(|&mv| format!(" {} ", game.position().route(mv))).collect();
    host.ask("set allscores 1");
    host.play(&mut game, QUICK);
    assert!(routes.iter().all(|route| host.status.text().contains(route)), "{}", host.status.text());
}

#[test]
fn during_a_search_the_status_is_live_commands_work_and_playnow_ends_it() {
    let host = Host::new();
    host.ask("set searchthreads 2");
    thread::scope(|scope| {
        let search = scope.spawn(|| host.play(&mut Game::default(), INFINITE));
        let started = Instant::now();
        while !host.status.text().contains(" pv ") && started.elapsed() < Duration::from_secs(60) {
            thread::sleep(Duration::from_millis(5));
        }
        let during = (host.status.text(), host.command("set hashsize 2").1, host.command("get hashsize").1);
        let _ = ["set level high", "set seed green"].map(|command| host.command(command));
        let was_running = !search.is_finished();
        host.play_now.store(1, SeqCst);
        assert_eq!(search.join().unwrap(), UNKNOWN);
        assert!(was_running && during.0.contains(" pv ") && during.1.contains("after this search"), "{during:?}");
        assert_eq!(during.2, "2");
    });
    assert_eq!(host.ask("get hashsize"), "2");
    for cause in ["'high'", "'green'"] {
        assert!(host.status.text().contains(cause), "{}", host.status.text());
        host.play(&mut Game::default(), QUICK);
    }
}

#[test]
fn the_static_evaluation_names_its_side() {
    let host = Host::new();
    host.ask("set eval material");
    assert!(host.ask("staticevaluation W:W32:B1,2,3.").starts_with("-200 for White"));
}

#[test]
fn the_book_is_on_until_it_is_turned_off() {
    let host = Host::new();
    let is_book_move = || {
        host.play(&mut Game::default(), QUICK);
        host.status.text().starts_with("book move, ")
    };
    assert!(host.ask("get book") == "2" && is_book_move());
    assert!(host.command("set book 4").1.contains("book must be 0, 1, 2 or 3"));
    host.ask("set book 0");
    assert!(!is_book_move());
}

#[cfg(target_os = "linux")]
#[test]
fn the_code_that_a_hosts_threads_run_as_they_end_outlasts_unloading() {
    let folder = std::thread::spawn(|| Host::new().folder.path().file_name().unwrap().to_owned()).join().unwrap();
    assert!(std::fs::read_to_string("/proc/self/maps").unwrap().contains(folder.to_str().unwrap()));
}
