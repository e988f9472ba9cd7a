//! The sentences that the text and the annotated PDN share.

use super::report::{Report, Slip};
use crate::endgame::Value;
use crate::proof::{Choices, Claim, Facts, Goal, has_recurred};
use crate::rules::{Color, Move, Position};
use crate::support::signals::is_interrupted;

/// `win`, `loss`, `draw` or `unknown`.
pub fn value(facts: Facts, side: Color) -> String {
    facts.value(side).map_or_else(|| "unknown".to_owned(), |value| value.to_string())
}

/// As `value`, with the half that is settled of one that is unknown.
pub fn bounded_value(facts: Facts, side: Color) -> String {
    match facts.strongest().next().filter(|_| facts.value(side).is_none()) {
        Some(claim) if claim.side == side => "unknown, at least a draw".to_owned(),
        Some(_) => "unknown, at most a draw".to_owned(),
        None => value(facts, side),
    }
}

pub fn outcome(facts: Facts) -> String {
    match (facts.value(Color::Black), facts.strongest().next()) {
        (Some(Value::Draw), _) => "it is a draw".to_owned(),
        (Some(_), Some(claim)) => format!("{} wins", claim.side),
        (None, Some(claim)) => format!("{} has at least a draw", claim.side),
        (_, None) => "nothing is proved".to_owned(),
    }
}

fn verb(claim: Claim) -> &'static str {
    match claim.goal {
        Goal::Wins => "wins",
        Goal::Holds => "draws",
    }
}

pub fn list(position: &Position, moves: &[Move]) -> String {
    moves.iter().map(|&mv| position.route(mv).to_string()).collect::<Vec<_>>().join(", ")
}

pub fn verdict(report: &Report) -> String {
    let turn = report.problem.start().turn();
    match report.solution.value() {
        Some(Value::Win) => format!("{turn} to move wins."),
        Some(Value::Draw) => format!("{turn} to move draws."),
        Some(Value::Loss) => format!("{turn} to move loses."),
        None => {
            let cause = match report.solution.ran_out_of_memory() {
                true => "the memory ran out",
                false if is_interrupted() => "the work was interrupted",
                false => "the time ran out",
            };
            format!("Unknown: {cause}, and {}.", outcome(report.facts()))
        }
    }
}

pub fn key(report: &Report) -> Option<String> {
    let ((claim, Choices { sound, undecided }), start) = (report.keys()?, report.problem.start());
    let (keys, verb) = (list(&start, &sound), verb(claim));
    Some(match (sound.len(), undecided.len()) {
        (1, 0) => format!("The key is unique: only {keys} {verb}."),
        (0 | 1, _) => format!("The key may not be unique: {keys} {verb}, and not every other move is settled."),
        _ => format!("The key is not unique: each of {keys} {verb}."),
    })
}

pub fn dual(position: &Position, aim: Claim, others: &Choices) -> String {
    let (sound, undecided) = (list(position, &others.sound), list(position, &others.undecided));
    let also = (!sound.is_empty()).then(|| format!("also {} by {sound}", verb(aim)));
    let open = (!undecided.is_empty()).then(|| format!("not settled: {undecided}"));
    also.into_iter().chain(open).collect::<Vec<_>>().join("; ")
}

pub fn star(aim: Claim) -> String {
    format!("star move: nothing else {}", verb(aim))
}

pub fn length(report: &Report) -> Option<String> {
    let (length, winner) = (report.solution.length?, report.solution.aim?.side);
    let (moves, bound) = (length.plies.div_ceil(2), if length.is_exact { "exactly" } else { "at most" });
    let noun = if moves == 1 { "move" } else { "moves" };
    (moves > 0).then(|| format!("Against the best defence, {winner} needs {bound} {moves} {noun}."))
}

/// Why the line stops.
pub fn ending(report: &Report) -> String {
    match report.solution.line.outcome() {
        Some(outcome) if outcome.winner.is_some() || report.solution.value() == Some(Value::Draw) => {
            format!("{outcome}.")
        }
        _ if has_recurred(&report.solution.line) => "Draw: the position repeats.".to_owned(),
        _ => format!("From here, by the databases, {}.", outcome(report.facts())),
    }
}

pub fn stated_result(report: &Report) -> Option<String> {
    let stated = report.record.stated_result();
    Some(match report.is_result_right()? {
        true => format!("The stated result, {stated}, is right."),
        false => format!("The stated result, {stated}, is wrong: {}.", outcome(report.facts())),
    })
}

pub fn slip(report: &Report, slip: &Slip) -> String {
    let [before, after] = [slip.ply, slip.ply + 1].map(|ply| report.problem.stated.positions()[ply]);
    let (after, better) = (outcome(report.solution.facts(&after)), list(&before, &slip.better));
    let kept = if slip.lost.goal == Goal::Wins { "wins" } else { "holds" };
    format!("then {after}, but {} {kept} by {better}", slip.lost.side)
}
