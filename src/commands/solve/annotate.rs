//! A report as PDN: the original record, with the verdict and the solution added.

use super::report::Report;
use super::words;
use crate::notation::pdn::{GameResult, Item, Record};
use crate::proof::Goal;

/// Begins each of our notes, so that solving the file again replaces them.
const MARK: &str = "Crownhead: ";
/// How the sentences of our notes start, after the name of any side. Other words are the user's, even after the mark.
const SENTENCES: [&str; 17] = [
    " to move wins.",
    " to move draws.",
    " to move loses.",
    " wins: ",
    "Unknown: the ",
    "Moves: ",
    "The key is ",
    "The key may ",
    "The stated result, ",
    "wrong: then ",
    "also wins by ",
    "also draws by ",
    "not settled: ",
    "From here, by the databases, ",
    "Draw: the position repeats.",
    "Draw: the same position has ",
    "Draw: 40 moves each ",
];

pub fn annotated(report: &Report) -> Record {
    let (mut record, problem) = (report.record.clone(), &report.problem);
    if let (GameResult::Unknown, Some(aim)) = (record.result(), report.solution.aim) {
        record = record
            .with_tag("Result", if aim.goal == Goal::Wins { GameResult::Win(aim.side) } else { GameResult::Draw });
    }
    remove_our_notes(&mut record.items);

    let (solution, places) = (solution(report), Vec::from_iter(move_places(&record.items).skip(problem.earlier_plies)));
    let Some(&first) = places.first() else {
        record.items.push(note(&summary(report)));
        record.items.extend(solution);
        return record;
    };
    let after_notes = |ply: usize| places.get(ply + 1).copied().unwrap_or(record.items.len());
    let mut additions = vec![(first, note(&summary(report)))];
    for slip in report.slips() {
        additions.push((after_notes(slip.ply), note(&format!("wrong: {}.", words::slip(report, &slip)))));
    }
    if problem.stated.played() == report.solution.line.played() {
        additions.extend(notes(report).enumerate().filter_map(|(ply, note)| Some((after_notes(ply), note?))));
    } else if !solution.is_empty() {
        additions.push((after_notes(0), Item::Variation(solution)));
    }
    additions.sort_by_key(|&(place, _)| place);
    for (place, item) in additions.into_iter().rev() {
        record.items.insert(place, item);
    }
    record
}

fn move_places(items: &[Item]) -> impl Iterator<Item = usize> {
    (0..items.len()).filter(|&place| matches!(items[place], Item::Move(_)))
}

/// Our solution goes too, unless the user has added to it.
fn remove_our_notes(items: &mut Vec<Item>) {
    items.retain_mut(|item| match item {
        Item::Comment(text) => {
            *text = others_words(text);
            !text.is_empty()
        }
        Item::Variation(line) => {
            let is_ours = line.last().and_then(Item::as_comment).is_some_and(|text| others_words(text) != *text);
            remove_our_notes(line);
            !is_ours || !line.iter().all(Item::is_bare_move)
        }
        _ => true,
    });
}

fn others_words(note: &str) -> String {
    let is_ours = |sentence: &&str| {
        let rest = ["Black", "White"].iter().find_map(|side| sentence.strip_prefix(side)).unwrap_or(sentence);
        SENTENCES.iter().any(|start| rest.starts_with(start))
    };
    let mut parts = note.split(MARK);
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let ours = part.split_inclusive(". ").take_while(is_ours).map(str::len).sum();
        kept.extend([if ours == 0 { MARK } else { "" }, &part[ours..]]);
    }
    kept.trim().to_owned()
}

fn summary(report: &Report) -> String {
    let start = report.problem.start();
    let value = |(mv, facts)| format!("{} {}", start.route(mv), words::bounded_value(facts, start.turn()));
    let moves = Vec::from_iter(report.moves().into_iter().map(value));
    let moves = (!moves.is_empty()).then(|| format!("Moves: {}.", moves.join("; ")));
    let parts = [Some(words::verdict(report)), moves, words::key(report), words::stated_result(report)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Our line, with its notes.
fn solution(report: &Report) -> Vec<Item> {
    let line = &report.solution.line;
    let moves = Item::line(line.start(), line.played(), report.problem.first_number);
    moves.into_iter().zip(notes(report)).flat_map(|(item, note)| [Some(item), note]).flatten().collect()
}

/// For each move of our line, a note if it has a dual or is the last.
fn notes(report: &Report) -> impl Iterator<Item = Option<Item>> {
    let (line, mut duals) = (&report.solution.line, report.duals().into_iter().peekable());
    (0..line.played().len()).map(move |ply| {
        let dual = duals.next_if(|&(place, _)| place == ply).zip(report.solution.aim);
        let dual = dual.map(|((_, others), aim)| format!("{}.", words::dual(&line.positions()[ply], aim, &others)));
        let ending = (ply + 1 == line.played().len()).then(|| words::ending(report));
        let text = dual.into_iter().chain(ending).collect::<Vec<_>>().join(" ");
        (!text.is_empty()).then(|| note(&text))
    })
}

fn note(text: &str) -> Item {
    Item::comment(&format!("{MARK}{text}"))
}
