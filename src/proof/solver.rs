//! Deciding claims: which to work on next, and what is known so far.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use super::claim::{Claim, Facts, Goal};
use super::graph::{Graph, NodeId};
use super::guide::Guide;
use super::node::Cost;
use super::round::round;
use super::snapshot::{self, Snapshot};
use crate::endgame::Databases;
use crate::eval::network::Network;
use crate::rules::{Move, Position, Rules};
use crate::system::Instant;

/// How many times less work a claim gets for each reason to doubt its use.
const SURCHARGE: u64 = 8;
/// For the guide, which gets a sixteenth of the memory.
const MOST_TABLE_MEGABYTES: usize = 32;
/// How often it may free its memory with no more to show than before.
const PATIENCE: usize = 4;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// The moves of a position by whether they achieve a claim.
#[derive(Clone, Default)]
pub struct Choices {
    pub sound: Vec<Move>,
    pub undecided: Vec<Move>,
}

impl Choices {
    pub fn is_empty(&self) -> bool {
        self.sound.is_empty() && self.undecided.is_empty()
    }
}

/// Where the work is kept, so that a later run can go on from it.
pub trait Checkpoints: Sync {
    /// What was kept last, if anything was.
    fn load(&self) -> Option<Vec<u8>>;

    fn save(&self, snapshot: &[u8]);
}

pub struct Solver<'a> {
    pub(super) graph: Graph<'a>,
    pub(super) network: &'a Network,
    guide: Guide<'a>,
    megabytes: usize,
    /// Every position that was asked about. All that is proved of them is kept.
    roots: Vec<Position>,
    work: HashMap<(Position, Claim), u64>,
    /// The positions that it has freed, and the size of its proofs and strategies each time.
    freed: usize,
    kept: Vec<usize>,
    checkpoints: Option<(&'a dyn Checkpoints, Instant)>,
}

/// A claim that is still open at a position.
pub type Task = (NodeId, Claim);

impl<'a> Solver<'a> {
    pub fn new(databases: &'a Databases, network: &'a Network, megabytes: usize) -> Result<Self> {
        let table = (megabytes / 16).min(MOST_TABLE_MEGABYTES);
        let (guide, megabytes) = (Guide::new(network, table)?, megabytes - table);
        let (graph, roots, work) = (Graph::new(databases, megabytes)?, Vec::new(), HashMap::new());
        Ok(Self { graph, network, guide, megabytes, roots, work, freed: 0, kept: Vec::new(), checkpoints: None })
    }

    /// Goes on from what they have, and adds to them now and then.
    pub fn keep_in(&mut self, checkpoints: &'a dyn Checkpoints) -> Result<()> {
        self.checkpoints = Some((checkpoints, Instant::now()));
        match checkpoints.load() {
            Some(snapshot) => snapshot::restore(&snapshot, &mut self.graph),
            None => Ok(()),
        }
    }

    /// Keeps what has been found out about these questions and all earlier ones.
    pub fn checkpoint(&mut self, questions: &[(Position, Claim)]) {
        if let Some((checkpoints, _)) = self.checkpoints {
            checkpoints.save(&self.snapshot(questions).bytes);
            self.checkpoints = Some((checkpoints, Instant::now()));
        }
    }

    /// How many it has met, outside the databases.
    pub fn positions(&self) -> usize {
        self.freed + self.graph.positions()
    }

    /// Whether freeing no longer helps: the proof so far takes most of the memory, or has stopped growing.
    pub fn is_out_of_memory(&self) -> bool {
        let (earlier, lately) = self.kept.split_at(self.kept.len().saturating_sub(PATIENCE));
        let is_stuck = !earlier.is_empty() && lately.iter().max() <= earlier.iter().max();
        self.graph.is_full() && (is_stuck || self.kept.last().is_some_and(|&kept| kept > self.graph.capacity() / 4 * 3))
    }

    pub fn facts(&self, position: &Position) -> Facts {
        self.graph.find(position).map_or_else(Facts::default, |id| self.graph[id].facts())
    }

    /// As `Node::rank`, and zero within the databases.
    pub fn rank(&self, position: &Position) -> u32 {
        self.graph.find(position).map_or(0, |id| self.graph[id].rank())
    }

    pub fn choices(&self, position: &Position, claim: Claim) -> Choices {
        let mut choices = Choices::default();
        for mv in position.moves(Rules::STANDARD) {
            match self.facts(&position.after(mv)).answer(claim) {
                Some(true) => choices.sound.push(mv),
                Some(false) => {}
                None => choices.undecided.push(mv),
            }
        }
        choices
    }

    /// Works until each claim is proved or refuted at its position, `is_over`, or it is out of memory. `is_over` is told
    /// the graph, and how many positions have been met.
    pub fn decide(
        &mut self,
        questions: &[(Position, Claim)],
        is_over: &(impl Fn(&Graph, usize) -> bool + Sync),
    ) -> Result<()> {
        self.roots.extend(questions.iter().map(|&(position, _)| position));
        let mut tasks = self.tasks(questions);
        loop {
            tasks.retain(|&(id, claim)| self.graph[id].facts().answer(claim).is_none());
            self.graph.reserve(self.graph.positions() / 2);
            let freed = self.freed;
            let is_over = |graph: &Graph| is_over(graph, freed + graph.positions());
            if self.graph.is_full() && !self.is_out_of_memory() && !is_over(&self.graph) {
                self.free(questions)?;
                tasks = self.tasks(questions);
                continue;
            }
            let Some(&(id, claim)) = tasks.iter().min_by_key(|&&(id, claim)| self.charge(id, claim)) else {
                return Ok(());
            };
            if is_over(&self.graph) || self.graph.is_full() {
                return Ok(());
            }
            let (work, expenses) = round(&self.graph, self.network, id, claim, &|| is_over(&self.graph));
            expenses.iter().for_each(|expense| self.guide.review(&mut self.graph, expense, &is_over));
            *self.work.entry((self.graph[id].position(), claim)).or_default() += work;
            if self.checkpoints.is_some_and(|(_, last)| last.elapsed() >= CHECKPOINT_INTERVAL) {
                self.checkpoint(questions);
            }
        }
    }

    fn tasks(&self, questions: &[(Position, Claim)]) -> Vec<Task> {
        let roots = questions.iter().filter_map(|(position, claim)| Some((self.graph.add(position)?, *claim)));
        let tasks = roots.flat_map(|(id, claim)| [(id, claim), (id, claim.opposite())]);
        tasks.filter(|&(id, claim)| self.graph[id].facts().answer(claim).is_none()).collect()
    }

    fn snapshot(&self, questions: &[(Position, Claim)]) -> Snapshot {
        let roots = Vec::from_iter(self.roots.iter().filter_map(|position| self.graph.find(position)));
        snapshot::take(&self.graph, self.network, &roots, &self.tasks(questions))
    }

    fn free(&mut self, questions: &[(Position, Claim)]) -> Result<()> {
        let (snapshot, met) = (self.snapshot(questions), self.positions());
        // The old one must go before the new one is reserved.
        self.graph = Graph::new(self.graph.databases, 1)?;
        self.graph = Graph::new(self.graph.databases, self.megabytes)?;
        snapshot::restore(&snapshot.bytes, &mut self.graph)?;
        self.guide.forget();
        self.kept.push(snapshot.essentials);
        self.freed = met - self.graph.positions();
        Ok(())
    }

    /// The work done on a claim, counted several times over if it looks false or needless.
    fn charge(&self, id: NodeId, claim: Claim) -> u64 {
        let position = self.graph[id].position();
        let cost = |claim| self.graph[id].cost(claim).unwrap_or(Cost::INFINITY);
        let attacker = if claim.goal == Goal::Wins { claim.side } else { !claim.side };
        let looks_false = cost(claim.opposite()) < cost(claim);
        // If the other side wins, that answers this question too.
        let looks_needless = cost(Claim::wins(!attacker)) < cost(Claim::wins(attacker));
        let work = self.work.get(&(position, claim)).copied().unwrap_or(0);
        let doubts = match self.guide.winner(&position) {
            Some(winner) => 3 * u32::from(claim != Claim::wins(winner)),
            None => u32::from(looks_false) + u32::from(looks_needless),
        };
        work * SURCHARGE.pow(doubts)
    }
}
