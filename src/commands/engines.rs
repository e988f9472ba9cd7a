//! Engines on threads of their own, which take jobs from one queue.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use crate::engine::Engine;
use crate::support::endgame_flags::EndgameFlags;
use crate::support::progress::{note, report};
use crate::support::setting::Setting;
use crate::system::{lock, memory};

pub const NO_RESULT: &str = "a search ended with no result";

#[derive(clap::Args)]
#[group(skip)]
pub struct EngineFlags {
    #[command(flatten)]
    endgames: EndgameFlags,
    /// Set an engine option, such as Hash=64
    #[arg(long, value_name = "NAME=VALUE")]
    pub option: Vec<Setting>,
}

impl EngineFlags {
    /// At least one. Each has a table of `megabytes` and so many `threads`, unless the options say otherwise.
    pub fn engines(&self, count: usize, megabytes: usize, threads: usize) -> Result<Vec<Engine>> {
        let engine = |number| {
            let mut engine = Engine::new();
            engine.configure(|options| (options.hash, options.threads) = (megabytes, threads))?;
            self.endgames.apply(&mut engine)?;
            self.option.iter().try_for_each(|option| option.apply(&mut engine))?;
            engine.load_databases()?;
            engine.take_announcement().filter(|_| number == 0).iter().for_each(|text| note(text));
            Ok(engine)
        };
        (0..count.max(1)).map(engine).collect()
    }
}

/// The threads end when this is dropped. Nobody waits for them, so an interrupt need not.
pub struct Crew<Job, Answer>(Sender<(Job, Sender<Answer>)>);

impl<Job: Send + 'static, Answer: Send + 'static> Crew<Job, Answer> {
    pub fn start(
        engines: Vec<Engine>,
        work: impl Fn(&mut Engine, Job) -> Answer + Clone + Send + 'static,
    ) -> Result<Self> {
        let (queue, jobs) = mpsc::channel::<(Job, Sender<Answer>)>();
        let (jobs, warned) = (Arc::new(Mutex::new(jobs)), Arc::new(Mutex::new(HashSet::new())));
        for mut engine in engines {
            let (jobs, warned, work) = (Arc::clone(&jobs), Arc::clone(&warned), work.clone());
            let next_job = move || lock(&jobs).recv().ok();
            memory::spawn(move || {
                while let Some((job, reply)) = next_job() {
                    let answer = work(&mut engine, job);
                    let warnings = engine.take_warnings().into_iter();
                    warnings
                        .filter(|warning| lock(&warned).insert(warning.clone()))
                        .for_each(|warning| report(&warning));
                    if reply.send(answer).is_err() {
                        break;
                    }
                }
            })?;
        }
        Ok(Self(queue))
    }

    pub fn ask(&self, job: Job) -> Receiver<Answer> {
        let (reply, answer) = mpsc::channel();
        // If the threads are gone, waiting for the answer reports it.
        self.0.send((job, reply)).ok();
        answer
    }
}
