//! `crownhead host`: one CheckerBoard library, behind as much of UCI as the referee speaks.
//!
//! A process of its own gives each copy of a library its own state, and lets it crash or hang alone.

mod library;
mod status;
mod stdio;

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::notation::line_text;
use crate::protocol::uci::arguments;
use crate::rules::{Color, Game, QUIET_PLY_LIMIT, Rules};
use crate::system::memory;
use library::{Library, MAX_COMMAND_BYTES};

/// Engines recurse with large frames, and count on the stack of a GUI's search thread or more.
const STACK_SIZE: usize = 64 << 20;

/// These allow every move that any house rule does. The referee decides what is legal in its match.
const LENIENT: Rules = Rules { forced_capture: false, ..Rules::STANDARD };

/// A position for a first search that is in no opening book and no endgame database.
const WARM_UP: &str = "B:W21,22,23,24,25,K32:BK1,8,9,10,11,12";

#[derive(clap::Args)]
pub struct Args {
    /// A .so, .dll or .dylib file that exports getmove and enginecommand
    library: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let server = memory::thread().and_then(|thread| thread.stack_size(STACK_SIZE).spawn(move || serve(&args.library)));
    server.context("cannot start a thread")?.join().map_err(|_| anyhow!("the host failed"))?
}

fn serve(file: &Path) -> Result<()> {
    let (input, mut output) = stdio::take()?;
    let users_folder = env::current_dir().unwrap_or_default();
    let mut library = Library::load(file)?;
    if let Some(game_type) = library.command("get gametype").ok().and_then(|reply| reply.parse::<u32>().ok()) {
        ensure!(game_type == 21, "it plays game type {game_type}, and English draughts is 21");
    }
    let mut host = Host { library, users_folder, game: Game::default(), is_new_game: true, is_warm: false };
    for line in BufReader::new(input).lines() {
        let line = line?;
        let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let answer = match command {
            "quit" => break,
            "uci" => Ok(host.introduce()),
            "isready" => Ok("readyok\n".to_owned()),
            "setoption" => host.set_option(rest).map(|()| String::new()),
            "ucinewgame" => host.new_game().map(|()| String::new()),
            "position" => {
                arguments::game(rest, LENIENT).map(|game| host.game = game.with_quiet_plies(0)).map(|()| String::new())
            }
            "go" => host.go(rest),
            _ => Ok(String::new()),
        };
        let no_move = if command == "go" { "bestmove (none)\n" } else { "" };
        output
            .write_all(answer.unwrap_or_else(|error| format!("info string error: {error:#}\n{no_move}")).as_bytes())?;
    }
    Ok(())
}

struct Host {
    library: Library,
    users_folder: PathBuf,
    game: Game,
    is_new_game: bool,
    is_warm: bool,
}

impl Host {
    fn introduce(&mut self) -> String {
        let name = self.library.command("name").ok().filter(|name| !name.is_empty());
        // Our library would take a host that sends it a history for CheckerBoard, which calls a draw early.
        if name.as_ref().is_some_and(|name| name.starts_with("Crownhead")) {
            self.library.command(&format!("set drawplies {QUIET_PLY_LIMIT}")).ok();
        }
        name.map(|name| format!("id name {name}\n")).unwrap_or_default() + "uciok\n"
    }

    fn set_option(&mut self, text: &str) -> Result<()> {
        let (name, value) = arguments::option(text)?;
        // The interface's names are in lower case.
        let name = name.to_lowercase();
        let has_moved = env::current_dir().is_ok_and(|folder| folder != self.users_folder);
        // A library looks for a bare name in its own folder.
        let folder = if has_moved { &self.users_folder } else { Path::new(".") };
        let (mut value, path) = (value, folder.join(value));
        if !value.is_empty() && (name.ends_with("path") || name.ends_with("file")) && path.exists() {
            value = path.to_str().unwrap_or(value);
        }
        let command = format!("set {name} {value}");
        ensure!(command.len() <= MAX_COMMAND_BYTES, "a library takes commands of at most {MAX_COMMAND_BYTES} bytes");
        if let Err(reply) = self.library.command(&command) {
            // Some engines obey a `set` and still return 0.
            let now = self.library.command(&format!("get {name}"));
            let is_set = now.is_ok_and(|now| now.eq_ignore_ascii_case(value));
            ensure!(is_set, "the library does not accept '{command}', and replies '{reply}'");
        }
        Ok(())
    }

    fn new_game(&mut self) -> Result<()> {
        // Engines set up their tables in their first search, which should not be on the clock.
        if !self.is_warm {
            self.library.get_move(&WARM_UP.parse()?, Duration::from_millis(1), true);
        }
        (self.is_warm, self.is_new_game) = (true, true);
        Ok(())
    }

    /// Forced moves are asked for too, because some engines follow the game only through these calls.
    fn go(&mut self, limit: &str) -> Result<String> {
        let position = self.game.position();
        let average = average_time(limit, position.turn())?;
        ensure!(position.has_move(), "there is no legal move");
        // Cake ignores the start of a new game if it is sent a history. Engines that refuse one keep their own.
        if !self.is_new_game || self.game.quiet_plies() > 0 {
            self.library.command(&history(&self.game)).ok();
        }
        let (board, status) = self.library.get_move(&position, average, std::mem::take(&mut self.is_new_game));
        let after = board.position(!position.turn()).context("it left an impossible board")?;
        match self.game.legal_moves().into_iter().find(|&mv| position.after(mv) == after) {
            Some(mv) => {
                Ok(format!("{}\nbestmove {}\n", status::info_line(&status, position.turn()), position.route(mv)))
            }
            None if after == position.passed() => bail!("it made no move"),
            None => bail!("no legal move leads to {after}"),
        }
    }
}

/// The command that gives the positions which can still recur, or the latest of them that fit.
fn history(game: &Game) -> String {
    let from = |ply: usize| {
        let start = game.positions()[ply];
        format!("set gamehist {start} {}", line_text(&start, &game.played()[ply..])).trim_end().to_owned()
    };
    let plies: Vec<usize> = (game.played().len() - game.quiet_plies()..=game.played().len()).collect();
    from(plies[plies.partition_point(|&ply| from(ply).len() > MAX_COMMAND_BYTES)])
}

/// The time to give for the words after `go`. Few libraries understand a clock, so it is divided up here.
fn average_time(limit: &str, turn: Color) -> Result<Duration> {
    /// Libraries look at the time rarely.
    const RESERVE: Duration = Duration::from_millis(50);
    let words: Vec<&str> = limit.split_whitespace().collect();
    let number = |name| words.windows(2).find(|field| field[0] == name)?[1].parse::<u64>().ok();
    let field = |name| number(name).map(Duration::from_millis);
    let moves = number("movestogo").map_or(20, |moves| moves.clamp(1, 1000) as u32);
    let (time, increment) = if turn == Color::Black { ("btime", "binc") } else { ("wtime", "winc") };
    let share = field(time).map(|left| {
        // A single move can take five times the average.
        (left / moves + field(increment).unwrap_or_default()).min(left.saturating_sub(RESERVE) / 8)
    });
    Ok(field("movetime").or(share).context("a library needs a time limit")?.max(Duration::from_millis(1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::MoveText;

    #[test]
    fn the_history_starts_after_the_last_move_of_a_man() {
        let mut game = Game::new("B:WK32:BK1,5".parse().unwrap(), LENIENT);
        let mut after = |text: &str| {
            game.play(text.parse::<MoveText>().unwrap().resolve(&game).unwrap()).unwrap();
            history(&game)
        };
        assert_eq!(after("5-9"), "set gamehist W:WK32:BK1,9");
        assert_eq!(after("32-27"), "set gamehist W:WK32:BK1,9 32-27");
        assert_eq!(after("1-6"), "set gamehist W:WK32:BK1,9 32-27 1-6");
    }

    #[test]
    fn a_long_history_keeps_its_latest_moves_within_the_buffer() {
        let mut game = Game::new("B:WK21-32:BK1-12".parse().unwrap(), LENIENT);
        for text in ["11-15", "21-17", "15-11", "17-21"].into_iter().cycle().take(80) {
            game.play(text.parse::<MoveText>().unwrap().resolve(&game).unwrap()).unwrap();
            let command = history(&game);
            assert!(command.len() <= 255 && command.ends_with(text), "{command}");
        }
        assert!(history(&game).len() > 255 - " 11-15".len());
    }

    #[test]
    fn a_clock_is_divided_with_room_to_overshoot() {
        let time = |turn| average_time("btime 10000 wtime 130 binc 100 winc 100", turn).unwrap().as_millis();
        assert_eq!([time(Color::Black), time(Color::White)], [600, 10]);
        assert_eq!(average_time("btime 60000 binc 500 movestogo 40", Color::Black).unwrap().as_millis(), 2000);
    }
}
