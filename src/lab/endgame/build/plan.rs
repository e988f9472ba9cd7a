//! What a build still has to do. It follows from the files that are there, so a build has no other state.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::parts::{Pair, Part, pairs};
use crate::endgame::conversion_table;
use crate::endgame::material::{MAX_DATABASE_PIECES, Material};
use crate::lab::endgame::tables::layout::Grain;
use crate::lab::endgame::work::{Content, Rows, Shelf, WorkFile};

/// A file that a build leaves.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Product {
    Database(Material),
    Conversions(Material),
}

impl Product {
    /// Those of a material with either side to move.
    pub fn of(material: Material) -> impl Iterator<Item = Self> {
        let of_turn = |turn| {
            [Some(Self::Database(turn)), (turn == conversion_table::MATERIAL).then_some(Self::Conversions(turn))]
        };
        material.both_turns().into_iter().flat_map(of_turn).flatten()
    }
}

/// Solving one material with either side to move.
pub struct Step {
    pub material: Material,
    pub missing: Vec<Product>,
    /// The tables that a later step reads.
    pub kept: Vec<(Material, Rows)>,
    /// The materials whose tables it is the last to read.
    pub freed: Vec<Material>,
    /// In the order of solving, each with the files that it lacks.
    pub pairs: Vec<(Pair, Vec<WorkFile>)>,
}

pub struct Plan {
    pub steps: Vec<Step>,
    /// The files of work in progress that are there and still needed, by name.
    pub needed: HashMap<String, WorkFile>,
}

impl Plan {
    /// `is_missing` tells which products are to be made, and `work` has the names of the files of work in progress.
    pub fn new(grain: Grain, mut is_missing: impl FnMut(Product) -> bool, work: &HashSet<String>) -> Self {
        let (mut plan, mut read_later) = (Self { steps: Vec::new(), needed: HashMap::new() }, BTreeMap::new());
        for material in Material::in_solving_order(MAX_DATABASE_PIECES).into_iter().rev() {
            let kept =
                material.both_turns().into_iter().filter_map(|turn| Some((turn, *read_later.get(&turn)?))).collect();
            let missing = Product::of(material).filter(|&product| is_missing(product)).collect();
            let freed = material.both_turns().into_iter().filter(|turn| !read_later.contains_key(turn)).collect();
            let mut step = Step { material, missing, kept, freed, pairs: Vec::new() };
            if !step.missing.is_empty() || !step.kept.is_empty() {
                step.pairs = plan.unsolved(&step, grain, work);
            }
            for (sequel, rows) in (!step.pairs.is_empty()).then(|| Shelf::sequels(material)).into_iter().flatten() {
                step.freed.extend((!read_later.contains_key(&sequel)).then_some(sequel));
                let most = read_later.entry(sequel).or_insert(rows);
                *most = rows.max(*most);
            }
            plan.steps.extend((!step.missing.is_empty() || !step.pairs.is_empty()).then_some(step));
        }
        plan.steps.reverse();
        plan
    }

    /// Works back from the last pair, since one that is to be solved needs the tables of those that it leads to.
    fn unsolved(&mut self, step: &Step, grain: Grain, work: &HashSet<String>) -> Vec<(Pair, Vec<WorkFile>)> {
        let (mut unsolved, mut reached) = (Vec::new(), HashSet::new());
        let exists = |file: WorkFile| work.contains(&file.to_string());
        for pair @ [first, second] in pairs(step.material, grain).into_iter().rev() {
            let (turns, mut files) = ([(step.material, pair), (step.material.passed(), [second, first])], Vec::new());
            for (turn, divisions) in turns {
                let kept = step.kept.iter().filter(|(kept, _)| *kept == turn).map(|&(_, rows)| rows);
                let tables = kept.chain(reached.contains(&(turn, divisions)).then_some(Rows::All)).map(Content::Table);
                let runs = step.missing.contains(&Product::Database(turn)).then_some(Content::Runs);
                let [movers, waiters] = [0, 1].map(|side| grain.layouts(turn)[side].spans_of_division(divisions[side]));
                for content in tables.chain(runs) {
                    for spans in movers.clone().flat_map(|mover| waiters.clone().map(move |waiter| [mover, waiter])) {
                        match (WorkFile { material: turn, spans, content }).or_whole(exists) {
                            file if exists(file) => drop(self.needed.insert(file.to_string(), file)),
                            file if !files.contains(&file) => files.push(file),
                            _ => {}
                        }
                    }
                }
            }
            if !files.is_empty() || step.conversions().is_some() {
                for (turn, [mover, waiter]) in turns {
                    reached.extend(grain.layouts(turn)[1].reach(waiter).map(|later| (turn, [mover, later])));
                }
                unsolved.push((pair, files));
            }
        }
        unsolved.reverse();
        unsolved
    }

    /// Leaves only the parts that pass a test.
    pub fn retain(&mut self, is_wanted: impl Fn(Part) -> bool) {
        for step in &mut self.steps {
            step.pairs.retain(|&(pair, _)| is_wanted(Part::of(step.material, pair)));
            step.missing.retain(|_| is_wanted(Part::last_of(step.material)));
        }
        self.steps.retain(|step| !step.pairs.is_empty() || !step.missing.is_empty());
    }
}

impl Step {
    pub fn parts(&self) -> impl Iterator<Item = (Part, &[(Pair, Vec<WorkFile>)])> {
        let part = |&(pair, _): &(Pair, _)| Part::of(self.material, pair);
        self.pairs.chunk_by(move |a, b| part(a) == part(b)).map(move |pairs| (part(&pairs[0]), pairs))
    }

    /// The material whose plies to conversion it writes.
    pub fn conversions(&self) -> Option<Material> {
        self.missing.iter().find_map(|&product| if let Product::Conversions(it) = product { Some(it) } else { None })
    }
}
