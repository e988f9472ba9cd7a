//! Most of a proof is about the opponent's bad moves, and one exchange answers most of those. Trying that first saves
//! storing and judging the prover's other moves.

use super::claim::Claim;
use super::graph::{Graph, NodeId};
use crate::rules::{Position, Rules};

/// No exchange is looked for with more pieces than this above the databases.
const SURPLUS: u32 = 4;

/// Proves `claim` of a new node, if the prover has a step that forces captures all the way to a known result.
pub fn prove(graph: &Graph, id: NodeId, claim: Claim) -> bool {
    let position = graph[id].position();
    let is_near = position.occupied().count() <= graph.databases.max_pieces() + SURPLUS;
    let is_choice = position.turn() == claim.side && !position.has_capture();
    if !is_choice || !is_near || graph.edges(id).len() > 0 || graph.is_full() {
        return false;
    }
    let mut children = position.moves(Rules::STANDARD).into_iter().map(|mv| position.after(mv));
    let forcing = children.find(|child| child.has_capture() && achieves(graph, *child, claim));
    let Some(child) = forcing.and_then(|child| graph.add(&child)) else { return false };
    play_out(graph, child, claim);
    graph.link(id, &[child, NodeId::OTHERS]);
    graph.deduce(id);
    graph[id].facts().has(claim)
}

/// Whether captures alone achieve it. This stores nothing.
fn achieves(graph: &Graph, position: Position, claim: Claim) -> bool {
    match graph.next_choice(position) {
        Err(end) => graph[end].facts().has(claim),
        Ok(position) if !position.has_capture() => false,
        Ok(position) => {
            let mut moves = position.moves(Rules::STANDARD).into_iter();
            let works = |mv| achieves(graph, position.after(mv), claim);
            if position.turn() == claim.side { moves.any(works) } else { moves.all(works) }
        }
    }
}

/// Puts the same captures into the graph, where they are evidence.
fn play_out(graph: &Graph, id: NodeId, claim: Claim) {
    let position = graph[id].position();
    if graph[id].facts().answer(claim).is_none() && position.has_capture() {
        if !graph.is_expanded(id) {
            graph.expand(id);
        }
        graph.edges(id).for_each(|child| play_out(graph, child, claim));
        graph.deduce(id);
    }
}
