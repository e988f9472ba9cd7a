//! Making sure that an engine, and whatever it starts, ends with the runner however the runner ends.
//!
//! The engine is also kept from the terminal's Ctrl-C, which would look like a crash and cost it a game.

pub use platform::ProcessGroup;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// A shell that leads the engine's process group, and kills the group when its input ends.
    ///
    /// The system closes that pipe even if the runner is killed outright.
    pub struct ProcessGroup(Child);

    impl ProcessGroup {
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

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            // SAFETY: `killpg` takes no pointers. The shell has not been waited for, so the group is still ours.
            unsafe { libc::killpg(self.0.id() as i32, libc::SIGKILL) };
            self.0.wait().ok();
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::{io, ptr};

    use windows_sys::Win32::System::JobObjects::*;
    use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

    /// A job object, whose processes the system kills when its handle closes.
    pub struct ProcessGroup {
        _job: OwnedHandle,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            // SAFETY: both arguments may be null, and the result is null or a handle that nothing else owns.
            let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
            limits.BasicLimitInformation.LimitFlags =
                JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
            let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
            // SAFETY: the handle is open, and `limits` has the layout and size of its information class.
            if unsafe { SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) } == 0 {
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
