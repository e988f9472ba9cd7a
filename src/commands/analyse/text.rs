//! A review as text for a terminal.

use std::io::{self, Write};

use super::review::{Line, Ply, Review};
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
        writeln!(out, "{}. Solution:\n{}", solution.verdict(), Movetext(&items))?;
    }
    conclusions(review).iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
    if let Some(best) = review.lines.first() {
        writeln!(out, "{}", lines_heading(best))?;
    }
    let width = review.lines.iter().map(|line| line.value.to_string().len()).max().unwrap_or_default();
    for (line, rank) in review.lines.iter().zip(1..) {
        let moves = line.to_text(review.next_number());
        writeln!(out, "{rank:>3}) {:>width$}  {:>9}  {moves}", line.value, mover_chances(line))?;
    }
    Ok(())
}

pub fn lines_heading(best: &Line) -> String {
    format!("{}'s best moves in the last position, with the chances to win/draw/lose:", best.start.turn())
}

/// In percent, such as `12/85/3%`. Only a proof gives 100.
pub fn mover_chances(line: &Line) -> String {
    let chances = line.value.chances(line.start.turn(), &line.start);
    let most = if line.value.is_proven() { 100 } else { 99 };
    let [win, loss] = [chances.win, chances.loss].map(|thousandths| ((thousandths + 5) / 10).min(most));
    format!("{win}/{}/{loss}%", 100_u32.saturating_sub(win + loss).min(most))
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
        let (better, severity) = (&mistake.better, mistake.severity);
        let line = better.to_text(ply.number);
        write!(out, "  {}'s {severity}. Better ({}): {line}", ply.side(), better.value)?;
    }
    writeln!(out)
}

/// What there is to say about the game as a whole.
pub fn conclusions(review: &Review) -> Vec<String> {
    let mut sentences = Vec::from_iter(review.opening().map(|opening| format!("Opening: {opening}.")));
    if let Some(ply) = review.book_departure.and_then(|index| review.plies.get(index)) {
        sentences.push(format!("{} left the book with {ply}", ply.side()));
    }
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
