//! Wins that start by giving up pieces. The deep ones were made by playing backwards from blockades.

use crownhead::engine::Limits;
use crownhead::rules::{Game, Position, Rules};

use super::support::*;

#[test]
fn a_series_of_shots_is_followed_to_the_win() {
    for (fen, keys, moves) in [
        ("B:W5,6,K7,K8,9,11,12,16,26,28,31:B1,2,K3,4,10,13,K17,K23,K30", "10-15", 6),
        ("B:WK1,5,6,7,9,10,11,13,26,30,31:BK2,K3,14,15,16,17,K18,24,K29", "24-27 29-25", 6),
        ("B:WK1,5,K11,13,16,26,28:B3,K4,K7,8,10,K14,15,17", "15-19 15-18", 9),
    ] {
        let game = standard(fen);
        let report = search(&mut engine(&[]), &game, &nodes(60_000));
        let (best, score) = (best_text(&game, &report), report.lines[0].score);
        assert!(keys.split(' ').any(|key| key == best), "{fen}: {best}");
        assert!(score.mate_in_moves().is_some_and(|found| (1..=moves).contains(&found)), "{fen}: {score}");
    }
}

#[test]
fn quiet_moves_after_a_sacrifice_are_searched_until_the_other_side_has_none_left() {
    for (fen, key) in [
        ("B:WK3,K4,8,11,12,14,16,20,30:BK2,K6,K15,K19", "15-10"),
        ("B:WK1,K2,K3,K4,5,8,13,21,30:B7,9,17,K19", "7-10"),
        ("B:WK1,K3,K4,5,8,13,14,17,20,30:BK6,10,K11,K16,K23,K31", "11-7"),
        ("B:WK1,K2,K3,K4,5,8,13,22,29,30:BK6,9,11,K16,17,26", "6-10"),
    ] {
        let game = standard(fen);
        let report = search(&mut engine(&[]), &game, &depth(12));
        let is_won = report.lines[0].score.mate_in_plies().is_some_and(|plies| plies > 0);
        assert_eq!((best_text(&game, &report), is_won), (key.into(), true), "{fen}");
        assert!(report.nodes <= 100_000, "{fen} took {} nodes", report.nodes);
    }
}

#[test]
fn a_limit_changes_only_where_the_search_ends() {
    let game = standard("B:WK1,K3,K4,5,8,13,14,17,20,30:BK6,10,K11,K16,K23,K31");
    let within = |limits: Limits| {
        let report = search(&mut engine(&[("Contempt", "0")]), &game, &Limits { depth: Some(5), ..limits });
        (report.nodes, report.lines[0].score.mate_in_plies().is_some())
    };
    assert_eq!(within(nodes(60_000)), within(Limits::default()));
    assert!(within(nodes(60_000)).1);
}

#[test]
fn a_short_shot_is_found_however_drawn_the_position_looks() {
    for (fen, keys) in [
        ("B:WK8,K13,K23,K29:BK9,K10,K15,K25", "10-6"),
        ("B:WK7,K8,K15,K29:BK20,K25,K27,K31", "20-24"),
        ("W:WK19,K27,K30,K31:BK9,K10,K17,K22", "19-15 30-25"),
        ("B:WK6,K7,K13,17,31:B4,K18,K22,K23,K24", "24-27"),
    ] {
        let game = standard(fen);
        let report = search(&mut engine(&[]), &game, &nodes(60_000));
        let (best, score) = (best_text(&game, &report), report.lines[0].score);
        assert!(keys.split(' ').any(|key| key == best) && score.centi() > 7000, "{fen}: {best}, {score}");
    }
}

/// Whether the mover wins within `moves`, each of which leaves the other side a capture or no move.
fn wins_by_shots(position: &Position, moves: u32) -> bool {
    let is_lost = |next: Position| {
        let replies = next.moves(Rules::STANDARD);
        replies.iter().all(|&reply| reply.is_capture() && wins_by_shots(&next.after(reply), moves - 1))
    };
    moves > 0 && position.moves(Rules::STANDARD).into_iter().any(|mv| is_lost(position.after(mv)))
}

#[test]
fn every_win_by_a_few_shots_is_found() {
    let is_problem = |position: &Position| wins_by_shots(position, 5) && !wins_by_shots(position, 2);
    for position in [4, 5].into_iter().flat_map(|pieces| quiet_positions(pieces, pieces).filter(is_problem).take(12)) {
        let report = search(&mut engine(&[]), &Game::new(position, Rules::STANDARD), &nodes(10_000));
        assert!(report.lines[0].score.centi() > 7000, "{position}");
    }
}
