//! What a token means where it stands: prose, a note to the end of the line, a star, or a move such as `1115`.

use super::draft::{Draft, Stage};
use super::record::MoveNumber;
use super::token::{Token, is_space, starts_tag, token, word};
use super::window::Gap;
use super::words::{is_opening_move, line_tokens};

/// The numeric annotation glyph for "the only move".
const FORCED_MOVE: u32 = 7;
/// A title may name an opening by this many moves.
const MOST_NAMED_MOVES: usize = 3;

/// The text after the first token, and that token as the next of `draft`.
pub fn next_token<'a>(text: &'a str, gap: Gap, draft: &Draft) -> (&'a str, Token<'a>) {
    let (rest, token) = token(text);
    let written = &text[..text.len() - rest.len()];
    let is_outside = matches!(draft.stage, Stage::Before | Stage::Result);
    let starts_prose = match &token {
        Token::Result if written == "*" && draft.touches_move(gap) && !ends_game(rest) => {
            return (rest, Token::Glyph(FORCED_MOVE));
        }
        Token::Word | Token::Punctuation if starts_line_note(text, gap, draft) => {
            let (note, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
            return (rest, Token::Comment(&note[1..]));
        }
        Token::Word => match compact_move(text, draft) {
            Some(found) => return found,
            None => !draft.is_in_brackets() && !draft.touches_move(gap),
        },
        Token::Tag(..) if draft.is_in_brackets() && gap < Gap::NewLine && !starts_tag(text) => return word(text),
        // `[Black resigned]` is a remark, unless it stands with other tags.
        Token::Tag(name, _) if draft.stage >= Stage::Moves && text.starts_with('[') && !starts_tag(text) => {
            !matches!(*name, "Event" | "FEN") && !rest.trim_start().starts_with('[')
        }
        Token::Move(_) | Token::Result if gap >= Gap::NewLine && is_between_tags(text, draft) => true,
        Token::Move(_) => is_outside && !is_play(text, "", draft),
        Token::NoteMark => gap >= Gap::NewLine && !draft.is_in_brackets(),
        // `(A) 15-19` starts a note.
        Token::Open if gap >= Gap::NewLine && !draft.is_in_brackets() && !is_outside => {
            matches!(rest.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b')', b' ' | b'\t', ..])
        }
        Token::Open => is_outside,
        _ => false,
    };
    if starts_prose { (after_prose(text, gap, draft), Token::Prose) } else { (rest, token) }
}

/// Whether this line breaks into a game's tags, as `1-0 in the match` and `3-1` do. A result alone is a whole game.
fn is_between_tags(text: &str, draft: &Draft) -> bool {
    let is_remark = || match line_tokens(text).nth(1) {
        Some((_, next, _)) => next == Token::Word,
        None => matches!(token(text).1, Token::Move(_)),
    };
    let next_line = || text.split_once('\n').unwrap_or_default().1.trim_start_matches([' ', '\t']);
    draft.stage == Stage::Tags && is_remark() && draft.awaits(&token(next_line()).1)
}

/// Prose runs on to the end of its line, or to what is plainly PDN.
fn after_prose<'a>(text: &'a str, gap: Gap, draft: &Draft) -> &'a str {
    let is_aside = draft.is_aside(gap);
    let (mut end, mut depth) = (text, 0_usize);
    for (start, token, rest) in line_tokens(text) {
        let label = &text[..text.len() - end.len()];
        let is_pdn = match token {
            Token::Tag(..) | Token::BrokenTag | Token::Comment(_) | Token::UnclosedComment(_) | Token::Setup(_) => true,
            Token::Word => start.starts_with('%'),
            Token::Open => !is_aside,
            Token::Result => {
                draft.has_body() && matches!(line_tokens(rest).next(), None | Some((_, Token::Comment(_), _)))
            }
            Token::Number(_) if !start[..start.len() - rest.len()].contains('.') => {
                !is_aside && !label.contains(char::is_alphanumeric)
            }
            Token::Number(_) if !matches!(line_tokens(rest).next(), Some((_, Token::Move(_), _))) => false,
            Token::Number(_) | Token::Move(_) => depth == 0 && (!is_aside || is_play(start, label, draft)),
            _ => false,
        };
        if is_pdn && !label.is_empty() {
            break;
        }
        depth = (depth + usize::from(token == Token::Open)).saturating_sub((token == Token::Close).into());
        end = rest;
    }
    end
}

/// Whether the moves at the start of `text` are played, as in `Game 1: 11-15 23-19`, and not just named in a title.
fn is_play(text: &str, label: &str, draft: &Draft) -> bool {
    let (mut moves, mut is_numbered, mut end) = (0, false, text);
    let mut is_sentence = false;
    for (start, token, rest) in line_tokens(text).take(10 * MOST_NAMED_MOVES) {
        match token {
            Token::Move(_) => moves += 1,
            Token::Number(_) => is_numbered = true,
            Token::Word if start.len() < end.len() && !start.starts_with(['%', '#']) => {
                is_sentence = start.starts_with(char::is_lowercase) && !label.ends_with(':');
                break;
            }
            Token::Open | Token::Punctuation if label.is_empty() => return true,
            _ => {}
        }
        end = rest;
    }
    let heads_tags = !draft.has_fen() && starts_tag(end.trim_start());
    match label {
        _ if moves > MOST_NAMED_MOVES => true,
        "" => !is_sentence || moves > 1,
        _ => !is_sentence && !heads_tags && (moves > 1 || is_numbered || draft.has_fen() && draft.stage == Stage::Tags),
    }
}

/// `;` also stands between moves, and `#` before a problem's number.
fn starts_line_note(text: &str, gap: Gap, draft: &Draft) -> bool {
    let next = || line_tokens(&text[1..]).next();
    match text.as_bytes()[0] {
        b'%' => !draft.has_words_in_brackets(),
        b';' if gap >= Gap::NewLine => true,
        _ if draft.is_in_brackets() => false,
        b';' => match next() {
            Some((start, Token::Word, _)) => !starts_with_digit(start),
            Some((start, Token::Move(_), _)) => gap == Gap::Space && !is_play(start, "", draft),
            Some((_, Token::Open | Token::Punctuation, rest)) => {
                gap == Gap::Space && rest.starts_with(char::is_alphabetic)
            }
            _ => false,
        },
        b'#' => !starts_with_digit(&text[1..]) || matches!(next(), Some((_, Token::Move(_), _))),
        _ => false,
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

/// Books star a forced move, `11-15*`, so that asterisk ends a game only before the end or the next one.
fn ends_game(text: &str) -> bool {
    let next = text.trim_start_matches(is_space);
    match token(next).1 {
        Token::End | Token::Tag(..) => true,
        Token::Number(MoveNumber { number: 1, is_reply: false }) => next.len() < text.len(),
        Token::Move(mv) => is_opening_move(&mv) && text[..text.len() - next.len()].matches('\n').count() > 1,
        _ => false,
    }
}

/// `1115` for `11-15`. Years and page numbers look alike, so a game's first such move must be a likely one.
fn compact_move<'a>(text: &'a str, draft: &Draft) -> Option<(&'a str, Token<'a>)> {
    let rest = text.trim_start_matches(|next: char| next.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let ends_word = rest.chars().next().is_none_or(|next| is_space(next) || ",;.!?*{()".contains(next));
    let is_label = || match line_tokens(rest).next() {
        Some((next, Token::Word | Token::Tag(..), _)) => !starts_with_digit(next),
        _ => false,
    };
    let split = |length: usize| -> Option<(u8, u8)> {
        let (from, to) = digits.split_at_checked(length).filter(|(_, to)| to.len() <= 2)?;
        Some((from.parse().ok()?, to.parse().ok()?))
            .filter(|(from, to)| (1..=32).contains(from) && (1..=32).contains(to))
    };
    let near = [1, 2]
        .into_iter()
        .filter_map(split)
        .filter(|_| ends_word)
        .find(|&(from, to)| matches!(from.abs_diff(to), 3..=5 | 7 | 9));
    let (from, to) = near.or_else(|| split(2).filter(|_| ends_word && digits.len() == 4 && draft.is_compact))?;
    let mv = format!("{from}{}{to}", if (3..=5).contains(&from.abs_diff(to)) { '-' } else { 'x' });
    let is_likely = || digits.len() > 2 && !draft.is_in_brackets() && (draft.has_body() || is_opening_move(&mv));
    (draft.is_compact && draft.has_body() || is_likely() && !is_label()).then_some((rest, Token::Move(mv)))
}
