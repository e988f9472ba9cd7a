//! Quoting users' text in error messages.

use std::fmt::{self, Write};

/// Displays text in quotes, on one line, and cut short if it is long.
pub(crate) struct Excerpt<'a>(pub &'a str);

const MAX_CHARACTERS: usize = 60;

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('\'')?;
        let mut characters = self.0.chars();
        for character in characters.by_ref().take(MAX_CHARACTERS) {
            if character.is_control() || (character.is_whitespace() && character != ' ') {
                write!(f, "{}", character.escape_default())?;
            } else {
                f.write_char(character)?;
            }
        }
        f.write_str(if characters.next().is_some() { "...'" } else { "'" })
    }
}
