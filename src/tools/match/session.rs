//! Playing the games that a match still lacks, on several tables at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::{thread, vec};

use anyhow::{Context, Result, ensure};

use super::account::Account;
use super::identity::Identity;
use super::journal::Journal;
use super::limit::Limit;
use super::plan::Plan;
use super::record::{self, Entry};
use super::referee::{Accounts, End, Played};
use super::report;
use super::side::{Round, Side, Sides};
use super::table::Table;
use super::tally::Tally;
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
        let missing: Vec<Round> = plan.rounds().filter(|&round| !self.tally.has(round)).collect();
        let progress = Progress::new(self.tally.games() + missing.len() as u64, self.tally.games());
        // All start before any game does, so that no game pays for another engine's loading.
        let tables = (0..concurrency.min(missing.len())).map(|_| Table::new(plan, stop)).collect::<Result<Vec<_>>>()?;
        if let Some(table) = tables.first() {
            self.introduce(table, &progress);
        }
        progress.advance(0, report::status(&self.tally, plan.sprt));

        let (accounts, queue) = (self.accounts(), Mutex::new(missing.into_iter()));
        thread::scope(|scope| {
            // With no buffer, a table starts its next game only once the last is being saved.
            let (sender, results) = mpsc::sync_channel(0);
            for table in tables {
                let (sender, accounts, queue) = (sender.clone(), &accounts, &queue);
                scope.spawn(move || work(table, queue, accounts, &sender));
            }
            drop(sender);
            let collected = self.collect(results.iter(), &progress);
            stop.store(true, Ordering::Relaxed);
            collected
        })
    }

    /// Games still in progress at a verdict are dropped, so that the file gives the same verdict.
    fn collect(&mut self, results: impl Iterator<Item = Result<Played>>, progress: &Progress) -> Result<()> {
        for played in results {
            self.save(&played?, progress)?;
            if self.is_decided() {
                break;
            }
        }
        Ok(())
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
            let entrant = &self.plan.entrants[side];
            entrant.name.as_ref().or(table.players[side].name.as_ref()).unwrap_or(&entrant.program.text)
        });
        let is_ambiguous = names[Side::A] == names[Side::B];
        for side in Side::BOTH {
            let name = if is_ambiguous { format!("{} ({side})", names[side]) } else { names[side].clone() };
            for rule in &table.players[side].unknown_rules {
                progress
                    .note(&format!("warning: {name} has no option {}, and plays without knowing that rule", rule.name));
            }
            self.tally.names[side] = name;
        }
    }

    fn accounts(&self) -> Accounts {
        Sides::from_fn(|side| {
            let Limit::MoveTime(target) = self.plan.entrants[side].limit else { return None };
            let usage = self.tally.usage[side];
            Some(Mutex::new(Account::new(target, usage.moves(), usage.time())))
        })
    }
}

fn work(
    mut table: Table,
    queue: &Mutex<vec::IntoIter<Round>>,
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
