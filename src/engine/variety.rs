//! Varied play: answers from the book, and a seeded choice among moves that are nearly the best.

use fastrand::Rng;

use crate::book::Book;
use crate::rules::{Game, Rules};
use crate::search::{Analysis, Bound, Score, Variation};

/// `Variety` holds for this many plies of a game. They give hundreds of lines, and later choices only cost strength.
pub const VARIED_PLIES: usize = 8;
/// Out of the book, the choice is among this many of the best moves.
pub const CANDIDATES: usize = 4;
/// From this score on a game is decided. A book knows no way to the end, so the search takes over.
pub const DECIDED: i32 = 200;

/// How closely a choice follows the scores.
#[derive(Clone, Copy)]
pub struct Trust {
    /// How often a move's chance halves on the way from the best score to the margin.
    halvings: i32,
    /// An opening that scores worse than this is often lost in fast games.
    safe_deficit: i32,
}

impl Trust {
    const BOOK: Self = Self { halvings: 6, safe_deficit: 5 };
    /// One short search overstates how much moves differ.
    pub const SEARCH: Self = Self { halvings: 3, safe_deficit: 15 };

    fn weight(self, loss: i32, margin: i32) -> u64 {
        1 << (self.halvings - self.halvings * loss.max(0) / margin.max(1))
    }
}

/// Random numbers that depend on `seed` and on where `game` stands.
pub fn dice(seed: u64, game: &Game) -> Rng {
    let occasion = game.position().key().wrapping_add(game.played().len() as u64);
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ occasion)
}

/// One of the moves of `book` within `margin` of its best.
pub fn book_answer(book: &Book, game: &Game, margin: i32, dice: &mut Rng) -> Option<Analysis> {
    // The book knows nothing of repetition and the 40-move rule, which start to count with a king's move.
    if game.rules() != Rules::STANDARD || game.quiet_plies() > 0 {
        return None;
    }
    let position = game.position();
    let moves = book.moves(&position);
    moves.first().filter(|best| best.score.abs() < DECIDED)?;
    let lines =
        moves.iter().map(|it| Variation::new(Score::from_centi(it.score), Bound::Exact, book.line(&position, it.mv)));
    let line = choose(lines.collect(), margin, Trust::BOOK, dice)?;
    Some(Analysis { depth: line.moves.len() as u32, lines: vec![line], is_from_book: true, ..Analysis::default() })
}

/// One of `lines`, which are best first, that is within `margin` of the best. The less it loses, the likelier it is.
///
/// Small losses must not add up to a lost game, so no choice takes the score further below zero than is safe,
/// or than half of a wide margin.
pub fn choose(mut lines: Vec<Variation>, margin: i32, trust: Trust, dice: &mut Rng) -> Option<Variation> {
    let best = lines.first()?.clone();
    let floor = (best.score - margin).max(best.score.min(Score::ZERO - trust.safe_deficit.max(margin / 2)));
    let is_opinion = |line: &Variation| line.bound == Bound::Exact && !line.score.is_proven() && !line.is_proven_draw;
    lines.retain(|line| is_opinion(&best) && is_opinion(line) && line.score >= floor);
    let mut total = 0;
    let running_totals = Vec::from_iter(lines.iter().map(|line| {
        total += trust.weight(best.score.centi() - line.score.centi(), margin);
        total
    }));
    let roll = dice.u64(..total.max(1));
    Some(running_totals.iter().position(|&so_far| roll < so_far).map_or(best, |place| lines.swap_remove(place)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn picks(scores: &[i32], margin: i32, count: u64) -> impl Iterator<Item = i32> {
        let line = |&score| Variation::new(Score::from_centi(score), Bound::Exact, Vec::new());
        let dice = |seed| Rng::with_seed(seed);
        (0..count).map(move |seed| {
            choose(scores.iter().map(line).collect(), margin, Trust::BOOK, &mut dice(seed)).unwrap().score.centi()
        })
    }

    fn chosen(scores: &[i32], margin: i32) -> Vec<i32> {
        Vec::from_iter(BTreeSet::from_iter(picks(scores, margin, 2000)))
    }

    #[test]
    fn a_move_is_rarer_the_more_it_loses() {
        let counts = [5, 3, 0].map(|score| picks(&[5, 3, 0], 10, 1000).filter(|&pick| pick == score).count());
        assert!(2 * counts[0] > 3 * counts[1] && counts[1] > 3 * counts[2] && counts[2] > 50, "{counts:?}");
    }

    #[test]
    fn a_choice_keeps_within_the_margin_and_never_deepens_trouble() {
        assert_eq!(chosen(&[5, 0, -5, -6], 10), [-5, 0, 5]);
        assert_eq!(chosen(&[5, 4], 0), [5]);
        assert_eq!(chosen(&[-3, -5, -6], 10), [-5, -3]);
        assert_eq!(chosen(&[-3, -20, -21], 40), [-20, -3]);
        assert_eq!(chosen(&[-30, -31], 10), [-30]);
        assert_eq!(chosen(&[29_997, 29_995], 10), [29_997]);
    }
}
