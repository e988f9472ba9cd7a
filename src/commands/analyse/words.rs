//! What every output says of a move and of a game.

use super::review::{Line, Mistake, Ply, Review};
use crate::notation::pdn::GameResult;
use crate::rules::{Color, Game};

pub const SIDES: &str = "Scores are in men, and positive when Black leads.";

/// A sentence about a game, and the index of the main line's ply that it is about.
pub struct Conclusion {
    pub text: String,
    pub ply: Option<usize>,
}

pub fn heading(review: &Review) -> String {
    let title = Some(review.record.title()).filter(|title| !title.is_empty()).map(|title| format!(": {title}"));
    let result = Some(review.replay.result).filter(|&result| result != GameResult::Unknown);
    let result = result.map(|result| format!(" ({result})"));
    format!("Game {}{}{}", review.record.number, title.unwrap_or_default(), result.unwrap_or_default())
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

pub fn certainty(is_proven: bool) -> &'static str {
    if is_proven { "This is proved." } else { "This is the engine's opinion." }
}

/// What comes before the moves of a punishment.
pub fn punishment_label(mistake: &Mistake) -> &'static str {
    if mistake.is_shot { "It allows a shot:" } else { "It allows:" }
}

/// The sentences that follow a mistake's name.
pub fn grounds(ply: &Ply, mistake: &Mistake) -> Vec<String> {
    let Mistake { better, punishment, .. } = mistake;
    let punished = format!("{} {}.", punishment_label(mistake), punishment.to_text(ply.number.next()));
    let better = format!("Better ({}): {}.", better.value, better.to_text(ply.number));
    let punished = Some(punished).filter(|_| !punishment.moves.is_empty());
    [better].into_iter().chain(punished).chain([certainty(mistake.is_proven()).to_owned()]).collect()
}

/// The sentences on a move that are not about a mistake.
pub fn remarks(ply: &Ply) -> Vec<String> {
    let star = ply.star.map(|star| format!("The only move to {star}."));
    star.into_iter().chain(dispute(ply)).collect()
}

fn dispute(ply: &Ply) -> Option<String> {
    let (stated, value) = (ply.disputed?, ply.value?);
    let stated = if let GameResult::Win(winner) = stated { format!("a win for {winner}") } else { "a draw".to_owned() };
    let found = value.in_words(&ply.after());
    Some(format!("The notes call it {stated}, but the engine disagrees: {found}. {}", certainty(value.is_proven())))
}

/// What there is to say about the game as a whole.
pub fn conclusions(review: &Review) -> Vec<Conclusion> {
    let (mut sentences, plies) = (Vec::new(), &review.main.plies);
    let mut say = |text: String, ply| sentences.push(Conclusion { text, ply });
    review.opening().iter().for_each(|opening| say(format!("Opening: {opening}."), None));
    if let Some(ply) = review.book_departure.and_then(|index| plies.get(index)) {
        say(format!("{} left the book with {ply}", ply.side()), review.book_departure);
    }
    match (&review.replay.fault, review.replay.parts.last().and_then(Game::outcome)) {
        (Some(fault), _) => say(format!("Stopped at line {}: {}", fault.line, fault.cause), None),
        (None, Some(outcome)) => say(format!("{outcome}."), None),
        (None, None) if plies.is_empty() && review.solution().is_none() => {
            say("The game has no moves.".to_owned(), None)
        }
        (None, None) => {}
    }
    if review.best_play.is_none() || plies.is_empty() {
        return sentences;
    }
    let branches = review.branches();
    let in_variations = Vec::from_iter(branches[1..].iter().flat_map(|branch| &branch.plies));
    say(format!("Mistakes: {}.", mistakes(&Vec::from_iter(plies))), None);
    if !in_variations.is_empty() {
        say(format!("Mistakes in the variations: {}.", mistakes(&in_variations)), None);
    }
    let disputed =
        Vec::from_iter(plies.iter().chain(in_variations).filter(|ply| ply.disputed.is_some()).map(Ply::to_string));
    if !disputed.is_empty() {
        say(format!("The engine disagrees with the verdict after {}", disputed.join(", ")), None);
    }
    match (review.losing_ply.map(|index| &plies[index]), review.replay.result) {
        (Some(ply), _) => {
            let is_proven = ply.mistake.as_ref().is_some_and(Mistake::is_proven);
            let grounds = if is_proven { "as is proved" } else { "in the engine's opinion" };
            say(format!("{} lost the game with {ply}, {grounds}.", ply.side()), review.losing_ply);
        }
        (None, GameResult::Win(_)) if review.solution().is_none() && review.replay.fault.is_none() => {
            say("The search found no move that lost the game.".to_owned(), None);
        }
        (None, _) => {}
    }
    if let Some(index) = review.rival_ply {
        say(format!("It is a close call: {} cost nearly as much.", plies[index]), Some(index));
    }
    sentences
}

fn mistakes(plies: &[&Ply]) -> String {
    let count = |side| plies.iter().filter(|ply| ply.side() == side && ply.mistake.is_some()).count();
    format!("Black {}, White {}", count(Color::Black), count(Color::White))
}
