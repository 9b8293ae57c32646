//! Time, which passes only when the player waits: auras run out and tick, and scripts go on.

use alloc::vec::Vec;

use super::Session;
use super::casting::Cast;
use super::scripts::Parties;
use super::step::{MAX_STEPS, Setting, Step, Unit};
use crate::realm::changes::Change;
use crate::world::{CommandScript, Origin};
use crate::{AuraCause, Lifetime, SpawnId, SpellId, Truth};

/// How many separate moments one wait may have.
const MAX_MOMENTS: u32 = 10_000;
/// Ticks repeat themselves, so a long wait runs only its last few.
const LAST_TICKS: u64 = 8;
/// How many seconds are taken to lie between earlier play and a login.
const OFFLINE: u32 = 24 * 60 * 60;

#[derive(Debug, Clone)]
pub(super) enum Task {
    /// A row of a timed list.
    Row(usize, Parties),
    Command(CommandScript, Unit, Option<Unit>),
    Tick(Tick),
    Change(SpawnId, Change, Origin),
}

/// A periodic aura of the player's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tick {
    pub(super) aura: SpellId,
    pub(super) casts: SpellId,
    pub(super) period: u32,
    pub(super) origin: Origin,
}

#[derive(Debug, Clone)]
pub(super) struct Timer {
    /// Milliseconds.
    left: u64,
    pub(super) task: Task,
    step: Step,
}

impl Session {
    /// The milliseconds until a script next goes on or an aura ends, if either is waiting.
    pub fn next_moment(&self) -> Option<u64> {
        let scripts = self
            .timers
            .iter()
            .filter(|timer| !matches!(timer.task, Task::Tick(_)));
        scripts
            .map(|timer| timer.left)
            .chain(self.aura_times())
            .min()
    }

    fn aura_times(&self) -> impl Iterator<Item = u64> {
        self.player
            .auras
            .iter()
            .filter_map(|aura| aura.time_left.map(u64::from))
    }

    pub(super) fn later(&mut self, milliseconds: u32, task: Task, step: Step) {
        if !step.truth.is_no() {
            self.timers.push(Timer {
                left: milliseconds.into(),
                task,
                step: step.resumed(),
            });
        }
    }

    pub(super) fn wait(&mut self, seconds: u32) {
        let mut left = u64::from(seconds) * 1000;
        if seconds > 0 {
            self.doubt_unmeasured_auras();
        }
        for moment in 0.. {
            self.run_due();
            if left == 0 {
                break;
            }
            if moment == MAX_MOMENTS || self.steps_left == 0 {
                if self.steps_left > 0 {
                    self.notice_loop();
                }
                self.timers
                    .retain(|timer| matches!(timer.task, Task::Change(..)));
            }
            self.skip_ticks(left);
            let next = self
                .timers
                .iter()
                .map(|timer| timer.left)
                .chain(self.aura_times())
                .fold(left, u64::min);
            left -= next;
            self.timers.iter_mut().for_each(|timer| timer.left -= next);
            for time in self
                .player
                .auras
                .iter_mut()
                .filter_map(|aura| aura.time_left.as_mut())
            {
                *time -= next as u32;
            }
            self.steps_left = MAX_STEPS;
            if moment > 2 * MAX_MOMENTS {
                break;
            }
        }
    }

    /// Lets everything that earlier play has started come to its end.
    pub(super) fn pass_time_offline(&mut self) {
        self.wait(OFFLINE);
        self.timers
            .retain(|timer| matches!(timer.task, Task::Tick(_)));
    }

    /// Runs each periodic aura once, for a player who has been standing here for a while.
    pub(super) fn tick_once(&mut self) {
        let ticks = self.timers.iter().filter_map(|timer| match timer.task {
            Task::Tick(tick) => Some(tick),
            _ => None,
        });
        for tick in ticks.collect::<Vec<_>>() {
            self.tick(tick, Step::first(Setting::Past));
        }
    }

    /// Runs what is due now, oldest first.
    pub(super) fn run_due(&mut self) {
        while self.steps_left > 0 {
            if let Some(at) = self.timers.iter().position(|timer| timer.left == 0) {
                let Timer { task, step, .. } = self.timers.remove(at);
                match task {
                    Task::Row(row, parties) => self.run_row(row, parties, step),
                    Task::Command(row, source, target) => {
                        self.run_command(&row, source, target, step)
                    }
                    Task::Change(id, change, origin) => {
                        self.change(Unit::Spawn(id), change, origin, step)
                    }
                    Task::Tick(tick) => {
                        self.later(tick.period, Task::Tick(tick), step);
                        self.tick(tick, step);
                    }
                }
            } else if let Some(spell) = self
                .player
                .auras
                .iter()
                .find(|aura| aura.time_left == Some(0))
                .map(|aura| aura.spell)
            {
                self.remove(spell, Step::ROUTINE);
            } else {
                return;
            }
        }
        self.timers.retain(|timer| timer.left > 0);
    }

    fn tick(&mut self, tick: Tick, step: Step) {
        let cast = Cast::own(tick.casts, AuraCause::Spell(tick.aura, tick.origin));
        self.cast(cast, step.certain().then(self.player.has_aura(tick.aura)));
    }

    fn skip_ticks(&mut self, horizon: u64) {
        for timer in &mut self.timers {
            if let Task::Tick(tick) = timer.task {
                let own = self.player.aura(tick.aura).and_then(|aura| aura.time_left);
                let until = own.map_or(horizon, |own| horizon.min(own.into()));
                let ticks = until.saturating_sub(timer.left) / u64::from(tick.period);
                timer.left += ticks.saturating_sub(LAST_TICKS) * u64::from(tick.period);
            }
        }
    }

    /// An aura whose duration is not loaded may be over after any time at all.
    fn doubt_unmeasured_auras(&mut self) {
        for aura in self.player.auras.clone() {
            if self.realm.lifetime(aura.spell) == Lifetime::Unknown {
                self.lose_aura(aura.spell, Truth::Unknown);
            }
        }
    }
}
