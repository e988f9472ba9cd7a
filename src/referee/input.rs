//! Reading a file that the user names.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, ensure};

/// The whole file, where `-` is standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    /// An endless source, such as a device, must end in a message.
    const MAX_BYTES: u64 = 1 << 30;
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(fs::File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MAX_BYTES).read_to_end(&mut bytes)?;
    ensure!((bytes.len() as u64) < MAX_BYTES, "it is larger than 1 GiB");
    Ok(bytes)
}
