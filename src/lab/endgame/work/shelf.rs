//! The work tables that solving one material reads, in a limited memory.

use std::collections::VecDeque;
use std::path::Path;

use super::{Rows, Spoilt, WorkTable};
use crate::endgame::material::{ByMaterial, Material};
use crate::lab::endgame::tables::layout::Grain;

pub struct Shelf {
    materials: Vec<Material>,
    tables: ByMaterial<WorkTable>,
    /// The table, the number and the bytes of each chunk in memory, the oldest first.
    chunks: VecDeque<(Material, usize, usize)>,
    /// Below zero while it holds too much.
    room: i64,
}

impl Shelf {
    pub fn new(scratch: &Path, material: Material, grain: Grain, bytes: u64) -> Self {
        let (mut materials, mut tables) = (Vec::new(), ByMaterial::default());
        for (read, rows) in material.both_turns().into_iter().map(|own| (own, Rows::All)).chain(Self::sequels(material))
        {
            tables.insert(read, WorkTable::new(scratch.to_owned(), grain.layouts(read), rows));
            materials.push(read);
        }
        Self { materials, tables, chunks: VecDeque::new(), room: bytes as i64 }
    }

    /// What solving `material` reads of others.
    pub fn sequels(material: Material) -> impl Iterator<Item = (Material, Rows)> {
        let rows =
            move |sequel: Material| if sequel.pieces() < material.pieces() { Rows::All } else { Rows::JustCrowned };
        material.sequels().into_iter().map(move |sequel| (sequel, rows(sequel)))
    }

    #[inline(always)]
    pub fn table(&self, material: Material) -> Option<&WorkTable> {
        self.tables.get(material)
    }

    /// Tells whether all that was asked for could be read, and forgets what there is no room for.
    pub fn settle(&mut self) -> Result<(), Spoilt> {
        for &material in &self.materials {
            for news in self.tables.get_mut(material).into_iter().flat_map(WorkTable::take_news) {
                let (number, bytes) = news?;
                self.chunks.push_back((material, number, bytes));
                self.room -= bytes as i64;
            }
        }
        while self.room < 0
            && let Some((material, number, bytes)) = self.chunks.pop_front()
        {
            self.tables.get_mut(material).into_iter().for_each(|table| table.forget(number));
            self.room += bytes as i64;
        }
        Ok(())
    }
}
