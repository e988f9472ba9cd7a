//! What the commands do. The board and the plain lines are two views of this.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::command::Command;
use super::contest::{Contest, Level};
use super::opponent::{Opponent, Thought};
use super::saving::Archive;
use super::view::alternatives;
use crate::notation::Printable;
use crate::rules::{Color, Move, Route};

pub struct Session {
    contest: Contest,
    /// The side whose home is at the bottom of the board.
    near_side: Color,
    opponent: Opponent,
    /// On the engine's turn its move, and on the player's a hint.
    thought: Option<Thought>,
    archive: Archive,
    /// Whether a person types the commands, and not a script.
    is_attended: bool,
    /// Whether the player has just been asked whether to resign.
    is_asking: bool,
}

/// What came of a command or of the engine's thinking.
pub enum Reply {
    /// The board looks different now.
    Changed(String),
    Said(String),
    Hint(Route),
    Help,
    Quit,
}

impl Session {
    pub fn new(contest: Contest, opponent: Opponent, archive: Archive, is_attended: bool) -> Self {
        let near_side = contest.player;
        let mut session = Self { near_side, contest, opponent, thought: None, archive, is_attended, is_asking: false };
        session.rethink();
        session
    }

    pub fn contest(&self) -> &Contest {
        &self.contest
    }

    pub fn near_side(&self) -> Color {
        self.near_side
    }

    pub fn is_thinking(&self) -> bool {
        self.thought.is_some() && !self.is_asking
    }

    pub fn is_asking(&self) -> bool {
        self.is_asking
    }

    /// What a line means just now.
    pub fn read(&self, line: &str) -> Result<Command> {
        match line.trim().to_ascii_lowercase().as_str() {
            "y" | "yes" | "resign" if self.is_asking => Ok(Command::Confirm(true)),
            "n" | "no" if self.is_asking => Ok(Command::Confirm(false)),
            // A script makes no slips.
            "resign" if !self.is_attended => Ok(Command::Confirm(true)),
            _ => line.parse(),
        }
    }

    /// An error says why the command was refused, and nothing has changed.
    pub fn obey(&mut self, command: Command) -> Result<Reply> {
        self.is_asking = false;
        let before = self.contest.clone();
        let reply = self.carry_out(command)?;
        if self.contest.player != before.player {
            self.near_side = self.contest.player;
        }
        if self.contest != before {
            self.rethink();
            return Ok(self.saved(reply));
        }
        Ok(reply)
    }

    /// Plays the engine's move or gives its hint, if that is ready within `patience`.
    pub fn hear_engine(&mut self, patience: Duration) -> Result<Option<Reply>> {
        let Some(thought) = self.thought.as_ref().filter(|_| !self.is_asking) else { return Ok(None) };
        let Some(mv) = thought.wait(patience)? else { return Ok(None) };
        self.thought = None;
        if self.contest.awaits(self.contest.player) {
            return Ok(Some(Reply::Hint(self.contest.game.position().route(mv))));
        }
        let reply = self.play(mv)?;
        Ok(Some(self.saved(reply)))
    }

    /// Keeps the game and says where. If no file takes it, it is printed.
    pub fn close(mut self, out: &mut impl Write) -> Result<()> {
        self.thought = None;
        match self.keep_game() {
            Ok(Some(pdn)) => write!(out, "\n{pdn}")?,
            Ok(None) => {
                let Some(path) = self.archive.path().map(Path::to_string_lossy) else { return Ok(()) };
                let (purpose, command) =
                    if self.contest.is_over() { ("review it", "analyse") } else { ("go on", "play --resume") };
                let quoted = Printable(shlex::try_quote(&path)?);
                writeln!(out, "The game is saved. To {purpose}: crownhead {command} {quoted}")?;
            }
            Err(error) => {
                write!(out, "\n{}", self.contest.to_pdn())?;
                return Err(error.context("the game is printed above, because it was not saved"));
            }
        }
        Ok(())
    }

    fn carry_out(&mut self, command: Command) -> Result<Reply> {
        let contest = &mut self.contest;
        Ok(match command {
            Command::Move(text) => {
                contest.ensure_players_turn()?;
                let mv = text.resolve(&contest.game)?;
                self.play(mv)?
            }
            Command::Square(square) => {
                Reply::Said(format!("You can play {}.", alternatives(contest.routes_from(square)?)))
            }
            Command::Moves => {
                contest.ensure_players_turn()?;
                let routes: Vec<String> = contest.routes().iter().map(ToString::to_string).collect();
                Reply::Said(format!("Moves: {}", routes.join(" ")))
            }
            Command::Hint => {
                contest.ensure_players_turn()?;
                self.thought = Some(self.opponent.think(contest, Level::FULL));
                Reply::Said("Looking for a good move.".to_owned())
            }
            Command::Undo => Reply::Changed(contest.undo()?),
            Command::Flip => {
                self.near_side = !self.near_side;
                Reply::Changed(format!("{} is at the bottom.", self.near_side))
            }
            Command::Level(level) => {
                contest.level = level;
                Reply::Said(format!("The level is {level}."))
            }
            Command::Swap => {
                contest.ensure_not_over()?;
                contest.take_side(!contest.player);
                Reply::Changed(format!("You play {}.", contest.player))
            }
            Command::Resign => {
                contest.ensure_not_over()?;
                self.is_asking = true;
                Reply::Said("Resign this game? Answer yes or no.".to_owned())
            }
            Command::Confirm(false) => Reply::Said("The game goes on.".to_owned()),
            Command::Confirm(true) => {
                contest.ensure_not_over()?;
                contest.has_resigned = true;
                Reply::Changed("You resign.".to_owned())
            }
            Command::New(side) => self.start_anew(side)?,
            Command::Save(path) => {
                Reply::Said(format!("Saved as {}", Printable(self.archive.save(contest, path.as_deref())?.display())))
            }
            Command::Help => Reply::Help,
            Command::Quit => Reply::Quit,
        })
    }

    fn play(&mut self, mv: Move) -> Result<Reply> {
        let before = self.contest.game.position();
        self.contest.game.play(mv)?;
        let is_crowned = !before.kings().contains(mv.from()) && before.after(mv).kings().contains(mv.to());
        let crowning = if is_crowned { " and gets a king" } else { "" };
        Ok(Reply::Changed(format!("{} plays {}{crowning}.", before.turn(), before.route(mv))))
    }

    fn start_anew(&mut self, side: Option<Color>) -> Result<Reply> {
        let unfiled = self.keep_game().context("this game must be saved first; try save FILE")?;
        let filed = self.archive.path().map(|path| format!("The last game is in {}\n", Printable(path.display())));
        self.archive = Archive::default();
        self.contest = self.contest.rematch(side.unwrap_or(self.contest.player));
        let last_game = unfiled.or(filed).unwrap_or_default();
        Ok(Reply::Changed(format!("{last_game}New game: you play {}.", self.contest.player)))
    }

    /// Saves after a change, so that not even a kill loses it. If that fails, `reply` says so and play goes on.
    fn saved(&mut self, mut reply: Reply) -> Reply {
        if let (Err(error), Reply::Changed(text) | Reply::Said(text)) = (self.keep_game(), &mut reply) {
            *text += &format!("\nThe game is not saved: {:#}", Printable(error));
        }
        reply
    }

    /// Saves what is unsaved. A game that is to have no file is returned as PDN instead.
    fn keep_game(&mut self) -> Result<Option<String>> {
        if self.archive.lacks(&self.contest) {
            if !self.is_attended && self.archive.path().is_none() {
                return Ok(Some(self.contest.to_pdn()));
            }
            self.archive.save_unasked(&self.contest)?;
        }
        Ok(None)
    }

    /// Drops any thought about an earlier state, and lets the engine think if it is to move.
    fn rethink(&mut self) {
        self.thought = None;
        if self.contest.awaits(!self.contest.player) {
            self.thought = Some(self.opponent.think(&self.contest, self.contest.level));
        }
    }
}
