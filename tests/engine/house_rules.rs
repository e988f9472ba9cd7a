//! The searches play for the house rules.

use crownhead::engine::Score;
use crownhead::rules::{Color, Ending, Outcome, Rules};

use super::support::*;

const OPTIONAL: Rules = Rules { forced_capture: false, ..Rules::STANDARD };
const REGICIDE: Rules = Rules { regicide: true, ..Rules::STANDARD };
const COUNT_WINS: Rules = Rules { count_wins: true, ..Rules::STANDARD };

/// The move and the score, by the full search and by alpha-beta.
fn choices(fen: &str, moves: &str, rules: Rules) -> [(String, Score); 2] {
    let game = game(fen, moves, rules);
    ["full", "alphabeta"].map(|name| {
        let report =
            search(&mut engine(&[("Search", name), ("Eval", "material"), ("EndgamePieces", "4")]), &game, &depth(6));
        (best_text(&game, &report), report.lines[0].score)
    })
}

#[test]
fn a_poisoned_capture_is_declined() {
    // After 9x18, 22x15x8 takes two men.
    let fen = "B:W14,22,25,29:B1,2,9,11";
    assert!(choices(fen, "", Rules::STANDARD).iter().all(|(text, _)| text == "9x18"));
    assert!(choices(fen, "", OPTIONAL).iter().all(|(text, _)| text != "9x18"));
}

#[test]
fn a_king_is_taken_before_two_men() {
    let fen = "B:WK14,15,23,29,32:B1,10";
    assert!(choices(fen, "", Rules::STANDARD).iter().all(|(text, _)| text == "10x19x26"));
    assert!(choices(fen, "", REGICIDE).iter().all(|(text, score)| text == "10x17" && score.mate_in_plies() == Some(1)));
    let over = game(fen, "10x17", REGICIDE);
    assert_eq!(over.outcome(), Some(Outcome { winner: Some(Color::Black), ending: Ending::Regicide }));
    assert!(search(&mut engine(&[]), &over, &depth(3)).lines.is_empty());
}

#[test]
fn a_king_is_lured_to_its_capture() {
    // 14-18 gives a man, and after 22x15 the king falls.
    let [full, textbook] = choices("B:WK22,29,30,31,32:B6,7,8,10,11,14", "", REGICIDE);
    assert_eq!((full.1.mate_in_plies(), textbook.1.mate_in_plies()), (Some(3), Some(3)));
}

#[test]
fn the_side_with_more_pieces_seeks_a_repetition_and_the_other_avoids_it() {
    let ahead = choices("W:WK32:BK1,K5", "32-27 1-6 27-32 6-1 32-27 1-6 27-32", COUNT_WINS);
    assert!(ahead.iter().all(|(text, score)| text == "6-1" && score.mate_in_plies() == Some(1)));
    let behind = choices("B:WK32:BK1,K5", "1-6 32-27 6-1 27-32 1-6 32-27 6-1", COUNT_WINS);
    assert!(behind.iter().all(|(text, _)| text != "27-32"));
}
