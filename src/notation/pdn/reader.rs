//! Cutting a stream into games.

use std::io::{self, Read};

use super::context::next_token;
use super::draft::{Draft, Purpose, Stage};
use super::error::ErrorKind;
use super::list::layout;
use super::record::{Item, Record};
use super::token::Token;
use super::window::Window;

/// The games of a stream, in constant memory. It needs no `BufReader`, and takes UTF-8, UTF-16 and Windows-1252.
///
/// An `Err` means that the stream cannot be read, and is the last item. What is wrong with one game
/// shows when it is replayed.
pub struct Reader<R> {
    window: Window<R>,
    purpose: Purpose,
    /// Whether each line is a game; `None` until the text is looked at.
    is_list: Option<bool>,
    /// `None` after the last item.
    draft: Option<Draft>,
    games: u64,
}

impl<R: Read> Reader<R> {
    /// Reads nothing until the first game is asked for.
    pub fn new(input: R) -> Self {
        Self::with_purpose(input, Purpose::Games)
    }

    pub(crate) fn with_purpose(input: R, purpose: Purpose) -> Self {
        let is_list = (purpose == Purpose::Typed).then_some(false);
        Self { window: Window::new(input), purpose, is_list, draft: Some(Draft::new(purpose)), games: 0 }
    }

    fn read(&mut self) -> Option<Record> {
        while let Some(draft) = &mut self.draft {
            let (text, place) = self.window.ahead();
            let is_end = |draft: &Draft, token: &Token| draft.is_ended_by(token, place.gap, self.is_list == Some(true));
            let (mut rest, mut token) = next_token(text, place.gap, draft);
            // What would be only a title in the next game is no evidence of one.
            if is_end(draft, &token)
                && let title @ (_, Token::Prose) = next_token(text, place.gap, &Draft::new(self.purpose))
            {
                (rest, token) = title;
                draft.begin_heading(place.gap);
            }
            let record = if token == Token::End {
                // An error may have cut the game short.
                self.draft.take().filter(|draft| self.window.error.is_none() || draft.stage == Stage::Result)?.finish()
            } else if is_end(draft, &token) {
                draft.start_next(place.gap)
            } else {
                let length = text.len() - rest.len();
                let refused = draft.push(token, &text[..length], place);
                self.window.advance(length);
                refused
            };
            if record.is_some() {
                return record;
            }
        }
        None
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut doubt = None;
        if self.is_list.is_none() {
            let read = |text: &str, is_list| {
                Vec::from_iter(Reader { is_list: Some(is_list), ..Reader::new(text.as_bytes()) }.flatten())
            };
            let is_list;
            (is_list, doubt) = layout(self.window.ahead().0, self.purpose, read);
            self.is_list = Some(is_list);
        }
        let Some(mut record) = self.read() else { return self.window.error.take().map(Err) };
        record.items.splice(..0, doubt.map(|cause| Item::Warning(ErrorKind::Syntax.at(record.line, cause.to_owned()))));
        self.games += 1;
        Some(Ok(Record { number: self.games, ..record }))
    }
}
