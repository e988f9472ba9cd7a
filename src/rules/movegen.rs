//! Move generation.

use super::bitboard::Bitboard;
use super::house::Rules;
use super::jumper::{Jump, Jumper};
use super::moves::{Move, MoveList};
use super::position::{Color, Position};
use super::square::{Direction, Square};

/// Two routes can take the same pieces only by going round a loop of four jumps.
const SHORTEST_LOOP: u32 = 4;

impl Position {
    /// The legal moves. Capture routes with the same result are listed once.
    pub fn moves(&self, rules: Rules) -> MoveList {
        let mut moves = MoveList::new();
        self.push_captures(&mut moves);
        if moves.is_empty() || !rules.forced_capture {
            self.for_each_step(|mv| moves.push(mv));
        }
        moves
    }

    /// Adds the distinct captures to `moves`.
    #[inline(always)]
    pub(crate) fn push_captures(&self, moves: &mut MoveList) {
        self.for_each_capture_route(|mv| {
            if mv.captured().count() < SHORTEST_LOOP || !moves.contains(&mv) {
                moves.push(mv);
            }
        });
    }

    /// Whether the side to move can capture.
    #[inline(always)]
    pub fn has_capture(&self) -> bool {
        self.capturers().any()
    }

    /// Whether the side that waits could capture if it were to move.
    #[inline(always)]
    pub fn is_threatened(&self) -> bool {
        self.passed().has_capture()
    }

    /// Whether the side to move has any move.
    #[inline(always)]
    pub fn has_move(&self) -> bool {
        self.has_step() || self.has_capture()
    }

    /// Whether the side to move has a free square to step to.
    #[inline(always)]
    pub(crate) fn has_step(&self) -> bool {
        let [a, b, c, d] = self.steppers();
        (a | b | c | d).any()
    }

    /// How many moves without a capture there would be if no capture were compulsory.
    #[inline(always)]
    pub(crate) fn step_count(&self) -> u32 {
        let [a, b, c, d] = self.steppers();
        a.count() + b.count() + c.count() + d.count()
    }

    /// How many routes `for_each_capture_route` would visit.
    #[inline(always)]
    pub(crate) fn capture_route_count(&self) -> u32 {
        let mut springboards = Bitboard::EMPTY;
        let [a, b, c, d] = self.by_direction(
            #[inline(always)]
            |back| {
                springboards |= self.jump_origins(back);
                self.jump_origins(back)
            },
        );
        if (a | b | c | d).is_empty() {
            return 0;
        }
        let [down_left, down_right, up_left, up_right] = Direction::ALL;
        let landings = a.leap(down_left) | b.leap(down_right) | c.leap(up_left) | d.leap(up_right);
        if (landings & springboards).is_empty() {
            // No capture can go on, so each first jump is a whole route.
            return a.count() + b.count() + c.count() + d.count();
        }
        let mut routes = 0;
        self.for_each_capture_route(|_| routes += 1);
        routes
    }

    /// Visits every move without a capture, whether or not a capture is compulsory.
    #[inline(always)]
    pub(crate) fn for_each_step(&self, mut visit: impl FnMut(Move)) {
        // One loop over two directions at once mispredicts less than a loop for each.
        let [a, b, c, d] = self.steppers();
        for (low, high, table) in [(a, b, &STEPS[0]), (c, d, &STEPS[1])] {
            let mut steps = u64::from(high.0) << 32 | u64::from(low.0);
            while steps != 0 {
                let bit = steps.trailing_zeros();
                steps &= steps - 1;
                visit(table[bit as usize]);
            }
        }
    }

    /// Visits every complete capture, once for each of its routes.
    #[inline(always)]
    pub(crate) fn for_each_capture_route(&self, mut visit: impl FnMut(Move)) {
        for from in self.capturers() {
            let jumper = self.jumper(from);
            // Most captures are single, and are finished here without a call.
            for Jump { victim, landing } in jumper.jumps(from, Bitboard::EMPTY) {
                if jumper.jumps(landing, victim).is_empty() {
                    visit(Move::new(from, landing, victim));
                } else {
                    jumper.extend(landing, victim, &mut visit);
                }
            }
        }
    }

    /// The mover's pieces that are allowed to go in `direction`.
    #[inline(always)]
    fn facing(&self, direction: Direction) -> Bitboard {
        let is_forward = direction.is_down() == (self.turn() == Color::Black);
        if is_forward { self.own() } else { self.own() & self.kings() }
    }

    /// For each direction, the pieces that can step that way.
    #[inline(always)]
    fn steppers(&self) -> [Bitboard; 4] {
        let empty = !self.occupied();
        self.by_direction(
            #[inline(always)]
            |back| empty.step(back),
        )
    }

    /// The pieces that can begin a capture.
    #[inline(always)]
    fn capturers(&self) -> Bitboard {
        let [a, b, c, d] = self.by_direction(
            #[inline(always)]
            |back| self.jump_origins(back),
        );
        a | b | c | d
    }

    /// The squares from which a jump in the direction opposite to `back` would be possible.
    #[inline(always)]
    fn jump_origins(&self, back: Direction) -> Bitboard {
        self.opponent().step(back) & (!self.occupied()).leap(back)
    }

    /// For each direction, the pieces that may go that way from `origins(the opposite direction)`.
    #[inline(always)]
    fn by_direction(&self, mut origins: impl FnMut(Direction) -> Bitboard) -> [Bitboard; 4] {
        let [down_left, down_right, up_left, up_right] = Direction::ALL;
        let mut pieces = [Bitboard::EMPTY; 4];
        // Until there is a king, one of these two halves is skipped.
        let (down, up) = (self.facing(down_left), self.facing(up_left));
        if down.any() {
            (pieces[0], pieces[1]) = (down & origins(up_right), down & origins(up_left));
        }
        if up.any() {
            (pieces[2], pieces[3]) = (up & origins(down_right), up & origins(down_left));
        }
        pieces
    }

    #[inline(always)]
    pub(super) fn jumper(&self, from: Square) -> Jumper {
        let goes = |direction| u8::from(self.facing(direction).contains(from));
        Jumper {
            from,
            directions: (goes(Direction::DownLeft) * 0b0011) | (goes(Direction::UpLeft) * 0b1100),
            prey: self.opponent(),
            empty: !self.occupied() | Bitboard::of(from),
        }
    }
}

/// By pair of directions, then by 32 × direction + origin.
static STEPS: [[Move; 64]; 2] = {
    let mut table = [[Move::new(Square::from_index(0), Square::from_index(0), Bitboard::EMPTY); 64]; 2];
    let mut entry = 0;
    while entry < 128 {
        let from = Square::from_index(entry as u32 % 32);
        if let Some(to) = Bitboard::of(from).step(Direction::ALL[entry / 32]).first() {
            table[entry / 64][entry % 64] = Move::new(from, to, Bitboard::EMPTY);
        }
        entry += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{MAX_MOVES, MAX_PIECES};

    fn subsets(set: Bitboard) -> impl Iterator<Item = Bitboard> {
        std::iter::successors(Some(set), move |subset| subset.any().then(|| Bitboard((subset.0 - 1) & set.0)))
    }

    /// A jumping piece never leaves its lattice, one of four sets of eight squares, so the
    /// worst case of each can be found by trying everything.
    #[test]
    fn a_move_list_holds_the_moves_of_any_position() {
        let one_square_of_each_lattice = [1, 2, 5, 6].map(|number| Square::from_number(number).unwrap());
        let mut bound = 4 * MAX_PIECES as usize;
        for square in one_square_of_each_lattice {
            let mut lattice = Bitboard::of(square);
            let mut jumped = Bitboard::EMPTY;
            for direction in Direction::ALL.repeat(8) {
                jumped |= lattice.leap(direction).step(direction.opposite());
                lattice |= lattice.leap(direction);
            }
            assert_eq!((lattice.count(), jumped.count()), (8, 9));
            let placements = subsets(lattice).flat_map(|kings| subsets(jumped).map(move |prey| (kings, prey)));
            let counts = placements.map(|(kings, prey)| {
                let mut routes = 0;
                Position::from_mover(Color::Black, kings, prey, kings).for_each_capture_route(|_| routes += 1);
                routes
            });
            bound += counts.max().unwrap();
        }
        assert!(bound <= MAX_MOVES, "{bound}");
    }
}
