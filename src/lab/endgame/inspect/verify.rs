//! `endgame verify`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::folder::{Folder, materials};
use crate::endgame::army::{Army, Placement};
use crate::endgame::conversion_table::{self, ConversionTable};
use crate::endgame::material::{Force, MAN_SQUARES, Material};
use crate::endgame::slice::{self, Slice};
use crate::endgame::{DISTANCE_PIECES, Databases, Distance, Error, Value, distance};
use crate::rules::{Bitboard, Position, Rules};
use crate::support::progress::{Progress, report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: Folder,
    /// Random positions to check in each file
    #[arg(long, default_value_t = 20_000)]
    samples: u32,
    /// Chooses the positions
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args) -> Result<()> {
    let folder = &args.folder.path()?;
    let databases = Databases::from_folder(folder)?;
    if let Some(driver) = databases.driver() {
        ensure!(driver.verify(), "the driver finds that some file is altered, or is not one whose checksum it knows");
        let (pieces, agreeing) = (driver.pieces, hold_against_built_in(&databases, &args)?);
        return Ok(writeln!(
            io::stdout(),
            "ok: the driver finds all files of up to {pieces} pieces whole, and {agreeing} random positions agree with the built-in table"
        )?);
    }
    let materials = materials(folder)?;
    let damage = |&material: &Material| Slice::open(folder, material).and_then(|slice| slice.check_runs()).err();
    let mut errors = Vec::from_par_iter(materials.par_iter().filter_map(damage));
    let conversions = ConversionTable::open(folder, conversion_table::MATERIAL).and_then(|table| table.check());
    errors.extend(conversions.err().filter(|error| !matches!(error, Error::Missing { .. })));
    errors.iter().for_each(report);
    ensure!(errors.is_empty(), "{} of the files could not be used; `crownhead endgame build` mends them", errors.len());

    let progress = Progress::new(materials.len() as u64, 0);
    let check = |&material: &Material| {
        let captures = check_sample(&databases, folder, material, &args);
        progress.advance(1, format!("checked {material}"));
        captures
    };
    let results = Vec::from_par_iter(materials.par_iter().map(check));
    drop(progress);
    databases.take_faults().iter().for_each(report);
    let failures = results.iter().filter_map(|result| result.as_ref().inspect_err(report).err()).count();
    ensure!(failures == 0, "{failures} of the files disagree with the rules or with each other");

    let (files, captures) = (materials.len() as u64, results.into_iter().flatten().sum::<u64>());
    let positions = files * u64::from(args.samples);
    Ok(writeln!(
        io::stdout(),
        "ok: {files} files are whole, and {positions} random positions ({captures} with a capture) agree with their moves"
    )?)
}

/// Returns how many of the positions another engine's files had a value for.
fn hold_against_built_in(databases: &Databases, args: &Args) -> Result<u64> {
    let (mut rng, mut agreeing) = (Rng::with_seed(args.seed), 0);
    for material in Material::up_to(DISTANCE_PIECES) {
        for position in (0..args.samples).map(|_| random_position(material, &mut rng)) {
            let Some(value) = databases.probe_files(&position) else { continue };
            let built_in = distance(&position).map(Distance::value);
            ensure!(built_in == Some(value), "the driver wrongly calls {position} a {value}");
            agreeing += 1;
        }
    }
    Ok(agreeing)
}

/// Returns how many of the positions had a capture.
fn check_sample(databases: &Databases, folder: &Path, material: Material, args: &Args) -> Result<u64> {
    let mut rng = Rng::with_seed(args.seed.wrapping_add(material.slot() as u64));
    let mut captures = 0;
    for _ in 0..args.samples {
        let position = random_position(material, &mut rng);
        let path = || slice::path(folder, material);
        ensure!(
            is_consistent(databases, &position),
            "{}: the value of {position} is not that of its best move",
            path().display()
        );
        captures += u64::from(position.has_capture());
    }
    Ok(captures)
}

/// Whether the value is that of the best move, and also the built-in one if there is one.
fn is_consistent(databases: &Databases, position: &Position) -> bool {
    let mut moves = position.moves(Rules::STANDARD).into_iter();
    let best = moves.try_fold(Value::Loss, |best, mv| Some(best.max(!databases.probe_files(&position.after(mv))?)));
    let built_in = distance(position).map(Distance::value);
    best.is_some() && best == databases.probe_files(position) && (built_in.is_none() || built_in == best)
}

/// Every position of the material is equally likely, with either colour to move.
pub fn random_position(material: Material, rng: &mut Rng) -> Position {
    loop {
        let placement =
            Placement { mover: random_army(material.mover, rng), waiter: random_army(material.waiter, rng) };
        if let Some(position) = placement.position() {
            return if rng.bool() { position } else { position.turned() };
        }
    }
}

fn random_army(force: Force, rng: &mut Rng) -> Army {
    let mut army = Army { men: Bitboard::EMPTY, kings: Bitboard::EMPTY };
    while army.men.count() < force.men {
        army.men |= Bitboard(1 << rng.u32(..MAN_SQUARES));
    }
    while army.kings.count() < force.kings {
        army.kings |= Bitboard(1 << rng.u32(..32)) & !army.men;
    }
    army
}
