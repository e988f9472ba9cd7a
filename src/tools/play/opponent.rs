//! The engine, thinking on a thread of its own.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::contest::{Contest, Level};
use crate::engine::{Control, Engine, Limits};
use crate::rules::Move;

pub struct Opponent {
    engine: Arc<Mutex<Engine>>,
    move_time: Duration,
}

/// A search under way. Dropping it stops the search.
pub struct Thought {
    control: Control,
    answer: Receiver<Result<Move>>,
}

impl Opponent {
    pub fn new(move_time: Duration, endgame_path: Option<&str>) -> Result<Self> {
        let mut engine = Engine::new();
        if let Some(folder) = endgame_path {
            engine.set_option("EndgamePath", folder)?;
        }
        Ok(Self { engine: Arc::new(Mutex::new(engine)), move_time })
    }

    /// Starts to look for a move in a game that is not over.
    pub fn think(&self, contest: &Contest, level: Level) -> Thought {
        let (sender, answer) = mpsc::channel();
        let thought = Thought { control: Control::new(), answer };
        let (engine, control) = (Arc::clone(&self.engine), thought.control.clone());
        let (game, seed) = (contest.game.clone(), contest.seed);
        let limits = Limits { move_time: Some(self.move_time), ..Limits::default() };
        let search = move || {
            let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
            engine.set_option("Level", &level.to_string())?;
            engine.set_option("Seed", &seed.to_string())?;
            engine.search(&game, &limits, &control, &mut |_| ()).best_move().context("the engine found no move")
        };
        // Nobody listens to a thought that was dropped.
        let refusal = sender.clone();
        if let Err(error) = thread::Builder::new().spawn(move || sender.send(search()).ok()) {
            refusal.send(Err(error).context("cannot start a thread")).ok();
        }
        thought
    }
}

impl Thought {
    /// The move, if it is found within `patience`.
    pub fn wait(&self, patience: Duration) -> Result<Option<Move>> {
        match self.answer.recv_timeout(patience) {
            Ok(answer) => answer.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("the engine stopped without a move"),
        }
    }
}

impl Drop for Thought {
    fn drop(&mut self) {
        self.control.stop();
    }
}
