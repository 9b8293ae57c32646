//! The engine's view of the player and the map, in the form that the viewport draws.

use std::rc::Rc;

use phasescope_core::{Location, Shape, SpawnId, SpawnKind, TriggerId, Verdict};
use phasescope_engine::api::{CohortView, Contents, Look, Marker, Subject, TriggerView, View};
use phasescope_render::{
    AssetKey, Cohort, Crowd, Player, Presence, Role, Spawn, Target, Trigger, Vec3, Volume,
    phase_colour,
};

use crate::viewport::Flash;

const UNPHASED_COLOUR: [u8; 3] = [232, 236, 244];

/// A view with the contents that its verdicts belong to.
#[derive(Clone)]
pub struct Scene {
    pub view: View,
    pub contents: Rc<Contents>,
    pub crowd: Crowd,
    pub cohorts: Rc<[Cohort]>,
    pub triggers: Rc<[Trigger]>,
    /// As the viewport last reported it, while the player has not been moved since.
    pub player: Player,
    pub flash: Option<Flash>,
    /// How many creatures appeared and vanished, the last time that any did on this map.
    pub change: Option<(usize, usize)>,
}

impl Scene {
    /// What has not changed since `before` is shared with it, which the viewport relies on.
    pub fn new(view: View, contents: Rc<Contents>, before: Option<&Self>) -> Self {
        let player = &view.player;
        let same_map = before.filter(|before| Rc::ptr_eq(&before.contents, &contents));
        let same = |test: &dyn Fn(&View) -> bool| same_map.filter(|before| test(&before.view));
        Self {
            crowd: same(&|old| old.player.gm == player.gm).map_or_else(
                || crowd(&contents, player.gm),
                |before| before.crowd.clone(),
            ),
            cohorts: same(&|old| old.verdicts == view.verdicts).map_or_else(
                || cohorts(&contents, &view),
                |before| before.cohorts.clone(),
            ),
            triggers: same(&|old| old.player.visible_maps == player.visible_maps).map_or_else(
                || triggers(&contents, &view),
                |before| before.triggers.clone(),
            ),
            player: before
                .filter(|before| before.view.player.location == player.location)
                .map_or_else(|| standing_at(player.location), |before| before.player),
            flash: before.and_then(|before| before.flash),
            change: same_map.and_then(|before| before.change_to(&view).or(before.change)),
            view,
            contents,
        }
    }

    fn change_to(&self, next: &View) -> Option<(usize, usize)> {
        let turning_visible = |from: &View, to: &View| -> usize {
            let pairs = from.verdicts.iter().zip(&to.verdicts);
            (self.contents.cohorts.iter().zip(pairs))
                .filter(|(cohort, _)| cohort.kind == SpawnKind::Creature)
                .filter(|(_, (from, to))| **from != Verdict::Visible && **to == Verdict::Visible)
                .map(|(cohort, _)| cohort.markers.len())
                .sum()
        };
        let change = (
            turning_visible(&self.view, next),
            turning_visible(next, &self.view),
        );
        (change != (0, 0)).then_some(change)
    }

    pub fn subject(&self, target: Target) -> Option<Subject> {
        match target {
            Target::Spawn(index) => self.spawn_ids().nth(index).map(Subject::from),
            Target::Trigger(id) => Some(TriggerId(id).into()),
        }
    }

    pub fn target(&self, subject: Subject) -> Option<Target> {
        if let Subject::Trigger(id) = subject {
            return Some(Target::Trigger(id.0));
        }
        let spawn = subject.spawn()?;
        self.spawn_ids()
            .position(|id| id == spawn)
            .map(Target::Spawn)
    }

    /// In the order of the crowd.
    fn spawn_ids(&self) -> impl Iterator<Item = SpawnId> {
        self.contents.cohorts.iter().flat_map(|cohort| {
            let id = |&Marker(guid, ..): &Marker| SpawnId {
                kind: cohort.kind,
                guid,
            };
            cohort.markers.iter().map(id)
        })
    }
}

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

fn crowd(contents: &Contents, gm: bool) -> Crowd {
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

fn cohorts(contents: &Contents, view: &View) -> Rc<[Cohort]> {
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

fn triggers(contents: &Contents, view: &View) -> Rc<[Trigger]> {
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
