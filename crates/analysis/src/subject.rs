//! Anything that has an inspector, and the name it goes by.

use phasescope_core::{
    AreaId, EventId, GroupId, MapId, PhaseId, QuestId, Realm, Session, SpawnId, SpawnKind, SpellId,
    TemplateId, TriggerId,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Map(MapId),
    Area(AreaId),
    Phase(PhaseId),
    Group(GroupId),
    Quest(QuestId),
    Spell(SpellId),
    Trigger(TriggerId),
    Event(EventId),
    /// A terrain swap, by the map that it swaps in.
    Swap(MapId),
    Creature(u32),
    Gameobject(u32),
    CreatureEntry(u32),
    GameobjectEntry(u32),
}

impl Subject {
    pub fn spawn(self) -> Option<SpawnId> {
        match self {
            Self::Creature(guid) => Some(SpawnId::creature(guid)),
            Self::Gameobject(guid) => Some(SpawnId::gameobject(guid)),
            _ => None,
        }
    }

    pub fn template(self) -> Option<TemplateId> {
        match self {
            Self::CreatureEntry(entry) => Some(TemplateId {
                kind: SpawnKind::Creature,
                entry,
            }),
            Self::GameobjectEntry(entry) => Some(TemplateId {
                kind: SpawnKind::GameObject,
                entry,
            }),
            _ => None,
        }
    }

    /// What it is called in a sentence, and its number.
    pub fn noun(self) -> (&'static str, u32) {
        match self {
            Self::Map(id) => ("map", id.0),
            Self::Area(id) => ("area", id.0),
            Self::Phase(id) => ("phase", id.0),
            Self::Group(id) => ("phase group", id.0),
            Self::Quest(id) => ("quest", id.0),
            Self::Spell(id) => ("spell", id.0),
            Self::Trigger(id) => ("trigger", id.0),
            Self::Event(id) => ("event", id.0),
            Self::Swap(id) => ("terrain swap", id.0),
            Self::Creature(guid) => ("creature", guid),
            Self::Gameobject(guid) => ("game object", guid),
            Self::CreatureEntry(entry) => ("creature entry", entry),
            Self::GameobjectEntry(entry) => ("game object entry", entry),
        }
    }

    /// Its name in the loaded tables, if it has one.
    pub fn name(self, realm: &Realm) -> Option<&str> {
        let world = realm.world();
        let name = match self {
            Self::Map(id) | Self::Swap(id) => &world.maps.get(&id)?.name,
            Self::Area(id) => &realm.area(id)?.name,
            Self::Phase(id) if let Some(name) = world.extras.phase_names.get(&id) => name,
            Self::Phase(id) if !realm.behaviour().uses_masks() => &world.phases.get(&id)?.name,
            Self::Phase(_) | Self::Group(_) => return None,
            Self::Quest(id) => &world.quests.get(&id)?.title,
            Self::Spell(id) => &world.spells.get(&id)?.name,
            Self::Trigger(id) => &realm.teleport(id)?.name,
            Self::Event(id) => world.events.get(&id)?,
            Self::Creature(_) | Self::Gameobject(_) => {
                &world
                    .templates
                    .get(&realm.spawn(self.spawn()?)?.template())?
                    .name
            }
            Self::CreatureEntry(_) | Self::GameobjectEntry(_) => {
                &world.templates.get(&self.template()?)?.name
            }
        };
        Some(name.trim()).filter(|name| !name.is_empty())
    }

    /// How a sentence names it: `Highbank (5140)`, or `area 5140` when no name is loaded.
    pub fn label(self, realm: &Realm) -> String {
        let (noun, id) = self.noun();
        match (self, self.name(realm)) {
            (_, name)
                if let Some(guid) = self.spawn().map(|spawn| realm.world().guid(spawn))
                    && guid != u64::from(id) =>
            {
                format!("{} ({id}, for guid {guid})", name.unwrap_or(noun))
            }
            (Self::Creature(_) | Self::Gameobject(_), None) if id >= Session::FIRST_SUMMON => {
                format!("summoned {noun} {id}")
            }
            // People know phases by number. Their names are the designers' notes.
            (Self::Phase(_) | Self::Swap(_), _) | (_, None) => format!("{noun} {id}"),
            (Self::Spell(_) | Self::Trigger(_) | Self::Event(_), Some(name)) => {
                format!("{name} ({noun} {id})")
            }
            (Self::CreatureEntry(_) | Self::GameobjectEntry(_), Some(name)) => {
                format!("{name} (entry {id})")
            }
            (_, Some(name)) => format!("{name} ({id})"),
        }
    }
}

macro_rules! from_ids {
    ($($id:ty => $variant:ident,)*) => {$(
        impl From<$id> for Subject {
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }
    )*};
}

from_ids! {
    MapId => Map,
    AreaId => Area,
    PhaseId => Phase,
    GroupId => Group,
    QuestId => Quest,
    SpellId => Spell,
    TriggerId => Trigger,
    EventId => Event,
}

impl From<SpawnId> for Subject {
    fn from(id: SpawnId) -> Self {
        match id.kind {
            SpawnKind::Creature => Self::Creature(id.guid),
            SpawnKind::GameObject => Self::Gameobject(id.guid),
        }
    }
}

impl From<TemplateId> for Subject {
    fn from(id: TemplateId) -> Self {
        match id.kind {
            SpawnKind::Creature => Self::CreatureEntry(id.entry),
            SpawnKind::GameObject => Self::GameobjectEntry(id.entry),
        }
    }
}
