//! Sending each game to every place that was asked for.

use std::slice;

use anyhow::{Result, bail, ensure};

use super::args::Args;
use super::review::Review;
use super::{annotate, json, page, text};
use crate::support::input::{self, Input};
use crate::support::outputs::{self, Job, Mark, Outputs};
use crate::support::progress::report;
use crate::support::signals::is_interrupted;

#[derive(Clone, Copy, Debug)]
enum Format {
    Text,
    /// Only the count of games at the end.
    Tally,
    Json,
    Pdn,
    Page,
}

impl outputs::Format for Format {
    const MARK: Mark = Mark("analyse");

    fn ending(self) -> String {
        if let Self::Page = self { page::ending() } else { String::new() }
    }
}

pub struct Output {
    outputs: Outputs<Format>,
    /// How the scores are found; `None` if there are none.
    method: Option<String>,
    games: u64,
    faulty_games: u64,
}

impl Output {
    pub fn open(args: &Args, input: &Input, job: Option<Job>) -> Result<Self> {
        let text = if args.check { Format::Tally } else { Format::Text };
        let flags = [(Format::Pdn, "--pdn", &args.pdn), (Format::Page, "--html", &args.html)];
        let outputs =
            Outputs::open(slice::from_ref(input), (args.json.then_some(Format::Json), text), &flags, args.force, job)?;
        Ok(Self { outputs, method: (!args.check).then(|| args.method()), games: 0, faulty_games: 0 })
    }

    /// The games at the start that need no search.
    pub fn kept(&self) -> usize {
        self.outputs.kept()
    }

    pub fn write(&mut self, review: &Review) -> Result<()> {
        let (is_first, method) = (self.games == 0, self.method.as_deref());
        self.games += 1;
        self.faulty_games += u64::from(review.replay.fault.is_some());
        input::warn(&review.replay, "");
        review.replay.fault.iter().for_each(report);
        self.outputs.write(|format, out| match format {
            Format::Text => text::write(out, review, is_first),
            Format::Tally => Ok(()),
            Format::Json => writeln!(out, "{}", json::game(review, method.is_some())),
            Format::Pdn => write!(out, "{}", annotate::annotated(review, method.unwrap_or_default())),
            Format::Page => page::write(out, review, is_first),
        })?;
        // Searched games come slowly, so each is shown at once.
        if method.is_some() { self.outputs.flush() } else { Ok(()) }
    }

    pub fn finish(mut self, input: &Input) -> Result<()> {
        let (games, faulty) = (self.games, self.faulty_games);
        ensure!(games > 0, "interrupted before the first game was finished");
        self.outputs.print(|format, out| match format {
            Format::Tally => writeln!(out, "Games: {games}. Replayed: {}. With errors: {faulty}.", games - faulty),
            _ => Ok(()),
        })?;
        self.outputs.finish()?;
        ensure!(!is_interrupted(), "interrupted; the games finished so far ({games}) are saved");
        match faulty {
            0 => Ok(()),
            1 => bail!("1 game of {input} has an error"),
            _ => bail!("{faulty} games of {input} have errors"),
        }
    }
}
