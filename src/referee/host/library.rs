//! Calling the two exports of a CheckerBoard library.

use std::env;
use std::ffi::c_int;
use std::path::{self, Path};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::protocol::checkerboard::abi::{
    Board, EngineCommand, GetMove, MoveDescription, TEXT_SIZE, TimeArguments, color_code,
};
use crate::rules::Position;

/// Engines copy a command, unchecked, into a buffer with room for this many bytes and a zero.
pub const MAX_COMMAND_BYTES: usize = 255;

/// A text for the library to fill, with room for those that overrun the documented size.
struct Text([u8; 8 * TEXT_SIZE]);

impl Text {
    fn new() -> Self {
        Self([0; _])
    }

    fn to_line(&self) -> String {
        let bytes = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(bytes).replace(char::is_control, " ").trim().to_owned()
    }
}

/// Engines find their networks, books and drivers from CheckerBoard's own folder, the parent of `engines`.
fn checkerboard_folder(library: &Path) -> Option<&Path> {
    let folder = library.parent()?;
    let is_installed = folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("engines"));
    if is_installed { folder.parent() } else { folder.join("engines").is_dir().then_some(folder) }
}

pub struct Library {
    get_move: GetMove,
    engine_command: EngineCommand,
    /// Engines keep pointers to these between calls.
    status: Box<Text>,
    play_now: Box<c_int>,
}

impl Library {
    /// Also changes to the folder in which CheckerBoard would run it.
    pub fn load(file: &Path) -> Result<Self> {
        // The loader would look for a bare name in the system's folders.
        let file = path::absolute(file)?;
        if let Some(folder) = checkerboard_folder(&file) {
            env::set_current_dir(folder).context("cannot load the library")?;
        }
        // SAFETY: running the user's library is the purpose of this process, and nothing else in it is at stake.
        let library = unsafe { libloading::Library::new(&file) }.context("cannot load the library")?;
        // It is never unloaded, since its threads may still be running.
        let library = Box::leak(Box::new(library));
        let missing = |name| format!("it is not a CheckerBoard engine: it does not export {name}");
        // SAFETY: the interface gives this export this type.
        let get_move = *unsafe { library.get::<GetMove>("getmove") }.ok().context(missing("getmove"))?;
        // SAFETY: the interface gives this export this type.
        let command = unsafe { library.get::<EngineCommand>("enginecommand") }.ok();
        let engine_command = *command.context(missing("enginecommand"))?;
        Ok(Self { get_move, engine_command, status: Box::new(Text::new()), play_now: Box::new(0) })
    }

    /// The reply, which is an `Err` unless the library says that it has handled the command.
    pub fn command(&mut self, command: &str) -> Result<String, String> {
        assert!(command.len() <= MAX_COMMAND_BYTES);
        let mut bytes = command.as_bytes().to_vec();
        // The parameter is declared as an array, which an engine may copy whole or write to.
        bytes.resize(TEXT_SIZE, 0);
        let mut reply = Text::new();
        // SAFETY: the command ends with a zero, and both buffers have at least the documented size.
        let known = unsafe { (self.engine_command)(bytes.as_mut_ptr().cast(), reply.0.as_mut_ptr().cast()) };
        let reply = reply.to_line();
        if known == 0 || reply == "?" { Err(reply) } else { Ok(reply) }
    }

    /// The board after the library's move, and its status line. What it claims about the result is unreliable.
    pub fn get_move(&mut self, position: &Position, average: Duration, is_new_game: bool) -> (Board, String) {
        let mut board = Board::from(position);
        let info = if is_new_game { TimeArguments::NEW_GAME } else { 0 };
        let mut description = MoveDescription::default();
        // Cake sets the flag itself when its time is up.
        (*self.play_now, self.status.0[0]) = (0, 0);
        // SAFETY: every pointer is to a live value of the documented type and size.
        unsafe {
            let (color, status) = (color_code(position.turn()), self.status.0.as_mut_ptr().cast());
            let play_now = &raw mut *self.play_now;
            (self.get_move)(&mut board, color, average.as_secs_f64(), status, play_now, info, 0, &mut description);
        }
        (board, self.status.to_line())
    }
}
