//! The armies of one force, and the steps that lead from one to another on an otherwise empty board.

use std::ops::Range;

use rayon::prelude::*;

use super::layout::{Layout, cut};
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
        Self::of_blocks(layout, layout.block_count(), |number| layout.armies(number).collect())
    }

    /// With any `armies` in each block. Their steps still lead to the slots of `layout`.
    pub fn of_blocks(layout: Layout, count: usize, armies: impl Fn(usize) -> Vec<Army> + Sync) -> Self {
        let crowned = layout.force.crowned().map(|force| layout.with_force(force));
        let block = |number: usize| {
            let group_end = (number / layout.group_blocks + 1) * layout.group_blocks;
            accelerated!(Block::new(armies(number), group_end, &layout, crowned.as_ref()))
        };
        Self { layout, blocks: (0..count).into_par_iter().map(block).collect() }
    }

    /// Each army of some blocks, with its slot.
    pub fn armies(&self, blocks: Range<usize>) -> impl Iterator<Item = (usize, Army)> {
        blocks.flat_map(|block| (block * LANES..).zip(self.blocks[block].armies.iter().copied()))
    }

    pub fn division(&self, number: usize) -> Division<'_> {
        let (groups, blocks) = (self.layout.groups_of_division(number), self.layout.blocks_of_division(number));
        Division { graph: self, number, groups, blocks }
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
    fn new(armies: Vec<Army>, group_end: usize, layout: &Layout, crowned: Option<&Layout>) -> Self {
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
        Self { lineup: Lineup::of(armies.iter().copied()), armies, steps, exits, crownings }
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
    rows: Range<u16>,
}

impl Links {
    fn new(sorted: &[Step]) -> Self {
        let mut end = 0;
        let bundles = sorted.chunk_by(|a, b| a.target() / LANES == b.target() / LANES).map(|steps| {
            let start = end;
            end += steps.len() as u16;
            Bundle { block: steps[0].target() / LANES, rows: start..end }
        });
        let rows = sorted.iter().map(|step| [step.0 as usize, step.target()].map(|slot| (slot % LANES) as u8));
        Self { bundles: bundles.collect(), rows: rows.collect() }
    }

    /// The row that each step starts from, and the slot that it leads to.
    pub fn all(&self) -> impl Iterator<Item = (usize, usize)> {
        self.bundles.iter().flat_map(|bundle| {
            self.rows_of(bundle).iter().map(|&[from, to]| (from.into(), bundle.block * LANES + usize::from(to)))
        })
    }

    /// ORs into each row of `sum` the rows that its steps lead to. `tile` gives a block's rows, if they count.
    #[inline(always)]
    pub fn gather<'a>(&self, sum: &mut Tile, tile: impl Fn(usize) -> Option<&'a Tile>) {
        for bundle in &self.bundles {
            let Some(tile) = tile(bundle.block) else { continue };
            for &[from, to] in self.rows_of(bundle) {
                sum[usize::from(from) % LANES] |= tile[usize::from(to) % LANES];
            }
        }
    }

    #[inline(always)]
    fn rows_of(&self, bundle: &Bundle) -> &[[u8; 2]] {
        &self.rows[bundle.rows.start.into()..bundle.rows.end.into()]
    }
}

pub struct Division<'a> {
    pub graph: &'a ArmyGraph,
    pub number: usize,
    pub groups: Range<usize>,
    pub blocks: Range<usize>,
}

impl Division<'_> {
    pub fn spans(&self) -> impl Iterator<Item = Span<'_>> {
        let (graph, layout) = (self.graph, &self.graph.layout);
        layout.spans_of_division(self.number).map(move |number| Span {
            graph,
            number,
            blocks: layout.blocks_of_span(number),
        })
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
}

/// One side of a segment.
pub struct Span<'a> {
    pub graph: &'a ArmyGraph,
    pub number: usize,
    pub blocks: Range<usize>,
}

impl Span<'_> {
    /// Each army with its slot.
    pub fn armies(&self) -> impl Iterator<Item = (usize, Army)> {
        self.graph.armies(self.blocks.clone())
    }

    /// The blocks of each window that it has as the columns of a segment.
    pub fn windows(&self) -> Vec<Range<usize>> {
        let groups = cut(self.blocks.clone(), self.graph.layout.group_blocks);
        groups.flat_map(|group| cut(group, window::MAX_COLUMNS / LANES)).collect()
    }
}
