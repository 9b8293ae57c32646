//! The player as described before the first command, and logging in.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::places::Arrival;
use super::step::Step;
use super::watch::Watch;
use super::{Scope, Session, SharedGround, Stance};
use crate::world::Character;
use crate::{
    AreaId, Aura, CommandError, Event, EventId, Fact, Lifetime, MapId, PhaseId, Phasing, Player,
    QuestId, QuestState, Realm, SpellId, Spot, Truth,
};

/// A player at login. What is left out comes from `character`, or is that of a new character.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Login {
    /// A saved character to start from, by guid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character: Option<u32>,
    /// The map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<MapId>,
    /// The point on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Spot>,
    /// The area, instead of the one underfoot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<AreaId>,
    /// A place by name, as the `warp` command takes it. It wins over `at`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warp: Option<String>,
    /// The race id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub race: Option<u32>,
    /// The class id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<u32>,
    /// 0 male, 1 female.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gender: Option<u32>,
    /// The level; the server's highest if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
    /// The dungeon difficulty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<u32>,
    /// Whether the GM tag is on.
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    pub gm: bool,
    /// Saved auras.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub auras: Vec<SpellId>,
    /// Phases that are forced on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phases: Vec<PhaseId>,
    /// Game events that are running.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub events: BTreeSet<EventId>,
    /// Quest states. The player has what their spells and scripts left for good.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub quests: BTreeMap<QuestId, QuestState>,
    /// Items, skills, reputation and other facts.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[serde(deserialize_with = "crate::fact::read_facts")]
    pub facts: BTreeMap<Fact, i32>,
}

impl Login {
    fn player(&self, realm: &Realm, character: Option<&Character>) -> Player {
        let mut player = Player {
            level: realm.behaviour().level_cap,
            ..Player::default()
        };
        if let Some(character) = character {
            restore(&mut player, character);
        }
        player.set_race(self.race.unwrap_or(player.race));
        player.class = self.class.unwrap_or(player.class);
        player.gender = self.gender.unwrap_or(player.gender);
        player.level = self.level.unwrap_or(player.level);
        player.difficulty = self.difficulty.unwrap_or(0);
        player.gm = self.gm;
        player.events.clone_from(&self.events);
        player.forced = self.phases.iter().map(|&phase| (phase, true)).collect();
        for (&quest, &state) in &self.quests {
            player.set_quest(quest, state);
        }
        player.facts.clone_from(&self.facts);
        player
    }
}

fn restore(player: &mut Player, character: &Character) {
    // Only the `characters` row has these, and it may not be loaded.
    if character.location.is_some() {
        (player.race, player.class) = (character.race, character.class);
        (player.gender, player.level) = (character.gender, character.level);
    }
    player.rewarded = character.rewarded.iter().copied().collect();
    for &(quest, status) in &character.log {
        match QuestState::from_status(status) {
            Some(QuestState::Rewarded) => drop(player.rewarded.insert(quest)),
            Some(QuestState::None) | None => {}
            Some(state) => drop(player.log.insert(quest, state)),
        }
    }
}

impl Session {
    /// Logs a player in. The events are those that the client gets on entering the world.
    pub fn login(
        realm: Arc<Realm>,
        ground: SharedGround,
        login: &Login,
        scope: Scope,
    ) -> Result<(Self, Vec<Event>), CommandError> {
        super::traits::check_login(&realm, login)?;
        let world = realm.world().clone();
        let saved = |guid| {
            world
                .characters
                .get(&guid)
                .ok_or(CommandError::UnknownCharacter(guid))
        };
        let character = login.character.map(saved).transpose()?;
        let mut session = Self {
            player: login.player(&realm, character),
            realm,
            ground,
            phasing: Phasing::default(),
            stance: Stance::default(),
            watch: Watch::new(scope),
            outbox: Vec::new(),
            actors: Default::default(),
            timers: Vec::new(),
            steps_left: 0,
            last_row: None,
            sent_to: None,
        };
        session.begin();
        let arrival = session.first_place(login, character)?;
        session.stand(&arrival);
        session.stance.picked = login.area;
        let saved = character.map_or(&[][..], |character| &character.auras);
        session.player.auras = saved.iter().map(|&spell| Aura::given(spell)).collect();
        let before = session.player.clone();
        session.player.auras.clear();
        session.log_in_with(before, |session| session.relive(login, saved));
        for &event in &login.events {
            // It may have started at any time.
            session.announce_event(event, true, Step::ROUTINE.then(Truth::Unknown));
        }
        for spell in login
            .auras
            .iter()
            .filter(|&&spell| session.player.aura(spell).is_none())
            .copied()
            .collect::<Vec<_>>()
        {
            let why = if session.realm.spell_rows(spell).is_empty() {
                "its spell is not allowed here"
            } else {
                "none of its spell_area rows fits here"
            };
            session.notice(format!("The server removes aura {spell} at login: {why}."));
        }
        login
            .quests
            .keys()
            .for_each(|&quest| session.notice_unknown_quest(quest));
        session.look_for_triggers_on_arrival();
        let events = session.finish();
        Ok((session, events))
    }

    fn first_place(
        &mut self,
        login: &Login,
        character: Option<&Character>,
    ) -> Result<Arrival, CommandError> {
        login.area.map(|area| self.check_area(area)).transpose()?;
        let saved = character.and_then(|character| character.location);
        let area_map = login.area.and_then(|area| self.realm.area_map(area));
        let asked = login.map.or(saved.map(|saved| saved.map)).or(area_map);
        let map = asked.unwrap_or_else(|| self.home_map());
        if let Some(name) = &login.warp {
            return self.find_place(map, name).map(Arrival::from);
        }
        asked.map(|map| self.check_map(map)).transpose()?;
        if let Some(spot) = login.at {
            return Arrival::new(map, spot, 0.0);
        }
        let in_area = || login.area.and_then(|area| self.spawn_in(map, area));
        if let Some(location) = saved.filter(|saved| saved.map == map).or_else(in_area) {
            return Ok(location.into());
        }
        // An area says enough about where the player is, and so does asking for nothing.
        let anywhere = login.map.is_none() || login.area.is_some();
        self.entrance(map).or_else(|error| {
            if anywhere {
                Arrival::new(map, Spot::default(), 0.0)
            } else {
                Err(error)
            }
        })
    }

    /// Leaves the player with what earlier play would have saved.
    fn relive(&mut self, login: &Login, saved: &[SpellId]) {
        for (&quest, &state) in &login.quests {
            self.steps_left = super::step::MAX_STEPS;
            self.replay_quest(quest, state);
        }
        self.pass_time_offline();
        self.log_out();
        self.actors = Default::default();
        self.player.facts.clone_from(&login.facts);
        for quest in self.player.log.keys().copied().collect::<Vec<_>>() {
            self.hand_over_start_item(quest);
        }
        self.player.facts.extend(&login.facts);
        for &spell in saved.iter().filter(|&&spell| spell.0 != 0) {
            let time_left = match self.realm.lifetime(spell) {
                Lifetime::Timed(duration) => Some(duration),
                _ => None,
            };
            self.player.auras.retain(|aura| aura.spell != spell);
            self.player.auras.push(Aura {
                time_left,
                ..Aura::given(spell)
            });
        }
        self.rebuild();
        login.auras.iter().for_each(|&spell| self.give_aura(spell));
    }

    fn log_out(&mut self) {
        self.lose_auras(|session, aura| (!session.realm.outlasts_relog(aura.spell)).into());
        self.dismiss_summons();
    }

    pub(super) fn relog(&mut self) {
        self.log_in_with(self.player.clone(), Self::log_out);
    }

    /// Enters the world afresh, after `history`. The events tell how the auras differ from `before`.
    fn log_in_with(&mut self, before: Player, history: impl FnOnce(&mut Self)) {
        let reported = self.outbox.len();
        self.rebuild();
        history(self);
        for fact in self.player.facts.clone().into_keys() {
            self.apply_item_spells(fact);
        }
        self.apply_area_spells(true);
        // Saved auras are there before the server looks at terrain or phases.
        self.rebuild();
        self.apply_area_spells(true);

        self.tick_once();
        self.outbox.truncate(reported);
        self.load_map();
        self.outbox.push(Event::Area {
            area: self.player.area,
        });
        let spells = before
            .auras
            .iter()
            .chain(&self.player.auras)
            .map(|aura| aura.spell);
        for spell in spells.collect::<BTreeSet<_>>() {
            if before.has_aura(spell) != self.player.has_aura(spell) {
                self.report_aura(spell);
            }
        }
    }

    /// Terrain swaps can move the ground and change the area, so they come first.
    fn rebuild(&mut self) {
        self.phasing = Phasing::default();
        self.read_ground();
        self.phasing.map_changed(&self.realm, &self.player);
        self.read_ground();
        self.phasing.area_changed(&self.realm, &self.player);
    }
}
