//! Making sure that an engine, and whatever it starts, ends with the runner however the runner ends.
//!
//! The engine is also kept from the terminal's Ctrl-C, which would look like a crash and cost it a game.

pub use platform::Lifeline;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// A shell that leads the engine's process group, and kills the group when its input ends.
    ///
    /// The system closes that pipe even if the runner is killed outright.
    pub struct Lifeline(Child);

    impl Lifeline {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let guard = Command::new("/bin/sh")
                .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()
                .map(Self)?;
            Ok((command.process_group(guard.0.id() as i32).spawn()?, guard))
        }
    }

    impl Drop for Lifeline {
        fn drop(&mut self) {
            // SAFETY: `killpg` takes no pointers. The shell has not been waited for, so the group is still ours.
            unsafe { libc::killpg(self.0.id() as i32, libc::SIGKILL) };
            self.0.wait().ok();
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::ffi::c_void;
    use std::io;
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::ptr;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const EXTENDED_LIMIT_INFORMATION: i32 = 9;
    const KILL_ON_JOB_CLOSE: u32 = 0x2000;
    const DIE_ON_UNHANDLED_EXCEPTION: u32 = 0x400;

    /// `JOBOBJECT_BASIC_LIMIT_INFORMATION`
    #[derive(Default)]
    #[repr(C)]
    struct BasicLimits {
        times: [i64; 2],
        flags: u32,
        working_set: [usize; 2],
        processes: u32,
        affinity: usize,
        classes: [u32; 2],
    }

    /// `JOBOBJECT_EXTENDED_LIMIT_INFORMATION`
    #[derive(Default)]
    #[repr(C)]
    struct Limits {
        basic: BasicLimits,
        io_counters: [u64; 6],
        memory: [usize; 4],
    }

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn CreateJobObjectW(attributes: *const c_void, name: *const u16) -> HandleOrNull;
        fn SetInformationJobObject(job: RawHandle, class: i32, information: *const Limits, size: u32) -> i32;
        fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
    }

    /// A job object, whose processes the system kills when its handle closes.
    pub struct Lifeline {
        _job: OwnedHandle,
    }

    impl Lifeline {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            // SAFETY: both arguments may be null.
            let job = unsafe { CreateJobObjectW(ptr::null(), ptr::null()) };
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            let mut limits = Limits::default();
            limits.basic.flags = KILL_ON_JOB_CLOSE | DIE_ON_UNHANDLED_EXCEPTION;
            let size = size_of::<Limits>() as u32;
            // SAFETY: the handle is open, and `limits` has the layout and size of its information class.
            if unsafe { SetInformationJobObject(job.as_raw_handle(), EXTENDED_LIMIT_INFORMATION, &limits, size) } == 0 {
                return Err(io::Error::last_os_error());
            }
            let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            // SAFETY: both handles are open.
            if unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) } == 0 {
                let error = io::Error::last_os_error();
                child.kill().ok();
                return Err(error);
            }
            Ok((child, Self { _job: job }))
        }
    }
}
