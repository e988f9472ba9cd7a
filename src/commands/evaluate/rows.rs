//! The rows of a list of positions, or of a table as spreadsheets save it.

use std::io::{BufRead, Cursor, Read};
use std::iter;

use anyhow::{Context, Result, anyhow, bail};
use csv::{ReaderBuilder, StringRecord};

use crate::notation::{Decoder, Fen, Lines, MoveText};

const DELIMITERS: [u8; 3] = [b'\t', b';', b','];
/// The names of a column of positions, the likelier first.
const NAMES: [&str; 2] = ["fen", "position"];
/// A quote that is never closed would take in the rest of the file.
const MAX_ROW_BYTES: u64 = 1 << 20;
/// The lines that are looked at, at most, to tell a table from a list.
const SAMPLE_LINES: usize = 12;

pub struct Row {
    /// One for each column.
    pub cells: Vec<String>,
    pub position: Result<String>,
}

pub struct Rows {
    pub columns: Vec<String>,
    rows: Box<dyn Iterator<Item = Result<Row>> + Send>,
}

/// How a table is laid out.
struct Layout {
    delimiter: u8,
    /// The header, and any titles above it.
    heading_rows: usize,
    columns: Vec<String>,
    position: usize,
}

impl Rows {
    /// It reads no further than it must, so that a script can send a line and wait for its row.
    pub fn new(input: impl Read + Send + 'static) -> Result<Self> {
        let (mut input, mut sample, mut layout) = (Decoder::new(input), String::new(), None);
        for _ in 0..SAMPLE_LINES {
            let mut line = String::new();
            input.by_ref().take(MAX_ROW_BYTES).read_line(&mut line)?;
            sample += &line;
            layout = Layout::find(&sample)?;
            if layout.is_some() || line.is_empty() || is_entry(&line) {
                break;
            }
        }
        let input = Cursor::new(sample).chain(input);
        Ok(match layout {
            Some(layout) => Self { columns: layout.columns.clone(), rows: Box::new(layout.rows(input)) },
            None => Self { columns: vec![NAMES[0].to_owned()], rows: Box::new(list(input)) },
        })
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        let row = self.rows.next()?;
        if row.is_err() {
            self.rows = Box::new(iter::empty());
        }
        Some(row)
    }
}

fn list(input: impl BufRead) -> impl Iterator<Item = Result<Row>> {
    let lines = Lines::new(input).filter(|line| !line.as_ref().is_ok_and(|line| line.is_remark()));
    lines.map(|line| {
        let line = line?;
        Ok(Row { cells: vec![line.lossy().to_owned()], position: line.text().map(str::to_owned) })
    })
}

impl Layout {
    /// `None` unless the last row of `sample` shows a table: by a column's name, or by a FEN that is a cell beside others.
    fn find(sample: &str) -> Result<Option<Self>> {
        let tables = DELIMITERS.map(|delimiter| {
            let records = reader(delimiter).from_reader(sample.as_bytes()).into_records().flatten();
            (delimiter, Vec::from_iter(records.map(|record| cells(&record))))
        });
        // Unless it is in quotes, a comma may be part of the FEN.
        let unnamed = tables.iter().filter(|(delimiter, _)| *delimiter != b',' || sample.contains('"'));
        let named =
            NAMES.iter().flat_map(|name| tables.iter().map(|(delimiter, rows)| Self::by_name(name, *delimiter, rows)));
        named
            .chain(unnamed.map(|(delimiter, rows)| Self::by_fen(*delimiter, rows)))
            .find_map(Result::transpose)
            .transpose()
    }

    fn by_name(name: &str, delimiter: u8, rows: &[Vec<String>]) -> Result<Option<Self>> {
        // A header of one cell is a table's under any delimiter, and the comma is tried last.
        let Some(header) = rows.last().filter(|header| header.len() > 1 || delimiter == b',') else { return Ok(None) };
        match places(header, |cell| cell.trim().eq_ignore_ascii_case(name))[..] {
            [] => Ok(None),
            [position] => Ok(Some(Self { delimiter, heading_rows: rows.len(), columns: header.clone(), position })),
            _ => bail!("it has more than one column called {name}"),
        }
    }

    fn by_fen(delimiter: u8, rows: &[Vec<String>]) -> Result<Option<Self>> {
        let Some((first, above)) = rows.split_last().filter(|(first, _)| first.len() > 1) else { return Ok(None) };
        let position = match places(first, |cell| cell.parse::<Fen>().is_ok())[..] {
            [] => return Ok(None),
            [position] => position,
            _ => bail!("it has several columns of FENs; call one of them fen"),
        };
        // A row with a bad FEN is no header.
        let heading_rows =
            above.iter().take_while(|row| row.get(position).is_none_or(|cell| !cell.contains(':'))).count();
        let unnamed = |column| if column == position { NAMES[0].to_owned() } else { format!("column{}", column + 1) };
        let header = above[..heading_rows].last().filter(|header| header.len() >= first.len());
        let columns = header.cloned().unwrap_or_else(|| (0..first.len()).map(unnamed).collect());
        Ok(Some(Self { delimiter, heading_rows: if header.is_some() { heading_rows } else { 0 }, columns, position }))
    }

    fn rows(self, input: impl Read) -> impl Iterator<Item = Result<Row>> {
        let mut reader = reader(self.delimiter).from_reader(input.take(0));
        let records = iter::from_fn(move || {
            let (mut record, line) = (StringRecord::new(), reader.position().line());
            reader.get_mut().set_limit(MAX_ROW_BYTES);
            let is_read = reader.read_record(&mut record).with_context(|| format!("line {line}"));
            if reader.get_ref().limit() == 0 {
                return Some(Err(anyhow!("the row at line {line} is longer than 1 MiB; a quote may be left open")));
            }
            is_read.map(|is_read| is_read.then(|| cells(&record))).transpose()
        });
        let is_blank = |cells: &Vec<String>| cells.iter().all(|cell| cell.trim().is_empty());
        let records = records.skip(self.heading_rows).filter(move |cells| !cells.as_ref().is_ok_and(is_blank));
        records.map(move |cells| cells.map(|cells| self.row(cells)))
    }

    fn row(&self, mut cells: Vec<String>) -> Row {
        let width = self.columns.len();
        while cells.len() > width && cells.pop_if(|last| last.is_empty()).is_some() {}
        let count = cells.len();
        cells.resize(count.max(width), String::new());
        // Nothing is lost of a row that is too long, and a FEN in the last column needs no quotes.
        let rest = cells.split_off(width - 1).join(&char::from(self.delimiter).to_string());
        cells.push(rest);
        let position = || match cells[self.position].trim() {
            _ if count > width && self.position + 1 < width => {
                bail!("the row has {count} cells for {width} columns; a FEN with commas needs quotes")
            }
            "" => bail!("the row has no position"),
            text => Ok(text.to_owned()),
        };
        Row { position: position(), cells }
    }
}

/// Whether `line` is plainly one of a list: a FEN, or nothing but moves.
fn is_entry(line: &str) -> bool {
    let is_move = |word: &str| word.contains(['-', 'x']) && word.parse::<MoveText>().is_ok();
    line.parse::<Fen>().is_ok() || (!line.trim().is_empty() && line.split_whitespace().all(is_move))
}

fn places(row: &[String], fits: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..row.len()).filter(|&column| fits(&row[column])).collect()
}

fn reader(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

fn cells(record: &StringRecord) -> Vec<String> {
    record.iter().map(str::to_owned).collect()
}
