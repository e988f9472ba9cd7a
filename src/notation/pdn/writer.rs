//! Writing PDN 3.0, so that no text can pass for anything but text.

use std::fmt::{self, Write};

use super::record::{Item, Record};

const LINE_WIDTH: usize = 80;
/// In a tag CheckerBoard takes the bytes 0x93 and 0x94 for quotes, and then finds no game. These are the characters of
/// Windows-1252, its own encoding, that have them in UTF-8, each with a spelling that does not.
const QUOTE_LIKE: [(char, &str); 5] = [('–', "-"), ('—', "--"), ('Ó', "O\u{301}"), ('Ô', "O\u{302}"), ('œ', "oe")];

pub fn write_game(f: &mut fmt::Formatter<'_>, record: &Record) -> fmt::Result {
    record.tags.iter().try_for_each(|tag| write_tag(f, &tag.name, &tag.value))?;
    let mut words = words(&record.items, false);
    // pydraughts loses its way at a number that stands twice, which only the first can: `01. 5-9 1... 28-24`.
    if let [Some(first), Some(second)] = record.moves().take(2).map(|written| written.number).collect::<Vec<_>>()[..]
        && first.number == second.number
        && let Some(index) = record.items.iter().position(|item| matches!(item, Item::Move(_)))
    {
        words[self::words(&record.items[..index], false).len()].insert(0, '0');
    }
    // CheckerBoard takes a square bracket with quotes anywhere after it for a tag.
    if words.iter().any(|word| word.contains('[')) {
        words.iter_mut().filter(|word| word.contains('{')).for_each(|word| *word = word.replace('"', "'"));
    }
    words.push("*".to_owned());
    write_wrapped(f, &words)?;
    f.write_str("\n\n")
}

/// Displays the body of a game, in lines that only a long comment makes too wide.
pub struct Movetext<'a>(pub &'a [Item]);

impl fmt::Display for Movetext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_wrapped(f, &words(self.0, false))
    }
}

fn write_wrapped(f: &mut fmt::Formatter<'_>, words: &[String]) -> fmt::Result {
    let mut width = 0;
    for word in words {
        let length = word.chars().count();
        if width > 0 {
            let fits = width + 1 + length <= LINE_WIDTH;
            f.write_char(if fits { ' ' } else { '\n' })?;
            width = if fits { width + 1 } else { 0 };
        }
        f.write_str(word)?;
        width += length;
    }
    Ok(())
}

fn write_tag(f: &mut fmt::Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    let name = name.replace(|character: char| !character.is_alphanumeric(), "_");
    let (initial, rest) =
        name.split_at(name.chars().next().filter(|first| first.is_alphabetic()).map_or(0, char::len_utf8));
    write!(f, "[{}{rest} \"", if initial.is_empty() { "X".to_owned() } else { initial.to_ascii_uppercase() })?;
    let value =
        QUOTE_LIKE.iter().fold(value.to_owned(), |value, (character, spelling)| value.replace(*character, spelling));
    let mut characters = value.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' => f.write_str("\\\"")?,
            // The standard has no escape for a backslash, so it gets one only where it would be misread.
            '\\' if matches!(characters.peek(), None | Some('"' | '\\')) => f.write_str("\\\\")?,
            _ => f.write_char(if character.is_control() { ' ' } else { character })?,
        }
    }
    f.write_str("\"]\n")
}

/// The pieces between which a line may break. Comments in a row become one, since CheckerBoard shows only the last.
fn words(items: &[Item], is_variation: bool) -> Vec<String> {
    let mut all = Vec::with_capacity(items.len() + 1);
    for run in items.chunk_by(|first, second| first.as_comment().and(second.as_comment()).is_some()) {
        match &run[0] {
            Item::Move(written) => {
                let mut word = String::with_capacity(16);
                written.number.into_iter().try_for_each(|number| write!(word, "{number} ")).ok();
                all.push(word + &written.text + &written.strength);
            }
            Item::Comment(_) => {
                let text = run.iter().filter_map(Item::as_comment).collect::<Vec<_>>().join(" ");
                all.push(format!("{{{}}}", comment_text(text.trim(), is_variation)));
            }
            Item::Glyph(glyph) => all.push(format!("${glyph}")),
            Item::Setup { text, .. } => all.push(format!("/{text}/")),
            Item::Variation(line) => {
                let mut line = words(line, true);
                line.first_mut().into_iter().for_each(|first| first.insert(0, '('));
                line.last_mut().into_iter().for_each(|last| last.push(')'));
                all.append(&mut line);
            }
            Item::Error(_) | Item::Warning(_) => {}
        }
    }
    all
}

/// A comment cannot hold braces. Other readers also heed a result in it, and a round bracket that lacks its partner
/// or is inside a variation.
fn comment_text(text: &str, is_variation: bool) -> String {
    let (mut safe, mut open) = (Vec::new(), Vec::new());
    for character in text.chars() {
        let replacement = match character {
            '(' | '{' => {
                open.push(safe.len());
                '['
            }
            ')' | '}' => open.pop().filter(|_| !is_variation).map_or(']', |partner| {
                safe[partner] = '(';
                ')'
            }),
            _ if character.is_control() && character != '\n' => ' ',
            _ => character,
        };
        safe.push(replacement);
    }
    let is_edge = |character: char| character.is_whitespace() || "|[]".contains(character);
    let quote_result = |piece: &str| match piece.trim_end_matches(is_edge) {
        word @ ("*" | "1-0" | "0-1" | "1/2-1/2" | "2-0" | "0-2" | "1-1" | "0-0") => {
            format!("'{word}'{}", &piece[word.len()..])
        }
        _ => piece.to_owned(),
    };
    String::from_iter(safe).split_inclusive(is_edge).map(quote_result).collect::<String>().trim().to_owned()
}
