//! How the threads of a search agree on a move.

use crate::search::analysis::Analysis;
use crate::search::score::Bound;

/// The vote of the thread with the lowest score, for each ply of its depth. The others add their lead.
const LEAST_VOTE: i32 = 6;

/// The result of a helper whose move outvotes that of the main thread. Depth and score both give weight.
pub fn outvoting<'a>(main: &'a Analysis, helpers: &'a [Analysis]) -> Option<&'a Analysis> {
    // Proofs, and the order of several lines, are no matter of opinion.
    let is_opinion = |analysis: &&Analysis| matches!(&analysis.lines[..], [line] if !line.score.is_proven() && !line.is_proven_draw && line.bound != Bound::Upper);
    let voters = Vec::from_iter([Some(main).filter(is_opinion)?].into_iter().chain(helpers.iter().filter(is_opinion)));
    let score = |voter: &Analysis| voter.lines[0].score.centi();
    let lowest = voters.iter().map(|voter| score(voter)).min()?;
    let weight = |voter: &Analysis| (score(voter) - lowest + LEAST_VOTE) * voter.depth as i32;
    let votes = |candidate: &Analysis| -> i32 {
        voters.iter().filter(|voter| voter.best_move() == candidate.best_move()).map(|voter| weight(voter)).sum()
    };
    let winner = voters.iter().max_by_key(|voter| (votes(voter), weight(voter)))?;
    (votes(winner) > votes(main)).then_some(winner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Rules};
    use crate::search::{Score, Variation};

    /// Each thread is a move's place, a score and a depth. The first is the main one.
    fn winning_move(threads: &[(usize, i32, u32)]) -> Option<usize> {
        let moves = Position::START.moves(Rules::STANDARD);
        let result = |&(place, score, depth): &(usize, i32, u32)| {
            let lines = vec![Variation::new(Score::from_centi(score), Bound::Exact, vec![moves[place]])];
            Analysis { lines, depth, ..Analysis::default() }
        };
        let results = Vec::from_iter(threads.iter().map(result));
        let winner = outvoting(&results[0], &results[1..])?;
        moves.iter().position(|&mv| Some(mv) == winner.best_move())
    }

    #[test]
    fn helpers_win_by_depth_score_or_number_but_never_against_a_proof() {
        assert_eq!(winning_move(&[(0, 5, 20), (1, 5, 20)]), None);
        assert_eq!(winning_move(&[(0, 5, 20), (0, 9, 22)]), None);
        assert_eq!(winning_move(&[(0, 5, 20), (1, 5, 21)]), Some(1));
        assert_eq!(winning_move(&[(0, 5, 20), (1, 12, 19)]), Some(1));
        assert_eq!(winning_move(&[(0, 7, 20), (2, 5, 19), (2, 5, 19)]), Some(2));
        assert_eq!(winning_move(&[(0, -29_990, 20), (1, 5, 30)]), None);
    }
}
