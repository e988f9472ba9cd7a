//! A review as text for a terminal.

use std::io::{self, Write};

use super::review::{Ply, Review};
use crate::notation::Printable;
use crate::notation::pdn::{GameResult, Movetext};
use crate::rules::{Color, Game};

pub fn write(out: &mut dyn Write, review: &Review, is_first: bool) -> io::Result<()> {
    if is_first {
        writeln!(out, "Scores are in men, and positive when Black leads.")?;
    }
    writeln!(out, "\n{}", Printable(heading(review)))?;
    if let Some(start) = review.start().filter(|_| review.solution().is_some()) {
        writeln!(out, "Position: {start}, {} to move", start.turn())?;
    }
    for ply in &review.plies {
        write_ply(out, ply)?;
    }
    if let Some(solution) = review.solution().filter(|solution| !solution.moves.is_empty()) {
        let items = solution.to_items(review.replay.first_number);
        writeln!(out, "{}. Solution:\n{}", solution.value.in_words(), Movetext(&items))?;
    }
    conclusions(review).iter().try_for_each(|sentence| writeln!(out, "{sentence}"))
}

pub fn heading(review: &Review) -> String {
    let title = Some(review.record.title()).filter(|title| !title.is_empty()).map(|title| format!(": {title}"));
    let result = Some(review.record.result()).filter(|&result| result != GameResult::Unknown);
    let result = result.map(|result| format!(" ({result})"));
    format!("Game {}{}{}", review.record.number, title.unwrap_or_default(), result.unwrap_or_default())
}

fn write_ply(out: &mut dyn Write, ply: &Ply) -> io::Result<()> {
    let text = format!("{}{}", ply.before.route(ply.mv), ply.mark());
    let value = ply.value.map(|value| value.to_string()).unwrap_or_default();
    let number = ply.number.to_string();
    let indent = 3usize.saturating_sub(number.trim_end_matches('.').len());
    write!(out, "{:indent$}{number:width$} {text:<12} {value:>5}", "", width = 6 - indent)?;
    if let Some(mistake) = &ply.mistake {
        let (better, severity) = (&mistake.better, mistake.severity.name());
        let line = Movetext(&better.to_items(ply.number)).to_string().replace('\n', " ");
        write!(out, "  {}'s {severity}. Better ({}): {line}", ply.side(), better.value)?;
    }
    writeln!(out)
}

/// What there is to say about the game as a whole.
pub fn conclusions(review: &Review) -> Vec<String> {
    let mut sentences = Vec::new();
    match (&review.replay.fault, review.replay.parts.last().and_then(Game::outcome)) {
        (Some(fault), _) => sentences.push(format!("Stopped at line {}: {}", fault.line, fault.cause)),
        (None, Some(outcome)) => sentences.push(format!("{outcome}.")),
        (None, None) if review.plies.is_empty() && review.solution().is_none() => {
            sentences.push("The game has no moves.".to_owned());
        }
        (None, None) => {}
    }
    if review.best_play.is_none() || review.plies.is_empty() {
        return sentences;
    }
    let mistakes = |side| review.plies.iter().filter(|ply| ply.side() == side && ply.mistake.is_some()).count();
    sentences.push(format!("Mistakes: Black {}, White {}.", mistakes(Color::Black), mistakes(Color::White)));
    match (review.losing_ply.map(|index| &review.plies[index]), review.record.result()) {
        (Some(ply), _) => sentences.push(format!("{} lost the game with {ply}", ply.side())),
        (None, GameResult::Win(_)) if review.solution().is_none() && review.replay.fault.is_none() => {
            sentences.push("The search found no move that lost the game.".to_owned());
        }
        (None, _) => {}
    }
    sentences
}
