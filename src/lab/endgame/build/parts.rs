//! The order in which a material is solved: the most advanced men first, in parts of a few minutes.

use std::cmp::Reverse;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

use super::target::parse_material;
use crate::endgame::material::Material;
use crate::lab::endgame::tables::layout::Grain;

/// A part has so many divisions of each side.
pub const SIDE: usize = 6;

/// A division of each side of a material.
pub type Pair = [usize; 2];

/// Each pair comes after all that it leads to. With the same forces, a pair stands for its mirror image too.
pub fn pairs(material: Material, grain: Grain) -> Vec<Pair> {
    let [firsts, seconds] = grain.layouts(material).map(|layout| layout.division_count());
    let pairs = (0..firsts).flat_map(|first| (0..seconds).map(move |second| [first, second]));
    let mut pairs =
        Vec::from_iter(pairs.filter(|[first, second]| material.mover != material.waiter || second <= first));
    pairs.sort_by_key(|&pair| Reverse((Part::of(material, pair).place, pair)));
    pairs
}

/// Some pairs of a material: one job on a cluster. The last, which is written `2k2m-1k3m:0:0`, also writes the databases.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
#[display("{material}:{}:{}", place[0], place[1])]
pub struct Part {
    pub material: Material,
    pub place: [usize; 2],
}

impl Part {
    pub fn of(material: Material, pair: Pair) -> Self {
        Self { material, place: pair.map(|division| division / SIDE) }
    }

    pub fn last_of(material: Material) -> Self {
        Self::of(material, [0, 0])
    }

    /// Whether `other` must be solved first, or is the same.
    pub fn needs(self, other: Self) -> bool {
        match self.material == other.material {
            true => other.place[0] >= self.place[0] && other.place[1] >= self.place[1],
            false => self.material.leads_to(other.material),
        }
    }
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = |material| pairs(material, Grain::USUAL).into_iter().map(move |pair| Self::of(material, pair));
        let material = text.split(':').next().and_then(|name| parse_material(name).ok());
        let part = material.into_iter().flat_map(parts).find(|part| part.to_string() == text);
        part.context("it must be a part that `endgame plan` names, such as 2k2m-1k3m:1:0")
    }
}
