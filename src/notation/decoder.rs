//! Users' text files, in whatever encoding they were saved. Libraries tell the encodings apart and decode them.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use rlsp_yaml_parser::encoding::{Encoding, detect_encoding};

/// A longer line is decoded in pieces.
const PIECE_BYTES: u64 = 1 << 20;
/// The detector takes a country as its hint, and this one favours Windows-1252.
const WESTERN: Option<&[u8]> = Some(b"uk");
/// A null character this near the start means that the file is no text. A later one costs at most its game.
const HEADER_BYTES: usize = 1024;

type Source<R> = Chain<Cursor<Vec<u8>>, R>;

/// Gives UTF-8 with `\n` line ends, a line at a time: collections are joined from files of several encodings.
pub(crate) struct Decoder<R> {
    input: BufReader<DecodeReaderBytes<Source<R>, Vec<u8>>>,
    /// From reading the first bytes.
    error: Option<io::Error>,
    header_left: usize,
    piece: Cursor<String>,
}

impl<R: Read> Decoder<R> {
    pub fn new(mut input: R) -> Self {
        let mut start = Vec::new();
        let error = input.by_ref().take(4).read_to_end(&mut start).err();
        // chardetng knows no UTF-16. YAML's rule for it needs no byte-order mark, and suits any text.
        let utf16 = match detect_encoding(&start) {
            Encoding::Utf16Le => Some(UTF_16LE),
            Encoding::Utf16Be => Some(UTF_16BE),
            _ => None,
        };
        let source = Cursor::new(start).chain(input);
        let input = DecodeReaderBytesBuilder::new().encoding(utf16).utf8_passthru(true).strip_bom(true).build(source);
        Self { input: BufReader::new(input), error, header_left: HEADER_BYTES, piece: Cursor::default() }
    }

    /// The next line or piece of one; `None` at the end.
    pub fn next_piece(&mut self) -> io::Result<Option<String>> {
        self.error.take().map_or(Ok(()), Err)?;
        let mut bytes = Vec::with_capacity(128);
        if self.input.by_ref().take(PIECE_BYTES).read_until(b'\n', &mut bytes)? as u64 == PIECE_BYTES {
            // A cut after a space splits no character.
            self.input.by_ref().take(PIECE_BYTES).read_until(b' ', &mut bytes)?;
        }
        if bytes.iter().take(self.header_left).any(|&byte| byte == 0) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "it is not text in UTF-8, UTF-16 or Windows-1252"));
        }
        self.header_left = self.header_left.saturating_sub(bytes.len());
        Ok((!bytes.is_empty()).then(|| decode(&bytes)))
    }
}

fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _) = detector.guess(WESTERN, Utf8Detection::Allow).decode_without_bom_handling(bytes);
    // Joined files keep their byte-order marks, and the Ctrl-Z with which DOS ended them.
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.retain(|character| !matches!(character, '\u{feff}' | '\u{1a}'));
    text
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
