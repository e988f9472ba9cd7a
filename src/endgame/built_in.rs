//! The databases of five pieces, in the program itself.

use std::sync::LazyLock;

use super::folder::Folder;
use super::material::Material;
use super::slice::Slice;

/// The most pieces for which [`Databases`](super::Databases) need no folder.
pub const BUILT_IN_PIECES: u32 = 5;

pub static BUILT_IN: LazyLock<Folder> = LazyLock::new(|| {
    // The files that `endgame build` makes for five pieces, in the order of their names.
    let mut files: &[u8] = include_bytes!("five-pieces.bin");
    let next = |material| Ok((material, Slice::split_off(&mut files, material).expect("the built-in files are whole")));
    Material::up_to(BUILT_IN_PIECES).filter(|material| material.pieces() == BUILT_IN_PIECES).map(next).collect()
});
