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
/// An opening that is worse than this is often lost in fast games.
const SAFE_DEFICIT: i32 = 6;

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
    let line = choose(lines.collect(), margin, dice)?;
    Some(Analysis { depth: line.moves.len() as u32, lines: vec![line], is_from_book: true, ..Analysis::default() })
}

/// One of `lines`, which are best first, that is within `margin` of the best.
///
/// Small losses must not add up to a lost game, so no choice takes the score further below zero than is safe,
/// or than half of a wide margin.
pub fn choose(mut lines: Vec<Variation>, margin: i32, dice: &mut Rng) -> Option<Variation> {
    let best = lines.first()?.clone();
    let floor = (best.score - margin).max(best.score.min(Score::ZERO - SAFE_DEFICIT.max(margin / 2)));
    let is_opinion = |line: &Variation| line.bound == Bound::Exact && !line.score.is_proven() && !line.is_proven_draw;
    lines.retain(|line| is_opinion(&best) && is_opinion(line) && line.score >= floor);
    dice.choice(lines).or(Some(best))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn chosen(scores: &[i32], margin: i32) -> Vec<i32> {
        let line = |&score| Variation::new(Score::from_centi(score), Bound::Exact, Vec::new());
        let pick = |seed| choose(scores.iter().map(line).collect(), margin, &mut Rng::with_seed(seed)).unwrap();
        Vec::from_iter(BTreeSet::from_iter((0..300).map(|seed| pick(seed).score.centi())))
    }

    #[test]
    fn a_choice_keeps_within_the_margin_and_never_deepens_trouble() {
        assert_eq!(chosen(&[5, 0, -5, -6], 10), [-5, 0, 5]);
        assert_eq!(chosen(&[5, 4], 0), [5]);
        assert_eq!(chosen(&[-3, -6, -7], 10), [-6, -3]);
        assert_eq!(chosen(&[-3, -20, -21], 40), [-20, -3]);
        assert_eq!(chosen(&[-30, -31], 10), [-30]);
        assert_eq!(chosen(&[29_997, 29_995], 10), [29_997]);
    }
}
