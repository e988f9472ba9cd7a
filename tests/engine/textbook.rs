//! Minimax, alpha-beta and the counting evaluations.

use crownhead::rules::Game;
use proptest::prelude::*;

use super::support::*;

#[test]
fn minimax_counts_every_call() {
    let report = search(&mut engine(&[("Search", "minimax")]), &Game::default(), &depth(4));
    assert_eq!((report.depth, report.nodes), (4, 1 + 7 + 49 + 302 + 1469));
}

#[test]
fn alphabeta_searches_less() {
    let nodes = |name| search(&mut engine(&[("Search", name), ("Eval", "advance")]), &Game::default(), &depth(5)).nodes;
    assert!(nodes("alphabeta") * 3 < nodes("minimax"));
}

#[test]
fn under_a_node_limit_they_deepen_pass_by_pass() {
    let report = search(&mut engine(&[("Search", "minimax")]), &Game::default(), &nodes(500));
    assert_eq!((report.depth, report.nodes), (3, 8 + 57 + 359));
}

#[test]
fn the_counting_evaluations_have_their_stated_values() {
    let position = "W:W16,17,K30:B1,20".parse().unwrap();
    assert_eq!(engine(&[("Eval", "material")]).evaluate(&position).centi(), 100);
    assert_eq!(engine(&[("Eval", "advance")]).evaluate(&position).centi(), 140 + 100 + 200 - 100 - 140);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_give_the_same_value(
        position in any_position(14),
        rules in any_rules(),
        plies in 1..=4_u32,
        eval in prop::sample::select(&["material", "advance", "network"]),
    ) {
        let game = Game::new(position, rules);
        let [minimax, alphabeta] =
            ["minimax", "alphabeta"].map(|name| search(&mut engine(&[("Search", name), ("Eval", eval)]), &game, &depth(plies)));
        prop_assert_eq!(minimax.lines, alphabeta.lines);
        prop_assert!(alphabeta.nodes <= minimax.nodes);
    }
}
