//! Writing PDN 3.0, so that no text can pass for anything but text.

use std::fmt::{self, Write};

use super::{GameResult, Item, Record};

const LINE_WIDTH: usize = 80;

/// Ends with a blank line, so that games can follow one another.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The standard ends every game with an asterisk, so the result must be in its tag.
        let mut result = Some(self.result()).filter(|&result| result != GameResult::Unknown);
        for tag in &self.tags {
            let known = result.take_if(|_| tag.name.eq_ignore_ascii_case("Result"));
            match known.filter(|_| matches!(tag.value.trim(), "" | "*" | "?")) {
                Some(result) => write_tag(f, &tag.name, &result.to_string())?,
                None => write_tag(f, &tag.name, &tag.value)?,
            }
        }
        if let Some(result) = result {
            write_tag(f, "Result", &result.to_string())?;
        }

        let movetext = Movetext(&self.items).to_string();
        let last_line = movetext.rsplit('\n').next().unwrap_or_default();
        let space = match last_line.chars().count() {
            0 => "",
            width if width + 2 <= LINE_WIDTH => " ",
            _ => "\n",
        };
        write!(f, "{movetext}{space}*\n\n")
    }
}

/// Displays the body of a game, in lines that only a long comment makes too wide.
pub struct Movetext<'a>(pub &'a [Item]);

impl fmt::Display for Movetext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        push_words(self.0, &mut words);
        let mut width = 0;
        for word in &words {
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
}

fn write_tag(f: &mut fmt::Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    let (initial, rest) = name.split_at_checked(1).unwrap_or(("", name));
    write!(f, "[{}{rest} \"", initial.to_ascii_uppercase())?;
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

/// Adds the pieces between which a line may break.
fn push_words(items: &[Item], words: &mut Vec<String>) {
    let mut follows_move = false;
    for item in items {
        match item {
            Item::Move(written) => {
                words.push(match written.number.filter(|number| !(number.is_reply && follows_move)) {
                    Some(number) => format!("{number} {}{}", written.text, written.strength),
                    None => format!("{}{}", written.text, written.strength),
                })
            }
            Item::Comment(text) => words.push(format!("{{{}}}", comment_text(text))),
            Item::Glyph(glyph) => words.push(format!("${glyph}")),
            Item::Setup { text, .. } => words.push(format!("/{text}/")),
            Item::Variation(line) => {
                let first = words.len();
                push_words(line, words);
                if let Some(last) = words.len().checked_sub(1).filter(|&last| last >= first) {
                    words[first].insert(0, '(');
                    words[last].push(')');
                }
            }
            Item::Fault { .. } => {}
        }
        follows_move = matches!(item, Item::Move(_));
    }
}

/// A comment cannot hold its closing brace, and an opening one after a tag looks like a comment left open.
fn comment_text(text: &str) -> String {
    let keeps_open_brace = !text.contains('}') && !text.contains('[');
    let safe = |character: char| match character {
        '{' if !keeps_open_brace => '(',
        '}' => ')',
        _ if character.is_control() && character != '\n' => ' ',
        _ => character,
    };
    text.chars().map(safe).collect()
}
