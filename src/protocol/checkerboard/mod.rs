//! The engine as a library for the CheckerBoard GUI: the two exports and their guards.

pub mod abi;
mod c_text;
mod commands;
mod folders;
mod instance;
mod search;
mod session;
mod settings;
mod status;

use std::ffi::{c_char, c_int};
use std::panic::{self, UnwindSafe};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow};

use abi::{Board, Claim, Coordinates, MoveDescription, TEXT_SIZE, TimeArguments, color_from_code, piece_code};
use search::Host;

use crate::rules::{Move, Position};

/// Replies are documented as [`TEXT_SIZE`] bytes, but parts of CheckerBoard pass only this many.
const REPLY_SIZE: usize = 256;

/// Makes a move on `board`, and returns a [`Claim`].
///
/// # Safety
///
/// Each pointer must be null or valid for its type throughout the call, `status` for [`TEXT_SIZE`] bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn getmove(
    board: *mut Board,
    color: c_int,
    maxtime: f64,
    status: *mut c_char,
    play_now: *mut c_int,
    info: c_int,
    moreinfo: c_int,
    description: *mut MoveDescription,
) -> c_int {
    // SAFETY: the caller promises that `status` is null or this large.
    let show = |text: &str| unsafe { c_text::write(status, TEXT_SIZE, text) };
    // SAFETY: the caller promises that it is null or valid. Another thread sets it.
    let play_now = unsafe { play_now.cast::<AtomicI32>().as_ref() };
    let wants_move_now = || play_now.is_some_and(|flag| flag.load(Relaxed) != 0);
    let claim = guard(|| {
        // SAFETY: the caller promises that it is null or valid.
        let cells = *unsafe { board.as_ref() }.context("the board is a null pointer")?;
        let position = color_from_code(color).and_then(|turn| cells.position(turn)).context("invalid board")?;
        let host = Host { show: &show, wants_move_now: &wants_move_now };
        let (best, claim) = search::think(position, TimeArguments { maxtime, info, moreinfo }, &host)?;
        if let Some(best) = best {
            // SAFETY: `board` was not null, and the caller promises that both are valid.
            unsafe {
                board.write(Board::from(&position.after(best)));
                if !description.is_null() {
                    description.write(describe(&position, best));
                }
            }
        }
        Ok(claim)
    });
    claim.inspect_err(|error| show(&status::error(error))).unwrap_or(Claim::Unknown) as c_int
}

/// Carries out `command` and writes a reply. It returns 1 if that was done, and 0 if not.
///
/// # Safety
///
/// `command` must be null or end in a zero byte, and `reply` null or valid for [`REPLY_SIZE`] bytes.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn enginecommand(command: *const c_char, reply: *mut c_char) -> c_int {
    // SAFETY: the caller promises that it is null or ends in a zero byte.
    let answer = guard(|| commands::execute(&unsafe { c_text::read(command) }?));
    let (is_done, text) = match answer {
        Ok(Some(text)) => (true, text),
        // The options dialog greys out a setting only on this exact reply.
        Ok(None) => (false, "?".to_owned()),
        Err(error) => (false, status::error(&error)),
    };
    // SAFETY: the caller promises that `reply` is null or this large.
    unsafe { c_text::write(reply, REPLY_SIZE, &text) };
    is_done.into()
}

/// Turns a panic into an error, as it would otherwise take the GUI down.
fn guard<T>(work: impl FnOnce() -> Result<T> + UnwindSafe) -> Result<T> {
    panic::catch_unwind(work).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Err(anyhow!("internal error: {}", message.unwrap_or("no message")))
    })
}

fn describe(position: &Position, mv: Move) -> MoveDescription {
    let mut description = MoveDescription {
        jumps: mv.captured().count() as c_int,
        new_piece: piece_code(position.after(mv).piece_at(mv.to())),
        old_piece: piece_code(position.piece_at(mv.from())),
        from: mv.from().into(),
        to: mv.to().into(),
        ..MoveDescription::default()
    };
    for (slot, &square) in description.path.iter_mut().zip(position.route(mv).squares()) {
        *slot = square.into();
    }
    for (index, victim) in mv.captured().into_iter().enumerate() {
        description.captured_squares[index] = Coordinates::from(victim);
        description.captured_pieces[index] = piece_code(position.piece_at(victim));
    }
    description
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = guard::<()>(|| panic!("square {}", 33)).unwrap_err();
        assert_eq!(status::error(&error), "error: internal error: square 33");
    }
}
