//! `book show`, and the openings' names.

use serde_json::{Value as Json, json};

use super::{Folder, RELEASED_BOOK};

#[test]
fn an_opening_is_named_by_its_moves_in_any_order_or_by_its_position() {
    let folder = Folder::new();
    let shown = folder.show("9-13 22-18 11-15");
    assert_eq!((&shown["name"], &shown["number"]), (&json!("Edinburgh Single"), &json!(8)));
    assert_eq!(folder.show("11-15 22-18 15x22")["name"], Json::Null);
    assert_eq!(folder.show("12-16 22-18 10-14 24-20")["name"], "White Doctor");
    assert_eq!(folder.show(&format!("--fen {}", shown["fen"].as_str().unwrap())), shown);
    let text = folder.run("book show 9-13 22-18 11-15", "").success();
    assert!(
        text.starts_with("Opening: Edinburgh Single (three-move opening 8)\n") && text.contains("  18x11 "),
        "{text}"
    );
}

#[test]
fn a_position_serves_with_the_colours_reversed() {
    let folder = Folder::new();
    let turn = |square: &str| (33 - square.parse::<u8>().unwrap()).to_string();
    let turned = |(mv, score): (String, i64)| (Vec::from_iter(mv.split('-').map(turn)).join("-"), score);
    assert_eq!(folder.moves("--fen W:W21-32:B1-12"), Vec::from_iter(folder.moves("").into_iter().map(turned)));
}

#[test]
fn a_position_outside_the_book_has_no_moves() {
    let folder = Folder::new();
    assert!(folder.moves("--fen B:WK1:BK32").is_empty());
    assert!(folder.run("book show --fen B:WK1:BK32", "").success().ends_with("It is not in the book.\n"));
    assert!(folder.run("book show 11-15 22-18 8-11", "").failure(1).contains("you must capture"));
}

#[test]
fn a_released_book_opens_and_every_damage_is_named() {
    let folder = Folder::new();
    folder.write("old.book", RELEASED_BOOK);
    assert_eq!(folder.moves("--book old.book")[0], ("11-15".to_owned(), 9));
    let mut altered = RELEASED_BOOK.to_vec();
    altered[40] ^= 1;
    let doubled = RELEASED_BOOK.repeat(2);
    for (bytes, cause) in
        [(&altered[..], "checksum"), (&altered[..50], "cut off"), (&doubled, "follows"), (b"", "cut off")]
    {
        folder.write("bad.book", bytes);
        let error = folder.run("book show --book bad.book", "").failure(1);
        assert!(error.contains("cannot load the book bad.book") && error.contains(cause), "{error}");
    }
}

#[test]
fn analyse_names_the_opening_and_says_where_the_book_ends() {
    let (folder, game) = (Folder::new(), "9-13 22-18 11-15 18x11 7x16 24-20");
    folder.write("game.pdn", game);
    folder.build("a.book --from game.pdn --plies 4 --positions 5");
    let analyse = |flags: &str| folder.run(&format!("analyse game.pdn --depth 2 {flags}"), "").success();
    let report: Json = serde_json::from_str(&analyse("--option BookFile=a.book --json")).unwrap();
    assert_eq!(report["opening"], json!({ "name": "Edinburgh Single", "number": 8 }));
    assert_eq!(report["left_book_ply"], 5);
    let text = analyse("--option BookFile=a.book");
    assert!(text.contains("Edinburgh Single (three-move opening 8).\nBlack left the book with 3. 7x16"), "{text}");
    assert!(analyse("--pdn -").contains("[Opening \"Edinburgh Single\"]"));
}

#[test]
fn play_names_the_opening_and_has_the_book_at_its_top_levels() {
    let play = |flags: &str, input| Folder::new().run(&format!("play --movetime 5 {flags}"), input).success();
    let study = play("--side both", "9-13 22-18 11-15\n");
    assert!(study.contains("11-15. Opening: Edinburgh Single.") && study.contains("[Opening \"Edinburgh Single\"]"));
    let uses_book = |flags| play(flags, "11-15\n").contains("(a book move)");
    assert!(["--level 10", "--level 9", "--level 2 --option ownbook=true"].into_iter().all(uses_book));
    assert!(!["--level 8", "--depth 3", "--option OwnBook=false", "--option Eval=material"].into_iter().any(uses_book));
}

#[test]
fn an_opening_goes_by_its_name() {
    let show = |words: &[&str]| crate::common::crownhead(&[&["book", "show"], words].concat(), "");
    assert_eq!(show(&["white", "doctor", "24-20"]).success(), show(&["10-14 22-18 12-16 24-20"]).success());
    assert!(show(&["Fraser’s Inferno"]).success().contains("Fraser's Inferno"));
    assert!(show(&["The", "Inferno"]).success().starts_with("Opening: Inferno "));
    assert!(show(&["Octopus"]).failure(1).contains("Octopus (10-15 21-17 7-10) or Octopus (11-16"));
    assert!(show(&["Nonsense"]).failure(1).contains("Skunk"));
}
