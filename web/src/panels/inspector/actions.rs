//! What can be done with the selected thing.

use phasescope_core::{Command, Location, Truth, Verdict};
use phasescope_engine::api::{Action, PlayerView, Subject};
use yew::prelude::*;

use crate::panels::player::quest_states;
use crate::state::{App, use_app, use_watch};
use crate::story::Ways;
use crate::widgets::segmented;

#[derive(Properties, PartialEq)]
pub struct ActionsProps {
    pub subject: Subject,
    pub location: Option<Location>,
    pub verdict: Option<Verdict>,
    /// What sets a script or a spell of a spawn off.
    pub scripted: Vec<Action>,
}

#[component]
pub fn Actions(
    &ActionsProps {
        subject,
        location,
        verdict,
        ref scripted,
    }: &ActionsProps,
) -> Html {
    let app = use_app();
    use_watch(&app.player_version);
    let scene = app.scene.get();
    let Some(scene) = &*scene else {
        return Html::default();
    };
    let player = &scene.view.player;
    html! {
        <>
            { state_control(&app, subject, player) }
            <Ways {subject} {verdict}>
                if let Some(location) = location {
                    { command_button(&app, "Go to", Command::GoTo(location)) }
                    if location.map == player.location.map {
                        <button type="button" onclick={app.on(move |app, _| app.look_at(location))}>{ "Look at" }</button>
                    }
                }
                { for commands(subject, verdict, player).map(|(label, command)| command_button(&app, label, command)) }
            </Ways>
            if !scripted.is_empty() && verdict != Some(Verdict::Hidden) {
                <div class="scripted" role="group" aria-label="Scripted actions">
                    { for scripted.iter().map(|action| command_button(&app, &action.label, action.command.clone())) }
                </div>
            }
        </>
    }
}

fn command_button(app: &App, label: &str, command: Command) -> Html {
    let title = command.to_string();
    html! { <button type="button" {title} onclick={app.on_click(move |app| app.command(command.clone()))}>{ label }</button> }
}

fn state_control(app: &App, subject: Subject, player: &PlayerView) -> Html {
    match subject {
        Subject::Quest(id) => {
            let quest = player.quests.iter().find(|view| view.quest.id == id);
            quest_states(app, id, quest.map(|view| view.state).unwrap_or_default())
        }
        Subject::Phase(id) => {
            let forced = player
                .phases
                .iter()
                .find(|view| view.phase.id == id && view.forced);
            let options = [
                (None, "by the rules"),
                (Some(true), "forced on"),
                (Some(false), "forced off"),
            ];
            let on_pick = app.on(move |app, forced| app.command(Command::Phase(id, forced)));
            segmented(
                &format!("Phase {id}"),
                options,
                forced.map(|view| view.held == Truth::Yes),
                &on_pick,
            )
        }
        _ => Html::default(),
    }
}

fn commands(
    subject: Subject,
    verdict: Option<Verdict>,
    player: &PlayerView,
) -> Option<(&'static str, Command)> {
    Some(match subject {
        Subject::Spell(id) => match player
            .auras
            .iter()
            .any(|aura| aura.spell.id == id && aura.held == Truth::Yes)
        {
            true => ("Remove the aura", Command::Aura(id, false)),
            false => ("Give the aura", Command::Aura(id, true)),
        },
        Subject::Event(id) => match player
            .events
            .iter()
            .any(|(event, runs)| event.id == id && *runs)
        {
            true => ("Stop the event", Command::Event(id, false)),
            false => ("Start the event", Command::Event(id, true)),
        },
        Subject::Map(id) if id != player.location.map => ("Load this map", Command::Map(id)),
        Subject::Area(id) if player.areas.first().is_none_or(|area| area.id != id) => {
            ("Use as the player's area", Command::Area(id))
        }
        Subject::Creature(_) if verdict != Some(Verdict::Hidden) => {
            ("Talk", Command::Talk(subject.spawn()?))
        }
        Subject::Gameobject(_) if verdict != Some(Verdict::Hidden) => {
            ("Use", Command::Talk(subject.spawn()?))
        }
        _ => return None,
    })
}
