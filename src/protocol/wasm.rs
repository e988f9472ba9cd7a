//! The text dialects in WebAssembly, for `npm/worker.js`.
//!
//! No thread reads here. The host suspends [`run`] where it asks for input, and meanwhile calls [`hear`].

use std::panic;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::conversation::{Conversation, Start, lines};
use crate::notation::Line;
use crate::system::await_input;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn copy_input(to: *mut u8);
    fn say(text: *const u8, bytes: usize);
    fn fail(text: *const u8, bytes: usize);
}

static CONVERSATION: OnceLock<Conversation> = OnceLock::new();
static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Is the engine, until `quit` or [`close`].
#[unsafe(no_mangle)]
extern "C" fn run() {
    panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        // SAFETY: the host only reads these bytes.
        unsafe { fail(text.as_ptr(), text.len()) }
    }));
    while CONVERSATION.get().is_none() {
        await_input();
    }
    conversation(None).work();
}

/// Takes whole lines from the host.
#[unsafe(no_mangle)]
extern "C" fn hear(bytes: usize) {
    let mut text = vec![0; bytes];
    // SAFETY: the host writes the number of bytes that it has named.
    unsafe { copy_input(text.as_mut_ptr()) };
    let mut lines = lines(&text[..]).peekable();
    if !IS_CLOSED.load(Relaxed)
        && let Some(Ok(first)) = lines.peek()
        && conversation(Some(first)).read(lines).is_ok_and(|has_quit| has_quit)
    {
        close();
    }
}

/// Marks the end of input.
#[unsafe(no_mangle)]
extern "C" fn close() {
    IS_CLOSED.store(true, Relaxed);
    conversation(None).inbox.close();
}

/// The first line that is ever given chooses the dialect.
fn conversation(line: Option<&Line>) -> &'static Conversation {
    // SAFETY: the host only reads these bytes.
    let say = |text: &str| unsafe { say(text.as_ptr(), text.len()) };
    CONVERSATION.get_or_init(|| Conversation::new(Start::Detect, line, Box::new(say)))
}
