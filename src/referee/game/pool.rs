//! The players' processes, kept running from game to game and replaced after a fault.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Error, Result, ensure};

use crate::referee::plan::Plan;
use crate::referee::player::log::Log;
use crate::referee::player::{Dialect, Failure, Fault, Player};
use crate::referee::schedule::PlayerId;
use crate::support::memory;
use crate::support::signals::is_interrupted;
use crate::system::lock;

/// Beyond those for the next games, this many processes may wait if memory allows. The others are started again.
const SPARE_PROCESSES: usize = 16;
const AMPLE_BYTES: u64 = 2 << 30;
/// A player that fails to start this many times in a row loses its other games without being tried.
const MAX_FAILED_STARTS: u32 = 3;

pub struct Pool<'a> {
    plan: &'a Plan,
    log: &'a Log,
    /// The one that has waited longest comes first.
    idle: Mutex<VecDeque<Player<'a>>>,
    /// Two for each game that is played at once.
    seats: usize,
    starts: Vec<Starts>,
}

/// What a player's earlier starts have shown.
#[derive(Default)]
struct Starts {
    dialect: OnceLock<Dialect>,
    failures: AtomicU32,
    last_error: Mutex<String>,
}

impl<'a> Pool<'a> {
    pub fn new(plan: &'a Plan, concurrency: usize, log: &'a Log) -> Self {
        let starts = plan.players.iter().map(|_| Starts::default()).collect();
        Self { plan, log, idle: Mutex::default(), seats: 2 * concurrency, starts }
    }

    pub fn start(&self, id: PlayerId) -> Result<Player<'a>> {
        let (spec, known) = (&self.plan.players[id.0], &self.starts[id.0].dialect);
        let dialect = known.get().copied().unwrap_or(Dialect::Uci);
        let player = Player::start(spec, dialect, self.plan.rules, self.log);
        let player = player.with_context(|| format!("cannot start {id} ({})", spec.program.text))?;
        known.get_or_init(|| player.dialect);
        Ok(player)
    }

    /// Starts processes until there is one for each of `seats`, if they fit in memory.
    pub fn fill(&self, seats: &[PlayerId]) -> Result<()> {
        let (mut originals, mut copies) = (Vec::<Player>::new(), Vec::new());
        for &id in seats {
            match originals.iter().position(|player| player.spec.id == id) {
                Some(original) => copies.push(original),
                None => originals.push(self.take_idle(id).map_or_else(|| self.start(id), Ok)?),
            }
        }
        // Engines claim their tables at a new game. One that fails here is judged when it plays.
        let is_sound: Vec<bool> = originals.iter_mut().map(|it| copies.is_empty() || it.new_game().is_ok()).collect();
        let (ids, processes): (Vec<_>, Vec<_>) =
            copies.iter().map(|&it| (originals[it].spec.id, originals[it].process.id())).unzip();
        let (needed, free) = (memory::held_by(&processes) >> 20, memory::free().unwrap_or(u64::MAX) >> 20);
        ensure!(needed <= free, "the players need {needed} MB more, and {free} MB are free: lower --concurrency");
        originals.into_iter().zip(is_sound).filter(|it| it.1).for_each(|(player, _)| self.give_back(player));
        ids.into_iter().try_for_each(|id| self.start(id).map(|player| self.give_back(player)))
    }

    /// A process that is ready for a new game, or the failure that costs the player that game.
    pub fn take(&self, id: PlayerId) -> Result<Result<Player<'a>, Failure>> {
        // A process that died after its last game has done nothing wrong in this one.
        if let Some(mut player) = self.take_idle(id)
            && player.new_game().is_ok()
        {
            return Ok(Ok(player));
        }
        let Starts { failures, last_error, .. } = &self.starts[id.0];
        if failures.load(Relaxed) < MAX_FAILED_STARTS {
            match self.start(id) {
                Ok(mut player) => {
                    failures.store(0, Relaxed);
                    return Ok(player.new_game().map(|()| player));
                }
                Err(_) if is_interrupted() => return Ok(Err(Failure::Interrupted)),
                Err(error) if !self.can_go_on_after(&error) => return Err(error),
                Err(error) => *lock(last_error) = format!("{error:#}"),
            }
            failures.fetch_add(1, Relaxed);
        }
        Ok(Err(Failure::Fault(Fault::Crash, lock(last_error).clone())))
    }

    /// Whether a failed start should cost the player a game. With two players there is nobody to hold up, and a lack
    /// of memory, processes or files is not the player's doing.
    pub fn can_go_on_after(&self, error: &Error) -> bool {
        let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
        self.plan.schedule.is_tournament()
            && matches!(kind, None | Some(ErrorKind::NotFound | ErrorKind::PermissionDenied))
    }

    pub fn give_back(&self, player: Player<'a>) {
        let surplus = {
            let mut idle = lock(&self.idle);
            idle.push_back(player);
            let spare = idle.len().saturating_sub(self.seats);
            if spare > SPARE_PROCESSES || (spare > 0 && memory::free().is_none_or(|free| free < AMPLE_BYTES)) {
                idle.pop_front()
            } else {
                None
            }
        };
        surplus.into_iter().for_each(Player::quit);
    }

    pub fn close(self) {
        lock(&self.idle).drain(..).for_each(Player::quit);
    }

    fn take_idle(&self, id: PlayerId) -> Option<Player<'a>> {
        let mut idle = lock(&self.idle);
        idle.iter().rposition(|player| player.spec.id == id).and_then(|index| idle.remove(index))
    }
}
