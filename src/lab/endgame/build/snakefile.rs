//! `endgame plan`: the parts of a build as the jobs of a Snakefile.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::HumanDuration;

use super::costs::{self, MEGABYTE, Memory};
use super::folder::DONE_SUFFIX;
use super::parts::Part;
use super::plan::{Plan, Step};
use super::target::TargetFlags;
use crate::endgame::folder::UNFINISHED_BUILD;
use crate::lab::endgame::tables::layout::Grain;
use crate::support::threads::Threads;

/// Less work than this does not keep another thread busy.
const TILES_A_THREAD: u64 = 200_000;
/// A job asks for this many times the minutes that one thread should take, and some more.
const TIME_MARGIN: [u64; 2] = [7, 15];
/// A job that is held to its memory finds less than that free.
const SPARE_MEGABYTES: u64 = 100;
/// For the last job, which reads every file.
const CHECK_MEGABYTES: u64 = 200;
const CHECKED_TILES_A_MINUTE: u64 = 20_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the databases, which every machine must see under this path [default: the one where every command looks]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
    /// The most threads for one job
    #[arg(long, default_value_t)]
    threads: Threads,
    /// The most memory for one job
    #[arg(long, value_name = "MB", default_value_t = 8000)]
    memory: u32,
}

struct Rule {
    name: String,
    inputs: Vec<String>,
    outputs: Vec<String>,
    threads: u64,
    megabytes: u64,
    minutes: u64,
    flags: String,
}

pub fn run(args: &Args) -> Result<()> {
    let (folder, target) = (std::path::absolute(super::folder_or_default(args.folder.clone())?)?, args.target.target());
    let missing = super::missing(&folder, &[target], true);
    let plan = Plan::new(Grain::USUAL, |product| missing.contains(&product), &HashSet::new());
    let (disk, steps) = (costs::disk_bytes(&plan, |_| 0).div_ceil(MEGABYTE), plan.steps);
    let mut rules = Vec::from_iter(steps.iter().flat_map(|step| rules(step, &steps, args)));
    let most = rules.iter().map(|rule| rule.megabytes).max().unwrap_or(0);
    ensure!(most <= args.memory.into(), "building {target} needs {most} MB of memory, but --memory is {}", args.memory);

    let work = costs::total_work(&steps);
    let (program, mut out) =
        (std::env::current_exe().context("cannot find this program")?, BufWriter::new(io::stdout()));
    writeln!(out, "# Crownhead's endgame databases of {target}: {} jobs.", rules.len() + 1)?;
    writeln!(
        out,
        "# They take about {} on one core, and up to {disk} MB of disk space.\n",
        HumanDuration(costs::time(work))
    )?;
    writeln!(out, "workdir: {}\n\nCROWNHEAD = {}", literal(&folder)?, literal(&program)?)?;
    let inputs = Vec::from_iter(steps.iter().flat_map(products));
    let minutes = TIME_MARGIN[1] + work / CHECKED_TILES_A_MINUTE;
    let (name, flags) = ("all".to_owned(), String::new());
    rules.insert(0, Rule { name, inputs, outputs: Vec::new(), threads: 1, megabytes: CHECK_MEGABYTES, minutes, flags });
    for Rule { name, inputs, outputs, threads, megabytes, minutes, flags } in rules {
        writeln!(out, "\n\nrule {name}:")?;
        for (field, files) in
            [("input", inputs), ("output", outputs)].into_iter().filter(|(_, files)| !files.is_empty())
        {
            writeln!(out, "    {field}:")?;
            files.iter().try_for_each(|file| writeln!(out, "        {file},"))?;
        }
        writeln!(
            out,
            "    threads: {threads}\n    resources:\n        mem_mb={megabytes},\n        runtime={minutes},"
        )?;
        writeln!(
            out,
            "    shell:\n        \"{{CROWNHEAD:q}} endgame build . {} --threads {{threads}}{flags}\"",
            target.flag()
        )?;
    }
    Ok(out.flush()?)
}

fn rules<'a>(step: &'a Step, steps: &'a [Step], args: &'a Args) -> impl Iterator<Item = Rule> {
    let allowed = u64::from(args.memory).saturating_sub(SPARE_MEGABYTES) * MEGABYTE;
    let megabytes = Memory::of(step.material).total(allowed).div_ceil(MEGABYTE) + SPARE_MEGABYTES;
    step.parts().map(move |(part, pairs)| {
        let work: u64 = pairs.iter().map(|&(pair, _)| costs::work(part.material, pair)).sum();
        let [first, second] = part.place;
        let is_next = |other: &Part| [[first + 1, second], [first, second + 1]].contains(&other.place);
        let mut inputs = BTreeSet::from_iter(step.parts().map(|(other, _)| other).filter(is_next).map(mark));
        if inputs.is_empty() {
            let sequels = step.material.sequels();
            for earlier in steps.iter().filter(|it| it.material.both_turns().iter().any(|turn| sequels.contains(turn)))
            {
                inputs.insert(products(earlier).next().unwrap_or_else(|| mark(Part::last_of(earlier.material))));
            }
        }
        let mut outputs = Vec::from_iter(products(step).filter(|_| part == Part::last_of(step.material)));
        outputs.extend(outputs.is_empty().then(|| format!("temp(touch({}))", mark(part))));
        Rule {
            name: format!("solve_{part}").replace(['-', ':'], "_"),
            // A file that is made again is the same, and no reason to make others again.
            inputs: inputs.into_iter().map(|file| format!("ancient({file})")).collect(),
            outputs,
            threads: (1 + work / TILES_A_THREAD).min(args.threads.get() as u64),
            megabytes,
            minutes: TIME_MARGIN[0] * costs::time(work).as_secs() / 60 + TIME_MARGIN[1],
            flags: format!(" --memory {} --part {part}", megabytes - SPARE_MEGABYTES),
        }
    })
}

fn products(step: &Step) -> impl Iterator<Item = String> {
    step.missing.iter().map(|product| format!("\"{}\"", product.path(Path::new("")).display()))
}

fn mark(part: Part) -> String {
    format!("\"{UNFINISHED_BUILD}/{}{DONE_SUFFIX}\"", part.to_string().replace(':', "."))
}

/// Python reads JSON's strings as they are.
fn literal(path: &Path) -> Result<String> {
    Ok(serde_json::to_string(path.to_str().with_context(|| format!("the path {} is not Unicode", path.display()))?)?)
}
