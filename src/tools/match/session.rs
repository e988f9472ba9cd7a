//! Playing the games that a match still lacks, on several tables at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, ensure};

use super::account::Account;
use super::identity::Identity;
use super::journal::Journal;
use super::limit::Limit;
use super::memory;
use super::plan::Plan;
use super::record::{self, Entry};
use super::referee::{Accounts, End, Played};
use super::report;
use super::side::{Round, Side, Sides};
use super::table::Table;
use super::tally::Tally;
use crate::notation::Printable;
use crate::tools::progress::Progress;

pub struct Session<'a> {
    plan: &'a Plan,
    identity: Identity,
    pub journal: Journal,
    pub tally: Tally,
}

impl<'a> Session<'a> {
    /// Takes up the games that are in `journal`, if they are this match's.
    pub fn resume(plan: &'a Plan, identity: Identity, mut journal: Journal) -> Result<Self> {
        let mut tally = Tally::default();
        journal.resume(|saved, entry| {
            identity.ensure_same(&saved).context("it is from another match")?;
            ensure!(plan.owns(entry.round), "it is from another shard");
            tally.add(entry)
        })?;
        Ok(Self { plan, identity, journal, tally })
    }

    pub fn is_finished(&self) -> bool {
        self.is_decided() || self.plan.rounds().all(|round| self.tally.has(round))
    }

    /// Plays until the match is finished, or until someone else sets `stop`.
    pub fn play(&mut self, concurrency: usize, stop: &AtomicBool) -> Result<()> {
        let plan = self.plan;
        let saved = self.tally.rounds();
        let missing = plan.rounds().filter(move |round| !saved.contains(round));
        let count = missing.clone().count();
        let progress = Progress::new(self.tally.games() + count as u64, self.tally.games());
        // All start before any game does, so that no game pays for another engine's loading.
        let mut tables = vec![Table::new(plan, stop)?];
        if let copies @ 1.. = concurrency.min(count) - 1 {
            tables[0].ensure_room_for(copies)?;
            for _ in 0..copies {
                tables
                    .push(Table::new(plan, stop).with_context(|| format!("cannot play {concurrency} games at once"))?);
            }
        }
        self.introduce(&tables[0], &progress);
        progress.advance(0, report::status(&self.tally, plan.sprt));

        let (accounts, queue) = (self.accounts(), Mutex::new(missing));
        thread::scope(|scope| {
            // With no buffer, a table starts its next game only once the last is being saved.
            let (sender, results) = mpsc::sync_channel(0);
            let started = tables.into_iter().try_for_each(|table| {
                let (sender, accounts, queue) = (sender.clone(), &accounts, &queue);
                memory::ensure_room_for_threads()?;
                let worker = thread::Builder::new().spawn_scoped(scope, move || work(table, queue, accounts, &sender));
                worker.map(drop).context("cannot start a thread")
            });
            drop(sender);
            let collected = started.and_then(|()| self.collect(results.iter(), &progress, stop));
            stop.store(true, Ordering::Relaxed);
            collected
        })
    }

    /// Games still in progress at a verdict are dropped, so that the file gives the same verdict.
    fn collect(
        &mut self,
        results: impl Iterator<Item = Result<Played>>,
        progress: &Progress,
        stop: &AtomicBool,
    ) -> Result<()> {
        let mut outcome = Ok(());
        for played in results {
            match played {
                Ok(played) => self.save(&played, progress)?,
                // Other tables may have finished games meanwhile.
                Err(error) => {
                    stop.store(true, Ordering::Relaxed);
                    outcome = outcome.and(Err(error));
                }
            }
            if self.is_decided() {
                break;
            }
        }
        outcome
    }

    fn save(&mut self, played: &Played, progress: &Progress) -> Result<()> {
        let record = record::write(played, &self.tally.names, &self.identity);
        self.journal.append(&record)?;
        self.tally.add(Entry::read(&record)?)?;
        if let End::Forfeit { loser, fault, details } = &played.end {
            let name = &self.tally.names[played.round.side(*loser)];
            progress.note(&format!("game {}: {name} loses ({}): {details}", played.round, fault.name()));
        }
        if self.plan.starts_to_repeat(played.round) {
            progress.note("warning: the openings are used up; with no time limit games may repeat, which narrows the interval falsely");
        }
        progress.advance(1, report::status(&self.tally, self.plan.sprt));
        Ok(())
    }

    fn is_decided(&self) -> bool {
        self.plan.sprt.is_some_and(|sprt| sprt.verdict(self.tally.pairs).is_some())
    }

    /// Settles the players' names, and warns of rules that they do not know.
    fn introduce(&mut self, table: &Table, progress: &Progress) {
        let names = Sides::from_fn(|side| {
            let spec = &self.plan.players[side];
            spec.name.as_ref().or(table.players[side].name.as_ref()).unwrap_or(&spec.program.text)
        });
        let is_ambiguous = names[Side::A] == names[Side::B];
        for side in Side::BOTH {
            let name = if is_ambiguous { format!("{} ({side})", names[side]) } else { names[side].clone() };
            let name = Printable(name).to_string();
            for warning in self.plan.players[side].warnings(table.players[side].name.as_deref()) {
                progress.note(&format!("warning: {name} {warning}"));
            }
            for rule in &table.players[side].unknown_rules {
                progress
                    .note(&format!("warning: {name} has no option {}, and plays without knowing that rule", rule.name));
            }
            self.tally.names[side] = name;
        }
    }

    fn accounts(&self) -> Accounts {
        Sides::from_fn(|side| {
            let Limit::MoveTime(target) = self.plan.players[side].limit else { return None };
            let usage = self.tally.usage[side];
            Some(Mutex::new(Account::new(target, usage.moves(), usage.time())))
        })
    }
}

fn work(
    mut table: Table,
    queue: &Mutex<impl Iterator<Item = Round>>,
    accounts: &Accounts,
    results: &SyncSender<Result<Played>>,
) {
    let next_round = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    while let Some(result) = next_round().and_then(|round| table.play(round, accounts).transpose()) {
        if results.send(result).is_err() {
            break;
        }
    }
    table.close();
}
