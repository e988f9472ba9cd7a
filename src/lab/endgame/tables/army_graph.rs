//! The armies of one force, and the steps that lead from one to another on an otherwise empty board.

use std::ops::Range;

use rayon::prelude::*;

use super::layout::Layout;
use super::lineup::Lineup;
use super::tile::{LANES, Tile};
use crate::endgame::army::{Army, Placement};
use crate::endgame::window;
use crate::rules::{Bitboard, Color, Position};
use crate::system::cpu::accelerated;

pub struct ArmyGraph {
    pub layout: Layout,
    pub blocks: Vec<Block>,
}

impl ArmyGraph {
    pub fn new(layout: Layout) -> Self {
        let (armies, crowned) = (layout.force.armies(), layout.force.crowned().map(|force| layout.with_force(force)));
        let blocks = Vec::from_iter(armies.chunks(layout.group_armies).flat_map(|group| group.chunks(LANES)));
        let block = |(number, armies): (usize, &[Army])| {
            let group_end = (number / layout.group_blocks + 1) * layout.group_blocks;
            accelerated!(Block::new(armies, group_end, &layout, crowned.as_ref()))
        };
        Self { layout, blocks: blocks.into_par_iter().enumerate().map(block).collect() }
    }

    /// Each army of some blocks, with its slot.
    pub fn armies(&self, blocks: Range<usize>) -> impl Iterator<Item = (usize, Army)> {
        blocks.flat_map(|block| (block * LANES..).zip(self.blocks[block].armies.iter().copied()))
    }

    /// The divisions in the order in which they can be solved: the most advanced men first.
    pub fn divisions(&self) -> impl Iterator<Item = Division<'_>> {
        (0..self.layout.division_count()).rev().map(|number| {
            let groups = self.layout.groups_of_division(number);
            Division { graph: self, number, blocks: self.layout.blocks_of_groups(groups.clone()), groups }
        })
    }
}

/// Up to `LANES` consecutive armies of one group.
pub struct Block {
    pub armies: Vec<Army>,
    pub lineup: Lineup,
    /// Their steps within the group.
    pub steps: Links,
    /// Their steps to later groups.
    pub exits: Links,
    /// Their steps to armies of the crowned force.
    pub crownings: Links,
}

impl Block {
    #[inline(always)]
    fn new(armies: &[Army], group_end: usize, layout: &Layout, crowned: Option<&Layout>) -> Self {
        let (mut steps, mut crownings) = (Vec::new(), Vec::new());
        for (row, army) in armies.iter().enumerate() {
            let alone = Position::from_mover(Color::Black, army.squares(), Bitboard::EMPTY, army.kings);
            alone.for_each_step(
                #[inline(always)]
                |mv| {
                    let moved = Placement::of(&alone.after(mv)).waiter;
                    match crowned.filter(|_| moved.men != army.men && moved.kings != army.kings) {
                        Some(crowned) => crownings.push(Step::new(crowned.slot(moved), row)),
                        None => steps.push(Step::new(layout.slot(moved), row)),
                    }
                },
            );
        }
        steps.sort_unstable();
        crownings.sort_unstable();
        let (steps, exits) = steps.split_at(steps.partition_point(|step| step.target() / LANES < group_end));
        let [steps, exits, crownings] = [steps, exits, &crownings].map(Links::new);
        Self { armies: armies.to_vec(), lineup: Lineup::of(armies.iter().copied()), steps, exits, crownings }
    }
}

/// The slot that a step leads to, above the row that it starts from, so that steps sort quickly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step(u32);

impl Step {
    fn new(target: usize, row: usize) -> Self {
        Self((target * LANES + row) as u32)
    }

    fn target(self) -> usize {
        self.0 as usize / LANES
    }
}

/// Steps from the armies of one block, bundled by the block that they lead to.
pub struct Links {
    pub bundles: Vec<Bundle>,
    /// The row that each step starts from, and the row of its bundle's block that it leads to.
    rows: Vec<[u8; 2]>,
}

pub struct Bundle {
    pub block: usize,
    /// The armies of that block that are reached.
    pub targets: u64,
    rows: Range<u16>,
}

impl Links {
    fn new(sorted: &[Step]) -> Self {
        let mut end = 0;
        let bundles = sorted.chunk_by(|a, b| a.target() / LANES == b.target() / LANES).map(|steps| {
            let targets = steps.iter().fold(0, |mask, step| mask | 1 << (step.target() % LANES));
            let start = end;
            end += steps.len() as u16;
            Bundle { block: steps[0].target() / LANES, targets, rows: start..end }
        });
        let rows = sorted.iter().map(|step| [step.0 as usize, step.target()].map(|slot| (slot % LANES) as u8));
        Self { bundles: bundles.collect(), rows: rows.collect() }
    }

    /// ORs into each row of `sum` the rows that its steps lead to. `tile` gives a block's rows.
    #[inline(always)]
    pub fn gather<'a>(&self, sum: &mut Tile, tile: impl Fn(usize) -> &'a Tile) {
        for bundle in &self.bundles {
            let tile = tile(bundle.block);
            for &[from, to] in &self.rows[bundle.rows.start.into()..bundle.rows.end.into()] {
                sum[usize::from(from) % LANES] |= tile[usize::from(to) % LANES];
            }
        }
    }
}

/// One side of a segment.
#[derive(Clone)]
pub struct Division<'a> {
    pub graph: &'a ArmyGraph,
    pub number: usize,
    pub groups: Range<usize>,
    pub blocks: Range<usize>,
}

impl Division<'_> {
    /// Each army with its slot.
    pub fn armies(&self) -> impl Iterator<Item = (usize, Army)> {
        self.graph.armies(self.blocks.clone())
    }

    /// The blocks of each window that it has as the columns of a segment.
    pub fn windows(&self) -> Vec<Range<usize>> {
        const BLOCKS: usize = window::MAX_COLUMNS / LANES;
        let groups = self.groups.clone().map(|group| self.graph.layout.blocks_of_groups(group..group + 1));
        let cut = |group: Range<usize>| group.clone().step_by(BLOCKS).map(move |at| at..group.end.min(at + BLOCKS));
        groups.flat_map(cut).collect()
    }

    /// For each group, the longest chain of groups that men's steps can lead through within the division.
    pub fn depths(&self) -> Vec<usize> {
        let (layout, mut depths) = (&self.graph.layout, vec![0; self.groups.len()]);
        for block in self.blocks.clone().rev() {
            let place = |block: usize| block / layout.group_blocks - self.groups.start;
            for exit in self.graph.blocks[block].exits.bundles.iter().filter(|exit| exit.block < self.blocks.end) {
                depths[place(block)] = depths[place(block)].max(depths[place(exit.block)] + 1);
            }
        }
        depths
    }

    /// The first block that no step from an earlier division reaches.
    pub fn horizon(&self) -> usize {
        let furthest = self.graph.blocks[..self.blocks.start].iter().filter_map(|block| block.exits.bundles.last());
        furthest.map(|bundle| bundle.block + 1).max().unwrap_or(0)
    }
}
