//! Playing the games that a match still lacks, several at once.

use std::sync::{Mutex, mpsc};
use std::{mem, thread};

use anyhow::{Context, Result, ensure};

use super::game::account::Account;
use super::game::arbiter::{End, Played};
use super::game::pool::Pool;
use super::plan::Plan;
use super::player::Fault;
use super::player::limit::Limit;
use super::player::log::Log;
use super::report::tally::Tally;
use super::report::text::status;
use super::saved::identity::Identity;
use super::saved::journal;
use super::saved::record::{self, Entry};
use super::schedule::{COLORS, PlayerId, Round};
use crate::notation::Printable;
use crate::support::outputs::{AppendFile, Force};
use crate::support::progress::Progress;
use crate::support::signals;
use crate::system::lock;
use crate::system::memory;

pub struct Session<'a> {
    plan: &'a Plan,
    identity: Identity,
    pub journal: AppendFile,
    pub tally: Tally,
    has_warned_of_repeats: bool,
}

impl<'a> Session<'a> {
    /// Takes up the games that are in `journal`, if they are this match's.
    pub fn resume(plan: &'a Plan, mut identity: Identity, mut journal: AppendFile, force: Force) -> Result<Self> {
        let (mut tally, fresh) = (Tally::new(&identity), identity.clone());
        let resumed = journal::resume(&mut journal, |saved, entry| {
            identity.continue_from(&saved).context("it is from another match")?;
            ensure!(plan.owns(entry.round), "it is from another shard");
            tally.add(entry)
        });
        if force.overrule(resumed)?.is_none() {
            journal.truncate(0)?;
            (tally, identity) = (Tally::new(&fresh), fresh);
        }
        Ok(Self { plan, identity, journal, tally, has_warned_of_repeats: false })
    }

    pub fn is_finished(&self) -> bool {
        self.is_decided() || self.plan.rounds().all(|round| self.tally.has(round))
    }

    /// Plays until the match is finished or interrupted.
    pub fn play(&mut self, concurrency: usize, log: &Log) -> Result<()> {
        let (plan, saved) = (self.plan, self.tally.rounds());
        let missing = plan.rounds().filter(move |round| !saved.contains(round));
        let first_rounds: Vec<Round> = missing.clone().take(concurrency).collect();
        let progress = Progress::new(self.tally.games() + missing.clone().count() as u64, self.tally.games());

        // All start before any game does, so that no game pays for another engine's loading.
        let pool = Pool::new(plan, concurrency, log);
        let present = self.introduce(&pool, &progress)?;
        let too_many = || format!("cannot play {concurrency} games at once");
        let seats = first_rounds.iter().flat_map(|&round| COLORS.map(|color| plan.schedule.player(round, color)));
        pool.fill(&seats.filter(|id| present.contains(id)).collect::<Vec<_>>()).with_context(too_many)?;
        progress.advance(0, status(&self.tally, plan.sprt));

        let (accounts, queue) = (self.accounts(), Mutex::new(missing));
        let play = &|round| super::game::play(plan, &pool, &accounts, log, round);
        let next_round = &|| lock(&queue).next();
        let outcome = thread::scope(|scope| {
            // With no buffer, a thread starts its next game only once the last is being saved.
            let (sender, results) = mpsc::sync_channel(0);
            let started = first_rounds.iter().try_for_each(|_| {
                let (sender, games) = (sender.clone(), std::iter::from_fn(next_round));
                let work = move || games.map_while(|it| play(it).transpose()).all(|it| sender.send(it).is_ok());
                memory::thread()
                    .and_then(|thread| thread.spawn_scoped(scope, work))
                    .map(drop)
                    .context("cannot start a thread")
            });
            drop(sender);
            let collected = started.with_context(too_many).and_then(|()| self.collect(results.iter(), &progress, log));
            signals::interrupt();
            collected
        });
        pool.close();
        outcome
    }

    /// Games still in progress at a verdict are dropped, so that the file gives the same verdict.
    fn collect(&mut self, results: impl Iterator<Item = Result<Played>>, progress: &Progress, log: &Log) -> Result<()> {
        let mut outcome = Ok(());
        for played in results {
            match played {
                Ok(played) => self.save(&played, progress, log)?,
                // Other threads may have finished games meanwhile.
                Err(error) => {
                    signals::interrupt();
                    outcome = outcome.and(Err(error));
                }
            }
            if self.is_decided() {
                break;
            }
        }
        outcome
    }

    fn save(&mut self, played: &Played, progress: &Progress, log: &Log) -> Result<()> {
        let round = played.round;
        let names = COLORS.map(|color| self.tally.players[self.plan.schedule.player(round, color).0].name.as_str());
        let record = record::write(played, names, &mut self.identity);
        self.journal.append(record.to_string().as_bytes())?;
        log.write(format_args!("game {round}: {}, {}", record.result(), record.tag("Reason").unwrap_or_default()));
        if let End::Forfeit { loser, fault, details } = &played.end {
            let name = names[*loser as usize];
            progress.note(&format!("game {round}: {name} loses ({fault}): {}", Printable(details)));
        }
        self.tally.add(Entry::read(&record)?)?;
        if self.plan.is_repeat(round) && !mem::replace(&mut self.has_warned_of_repeats, true) {
            progress.note("warning: the openings are used up; with no time limit games may repeat, which narrows the interval falsely");
        }
        progress.advance(1, status(&self.tally, self.plan.sprt));
        Ok(())
    }

    fn is_decided(&self) -> bool {
        self.plan.sprt.is_some_and(|sprt| sprt.verdict(self.tally.pairings[0].pairs).is_some())
    }

    /// Starts every player, to settle its name and to warn of what may be wrong with it. Returns those that started.
    fn introduce(&mut self, pool: &Pool, progress: &Progress) -> Result<Vec<PlayerId>> {
        let (mut met, mut present) = (Vec::new(), Vec::new());
        for (id, so_far) in self.plan.schedule.players().zip(&self.tally.players) {
            match pool.start(id) {
                Ok(player) => {
                    met.push((player.name(), player.warnings()));
                    present.push(id);
                    pool.give_back(player);
                }
                // It was crashing before this run, and must not keep the others from finishing.
                Err(error) if pool.can_go_on_after(&error) && so_far.last_fault == Some(Fault::Crash) => {
                    let name = so_far.name.trim_end_matches(&format!(" ({id})")).to_owned();
                    met.push((name, vec!["does not start, which loses it its games".to_owned()]));
                }
                Err(error) => return Err(error),
            }
        }
        for (index, (name, warnings)) in met.iter().enumerate() {
            let is_shared = met.iter().filter(|(other, _)| other == name).count() > 1;
            let name = if is_shared { format!("{name} ({})", PlayerId(index)) } else { name.clone() };
            warnings.iter().for_each(|warning| progress.note(&format!("warning: {name} {warning}")));
            self.tally.players[index].name = name;
        }
        Ok(present)
    }

    fn accounts(&self) -> Vec<Option<Mutex<Account>>> {
        let accounts = self.plan.players.iter().zip(&self.tally.players).map(|(spec, so_far)| {
            let Limit::MoveTime(target) = spec.limit else { return None };
            Some(Mutex::new(Account::new(target, so_far.usage.moves(), so_far.usage.time())))
        });
        accounts.collect()
    }
}
