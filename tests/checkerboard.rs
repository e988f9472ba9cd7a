//! The library's C interface, called as CheckerBoard calls it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::atomic::{AtomicI32, AtomicU8, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use crownhead::notation::MoveText;
use crownhead::rules::{Color, Game, Position, Rank, Rules, Square};
use libloading::Library;
use tempfile::TempDir;

type Board = [[c_int; 8]; 8];
/// `struct CBmove` is all `int`s.
type Description = [c_int; 67];
type GetMove =
    unsafe extern "system" fn(*mut Board, c_int, f64, *mut c_char, *mut c_int, c_int, c_int, *mut Description) -> c_int;
type EngineCommand = unsafe extern "system" fn(*const c_char, *mut c_char) -> c_int;

/// `maxtime`, `info` and `moreinfo`.
type Time = (f64, c_int, c_int);
const QUICK: Time = (0.02, 2, 0);
const INFINITE: Time = (8_600_000.0, 0, 0);

const DRAW: c_int = 0;
const WIN: c_int = 1;
const LOSS: c_int = 2;
const UNKNOWN: c_int = 3;

const GUARD: u8 = 0x55;

/// A buffer with guard bytes after it, which may be read while the library writes it.
struct Buffer(Vec<AtomicU8>, usize);

impl Buffer {
    fn new(size: usize) -> Self {
        Self((0..2 * size).map(|index| AtomicU8::new(if index < size { 0 } else { GUARD })).collect(), size)
    }

    fn pointer(&self) -> *mut c_char {
        self.0.as_ptr().cast_mut().cast()
    }

    fn text(&self) -> String {
        let bytes: Vec<u8> = self.0.iter().map(|byte| byte.load(SeqCst)).collect();
        assert!(bytes[self.1..].iter().all(|&byte| byte == GUARD), "the buffer was overrun");
        CStr::from_bytes_until_nul(&bytes[..self.1]).unwrap().to_string_lossy().into_owned()
    }
}

/// A copy of the library, as one file loaded twice would share its state between tests.
struct Host {
    getmove: GetMove,
    enginecommand: EngineCommand,
    status: Buffer,
    play_now: AtomicI32,
    _library: Library,
    _folder: TempDir,
}

impl Host {
    fn new() -> Self {
        let name = format!("{DLL_PREFIX}crownhead{DLL_SUFFIX}");
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let copy = folder.path().join(&name);
        std::fs::copy(std::env::current_exe().unwrap().with_file_name(name), &copy).unwrap();
        // SAFETY: the library is ours, and these are the documented types of its exports.
        unsafe {
            let library = Library::new(&copy).unwrap();
            Self {
                getmove: *library.get("getmove").unwrap(),
                enginecommand: *library.get("enginecommand").unwrap(),
                status: Buffer::new(1024),
                play_now: AtomicI32::new(0),
                _library: library,
                _folder: folder,
            }
        }
    }

    fn command(&self, command: impl Into<Vec<u8>>) -> (c_int, String) {
        let (command, reply) = (CString::new(command).unwrap(), Buffer::new(256));
        // SAFETY: both pointers are valid.
        (unsafe { (self.enginecommand)(command.as_ptr(), reply.pointer()) }, reply.text())
    }

    #[track_caller]
    fn ask(&self, command: &str) -> String {
        let (is_done, reply) = self.command(command);
        assert_eq!(is_done, 1, "{command}: {reply}");
        reply
    }

    fn call(&self, board: &mut Board, color: c_int, (maxtime, info, more): Time) -> (c_int, Description) {
        let mut description = [0; 67];
        let (status, play_now) = (self.status.pointer(), self.play_now.as_ptr());
        // SAFETY: every pointer is valid.
        (unsafe { (self.getmove)(board, color, maxtime, status, play_now, info, more, &mut description) }, description)
    }

    /// Plays the library's move, which must be legal, and returns its claim.
    #[track_caller]
    fn play(&self, game: &mut Game, time: Time) -> c_int {
        let position = game.position();
        let mut board = board_of(&position);
        let (claim, _) = self.call(&mut board, color_code(position.turn()), time);
        let mv = game.legal_moves().into_iter().find(|&mv| board_of(&position.after(mv)) == board);
        game.play(mv.unwrap_or_else(|| panic!("no legal move in {position}: {}", self.status.text()))).unwrap();
        claim
    }
}

fn color_code(color: Color) -> c_int {
    if color == Color::Black { 2 } else { 1 }
}

fn board_of(position: &Position) -> Board {
    let mut board = Board::default();
    for (index, square) in Square::all().enumerate() {
        if let Some(piece) = position.piece_at(square) {
            let y = index / 4;
            board[6 - 2 * (index % 4) + y % 2][y] =
                color_code(piece.color) | if piece.rank == Rank::King { 8 } else { 4 };
        }
    }
    board
}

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
    for command in ["get movelist B:W1:B", "get book", "set book 2", "get dbmbytes", "get solve", "help", ""] {
        assert_eq!(host.command(command), (0, "?".to_owned()), "{command}");
    }
}

#[test]
fn settings_read_back() {
    let host = Host::new();
    for (name, value) in [
        ("hashsize", "8"),
        ("searchthreads", "2"),
        ("allscores", "1"),
        ("allscores", "0"),
        ("enable_wld", "0"),
        ("max_dbpieces", "4"),
        ("level", "3"),
    ] {
        host.ask(&format!("set {name} {value}"));
        assert_eq!(host.ask(&format!("get {name}")), value);
    }
    assert_eq!(host.ask("get EndgamePieces"), "0");
    host.ask("set enable_wld 1");
    assert_eq!(host.ask("get EndgamePieces"), "4");
    host.ask("set max_dbpieces 24");
    assert_eq!(host.ask("get max_dbpieces"), "8");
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
        let was_running = !search.is_finished();
        host.play_now.store(1, SeqCst);
        assert_eq!(search.join().unwrap(), UNKNOWN);
        assert!(was_running && during.0.contains(" pv ") && during.1.contains("after this search"), "{during:?}");
        assert_eq!(during.2, "2");
    });
    assert_eq!(host.ask("get hashsize"), "2");
}
