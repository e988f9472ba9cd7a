//! Showing users' text, so that it stays text.

use std::fmt::{self, Display, Write};

/// Displays on one line, with an escape such as `\u{1b}` for each character that a terminal would obey.
pub(crate) struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    /// `{:#}` is passed on, so that an error shows its causes.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = if f.alternate() { format!("{:#}", self.0) } else { self.0.to_string() };
        text.chars().try_for_each(|character| {
            let changes_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if character.is_control() || changes_direction || (character.is_whitespace() && character != ' ') {
                write!(f, "{}", character.escape_default())
            } else {
                f.write_char(character)
            }
        })
    }
}

/// Displays text as [`Printable`] does, in quotes, and cut short if it is long.
pub(crate) struct Excerpt<'a>(pub &'a str);

impl Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARACTERS: usize = 60;
        match self.0.char_indices().nth(MAX_CHARACTERS) {
            Some((end, _)) => write!(f, "'{}...'", Printable(&self.0[..end])),
            None => write!(f, "'{}'", Printable(self.0)),
        }
    }
}
