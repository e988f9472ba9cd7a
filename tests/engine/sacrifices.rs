//! Wins that start by giving up piece after piece. The positions were made by playing backwards from blockades.

use crownhead::engine::Limits;

use super::support::*;

#[test]
fn a_series_of_shots_is_followed_to_the_win() {
    for (fen, key, score) in [
        ("B:W5,6,K7,K8,9,11,12,16,26,28,31:B1,2,K3,4,10,13,K17,K23,K30", "10-15", "mate 6"),
        ("B:WK1,5,6,7,9,10,11,13,26,30,31:BK2,K3,14,15,16,17,K18,24,K29", "24-27", "mate 6"),
        ("B:WK1,5,K11,13,16,26,28:B3,K4,K7,8,10,K14,15,17", "15-19", "mate 9"),
    ] {
        let game = standard(fen);
        let report = search(&mut engine(&[]), &game, &nodes(60_000));
        assert_eq!((best_text(&game, &report), report.lines[0].score.to_string()), (key.into(), score.into()), "{fen}");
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
fn a_short_search_spends_no_nodes_on_a_combination() {
    let game = standard("B:WK1,K3,K4,5,8,13,14,17,20,30:BK6,10,K11,K16,K23,K31");
    let within = |limit| search(&mut engine(&[]), &game, &Limits { nodes: Some(limit), ..depth(5) });
    let (short, long) = (within(399_999), within(400_000));
    assert!(short.nodes < long.nodes);
    assert_eq!([short, long].map(|report| report.lines[0].score.mate_in_plies().is_some()), [false, true]);
}
