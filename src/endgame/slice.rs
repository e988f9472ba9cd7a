//! The file that holds the values of one material. `docs/makers/formats.md` describes its format.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, anyhow, ensure};
use nom::combinator::{all_consuming, verify};
use nom::multi::many0;
use nom::number::complete::{le_u32, le_u64};
use nom::{IResult, Parser};

use super::army::Placement;
use super::cache::{Access, CACHE, Key, Name, Part};
use super::error::Error;
use super::material::{Force, Material};
use super::runs::Block;
use super::segment::{BLOCK_ROWS, Segment, Side};
use super::source::{Extent, Source};
use super::value::Value;
use super::version_1;
use crate::system::container::{Format, HEADER_BYTES, Sealed, Shape};
use crate::system::lock;

pub const FORMAT: Format = Format { name: "endgame database", magic: *b"CRWNWLD\n", version: 2 };

/// The header covers the whole of a version 1 file, and none of those comes near this size.
const MAX_SEALED_BYTES: u64 = 1 << 28;

/// No side of a segment has more armies.
const MAX_SPAN: u32 = 1 << 20;

/// How many positions have each value, by `Value as usize`.
pub type Counts = [u64; 3];

#[derive(Clone, Copy, Default)]
pub struct Census {
    pub all: Counts,
    /// Of the positions in which the mover cannot capture. Version 1 does not have them.
    pub without_captures: Option<Counts>,
}

pub fn path(folder: &Path, material: Material) -> PathBuf {
    folder.join(format!("{material}.wld"))
}

pub fn shape(Material { mover, waiter }: Material) -> Shape {
    [mover.kings, mover.men, waiter.kings, waiter.men, 0, 0, 0, 0].map(|count| count as u8)
}

pub struct Slice {
    source: Source,
    bytes: u64,
    fingerprint: u64,
    pub census: Census,
    body: Body,
    /// The parts that could not be read.
    damaged: Mutex<HashSet<Name>>,
}

enum Body {
    Segments(Directory),
    Version1(Box<version_1::Index>),
}

struct Directory {
    /// The mover's and the waiter's.
    axes: [Axis; 2],
    /// By the mover's armies, then by the waiter's.
    heads: Vec<Extent>,
}

/// How one side's armies are shared out among the segments.
#[derive(Clone, Copy)]
struct Axis {
    force: Force,
    /// The armies of each segment but the last.
    span: usize,
    group: usize,
}

impl Axis {
    fn segments(self) -> usize {
        self.force.army_count().div_ceil(self.span)
    }

    fn side(self, place: usize) -> Side {
        let Self { force, span, group } = self;
        Side { force, armies: place * span..force.army_count().min((place + 1) * span), group }
    }
}

impl Directory {
    fn read_segment(&self, number: usize, source: &Source) -> Result<Segment> {
        let ([mover, waiter], head) = (self.axes, self.heads[number]);
        let sides = [mover.side(number / waiter.segments()), waiter.side(number % waiter.segments())];
        Segment::new(&source.read(head)?, sides, head.end())
    }
}

impl Slice {
    /// Reads and checks the file's directory. The rest is read and checked as it is needed.
    pub fn open(folder: &Path, material: Material) -> Result<Self, Error> {
        let path = path(folder, material);
        let opened = Source::open(&path, |file, source| {
            let slice = Self::read_directory(file, source, material)?;
            let bytes = slice.bytes;
            Ok((slice, bytes))
        });
        opened.map_err(|cause| Error::unopened(&path, &cause))
    }

    /// Takes the first of some built-in files that stand end to end.
    pub fn split_off(files: &mut &'static [u8], material: Material) -> Result<Self> {
        let slice = Self::read_directory(*files, Source::BuiltIn(files), material)?;
        *files = &files[slice.bytes as usize..];
        Ok(slice)
    }

    fn read_directory(file: impl Read, source: Source, material: Material) -> Result<Self> {
        let mut bytes = Vec::new();
        let Sealed { version, shape: found, checksum, payload } = FORMAT.read(file, MAX_SEALED_BYTES, &mut bytes)?;
        ensure!(found == shape(material), "it holds other pieces than its name says");
        let mut end = (HEADER_BYTES + payload.len()) as u64;
        let malformed = |_| anyhow!("its directory is malformed");
        let (rest, all) = counts(payload).map_err(malformed)?;
        let (without_captures, body) = if version == 1 {
            let index = version_1::Index::new(rest, end, material.forces().map(Force::army_count))?;
            (None, Body::Version1(index.into()))
        } else {
            let size = || verify(le_u32, |size| (1..=MAX_SPAN).contains(size)).map(|size| size as usize);
            let axis = |force| (size(), size()).map(move |(span, group)| Axis { force, span, group });
            let entries = many0((le_u32, le_u32, le_u32));
            let (_, (without_captures, mover, waiter, entries)) =
                all_consuming((counts, axis(material.mover), axis(material.waiter), entries))
                    .parse(rest)
                    .map_err(malformed)?;
            let segments = mover.segments().checked_mul(waiter.segments());
            ensure!(segments == Some(entries.len()), "its directory is malformed");
            let head = |(length, checksum, block_bytes): (u32, u32, u32)| {
                let extent = Extent { offset: end, length, checksum };
                end = extent.end() + u64::from(block_bytes);
                extent
            };
            let heads = entries.into_iter().map(head).collect();
            (Some(without_captures), Body::Segments(Directory { axes: [mover, waiter], heads }))
        };
        Ok(Self {
            source,
            bytes: end,
            fingerprint: (material.slot() as u64) << 32 | u64::from(checksum),
            census: Census { all, without_captures },
            body,
            damaged: Mutex::default(),
        })
    }

    /// The value of a placement of this material, which is arbitrary if either side could capture.
    /// Only the first damage that is met in the file is an error; other damage gives `None`.
    #[inline(always)]
    pub fn value(&self, placement: Placement, access: Access) -> Result<Option<Value>, Error> {
        let numbers @ [mover, waiter] = placement.numbers();
        // Gives the cached part of this kind, or else returns from the probe.
        macro_rules! part {
            ($kind:ident, $name:expr, $load:expr) => {
                match self.part($name, access, || Ok(Part::$kind($load.into())))? {
                    Some(Part::$kind(part)) => part,
                    _ => return Ok(None),
                }
            };
        }
        let source = &self.source;
        match &self.body {
            Body::Version1(index) => {
                let (extent, place) = index.locate(numbers);
                let name = Name::Phrases { offset: extent.offset as u32 };
                let block = part!(Phrases, name, index.block(&source.read(extent)?));
                Ok(index.value(&block, place))
            }
            Body::Segments(directory) => {
                let [movers, waiters] = directory.axes;
                let segment = (mover / movers.span * waiters.segments() + waiter / waiters.span) as u32;
                let head = part!(Head, Name::Head { segment }, directory.read_segment(segment as usize, source)?);
                let at = head.locate([(placement.mover, mover), (placement.waiter, waiter)]);
                let window = part!(Window, Name::Window { segment, window: at.window as u32 }, head.window(at.window));
                let name = Name::Block { segment, block: at.block as u32 };
                let block = part!(Block, name, Block::new(&source.read(head.blocks[at.block])?, BLOCK_ROWS));
                Ok(head.value(&at, &window, &block))
            }
        }
    }

    /// Reads the whole file past the cache, and checks every checksum.
    pub fn check(&self) -> Result<(), Error> {
        self.check_segments(|segment, source| segment.blocks.iter().try_for_each(|&block| source.read(block).map(drop)))
    }

    /// The same, and decodes it all too.
    pub fn check_runs(&self) -> Result<(), Error> {
        self.check_segments(Segment::check_runs)
    }

    fn check_segments(&self, check: impl Fn(&Segment, &Source) -> Result<()>) -> Result<(), Error> {
        // A version 1 file was checked when it was opened.
        let Body::Segments(directory) = &self.body else { return Ok(()) };
        let check = |number| check(&directory.read_segment(number, &self.source)?, &self.source);
        (0..directory.heads.len()).try_for_each(check).map_err(|error| self.damage(&error))
    }

    #[inline(always)]
    fn part(&self, name: Name, access: Access, load: impl FnOnce() -> Result<Part>) -> Result<Option<Part>, Error> {
        let key = Key { fingerprint: self.fingerprint, name };
        let damaged = || lock(&self.damaged);
        let cached = CACHE.get(&key);
        let may_read = access == Access::Disk || matches!(self.source, Source::BuiltIn(_));
        if cached.is_some() || !may_read || damaged().contains(&name) {
            return Ok(cached);
        }
        match load() {
            Ok(part) => {
                CACHE.insert(key, part.clone());
                Ok(Some(part))
            }
            Err(error) => {
                let mut damaged = damaged();
                let is_first = damaged.insert(name) && damaged.len() == 1;
                if is_first { Err(self.damage(&error)) } else { Ok(None) }
            }
        }
    }

    fn damage(&self, error: &anyhow::Error) -> Error {
        let path = if let Source::File { path, .. } = &self.source { path } else { Path::new("") };
        Error::damaged(path, error)
    }
}

fn counts(input: &[u8]) -> IResult<&[u8], Counts> {
    (le_u64, le_u64, le_u64).map(Counts::from).parse(input)
}
