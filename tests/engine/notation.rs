//! FEN and move text.

use crownhead::notation::MoveText;
use crownhead::rules::{Game, Position, Rules};
use proptest::prelude::*;

use super::support::*;

fn refusal(game: &Game, text: &str) -> String {
    format!("{:#}", text.parse::<MoveText>().and_then(|text| text.resolve(game)).unwrap_err())
}

#[test]
fn fen_is_read_as_people_write_it() {
    for text in [
        "B:W21,22,K30,K31:B1,2,K9",
        "B:B1-2,K9:WK30-31,21-22",
        "b : w 21, 22, k30, k31 : b 01, 02, k09 .",
        "\"B:W21,22,K30,K31:B1,2,K9.\"",
        "[FEN \"B:W21,22,K30,K31:B1,2,K9\"]\r\n",
    ] {
        assert_eq!(text.parse::<Position>().unwrap().to_string(), "B:W21,22,K30,K31:B1,2,K9", "{text}");
    }
    assert_eq!(START.parse::<Position>().unwrap(), Position::START);
}

#[test]
fn a_bad_fen_is_refused_with_its_cause() {
    for (text, cause) in [
        ("B:W18,33:B1", "square 33 is outside"),
        ("B:W0:B1", "square 0 is outside"),
        ("B:W99999999999999999999999:B1", "is outside"),
        ("B:W18:B18", "square 18 is used twice"),
        ("B:W18,K18:B1", "square 18 is used twice"),
        ("B:W20-32:B1", "White has 13 pieces"),
        ("B:W3:B1", "man on square 3 is on his crowning row"),
        ("B:W21:B29", "man on square 29 is on his crowning row"),
        ("B:W22-21:B1", "runs backwards"),
        ("B:W21:W22", "two lists for White"),
        ("B:W21", "ends too soon"),
        ("B:W21:B1 x", "unexpected 'x'"),
    ] {
        let error = format!("{:#}", text.parse::<Position>().unwrap_err());
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn short_forms_and_either_separator_are_read() {
    let after = |text| game("B:W14,15,23:B10", text, Rules::STANDARD).position().to_string();
    for text in ["10x19x26", "10x26", "10-26", "10-19-26", "10X19x26"] {
        assert_eq!(after(text), "W:W14:B26");
    }
    assert_eq!(game(START, "11x15", Rules::STANDARD), game(START, "11-15", Rules::STANDARD));
}

#[test]
fn a_refused_move_says_why() {
    let forced = game(START, "11-15 22-18", Rules::STANDARD);
    assert_eq!(refusal(&forced, "9-13"), "illegal move 9-13: you must capture: 15x22");
    assert_eq!(refusal(&standard("B:W6,7,14,15:B2"), "2x18"), "ambiguous move 2x18: it could be 2x9x18 or 2x11x18");
    assert_eq!(
        refusal(&standard("B:W14,15,23:B10"), "10x19"),
        "illegal move 10x19: you must complete the capture: 10x19x26"
    );
    let start = Game::default();
    for (text, cause) in [
        ("22-18", "White's"),
        ("15-18", "no piece on 15"),
        ("1-5", "cannot move"),
        ("9-15", "9-13 or 9-14"),
        ("9-33", "square 33"),
        ("e2e4", "not a move"),
    ] {
        assert!(refusal(&start, text).contains(cause), "{}", refusal(&start, text));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn every_written_route_is_read_back(position in any_position(24), rules in any_rules()) {
        let game = Game::new(position, rules);
        for route in game.legal_moves().into_iter().flat_map(|mv| position.routes(mv)) {
            prop_assert_eq!(route.to_string().parse::<MoveText>().unwrap().resolve(&game).unwrap(), route.to_move());
        }
    }

    #[test]
    fn near_fen_is_read_consistently_or_refused_on_one_line(text in "[BW]:[BWK0-9,\\n é-]{0,8}:[BWK0-9,.\"-]{0,8}") {
        match text.parse::<Position>() {
            Ok(position) => prop_assert_eq!(position.to_string().parse::<Position>().unwrap(), position),
            Err(error) => prop_assert_eq!(format!("{error:#}").lines().count(), 1),
        }
    }
}
