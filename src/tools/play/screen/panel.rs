//! Drawing everything but the board: the players, the moves, the message, the prompt and the buttons.

use super::board::{DARK_SQUARE, ink_of};
use super::canvas::{Area, Canvas, Ink, Style};
use super::controls::Controls;
use super::layout::Layout;
use crate::notation::pdn::MoveNumber;
use crate::rules::{Color, Game, QUIET_PLY_LIMIT};
use crate::tools::play::command::Word;
use crate::tools::play::contest::Contest;
use crate::tools::play::view::tally;

const REFUSAL: Style = Style { front: Some(Ink(167)), ..Style::BOLD };
const BUTTONS: [Style; 2] = [Style::inked(Ink(231), Ink(238)), Style::inked(Ink(231), Ink(241))];

pub fn draw(canvas: &mut Canvas, layout: &Layout, contest: &Contest, controls: &Controls) {
    let mut free = layout.panel;
    let buttons = layout.buttons();
    for (area, name) in &buttons {
        let label = if canvas.has_colour { format!(" {name} ") } else { format!("[{name}]") };
        canvas.write(area.point(0, 0), &label, BUTTONS[area.y % 2]);
    }
    if let Some((first, _)) = buttons.first() {
        free.height = first.y - free.y - 1;
    }
    free.height -= 1;
    draw_prompt(canvas, Area { y: free.y + free.height, height: 1, ..free }, &controls.typed);

    // What is said matters most, then who plays, then the moves.
    let words = words(contest, controls, free.width);
    let words = &words[..words.len().min(free.height)];
    free.height -= words.len();
    for (y, (line, style)) in words.iter().enumerate() {
        canvas.write(free.point(0, free.height + y), line, *style);
    }
    let used = draw_players(canvas, free, contest, layout.near_side);
    let moves = move_lines(&contest.game);
    let room = free.height.saturating_sub(used + 2);
    for (y, line) in moves[moves.len().saturating_sub(room)..].iter().enumerate() {
        canvas.write(free.point(0, used + 1 + y), &clip(line, free.width), Style::PLAIN);
    }
}

/// The message, then the state of the game.
fn words(contest: &Contest, controls: &Controls, width: usize) -> Vec<(String, Style)> {
    let moves_to_draw = QUIET_PLY_LIMIT.saturating_sub(contest.game.quiet_plies()).div_ceil(2);
    let warning = (moves_to_draw <= 10 && !contest.is_over()).then(|| format!("40-move rule: {moves_to_draw} left."));
    let paragraphs = [
        (controls.message.clone(), if controls.is_refusal { REFUSAL } else { Style::PLAIN }),
        (contest.status(), Style::BOLD),
        (warning.unwrap_or_default(), Style::PLAIN),
    ];
    let lines = |(text, style): (String, Style)| wrap(&text, width).into_iter().map(move |line| (line, style));
    paragraphs.into_iter().flat_map(lines).collect()
}

/// The far side first, as on the board, then any house rules. Returns the rows used.
fn draw_players(canvas: &mut Canvas, area: Area, contest: &Contest, near_side: Color) -> usize {
    let mut rows = Vec::new();
    for side in [!near_side, near_side] {
        let title = format!("{side}: {}", contest.name(side));
        let pieces = tally(&contest.game.position(), side);
        let style = if contest.awaits(side) { Style::BOLD } else { Style::PLAIN };
        if area.width >= 32 && area.height < 8 {
            rows.push((Some(side), format!("{title}, {pieces}"), style));
        } else {
            rows.extend([(Some(side), title, style), (None, format!("    {pieces}"), Style::PLAIN)]);
        }
    }
    let rules = wrap(&contest.house_rules().unwrap_or_default(), area.width);
    rows.extend(rules.into_iter().map(|line| (None, line, Style::DIM)));
    rows.truncate(area.height);
    for (y, (side, text, style)) in rows.iter().enumerate() {
        let mut at = area.point(0, y);
        if let Some(side) = *side {
            let chip = if canvas.has_colour {
                " ● "
            } else if side == Color::Black {
                "(b)"
            } else {
                "(w)"
            };
            at = canvas.write(at, chip, Style::inked(ink_of(side), DARK_SQUARE));
            at.x += 1;
        }
        canvas.write(at, text, *style);
    }
    rows.len()
}

/// Shows the end of what is typed, and faintly the command that Enter would give.
fn draw_prompt(canvas: &mut Canvas, area: Area, typed: &str) {
    let hidden = typed.chars().count().saturating_sub(area.width - 3);
    let start = canvas.write(area.point(0, 0), "> ", Style::BOLD);
    let caret = canvas.write(start, &typed.chars().skip(hidden).collect::<String>(), Style::PLAIN);
    let rest = Word::starting(typed).and_then(|word| word.name.strip_prefix(&typed.to_ascii_lowercase()));
    canvas.write(caret, rest.unwrap_or_default(), Style::DIM);
    canvas.caret = Some(caret);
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

fn clip(line: &str, width: usize) -> String {
    if line.chars().count() <= width { line.to_owned() } else { line.chars().take(width - 1).chain(['…']).collect() }
}

/// Breaks between words, and inside one only if it is wider than a line.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let first = lines.len();
        for word in paragraph.split_whitespace() {
            let characters: Vec<char> = word.chars().collect();
            for piece in characters.chunks(width.max(1)) {
                match lines[first..].last_mut().filter(|line| line.chars().count() + 1 + piece.len() <= width) {
                    Some(line) => line.extend([' '].iter().chain(piece)),
                    None => lines.push(piece.iter().collect()),
                }
            }
        }
    }
    lines
}
