//! Keeping a library away from the channel to the referee.

use std::fs::File;
use std::io;

/// Takes standard input and output for the caller alone.
///
/// From then on, whatever prints writes to standard error, and whatever reads finds no input.
#[cfg(unix)]
pub fn take() -> io::Result<(File, File)> {
    use std::os::fd::{AsFd, AsRawFd};

    let (input, output) = (io::stdin().as_fd().try_clone_to_owned()?, io::stdout().as_fd().try_clone_to_owned()?);
    let nothing = File::open("/dev/null")?;
    for (source, target) in [(nothing.as_raw_fd(), libc::STDIN_FILENO), (libc::STDERR_FILENO, libc::STDOUT_FILENO)] {
        // SAFETY: both descriptors are open, and the target stays open.
        if unsafe { libc::dup2(source, target) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}

#[cfg(windows)]
pub fn take() -> io::Result<(File, File)> {
    use std::ffi::{c_char, c_int};
    use std::os::windows::io::AsHandle;

    unsafe extern "C" {
        fn _open(path: *const c_char, flags: c_int, ...) -> c_int;
        fn _dup2(source: c_int, target: c_int) -> c_int;
    }

    let input = io::stdin().as_handle().try_clone_to_owned()?;
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: the path is a C string, and 0 opens it for reading.
    let nothing = unsafe { _open(c"NUL".as_ptr(), 0) };
    for (source, target) in [(nothing, 0), (2, 1)] {
        // SAFETY: both descriptors are open. In a console program this also replaces the standard handle,
        // which is where a library with a C runtime of its own looks.
        if source < 0 || unsafe { _dup2(source, target) } != 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}
