//! Sending each game to every place that was asked for.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::input::Input;
use super::review::Review;
use super::{Args, annotate, json, page, text};
use crate::tools::atomic_file::AtomicFile;
use crate::tools::progress::Progress;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Text,
    /// Only the count of games at the end.
    Tally,
    Json,
    Pdn,
    Page,
}

pub struct Output {
    /// `None` once its reader has gone.
    stdout: Option<(Format, BufWriter<Stdout>)>,
    files: Vec<(Format, PathBuf, AtomicFile)>,
    /// How the scores are found.
    method: String,
    games: u64,
    faulty_games: u64,
}

impl Output {
    pub fn open(args: &Args, input: &Input) -> Result<Self> {
        ensure!(!input.is_standard_output(), "standard output goes to the input file, which is never changed");
        let mut printed = args.json.then_some(Format::Json);
        let mut files: Vec<(Format, PathBuf, AtomicFile)> = Vec::new();
        for (format, path) in [(Format::Pdn, &args.pdn), (Format::Page, &args.html)] {
            let Some(path) = path else { continue };
            if path == Path::new("-") {
                ensure!(printed.replace(format).is_none(), "only one of --json, --pdn and --html can be printed");
                continue;
            }
            let name = path.display();
            ensure!(!input.is_at(path), "{name} is the input file, which is never overwritten; choose another name");
            let is_taken = files.iter().any(|(_, other, _)| resolved(other) == resolved(path));
            ensure!(!is_taken, "--pdn and --html both name {name}");
            files.push((format, path.clone(), AtomicFile::create(path)?));
        }
        if !files.is_empty() {
            save_on_interrupt()?;
        }
        let printed = printed.unwrap_or(if args.check { Format::Tally } else { Format::Text });
        let options: String = args
            .option
            .iter()
            .filter(|(name, _)| !name.to_lowercase().ends_with("path"))
            .map(|(name, value)| format!(", {name}={value}"))
            .collect();
        let method = format!("{}{options}", args.effort());
        Ok(Self { stdout: Some((printed, BufWriter::new(io::stdout()))), files, method, games: 0, faulty_games: 0 })
    }

    pub fn is_interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }

    /// With `progress`, games come slowly and each is shown at once.
    pub fn write(&mut self, review: &Review, progress: Option<&Progress>) -> Result<()> {
        let is_first = self.games == 0;

        self.games += 1;
        self.faulty_games += u64::from(review.replay.fault.is_some());
        let method = self.method.clone();
        let write = |format, out: &mut dyn Write| match format {
            Format::Text => text::write(out, review, is_first),
            Format::Tally => Ok(()),
            Format::Json => writeln!(out, "{}", json::game(review, progress.is_some())),
            Format::Pdn => write!(out, "{}", annotate::annotated(review, &method)),
            Format::Page => page::write(out, review, is_first),
        };
        for (format, path, file) in &mut self.files {
            write(*format, file).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let mut show = || {
            report_faults(review);
            self.print(|format, out| write(format, out).and_then(|()| progress.map_or(Ok(()), |_| out.flush())))
        };
        match progress {
            Some(progress) => progress.suspend(show),
            None => show(),
        }
    }

    pub fn finish(mut self, input_name: &str) -> Result<()> {
        let (games, faulty) = (self.games, self.faulty_games);
        ensure!(games > 0, "interrupted before the first game was finished");
        let end = |format, out: &mut dyn Write| match format {
            Format::Tally => writeln!(out, "Games: {games}. Replayed: {}. With errors: {faulty}.", games - faulty),
            Format::Page => page::finish(out),
            Format::Text | Format::Json | Format::Pdn => Ok(()),
        };
        self.print(|format, out| end(format, out).and_then(|()| out.flush()))?;
        for (format, path, mut file) in std::mem::take(&mut self.files) {
            end(format, &mut file).with_context(|| format!("cannot write {}", path.display()))?;
            file.commit()?;
        }
        ensure!(!self.is_interrupted(), "interrupted; the games finished so far ({games}) are saved");
        match faulty {
            0 => Ok(()),
            1 => bail!("1 game of {input_name} has an error"),
            _ => bail!("{faulty} games of {input_name} have errors"),
        }
    }

    /// A reader such as `head` may leave early, which must not cost the files.
    fn print(&mut self, write: impl FnOnce(Format, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        let Some((format, out)) = &mut self.stdout else { return Ok(()) };
        match write(*format, out) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && !self.files.is_empty() => self.stdout = None,
            result => result?,
        }
        Ok(())
    }
}

fn report_faults(review: &Review) {
    let warnings = review.replay.warnings.iter().map(|fault| format!("warning: {fault}\n"));
    for line in warnings.chain(review.replay.fault.iter().map(|fault| format!("error: {fault}\n"))) {
        // Work goes on when nobody reads its errors.
        io::stderr().write_all(line.as_bytes()).ok();
    }
}

/// Makes Ctrl-C keep the finished games. A second one ends the program at once.
fn save_on_interrupt() -> Result<()> {
    // `timeout` and closing terminals send one interrupt twice.
    const ECHO: Duration = Duration::from_secs(1);
    let mut first = None;
    let handler = move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(1);
        }
    };
    ctrlc::set_handler(handler).context("cannot catch Ctrl-C")
}

/// One name for a file that may not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
