//! A quest's change of state, and what taking it and turning it in set off
//! (`Player::AddQuestAndCheckCompletion`, `Player::RewardQuest`).

use alloc::format;
use alloc::vec::Vec;

use super::Session;
use super::casting::Cast;
use super::scripts::Parties;
use super::step::{BESIDE, PRESENT, Setting, Step, Unit};
use crate::behaviour::QuestSpells;
use crate::effect::Lands;
use crate::smart::{Cue, QUEST_SCRIPT};
use crate::world::Spawn;
use crate::{AuraCause, Fact, QuestId, QuestState, SpawnKind, TemplateId, Test, Truth};

/// How many of a giver's spawns are tried for one that the player sees.
const TRIED: usize = 8;

/// The giver or ender that a quest is taken from or to.
struct Host {
    unit: Unit,
    rows: Vec<usize>,
    /// Where they stand, and whether the player sees them.
    step: Step,
}

impl Session {
    pub(super) fn set_quest(&mut self, quest: QuestId, state: QuestState) {
        self.notice_unknown_quest(quest);
        // Where each change has effects of its own, those on the way count.
        if self.realm.behaviour().skips_quest_changes() {
            if self.player.quest(quest) == QuestState::None && state > QuestState::Taken {
                self.change_quest(quest, QuestState::Taken);
            }
            if self.player.quest(quest) == QuestState::Taken
                && matches!(state, QuestState::Complete | QuestState::Rewarded)
            {
                self.complete_objectives(quest);
                if state == QuestState::Complete {
                    return;
                }
            }
        }
        self.change_quest(quest, state);
    }

    pub(super) fn change_quest(&mut self, quest: QuestId, state: QuestState) {
        let (before, server) = (self.player.quest(quest), self.realm.behaviour());
        let giver = (before == QuestState::None && state != before)
            .then(|| self.host(quest, QuestState::None));
        let ender = (state == QuestState::Rewarded && state != before)
            .then(|| self.host(quest, QuestState::Complete));
        self.player.set_quest(quest, state);
        if !self.player.log.contains_key(&quest) {
            self.player
                .facts
                .retain(|fact, _| !matches!(fact, Fact::Objective(own, _) if *own == quest));
        }
        let unnoticed = matches!(state, QuestState::None | QuestState::Failed);
        if self.realm.options().is_as_shipped() && unnoticed {
            return;
        }
        let on_quest = server.spell_area.on_quest;
        let redoes_area = on_quest == QuestSpells::RedoArea && state != QuestState::Failed;
        if giver.is_some() {
            self.start_objectives(quest);
        }
        self.apply_quest_spells(quest);
        if !server.rechecks_on_request {
            self.phasing.conditions_changed(&self.realm, &self.player);
        }
        self.refreshed();
        if on_quest == QuestSpells::AcceptAndTurnIn && giver.is_some() {
            self.recast_here();
        }
        if redoes_area && ender.is_none() {
            self.zone_pass();
            self.area_pass();
        }
        if state != before {
            self.hand_over_start_item(quest);
        }
        if let Some(giver) = giver {
            self.accepted(quest, &giver);
        }
        if let Some(ender) = ender {
            self.cast_reward(quest, &ender);
            if redoes_area {
                self.zone_pass();
                self.area_pass();
            }
            if on_quest == QuestSpells::AcceptAndTurnIn {
                self.turn_in_pass();
            }
            self.tell_host(quest, Cue::Rewarded(quest), &ender);
        }
        let is_in_log = |state| !matches!(state, QuestState::None | QuestState::Rewarded);
        if server.rechecks_on_request && state != before && !(is_in_log(before) && is_in_log(state))
        {
            let row = self
                .realm
                .world()
                .quests
                .get(&quest)
                .filter(|row| row.origin.is_some());
            self.recheck(row.map(|row| row.refreshes_phases).into());
        }
    }

    /// What a quest that the player has at login left on the player.
    pub(super) fn replay_quest(&mut self, quest: QuestId, state: QuestState) {
        if state == QuestState::None {
            return;
        }
        self.accepted(quest, &self.past_host(quest, QuestState::None));
        if matches!(state, QuestState::Complete | QuestState::Rewarded) {
            self.replay_objectives(quest);
        }
        if state == QuestState::Rewarded {
            let ender = self.past_host(quest, QuestState::Complete);
            self.cast_reward(quest, &ender);
            self.tell_host(quest, Cue::Rewarded(quest), &ender);
        }
    }

    /// The item that comes with a quest goes with it too.
    pub(super) fn hand_over_start_item(&mut self, quest: QuestId) {
        let item = self
            .realm
            .world()
            .quests
            .get(&quest)
            .map_or(0, |row| row.start_item);
        if item == 0 || !self.realm.behaviour().casts_spells() {
            return;
        }
        let held = self.realm.fact(&self.player, Fact::Item(item));
        if self.player.log.contains_key(&quest) {
            self.set_fact(Fact::Item(item), held.max(Some(1)));
        } else if held.is_some() {
            self.set_fact(Fact::Item(item), Some(0));
        }
    }

    pub(super) fn notice_unknown_quest(&mut self, quest: QuestId) {
        if self.realm.lacks_quest(quest) {
            self.notice(format!(
                "Quest {quest} is not in quest_template, so no player could have it."
            ));
        }
    }

    fn accepted(&mut self, quest: QuestId, giver: &Host) {
        self.tell_host(quest, Cue::Accepted(quest), giver);
        if let Some(row) = self
            .realm
            .world()
            .quests
            .get(&quest)
            .filter(|_| self.realm.behaviour().casts_spells())
        {
            self.cast(
                Cast::own(row.accept_spell, AuraCause::QuestAccepted(quest)),
                giver.step.certain(),
            );
        }
    }

    /// A creature casts the reward at the player, unless the spell is one that the player casts.
    fn cast_reward(&mut self, quest: QuestId, ender: &Host) {
        const TEACHES_OR_CREATES: [u32; 2] = [24, 36];
        let realm = self.realm.clone();
        let Some(row) = realm
            .world()
            .quests
            .get(&quest)
            .filter(|_| realm.behaviour().casts_spells())
        else {
            return;
        };
        let mut cast = Cast::own(row.reward_spell, AuraCause::QuestRewarded(quest));
        let effects = realm.effects(cast.spell).into_iter().flatten();
        let is_own = effects
            .clone()
            .all(|effect| effect.targets == [0, 0] || effect.lands() == Lands::Caster)
            || effects
                .clone()
                .any(|effect| TEACHES_OR_CREATES.contains(&effect.effect));
        if !is_own
            && realm
                .enders(quest)
                .any(|row| row.template.kind == SpawnKind::Creature)
        {
            cast.caster = ender.unit;
        }
        self.cast(cast, ender.step.certain());
        for &(spell, condition) in realm
            .world()
            .extras
            .display_spells
            .get(&quest)
            .into_iter()
            .flatten()
        {
            let passes = realm.holds(
                Test::PlayerCondition(condition),
                &self.player,
                self.phasing.holding(),
            );
            self.cast(
                Cast::own(spell, cast.cause),
                ender.step.certain().then(passes),
            );
        }
    }

    fn tell_host(&mut self, quest: QuestId, cue: Cue, host: &Host) {
        let (realm, invoker) = (self.realm.clone(), Some(Unit::Player));
        self.fire_rows(
            &host.rows,
            cue,
            Parties {
                owner: host.unit,
                invoker,
            },
            host.step,
        );
        if realm.behaviour().has_quest_scripts {
            self.fire_rows(
                realm.script(QUEST_SCRIPT, quest.0.into()),
                cue,
                Parties {
                    owner: Unit::Stranger,
                    invoker,
                },
                host.step.certain(),
            );
        }
    }

    /// The givers of a quest that is not taken, or else its enders, and what their scripts wait for.
    fn hosts(&self, quest: QuestId, state: QuestState) -> (Vec<TemplateId>, Cue) {
        if state == QuestState::None {
            (
                self.realm.givers(quest).map(|row| row.template).collect(),
                Cue::Accepted(quest),
            )
        } else {
            (
                self.realm.enders(quest).map(|row| row.template).collect(),
                Cue::Rewarded(quest),
            )
        }
    }

    /// The nearest host that the player sees where it stands, with the quest in `state`.
    fn host(&self, quest: QuestId, state: QuestState) -> Host {
        let (realm, here) = (&self.realm, self.location());
        let (templates, cue) = self.hosts(quest, state);
        let mut spawns: Vec<&Spawn> = templates
            .iter()
            .flat_map(|&template| self.spawns_of(template))
            .collect();
        let remoteness = |spawn: &Spawn| {
            (
                spawn.location.map != here.map,
                spawn.location.point.distance(here.point) as u32,
            )
        };
        spawns.sort_by_key(|spawn| remoteness(spawn));
        let listens = |spawn: &&Spawn| {
            realm
                .spawn_script(spawn)
                .any(|row| realm.smart_rows()[row].cue().hears(cue))
        };
        let Some(nearest) = spawns.first() else {
            // It may be summoned, or its spawn may not be loaded.
            return Host {
                step: Step::ROUTINE.then(Truth::Unknown),
                ..self.past_host(quest, state)
            };
        };
        if !spawns.iter().any(listens) {
            let is_present = self.is_within(nearest.location, PRESENT);
            let step = Step::first(if is_present {
                Setting::Here
            } else {
                Setting::Routine
            });
            return Host {
                unit: Unit::Spawn(nearest.id),
                rows: Vec::new(),
                step,
            };
        }

        let mut player = self.fork();
        if player.player.quest(quest) != state {
            player.player.set_quest(quest, state);
            player = player.relogged();
        }
        let mut best = (Truth::No, nearest);
        for spawn in spawns.iter().take(TRIED) {
            let seen = if self.is_within(spawn.location, BESIDE) {
                player.verdict(spawn)
            } else {
                player.visiting(spawn.location).verdict(spawn)
            }
            .into();
            if seen > best.0 {
                best = (seen, spawn);
            }
            if best.0.is_yes() {
                break;
            }
        }
        let (seen, spawn) = best;
        Host {
            unit: Unit::Spawn(spawn.id),
            rows: realm.spawn_script(spawn).collect(),
            step: Step::first(self.setting_at(spawn.location)).then(seen),
        }
    }

    fn past_host(&self, quest: QuestId, state: QuestState) -> Host {
        let realm = &self.realm;
        let (templates, cue) = self.hosts(quest, state);
        let mut scripts = templates
            .into_iter()
            .map(|template| realm.template_script(template));
        let rows = scripts.find(|rows| {
            rows.iter()
                .any(|&row| realm.smart_rows()[row].cue().hears(cue))
        });
        Host {
            unit: Unit::Stranger,
            rows: rows.unwrap_or_default().to_vec(),
            step: Step::first(Setting::Past),
        }
    }
}
