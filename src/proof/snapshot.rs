//! The part of a graph that is worth keeping, as bytes: the proofs of what was asked, and the strategies for what is open.
//!
//! Of the other positions that have been searched it has only the estimates, so that the work does not go the same wrong ways
//! again. A fact is kept only with its proof; any other becomes an estimate too.

use anyhow::{Context, Result, ensure};
use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::certificate::proving_move;
use super::claim::{Claim, Facts};
use super::graph::{Graph, NodeId};
use super::node::{Cost, Mark, estimate};
use super::solver::Task;
use super::strategy::Strategy;
use super::weigh::Scales;
use crate::eval::network::Network;
use crate::rules::{Bitboard, Color, MAX_MOVES, Position};
use crate::system::container::Format;

pub const FORMAT: Format = Format { name: "solver's checkpoint", magic: *b"CRWNSLV\n", version: 1 };

/// Of a claim that was proved.
const PROVED_COST: Cost = 1e-6;
const NO_PIN: u8 = u8::MAX;

/// One node. The records are followed by the edges of each in turn: the numbers of its children.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    /// Black's pieces, White's, and the kings.
    pieces: [u32; 3],
    rank: u32,
    estimates: [u16; 4],
    is_white_to_move: u8,
    facts: u8,
    edges: u8,
    /// The place of the edge that the mover keeps to.
    pin: u8,
}

/// What is kept of a node.
#[derive(Clone, Copy, Default)]
struct Kept {
    is_kept: bool,
    /// Whether it is in a strategy, and so keeps all of its children.
    is_open: bool,
    facts: Facts,
}

pub struct Snapshot {
    pub bytes: Vec<u8>,
    /// The positions of its proofs and strategies.
    pub essentials: usize,
}

pub fn take(graph: &Graph, network: &Network, roots: &[NodeId], tasks: &[Task]) -> Snapshot {
    let mut goals = Vec::from_iter(roots.iter().flat_map(|&id| Claim::ALL.map(|claim| (id, claim))));
    let mut open = roots.to_vec();
    for &(root, claim) in tasks {
        let nodes = Strategy::trace(&mut Scales::new(graph, network, claim), root, &|| false).nodes;
        nodes.iter().for_each(|&id| graph[id].set_mark(Mark::None));
        let children = nodes.iter().flat_map(|&id| graph.edges(id).chain([id]));
        goals.extend(children.filter(|&id| !id.is_end() && graph[id].facts().has(claim)).map(|id| (id, claim)));
        open.extend(nodes);
    }
    let mut kept = vec![Kept::default(); NodeId::FIRST_POSITION + graph.positions()];
    for id in open {
        graph.edges(id).chain([id]).for_each(|id| kept[id.number()].is_kept = true);
        kept[id.number()].is_open = true;
    }
    while let Some((id, claim)) = goals.pop() {
        let Kept { is_kept, facts, .. } = &mut kept[id.number()];
        if id.is_end() || facts.has(claim) || !graph[id].facts().has(claim) {
            continue;
        }
        // A win is the proof of `holds` too.
        let claim = Some(Claim::wins(claim.side)).filter(|&win| graph[id].facts().has(win)).unwrap_or(claim);
        (*is_kept, *facts) = (true, facts.with(claim).with(Claim::holds(claim.side)));
        if graph[id].turn() == claim.side {
            let is_met = |child: NodeId| kept[child.number()].facts.has(claim);
            goals.extend(proving_move(graph, id, claim, is_met).map(|(_, child)| (child, claim)));
        } else {
            goals.extend(graph.edges(id).map(|child| (child, claim)));
        }
    }
    let essentials = kept.iter().filter(|it| it.is_kept).count();
    let searched = graph.ids().filter(|&id| graph.is_expanded(id) && !graph[id].position().has_capture());
    searched.take((graph.capacity() / 2).saturating_sub(essentials)).for_each(|id| kept[id.number()].is_kept = true);
    Snapshot { bytes: write(graph, &kept), essentials }
}

fn write(graph: &Graph, kept: &[Kept]) -> Vec<u8> {
    let ids = || graph.ids().filter(|id| kept[id.number()].is_kept);
    let mut numbers = vec![0_u32; kept.len()];
    let ends = (0..NodeId::FIRST_POSITION).chain(ids().map(NodeId::number));
    ends.zip(0..).for_each(|(old, new)| numbers[old] = new);
    let edges_of = |id: NodeId| {
        let Kept { is_open, facts, .. } = kept[id.number()];
        let all = graph.edges(id).filter(move |_| is_open || facts != Facts::default());
        let stays = |child: &NodeId| numbers[child.number()] != 0;
        all.clone().filter(stays).chain(all.clone().any(|child| !stays(&child)).then_some(NodeId::OTHERS))
    };
    let mut bytes = Vec::from((ids().count() as u32).to_le_bytes());
    for id in ids() {
        let (node, position) = (&graph[id], graph[id].position());
        let facts = kept[id.number()].facts;
        let estimates = Claim::ALL
            .map(|claim| node.cost(claim).map_or(0, |cost| estimate(if cost == 0.0 { PROVED_COST } else { cost })));
        let pin = edges_of(id).position(|child| graph.pinned(id) == Some(child));
        bytes.extend(bytemuck::bytes_of(&Record {
            pieces: [position.pieces(Color::Black).0, position.pieces(Color::White).0, position.kings().0],
            rank: node.rank(),
            estimates,
            is_white_to_move: (position.turn() == Color::White).into(),
            facts: facts.0,
            edges: edges_of(id).count() as u8,
            pin: pin.map_or(NO_PIN, |place| place as u8),
        }));
    }
    bytes.extend(ids().flat_map(edges_of).flat_map(|child| numbers[child.number()].to_le_bytes()));
    bytes
}

/// `graph` must be empty.
pub fn restore(snapshot: &[u8], graph: &mut Graph) -> Result<()> {
    let (count, rest) = snapshot.split_first_chunk().context("the checkpoint is empty")?;
    let count = u32::from_le_bytes(*count) as usize;
    let (records, edges) =
        rest.split_at_checked(count.saturating_mul(size_of::<Record>())).context("the checkpoint is cut off")?;
    let mut edges = edges.as_chunks().0.iter().map(|&word| NodeId(u32::from_le_bytes(word)));
    let no_room = "the work that was kept needs more memory";
    graph.reserve(count + count / 2);
    for (record, number) in records.chunks(size_of::<Record>()).zip(NodeId::FIRST_POSITION..) {
        let record: Record = bytemuck::pod_read_unaligned(record);
        let [black, white, kings] = record.pieces.map(Bitboard);
        let turn = if record.is_white_to_move == 0 { Color::Black } else { Color::White };
        let id = graph.look_up(&Position::new(turn, black, white, kings)?, true).context(no_room)?;
        let own = ArrayVec::<_, MAX_MOVES>::from_iter(edges.by_ref().take(usize::from(record.edges).min(MAX_MOVES)));
        let is_known = |child: &NodeId| child.number() < NodeId::FIRST_POSITION + count;
        ensure!(id.number() == number && own.iter().all(is_known), "the checkpoint is malformed");
        graph[id].learn(Facts(record.facts & Facts::ALL.0), |_| record.rank);
        graph[id].set_estimates(record.estimates);
        if !own.is_empty() {
            graph.link(id, &own).context(no_room)?;
        }
        own.get(usize::from(record.pin)).into_iter().for_each(|&child| graph.pin(id, child));
    }
    Ok(())
}
