//! The chances of a win, a draw and a loss that a score stands for, in the engine's games against itself.

use super::evaluator::MAX_EVAL;
use crate::rules::Position;

const CERTAIN: u32 = 1000;

/// For the side to move, in thousandths that sum to 1000. It is written `120 850 30`, as in UCI.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
#[display("{win} {draw} {loss}")]
#[non_exhaustive]
pub struct Chances {
    /// The chance to win.
    pub win: u32,
    /// The chance to draw.
    pub draw: u32,
    /// The chance to lose.
    pub loss: u32,
}

impl Chances {
    /// Those of a position that is known to be drawn.
    pub const DRAW: Self = Self { win: 0, draw: CERTAIN, loss: 0 };

    /// Those of a score of `centi` hundredths of a man in `position`. Only a proven result is certain.
    pub fn new(centi: i32, position: &Position) -> Self {
        let thousandths = |centi: i32| {
            let chance = Model::LONG_GAMES.win(centi, position.occupied().count());
            let rounded = (chance * f64::from(CERTAIN)).round() as u32;
            // A side that is not behind keeps some hope, or the draw would look proven.
            if centi > MAX_EVAL { CERTAIN } else { rounded.clamp(u32::from(centi >= 0), CERTAIN - 1) }
        };
        let (win, loss) = (thousandths(centi), thousandths(centi.saturating_neg()));
        Self { win, draw: CERTAIN - win - loss, loss }
    }

    /// The points to expect, from 0 to 1, with half a point for a draw.
    pub fn expected_points(self) -> f64 {
        f64::from(2 * self.win + self.draw) / f64::from(2 * CERTAIN)
    }
}

/// The chance to win is a logistic curve of `asinh(score / knee)`, and the chance to lose is its mirror image.
///
/// A pair of numbers is for 4 pieces on the board and for 24, and is interpolated between them.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    /// The score that wins half of its games.
    pub midpoint: [f64; 2],
    /// The score beyond which the odds of a win grow as a power of it, and no longer exponentially.
    pub knee: [f64; 2],
    /// That power.
    pub power: f64,
}

impl Model {
    /// What a position is worth in good play, as `crownhead tune --chances` prints it. A new network needs a new fit.
    pub const LONG_GAMES: Self = Self { midpoint: [57.27, 25.55], knee: [33.48, 62.26], power: 10.76 };
    /// How easily a position is spoilt by a player who sees little.
    pub const SHORT_GAMES: Self = Self { midpoint: [57.85, 17.14], knee: [8.44, 30.10], power: 2.43 };

    pub fn win(&self, centi: i32, pieces: u32) -> f64 {
        let (centi, share) = (f64::from(centi), f64::from(pieces.clamp(4, 24) - 4) / 20.0);
        let [midpoint, knee] = [self.midpoint, self.knee].map(|[few, many]| few + share * (many - few));
        1.0 / (1.0 + (self.power * ((midpoint / knee).asinh() - (centi / knee).asinh())).exp())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_is_nearly_always_drawn() {
        assert!(Chances::new(0, &Position::START).draw > 900);
    }

    #[test]
    fn chances_rise_with_the_score_and_only_a_proof_is_certain() {
        for fen in ["B:WK1:BK32", "B:W21-26:B1-6", "B:W21-32:B1-12"] {
            let chances = |centi| Chances::new(centi, &fen.parse().unwrap());
            for centi in -MAX_EVAL..=MAX_EVAL {
                let Chances { win, draw, loss } = chances(centi);
                assert!(win.max(draw).max(loss) < CERTAIN && win + draw + loss == CERTAIN, "{fen} {centi}");
                assert!(win <= chances(centi + 1).win && loss == chances(-centi).win, "{fen} {centi}");
            }
            assert_eq!([7600, i32::MIN].map(|centi| chances(centi).to_string()), ["1000 0 0", "0 0 1000"]);
            assert_eq!([-7600, 0, 7600].map(|centi| chances(centi).expected_points()), [0.0, 0.5, 1.0]);
        }
    }
}
