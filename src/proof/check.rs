//! The checker of proof files, whose format is in `docs/makers/formats.md`.
//!
//! It trusts the rules and the databases. It uses nothing of the solver's, and should stay short
//! enough to be read through.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use crate::endgame::{Databases, Value};
use crate::notation::{Decoder, Excerpt, Lines};
use crate::rules::{Color, Move, Position, Rules};

const HEADER: &str = "crownhead proof 1";

/// One proof of a file, as it was read.
pub struct Proof {
    pub position: Position,
    /// The most pieces at which a line may end in a database value.
    pub database_pieces: u32,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub side: Color,
    /// The least that `side` gets: a draw under `holds`.
    pub value: Value,
    pub rows: HashMap<Position, Move>,
}

/// Checks each proof of `input`, and passes on those that hold. The error is the first fault.
pub fn verify(input: impl Read, databases: &Databases, mut on_proof: impl FnMut(&Proof)) -> Result<()> {
    let numbered = Lines::new(Decoder::new(input)).zip(1_u64..).map(|(line, number)| -> Result<_> {
        let words = Vec::from_iter(
            line?.text().with_context(|| format!("line {number}"))?.split_whitespace().map(str::to_lowercase),
        );
        Ok((words.join(" "), number))
    });
    let mut lines = numbered.filter(|line| !line.as_ref().is_ok_and(|(text, _)| text.is_empty())).peekable();
    loop {
        let mut field = |name: &str| {
            let (text, number) = lines.next().with_context(|| format!("the file ends before `{name}`"))??;
            let value = text.strip_prefix(name).map(|value| (value.trim().to_owned(), number));
            value.with_context(|| format!("line {number}: expected `{name}`, found {}", Excerpt(&text)))
        };
        let (version, first_line) = field("crownhead proof")?;
        ensure!(version == "1", "line {first_line}: this program reads version 1, not {}", Excerpt(&version));
        let (fen, number) = field("position")?;
        let position = fen.parse().with_context(|| format!("line {number}"))?;
        let (pieces, number) = field("databases")?;
        let database_pieces = pieces
            .parse()
            .ok()
            .with_context(|| format!("line {number}: {} is no number of pieces", Excerpt(&pieces)))?;

        let mut proof = Proof { position, database_pieces, sections: Vec::new() };
        while let Some(line) = lines.next_if(|line| !line.as_ref().is_ok_and(|(text, _)| text == HEADER)) {
            let (text, number) = line?;
            proof.read(&text).with_context(|| format!("line {number}"))?;
        }
        ensure!(!proof.sections.is_empty(), "the proof at line {first_line} has no section, and so claims nothing");
        for section in &proof.sections {
            let claim = if section.value == Value::Win { "wins" } else { "holds" };
            proof.check(section, databases).with_context(|| {
                format!("the proof at line {first_line} does not show that {} {claim}", section.side)
            })?;
        }
        on_proof(&proof);
        if lines.peek().is_none() {
            return Ok(());
        }
    }
}

impl Proof {
    /// Takes in a section's title or a row.
    fn read(&mut self, text: &str) -> Result<()> {
        let (side, value) = match text {
            "black wins" => (Color::Black, Value::Win),
            "white wins" => (Color::White, Value::Win),
            "black holds" => (Color::Black, Value::Draw),
            "white holds" => (Color::White, Value::Draw),
            _ => {
                let section = self.sections.last_mut();
                let expected = || format!("expected a title such as `white wins`, found {}", Excerpt(text));
                return section.with_context(expected)?.read_row(text);
            }
        };
        let is_new = self.sections.iter().all(|section| (section.side, section.value) != (side, value));
        ensure!(is_new, "the proof already has a section `{text}`");
        self.sections.push(Section { side, value, rows: HashMap::new() });
        Ok(())
    }

    /// Follows the section's move where its side has a choice, and every move elsewhere, depth first.
    fn check(&self, section: &Section, databases: &Databases) -> Result<()> {
        enum Step {
            Enter(Position),
            Leave(Position),
        }
        let mut is_on_line = HashMap::new();
        let mut steps = vec![Step::Enter(self.position)];
        while let Some(step) = steps.pop() {
            let position = match step {
                Step::Enter(position) => position,
                Step::Leave(position) => {
                    is_on_line.insert(position, false);
                    continue;
                }
            };
            if let Some(&is_cycle) = is_on_line.get(&position) {
                ensure!(!is_cycle || section.value == Value::Draw, "play goes round in a cycle through {position}");
                continue;
            }

            let (moves, pieces) = (position.moves(Rules::STANDARD), position.occupied().count());
            let is_own = position.turn() == section.side;
            let stored = || if pieces <= self.database_pieces { databases.probe(&position) } else { None };
            if let Some(value) = if moves.is_empty() { Some(Value::Loss) } else { stored() } {
                let value = if is_own { value } else { !value };
                ensure!(value >= section.value, "a line ends in {position}, which is a {value} for {}", section.side);
                continue;
            }

            is_on_line.insert(position, true);
            steps.push(Step::Leave(position));
            match section.rows.get(&position) {
                _ if !is_own || moves.len() == 1 => {
                    steps.extend(moves.iter().map(|&mv| Step::Enter(position.after(mv))))
                }
                Some(&mv) => steps.push(Step::Enter(position.after(mv))),
                None if pieces > self.database_pieces => bail!("no row gives the move in {position}"),
                None => bail!(
                    "no row gives the move in {position}, and the databases at hand lack it; the proof needs those of {} pieces",
                    self.database_pieces
                ),
            }
        }
        Ok(())
    }
}

impl Section {
    fn read_row(&mut self, text: &str) -> Result<()> {
        let expected = || format!("expected a position and a move, found {}", Excerpt(text));
        let (fen, written) = text.rsplit_once(' ').filter(|(fen, _)| fen.contains(':')).with_context(expected)?;
        let position: Position = fen.parse()?;
        ensure!(position.turn() == self.side, "{} is not to move in {position}", self.side);
        let mut routes = position.moves(Rules::STANDARD).into_iter().flat_map(|mv| position.routes(mv));
        let route = routes.find(|route| route.to_string() == written);
        let route = route
            .with_context(|| format!("{} is not a legal move of {position}, written in full", Excerpt(written)))?;
        ensure!(self.rows.insert(position, route.to_move()).is_none(), "the section already has a row for {position}");
        Ok(())
    }
}
