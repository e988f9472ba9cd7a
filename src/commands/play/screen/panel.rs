//! Drawing everything but the board: the players, the moves, the message, the prompt and the buttons.

use std::iter;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout as Stack, Rect};
use ratatui::style::{Color as Ink, Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Paragraph;
use textwrap::{Options, WordSplitter};

use super::board::{DARK_SQUARE, has_colour, ink_of};
use super::controls::Controls;
use super::layout::Layout;
use crate::commands::play::command::Word;
use crate::commands::play::contest::Contest;
use crate::commands::play::session::Session;
use crate::commands::play::view::tally;
use crate::notation::pdn::MoveNumber;
use crate::rules::{Color, Game, QUIET_PLY_LIMIT};

const PLAIN: Style = Style::new();
const REFUSAL: Style = PLAIN.bold().fg(Ink::Indexed(167));
/// For alternate rows.
const BUTTON_GROUNDS: [Ink; 2] = [Ink::Indexed(238), Ink::Indexed(241)];

pub fn draw(frame: &mut Frame, layout: &Layout, session: &Session, controls: &Controls) {
    let contest = session.contest();
    for &(area, name) in &layout.buttons {
        let label = if has_colour() { format!(" {name} ") } else { format!("[{name}]") };
        frame.render_widget(label.fg(ink_of(Color::White)).bg(BUTTON_GROUNDS[usize::from(area.y % 2)]), area);
    }
    // The prompt matters most, then what is said, then the engine's lines, then who plays, then the moves.
    let [free, prompt] = layout.panel.layout(&Stack::vertical([Fill(1), Length(1)]));
    draw_prompt(frame, prompt, &controls.typed);
    let words = words(session, controls, free.width);
    let [free, area] = free.layout(&Stack::vertical([Fill(1), Length(words.height() as u16)]));
    frame.render_widget(words, area);
    let lines = best_lines(&session.lines(), free);
    let [free, area] = free.layout(&Stack::vertical([Fill(1), Length(lines.height() as u16)]));
    frame.render_widget(lines, area);
    let players = players(contest, layout.near_side, free);
    let [area, free] = free.layout(&Stack::vertical([Length(players.height() as u16 + 1), Fill(1)]));
    frame.render_widget(players, area);
    let moves = move_lines(&contest.game);
    let hidden = (moves.len() + 1).saturating_sub(free.height.into());
    frame.render_widget(Text::from_iter(moves.iter().skip(hidden).map(|line| clip(line, free.width))), free);
}

/// The message, then the state of the game.
fn words(session: &Session, controls: &Controls, width: u16) -> Text<'static> {
    let contest = session.contest();
    let moves_to_draw = QUIET_PLY_LIMIT.saturating_sub(contest.game.quiet_plies()).div_ceil(2);
    let warning = (moves_to_draw <= 10 && !contest.is_over()).then(|| format!("40-move rule: {moves_to_draw} left."));
    let paragraphs = [
        wrap(&controls.message, width, if controls.is_refusal { REFUSAL } else { PLAIN }),
        wrap(&session.status(), width, PLAIN.bold()),
        wrap(&warning.unwrap_or_default(), width, PLAIN),
    ];
    paragraphs.concat().into()
}

/// Each line gets the same number of rows, so that nothing jumps about as the lines change.
fn best_lines(lines: &[String], room: Rect) -> Text<'static> {
    const KEPT_FOR_THE_REST: usize = 10;
    let Some((heading, lines)) = lines.split_first() else { return Text::default() };
    let rows = (usize::from(room.height).saturating_sub(KEPT_FOR_THE_REST) / lines.len()).clamp(1, 3);
    let options =
        Options::new(room.width.into()).word_splitter(WordSplitter::NoHyphenation).subsequent_indent("      ");
    let rows = lines.iter().flat_map(|line| {
        let wrapped = textwrap::wrap(line, &options).into_iter().map(|row| Line::from(row.into_owned()));
        wrapped.chain(iter::repeat(Line::default())).take(rows)
    });
    iter::once(heading.clone().dim().into()).chain(rows).chain([Line::default()]).collect()
}

/// The far side first, as on the board, then any special conditions.
fn players(contest: &Contest, near_side: Color, room: Rect) -> Text<'static> {
    let mut rows = Vec::new();
    for side in [!near_side, near_side] {
        let letter = if side == Color::Black { "(b)" } else { "(w)" };
        let chip = Span::styled(if has_colour() { " ● " } else { letter }, (ink_of(side), DARK_SQUARE));
        let style = if contest.awaits(side) { PLAIN.bold() } else { PLAIN };
        let title = chip + Span::styled(format!(" {side}: {}", contest.name(side)), style);
        let pieces = tally(&contest.game.position(), side);
        if room.width >= 32 && room.height < 8 {
            rows.push(title + Span::styled(format!(", {pieces}"), style));
        } else {
            rows.extend([title, format!("    {pieces}").into()]);
        }
    }
    rows.extend(contest.conditions().flat_map(|sentence| wrap(&sentence, room.width, PLAIN.dim())));
    rows.into()
}

/// Shows the end of what is typed, and faintly the command that Enter would give.
fn draw_prompt(frame: &mut Frame, area: Rect, typed: &str) {
    let rest = Word::starting(typed).and_then(|word| word.name.strip_prefix(&typed.to_ascii_lowercase()));
    let line = "> ".bold() + Span::raw(typed);
    let (end, last_column) = (line.width() as u16, area.width - 1);
    let prompt = Paragraph::new(line + rest.unwrap_or_default().dim());
    frame.render_widget(prompt.scroll((0, end.saturating_sub(last_column))), area);
    frame.set_cursor_position((area.x + end.min(last_column), area.y));
}

/// A line for each pair of moves.
fn move_lines(game: &Game) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut number = MoveNumber::first(game.start().turn());
    for (position, &mv) in game.positions().iter().zip(game.played()) {
        let route = position.route(mv);
        match lines.last_mut() {
            Some(line) if number.is_reply => *line += &format!(" {route}"),
            None if number.is_reply => lines.push(format!("{:>2}. {:<8} {route}", number.number, "...")),
            _ => lines.push(format!("{:>2}. {route:<8}", number.number)),
        }
        number = number.next();
    }
    lines
}

fn clip(line: &str, width: u16) -> String {
    let width = usize::from(width);
    if line.chars().count() <= width { line.to_owned() } else { line.chars().take(width - 1).chain(['…']).collect() }
}

/// No line breaks at the hyphen of a move.
fn wrap(text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    let options = Options::new(width.into()).word_splitter(WordSplitter::NoHyphenation);
    let lines = text.lines().flat_map(|paragraph| textwrap::wrap(paragraph, &options));
    lines.map(|line| Line::styled(line.into_owned(), style)).collect()
}
