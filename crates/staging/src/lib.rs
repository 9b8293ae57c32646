//! Puts the engine's answers into the form that the renderer draws, alike for the page and for
//! `phasescope screenshot`.
//!
//! Internal to Phasescope: its interface may change in any release.

use std::rc::Rc;

use phasescope_core::{Location, Shape, SpawnKind, Verdict};
use phasescope_engine::api::{CohortView, Contents, Look, Marker, TriggerView, View};
use phasescope_render::{
    AssetKey, Cohort, Crowd, Player, Presence, Role, Spawn, Trigger, Vec3, Volume, phase_colour,
};

const UNPHASED_COLOUR: [u8; 3] = [232, 236, 244];

pub fn standing_at(
    Location {
        point, orientation, ..
    }: Location,
) -> Player {
    Player {
        position: Vec3::new(point.x, point.y, point.z),
        facing: orientation,
    }
}

/// In the order of the cohorts and their markers.
pub fn crowd(contents: &Contents, gm: bool) -> Crowd {
    let name = |look: &Look| match look.name.as_str() {
        "" => format!("entry {}", look.entry).into(),
        name => Rc::from(name),
    };
    let names: Vec<Rc<str>> = contents.looks.iter().map(name).collect();
    let mut spawns = Vec::new();
    for (index, cohort) in (0..).zip(&contents.cohorts) {
        for &Marker(_, look, [x, y, z, facing]) in &cohort.markers {
            let (name, look) = (&names[look as usize], &contents.looks[look as usize]);
            spawns.push(Spawn {
                name: name.clone(),
                position: Vec3::new(x, y, z),
                facing,
                scale: look.scale,
                display: display(cohort.kind, if gm { look.gm_display } else { look.display }),
                role: role(cohort.kind, look),
                cohort: index,
            });
        }
    }
    Crowd::new(spawns)
}

fn display(kind: SpawnKind, id: u32) -> Option<AssetKey> {
    (id != 0).then_some(match kind {
        SpawnKind::Creature => AssetKey::Creature(id),
        SpawnKind::GameObject => AssetKey::GameObject(id),
    })
}

fn role(kind: SpawnKind, look: &Look) -> Role {
    match kind {
        _ if look.gives_quests => Role::QuestGiver,
        SpawnKind::GameObject => Role::GameObject,
        SpawnKind::Creature if look.is_trigger => Role::TriggerNpc,
        SpawnKind::Creature => Role::Creature,
    }
}

pub fn cohorts(contents: &Contents, view: &View) -> Rc<[Cohort]> {
    let cohort = |(cohort, verdict): (&CohortView, &Verdict)| Cohort {
        presence: match verdict {
            Verdict::Hidden => Presence::Hidden,
            Verdict::Undetermined => Presence::Undetermined,
            Verdict::Visible => Presence::Visible,
        },
        colour: cohort
            .phase
            .map_or(UNPHASED_COLOUR, |phase| phase_colour(phase.0)),
        only: None,
    };
    contents
        .cohorts
        .iter()
        .zip(&view.verdicts)
        .map(cohort)
        .collect()
}

/// Those that exist under the player's terrain swaps.
pub fn triggers(contents: &Contents, view: &View) -> Rc<[Trigger]> {
    let exists = |trigger: &&TriggerView| {
        trigger
            .swap
            .is_none_or(|swap| view.player.visible_maps.contains(&swap))
    };
    let drawn = |trigger: &TriggerView| Trigger {
        id: trigger.id.0,
        name: trigger.name.as_str().into(),
        centre: Vec3::new(trigger.centre.x, trigger.centre.y, trigger.centre.z),
        volume: match trigger.shape {
            Shape::Sphere { radius, .. } => Volume::Sphere { radius },
            Shape::Box { half, yaw } => Volume::Box {
                half_size: half.into(),
                yaw,
            },
        },
        teleports: trigger.teleports,
    };
    contents.triggers.iter().filter(exists).map(drawn).collect()
}
