//! `Contempt`: the liking for full boards in a timed game.

use std::time::Duration;

use crownhead::engine::{Control, Goal, Limits};
use crownhead::rules::{Game, Rules};

use super::support::*;

const FIRST_MOVES: [&str; 5] = ["9-13", "9-14", "10-14", "11-15", "11-16"];
const REPLIES: [&str; 5] = ["22-17", "22-18", "23-19", "24-19", "24-20"];

/// A timed search that its depth ends, so that it is the same on every machine.
fn timed() -> Limits {
    Limits { move_time: Some(Duration::from_secs(3600)), ..depth(10) }
}

fn openings() -> impl Iterator<Item = Game> {
    let lines = FIRST_MOVES.iter().flat_map(|first| REPLIES.map(|reply| format!("{first} {reply}")));
    lines.map(|line| game(START, &line, Rules::STANDARD))
}

#[test]
fn contempt_keeps_pieces_on_the_board_and_stays_out_of_the_score() {
    let totals = |contempt| {
        let (mut pieces, mut score) = (0, 0);
        // The line cannot show it, since the opponent in it seeks exchanges for the same reason.
        let mut player = engine(&[("Contempt", contempt)]);
        for mut game in openings() {
            for ply in 0..8 {
                let analysis = think(&mut player, &game, Goal::Play, &timed());
                score += if ply == 0 { analysis.lines[0].score.centi() } else { 0 };
                game.play(analysis.best_move().unwrap()).unwrap();
            }
            pieces += game.position().occupied().count();
        }
        (pieces, score / (FIRST_MOVES.len() * REPLIES.len()) as i32)
    };
    let (plain, contemptuous) = (totals("0"), totals("100"));
    assert!(contemptuous.0 > plain.0, "{plain:?} {contemptuous:?}");
    // Left in, the bonus would be near 100.
    assert!((contemptuous.1 - plain.1).abs() < 25, "{plain:?} {contemptuous:?}");
}

#[test]
fn there_is_no_contempt_in_analysis() {
    for (lines, limits) in [("1", depth(10)), ("1", nodes(5000)), ("2", timed())] {
        let lines = |contempt| {
            let options = [("Contempt", contempt), ("MultiPV", lines)];
            Vec::from_iter(openings().map(|game| think(&mut engine(&options), &game, Goal::Play, &limits).lines))
        };
        assert_eq!(lines("0"), lines("100"));
    }
}

#[test]
fn only_a_draw_by_the_rules_scores_zero_with_the_bonus_left_in() {
    let scores = |game: &Game, contempt: &str| {
        let (limits, mut scores) = (Limits { depth: Some(15), ..timed() }, Vec::new());
        engine(&[("Contempt", contempt)])
            .think(game, Goal::Play, &limits, &Control::new(), |so_far| scores.push(so_far.lines[0].score.centi()));
        scores
    };
    // The bonus about makes up for what Black is behind.
    let behind = standard("B:W21-24,26-32:B1-5,7,8,11,12,13,15");
    for contempt in ["20", "25", "30"] {
        assert!(scores(&behind, contempt)[5..].iter().all(|&score| score < -8), "{:?}", scores(&behind, contempt));
    }
    // Black is far behind, and steps back into a third repetition.
    let drawn = game("W:WK32,21-26,29,30:BK1,4,12", "32-28 1-6 28-32 6-1 32-28 1-6 28-32", Rules::STANDARD);
    assert_eq!(scores(&drawn, "100"), [0; 15]);
}
