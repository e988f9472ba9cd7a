//! What the commands do. The board and the plain lines are two views of this.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::command::Command;
use super::contest::{Concession, Contest, ENGINE_NAME, Side};
use super::opponent::{News, Opponent, Purpose, Thought, accepts_draw};
use super::saving::Archive;
use super::strength::Strength;
use super::view::{self, alternatives};
use crate::engine::Analysis;
use crate::notation::Printable;
use crate::rules::{Color, Route};

pub struct Session {
    contest: Contest,
    /// The side whose home is at the bottom of the board.
    near_side: Color,
    pub opponent: Opponent,
    thought: Option<Thought>,
    /// What a study has found about the position.
    analysis: Analysis,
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
    /// A study has found more.
    Lines,
    Help,
    Quit,
}

impl Session {
    pub fn new(contest: Contest, opponent: Opponent, archive: Archive, is_attended: bool) -> Self {
        let mut session = Self {
            near_side: home_side(&contest),
            contest,
            opponent,
            thought: None,
            analysis: Analysis::default(),
            archive,
            is_attended,
            is_asking: false,
        };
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

    /// Sentences on the state of the game.
    pub fn status(&self) -> String {
        let is_drawn = !self.contest.is_over() && self.opponent.is_proven_draw(&self.contest.game);
        let proof = if is_drawn { "The position is a proven draw.\n" } else { "" };
        format!("{proof}{}", self.contest.status())
    }

    /// A heading and the best lines, once a study has any.
    pub fn lines(&self) -> Vec<String> {
        view::best_lines(&self.contest.game.position(), &self.analysis)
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
        if self.contest.side != before.side {
            self.near_side = home_side(&self.contest);
        }
        if self.contest != before {
            self.rethink();
            return Ok(self.saved(reply));
        }
        Ok(reply)
    }

    /// Acts on what the engine has found, if it has news within `patience`.
    pub fn hear_engine(&mut self, patience: Duration) -> Result<Option<Reply>> {
        let Some(thought) = self.thought.as_ref().filter(|_| !self.is_asking) else { return Ok(None) };
        let purpose = thought.purpose;
        let Some(News { analysis, is_final }) = thought.wait(patience)? else { return Ok(None) };
        self.thought.take_if(|_| is_final);
        let (position, best) =
            (self.contest.game.position(), analysis.lines.first().context("the engine found no move")?);
        Ok(Some(match purpose {
            Purpose::Move => {
                let played = self.contest.play(best.moves[0])?;
                let source = if analysis.is_from_book { " (a book move)" } else { "" };
                self.saved(Reply::Changed(format!("{played}\nPositions looked at: {}{source}", analysis.nodes)))
            }
            Purpose::Hint => Reply::Hint(position.route(best.moves[0])),
            Purpose::DrawOffer if self.opponent.is_proven_draw(&self.contest.game) || accepts_draw(&position, best) => {
                self.contest.concession = Some(Concession::AgreedDraw);
                self.saved(Reply::Changed(format!("{ENGINE_NAME} accepts the draw.")))
            }
            Purpose::DrawOffer => Reply::Said(format!("{ENGINE_NAME} declines the draw: it still hopes to win.")),
            Purpose::Study => {
                self.analysis = analysis;
                Reply::Lines
            }
            Purpose::Solve => {
                let reply = Reply::Said(view::verdict(&position, analysis.proven, best));
                if self.contest.is_study() {
                    self.analysis = analysis;
                }
                reply
            }
        }))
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
            Command::Level(_) | Command::Swap | Command::Resign | Command::Confirm(_) | Command::Draw
                if contest.is_study() =>
            {
                bail!("there is no opponent while you move for both sides")
            }
            Command::Move(text) => {
                contest.ensure_players_turn()?;
                Reply::Changed(contest.play(text.resolve(&contest.game)?)?)
            }
            Command::Line(text) => Reply::Changed(contest.play_line(&text)?),
            Command::Square(square) => {
                Reply::Said(format!("You can play {}.", alternatives(contest.routes_from(square)?)))
            }
            Command::Moves => {
                contest.ensure_players_turn()?;
                let routes: Vec<String> = contest.game.routes().iter().map(ToString::to_string).collect();
                Reply::Said(format!("Moves: {}", routes.join(" ")))
            }
            Command::Hint if contest.is_study() => {
                contest.ensure_not_over()?;
                let best = self.analysis.best_move().context("the engine has no line yet")?;
                Reply::Hint(contest.game.position().route(best))
            }
            Command::Hint => {
                contest.ensure_players_turn()?;
                self.thought = Some(self.opponent.think(contest, Purpose::Hint));
                Reply::Said("Looking for a good move.".to_owned())
            }
            Command::Solve => {
                contest.ensure_players_turn()?;
                self.thought = Some(self.opponent.think(contest, Purpose::Solve));
                Reply::Said("Looking for a proof.".to_owned())
            }
            Command::Undo => Reply::Changed(contest.undo()?),
            Command::Redo => Reply::Changed(contest.redo()?),
            Command::Fen => Reply::Said(contest.game.position().to_string()),
            Command::Draw => {
                contest.ensure_players_turn()?;
                self.thought = Some(self.opponent.think(contest, Purpose::DrawOffer));
                Reply::Said("You offer a draw.".to_owned())
            }
            Command::Flip => {
                self.near_side = !self.near_side;
                Reply::Changed(format!("{} is at the bottom.", self.near_side))
            }
            Command::Level(level) => {
                contest.strength = Strength::new(level);
                Reply::Said(format!("The level is {level}."))
            }
            Command::Swap => {
                contest.ensure_not_over()?;
                contest.take_side(Side::One(!contest.player()));
                Reply::Changed(format!("You play {}.", contest.player()))
            }
            Command::Resign => {
                contest.ensure_not_over()?;
                self.is_asking = true;
                Reply::Said("Resign this game? Answer yes or no.".to_owned())
            }
            Command::Confirm(false) => Reply::Said("The game goes on.".to_owned()),
            Command::Confirm(true) => {
                contest.ensure_not_over()?;
                contest.concession = Some(Concession::Resignation);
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

    fn start_anew(&mut self, side: Option<Side>) -> Result<Reply> {
        let unfiled = self.keep_game().context("this game must be saved first; try save FILE")?;
        let filed = self.archive.path().map(|path| format!("The last game is in {}\n", Printable(path.display())));
        self.archive = Archive::default();
        self.contest = self.contest.rematch(side.unwrap_or(self.contest.side));
        let last_game = unfiled.or(filed).unwrap_or_default();
        let side = if self.contest.is_study() { "both sides".to_owned() } else { self.contest.player().to_string() };
        Ok(Reply::Changed(format!("{last_game}New game: you play {side}.")))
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
        self.analysis = Analysis::default();
        if self.contest.is_study() && !self.contest.is_over() {
            self.thought = Some(self.opponent.think(&self.contest, Purpose::Study));
        } else if self.contest.awaits(!self.contest.player()) {
            self.thought = Some(self.opponent.think(&self.contest, Purpose::Move));
        }
    }
}

fn home_side(contest: &Contest) -> Color {
    if contest.is_study() { Color::Black } else { contest.player() }
}
