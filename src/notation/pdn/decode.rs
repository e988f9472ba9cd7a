//! Users' text files, in whatever encoding they were saved.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK_BYTES: u64 = 1 << 16;

/// The text of a whole file, as [`Decoder`] reads it.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let (mut decoder, mut text) = (Decoder::new(bytes), String::new());
    while decoder.read_into(&mut text)? {}
    Ok(text)
}

/// Reads UTF-8, UTF-16 or Windows-1252 as text with `\n` line ends and no byte-order marks.
pub struct Decoder<R> {
    input: R,
    /// `None` until the first bytes are seen.
    form: Option<Form>,
    undecoded: Vec<u8>,
    after_carriage_return: bool,
}

enum Form {
    /// UTF-8 where it is valid and Windows-1252 elsewhere, since collections are joined from both.
    Bytes,
    Utf16(encoding_rs::Decoder),
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Self {
        Self { input, form: None, undecoded: Vec::new(), after_carriage_return: false }
    }

    /// Appends some text, and says whether more may follow.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let has_more = self.input.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.undecoded)? as u64 == CHUNK_BYTES;
        let form = match &mut self.form {
            Some(form) => form,
            unknown => unknown.insert(Form::detect(&self.undecoded)?),
        };
        let mut raw = String::with_capacity(3 * self.undecoded.len() + 8);
        let used = match form {
            Form::Bytes => decode_bytes(&self.undecoded, has_more, &mut raw),
            Form::Utf16(decoder) => decoder.decode_to_string(&self.undecoded, &mut raw, !has_more).1,
        };
        self.undecoded.drain(..used);

        let unseen = raw.strip_prefix('\n').filter(|_| self.after_carriage_return).unwrap_or(&raw);
        self.after_carriage_return = raw.ends_with('\r');
        // DOS ended its files with Ctrl-Z.
        text.push_str(&unseen.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{feff}', '\u{1a}'], ""));
        Ok(has_more)
    }
}

impl Form {
    fn detect(start: &[u8]) -> io::Result<Self> {
        let sample = &start[..start.len().min(1024)];
        let zeros_from = |first| sample.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
        let (even, odd) = (zeros_from(0), zeros_from(1));
        let has_null_character = sample.chunks(2).any(|pair| pair == [0, 0]);
        // Without a mark, UTF-16 shows in the zero that is half of every digit.
        let mostly = |zeros: usize, others: usize| zeros > sample.len() / 8 && zeros > 8 * others;
        let encoding = match Encoding::for_bom(start) {
            Some((marked, _)) if marked == UTF_16LE || marked == UTF_16BE => Some(marked),
            _ if even + odd == 0 => return Ok(Self::Bytes),
            _ if mostly(odd, even) => Some(UTF_16LE),
            _ if mostly(even, odd) => Some(UTF_16BE),
            _ => None,
        };
        match encoding.filter(|_| !has_null_character) {
            Some(encoding) => Ok(Self::Utf16(encoding.new_decoder_without_bom_handling())),
            None => Err(io::Error::new(io::ErrorKind::InvalidData, "it is not text in UTF-8, UTF-16 or Windows-1252")),
        }
    }
}

/// Returns how many bytes it used: a character that the end of `bytes` cuts in two waits for the rest.
fn decode_bytes(bytes: &[u8], has_more: bool, text: &mut String) -> usize {
    let mut used = 0;
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        used += chunk.valid().len();
        if has_more && used + chunk.invalid().len() == bytes.len() {
            break;
        }
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
        used += chunk.invalid().len();
    }
    used
}
