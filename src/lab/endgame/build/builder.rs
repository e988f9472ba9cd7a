//! Carrying out a plan.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use super::costs::{self, Memory};
use super::folder::{BuildFolder, remove};
use super::parts::Part;
use super::plan::{Plan, Product, Step};
use crate::endgame::material::Material;
use crate::lab::endgame::compress::{compress, join};
use crate::lab::endgame::conversions::Recorder;
use crate::lab::endgame::solver::{self, Segment};
use crate::lab::endgame::tables::army_graph::ArmyGraph;
use crate::lab::endgame::tables::layout::Grain;
use crate::lab::endgame::work::{self, Content, Shelf, Spoilt, WorkFile};
use crate::notation::Printable;
use crate::support::outputs;
use crate::support::progress::Progress;

pub struct Builder<'a> {
    pub folder: &'a BuildFolder,
    pub grain: Grain,
    /// The bytes that it may take.
    pub memory: u64,
    /// What any unfinished build in the folder lacks.
    pub missing: HashSet<Product>,
}

impl Builder<'_> {
    pub fn plan(&self, is_wanted: impl Fn(Part) -> bool) -> Result<Plan> {
        let mut plan = Plan::new(self.grain, |product| self.missing.contains(&product), &self.folder.work()?);
        plan.retain(is_wanted);
        Ok(plan)
    }

    /// Builds the parts that are wanted. Work that turns out to be damaged is done again, but only once.
    pub fn build(&mut self, is_wanted: impl Fn(Part) -> bool, progress: &Progress) -> Result<()> {
        let mut spoilt = HashSet::new();
        loop {
            self.tidy()?;
            let plan = self.plan(&is_wanted)?;
            let Err(error) = plan.steps.iter().try_for_each(|step| self.take_step(step, progress)) else {
                return Ok(());
            };
            match error.downcast_ref::<Spoilt>() {
                Some(Spoilt { path, .. }) if spoilt.insert(path.clone()) => remove(path)?,
                _ => return Err(error),
            }
            progress.note(&format!("{}; it will be solved again", Printable(error)));
        }
    }

    /// Discards the work that nothing needs any more.
    fn tidy(&self) -> Result<()> {
        let work = self.folder.work()?;
        let plan = Plan::new(self.grain, |product| self.missing.contains(&product), &work);
        self.folder.discard(work.iter().filter(|&name| !plan.needed.contains_key(name)))
    }

    fn take_step(&mut self, step: &Step, progress: &Progress) -> Result<()> {
        let (material, scratch) = (step.material, &self.folder.scratch);
        let graphs = self.grain.layouts(material).map(ArmyGraph::new);
        let mut shelf = Shelf::new(scratch, material, self.grain, Memory::of(material).shelf(self.memory));
        let mut recorder = step.conversions().map(Recorder::new);
        for (part, pairs) in step.parts() {
            for (pair, files) in pairs {
                progress.advance(0, format!("solving {material}"));
                let divisions = [0, 1].map(|side| graphs[side].division(pair[side]));
                solver::solve(divisions.each_ref(), &mut shelf, recorder.as_mut(), |segment| {
                    self.save(segment, files)
                })?;
                progress.advance(costs::work(material, *pair), format!("solving {material}"));
            }
            if part != Part::last_of(material) {
                self.tidy()?;
            }
        }
        for &product in &step.missing {
            self.folder.save(product, |output| match product {
                Product::Database(turn) => join(turn, self.grain.layouts(turn), &self.segments(turn), output),
                Product::Conversions(_) => {
                    recorder.take().map_or(Ok(()), |recorder| output.append(&recorder.into_bytes()))
                }
            })?;
            self.missing.remove(&product);
        }
        self.tidy()
    }

    /// Writes those of `files` that are of this segment.
    fn save(&self, segment: &Segment, files: &[WorkFile]) -> Result<()> {
        let place = (segment.material(), [segment.mover.number, segment.waiter.number]);
        files.par_iter().filter(|file| (file.material, file.spans) == place).try_for_each(|file| {
            let bytes = match file.content {
                Content::Table(rows) => work::encode(segment, rows),
                Content::Runs => compress(segment),
            };
            outputs::write(&file.path(&self.folder.scratch), &bytes)
        })
    }

    fn segments(&self, material: Material) -> Vec<PathBuf> {
        let [movers, waiters] = self.grain.layouts(material).map(|layout| layout.span_count());
        let file = |number| WorkFile { material, spans: [number / waiters, number % waiters], content: Content::Runs };
        (0..movers * waiters).map(|number| file(number).path(&self.folder.scratch)).collect()
    }
}
