//! What must hold of the PDN reader for any input. The fuzz target shares this file.

use std::collections::HashMap;

use crownhead::notation::pdn::{ErrorKind, Item, Reader, Record};

/// Reads `bytes`, and panics if a word is lost, a move becomes a note in silence, or a game changes when written.
pub fn check(bytes: &[u8]) -> Vec<Record> {
    let mut is_whole = true;
    let records = Vec::from_iter(Reader::new(bytes).map_while(|record| record.inspect_err(|_| is_whole = false).ok()));
    records.iter().for_each(survives_writing);
    // No games, a file that is no text and a game past a limit are each refused as a whole.
    let is_too_large =
        |record: &Record| matches!(&record.items[..], [.., Item::Error(error)] if error.kind == ErrorKind::TooLarge);
    if let Ok(text) = str::from_utf8(bytes)
        && is_whole
        && !text.contains('\0')
        && !records.is_empty()
        && !records.iter().any(is_too_large)
    {
        let text = text.replace(['\u{feff}', '\u{1a}'], "");
        keeps_every_word(&text, &records);
        names_every_move_in_prose(&text, &records);
    }
    records
}

/// Runs of letters and runs of digits. An `x` and leading zeros are a matter of spelling.
fn words(text: &str) -> impl Iterator<Item = String> {
    let letters = text.split(|next: char| !next.is_alphabetic() || matches!(next, 'x' | 'X')).map(str::to_owned);
    let numbers =
        text.split(|next: char| !next.is_ascii_digit()).map(|digits| digits.trim_start_matches('0').to_owned());
    letters.chain(numbers).filter(|word| !word.is_empty())
}

fn assert_has_words(input: &str, output: &str) {
    let mut left = HashMap::<String, usize>::new();
    words(output).for_each(|word| *left.entry(word).or_default() += 1);
    for word in words(input) {
        let count = left.entry(word.clone()).or_default();
        *count = count.checked_sub(1).unwrap_or_else(|| panic!("{word:?} is lost from\n{input}\nin\n{output}"));
    }
}

/// Messages do not count here: a record keeps even what it reports.
fn keeps_every_word(text: &str, records: &[Record]) {
    let mut kept = Vec::new();
    for record in records {
        kept.extend(record.tags.iter().map(|tag| format!("{} {}", tag.name, tag.value)));
        kept.extend(record.terminator.clone());
        kept.extend(flattened(&record.items).into_iter().filter_map(spellings));
    }
    assert_has_words(text, &kept.join(" "));
}

fn flattened(items: &[Item]) -> Vec<&Item> {
    items.iter().flat_map(|item| if let Item::Variation(line) = item { flattened(line) } else { vec![item] }).collect()
}

fn spellings(item: &Item) -> Option<String> {
    match item {
        Item::Comment(text) | Item::Setup { text, .. } => Some(text.clone()),
        Item::Glyph(glyph) => Some(glyph.to_string()),
        Item::Move(written) => {
            let number = written.number.map(|number| number.to_string()).unwrap_or_default();
            let squares = Vec::from_iter(written.text.split(['-', 'x']));
            // `9x18 18x27` has its middle squares twice, and `1115` or `0905` is one word.
            let other = match squares[..] {
                [from, to] => format!("{from}{to} {from}{to:0>2}"),
                _ => squares[1..squares.len() - 1].join(" "),
            };
            Some(format!("{number} {} {other}", written.text))
        }
        _ => None,
    }
}

/// Only where the text marks no note can a test tell that a note is prose.
fn names_every_move_in_prose(text: &str, records: &[Record]) {
    let is_square =
        |digits: &str| digits.len() <= 2 && digits.parse().is_ok_and(|number: u8| (3..=32).contains(&number));
    let is_move = |word: &str| word.split_once(['-', 'x']).is_some_and(|(from, to)| is_square(from) && is_square(to));
    for record in records.iter().filter(|_| !text.contains(['{', '(', '%', ';', '#'])) {
        let has_move = record.items.iter().filter_map(Item::as_comment).flat_map(str::split_whitespace).any(is_move);
        let replay = record.replay();
        assert!(!has_move || replay.fault.is_some() || !replay.warnings.is_empty(), "a move is hidden in\n{text}");
    }
}

/// A game that replays is written as one game, with the same moves, result and notes. Writing it again changes nothing.
fn survives_writing(record: &Record) {
    let text = record.to_string();
    let notes = Vec::from_iter(flattened(&record.items).into_iter().filter_map(Item::as_comment));
    assert_has_words(&notes.join(" "), &text);
    let Ok(game) = record.to_game() else { return };
    match &Vec::from_iter(Reader::new(text.as_bytes()).map(Result::unwrap))[..] {
        [copy] => {
            assert_eq!((copy.to_game().ok(), copy.result()), (Some(game), record.result()), "{text}");
            // The `GameType` tag that is added gives a variation's letter squares a meaning.
            let is_foreign = record.replay().warnings.iter().any(|warning| warning.kind == ErrorKind::OtherVariant);
            assert!(is_foreign || copy.to_string() == text, "{text}became\n{copy}");
        }
        copies => panic!("one game became {}: {text}", copies.len()),
    }
}
