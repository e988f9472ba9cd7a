//! Writing what is proved of a position as a proof file.

use std::collections::{HashSet, VecDeque};
use std::io::{self, Write};

use super::claim::{Claim, Goal};
use super::graph::{Graph, NodeId};
use crate::rules::{Move, Position, Rules};

const LOST_VALUE: &str = "a database that the proof rests on can no longer be read";

/// Writes nothing if nothing is proved.
pub fn write(graph: &Graph, position: &Position, out: &mut dyn Write) -> io::Result<()> {
    let Some(root) = graph.find(position) else { return Ok(()) };
    for (index, claim) in graph[root].facts().strongest().enumerate() {
        if index == 0 {
            writeln!(out, "crownhead proof 1\nposition {position}\ndatabases {}", graph.databases.max_pieces())?;
        }
        writeln!(out, "{claim}")?;
        write_rows(graph, root, claim, out)?;
    }
    Ok(())
}

/// The rows nearest to the root come first.
fn write_rows(graph: &Graph, root: NodeId, claim: Claim, out: &mut dyn Write) -> io::Result<()> {
    let (mut met, mut pending) = (HashSet::from([root]), VecDeque::from([root]));
    while let Some(id) = pending.pop_front() {
        if graph[id].turn() != claim.side {
            pending.extend(graph.edges(id).filter(|&child| met.insert(child)));
        } else if let Some((index, child)) = proving_move(graph, id, claim, |child| met.contains(&child)) {
            let position = graph[id].position();
            if let moves @ [_, _, ..] = &position.moves(Rules::STANDARD)[..] {
                let leads_there = |mv: &&Move| graph.find(&position.after(**mv)) == Some(child);
                let mv = if graph.is_expanded(id) { moves.get(index) } else { moves.iter().find(leads_there) };
                writeln!(out, "{position} {}", position.route(*mv.ok_or_else(|| io::Error::other(LOST_VALUE))?))?;
            }
            pending.extend(met.insert(child).then_some(child));
        }
    }
    Ok(())
}

/// The place among the edges, and the child, of the prover's move in a proof.
pub fn proving_move(
    graph: &Graph,
    id: NodeId,
    claim: Claim,
    is_met: impl Fn(NodeId) -> bool,
) -> Option<(usize, NodeId)> {
    // A win must come nearer. Beyond that, the best move is one that adds no rows.
    let burden = |&(_, child): &(usize, NodeId)| {
        let rank = if claim.goal == Goal::Wins { graph[child].rank() } else { 0 };
        (rank, !child.is_end(), !is_met(child))
    };
    let sound = graph.edges(id).enumerate().filter(|&(_, child)| graph[child].facts().has(claim));
    sound.min_by_key(burden)
}
