//! The squares that a move passes through, rebuilt for people to read.

use super::bitboard::Bitboard;
use super::jumper::Jumper;
use super::moves::Move;
use super::position::Position;
use super::square::Square;

/// One way to play a move: its origin and every landing square. It is written `11-15` or `9x18x27`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Route {
    mv: Move,
    squares: Vec<Square>,
}

impl Route {
    /// The move that this route plays.
    pub fn to_move(&self) -> Move {
        self.mv
    }

    /// The origin, then every landing square.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }
}

impl Position {
    /// Every route of `mv`; only a king that goes round a loop has several.
    pub fn routes(&self, mv: Move) -> Vec<Route> {
        if !mv.is_capture() {
            return vec![Route { mv, squares: vec![mv.from(), mv.to()] }];
        }
        let mut routes = Vec::new();
        let start = Route { mv, squares: vec![mv.from()] };
        trace(&self.jumper(mv.from()), &start, mv.from(), Bitboard::EMPTY, &mut routes);
        routes
    }

    /// The route by which `mv` is written. A capture that is not this position's gets its two ends.
    pub fn route(&self, mv: Move) -> Route {
        let first = self.routes(mv).into_iter().next();
        first.unwrap_or_else(|| Route { mv, squares: vec![mv.from(), mv.to()] })
    }
}

fn trace(jumper: &Jumper, so_far: &Route, at: Square, taken: Bitboard, routes: &mut Vec<Route>) {
    if taken == so_far.mv.captured() && at == so_far.mv.to() {
        routes.push(so_far.clone());
        return;
    }
    for jump in jumper.jumps(at, taken).filter(|jump| (jump.victim & so_far.mv.captured()).any()) {
        let mut longer = so_far.clone();
        longer.squares.push(jump.landing);
        trace(jumper, &longer, jump.landing, taken | jump.victim, routes);
    }
}
