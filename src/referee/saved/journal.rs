//! The PDN file of a match, which is also all that is needed to resume it.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::identity::Identity;
use super::record::{EVENT, Entry};
use crate::notation::pdn::Reader;
use crate::support::outputs::{AppendFile, InUse};

const FOREIGN: &str = "it holds something other than the games of a match";
/// More than any game takes.
const MAX_GAME_BYTES: usize = 1 << 16;

pub fn open(path: &Path) -> Result<AppendFile> {
    AppendFile::open(path)
        .map_err(|error| if error.is::<InUse>() { anyhow!("another match is writing to it") } else { error })
}

/// Shows each saved game to `accept`. If it takes them all, an unfinished last game is cut off.
pub fn resume(file: &mut AppendFile, accept: impl FnMut(Identity, Entry) -> Result<()>) -> Result<()> {
    // Somebody else's file may be huge, and its start is enough to tell.
    let (mut reader, mut bytes) = (file.reader()?, Vec::new());
    reader.take(2 * MAX_GAME_BYTES as u64).read_to_end(&mut bytes)?;
    ensure!(starts_like_a_game(&bytes) && (!bytes.starts_with(&[0]) || bytes.len() <= MAX_GAME_BYTES), FOREIGN);
    reader.read_to_end(&mut bytes)?;
    let whole = read_games(&bytes, accept)?;
    let separator: &[u8] = if whole == 0 { b"" } else { b"\n\n" };
    if bytes[whole..] != *separator {
        file.truncate(whole as u64)?;
        file.append(separator)?;
    }
    Ok(())
}

/// Shows each whole game to `accept`, and returns the place where the last of them ends.
pub fn read_games(bytes: &[u8], mut accept: impl FnMut(Identity, Entry) -> Result<()>) -> Result<usize> {
    // A power cut can leave zeros in place of any part of the last game.
    let whole = end_of_last_game(bytes.split(|&byte| byte == 0).next().unwrap_or_default());
    let rest = &bytes[whole..];
    ensure!(starts_like_a_game(bytes) && starts_like_a_game(rest), FOREIGN);
    let second_game = rest.trim_ascii_start().split(is_line_end).skip(1).find(|line| line.starts_with(b"[Event "));
    ensure!(second_game.is_none(), "the game after byte {whole} is damaged, and others follow it");
    for record in Reader::new(&bytes[..whole]) {
        let record = record?;
        if record.tag("Event") != Some(EVENT) {
            bail!("{FOREIGN}, at line {}", record.line);
        }
        let accepted = Entry::read(&record).and_then(|entry| accept(Identity::of_record(&record)?, entry));
        accepted.with_context(|| format!("the game at line {}", record.line))?;
    }
    Ok(whole)
}

fn is_line_end(byte: &u8) -> bool {
    b"\r\n".contains(byte)
}

/// A game ends with an asterisk, or with its result if another program has saved the file since.
fn end_of_last_game(bytes: &[u8]) -> usize {
    let mut end = bytes.len();
    for line in bytes.split_inclusive(is_line_end).rev() {
        end -= line.len();
        let line = line.trim_ascii_end();
        let last_word = line.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
        if !line.starts_with(b"[") && matches!(last_word, b"*" | b"1-0" | b"0-1" | b"1/2-1/2") {
            return end + line.len();
        }
    }
    0
}

/// Whether this is a game of a match, however little of it reached the disk.
fn starts_like_a_game(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    text.iter().zip(format!("[Event \"{EVENT}\"]").bytes()).all(|(&byte, expected)| byte == expected || byte == 0)
}
