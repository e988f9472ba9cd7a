//! A review as text for a terminal.

use std::io::{self, Write};

use super::review::{Branch, Review};
use super::words;
use crate::notation::Printable;
use crate::notation::pdn::Movetext;

pub fn write(out: &mut dyn Write, review: &Review, is_first: bool) -> io::Result<()> {
    if is_first {
        writeln!(out, "{}", words::SIDES)?;
    }
    writeln!(out, "\n{}", Printable(words::heading(review)))?;
    if let Some(start) = review.start().filter(|_| review.solution().is_some()) {
        writeln!(out, "Position: {start}, {} to move", start.turn())?;
    }
    write_branch(out, &review.main, "")?;
    if let Some(solution) = review.solution().filter(|solution| !solution.moves.is_empty()) {
        let items = solution.to_items(review.replay.first_number);
        writeln!(out, "{}. Solution:\n{}", solution.verdict(), Movetext(&items))?;
    }
    words::conclusions(review).iter().try_for_each(|sentence| writeln!(out, "{}", sentence.text))?;
    if let Some(best) = review.lines.first() {
        writeln!(out, "{}", words::lines_heading(best))?;
    }
    let width = review.lines.iter().map(|line| line.value.to_string().len()).max().unwrap_or_default();
    for (line, rank) in review.lines.iter().zip(1..) {
        let moves = line.to_text(review.next_number());
        writeln!(out, "{rank:>3}) {:>width$}  {:>9}  {moves}", line.value, words::mover_chances(line))?;
    }
    Ok(())
}

/// Each line starts with `margin`, which has a bar for each variation that it is in.
fn write_branch(out: &mut dyn Write, branch: &Branch, margin: &str) -> io::Result<()> {
    for ply in &branch.plies {
        let star = if ply.star.is_some() { "*" } else { "" };
        let text = format!("{}{}{star}", ply.before().route(ply.mv), ply.mark());
        let value = ply.value.map(|value| value.to_string()).unwrap_or_default();
        let number = ply.number.to_string();
        let indent = 3usize.saturating_sub(number.trim_end_matches('.').len());
        write!(out, "{margin}{:indent$}{number:width$} {text:<12} {value:>5}", "", width = 6 - indent)?;
        let mut sentences = words::remarks(ply);
        if let Some(mistake) = &ply.mistake {
            let mut grounds = words::grounds(ply, mistake);
            grounds[0].insert_str(0, &format!("{}'s {}. ", ply.side(), mistake.severity));
            sentences.splice(..0, grounds);
        }
        let gap = if sentences.is_empty() { "" } else { "  " };
        writeln!(out, "{gap}{}", sentences.join(&format!("\n{margin}{:27}", "")))?;
        for variation in ply.judged_variations() {
            writeln!(out, "{margin}    Variation:")?;
            write_branch(out, variation, &format!("{margin}    |"))?;
        }
    }
    Ok(())
}
