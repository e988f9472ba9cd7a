//! Users' text files, in whatever encoding they were saved.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// A longer line is decoded in pieces.
const PIECE_BYTES: u64 = 1 << 20;
/// The detector takes a country as its hint, and this one favours Windows-1252.
const WESTERN: Option<&[u8]> = Some(b"uk");

/// Gives UTF-8 with `\n` line ends, a line at a time: collections are joined from files of several encodings.
pub(crate) struct Decoder<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    piece: Cursor<String>,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Self {
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        Self { input: BufReader::new(input), piece: Cursor::default() }
    }

    /// The next line or piece of one; `None` at the end.
    pub fn next_piece(&mut self) -> io::Result<Option<String>> {
        let mut bytes = Vec::with_capacity(128);
        if self.input.by_ref().take(PIECE_BYTES).read_until(b'\n', &mut bytes)? as u64 == PIECE_BYTES {
            // A cut after a space splits no character.
            self.input.by_ref().take(PIECE_BYTES).read_until(b' ', &mut bytes)?;
        }
        (!bytes.is_empty()).then(|| decode(bytes)).transpose()
    }
}

fn decode(mut bytes: Vec<u8>) -> io::Result<String> {
    if bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return String::from_utf8(bytes).map_err(io::Error::other);
    }
    let is_binary = |pair: &[u8]| matches!(pair, [0, 0..=8 | 14..=25 | 27..=31] | [1..=8 | 14..=25 | 27..=31, 0]);
    if bytes.windows(2).any(is_binary) {
        let cause = "it is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark";
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    // DOS ended its files with Ctrl-Z, and Latin letters in unmarked UTF-16 have a zero beside them.
    bytes.retain(|byte| !matches!(byte, 0 | 0x1a));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    let (text, _) = detector.guess(WESTERN, Utf8Detection::Allow).decode_without_bom_handling(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', ""))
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
