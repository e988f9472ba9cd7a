//! The tree in Graphviz's DOT language.

use std::io::{self, Write};

use super::trace::{Node, Trace};

const PREAMBLE: &str = r#"digraph search {
  graph [fontname="Helvetica", labelloc=t, ordering=out, nodesep=0.15, ranksep=0.35, pad=0.2];
  node [fontname="Helvetica", fontsize=12, shape=box, style="filled,rounded", width=0.4, height=0.3];
  edge [arrowhead=none];"#;
const BEST: &str = r##", color="#1a7f37", penwidth=3"##;
const CUT: &str = r##"style=dashed, color="#c62828", fontcolor="#c62828""##;

pub fn write(out: &mut impl Write, trace: &Trace, note: &str) -> io::Result<()> {
    writeln!(out, "{PREAMBLE}")?;
    writeln!(
        out,
        r#"  label="{}\n ";"#,
        [&trace.heading()[..], &[note.to_owned()], &trace.summary()].concat().join(r"\n")
    )?;
    write_node(out, trace, &trace.root, "n", true)?;
    writeln!(out, "}}")
}

/// A node's `name` is its parent's and its place among the children, as in `n_0_2`.
fn write_node(out: &mut impl Write, trace: &Trace, node: &Node, name: &str, is_best: bool) -> io::Result<()> {
    let emphasis = |is_best| if is_best { BEST } else { "" };
    let lines = [node.route.as_ref().map(ToString::to_string), Some(node.value_text()), trace.window_text(node)];
    let label = lines.into_iter().flatten().collect::<Vec<_>>().join(r"\n");
    let fill = match (node.is_leaf(), node.maximises) {
        (true, _) => "#ffffff",
        (false, true) => "#d6e6f7",
        (false, false) => "#fbeccb",
    };
    writeln!(out, r#"  {name} [label="{label}", fillcolor="{fill}"{}];"#, emphasis(is_best))?;
    for (index, child) in node.children.iter().enumerate() {
        let (child_name, is_best) = (format!("{name}_{index}"), is_best && node.prefers(child));
        write_node(out, trace, child, &child_name, is_best)?;
        writeln!(out, "  {name} -> {child_name} [style=solid{}];", emphasis(is_best))?;
    }
    for (index, route) in node.cut.iter().enumerate() {
        writeln!(out, r#"  {name}_cut{index} [label="{route}\ncut", {CUT}];"#)?;
        writeln!(out, "  {name} -> {name}_cut{index} [{CUT}];")?;
    }
    Ok(())
}
