//! What the player does to creatures, game objects and items: talking, clicking, using and casting.

use alloc::format;
use alloc::vec::Vec;

use super::Session;
use super::casting::Cast;
use super::step::{Setting, Step, Unit};
use crate::effect::AURA_VEHICLE;
use crate::smart::Cue;
use crate::world::{Spawn, Table};
use crate::{
    AuraCause, CommandError, Event, Fact, Gated, QuestId, QuestState, SpawnId, SpawnKind, SpellId,
    TemplateId, Truth, Verdict,
};

const NPC_GOSSIP: u32 = 0x1;
const ITEM_ON_USE: u32 = 0;

type Done = Result<(), CommandError>;

impl Session {
    /// `Player::PrepareQuestMenu`, and then what greeting or using it sets off.
    pub(super) fn talk(&mut self, id: SpawnId) -> Done {
        let Some((spawn, verdict)) = self.approach(id)? else {
            return Ok(());
        };
        let realm = self.realm.clone();
        let template = realm.world().templates.get(&spawn.template());
        let gossips = id.kind == SpawnKind::Creature
            && template.is_some_and(|row| row.npc_flags & NPC_GOSSIP != 0);
        let opens = if gossips {
            self.passes(Gated::Hello(spawn.entry))
        } else {
            Truth::Yes
        };
        if opens.is_no() {
            self.refuse(id, "silent: the conditions of its gossip fail");
            return Ok(());
        }

        let (mut offers, mut may_offer, mut takes) = (Vec::new(), Vec::new(), Vec::new());
        let entries = realm.entries(&spawn);
        let gives = |entry, quest| {
            realm.given_by(entry).any(|row| {
                row.quest == quest
                    && row
                        .event
                        .is_none_or(|event| self.player.events.contains(&event))
            })
        };
        for entry in entries.clone() {
            for quest in realm
                .given_by(entry)
                .map(|row| row.quest)
                .filter(|&quest| gives(entry, quest))
            {
                let is_picked =
                    Truth::Unknown | entries.clone().all(|entry| gives(entry, quest)).into();
                let list: &mut Vec<QuestId> = match opens
                    & is_picked
                    & realm.can_take(quest, &self.player, self.phasing.holding())
                {
                    Truth::Yes => &mut offers,
                    Truth::Unknown => &mut may_offer,
                    Truth::No => continue,
                };
                if !list.contains(&quest) {
                    list.push(quest);
                }
            }
            for quest in realm.ended_by(entry).map(|row| row.quest) {
                if matches!(
                    self.player.quest(quest),
                    QuestState::Taken | QuestState::Complete
                ) && !takes.contains(&quest)
                {
                    takes.push(quest);
                }
            }
        }
        self.outbox.push(Event::Talk {
            spawn: id,
            verdict,
            offers,
            takes,
            may_offer,
        });

        let is_object = id.kind == SpawnKind::GameObject;
        if is_object
            || realm
                .spawn_script(&spawn)
                .any(|row| realm.smart_rows()[row].cue() == Cue::Hello)
        {
            let step = self.step_at(&spawn, verdict).then(opens);
            self.fire(id, Cue::Hello, Some(Unit::Player), step);
            if is_object {
                self.use_object(&spawn, step);
            }
        }
        Ok(())
    }

    /// `GameObject::Use`.
    fn use_object(&mut self, spawn: &Spawn, step: Step) {
        let (realm, object) = (self.realm.clone(), Unit::Spawn(spawn.id));
        let Some(template) = realm.world().templates.get(&spawn.template()) else {
            return;
        };
        let (does, cause) = (
            template.object_use(),
            AuraCause::Interaction(template.origin),
        );
        if does.event != 0 {
            self.start_commands(
                realm.event_script(does.event),
                Unit::Player,
                Some(object),
                step,
            );
            self.fire(spawn.id, Cue::Informed(does.event), None, step);
        }
        if does.quest.0 != 0
            && !realm.lacks_quest(does.quest)
            && self.player.quest(does.quest) != QuestState::Taken
        {
            return;
        }
        if let Some(trap) = realm.world().templates.get(&TemplateId {
            entry: does.trap,
            ..spawn.template()
        }) {
            self.cast(
                Cast {
                    spell: trap.trap_spell(),
                    caster: Unit::Stranger,
                    target: Some(Unit::Player),
                    cause: AuraCause::Interaction(trap.origin),
                },
                step,
            );
        }
        if does.activates {
            self.fire(spawn.id, Cue::Used, Some(Unit::Player), step);
        }
        self.cast(Cast::own(does.spell, cause), step);
    }

    /// `Player::OnGossipSelect`. The conditions of each option on the way there must pass too.
    pub(super) fn gossip(&mut self, id: SpawnId, menu: u32, option: u32) -> Done {
        let Some((spawn, verdict)) = self.approach(id)? else {
            return Ok(());
        };
        let realm = self.realm.clone();
        let offered = match realm.gossip_path(spawn.template(), menu, option) {
            Some(path) => Truth::all(
                path.iter()
                    .map(|row| self.passes(Gated::GossipOption(row.menu, row.id))),
            ),
            None if realm.world().has_all(Table::GossipOptions)
                && !realm.gossip_options(menu).any(|row| row.id == option) =>
            {
                Truth::No
            }
            // A script may show the menu, or the table is not loaded.
            None => Truth::Unknown & self.passes(Gated::GossipOption(menu, option)),
        };
        if offered.is_no() {
            self.refuse(id, &format!("not offering option {option} of menu {menu}"));
        } else {
            self.fire(
                id,
                Cue::Option(menu, option),
                Some(Unit::Player),
                self.step_at(&spawn, verdict).then(offered),
            );
        }
        Ok(())
    }

    /// `Unit::HandleSpellClick`.
    pub(super) fn click(&mut self, guid: u32) -> Done {
        const PLAYER_CASTS: u32 = 1;
        const AT_PLAYER: u32 = 2;
        const ANYONE_OR_FRIEND: u32 = 1;
        let id = SpawnId::creature(guid);
        let Some((spawn, verdict)) = self.approach(id)? else {
            return Ok(());
        };
        let (realm, step) = (self.realm.clone(), self.step_at(&spawn, verdict));
        let is_own = self.summoner(Unit::Spawn(id)) == Some(Unit::Player);
        let (mut clicked, mut boarded) = (Truth::No, Truth::No);
        for row in realm.spell_clicks(spawn.entry) {
            let allowed = self.passes(Gated::Click(spawn.entry, row.spell))
                & (row.user_type <= ANYONE_OR_FRIEND || is_own).into();
            let unit = |flag| {
                if row.flags & flag != 0 {
                    Unit::Player
                } else {
                    Unit::Spawn(id)
                }
            };
            self.cast(
                Cast {
                    spell: row.spell,
                    caster: unit(PLAYER_CASTS),
                    target: Some(unit(AT_PLAYER)),
                    cause: AuraCause::Interaction(row.origin),
                },
                step.then(allowed),
            );
            clicked = clicked | allowed;
            if realm
                .effects(row.spell)
                .into_iter()
                .flatten()
                .any(|effect| effect.aura == AURA_VEHICLE)
            {
                boarded = boarded | allowed;
            }
        }
        if clicked.is_no() {
            self.refuse(id, "not one that the player can click");
        }
        self.fire(id, Cue::Clicked, Some(Unit::Player), step.then(clicked));
        self.fire(id, Cue::Boarded, Some(Unit::Player), step.then(boarded));
        Ok(())
    }

    pub(super) fn use_item(&mut self, item: u32, target: Option<u32>) -> Done {
        let realm = self.realm.clone();
        let row = realm
            .world()
            .items
            .get(&item)
            .ok_or(CommandError::UnknownItem(item))?;
        if realm.fact(&self.player, Fact::Item(item)) == Some(0) {
            self.outbox.push(Event::Refused {
                trigger: None,
                reason: format!("the player does not carry item {item}"),
            });
            return Ok(());
        }
        let mut spells = row.spells.iter().filter(|spell| spell.1 == ITEM_ON_USE);
        spells.try_for_each(|&(spell, _)| self.cast_at(spell, target, AuraCause::Item(item)))
    }

    pub(super) fn cast_at(
        &mut self,
        spell: SpellId,
        target: Option<u32>,
        cause: AuraCause,
    ) -> Done {
        let (mut cast, mut step) = (Cast::own(spell, cause), Step::first(Setting::Here));
        if let Some(id) = target.map(SpawnId::creature) {
            let Some((spawn, verdict)) = self.approach(id)? else {
                return Ok(());
            };
            (cast.target, step) = (Some(Unit::Spawn(id)), self.step_at(&spawn, verdict));
        }
        if self.may_cast(cast, step).is_no() && !self.player.gm {
            self.outbox.push(Event::Refused {
                trigger: None,
                reason: format!("spell {spell} cannot be cast here, or its conditions fail"),
            });
        }
        self.cast(cast, step);
        Ok(())
    }

    /// A spawn that the player may be able to reach. Any other is refused.
    fn approach(&mut self, id: SpawnId) -> Result<Option<(Spawn, Verdict)>, CommandError> {
        let spawn = *self.spawn(id).ok_or(CommandError::UnknownSpawn(id))?;
        match self.verdict(&spawn) {
            _ if spawn.location.map != self.player.map => self.refuse(id, "on another map"),
            Verdict::Hidden => self.refuse(id, "hidden"),
            verdict => return Ok(Some((spawn, verdict))),
        }
        Ok(None)
    }

    fn step_at(&self, spawn: &Spawn, verdict: Verdict) -> Step {
        Step::first(self.setting_at(spawn.location)).then(verdict.into())
    }

    fn passes(&self, gated: Gated) -> Truth {
        self.realm
            .evaluate(
                self.realm.conditions(gated),
                &self.player,
                self.phasing.holding(),
            )
            .truth
    }

    fn refuse(&mut self, id: SpawnId, why: &str) {
        self.outbox.push(Event::Refused {
            trigger: None,
            reason: format!("{} {} is {why}", id.kind, id.guid),
        });
    }
}
