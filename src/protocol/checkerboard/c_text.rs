//! Text in the host's buffers. CheckerBoard is an ANSI program, so on Windows that is not UTF-8.

use std::ffi::{CStr, c_char};

use anyhow::{Context, Result, ensure};

/// Reads a C string.
///
/// # Safety
///
/// `text` must be null or end in a zero byte.
pub unsafe fn read(text: *const c_char) -> Result<String> {
    ensure!(!text.is_null(), "the command is a null pointer");
    // SAFETY: it is not null, and the caller promises the rest.
    let bytes = unsafe { CStr::from_ptr(text) }.to_bytes();
    let text = str::from_utf8(bytes).map(str::to_owned).ok();
    #[cfg(windows)]
    let text = text.or_else(|| ansi::decode(bytes));
    text.context("the command is not valid UTF-8")
}

/// Writes as much of `text` as fits, with its zero byte, in `size` bytes.
///
/// # Safety
///
/// `buffer` must be null or valid for `size` bytes, which must not be 0.
pub unsafe fn write(buffer: *mut c_char, size: usize, text: &str) {
    if buffer.is_null() {
        return;
    }
    let end = (0..size.min(text.len() + 1)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    #[cfg(windows)]
    let bytes = ansi::encode(&text[..end]);
    #[cfg(not(windows))]
    let bytes = &text.as_bytes()[..end];
    let length = bytes.len().min(size - 1);
    // SAFETY: `length` is below `size`. The zero goes first because the GUI reads the status while we write it.
    unsafe {
        buffer.add(length).write_volatile(0);
        buffer.copy_from_nonoverlapping(bytes.as_ptr().cast(), length);
    }
}

#[cfg(windows)]
mod ansi {
    use std::ptr;

    const SYSTEM_CODE_PAGE: u32 = 0;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn MultiByteToWideChar(page: u32, flags: u32, from: *const u8, length: i32, to: *mut u16, room: i32) -> i32;
        fn WideCharToMultiByte(
            page: u32,
            flags: u32,
            from: *const u16,
            length: i32,
            to: *mut u8,
            room: i32,
            substitute: *const u8,
            was_substituted: *mut i32,
        ) -> i32;
    }

    pub fn decode(bytes: &[u8]) -> Option<String> {
        let length = bytes.len().try_into().ok()?;
        let mut wide = vec![0; bytes.len()];
        // SAFETY: both buffers have `length` elements.
        let used =
            unsafe { MultiByteToWideChar(SYSTEM_CODE_PAGE, 0, bytes.as_ptr(), length, wide.as_mut_ptr(), length) };
        String::from_utf16(&wide[..used as usize]).ok()
    }

    /// `text` is no longer than a status line.
    pub fn encode(text: &str) -> Vec<u8> {
        let wide: Vec<u16> = text.encode_utf16().collect();
        let mut bytes = vec![0; 4 * wide.len()];
        let (from, length, to, room) = (wide.as_ptr(), wide.len() as i32, bytes.as_mut_ptr(), bytes.len() as i32);
        // SAFETY: the lengths are those of the buffers, and the last two arguments may be null.
        let used =
            unsafe { WideCharToMultiByte(SYSTEM_CODE_PAGE, 0, from, length, to, room, ptr::null(), ptr::null_mut()) };
        bytes.truncate(used as usize);
        bytes
    }
}
