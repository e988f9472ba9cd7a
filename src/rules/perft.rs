//! Counting the leaves of the move tree, to check the generator against published figures.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::{Result, ensure};

use super::game::Game;
use super::house::Rules;
use super::moves::Move;
use super::position::Position;
use super::route::Route;
use crate::system::cpu::{Instructions, accelerated, with_best_cpu};
use crate::system::memory;

/// The deepest count that `divide` accepts.
pub const MAX_PERFT_DEPTH: u32 = 64;

/// Subtrees shallower than this are over too soon to be worth a look at the stop signal.
const POLL_DEPTH: u32 = 5;

/// Counts the leaves `depth` plies down, under each route of each legal move.
///
/// Every capture route counts and draws are ignored, as in the published figures. It fails if
/// `is_stopped` turns true before the count is whole.
pub fn divide(
    game: &Game,
    depth: u32,
    threads: NonZeroUsize,
    is_stopped: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<(Route, u64)>> {
    ensure!((1..=MAX_PERFT_DEPTH).contains(&depth), "perft depth {depth} is outside 1 to {MAX_PERFT_DEPTH}");
    let (position, routes) = (game.position(), game.routes());

    let leaves_after = |mv| {
        with_best_cpu!(|cpu| Counter { cpu, rules: game.rules(), is_stopped }.leaves_after(&position, mv, depth - 1))
    };
    let counts: Vec<AtomicU64> = routes.iter().map(|_| AtomicU64::new(0)).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(route) = routes.get(index) else { break };
            let leaves = if depth == 1 { 1 } else { leaves_after(route.to_move()) };
            counts[index].store(leaves, Relaxed);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.get().min(routes.len()) {
            // The others do the share of a thread that there is no room for.
            memory::thread().and_then(|thread| thread.spawn_scoped(scope, work)).ok();
        }
        work();
    });
    ensure!(depth <= POLL_DEPTH || !is_stopped(), "perft was stopped before the count was whole");
    Ok(routes.into_iter().zip(counts.into_iter().map(AtomicU64::into_inner)).collect())
}

struct Counter<'a, I> {
    cpu: I,
    rules: Rules,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl<I: Instructions> Counter<'_, I> {
    #[inline(always)]
    fn leaves_after(&self, position: &Position, mv: Move, depth: u32) -> u64 {
        if self.rules.is_regicide(position, mv) {
            0
        } else if depth == 1 {
            self.route_count(&position.after(mv))
        } else {
            accelerated!(self.cpu, self.leaves(&position.after(mv), depth))
        }
    }

    #[inline(always)]
    fn route_count(&self, position: &Position) -> u64 {
        let mut routes = position.capture_route_count();
        if routes == 0 || !self.rules.forced_capture {
            routes += position.step_count();
        }
        routes.into()
    }

    #[inline(always)]
    fn leaves(&self, position: &Position, depth: u32) -> u64 {
        if depth >= POLL_DEPTH && (self.is_stopped)() {
            return 0;
        }
        let mut leaves = 0;
        let mut has_capture = false;
        position.for_each_capture_route(
            #[inline(always)]
            |mv| {
                has_capture = true;
                leaves += self.leaves_after(position, mv, depth - 1);
            },
        );
        if !has_capture || !self.rules.forced_capture {
            position.for_each_step(
                #[inline(always)]
                |mv| leaves += self.leaves_after(position, mv, depth - 1),
            );
        }
        leaves
    }
}
