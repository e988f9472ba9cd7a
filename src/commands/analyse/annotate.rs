//! A review as PDN: the original record, with scores and better lines added.
//!
//! CheckerBoard shows only the last note of a move, and none before the first move. So each move ends with one
//! comment: what we have to say, a copy of the notes that would be hidden, a bar, and the record's own last words.

use std::mem;

use super::review::{Branch, Line, Ply, Review};
use super::value::Value;
use super::words;
use crate::book::openings;
use crate::notation::pdn::{Item, MoveNumber, Movetext, Record};

const ENGINE: &str = concat!("Crownhead ", env!("CARGO_PKG_VERSION"));
/// Says how the scores were found.
const METHOD_TAG: &str = "AnalysisEngine";
/// Where the main line is our solution, the position that it ends in.
const SOLUTION_TAG: &str = "SolutionEnd";
/// Ends the verdict on a move whose mark is the record's own.
const AS_MARKED: &str = ", as marked";

pub fn annotated(review: &Review, method: &str) -> Record {
    let mut record = review.record.standardised();
    let is_reported = record.items.first().and_then(Item::as_comment).is_some_and(|text| text.starts_with("Error: "));
    if let Some(fault) = review.replay.fault.as_ref().filter(|_| !is_reported) {
        record.items.insert(0, Item::comment(&format!("Error: {}", fault.cause)));
    }
    if review.best_play.is_none() {
        return record;
    }
    record = review.replay.parts.iter().take(1).fold(record, openings::tagged);
    if record.tag("Annotator").is_none() {
        record = record.with_tag("Annotator", ENGINE);
    }
    record = record.with_tag(METHOD_TAG, format!("{ENGINE}, {method}"));

    let first_number = review.replay.first_number;
    let solution = review.solution().filter(|solution| !solution.moves.is_empty());
    let mut turns = turns(mem::take(&mut record.items));
    let mut opening = String::new();
    if let Some(solution) = solution {
        opening = format!(" {}.", solution.verdict());
        if review.main.plies.is_empty() {
            turns.extend(solution.to_items(first_number).into_iter().map(|item| vec![item]));
            record = record.with_tag(SOLUTION_TAG, solution.end());
        } else {
            opening = format!(" From the start:{opening} Solution: {}.", solution.to_text(first_number));
        }
    }
    record.items = annotate_line(turns, &review.main, Role::Main { losing_ply: review.losing_ply, opening });
    record
}

enum Role {
    /// Every move gets its score, and the first also `opening`.
    Main { losing_ply: Option<usize>, opening: String },
    /// Only the last move gets its score, and those of which there is more to say.
    Variation,
}

fn annotate_line(turns: Vec<Vec<Item>>, branch: &Branch, mut role: Role) -> Vec<Item> {
    let (mut plies, mut variations) =
        (branch.plies.iter().enumerate(), branch.plies.iter().flat_map(|ply| &ply.variations));
    let (mut items, mut hidden) = (Vec::new(), Vec::new());
    for mut turn in turns {
        let is_move = matches!(turn[0], Item::Move(_));
        if is_move {
            turn[1..].sort_by_key(|item| !matches!(item, Item::Glyph(_)));
        }
        let own = turn.iter().rposition(|item| !is_move || item.as_comment().is_none()).map_or(0, |last| last + 1);
        hidden.extend(turn[..own].iter().filter(|item| matches!(item, Item::Comment(_) | Item::Variation(_))).cloned());
        for item in &mut turn {
            if let Item::Variation(line) = item
                && let Some(variation) = variations.next()
            {
                *line = annotate_line(self::turns(mem::take(line)), variation, Role::Variation);
            }
        }
        let ply = if is_move { plies.next().filter(|(_, ply)| ply.value.is_some()) } else { None };
        let (mut remark, mut better) = (String::new(), None);
        if let (Some((index, ply)), Item::Move(written)) = (ply, &mut turn[0]) {
            let is_marked = !written.strength.is_empty();
            written.strength += if is_marked { "" } else { ply.mark() };
            remark = self::remark(
                ply,
                matches!(role, Role::Main { losing_ply, .. } if losing_ply == Some(index)),
                is_marked,
            );
            better = ply.mistake.as_ref().map(|mistake| variation(&mistake.better, ply.number));
        }
        match &mut role {
            _ if !is_move => {}
            Role::Main { opening, .. } => {
                remark += if remark.is_empty() && !opening.is_empty() { "Solution." } else { "" };
                remark += &mem::take(opening);
                let hidden = Movetext(&mem::take(&mut hidden)).to_string().replace('\n', " ").replace('|', "/");
                if !remark.is_empty() && !hidden.is_empty() {
                    remark += &format!(" Notes: {hidden}");
                }
                let is_bare = !remark.contains(". ") && own == turn.len();
                let note = if is_bare { remark.trim_end_matches('.').to_owned() } else { format!("{remark} |") };
                turn.splice(own..own, better.into_iter().chain((!remark.is_empty()).then_some(Item::Comment(note))));
            }
            // The bar tells even a bare score from a verdict of the record's own.
            Role::Variation if remark.contains(". ") || (!remark.is_empty() && plies.len() == 0) => {
                turn.splice(own..own, better.into_iter().chain([Item::Comment(remark + " |")]));
            }
            Role::Variation => {}
        }
        items.append(&mut turn);
    }
    items
}

/// Each move or set-up with the notes on it, after any notes that come before them all.
fn turns(items: Vec<Item>) -> Vec<Vec<Item>> {
    items.chunk_by(|_, next| !matches!(next, Item::Move(_) | Item::Setup { .. })).map(<[Item]>::to_vec).collect()
}

fn remark(ply: &Ply, lost_the_game: bool, is_marked: bool) -> String {
    let mut sentences = vec![format!("{}.", ply.value.map(|value| value.to_string()).unwrap_or_default())];
    if let Some(mistake) = &ply.mistake {
        let name = mistake.severity;
        let verdict = if lost_the_game { format!("The {name} that lost the game") } else { format!("A {name}") };
        sentences.push(format!("{verdict}{}.", if is_marked { AS_MARKED } else { "" }));
        sentences.extend(words::grounds(ply, mistake));
    }
    [sentences, words::remarks(ply)].concat().join(" ")
}

fn variation(line: &Line, first: MoveNumber) -> Item {
    let mut items = line.to_items(first);
    items.push(Item::Comment(line.value.to_string()));
    Item::Variation(items)
}

/// The record as it was before an earlier analysis, so that scores do not pile up.
pub fn without_analysis(mut record: Record) -> Record {
    // Release 0.1.0 wrote no method, and put its remark first and with no bar.
    let is_old = record.tag(METHOD_TAG).is_none();
    if is_old && !record.tag("Annotator").is_some_and(|name| name.starts_with("Crownhead ")) {
        return record;
    }
    let end = || Some(record.to_game().ok()?.position().to_string());
    let is_solution = record.tag(SOLUTION_TAG).is_some_and(|stated| end().is_some_and(|end| end == stated));
    record.tags.retain(|tag| tag.name != SOLUTION_TAG);
    let mut turns = turns(mem::take(&mut record.items));
    for turn in &mut turns {
        match turn.first() {
            Some(Item::Move(_)) => remove_note(turn, is_old, true),
            _ if is_old && record.tag("FEN").is_some() => remove_old_solution(turn),
            _ => {}
        }
        remove_from_variations(turn);
    }
    // A solution that someone has annotated since is theirs.
    if is_solution && turns.iter().all(|turn| turn.len() == 1 || !matches!(turn[0], Item::Move(_))) {
        turns.retain(|turn| !matches!(turn[0], Item::Move(_)));
    }
    record.items = turns.concat();
    record
}

fn remove_from_variations(turn: &mut [Item]) {
    for item in turn {
        if let Item::Variation(line) = item {
            let mut turns = turns(mem::take(line));
            for turn in &mut turns {
                if matches!(turn[0], Item::Move(_)) {
                    remove_note(turn, false, false);
                }
                remove_from_variations(turn);
            }
            *line = turns.concat();
        }
    }
}

fn remove_note(turn: &mut Vec<Item>, is_old: bool, may_be_bare: bool) {
    let parts = |index: usize| {
        let text = turn.get(index)?.as_comment()?;
        let (remark, own) = text.split_once('|').unwrap_or((text, ""));
        let (score, rest) = remark.split_once(". ").unwrap_or((remark, ""));
        let is_bare = may_be_bare && rest.is_empty();
        let is_ours = (is_score(score) || score == "Solution") && (is_bare || is_old || text.contains('|'));
        is_ours.then(|| (index, rest.to_owned(), own.to_owned()))
    };
    let Some((index, rest, own)) = (if is_old { parts(1) } else { (0..turn.len()).rev().find_map(parts) }) else {
        return;
    };
    turn.splice(index..=index, (!own.trim().is_empty()).then(|| Item::comment(&own)));
    if ["A mistake", "A blunder", "The mistake", "The blunder"].iter().any(|verdict| rest.starts_with(verdict)) {
        remove_better_line(turn, &rest, is_old);
        let verdict = rest.split('.').next().unwrap_or_default();
        if let Item::Move(written) = &mut turn[0]
            && written.strength == if verdict.contains("blunder") { "??" } else { "?" }
            && !verdict.ends_with(AS_MARKED)
        {
            written.strength.clear();
        }
    }
}

/// A line to which the user has added a note, a mark or a move stays, without its score.
fn remove_better_line(turn: &mut Vec<Item>, remark: &str, is_old: bool) {
    let has_score = |line: &[Item]| line.last().and_then(Item::as_comment).is_some_and(is_score);
    let Some(index) = turn.iter().rposition(|item| matches!(item, Item::Variation(line) if has_score(line))) else {
        return;
    };
    if let Item::Variation(line) = &mut turn[index] {
        line.pop();
        // Other programs number the moves in their own way.
        let mut quoted = remark.split([' ', '.']);
        let is_quoted = |item: &Item| matches!(item, Item::Move(written) if quoted.any(|word| word == written.text));
        if line.iter().all(Item::is_bare_move) && (is_old || line.iter().all(is_quoted)) {
            turn.remove(index);
        }
    }
}

fn remove_old_solution(notes: &mut Vec<Item>) {
    let is_verdict = |text: &str| ["Black ", "White ", "The position is level"].iter().any(|s| text.starts_with(s));
    let index = notes.len() - 1 - usize::from(notes.len() > 1 && matches!(notes.last(), Some(Item::Variation(_))));
    if notes[index].as_comment().is_some_and(|text| is_verdict(text) && text.ends_with('.')) {
        notes.truncate(index);
    }
}

/// Whether a `Value` displays like this.
fn is_score(text: &str) -> bool {
    match text.split(' ').collect::<Vec<_>>()[..] {
        [lead] => lead.contains('.') && lead.parse::<f64>().is_ok(),
        ["Black" | "White", "wins", "in", moves] => moves.parse::<u32>().is_ok(),
        ["Black" | "White", "wins"] | ["Black" | "White", "has", "won"] | ["proven", "draw"] => true,
        _ => text == Value::TooLate.to_string(),
    }
}
