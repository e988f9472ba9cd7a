//! The file that holds the values of one material. `docs/endgames.md` describes its format.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use nom::combinator::{map_opt, map_res};
use nom::multi::count;
use nom::number::complete::{le_u32, le_u64, u8};
use nom::{IResult, Parser};

use super::Value;
use super::army::{Order, Placement};
use super::material::Material;
use super::phrases::{Dictionary, Phrase, Run, Sequence};
use crate::container::{Format, Shape};
use crate::rules::Position;

pub const FORMAT: Format = Format { name: "endgame database", magic: *b"CRWNWLD\n", version: 1 };

/// How many positions have each value, by `Value as usize`.
pub type Counts = [u64; 3];

/// What a file says before its phrases.
pub struct Preamble {
    /// Of every position, stored or not.
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only `endgame stats` shows them"))]
    pub counts: Counts,
    pub order: Order,
    pub dictionary: Dictionary,
}

/// The values of one material.
pub struct Slice {
    order: Order,
    values: Sequence,
}

/// Whether a file has this position's value. Around captures values change too often to compress
/// well, and a short look-ahead finds them.
#[inline(always)]
pub fn is_stored(position: &Position) -> bool {
    !position.has_capture() && !position.is_threatened()
}

pub fn path(folder: &Path, material: Material) -> PathBuf {
    folder.join(format!("{material}.wld"))
}

pub fn shape(Material { mover, waiter }: Material) -> Shape {
    [mover.kings, mover.men, waiter.kings, waiter.men, 0, 0, 0, 0].map(|count| count as u8)
}

impl Slice {
    /// Reads and checks a whole file, so that nothing done to it later can reach a probe.
    /// It takes the file's size from `bytes_allowed`, and refuses a larger one.
    pub fn read(folder: &Path, material: Material, bytes_allowed: &mut u64) -> Result<(Self, Preamble)> {
        let path = path(folder, material);
        ensure!(path.exists(), "{} is missing", path.display());
        let mut read = || -> Result<_> {
            let bytes = read_at_most(&path, *bytes_allowed)?;
            let parsed = Self::parse(&bytes, material)?;
            *bytes_allowed -= bytes.len() as u64;
            Ok(parsed)
        };
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    fn parse(bytes: &[u8], material: Material) -> Result<(Self, Preamble)> {
        let sealed = FORMAT.open(bytes)?;
        ensure!(sealed.shape == shape(material), "it holds other pieces than its name says");
        let (phrases, preamble) = preamble(sealed.payload).map_err(|_| anyhow!("its dictionary is malformed"))?;
        let values = Sequence::new(preamble.dictionary, phrases.to_vec(), material.index_count())?;
        Ok((Self { order: preamble.order, values }, preamble))
    }

    /// The value of a placement of this material. It is arbitrary unless the position [`is_stored`].
    #[inline(always)]
    pub fn value(&self, placement: Placement) -> Option<Value> {
        self.values.get(placement.index(self.order))
    }
}

/// The bytes of a file, unless it has more than `limit`.
pub fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a plain file");
    let size = metadata.len();
    ensure!(size <= limit, "it has {size} bytes, and there is room in memory for only {limit}");
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(size)?)?;
    File::open(path)?.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn preamble(input: &[u8]) -> IResult<&[u8], Preamble> {
    let counts = (le_u64, le_u64, le_u64).map(Counts::from);
    let order = map_opt(u8, |code| Order::ALL.get(usize::from(code)).copied());
    let phrase = (run, run).map(|(head, tail)| Phrase { head, tail });
    let dictionary = map_res(count(phrase, 256), Dictionary::try_from);
    (counts, order, dictionary).map(|(counts, order, dictionary)| Preamble { counts, order, dictionary }).parse(input)
}

fn run(input: &[u8]) -> IResult<&[u8], Run> {
    let value = map_opt(u8, |code| Value::ALL.get(usize::from(code)).copied());
    (value, le_u32).map(|(value, length)| Run { value, length }).parse(input)
}
