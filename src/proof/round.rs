//! One round of work on a claim: trace the strategy, search below its tips on all threads, and weigh it again.

use rayon::prelude::*;

use super::claim::Claim;
use super::graph::{Graph, NodeId};
use super::guide::Expense;
use super::node::{Cost, MIN_COST, Mark};
use super::strategy::Strategy;
use super::weigh::{Scales, Viewpoint};
use crate::eval::network::Network;

/// Work is counted in nodes weighed, and an expansion takes about this many times as long.
pub const EXPANSION: i64 = 6;
/// Deeper searches go on from their tips in the next round, so the stack stays small.
const MAX_DEPTH: u32 = 200;
/// Less work than this is not worth waking a thread for.
const BATCH: i64 = 64 * EXPANSION;
/// A round's expansions: this many, and `GROWTH` for each node of the strategy and each thread. Short rounds
/// choose better, but only one thread traces and weighs the strategy.
const LEAST_EXPANSIONS: f64 = 8.0;
const GROWTH: f64 = 0.05;
/// A search moves up the strategy when a cost has grown by this factor.
const CLIMB: Cost = 8.0;
/// The prover keeps to a move until it is this much dearer than the next best.
const SLACK: Cost = 2.2;
/// The opponent keeps to a move until it is this much cheaper than the next dearest.
const FLOOR: Cost = 4.0;

/// Returns the work that was done, and the choices that it was done for.
pub fn round(
    graph: &Graph,
    network: &Network,
    root: NodeId,
    claim: Claim,
    is_over: &(impl Fn() -> bool + Sync),
) -> (u64, Vec<Expense>) {
    let mut scales = Scales::new(graph, network, claim);
    let strategy = Strategy::trace(&mut scales, root, is_over);
    strategy.close(&scales);

    let growth = GROWTH * (strategy.nodes.len() * rayon::current_num_threads()) as f64;
    let total = EXPANSION as f64 * (LEAST_EXPANSIONS + growth);
    let batches = batches(&mut scales, &strategy, total);
    let searcher = || Searcher { scales: Scales::new(graph, network, claim), strategy: &strategy, work_left: 0 };
    let searched: i64 = (batches.par_iter())
        .map_init(searcher, |searcher, batch| {
            if is_over() { 0 } else { batch.iter().map(|&(tip, work)| searcher.resume(tip, work, is_over)).sum() }
        })
        .sum();

    let work = searched as u64 + strategy.nodes.len() as u64;
    let expenses = strategy.expenses(batches.into_iter().flatten());
    strategy.release(&mut scales);
    (work, expenses)
}

/// Shares `total` work among the tips by their costs, since the dear ones are the likeliest to overturn a choice.
fn batches(scales: &mut Scales, strategy: &Strategy, total: f64) -> Vec<Vec<(u32, i64)>> {
    let mut urgency = |&tip: &u32| {
        let cost = scales.cost(strategy.nodes[tip as usize]);
        if cost.is_finite() { f64::from(cost) } else { 0.0 }
    };
    let urgencies = Vec::from_iter(strategy.tips.iter().map(&mut urgency));
    let scale = total / urgencies.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let (mut batches, mut owed, mut room) = (Vec::<Vec<_>>::new(), 0.0, 0);
    for (&tip, urgency) in strategy.tips.iter().zip(urgencies) {
        owed += scale * urgency;
        if owed >= EXPANSION as f64 {
            if room <= 0 {
                batches.push(Vec::new());
                room = BATCH;
            }
            batches.last_mut().into_iter().for_each(|batch| batch.push((tip, owed as i64)));
            (room, owed) = (room - owed as i64, 0.0);
        }
    }
    batches
}

/// One thread's depth-first proof-number search.
struct Searcher<'a> {
    scales: Scales<'a>,
    strategy: &'a Strategy,
    work_left: i64,
}

/// A node is searched while its cost stays strictly between these.
#[derive(Clone, Copy)]
struct Window {
    floor: Cost,
    ceiling: Cost,
}

impl Searcher<'_> {
    /// Searches below a tip, and from further up whenever the cost has grown so much that an
    /// earlier choice may be wrong. Returns the work done, about `work` at most.
    fn resume(&mut self, mut place: u32, work: i64, is_over: &impl Fn() -> bool) -> i64 {
        self.work_left = work;
        while self.work_left > 0 {
            let id = self.strategy.nodes[place as usize];
            let window = Window { floor: 0.0, ceiling: CLIMB * self.scales.cost(id) };
            let cost = self.search(id, self.strategy.viewpoint(place), window, 0, is_over);
            if cost < window.ceiling || cost == 0.0 || place == 0 {
                break;
            }
            place = self.strategy.parents[place as usize];
        }
        work - self.work_left
    }

    fn search(
        &mut self,
        id: NodeId,
        viewpoint: Viewpoint,
        window: Window,
        depth: u32,
        is_over: &impl Fn() -> bool,
    ) -> Cost {
        let graph = self.scales.graph;
        if !graph.is_expanded(id) && graph[id].facts().answer(self.scales.claim()).is_none() {
            self.scales.expand(id);
            self.work_left -= EXPANSION - 1;
        }
        loop {
            let weight = self.scales.weigh(id, viewpoint);
            self.work_left -= 1;
            let is_within = weight.cost > window.floor.max(MIN_COST * 1e6) && weight.cost < window.ceiling;
            let is_allowed = is_within && self.work_left > 0 && depth < MAX_DEPTH && !graph.is_full();
            let Some(next) = weight.next.filter(|next| is_allowed && !next.goes_back && next.cost > 0.0) else {
                return weight.cost;
            };
            if self.work_left % 1024 == 0 && is_over() {
                return weight.cost;
            }
            let (floor, ceiling) = if graph[id].turn() == self.scales.claim().side {
                (window.floor, window.ceiling.min(SLACK * weight.rival))
            } else {
                let others = weight.cost - next.cost;
                ((window.floor - others).max(weight.rival / FLOOR), (window.ceiling - others).max(SLACK * next.cost))
            };
            let window = Window { floor: floor / next.factor, ceiling: ceiling / next.factor };
            let child = &graph[next.child];
            if let Mark::Traced(place) = child.mark() {
                self.search(next.child, self.strategy.viewpoint(place), window, depth + 1, is_over);
            } else {
                child.set_mark(Mark::OnPath);
                self.search(next.child, Viewpoint { sharers: &[], ..viewpoint }, window, depth + 1, is_over);
                child.set_mark(Mark::None);
            }
        }
    }
}
