//! The tree as indented text.

use std::io::{self, Write};

use super::trace::{Node, Trace};

pub fn write(out: &mut impl Write, trace: &Trace, note: &[String]) -> io::Result<()> {
    writeln!(out, "{}\n", [&trace.heading(), note].concat().join("\n"))?;
    write_node(out, trace, &trace.root, "", true)?;
    writeln!(out, "\n{}", trace.summary().join("\n"))
}

/// Ends the current line with `node`, and puts what is below it behind `indent`.
fn write_node(out: &mut impl Write, trace: &Trace, node: &Node, indent: &str, is_best: bool) -> io::Result<()> {
    let name = node.route.as_ref().map_or("root".to_owned(), ToString::to_string);
    let words = [Some(name), Some(node.value_text()), trace.window_text(node), is_best.then(|| "*".to_owned())];
    writeln!(out, "{}", words.into_iter().flatten().collect::<Vec<_>>().join("  "))?;
    for (index, child) in node.children.iter().enumerate() {
        let is_last = index + 1 == node.children.len() && node.cut.is_empty();
        let (branch, trunk) = if is_last { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        write!(out, "{indent}{branch}")?;
        write_node(out, trace, child, &format!("{indent}{trunk}"), is_best && node.prefers(child))?;
    }
    if !node.cut.is_empty() {
        let moves: Vec<String> = node.cut.iter().map(ToString::to_string).collect();
        writeln!(out, "{indent}└─ cut: {}", moves.join(" "))?;
    }
    Ok(())
}
