//! A review as PDN: the original record, with scores and better lines added.

use super::review::{Line, Ply, Review};
use crate::notation::pdn::{Item, MoveNumber, Record, WrittenMove};

pub fn annotated(review: &Review) -> Record {
    let mut record = review.record.clone();
    if review.replay.fault.is_none() && record.tag("GameType").is_none() {
        record = record.with_tag("GameType", 21);
    }
    if review.best_play.is_some() && record.tag("Annotator").is_none() {
        record = record.with_tag("Annotator", concat!("Crownhead ", env!("CARGO_PKG_VERSION")));
    }

    let fault = review.replay.fault.iter().map(|fault| Item::comment(&format!("Error: {}", fault.cause)));
    let mut items: Vec<Item> = fault.collect();
    // Our variation waits until the record's own notes on the same move have passed.
    let mut waiting = Vec::new();
    if let Some(solution) = review.solution().filter(|solution| !solution.moves.is_empty()) {
        let verdict = Item::comment(&format!("{}.", solution.value.in_words()));
        let shown =
            review.plies.is_empty().then(|| Item::Variation(solution.to_items(review.first_number(solution.start))));
        waiting.extend([verdict].into_iter().chain(shown));
    }
    let mut plies = review.plies.iter().enumerate();
    for item in std::mem::take(&mut record.items) {
        if matches!(item, Item::Move(_) | Item::Setup { .. }) {
            items.append(&mut waiting);
        }
        match item {
            Item::Move(written) => match plies.next() {
                Some((index, ply)) => {
                    items.push(Item::Move(tidied(written, ply)));
                    items.extend(remark(ply, review.losing_ply == Some(index)));
                    waiting.extend(ply.mistake.iter().map(|mistake| variation(&mistake.better, ply.number)));
                }
                None => items.push(Item::Move(written)),
            },
            other => items.push(other),
        }
    }
    items.append(&mut waiting);
    record.items = items;
    record
}

/// The move with its number, its right separators, and our mark if it had none.
fn tidied(written: WrittenMove, ply: &Ply) -> WrittenMove {
    // Letter squares stay, since they also tell how to read the variations.
    let has_numbers = written.text.starts_with(|first: char| first.is_ascii_digit());
    WrittenMove {
        number: Some(ply.number),
        text: if has_numbers { ply.before.route(ply.mv).to_string() } else { written.text },
        strength: if written.strength.is_empty() { ply.mark().to_owned() } else { written.strength },
        line: written.line,
    }
}

fn remark(ply: &Ply, lost_the_game: bool) -> Option<Item> {
    let value = ply.value?;
    Some(Item::Comment(match &ply.mistake {
        Some(mistake) if lost_the_game => format!("{value}. The {} that lost the game.", mistake.severity.name()),
        Some(mistake) => format!("{value}. A {}.", mistake.severity.name()),
        None => value.to_string(),
    }))
}

fn variation(line: &Line, first: MoveNumber) -> Item {
    let mut items = line.to_items(first);
    items.push(Item::Comment(line.value.to_string()));
    Item::Variation(items)
}
