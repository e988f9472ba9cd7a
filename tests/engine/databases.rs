//! The search with databases that have no distances.

use crownhead::endgame::{Databases, Value};
use crownhead::engine::Goal;
use crownhead::rules::{Color, Game, Position, Rules};
use proptest::prelude::*;

use super::support::*;

fn value(position: &Position) -> Value {
    Databases::default().probe(position).unwrap()
}

#[test]
fn wins_without_a_distance_are_converted() {
    for position in quiet_positions(3, 2).filter(|position| value(position) == Value::Win).take(40) {
        let mut game = Game::new(position, Rules::STANDARD);
        let winner = play_out(&mut game, [&mut engine(&[]), &mut engine(&[])], &nodes(2000));
        assert_eq!(winner, Some(Color::Black), "{position}");
    }
}

#[test]
fn a_win_is_seen_from_beyond_the_databases_unless_they_are_limited() {
    let results = ["5", "0"].map(|pieces| {
        let mut engine = engine(&[("EndgamePieces", pieces)]);
        let score = |position| search(&mut engine, &Game::new(position, Rules::STANDARD), &depth(4)).lines[0].score;
        quiet_positions(3, 3).take(200).map(score).filter(|score| score.is_database_result()).count()
    });
    assert!(results[0] > 5 && results[1] == 0, "{results:?}");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn wherever_it_stops_the_search_keeps_the_value_and_claims_no_other(
        position in any_position(5).prop_filter("five pieces", |position| position.occupied().count() == 5),
        lines in prop::sample::select(&["1", "3"]),
        threads in prop::sample::select(&["1", "3"]),
    ) {
        prop_assume!(position.has_move());
        let game = Game::new(position, Rules::STANDARD);
        let mut engine = engine(&[("MultiPV", lines), ("Threads", threads)]);
        for limit in (0..60).chain((60..3000).step_by(211)) {
            let lines = think(&mut engine, &game, Goal::Play, &nodes(limit)).lines;
            prop_assert_eq!(!value(&position.after(lines[0].moves[0])), value(&position));
            for line in lines {
                let known = !value(&position.after(line.moves[0]));
                prop_assert_eq!(line.is_proven_draw, known == Value::Draw);
                prop_assert_eq!(line.score.centi().cmp(&0), known.cmp(&Value::Draw), "{:?}", line);
            }
        }
    }
}
