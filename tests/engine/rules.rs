//! Legal moves and how games end.

use std::num::NonZeroUsize;

use crownhead::rules::{Color, Ending, Game, Outcome, Position, Rank, Rules, Square, divide};
use proptest::prelude::*;

use super::support::*;
use crate::common::crownhead;

fn perft(game: &Game, depths: u32) -> Vec<u64> {
    let total = |depth| divide(game, depth, NonZeroUsize::MIN, &|| false).unwrap().iter().map(|(_, count)| count).sum();
    (1..=depths).map(total).collect()
}

fn routes(game: &Game) -> Vec<String> {
    let routes = game.legal_moves().into_iter().flat_map(|mv| game.position().routes(mv));
    let mut texts: Vec<String> = routes.map(|route| route.to_string()).collect();
    texts.sort();
    texts
}

#[test]
fn perft_from_the_start_has_the_published_counts() {
    assert_eq!(perft(&Game::default(), 9), [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680]);
    let output = crownhead(&["perft", "10", "--threads", "2"], "").success();
    assert!(output.starts_with("9-13: ") && output.ends_with("\nNodes searched: 18391564\n"), "{output}");
}

#[test]
fn perft_follows_the_house_rules() {
    let fen = "B:W10,11,18,19,26,27,K13:BK6,K7,1,K30";
    let optional = Rules { forced_capture: false, ..Rules::STANDARD };
    assert_eq!(perft(&standard(fen), 6), [10, 47, 222, 1179, 9038, 48228]);
    assert_eq!(perft(&game(fen, "", Rules { regicide: true, ..Rules::STANDARD }), 6), [10, 47, 202, 1010, 7998, 41897]);
    assert_eq!(perft(&game(fen, "", optional), 4), [16, 148, 1578, 14343]);
    assert_eq!(perft(&game(START, "", optional), 6), [7, 49, 379, 2872, 23582, 189143]);
}

#[test]
fn wrong_usage_of_perft_names_the_cause() {
    assert!(crownhead(&["perft", "2", "--fen", "B:W33:B1"], "").failure(2).contains("square 33"));
    assert!(crownhead(&["perft", "2", "--threads", "0"], "").failure(2).contains("--threads"));
}

#[test]
fn crowning_ends_a_capture() {
    assert_eq!(routes(&standard("B:W26,27:B22")), ["22x31"]);
}

#[test]
fn any_capture_may_be_chosen() {
    assert_eq!(routes(&standard("B:W14,15,23:B10")), ["10x17", "10x19x26"]);
}

#[test]
fn a_round_trip_is_one_move_with_two_routes() {
    let fen = "B:W14,15,22,23:BK10";
    assert_eq!(routes(&standard(fen)), ["10x17x26x19x10", "10x19x26x17x10"]);
    assert_eq!(standard(fen).legal_moves().len(), 1);
    assert_eq!(game(fen, "10x10", Rules::STANDARD).position().to_string(), "W:W:BK10");
}

#[test]
fn a_side_with_no_move_has_lost() {
    let black_wins = Some(Outcome { winner: Some(Color::Black), ending: Ending::NoMove });
    assert_eq!(standard("W:W5:BK1").outcome(), black_wins);
    assert_eq!(standard("W:W:B17").outcome(), black_wins);
    assert_eq!(game("B:WK8:BK4", "4x11", Rules::STANDARD).outcome(), black_wins);
}

#[test]
fn the_third_occurrence_draws_and_play_may_go_on() {
    let after = |moves| game("B:WK32:BK1,K5", moves, Rules::STANDARD).outcome();
    assert_eq!(after("1-6 32-27 6-1 27-32 1-6 32-27 6-1"), None);
    assert_eq!(
        after("1-6 32-27 6-1 27-32 1-6 32-27 6-1 27-32"),
        Some(Outcome { winner: None, ending: Ending::Repetition })
    );
    assert_eq!(after("1-6 32-27 6-1 27-32 1-6 32-27 6-1 27-32 5-9"), None);
}

#[test]
fn the_eightieth_quiet_ply_draws() {
    let mut game = standard("B:WK29,K32:BK1,K4");
    assert!(wander(&mut game, 80, &mut |_| true));
    assert_eq!(game.outcome(), Some(Outcome { winner: None, ending: Ending::FortyMoves }));
    game.undo();
    assert_eq!(game.outcome(), None);
}

/// The rules again, square by square and with no bitboards.
fn plain_routes(position: &Position, rules: Rules) -> Vec<String> {
    let neighbour = |square: Square, (down, right): (i8, i8)| {
        Square::at(square.row().wrapping_add_signed(down), square.column().wrapping_add_signed(right))
    };
    let (mut steps, mut captures) = (Vec::new(), Vec::new());
    for from in position.own() {
        let forward = if position.turn() == Color::Black { 1 } else { -1 };
        let is_king = position.piece_at(from).unwrap().rank == Rank::King;
        let ways = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().filter(|way| is_king || way.0 == forward);
        let is_free = |square: &Square| *square == from || position.piece_at(*square).is_none();
        steps.extend(
            ways.clone().filter_map(|way| neighbour(from, way)).filter(is_free).map(|to| format!("{from}-{to}")),
        );
        let mut open = vec![(from, from.to_string(), Vec::new())];
        while let Some((at, text, taken)) = open.pop() {
            let before = open.len();
            for way in ways.clone() {
                let victim =
                    neighbour(at, way).filter(|&over| position.opponent().contains(over) && !taken.contains(&over));
                if let Some(to) = victim.and_then(|over| neighbour(over, way)).filter(is_free) {
                    open.push((to, format!("{text}x{to}"), taken.iter().copied().chain(victim).collect()));
                }
            }
            if open.len() == before && !taken.is_empty() {
                captures.push(text);
            }
        }
    }
    if captures.is_empty() || !rules.forced_capture {
        captures.extend(steps);
    }
    captures.sort();
    captures
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_generator_agrees_with_a_plain_one(position in any_position(24), rules in any_rules()) {
        let expected = plain_routes(&position, rules);
        prop_assert_eq!(position.has_move(), !expected.is_empty());
        prop_assert_eq!(routes(&Game::new(position, rules)), expected);
    }

    #[test]
    fn perft_counts_the_routes_of_the_last_ply(position in any_position(24)) {
        let game = Game::new(position, Rules::STANDARD);
        for (route, leaves) in divide(&game, 2, NonZeroUsize::MIN, &|| false).unwrap() {
            prop_assert_eq!(leaves as usize, plain_routes(&position.after(route.to_move()), Rules::STANDARD).len());
        }
    }

    #[test]
    fn a_move_leads_to_a_valid_position(position in any_position(24)) {
        for mv in position.moves(Rules::STANDARD) {
            let next = position.after(mv);
            prop_assert_eq!(next.to_string().parse::<Position>().unwrap(), next);
            prop_assert_eq!(next.occupied().count() + mv.captured().count(), position.occupied().count());
        }
    }
}

#[test]
fn quiet_plies_before_the_start_count_until_a_man_moves() {
    let mut game = game("B:WK32:BK1,5", "1-6", Rules::STANDARD).with_quiet_plies(78);
    assert_eq!((game.quiet_plies(), game.outcome()), (79, None));
    game.play(game.legal_moves()[0]).unwrap();
    assert_eq!(game.outcome().map(|outcome| outcome.ending), Some(crownhead::rules::Ending::FortyMoves));
    let step_of_man = game.legal_moves().into_iter().find(|&mv| !game.position().is_reversible(mv));
    game.play(step_of_man.unwrap()).unwrap();
    assert_eq!(game.quiet_plies(), 0);
}
