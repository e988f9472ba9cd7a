//! Telling a title, a caption or a footer from the moves around it.

use super::token::{Token, is_space, starts_fen, starts_tag, token};

/// A title may name an opening by this many moves.
const MOST_MOVES: usize = 3;
/// More than enough to know what a line is.
const MOST_TOKENS: usize = 200;

/// The start of `input` that is prose: its first line, or a label before the moves, tags or FEN on that line.
pub fn title(input: &str) -> Option<&str> {
    let whole_line = || {
        let line = input.split('\n').next()?;
        let mut starts = line.char_indices().map(|(index, _)| index).skip(1);
        Some(&line[..starts.find(|&index| starts_fen(&line[..index], &line[index..])).unwrap_or(line.len())])
    };
    let (mut rest, mut has_word, mut moves) = (input, false, 0);
    // Where the first move starts, with its number, and whether words came before it.
    let (mut label_end, mut is_labelled) = (0, false);
    for _ in 0..MOST_TOKENS {
        let (after, token) = token(rest);
        match token {
            Token::Move(_) => moves += 1,
            Token::Tag(name, _) if moves > 0 && name.eq_ignore_ascii_case("FEN") => {
                return is_labelled.then(|| &input[..label_end]);
            }
            Token::Tag(..) | Token::BrokenTag(_) | Token::Comment(_) | Token::UnclosedComment(_) | Token::Setup(_)
                if moves == 0 && !rest.starts_with('%') =>
            {
                return has_word.then(|| &input[..input.len() - rest.len()]);
            }
            Token::Word(_) if moves == 0 => {
                (has_word, is_labelled, label_end) = (true, true, input.len() - after.len())
            }
            Token::Close if moves == 0 => label_end = input.len() - after.len(),
            Token::Word(_) => has_word = true,
            _ => {}
        }
        let next = after.trim_start_matches(is_space);
        if moves > MOST_MOVES || next.is_empty() || after[..after.len() - next.len()].contains('\n') {
            rest = next;
            break;
        }
        rest = next;
    }
    let heads_tags = moves <= MOST_MOVES && starts_tag(rest);
    match (has_word, is_labelled) {
        (true, _) if heads_tags => whole_line(),
        (_, true) if moves < 2 => whole_line(),
        (_, true) => Some(&input[..label_end]),
        _ => None,
    }
}
