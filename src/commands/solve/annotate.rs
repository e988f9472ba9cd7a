//! A report as PDN: the original record, with the verdict and the solution added.

use super::report::Report;
use super::words;
use crate::notation::pdn::{GameResult, Item, Record};
use crate::proof::Goal;
use crate::rules::Game;

/// Enclose each of our notes, so that solving the file again replaces them and no other words.
const START: &str = "<Crownhead: ";
const END: char = '>';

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
    let is_ours = problem.stated.played() == report.solution.line.played();
    let notes = notes(report, &problem.stated, is_ours).enumerate();
    additions.extend(notes.filter_map(|(ply, note)| Some((after_notes(ply), note?))));
    if !is_ours && !solution.is_empty() {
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
    let mut parts = note.split(START);
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        kept.extend(part.split_once(END).map_or([START, part], |(_, after)| ["", after.trim_start()]));
    }
    kept.trim().to_owned()
}

fn summary(report: &Report) -> String {
    let start = report.problem.start();
    let value = |(mv, facts)| format!("{} {}", start.route(mv), words::bounded_value(facts, start.turn()));
    let moves = Vec::from_iter(report.moves().into_iter().map(value));
    let moves = (!moves.is_empty()).then(|| format!("Moves: {}.", moves.join("; ")));
    let parts =
        [Some(words::verdict(report)), words::length(report), moves, words::key(report), words::stated_result(report)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Our line, with its notes.
fn solution(report: &Report) -> Vec<Item> {
    let line = &report.solution.line;
    let moves = Item::line(line.start(), line.played(), report.problem.first_number);
    moves.into_iter().zip(notes(report, line, true)).flat_map(|(item, note)| [Some(item), note]).flatten().collect()
}

/// For each move of `line`, a note if it is a star, has a dual, or is the last of our own line.
fn notes<'a>(report: &'a Report, line: &'a Game, is_ours: bool) -> impl Iterator<Item = Option<Item>> + use<'a> {
    let (judged, duals) = report.judged();
    let aim = report.solution.aim.filter(|_| judged.played() == line.played());
    (0..line.played().len()).map(move |ply| {
        let star = aim.filter(|_| duals.stars.contains(&ply)).map(words::star);
        let dual = duals.places.iter().find(|&&(place, _)| place == ply).zip(aim);
        let dual = dual.map(|((_, others), aim)| words::dual(&line.positions()[ply], aim, others));
        let ending = (is_ours && ply + 1 == line.played().len()).then(|| words::ending(report));
        let text = Vec::from_iter(star.or(dual).map(|words| words + ".").into_iter().chain(ending)).join(" ");
        (!text.is_empty()).then(|| note(&text))
    })
}

fn note(text: &str) -> Item {
    Item::comment(&format!("{START}{text}{END}"))
}
