//! Keeping a library away from the channel to the referee.

use std::fs::File;
use std::io;

/// Takes standard input and output for the caller alone.
///
/// From then on, whatever prints writes to standard error, and whatever reads finds no input.
pub fn take() -> io::Result<(File, File)> {
    let taken = (duplicate(io::stdin())?, duplicate(io::stdout())?);
    let null_device = if cfg!(windows) { c"NUL" } else { c"/dev/null" };
    // SAFETY: the path is a C string.
    let nothing = unsafe { libc::open(null_device.as_ptr(), libc::O_RDONLY) };
    for (source, target) in [(nothing, 0), (2, 1)] {
        // SAFETY: both descriptors are open, and the target stays open. On Windows this also replaces the standard
        // handle, which is where a library with a C runtime of its own looks.
        if source < 0 || unsafe { libc::dup2(source, target) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(taken)
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
