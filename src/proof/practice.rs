//! Lessons for the cost network, from random walks through the proofs that it would lead to.
//!
//! The prover takes its cheapest move, and the opponent one by lot, in proportion to the costs. That is Knuth's way to
//! estimate the size of a tree. What the walk then meets corrects the costs before it, as in TD(λ).

use anyhow::Result;
use arrayvec::ArrayVec;
use fastrand::Rng;

use super::claim::Claim;
use super::cost_network::CostNetwork;
use super::graph::{Graph, NodeId};
use super::guess::Guesser;
use super::node::Cost;
use super::view::View;
use super::weigh::Scales;
use crate::endgame::Databases;
use crate::eval::network::Network;
use crate::rules::{MAX_MOVES, Position};

const MEGABYTES: usize = 8;
const MAX_PLIES: usize = 70;
/// The weight of the next ply beside the prior. Lines transpose, so a proof grows far more slowly than a tree.
const DISCOUNT: f32 = 0.88;
const LAMBDA: f32 = 0.8;
/// The share of moves that stray from the rule. Most of a real proof is about moves that look cheap.
const STRAYING: f32 = 0.35;
/// Claims that look false need few lessons, so a walk soon ends among them.
const HOPELESS_RISK: f32 = 0.85;
const HOPELESS_STARTS: f32 = 0.1;
const HOPELESS_STEPS: f32 = 0.75;
/// Stands for the infinite logarithm of a refuted claim.
const MAX_LOG_COST: f32 = 45.0;

#[derive(Clone)]
pub struct Lesson {
    pub view: View,
    pub log_cost: f32,
}

/// A position of a walk.
struct Stage {
    /// None where there is a capture, which the solver plays out.
    view: Option<View>,
    /// The log cost that follows from its children's.
    backed_up: f32,
    /// That of the child to which the walk went on, unless it strayed.
    followed: Option<f32>,
}

#[derive(Clone, Copy)]
struct Child {
    id: NodeId,
    cost: Cost,
}

/// Walks once from each of `starts`, as far as there is room.
pub fn lessons(
    starts: &[(Position, Claim)],
    costs: &CostNetwork,
    databases: &Databases,
    random: &mut Rng,
) -> Result<Vec<Lesson>> {
    let (network, graph, mut lessons) = (Network::built_in(), Graph::new(databases, MEGABYTES)?, Vec::new());
    for (start, claim) in starts {
        let mut guesser = Guesser::new(&network, costs, *claim, databases.max_pieces());
        let is_worthwhile = guesser.view(start).risk < HOPELESS_RISK || random.f32() < HOPELESS_STARTS;
        if let Some(id) = is_worthwhile.then(|| graph.add(start)).flatten() {
            lessons.extend(look_back(walk(&mut Scales { graph: &graph, guesser }, id, random)));
        }
    }
    Ok(lessons)
}

fn walk(scales: &mut Scales, mut id: NodeId, random: &mut Rng) -> Vec<Stage> {
    let (graph, mut stages) = (scales.graph, Vec::new());
    let is_open = |cost: Cost| cost > 0.0 && cost.is_finite();
    while stages.len() < MAX_PLIES && is_open(scales.cost(id)) && scales.expand(id) {
        let position = graph[id].position();
        let is_provers = position.turn() == scales.claim().side;
        let mut children =
            ArrayVec::<_, MAX_MOVES>::from_iter(graph.edges(id).map(|id| Child { id, cost: scales.cost(id) }));
        let costs = children.iter().map(|child| child.cost);
        let cost = if is_provers { costs.fold(Cost::INFINITY, Cost::min) } else { costs.sum() };
        children.retain(|child| is_open(child.cost));

        let view = (!position.has_capture()).then(|| scales.guesser.view(&position));
        let gives_up = view.as_ref().is_some_and(|view| view.risk >= HOPELESS_RISK) && random.f32() > HOPELESS_STEPS;
        let next = (is_open(cost) && !gives_up).then(|| choose(&children, cost, is_provers, random)).flatten();
        let followed = next.filter(|&(_, strays)| !strays).map(|(child, _)| log(child.cost));
        stages.push(Stage { view, backed_up: log(cost), followed });
        let Some((child, _)) = next else { break };
        id = child.id;
    }
    stages
}

/// One of the `children` of a node of this `cost`, and whether it strays from the rule.
fn choose(children: &[Child], cost: Cost, is_provers: bool, random: &mut Rng) -> Option<(Child, bool)> {
    let mut lot = cost * random.f32();
    let is_due = |child: &&Child| {
        lot -= child.cost;
        if is_provers { child.cost == cost } else { lot <= 0.0 }
    };
    let due = *children.iter().find(is_due)?;
    if random.f32() >= STRAYING {
        return Some((due, false));
    }
    let (one, other) = (*random.choice(children)?, *random.choice(children)?);
    let child = if is_provers && other.cost < one.cost { other } else { one };
    Some((child, child.id != due.id))
}

fn look_back(stages: Vec<Stage>) -> impl Iterator<Item = Lesson> {
    let mut later = None;
    stages.into_iter().rev().filter_map(move |Stage { view, backed_up, followed }| {
        let surprise = later.zip(followed).map_or(0.0, |(found, expected)| found - expected);
        let discounted = |view: &View| view.prior + DISCOUNT * (backed_up + LAMBDA * surprise - view.prior);
        let log_cost = *later.insert(view.as_ref().map_or(backed_up + surprise, discounted));
        Some(Lesson { view: view?, log_cost })
    })
}

fn log(cost: Cost) -> f32 {
    cost.ln_1p().min(MAX_LOG_COST)
}
