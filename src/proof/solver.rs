//! Deciding claims: which to work on next, and what is known so far.

use std::collections::HashMap;

use anyhow::Result;

use super::claim::{Claim, Facts, Goal};
use super::graph::{Graph, NodeId};
use super::guide::Guide;
use super::node::Cost;
use super::round::round;
use crate::endgame::Databases;
use crate::eval::network::Network;
use crate::rules::{Move, Position, Rules};

/// How many times less work a claim gets for each reason to doubt its use.
const SURCHARGE: u64 = 8;
/// For the guide, which gets a sixteenth of the memory.
const MOST_TABLE_MEGABYTES: usize = 32;

/// The moves of a position by whether they achieve a claim.
#[derive(Default)]
pub struct Choices {
    pub sound: Vec<Move>,
    pub undecided: Vec<Move>,
}

impl Choices {
    pub fn is_empty(&self) -> bool {
        self.sound.is_empty() && self.undecided.is_empty()
    }
}

pub struct Solver<'a> {
    pub(super) graph: Graph<'a>,
    pub(super) network: &'a Network,
    guide: Guide<'a>,
    work: HashMap<(NodeId, Claim), u64>,
}

impl<'a> Solver<'a> {
    pub fn new(databases: &'a Databases, network: &'a Network, megabytes: usize) -> Result<Self> {
        let table = (megabytes / 16).min(MOST_TABLE_MEGABYTES);
        let (graph, guide) = (Graph::new(databases, megabytes - table)?, Guide::new(network, table)?);
        Ok(Self { graph, network, guide, work: HashMap::new() })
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

    /// Works until each claim is proved or refuted at its position, `is_over`, or the memory is full.
    pub fn decide(&mut self, questions: &[(Position, Claim)], is_over: &(impl Fn(&Graph) -> bool + Sync)) {
        let roots = questions.iter().filter_map(|(position, claim)| Some((self.graph.add(position)?, *claim)));
        let mut tasks = Vec::from_iter(roots.flat_map(|(id, claim)| [(id, claim), (id, claim.opposite())]));
        loop {
            tasks.retain(|&(id, claim)| self.graph[id].facts().answer(claim).is_none());
            let Some(&(id, claim)) = tasks.iter().min_by_key(|&&(id, claim)| self.charge(id, claim)) else { return };
            self.graph.reserve(self.graph.positions() / 2);
            if is_over(&self.graph) || self.graph.is_full() {
                return;
            }
            let (work, expenses) = round(&self.graph, self.network, id, claim, &|| is_over(&self.graph));
            expenses.iter().for_each(|expense| self.guide.review(&mut self.graph, expense, is_over));
            *self.work.entry((id, claim)).or_default() += work;
        }
    }

    /// The work done on a claim, counted several times over if it looks false or needless.
    fn charge(&self, id: NodeId, claim: Claim) -> u64 {
        let cost = |claim| self.graph[id].cost(claim).unwrap_or(Cost::INFINITY);
        let attacker = if claim.goal == Goal::Wins { claim.side } else { !claim.side };
        let looks_false = cost(claim.opposite()) < cost(claim);
        // If the other side wins, that answers this question too.
        let looks_needless = cost(Claim::wins(!attacker)) < cost(Claim::wins(attacker));
        let work = self.work.get(&(id, claim)).copied().unwrap_or(0);
        let doubts = match self.guide.winner(id) {
            Some(winner) => 3 * u32::from(claim != Claim::wins(winner)),
            None => u32::from(looks_false) + u32::from(looks_needless),
        };
        work * SURCHARGE.pow(doubts)
    }
}
