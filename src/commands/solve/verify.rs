//! `crownhead solve --verify`.

use std::io::{self, Write};

use anyhow::{Context, Result};

use crate::endgame::{Databases, Value};
use crate::proof::check::{self, Proof};
use crate::support::input::Input;

pub fn run(input: &Input, databases: &Databases) -> Result<()> {
    check::verify(input.open()?, databases, |proof| {
        let rows: usize = proof.sections.iter().map(|section| section.rows.len()).sum();
        // The exit status is the verdict, so a reader that leaves early must not end the check.
        writeln!(io::stdout(), "{}: {}. Rows: {rows}.", proof.position, shown(proof)).ok();
    })
    .with_context(|| format!("{input} is refused"))
}

fn shown(proof: &Proof) -> String {
    match (proof.sections.iter().find(|section| section.value == Value::Win), &proof.sections[..]) {
        (Some(win), _) => format!("{} wins", win.side),
        (None, [only]) => format!("{} has at least a draw", only.side),
        (None, _) => "a draw".to_owned(),
    }
}
