//! Runs the rows of `event_scripts` and `spell_scripts` (`Map::ScriptsProcess`).

use super::Session;
use super::casting::Cast;
use super::clock::Task;
use super::step::{Step, Unit};
use crate::smart::summon_lifetime;
use crate::world::CommandScript;
use crate::{AuraCause, Location, MapId, SpawnId, SpawnKind, SpellId, TemplateId, Truth};

impl Session {
    pub(super) fn start_commands<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a CommandScript>,
        source: Unit,
        target: Option<Unit>,
        step: Step,
    ) {
        for row in rows {
            self.later(
                row.delay.saturating_mul(1000),
                Task::Command(row.clone(), source, target),
                if row.is_doubtful {
                    step.then(Truth::Unknown)
                } else {
                    step
                },
            );
        }
    }

    pub(super) fn run_command(
        &mut self,
        row: &CommandScript,
        source: Unit,
        target: Option<Unit>,
        step: Step,
    ) {
        let ([first, second], origin) = (row.values, row.origin);
        if !self.spend(step, Some(origin)) {
            return;
        }
        let at = |map| Location {
            map,
            point: row.point,
            orientation: row.orientation,
        };
        let has_player = source == Unit::Player || target == Some(Unit::Player);
        match row.command {
            6 if has_player && second == 0 => self.send_to(at(MapId(first)), origin, step),
            9 => self.respawn(SpawnId::gameobject(first), second.max(5), origin, step),
            10 => {
                let template = TemplateId {
                    kind: SpawnKind::Creature,
                    entry: first,
                };
                self.summon(
                    template,
                    at(self.player_at(step).map),
                    summon_lifetime(1, second),
                    source,
                    origin,
                    step,
                );
            }
            14 => {
                if let Some(unit) = if second == 0 { target } else { Some(source) } {
                    self.remove_aura(unit, SpellId(first), origin, step)
                }
            }
            15 => {
                let (caster, target) = match second {
                    0 => (Some(source), target),
                    1 => (Some(source), Some(source)),
                    2 => (target, target),
                    3 => (target, Some(source)),
                    _ => (Some(source), Some(Unit::Stranger)),
                };
                if let Some(caster) = caster {
                    self.cast(
                        Cast {
                            spell: SpellId(first),
                            caster,
                            target,
                            cause: AuraCause::Script(origin),
                        },
                        step,
                    );
                }
            }
            17 if has_player => self.add_items(first, second.cast_signed(), step),
            18 => self.despawn(source, [first, 0], origin, step),
            _ => {}
        }
    }
}
