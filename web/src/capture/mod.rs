//! The Capture tab: a capture's timeline on the left, and what it shows of the database on the right.

mod findings;
mod inference;

use std::rc::Rc;

use phasescope_engine::api::{CaptureStudy, DifferenceKind, Story, Text};
use phasescope_engine::question;
use yew::prelude::*;

use crate::browser::output::download;
use crate::rich;
use crate::shell::pick_files;
use crate::state::{App, use_answer, use_app, use_watch};
use crate::story::Timeline;
use crate::widgets::Select;
use crate::words::file_name;

#[component]
pub fn CaptureTab() -> Html {
    let app = use_app();
    let (files, player) = (
        use_watch(&app.captures.files),
        *use_watch(&app.captures.player),
    );
    let (infers, world_version) = (
        *use_watch(&app.captures.infers),
        *use_watch(&app.world_version),
    );
    let is_demo = use_watch(&app.sources).is_empty() && !app.is_served();
    let crowded = files.iter().find(|file| !file.rivals().is_empty());
    let is_ready = !files.is_empty() && (crowded.is_none() || player.is_some());
    let question = is_ready.then(|| question::StudyCaptures {
        captures: files.to_vec(),
        player,
        infers,
        ..Default::default()
    });
    let answer = use_answer(question, world_version);
    let pick = crowded.map(|file| {
        let rivals = file.rivals().into_iter().map(|it| format!("{}: {}", it.player, it.description));
        let options = Vec::from_iter(["Pick a player…".to_owned()].into_iter().chain(rivals));
        let on_choose = app.on(|app, at: usize| app.captures.player.set((at > 0).then_some(at as u32)));
        html! { <Select label="Player of the log" {options} chosen={player.unwrap_or(0) as usize} {on_choose} /> }
    });
    let close = html! { <button type="button" class="small" onclick={app.on(|app, _| app.close_captures())}>{ "Close" }</button> };
    match answer.result {
        _ if files.is_empty() => invitation(&app, is_demo),
        None if !is_ready => {
            html! { <p class="empty row">{ "Several players are in this log at once." }{ pick }{ close }</p> }
        }
        Some(Ok(study)) if !answer.is_stale => html! {
            <div class="capture">
                <Replay study={study.clone()} />
                <section class="scroll checks" aria-label="Findings">
                    <div class="row wrap">
                        <b class="grow" role="status" aria-label="Summary">{ study.summary() }</b>
                        { pick }
                        <label class="row unbroken" title="Work out each spawn's phases, and where and when the player has each phase">
                            <input type="checkbox" checked={infers} onchange={app.on(move |app, _| app.captures.infers.set(!infers))} />
                            { "Infer phases" }
                        </label>
                        { close }
                    </div>
                    if infers { { inference::view(&app, &study) } }
                    { findings::view(&app, &study) }
                </section>
            </div>
        },
        Some(Err(failure)) if !answer.is_stale => {
            html! { <p class="empty row"><span class="bad">{ failure.message }</span>{ close }</p> }
        }
        _ => html! { <p class="empty">{ "Playing the capture…" }</p> },
    }
}

fn invitation(app: &App, is_demo: bool) -> Html {
    use phasescope_demo::capture::{NAME, text};
    html! {
        <div class="empty stack scroll">
            <p>
                { "Drop a packet capture: WowPacketParser's _parsed.txt or SQL, or your own server's .pkt log. It is played \
                   on the loaded database, and this lists where the two differ. Names, chat and addresses in it are never read." }
            </p>
            <p class="row">
                if is_demo {
                    <button type="button" class="small primary" onclick={app.on(|app, _| app.open_demo_capture())}>{ "Try the demo's capture" }</button>
                    <button type="button" class="small" onclick={|_| download(NAME, &text())}>{ "Save it as a file" }</button>
                }
                <button type="button" class="small" onclick={|_| pick_files()}>{ "Open a file…" }</button>
            </p>
        </div>
    }
}

#[derive(Properties)]
struct ReplayProps {
    study: Rc<CaptureStudy>,
}

impl PartialEq for ReplayProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.study, &other.study)
    }
}

#[component]
fn Replay(ReplayProps { study }: &ReplayProps) -> Html {
    let (app, chosen) = (use_app(), use_state_eq(|| 0));
    let replays = &study.report.replays;
    let index = (*chosen).min(replays.len().saturating_sub(1));
    let story = use_memo((Rc::as_ptr(study), index), |_| {
        study.story(index).map(Rc::new)
    });
    let history = use_watch(&app.history);
    use_effect_with(Rc::as_ptr(study), {
        let (app, study) = (app.clone(), study.clone());
        move |_| {
            let strays = study
                .report
                .differences
                .iter()
                .filter(|it| it.kind == DifferenceKind::NoRow);
            let strays = strays
                .filter_map(|it| it.object)
                .map(|(template, at)| (format!("Entry {}: no row", template.entry).into(), at));
            app.captures.strays.set(strays.collect());
            move || app.captures.strays.settle(Vec::new())
        }
    });
    let Some(story): Option<Rc<Story>> = Option::clone(&story) else {
        return html! { <p class="empty">{ "There is no player to follow in these files." }</p> };
    };
    let options = Vec::from_iter(replays.iter().map(|replay| {
        let packet = replay.moments.first().map_or(0, |moment| moment.packet);
        format!(
            "{}, from packet {packet}",
            file_name(&replay.storyline.title)
        )
    }));
    let moment = story
        .step_of(&history.now.saved)
        .and_then(|step| replays[index].moments.get(step));
    let objects = |label: &str, text: &Text| {
        html! { if !text.is_empty() { <>{ " · " }<span class="muted">{ label }</span>{ rich::text(&app, text) }</> } }
    };
    html! {
        <section class="replay" aria-label="Replay">
            <Timeline key={format!("{index} {:?}", Rc::as_ptr(study))} {story} is_capture=true>
                if options.len() > 1 {
                    <Select label="Play" {options} chosen={index} on_choose={move |at| chosen.set(at)} />
                }
            </Timeline>
            if let Some(moment) = moment {
                <p class="moment" role="status" aria-label="Objects">
                    <span class="id">{ format!("{}:{:02}, packet {}", moment.seconds / 60, moment.seconds % 60, moment.packet) }</span>
                    { objects("came ", &moment.came) }{ objects("went ", &moment.went) }
                </p>
            }
        </section>
    }
}
