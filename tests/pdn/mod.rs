//! The public PDN interface, as a program that uses the crate sees it.

mod invariant;
mod published;
mod reading;

use crownhead::notation::Fen;
use crownhead::notation::pdn::{ErrorKind, Reader, Record, parse_game, play_moves};
use crownhead::rules::{Game, Position, Rules};

fn read(text: &str) -> Record {
    let mut records: Vec<Record> = Reader::new(text.as_bytes()).map(Result::unwrap).collect();
    assert_eq!(records.len(), 1, "{text}");
    records.remove(0)
}

#[test]
fn an_error_has_a_kind() {
    for (text, kind) in [
        ("11-15 22-l8", ErrorKind::Syntax),
        ("11-15   4- 8\n23-19  17-13\n8-11  15-18\n22-17  24-20", ErrorKind::Syntax),
        ("11-15 22-18 9-13", ErrorKind::IllegalMove),
        ("[FEN \"B:W6,7,14,15:B2\"] 2x18", ErrorKind::AmbiguousMove),
        ("[FEN \"B:W18:B18\"]", ErrorKind::BadPosition),
        ("[Regicide \"maybe\"]", ErrorKind::BadTag),
        ("[GameType \"20\"]", ErrorKind::OtherVariant),
        ("32-28 19-23", ErrorKind::OtherVariant),
        ("c3-d4 f6-g5", ErrorKind::OtherVariant),
        (&format!("11-15 {}", "(9-13 ".repeat(101)), ErrorKind::TooLarge),
    ] {
        assert_eq!(read(text).to_game().unwrap_err().kind, kind, "{text}");
    }
}

#[test]
fn a_written_game_reads_back_under_its_own_rules() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let rules = Rules { forced_capture: random.bool(), regicide: random.bool(), count_wins: random.bool() };
        let start = random.choice(["B:W21-32:B1-12", "W:W18,K27,30:B6,K11,12:H7", "B:W6,7,14,15,22,23:BK2"]).unwrap();
        let mut game = start.parse::<Fen>().unwrap().to_game(rules);
        while let Some(mv) = random.choice(game.legal_moves()).filter(|_| game.played().len() < 80) {
            game.play(mv).unwrap();
        }
        let text = Record::from_game(&game).with_comments(["1-0 } (", "9-13"]).to_string();
        assert_eq!(read(&text).to_game().unwrap(), game, "{text}");
    }
}

#[test]
fn a_tag_stays_one_tag() {
    let record = Record::from_game(&Game::default()).with_tag("1\"] 9-13 [", "\"] 9-13").with_tag("", "x");
    let again = read(&record.to_string());
    assert_eq!((again.tags.len(), again.tags[0].value.as_str(), again.moves().count()), (4, "\"] 9-13", 0));
}

#[test]
fn typed_moves_are_played_or_refused_whole() {
    let mut game = parse_game("B:W21-32:B1-12:H0:F1 11-15", Rules::STANDARD).unwrap();
    play_moves(&mut game, "1... 22–18, 15x22").unwrap();
    for (text, kind) in [("25x18 9-12", ErrorKind::IllegalMove), ("25x18 banana", ErrorKind::Syntax)] {
        assert_eq!(play_moves(&mut game, text).unwrap_err().kind, kind);
    }
    assert_eq!((game.start(), game.played().len()), (Position::START, 3));
}
