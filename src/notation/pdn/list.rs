//! Telling a list, with a game on each line, from games that run over several lines.

use super::draft::Purpose;
use super::record::{Item, Record};

const SAMPLE_LINES: usize = 200;

/// Whether `text` is a list, and what to say if that is in doubt. The way of reading with more legal moves wins.
pub fn layout(text: &str, purpose: Purpose, read: fn(&str, bool) -> Vec<Record>) -> (bool, Option<&'static str>) {
    let sample = String::from_iter(text.split_inclusive('\n').take(SAMPLE_LINES));
    let (games, lines) = (read(&sample, false), read(&sample, true));
    if lines.len() == games.len() || !most_are_openings(&lines) {
        return (false, None);
    }
    let [as_games, as_lines] = [&games, &lines].map(|records| records.iter().map(plies).sum::<usize>());
    // A star at the end of a line may end a game, or mark a forced move.
    let has_star = lines.iter().any(|line| matches!(line.items.last(), Some(Item::Glyph(_))));
    let is_open = as_games == as_lines && (has_star || games.iter().any(|game| game.terminator.is_none()));
    match purpose {
        Purpose::Openings if as_lines > as_games => (true, None),
        Purpose::Openings if is_open => {
            (true, Some("each line is taken as an opening of its own; to have one game, end it with *"))
        }
        _ if as_lines > as_games && are_alike(&lines, as_lines - as_games) => {
            (true, Some("each line is taken as a game of its own, since they are not one game"))
        }
        _ if is_open => {
            (false, Some("the lines are taken as one game; to have a game on each, end each with a space and *"))
        }
        _ => (false, None),
    }
}

fn plies(record: &Record) -> usize {
    record.replay().parts.iter().map(|part| part.played().len()).sum()
}

fn most_are_openings(lines: &[Record]) -> bool {
    2 * lines.iter().filter(|line| line.moves().next().is_none() || plies(line) > 0).count() > lines.len()
}

/// Otherwise they are more likely a game with a labelled note, or with one wrong move.
fn are_alike(lines: &[Record], gained_plies: usize) -> bool {
    let is_labelled = |line: &Record| line.items.first().is_some_and(|item| item.as_comment().is_some());
    let lengths = Vec::from_iter(lines.iter().map(plies).filter(|&length| length > 0));
    (is_labelled(&lines[0]) || !lines.iter().any(is_labelled))
        && (gained_plies > 1 || lengths.iter().min() == lengths.iter().max())
}
