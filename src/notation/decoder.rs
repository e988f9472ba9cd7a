//! Users' text files, in any of the encodings that the manual names. Libraries choose among them and decode.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::mem;

use chardet::{DetectOptions, detect_with};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// By the detector's names, which differ for text with a byte-order mark.
const ENCODINGS: [(&str, &Encoding); 6] = [
    ("utf-8", UTF_8),
    ("utf-8-sig", UTF_8),
    ("utf-16", UTF_16LE),
    ("utf-16-le", UTF_16LE),
    ("utf-16-be", UTF_16BE),
    ("cp1252", WINDOWS_1252),
];
const NOT_TEXT: &str = "it is not text in UTF-8, UTF-16 or Windows-1252; UTF-16 may need its byte-order mark";
const PIECE_BYTES: usize = 1 << 16;
/// Ctrl-Z, with which DOS ended a file.
const DOS_END: u8 = 0x1a;

/// Gives UTF-8 with `\n` line ends, as soon as the input has any.
pub(crate) struct Decoder<R> {
    input: BufReader<R>,
    /// `None` while all has been ASCII, which says nothing about the rest.
    decoder: Option<encoding_rs::Decoder>,
    has_started: bool,
    follows_carriage_return: bool,
    piece: Cursor<String>,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Self {
        let input = BufReader::with_capacity(PIECE_BYTES, input);
        Self { input, decoder: None, has_started: false, follows_carriage_return: false, piece: Cursor::default() }
    }

    /// `None` at the end.
    pub fn next_piece(&mut self) -> io::Result<Option<String>> {
        let mut bytes = self.input.fill_buf()?.to_vec();
        self.input.consume(bytes.len());
        if bytes.is_empty() {
            return Ok(None);
        }
        // Zeros at the start are UTF-16 or no text. Later ones are what a power cut leaves.
        let is_first = !mem::replace(&mut self.has_started, true);
        if self.decoder.is_none() && (!bytes.is_ascii() || (is_first && bytes.iter().take(1024).any(|&byte| byte == 0)))
        {
            if bytes.last().is_some_and(|last| !last.is_ascii()) {
                // Half a character is no evidence.
                self.input.by_ref().take(3).read_to_end(&mut bytes)?;
            }
            self.decoder = Some(encoding(&bytes)?.new_decoder());
        }
        let mut text = String::with_capacity(3 * bytes.len() + 16);
        _ = self.decoder.as_mut().unwrap_or(&mut UTF_8.new_decoder()).decode_to_string(&bytes, &mut text, false);
        let follows_return = mem::replace(&mut self.follows_carriage_return, text.ends_with('\r'));
        let text = text.strip_prefix('\n').filter(|_| follows_return).unwrap_or(&text);
        // Joined files keep the marks of their starts and ends.
        Ok(Some(text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{feff}', DOS_END.into()], "")))
    }
}

fn encoding(bytes: &[u8]) -> io::Result<&'static Encoding> {
    let include_encodings = Some(ENCODINGS.map(|(name, _)| name.to_owned()).into());
    let options = DetectOptions { include_encodings, compat_names: false, ..DetectOptions::default() };
    let chosen =
        detect_with(bytes.strip_suffix(&[DOS_END]).unwrap_or(bytes), &options).map_err(io::Error::other)?.encoding;
    let found = ENCODINGS.into_iter().find(|&(name, _)| chosen.as_deref() == Some(name));
    let refusal = || io::Error::new(io::ErrorKind::InvalidData, NOT_TEXT);
    found.map(|(_, encoding)| encoding).ok_or_else(refusal)
}

/// Whether this is what becomes of text in one encoding, in a file that is in another.
pub(super) fn is_garbled(text: &str) -> bool {
    let was_utf8 = || matches!(WINDOWS_1252.encode(text), (bytes, _, false) if str::from_utf8(&bytes).is_ok());
    !text.is_ascii() && (text.contains(char::REPLACEMENT_CHARACTER) || was_utf8())
}

impl<R: Read> BufRead for Decoder<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.piece.fill_buf()?.is_empty()
            && let Some(piece) = self.next_piece()?
        {
            self.piece = Cursor::new(piece);
        }
        self.piece.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.piece.consume(amount);
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.piece.read(buffer)
    }
}
