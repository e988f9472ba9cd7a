//! The replies to every capture of a segment, 64 positions at a time.
//!
//! A capture changes both armies, and so is taken in two halves. Once the squares of the victims are fixed,
//! the mover's half only picks a row of a smaller table, whose lanes are what is left of the waiter. After a
//! transposition those remnants are rows, and putting the victims back only picks a row again.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use foldhash::fast::FixedState;

use crate::endgame::army::Army;
use crate::endgame::material::{Force, MAX_FORCE, Material};
use crate::lab::endgame::tables::army_graph::{Block, Span};
use crate::lab::endgame::tables::layout::Layout;
use crate::lab::endgame::tables::lineup::{JUMPS, Jump, Lineup};
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, LANES, Tile, ones, transpose};
use crate::lab::endgame::work::{Shelf, WorkTable};
use crate::rules::{Bitboard, Color, Square};
use crate::system::cpu::accelerated;

/// One way through some jumps on an empty board, as the jumper sees it.
struct Route {
    from: Square,
    to: Square,
    /// The squares that it lands on, but for `from`, which the jumper has left.
    landings: Bitboard,
    is_forward: bool,
    /// The jumps that could follow. If one is possible, the capture does not end here.
    onward: ArrayVec<Jump, 4>,
}

/// Every route, by its victims as the jumper sees them.
static ROUTES: LazyLock<BTreeMap<u32, Vec<Route>>> = LazyLock::new(|| {
    let jumps_from = |square: Square| JUMPS.iter().copied().filter(move |jump| jump.from == square);
    let mut routes = BTreeMap::<u32, Vec<Route>>::new();
    let mut open = Vec::from_iter(Square::all().map(|from| (from, from, Bitboard::EMPTY, Bitboard::EMPTY, true)));
    while let Some((from, at, victims, landings, is_forward)) = open.pop() {
        for jump in jumps_from(at).filter(|jump| !victims.contains(jump.victim)) {
            let (to, is_forward) = (jump.landing, is_forward && jump.is_forward);
            let (victims, landings) = (victims | Bitboard::of(jump.victim), landings | Bitboard::of(to));
            let (landings, onward) = (landings & !Bitboard::of(from), jumps_from(to).collect());
            routes.entry(victims.0).or_default().push(Route { from, to, landings, is_forward, onward });
            if victims.count() < MAX_FORCE {
                open.push((from, to, victims, landings, is_forward));
            }
        }
    }
    routes
});

/// The squares that can be jumped over. All victims of one capture are in one of these sets.
const VICTIM_SQUARES: [Bitboard; 2] = [Bitboard(0x0707_0700), Bitboard(0x00e0_e0e0)];

/// The waiter's armies that have pieces on some squares.
struct Haul {
    victims: Bitboard,
    routes: &'static [Route],
    remainders: Vec<Remainder>,
}

/// Those of a haul in which the same victims are kings.
struct Remainder {
    kings: Bitboard,
    /// Of the force that is left.
    layout: Layout,
    blocks: Vec<Remnants>,
}

/// Those whose remnants are in the same block.
struct Remnants {
    block: usize,
    lineup: Lineup,
    /// For each lane, the army's slot before the capture, counted from the span's first.
    origins: [u32; LANES],
}

/// The mover's half of one capture.
struct Capture {
    row: usize,
    /// The mover's slot afterwards.
    slot: usize,
    is_crowning: bool,
    /// For each onward jump, all ones if the mover's own pieces and rank allow it.
    allows: [u64; 4],
}

/// The captures that the armies of a span are open to.
pub struct Captures {
    /// Of the mover's force, and of the same with a man crowned.
    layouts: [Layout; 2],
    hauls: Vec<Haul>,
    waiter_blocks: usize,
}

impl Captures {
    pub fn new(mover: Layout, waiter: &Span) -> Self {
        let layouts = [mover, mover.force.crowned().map_or(mover, |force| mover.with_force(force))];
        Self { layouts, hauls: accelerated!(hauls(waiter)), waiter_blocks: waiter.blocks.len() }
    }

    /// For one block of the mover against each of the waiter, the OR of the values after the captures. A lane is an army
    /// of the mover.
    #[inline(always)]
    pub fn replies(&self, block: &Block, shelf: &Shelf) -> Vec<Tile> {
        let mut strip = vec![CLEAR_TILE; self.waiter_blocks];
        let (mut captures, mut routes) = (Vec::new(), Vec::new());
        for haul in &self.hauls {
            captures.clear();
            routes.clear();
            for route in haul.routes {
                let start = captures.len();
                let movers = block.lineup.movers_from(route.from, route.is_forward);
                for row in ones(movers & !block.lineup.on_any(route.landings | haul.victims)) {
                    captures.push(Capture::new(row, block.armies[row], route, &self.layouts));
                }
                routes.extend((captures.len() > start).then_some((route, start..captures.len())));
            }
            for remainder in haul.remainders.iter().filter(|_| !routes.is_empty()) {
                let table = |waiter: Force| shelf.table(Material { mover: remainder.layout.force, waiter });
                let tables = self.layouts.map(|layout| table(layout.force));
                for remnants in &remainder.blocks {
                    let mut tile = CLEAR_TILE;
                    for (route, range) in &routes {
                        remnants.gather(&mut tile, route, &captures[range.clone()], tables);
                    }
                    transpose(&mut tile);
                    for lane in ones(remnants.lineup.present) {
                        strip.as_flattened_mut()[remnants.origins[lane % LANES] as usize] |= tile[lane % LANES];
                    }
                }
            }
        }
        strip
    }
}

/// The waiter's half of every capture.
#[inline(always)]
fn hauls(waiter: &Span) -> Vec<Haul> {
    let layout = waiter.graph.layout;
    let mut hauls = HashMap::<_, _, FixedState>::default();
    for (&victims, routes) in ROUTES.iter().filter(|(victims, _)| victims.count_ones() <= layout.force.pieces()) {
        hauls.insert(Bitboard(victims).turned(), Haul { victims: Bitboard(victims), routes, remainders: Vec::new() });
    }
    for (slot, army) in waiter.armies() {
        for exposed in VICTIM_SQUARES.map(|squares| army.squares() & squares) {
            let mut victims = exposed;
            while victims.any() {
                if let Some(Haul { remainders, .. }) = hauls.get_mut(&victims) {
                    let remnant = Army { men: army.men & !victims, kings: army.kings & !victims };
                    let kings = army.kings & victims;
                    let place = remainders.iter().position(|known| known.kings == kings).unwrap_or_else(|| {
                        let layout = layout.with_force(remnant.force());
                        remainders.push(Remainder { kings, layout, blocks: Vec::new() });
                        remainders.len() - 1
                    });
                    remainders[place].add(remnant, slot - waiter.blocks.start * LANES);
                }
                victims = Bitboard(victims.0 - 1) & exposed;
            }
        }
    }
    hauls.into_values().filter(|haul| !haul.remainders.is_empty()).collect()
}

impl Remainder {
    /// Taking the same pieces from armies keeps their order, so only the last block can be the remnant's.
    #[inline(always)]
    fn add(&mut self, remnant: Army, origin: usize) {
        let slot = self.layout.slot(remnant);
        if self.blocks.last().is_none_or(|last| last.block != slot / LANES) {
            self.blocks.push(Remnants { block: slot / LANES, lineup: Lineup::default(), origins: [0; LANES] });
        }
        if let Some(last) = self.blocks.last_mut() {
            last.lineup.add(slot % LANES, remnant);
            last.origins[slot % LANES] = origin as u32;
        }
    }
}

impl Capture {
    #[inline(always)]
    fn new(row: usize, army: Army, route: &Route, layouts: &[Layout; 2]) -> Self {
        let (from, to) = (Bitboard::of(route.from), Bitboard::of(route.to));
        let is_king = (army.kings & from).any();
        let is_crowning = !is_king && (to & Color::Black.crowning_row()).any();
        let mut after = Army { men: army.men & !from, kings: army.kings & !from };
        *(if is_king || is_crowning { &mut after.kings } else { &mut after.men }) |= to;
        let mut allows = [0; 4];
        for (mask, jump) in allows.iter_mut().zip(&route.onward) {
            *mask = u64::from((is_king | jump.is_forward) & !after.squares().contains(jump.landing)).wrapping_neg();
        }
        Self { row, slot: layouts[usize::from(is_crowning)].slot(after), is_crowning, allows }
    }
}

impl Remnants {
    /// ORs into `tile` the values after `captures`, in the lanes in which `route` is open and ends. `tables` are
    /// those after a capture that does not crown and one that does, or `None` if no piece is left.
    #[inline(always)]
    fn gather(&self, tile: &mut Tile, route: &Route, captures: &[Capture], tables: [Option<&WorkTable>; 2]) {
        let open = !self.lineup.on_any(route.landings.turned());
        let mut exposed = [0; 4];
        for (lanes, jump) in exposed.iter_mut().zip(&route.onward) {
            *lanes = self.lineup.exposed_to(jump);
        }
        for capture in captures {
            let goes_on = (0..4).fold(0, |lanes, jump| lanes | exposed[jump] & capture.allows[jump]);
            let reply = match tables[usize::from(capture.is_crowning)] {
                Some(table) => table.cell(self.block, capture.slot),
                None => Cell::LOST,
            };
            tile[capture.row % LANES] |= reply & (open & !goes_on);
        }
    }
}
