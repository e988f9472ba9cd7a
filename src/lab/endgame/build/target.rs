//! What a build is to make.

use anyhow::{Context, Result};

use crate::endgame::material::{MAX_DATABASE_PIECES, Material};

#[derive(Clone, Copy, PartialEq, Eq, derive_more::Display)]
pub enum Target {
    #[display("{_0} pieces")]
    Pieces(u32),
    /// With all that it leads to.
    Material(Material),
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct TargetFlags {
    /// Every ending of up to 7 pieces; 8 adds four against four, 9 five against three and four, 10 five against five
    #[arg(long, value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_DATABASE_PIECES)))]
    pieces: Option<u32>,
    /// One material, named as its file is, and all that it leads to: 5k0m-4k0m is five kings against four
    #[arg(long, value_parser = parse_material)]
    material: Option<Material>,
}

/// Gives the one of its two turns that stands for both.
pub fn parse_material(name: &str) -> Result<Material> {
    let material = Material::up_to(MAX_DATABASE_PIECES).find(|it| it.to_string().eq_ignore_ascii_case(name.trim()));
    material.map(|material| material.max(material.passed())).context(
        "it must be each side's kings and men, as in 2k1m-1k2m: up to seven pieces, or three to five against five, or four \
         against four",
    )
}

impl TargetFlags {
    pub fn target(&self) -> Target {
        self.material.map_or(Target::Pieces(self.pieces.unwrap_or(0)), Target::Material)
    }
}

impl Target {
    pub fn all() -> impl Iterator<Item = Self> {
        (2..=MAX_DATABASE_PIECES).map(Self::Pieces).chain(Material::up_to(MAX_DATABASE_PIECES).map(Self::Material))
    }

    pub fn has(self, material: Material) -> bool {
        match self {
            Self::Pieces(pieces) => material.is_endgame_of(pieces),
            Self::Material(chosen) => chosen.leads_to(material),
        }
    }

    pub fn materials(self) -> impl Iterator<Item = Material> {
        Material::up_to(MAX_DATABASE_PIECES).filter(move |&material| self.has(material))
    }

    /// As it is asked for on the command line.
    pub fn flag(self) -> String {
        match self {
            Self::Pieces(pieces) => format!("--pieces {pieces}"),
            Self::Material(material) => format!("--material {material}"),
        }
    }
}
