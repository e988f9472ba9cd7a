//! Reading a library's status line. It has no fixed form, but the well-known engines label their figures alike.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::space0;
use nom::combinator::{success, value};
use nom::number::complete::double;
use nom::sequence::preceded;

use crate::rules::Color;

/// The `info` line for whatever can be made out in `status`, which is about a move by `mover`.
pub fn info_line(status: &str, mover: Color) -> String {
    let status = status.to_ascii_lowercase();
    // Kingsrow starts with a "value" for Black. Cake's comes later and is the mover's, and GuiNN's "Eval" is Black's.
    let label = if status.starts_with("value") { "value" } else { "eval" };
    let for_black = figure(&status, label).map(|score| if mover == Color::Black { score } else { -score });
    // Ours starts with the mover's score.
    let leading = status.starts_with(['+', '-']).then(|| figure(&status, "")).flatten();
    let score = for_black.or(figure(&status, "value")).or(leading);
    let end = |verdict| status.starts_with(verdict).then(|| figure(&status, verdict)).flatten();
    let mate = end("win in").or(end("loss in").map(|moves| -moves));
    let (depth, nodes) = (figure(&status, "depth"), figure(&status, "nodes"));
    let fields = [("depth", depth), ("score cp", score), ("score mate", mate), ("nodes", nodes)];
    let known = fields.into_iter().filter_map(|(name, figure)| Some(format!(" {name} {}", figure?)));
    format!("info{}", known.collect::<String>())
}

/// The number after `label`, as in `depth 10/35`, `value=-20` or `nodes: 68.41 kn`.
fn figure(status: &str, label: &str) -> Option<i64> {
    let (_, rest) = status.split_once(label)?;
    let number = preceded(take_while(|c| " :=".contains(c)), double::<_, ()>);
    let unit = alt((value(1e3, tag("kn ")), value(1e6, tag("mn ")), value(1e9, tag("bn ")), success(1.0)));
    let (_, (number, unit)) = (number, preceded(space0, unit)).parse(rest).ok()?;
    Some((number * unit).round() as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_forms_are_read() {
        let cake = "depth 10/24/12.4  time 0.01s  value=146  nodes 30649  2355kN/s  db 0% cut 92.7% pv 21-17 5-9";
        assert_eq!(info_line(cake, Color::White), "info depth 10 score cp 146 nodes 30649");
        let guinn = "Eval: -121  Depth: 12/21 (0/7)  Move: 21-17  Speed 1666 KN/s   Nodes: 40.01 kn (db: 0 n) 21-17";
        assert_eq!(info_line(guinn, Color::White), "info depth 12 score cp 121 nodes 40010");
        let kingsrow = "value=-36,  depth 17/16.4/30,  0.5s,  4500 kN/s,  pv 22-18 15x22";
        assert_eq!(info_line(kingsrow, Color::White), "info depth 17 score cp 36");
        assert_eq!(info_line(kingsrow, Color::Black), "info depth 17 score cp -36");
        let ours = "-7, depth 14/22, 0.1 s, 3100 kN/s, nodes 310000, pv 22-18";
        assert_eq!(info_line(ours, Color::White), "info depth 14 score cp -7 nodes 310000");
        assert_eq!(info_line("loss in 3, depth 6/6", Color::Black), "info depth 6 score mate -3");
        assert_eq!(info_line("at least +9, depth 6/6", Color::Black), "info depth 6");
        assert_eq!(info_line("depth 7/9/5.0  value>19", Color::Black), "info depth 7");
        assert_eq!(info_line("a book move of great value", Color::Black), "info");
    }
}
