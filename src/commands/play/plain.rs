//! The game as plain lines, for pipes, dumb terminals and screen readers.

use std::io::{self, BufReader, Write};
use std::ops::ControlFlow;

use anyhow::{Context, Result};

use super::command;
use super::session::{Reply, Session};
use super::view::{square_at, tally};
use crate::notation::{Line, Lines, Printable};
use crate::rules::{Color, Piece};
use crate::support::progress::note;
use crate::support::signals::{self, TICK, is_interrupted};

/// Each line waits for the engine's answer to the one before, so that a script plays the same game every time.
pub fn run(session: &mut Session, has_prompt: bool) -> Result<()> {
    let out = &mut io::stdout();
    let lines = signals::read_apart(Lines::new(BufReader::new(io::stdin())), 0)?;
    let contest = session.contest();
    let part = match contest.strength.algorithm() {
        _ if contest.is_study() => "both sides".to_owned(),
        Some(algorithm) => format!("{} against {algorithm}", contest.player()),
        None => format!("{} at level {}", contest.player(), contest.strength.level),
    };
    writeln!(out, "You play {part}. Type a move, such as 11-15, or help.")?;
    contest.conditions().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
    show_board(out, session)?;
    while !is_interrupted() {
        let reply = if session.is_thinking() {
            session.hear_engine(TICK)?
        } else {
            if has_prompt {
                write!(out, "> ")?;
                out.flush()?;
            }
            let Some(line) = signals::wait(&lines).transpose().context("cannot read standard input")? else { break };
            obey(session, &line).unwrap_or_else(|error| Some(Reply::Said(format!("{:#}", Printable(error)))))
        };
        session.opponent.take_warnings().iter().for_each(|warning| note(warning));
        if let Some(reply) = reply
            && show(out, session, reply)?.is_break()
        {
            return Ok(());
        }
    }
    // Ctrl-C and Ctrl-D leave the cursor behind the prompt.
    Ok(if has_prompt { writeln!(out) } else { Ok(()) }?)
}

fn obey(session: &mut Session, line: &Line) -> Result<Option<Reply>> {
    // The reader's own message would quote what is not ASCII.
    let text = line.text().ok().context("the line is not UTF-8, or is longer than 1 MiB")?;
    if text.is_empty() { Ok(None) } else { session.obey(session.read(text)?).map(Some) }
}

fn show(out: &mut impl Write, session: &Session, reply: Reply) -> io::Result<ControlFlow<()>> {
    match reply {
        Reply::Changed(text) => writeln!(out, "{text}").and_then(|()| show_board(out, session))?,
        Reply::Said(text) => writeln!(out, "{text}")?,
        Reply::Hint(route) => writeln!(out, "Hint: {route}")?,
        Reply::Lines if session.is_thinking() => {}
        Reply::Lines => session.lines().iter().try_for_each(|line| writeln!(out, "{line}"))?,
        Reply::Help => command::help().try_for_each(|line| writeln!(out, "{line}"))?,
        Reply::Quit => return Ok(ControlFlow::Break(())),
    }
    Ok(ControlFlow::Continue(()))
}

/// The pieces beside the square numbers; nothing if the engine is about to change them.
fn show_board(out: &mut impl Write, session: &Session) -> io::Result<()> {
    let contest = session.contest();
    if contest.awaits(!contest.player()) {
        return Ok(());
    }
    let position = contest.game.position();
    writeln!(out)?;
    for row in 0..8 {
        let (mut pieces, mut numbers) = (String::new(), String::new());
        for square in (0..8).map(|column| square_at(row, column, session.near_side())) {
            let content = square.map_or(' ', |square| position.piece_at(square).map_or('.', Piece::letter));
            pieces += &format!("{content:>2}");
            numbers += &square.map_or("  ".to_owned(), |square| format!("{square:>2}"));
        }
        writeln!(out, "{pieces}     {}", numbers.trim_end())?;
    }
    let [black, white] = [Color::Black, Color::White].map(|side| tally(&position, side));
    writeln!(out, "\nBlack: {black}. White: {white}.\n{}", session.status())
}
