//! Colours the ground by the phases that the player would have there, and says which is which.

use std::collections::BTreeMap;

use phasescope_core::PhaseId;
use phasescope_engine::api::AreaPhases;
use phasescope_engine::question;
use phasescope_render::phase_colour;
use yew::prelude::*;

use super::swatch;
use crate::rich;
use crate::state::{App, use_answer, use_app, use_watch};
use crate::widgets::{Fold, Icon, IconButton};
use crate::words::counted;

/// For areas of whose phases none is certain.
const UNKNOWN: [u8; 3] = [150, 150, 150];

/// The areas in which the player would have the same phases.
struct AreaGroup<'a> {
    phases: &'a [PhaseId],
    undetermined: bool,
    colour: [u8; 3],
    areas: Vec<&'a AreaPhases>,
}

#[component]
pub fn GroundCard() -> Html {
    let app = use_app();
    let (is_on, player_version) = (
        *use_watch(&app.story.colours_ground),
        *use_watch(&app.player_version),
    );
    let answer = use_answer(is_on.then_some(question::Ground), player_version);
    let groups = answer
        .value()
        .map(|areas| groups(areas))
        .unwrap_or_default();
    let tints = groups
        .iter()
        .flat_map(|group| group.areas.iter().map(|area| (area.area.0, group.colour)));
    use_effect_with(tints.collect::<BTreeMap<_, _>>(), {
        let app = app.clone();
        move |tints| app.story.tints.settle(tints.clone())
    });
    html! {
        if answer.value().is_some() {
            <section class="card" aria-label="Phases on the ground">
                <div class="row">
                    <h2 class="grow">{ "Phases on the ground" }</h2>
                    <IconButton icon={Icon::Close} label="Stop colouring the ground" onclick={app.on(|app, _| app.story.colours_ground.set(false))} />
                </div>
                <ul class="stack">{ for groups.iter().map(|group| patch_view(&app, group)) }</ul>
                <p class="id">{ if groups.is_empty() { "No area of this map would give the player a phase." } else { "Plain ground gives no phase." } }</p>
            </section>
        }
    }
}

/// Each takes the colour of one of its phases that no other has taken, so that no two look alike.
fn groups<'a>(areas: &'a [AreaPhases]) -> Vec<AreaGroup<'a>> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for area in areas
        .iter()
        .filter(|area| !area.phases.is_empty() || area.undetermined)
    {
        alike
            .entry((area.phases.len(), &area.phases[..], area.undetermined))
            .or_default()
            .push(area);
    }
    let mut taken = Vec::new();
    let group = |((_, phases, undetermined), areas): ((usize, &'a [PhaseId], bool), _)| {
        let own = phases.iter().rev().map(|phase| phase.0);
        let free = own
            .chain(1000..)
            .find(|id| !taken.contains(id))
            .unwrap_or_default();
        taken.push(free);
        AreaGroup {
            phases,
            undetermined,
            colour: if phases.is_empty() {
                UNKNOWN
            } else {
                phase_colour(free)
            },
            areas,
        }
    };
    alike.into_iter().map(group).collect()
}

fn patch_view(app: &App, group: &AreaGroup) -> Html {
    let mut names: Vec<String> = group.phases.iter().map(ToString::to_string).collect();
    if group.undetermined {
        names.push("undetermined".into());
    }
    let area = |area: &&AreaPhases| {
        let name = if area.name.is_empty() {
            format!("area {}", area.area)
        } else {
            area.name.clone()
        };
        html! { <p class="clip">{ rich::link(app, area.area.into(), html! { name }) }</p> }
    };
    let summary = html! {
        <span class="row">{ swatch(group.colour) }<span class="grow">{ names.join(", ") }</span><span class="id unbroken">{ counted(group.areas.len(), "area") }</span></span>
    };
    html! { <li key={names.join(" ")}><Fold {summary}>{ for group.areas.iter().map(area) }</Fold></li> }
}
