//! Text in the host's buffers. CheckerBoard is an ANSI program, so on Windows that is not UTF-8.

use std::ffi::{CStr, c_char};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};

/// Reads a C string.
///
/// # Safety
///
/// `text` must be null or end in a zero byte.
pub unsafe fn read(text: *const c_char) -> Result<String> {
    ensure!(!text.is_null(), "the command is a null pointer");
    // SAFETY: it is not null, and the caller promises the rest.
    let bytes = unsafe { CStr::from_ptr(text) }.to_bytes();
    let text = [UTF_8, code_page()].iter().find_map(|it| it.decode_without_bom_handling_and_without_replacement(bytes));
    Ok(text.context("the command is not valid UTF-8")?.into_owned())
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
    let (bytes, ..) = code_page().encode(&text[..end]);
    let length = bytes.len().min(size - 1);
    // SAFETY: `length` is below `size`. The zero goes first because the GUI reads the status while we write it.
    unsafe {
        buffer.add(length).write_volatile(0);
        buffer.copy_from_nonoverlapping(bytes.as_ptr().cast(), length);
    }
}

fn code_page() -> &'static Encoding {
    #[cfg(windows)]
    // SAFETY: it has no arguments and cannot fail.
    if let Some(encoding) = codepage::to_encoding(unsafe { windows_sys::Win32::Globalization::GetACP() } as u16) {
        return encoding;
    }
    UTF_8
}
