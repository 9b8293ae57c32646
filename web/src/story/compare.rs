//! Two players, or two rule sets, in one view.

use std::rc::Rc;

use phasescope_analysis::compare::{Group, Side};
use phasescope_core::{Rules, Verdict};
use phasescope_engine::api::{CohortView, Comparison, Contents, SeenBy};
use phasescope_engine::question;
use phasescope_render::{Cohort, Presence, Side as Letter};
use yew::prelude::*;

use super::swatch;
use crate::rich;
use crate::state::{App, Compared, PlayerB, Scene, Tab, use_answer, use_app, use_watch};
use crate::widgets::{Icon, IconButton, LongList, Select};
use crate::words::grouped;

/// Orange and blue, which those who are colour-blind tell apart too.
const ONLY_A: [u8; 3] = [255, 158, 44];
const ONLY_B: [u8; 3] = [74, 163, 255];
const SHARED: [u8; 3] = [205, 210, 220];

/// Each server that B can be on, with its name.
fn servers() -> Vec<(String, PlayerB)> {
    let mut servers = Vec::new();
    for &rules in Rules::ALL {
        let under = |as_shipped| PlayerB::Under { rules, as_shipped };
        servers.push((rules.to_string(), under(false)));
        if rules.behaviour().has_shipped_variant {
            servers.push((format!("{rules} as shipped"), under(true)));
        }
    }
    servers
}

/// Keeps the comparison up to date, whichever tab is open, and is its legend.
#[component]
pub fn CompareCard() -> Html {
    let app = use_app();
    let (player_b, player_version) = (
        use_watch(&app.story.player_b),
        *use_watch(&app.player_version),
    );
    let request = Option::as_ref(&player_b)
        .map(|player_b| question::Compare(player_b.saved_session(&app.saved())));
    let answer = use_answer(request, player_version);
    use_effect_with((answer.value().map(Rc::as_ptr), answer.is_stale), {
        let (app, comparison) = (app.clone(), answer.value().cloned());
        move |&(_, is_stale)| {
            if !is_stale {
                let scene = app.scene.get();
                let compared = Option::as_ref(&scene)
                    .zip(comparison)
                    .and_then(|(scene, comparison)| stage(scene, comparison));
                app.story.compared.set(compared);
            }
        }
    });
    let Some(result) = &answer.result else {
        return Html::default();
    };
    let row = |comparison: &Comparison, (seen_by, colour, label): (SeenBy, [u8; 3], &str)| {
        let count = comparison.spawns(seen_by).count();
        html! {
            if count > 0 || seen_by != SeenBy::Undetermined {
                <li class="row">{ swatch(colour) }<span class="grow">{ label }</span><span class="tally">{ grouped(count) }</span></li>
            }
        }
    };
    let rows = [
        (SeenBy::OnlyA, ONLY_A, "Only A"),
        (SeenBy::OnlyB, ONLY_B, "Only B"),
        (SeenBy::Both, SHARED, "Both"),
        (SeenBy::Undetermined, SHARED, "Undetermined"),
    ];
    html! {
        <section class="card legend" aria-label="Comparison">
            <div class="row">
                <h2 class="grow"><button type="button" class="link" onclick={app.on(|app, _| app.show_tab(Tab::Compare))}>{ "Comparing" }</button></h2>
                <IconButton icon={Icon::Close} label="Stop comparing" onclick={app.on(|app, _| app.story.player_b.set(None))} />
            </div>
            {
                match result {
                    Ok(comparison) => html! { <ul>{ for rows.map(|one| row(comparison, one)) }</ul> },
                    Err(failure) => html! { <p class="bad">{ &failure.message }</p> },
                }
            }
        </section>
    }
}

/// `None` if the comparison is of other contents than the scene's.
fn stage(scene: &Scene, comparison: Rc<Comparison>) -> Option<Compared> {
    let (source, groups) = (scene.contents.clone(), &comparison.groups);
    if comparison.map != source.map
        || groups.last().map_or(0, |last| last.cohort + 1) != source.cohorts.len()
    {
        return None;
    }
    let (contents, crowd) = if groups.len() == source.cohorts.len() {
        (source.clone(), scene.crowd.clone())
    } else {
        let part = |group: &Group| {
            let whole = &source.cohorts[group.cohort];
            let markers = whole
                .markers
                .iter()
                .filter(|marker| group.guids.binary_search(&marker.0).is_ok());
            CohortView {
                kind: whole.kind,
                phase: whole.phase,
                markers: markers.copied().collect(),
            }
        };
        let split = Contents {
            cohorts: groups.iter().map(part).collect(),
            ..Contents::clone(&source)
        };
        let crowd = phasescope_staging::crowd(&split, scene.view.player.gm);
        (Rc::new(split), crowd)
    };
    let cohorts = groups.iter().map(look).collect();
    Some(Compared {
        comparison,
        source,
        contents,
        crowd,
        cohorts,
    })
}

fn look(group: &Group) -> Cohort {
    let (presence, colour, only) = match group.seen_by() {
        SeenBy::OnlyA => (Presence::Visible, ONLY_A, Some(Letter::A)),
        SeenBy::OnlyB => (Presence::Visible, ONLY_B, Some(Letter::B)),
        SeenBy::Both => (Presence::Visible, SHARED, None),
        SeenBy::Neither => (Presence::Hidden, SHARED, None),
        SeenBy::Undetermined if group.a == Verdict::Visible => {
            (Presence::Undetermined, ONLY_A, None)
        }
        SeenBy::Undetermined if group.b == Verdict::Visible => {
            (Presence::Undetermined, ONLY_B, None)
        }
        SeenBy::Undetermined => (Presence::Undetermined, SHARED, None),
    };
    Cohort {
        presence,
        colour,
        only,
    }
}

#[component]
pub fn CompareTab() -> Html {
    let app = use_app();
    let (player_b, compared) = (
        use_watch(&app.story.player_b),
        use_watch(&app.story.compared),
    );
    let server = servers()
        .into_iter()
        .position(|(_, server)| Some(server) == *player_b);
    let on_choose = app.on(move |app, index: usize| {
        let chosen = index
            .checked_sub(1)
            .and_then(|index| servers().into_iter().nth(index));
        app.story.player_b.set(chosen.map(|(_, server)| server))
    });
    let servers = servers()
        .into_iter()
        .map(|(name, _)| format!("B: this player under {name}"));
    let pin = app.on(|app, _| app.story.player_b.set(Some(PlayerB::Pinned(app.saved()))));
    let comparison = Option::as_ref(&compared).map(|compared| &compared.comparison);
    html! {
        <div class="comparison">
            <section class="stack scroll">
                <div class="row wrap">
                    <button type="button" class={player_b.is_none().then_some("primary")} onclick={pin}>{ "Pin this player as B" }</button>
                    <Select
                        label="Other rules"
                        options={["Or compare rule sets…".to_owned()].into_iter().chain(servers).collect::<Vec<_>>()}
                        chosen={server.map_or(0, |index| index + 1)}
                        {on_choose}
                    />
                </div>
                {
                    match comparison.map(|comparison| &comparison.differences) {
                        None => html! { <p class="muted">{ "A is the player. B stands beside A, and the map shows who sees what." }</p> },
                        Some(none) if none.is_empty() => html! { <p class="muted">{ "A and B are alike so far. Change the player: B stays as it is." }</p> },
                        Some(differences) => html! {
                            <ul aria-label="Differences">{ for differences.iter().map(|text| html! { <li>{ rich::text(&app, text) }</li> }) }</ul>
                        },
                    }
                }
            </section>
            if let Some(comparison) = comparison {
                { side(&app, "Only A", ONLY_A, &comparison.a) }
                { side(&app, "Only B", ONLY_B, &comparison.b) }
            }
        </div>
    }
}

fn side(app: &App, title: &'static str, colour: [u8; 3], side: &Side) -> Html {
    let row = {
        let (app, only) = (app.clone(), side.only.clone());
        move |index: usize| {
            let sighting = &only[index];
            html! {
                <span class="named">
                    { rich::link(&app, sighting.subject, html! { &sighting.label }) }
                    if sighting.count > 1 {
                        <span class="id">{ format!("× {}", grouped(sighting.count)) }</span>
                    }
                </span>
            }
        }
    };
    html! {
        <section class="stack scroll" aria-label={title}>
            <div class="row wrap">
                <h3 class="grow unbroken">{ swatch(colour) }{ title }</h3>
                <span class="id">{ side.rules.name() }</span>
                { for side.phases.iter().map(|&phase| html! { <span class="chip">{ rich::link(app, phase.into(), html! { phase.0 }) }</span> }) }
            </div>
            if side.only.is_empty() {
                <p class="muted">{ "Nothing" }</p>
            }
            <LongList count={side.only.len()} first={25} {row} />
        </section>
    }
}
