//! A database file of either version, probed at random positions of its material.
#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};

use crownhead::endgame::{Databases, set_cache_megabytes};
use crownhead::rules::{Color, Piece, Position, Rank, Square};

/// What the first four bytes of the header's shape count.
const KINDS: [Piece; 4] = [
    Piece { color: Color::Black, rank: Rank::King },
    Piece { color: Color::Black, rank: Rank::Man },
    Piece { color: Color::White, rank: Rank::King },
    Piece { color: Color::White, rank: Rank::Man },
];

libfuzzer_sys::fuzz_target!(init: set_cache_megabytes(16), |bytes: &[u8]| {
    let Some(header) = bytes.first_chunk::<32>() else { return };
    let counts @ [a, b, c, d] = [12, 13, 14, 15].map(|index| usize::from(header[index]));
    // The cache tells files apart by their checksums, which a build for fuzzing does not check.
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let file = [&header[..28], &hasher.finish().to_le_bytes()[..4], &bytes[32..]].concat();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(format!("{a}k{b}m-{c}k{d}m.wld")), file).unwrap();
    let Ok(databases) = Databases::from_folder(&folder) else { return };

    let (mut random, mut squares) = (fastrand::Rng::with_seed(1), Vec::from_iter(Square::all()));
    for _ in 0..40 {
        random.shuffle(&mut squares);
        let pieces = KINDS.into_iter().zip(counts).flat_map(|(piece, count)| std::iter::repeat_n(piece, count));
        if let Ok(position) = Position::from_pieces(Color::Black, squares.iter().copied().zip(pieces)) {
            assert_eq!(databases.probe(&position), databases.probe(&position));
        }
    }
});
