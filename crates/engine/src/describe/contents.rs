//! The markers and trigger volumes of the player's map.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use phasescope_core::world::{Spawn, Trigger};
use phasescope_core::{Location, PhaseId, Profile, Realm, Session, TemplateId, TriggerRules};

use crate::api::{CohortView, Contents, Look, Marker, TriggerView};

const QUEST_GIVER: u32 = 2;

/// Differs when the contents do. `base` stands for the data, the rules and the map.
pub fn revision(session: &Session, base: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    base.hash(&mut hasher);
    for spawn in session
        .exceptions()
        .iter()
        .filter_map(|&(id, _)| session.spawn(id))
    {
        let Location {
            point, orientation, ..
        } = spawn.location;
        let pose = [point.x, point.y, point.z, orientation].map(f32::to_bits);
        let phase = colour(session.realm(), &session.profile(spawn));
        (spawn.id, spawn.entry, pose, phase).hash(&mut hasher);
    }
    // It has to fit a JavaScript number.
    hasher.finish() >> 12
}

pub fn contents(session: &Session, base: u64) -> Contents {
    let (realm, map) = (session.realm(), session.player().map);
    let mut looks = Vec::new();
    let mut known: HashMap<(TemplateId, u32), u32> = HashMap::new();
    let mut marker = |spawn: &Spawn| {
        let look = *known
            .entry((spawn.template(), spawn.display))
            .or_insert_with(|| {
                looks.push(look(realm, spawn));
                looks.len() as u32 - 1
            });
        let point = spawn.location.point;
        let pose = [point.x, point.y, point.z, spawn.location.orientation];
        Marker(spawn.id.guid, look, pose)
    };
    let apart = BTreeMap::from_iter(session.exceptions());
    let mut cohorts = Vec::new();
    for cohort in realm.cohorts(map) {
        let spawns = cohort.rows.iter().map(|&row| realm.spawn_at(row));
        cohorts.push(CohortView {
            kind: cohort.kind,
            phase: colour(realm, &cohort.profile),
            markers: spawns
                .filter(|spawn| !apart.contains_key(&spawn.id))
                .map(&mut marker)
                .collect(),
        });
    }
    for spawn in apart.keys().filter_map(|&id| session.spawn(id)) {
        cohorts.push(CohortView {
            kind: spawn.id.kind,
            phase: colour(realm, &session.profile(spawn)),
            markers: vec![marker(spawn)],
        });
    }

    let swaps = session
        .phasing()
        .swap_checks()
        .iter()
        .map(|check| check.swap);
    let swaps = swaps.filter(|_| realm.options().triggers == TriggerRules::Trinity);
    let triggers = [map]
        .into_iter()
        .chain(swaps)
        .flat_map(|map| realm.triggers_on(map));
    let view = |trigger: &Trigger| TriggerView {
        id: trigger.id,
        name: super::named(realm, trigger.id).name,
        teleports: realm.teleport(trigger.id).is_some(),
        centre: trigger.centre,
        shape: realm.volume(trigger).shape,
        swap: Some(trigger.map).filter(|&own| own != map),
    };
    Contents {
        revision: revision(session, base),
        base,
        map,
        looks,
        cohorts,
        triggers: triggers.filter(is_sound).map(view).collect(),
    }
}

fn colour(realm: &Realm, profile: &Profile) -> Option<PhaseId> {
    let shift = profile.shift.as_ref()?;
    let own = shift.ids().find(|&phase| phase != realm.default_phase());
    own.or(shift.ids().next())
}

fn look(realm: &Realm, spawn: &Spawn) -> Look {
    let id = spawn.template();
    let template = realm.world().templates.get(&id);
    let has_quests = realm.given_by(id).next().is_some() || realm.ended_by(id).next().is_some();
    Look {
        entry: spawn.entry,
        name: template
            .map(|template| template.name.clone())
            .unwrap_or_default(),
        display: realm.appearance(spawn, false).display,
        gm_display: realm.appearance(spawn, true).display,
        scale: template
            .map(|template| template.scale)
            .filter(|scale| scale.is_normal() && *scale > 0.0)
            .unwrap_or(1.0),
        gives_quests: has_quests
            || template.is_some_and(|template| template.npc_flags & QUEST_GIVER != 0),
        is_trigger: template.is_some_and(|template| template.is_trigger()),
    }
}

/// A damaged client table can hold numbers that JSON has no way to write.
pub(super) fn is_sound(trigger: &&Trigger) -> bool {
    let Trigger {
        centre,
        radius,
        size,
        yaw,
        ..
    } = **trigger;
    [centre.x, centre.y, centre.z, radius, yaw]
        .iter()
        .chain(&size)
        .all(|number| number.is_finite())
}
