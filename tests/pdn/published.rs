//! The reader's invariant, over play as books and sites print it.

use std::{env, fs};

use crownhead::notation::pdn::Record;
use crownhead::rules::Game;
use fastrand::Rng;

use super::invariant::check;

const PROSE: [&str; 12] = [
    "First played in 1847. See game 3.",
    "Tinsley led 3-1 at this point",
    "Better is 9-14, as in Lees' Guide (page 12)",
    "Müller’s cook; 50% of games go this way",
    "A fine move",
    "Ann won 1-0 on time",
    "Var. 2, by J. Wyllie, 1946-50",
    "See B:W18,K30:B14 for the ending",
    "1923 Championship",
    "Note [sic] and / or: another / way",
    "*** 12 ***",
    "Drawn.",
];

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Prose with no position in it, which outside brackets would start a problem.
fn remark(random: &mut Rng) -> &'static str {
    Some(pick(random, &PROSE)).filter(|text| !text.contains("B:W")).unwrap_or("Drawn.")
}

/// A random game, and its text in one of the styles of print.
fn published(random: &mut Rng) -> (Game, String) {
    let (is_numbered, splits_jumps) = (random.bool(), random.bool());
    let mut text = format!("{}\n[Event \"x\"]\n", remark(random));
    for tag in ["[Black \"Ann\"]", "[Time-Control \"20\"]", "[Année \"1950\"]", "[White “Bob”]"] {
        text += &format!("{tag}\n{}\n", if random.bool() { remark(random) } else { "" });
    }
    let (mut game, length) = (Game::default(), random.usize(4..90));
    while let Some(mv) = random.choice(game.legal_moves()).filter(|_| game.played().len() < length) {
        let ply = game.played().len();
        if is_numbered && ply % 2 == 0 {
            text += &format!("{}{}", ply / 2 + 1, pick(random, &[".", ". ", " ", ") "]));
        }
        let route = game.position().route(mv);
        let separator = pick(random, if mv.is_capture() { &["x", "-", "×"] } else { &["-", "–", " - "] });
        let write = |squares: &[_]| Vec::from_iter(squares.iter().map(ToString::to_string)).join(separator);
        let legs = route.squares().windows(if splits_jumps { 2 } else { route.squares().len() });
        text += &Vec::from_iter(legs.map(write)).join(" ");
        game.play(mv).unwrap();
        if ply >= 3 && random.u8(..3) == 0 {
            text += pick(random, &["*", "*!", "!*", "*A", "*---A", "---A,2", "--1", "(B)*", "?", " ±", ",", ";"]);
        }
        let prose = pick(random, &PROSE);
        text += &match random.u8(..20) {
            0 if ply >= 3 => format!(" ({prose}) "),
            1 => format!(" {{{prose}}}\n"),
            2 => format!("\n{} {prose}\n", pick(random, &[";", "%", "#"])),
            3 | 4 if ply >= 3 => "\r\n".to_owned(),
            _ => " ".to_owned(),
        };
    }
    text += pick(random, &["", "*", "1/2-1/2", "Drawn.", "Black wins 1-0"]);
    (game, format!("{text}\n\n"))
}

#[test]
fn published_play_is_read_whole() {
    let mut random = Rng::with_seed(27);
    for _ in 0..150 {
        let (games, text): (Vec<Game>, String) = (0..3).map(|_| published(&mut random)).unzip();
        let read = Vec::from_iter(check(text.as_bytes()).iter().map(Record::to_game));
        assert!(
            read.iter().map(Result::as_ref).eq(games.iter().map(Ok)),
            "{text}\n{:?}",
            read.iter().find(|it| it.is_err())
        );
    }
}

/// Puts prose, bare or in brackets, between some words of `text` that are outside its tags and comments.
fn with_prose(text: &str, random: &mut Rng) -> String {
    let (mut mixed, mut depth) = (String::new(), 0);
    for word in text.split_inclusive([' ', '\n']) {
        mixed += word;
        depth += word.matches(['[', '{', '(']).count() as i32 - word.matches([']', '}', ')']).count() as i32;
        if depth == 0 && random.u8(..60) == 0 {
            let (before, after) = [("", " "), ("\n", "\n"), ("\n\n", "\n\n"), ("(", ") ")][random.usize(..4)];
            mixed.extend([before, remark(random), after]);
        }
    }
    mixed
}

/// Each game keeps its place, and has its own moves or a message. Returns how many have their moves, and of how many.
fn survives_prose(text: &str, random: &mut Rng) -> (usize, usize) {
    let mixed = with_prose(text, random);
    let (clean, records) = (check(text.as_bytes()), check(mixed.as_bytes()));
    let mut whole = 0;
    for (record, original) in records.iter().zip(&clean) {
        let (replay, original_replay) = (record.replay(), original.replay());
        let is_same = replay.parts == original_replay.parts;
        assert_eq!(record.tags.len(), original.tags.len(), "{record}");
        assert!(is_same || replay.fault.is_some() || !replay.warnings.is_empty(), "{record}\n{original}");
        whole += usize::from(is_same);
    }
    assert_eq!(records.len(), clean.len());
    (whole, clean.len())
}

#[test]
fn prose_among_the_moves_is_a_note_or_an_error() {
    let mut random = Rng::with_seed(28);
    let games = (0..200).map(|_| Record::from_game(&published(&mut random).0).with_tag("Event", "x").to_string());
    let (whole, all) = survives_prose(&String::from_iter(games), &mut random);
    assert!(0 < whole && whole < all, "{whole} of {all}");
}

#[test]
#[ignore = "needs a folder of collections, named by PDN_FOLDER"]
fn real_collections_survive_prose() {
    for entry in fs::read_dir(env::var_os("PDN_FOLDER").unwrap()).unwrap() {
        let path = entry.unwrap().path();
        let (text, mut random) = (fs::read_to_string(&path).unwrap(), Rng::with_seed(29));
        let counts = Vec::from_iter((0..10).map(|_| survives_prose(&text, &mut random)));
        println!("{}: games with all their moves, and games: {counts:?}", path.display());
    }
}

#[test]
fn scraps_keep_the_invariant() {
    let scraps = "[ ] { } ( ) \" \\ / * % # ; , $ $7 ? ! . ... - -- x : \n \n\n 1 0 2 1. 2. 1115 11-15 23-19 9-14 9x18 18x27 \
                  1-0 1847 c3-d4 é A ½ B: B:WK2:BK1 startpos [FEN\t\"B:WK2:BK1\"] [Event\t\"x\"] [Result\t\"Draw\"] \
                  /FEN\t\"W::\"/ wins 00 01 5 9 22 a1 b X – … ” ' _ = 1/2 0.5 \r \u{1b} \u{a0} ß İ Ó ?:WK2:BK1 W:W :H3 [Result\t\"1-0\"] \
                  [fen [Red [a-b [a_b \"x\"] \"\"] [GameType\t\"21\"] [FEN\t\"\"] /B:WK2:BK1/";
    let scraps = Vec::from_iter(scraps.split(' ').chain([" "; 30]));
    let mut random = Rng::with_seed(30);
    for _ in 0..env::var("PDN_SCRAPS").map_or(3000, |count| count.parse().unwrap()) {
        check(String::from_iter((0..random.usize(..40)).map(|_| pick(&mut random, &scraps))).as_bytes());
    }
}
