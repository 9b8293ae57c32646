//! Whether the giver or the ender of a quest can be seen where it stands.

use std::collections::HashMap;
use std::sync::Arc;

use phasescope_core::world::Spawn;
use phasescope_core::{
    AreaId, MapId, QuestId, QuestState, Realm, Session, SpawnId, TemplateId, Verdict,
};
use serde::{Deserialize, Serialize};

use crate::remoteness;
use crate::sources::SourceIndex;
use crate::{Text, text};

/// How many spawns of one entry are looked at. An entry with more is no story character.
const MAX_COPIES: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Giver,
    Ender,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meeting {
    pub role: Role,
    pub quest: QuestId,
    /// Hidden only when every one who could serve is spawned, hidden and never summoned.
    pub verdict: Verdict,
    /// The spawn with the best verdict, and the nearest of those.
    pub spawn: Option<SpawnId>,
}

impl Role {
    /// Whom the player talks to for a quest to reach this state.
    pub fn of(state: QuestState) -> Self {
        if state == QuestState::Rewarded {
            Self::Ender
        } else {
            Self::Giver
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Giver => "giver",
            Self::Ender => "ender",
        }
    }

    pub fn templates(self, realm: &Realm, quest: QuestId) -> Vec<TemplateId> {
        match self {
            Self::Giver => realm.givers(quest).map(|row| row.template).collect(),
            Self::Ender => realm.enders(quest).map(|row| row.template).collect(),
        }
    }

    pub fn spawns(self, realm: &Realm, quest: QuestId) -> impl Iterator<Item = &Spawn> {
        self.templates(realm, quest)
            .into_iter()
            .flat_map(|template| copies(realm, template))
    }
}

pub(super) fn copies(realm: &Realm, template: TemplateId) -> impl Iterator<Item = &Spawn> {
    realm.spawns_that_may_be(template).take(MAX_COPIES)
}

/// Whether the player can see someone who gives, or takes in, a quest.
pub fn meet(session: &Session, role: Role, quest: QuestId) -> Meeting {
    VisitCache::new(session.realm())
        .from(session)
        .meet(role, quest)
}

impl Meeting {
    /// As a sentence without its full stop.
    pub fn words(&self, realm: &Realm) -> Text {
        let role = self.role.name();
        let words = match (self.spawn, self.verdict) {
            (None, _) if self.role.templates(realm, self.quest).is_empty() => {
                text!(realm; "no loaded row names the ", role, " of ", self.quest)
            }
            (None, _) => text!(realm; "the ", role, " of ", self.quest, " has no spawn row"),
            (Some(spawn), Verdict::Undetermined) => {
                text!(realm; "whether ", spawn, ", the ", role, " of ", self.quest, ", can be seen is undetermined")
            }
            (Some(spawn), verdict) => {
                text!(realm; spawn, ", the ", role, " of ", self.quest, ", is ", verdict)
            }
        };
        words.capitalised()
    }
}

/// A map, and the area there or else those that it could be.
type Whereabouts = (MapId, Option<AreaId>, Option<Arc<[AreaId]>>);

/// Remembers the area of each spawn, so that a player goes to each area once to judge them all.
pub(super) struct VisitCache {
    /// By the terrain swaps that the player has on setting out.
    areas: HashMap<(Vec<MapId>, SpawnId), Whereabouts>,
    sources: SourceIndex,
}

/// A [`VisitCache`] for one state of the player.
pub(super) struct Visits<'a> {
    visit_cache: &'a mut VisitCache,
    session: &'a Session,
    visits: HashMap<Whereabouts, Session>,
}

impl VisitCache {
    pub fn new(realm: &Arc<Realm>) -> Self {
        Self {
            areas: HashMap::new(),
            sources: SourceIndex::new(realm),
        }
    }

    pub fn from<'a>(&'a mut self, session: &'a Session) -> Visits<'a> {
        Visits {
            visit_cache: self,
            session,
            visits: HashMap::new(),
        }
    }
}

impl Visits<'_> {
    pub fn verdict(&mut self, spawn: &Spawn) -> Verdict {
        let realm = self.session.realm();
        let judge = |there: &Session| {
            there
                .phasing()
                .verdict(realm, there.player(), &self.session.profile(spawn))
        };
        let key = (self.session.phasing().visible_maps().to_vec(), spawn.id);
        let visited = self
            .visit_cache
            .areas
            .get(&key)
            .and_then(|place| self.visits.get(place));
        if let Some(there) = visited {
            return judge(there);
        }
        let there = self.session.visiting(spawn.location);
        let verdict = judge(&there);
        let player = there.player();
        let place = (player.map, player.area, player.possible_areas.clone());
        self.visit_cache.areas.insert(key, place.clone());
        self.visits.insert(place, there);
        verdict
    }

    pub fn meet(&mut self, role: Role, quest: QuestId) -> Meeting {
        let (realm, here) = (self.session.realm(), self.session.location());
        let gap = |spawn: &Spawn| remoteness(here, spawn.location);
        let templates = role.templates(realm, quest);
        let summons = self.session.summons().iter().map(|summon| &summon.spawn);
        let spawns = role
            .spawns(realm, quest)
            .chain(summons.filter(|spawn| templates.contains(&spawn.template())));
        let judged = spawns.map(|spawn| (self.verdict(spawn), spawn));
        let best = judged.min_by_key(|&(verdict, spawn)| (std::cmp::Reverse(verdict), gap(spawn)));
        let may_appear = |template: TemplateId| {
            let spawns = realm.spawns_of(template).take(MAX_COPIES + 1).count();
            !(1..=MAX_COPIES).contains(&spawns) || self.visit_cache.sources.is_summoned(template)
        };
        let verdict = match best {
            Some((Verdict::Hidden, _))
                if role.templates(realm, quest).into_iter().any(may_appear) =>
            {
                Verdict::Undetermined
            }
            Some((verdict, _)) => verdict,
            None => Verdict::Undetermined,
        };
        Meeting {
            role,
            quest,
            verdict,
            spawn: best.map(|(_, spawn)| spawn.id),
        }
    }
}
