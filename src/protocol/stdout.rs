//! Standard output. An engine that nobody hears has nothing left to do, so a failure here ends the process.

use std::io::{self, ErrorKind, Write};
use std::process;

/// Writes `text` and a line end in one piece, so that threads' lines never mix.
pub fn say(text: &str) {
    let mut stdout = io::stdout().lock();
    let Err(error) = stdout.write_all([text, "\n"].concat().as_bytes()).and_then(|()| stdout.flush()) else { return };
    if matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset) {
        process::exit(0);
    }
    writeln!(io::stderr(), "error: cannot write to standard output: {error}").ok();
    process::exit(1);
}

/// Ends the process when the reader of standard output goes away, even if nothing is being written.
///
/// The thread sleeps in `poll` until then. Where the system cannot tell, the next write finds out.
pub fn exit_when_closed() {
    #[cfg(unix)]
    crate::system::memory::spawn(|| {
        // Output never has priority data, but macOS reports a hang-up only if asked for some event.
        let mut stdout = libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLRDBAND, revents: 0 };
        // SAFETY: the pointer is to one valid `pollfd`.
        while unsafe { libc::poll(&raw mut stdout, 1, -1) } < 0
            && io::Error::last_os_error().kind() == ErrorKind::Interrupted
        {}
        if stdout.revents & (libc::POLLERR | libc::POLLHUP) != 0 {
            process::exit(0);
        }
    })
    .ok();
}
