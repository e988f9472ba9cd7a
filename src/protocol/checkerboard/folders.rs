//! Where CheckerBoard's users keep an engine's files.

use std::path::{self, Path, PathBuf};

/// The folder of databases that CheckerBoard installs, if we run in its folder and that is there.
pub fn installed_databases() -> Option<PathBuf> {
    let is_checkerboards = ["engines", "egdb64.dll"].iter().any(|name| Path::new(name).exists());
    path::absolute("db").ok().filter(|folder| is_checkerboards && folder.is_dir())
}

/// A bare name means a file beside the library, unless only the working folder has it.
pub fn locate(file: &str) -> String {
    let name = Path::new(file.trim_matches('"'));
    let is_bare = name.file_name() == Some(name.as_os_str()) && !file.eq_ignore_ascii_case("<empty>");
    let beside = own_file().map(|library| library.with_file_name(name));
    let beside = beside.filter(|beside| is_bare && (beside.exists() || !name.exists()));
    beside.map_or(file.to_owned(), |beside| beside.display().to_string())
}

#[cfg(unix)]
fn own_file() -> Option<PathBuf> {
    use std::ffi::{CStr, OsStr};
    use std::os::unix::ffi::OsStrExt;

    // SAFETY: zeros are a valid `Dl_info`, and a name that `dladdr` gives lasts as long as the library.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        let is_found = libc::dladdr(own_file as *const _, &raw mut info) != 0 && !info.dli_fname.is_null();
        is_found.then(|| OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()).into())
    }
}

#[cfg(windows)]
fn own_file() -> Option<PathBuf> {
    use std::ffi::OsString;
    use std::os::windows::ffi::OsStringExt;

    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, GetModuleFileNameW,
        GetModuleHandleExW,
    };

    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let (mut module, mut name) = (std::ptr::null_mut(), vec![0; 1 << 15]);
    // SAFETY: with these flags the name is taken as an address in the library, and the buffer has the given length.
    let length = unsafe {
        let is_found = GetModuleHandleExW(flags, own_file as *const _, &raw mut module) != 0;
        is_found.then(|| GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32))?
    };
    Some(OsString::from_wide(&name[..length as usize]).into())
}
