//! What the cost network sees of a claim in a position, from the prover's side of the board.

use arrayvec::ArrayVec;

use super::claim::{Claim, Goal};
use crate::endgame::BUILT_IN_PIECES;
use crate::eval::Doubt;
use crate::rules::{Bitboard, Color, Position};

pub const INPUTS: usize = 354;
/// One for each goal and side to move.
pub const HEADS: usize = 4;
/// A square is occupied, or the goal of both sides' steps. The rest are counts.
const MAX_ACTIVE: usize = 2 * 32 + 14;

/// The lead that wins about half of all endings, and how far from it the odds grow e-fold.
const WINNING_SCORE: f32 = 55.0;
const SCORE_SPREAD: f32 = 18.0;
/// Pieces beyond so many above the databases count a third, which keeps the costs of a full board finite.
const FULL_SURPLUS: f32 = 6.0;

#[derive(Clone, Default)]
pub struct View {
    /// Those that are on.
    pub inputs: ArrayVec<u16, MAX_ACTIVE>,
    pub head: usize,
    /// The chance that the claim is false, by the score.
    pub risk: f32,
    /// A rough logarithm of the cost, which the network corrects.
    pub prior: f32,
    next_input: u16,
}

impl View {
    /// `evaluation` is for the side to move.
    #[inline(always)]
    pub fn new(position: &Position, claim: Claim, (evaluation, doubt): (i32, Doubt), database_pieces: u32) -> Self {
        let (prover, is_provers) = (claim.side, position.turn() == claim.side);
        let score = if is_provers { evaluation } else { -evaluation } as f32;
        let surplus = position.occupied().count() as i32 - database_pieces as i32;
        let (needed, base) = if claim.goal == Goal::Wins { (WINNING_SCORE, 8.0) } else { (-WINNING_SCORE, 4.0) };
        let risk = 1.0 / (1.0 + ((score - needed) / SCORE_SPREAD).exp());
        let distance = (surplus as f32).min(FULL_SURPLUS + (surplus as f32 - FULL_SURPLUS) / 3.0);
        let prior = base + distance + 8.0 * risk - 1.5 * (score / 100.0).clamp(-3.0, 3.0);
        let head = 2 * claim.goal as usize + usize::from(is_provers);
        let mut view = Self { head, risk, prior, ..Self::default() };

        for side in [prover, !prover] {
            let (pieces, to_move) = (position.pieces(side), position.turn() == side);
            let steps = Steps::of(&if to_move { *position } else { position.passed() });
            for squares in [pieces & position.kings(), pieces & !position.kings(), steps.safe_goals] {
                view.add_squares(if prover == Color::Black { squares } else { squares.turned() });
            }
            view.add_count(pieces.count() as i32 - 1, 8);
            view.add_count((pieces & position.kings()).count() as i32, 6);
            view.add_count(steps.safe, 14);
            view.add_count(steps.exchanges, 3);
        }
        view.add_count(2 * head as i32 + i32::from(position.is_threatened()), 2 * HEADS as u16);
        view.add_count(position.pieces(prover).count() as i32 - position.pieces(!prover).count() as i32 + 3, 7);
        view.add_count(surplus, 10);
        view.add_count(database_pieces as i32 - BUILT_IN_PIECES as i32, 4);
        // On a scale that is finest near zero.
        view.add_count((6.0 * (score / 10.0).asinh() + 28.5) as i32, 57);
        view.add_count(doubt.doublings() / 8 + 8, 14);
        debug_assert_eq!(usize::from(view.next_input), INPUTS);
        view
    }

    /// Turns on one of the next `inputs`, the first and the last of which stand for all counts beyond them too.
    #[inline(always)]
    fn add_count(&mut self, count: i32, inputs: u16) {
        self.inputs.push(self.next_input + count.clamp(0, i32::from(inputs) - 1) as u16);
        self.next_input += inputs;
    }

    #[inline(always)]
    fn add_squares(&mut self, squares: Bitboard) {
        for square in squares {
            self.inputs.push(self.next_input + square.index() as u16);
        }
        self.next_input += 32;
    }
}

/// The mover's steps, by what they allow.
struct Steps {
    /// Those that leave no capture, and where they go.
    safe: i32,
    safe_goals: Bitboard,
    /// Those that give one piece and take at least one back.
    exchanges: i32,
}

impl Steps {
    #[inline(always)]
    fn of(position: &Position) -> Self {
        let mut steps = Self { safe: 0, safe_goals: Bitboard::EMPTY, exchanges: 0 };
        position.for_each_step(|step| {
            let offered = position.after(step);
            if offered.has_capture() {
                let mut is_even = true;
                offered.for_each_capture_route(|capture| {
                    is_even &= capture.captured().count() == 1 && offered.after(capture).has_capture();
                });
                steps.exchanges += i32::from(is_even);
            } else {
                steps.safe += 1;
                steps.safe_goals |= Bitboard::of(step.to());
            }
        });
        steps
    }
}
