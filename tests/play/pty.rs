//! A pseudo-terminal, with just enough of an emulator to read the screen.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{ffi, mem, thread};

pub struct Pty {
    child: Child,
    /// `None` after a hang-up.
    master: Option<File>,
    received: Vec<u8>,
}

impl Pty {
    /// Runs `command` in a window of 80 by 24.
    pub fn spawn(command: &mut Command) -> Self {
        let (master, slave) = open_pair();
        resize(&slave, 80, 24);
        command.env("TERM", "xterm-256color");
        command.stdin(slave.try_clone().unwrap()).stdout(slave.try_clone().unwrap()).stderr(slave);
        // SAFETY: both calls are safe between fork and exec, and take no pointers.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            });
        }
        Self { child: command.spawn().unwrap(), master: Some(master), received: Vec::new() }
    }

    pub fn send(&mut self, keys: &str) {
        self.receive();
        self.master.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    /// Presses the left button at one column and row, and releases it at another.
    pub fn drag(&mut self, from: (usize, usize), to: (usize, usize)) {
        self.send(&format!("\x1b[<0;{};{}M\x1b[<0;{};{}m", from.0 + 1, from.1 + 1, to.0 + 1, to.1 + 1));
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        resize(self.master.as_ref().unwrap(), columns, rows);
    }

    pub fn signal(&self, signal: i32) {
        // SAFETY: it takes no pointers, and the child has not been waited for.
        assert_eq!(unsafe { libc::kill(self.child.id() as i32, signal) }, 0);
    }

    pub fn hang_up(&mut self) {
        self.master = None;
    }

    /// Whether the terminal echoes and edits lines, as a shell expects.
    pub fn is_cooked(&self) -> bool {
        // SAFETY: all zeros is a valid `termios`, and the call only fills it in.
        let settings = unsafe {
            let mut settings: libc::termios = mem::zeroed();
            assert_eq!(libc::tcgetattr(self.master.as_ref().unwrap().as_raw_fd(), &mut settings), 0);
            settings
        };
        settings.c_lflag & (libc::ECHO | libc::ICANON) == libc::ECHO | libc::ICANON
    }

    /// Everything that the program has written.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.received).into_owned()
    }

    /// Waits until one row of the screen has `text`, and gives its column and row.
    pub fn find(&mut self, text: &str) -> (usize, usize) {
        self.wait_for(text, |pty| {
            let column = |row: &String| Some(row.split_once(text)?.0.chars().count());
            pty.rows().iter().enumerate().find_map(|(y, row)| Some((column(row)?, y)))
        })
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.wait_for("the exit", |pty| pty.child.try_wait().unwrap())
    }

    /// Waits for the program to end with status 0.
    pub fn finish(&mut self) {
        let status = self.wait();
        self.receive();
        assert!(status.success(), "{status}\n{}", self.rows().join("\n"));
    }

    fn wait_for<T>(&mut self, what: &str, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            self.receive();
            if let Some(found) = look(self) {
                return found;
            }
            assert!(started.elapsed() < Duration::from_secs(60), "waited for {what}:\n{}", self.rows().join("\n"));
            thread::sleep(Duration::from_millis(20));
        }
    }

    fn receive(&mut self) {
        // It ends with an error once there is nothing more for now.
        self.master.as_mut().map(|master| master.read_to_end(&mut self.received));
    }

    /// Obeys only the sequences that move the cursor or clear the screen, and takes every character as one column.
    fn rows(&self) -> Vec<String> {
        let (mut rows, mut x, mut y) = (vec![vec![' '; 200]; 100], 0, 0);
        for sequence in self.output().split("\x1b[") {
            let Some(end) = sequence.find(|letter: char| letter.is_ascii_alphabetic()) else { continue };
            match (sequence[..end].split_once(';'), &sequence[end..=end]) {
                (Some((row, column)), "H") => [y, x] = [row, column].map(|place| place.parse::<usize>().unwrap() - 1),
                (_, "J") => rows.iter_mut().for_each(|row| row.fill(' ')),
                _ => {}
            }
            for character in sequence[end + 1..].chars() {
                rows[y][x.min(199)] = character;
                x += 1;
            }
        }
        rows.iter().map(|row| String::from_iter(row).trim_end().to_owned()).collect()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Both ends are closed on exec, so that no other test's child keeps this terminal from hanging up.
fn open_pair() -> (File, File) {
    static NAMING: Mutex<()> = Mutex::new(());
    let open = |path: &str, flags| File::options().read(true).write(true).custom_flags(flags).open(path).unwrap();
    let master = open("/dev/ptmx", libc::O_NOCTTY | libc::O_NONBLOCK);
    let _turn = NAMING.lock().unwrap();
    // SAFETY: the descriptor is an open master, and the lock guards the buffer that `ptsname` returns.
    let name = unsafe {
        assert_eq!((libc::grantpt(master.as_raw_fd()), libc::unlockpt(master.as_raw_fd())), (0, 0));
        ffi::CStr::from_ptr(libc::ptsname(master.as_raw_fd()))
    };
    let slave = open(name.to_str().unwrap(), libc::O_NOCTTY);
    (master, slave)
}

fn resize(terminal: &File, ws_col: u16, ws_row: u16) {
    let size = libc::winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request reads one `winsize`.
    assert_eq!(unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCSWINSZ, &size) }, 0);
}
