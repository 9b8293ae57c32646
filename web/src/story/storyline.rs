//! The Storyline tab: a zone or chain that can be scrubbed and played.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use phasescope_engine::api::{Story, StoryScope, StoryStep, Subject};
use phasescope_engine::question;
use yew::prelude::*;

use super::lanes::Lanes;
use crate::rich;
use crate::state::{App, use_answer, use_app, use_watch};
use crate::widgets::{Icon, IconButton};
use crate::words::{counted, file_name};

/// How long playing rests on each step, in milliseconds.
const PACE: u32 = 1100;

#[component]
pub fn StorylineTab() -> Html {
    let app = use_app();
    let (scope, world_version) = (*use_watch(&app.story.scope), *use_watch(&app.world_version));
    use_watch(&app.player_version);
    let here = Option::as_ref(&app.scene.get())
        .and_then(|scene| Some(StoryScope::Zone(scene.view.player.areas.last()?.id)));
    // The story stays the same while it takes the player to other zones.
    use_effect_with((scope, here), {
        let app = app.clone();
        move |&(scope, here)| app.story.scope.settle(scope.or(here))
    });
    let person_version = *use_watch(&app.story.person_version);
    let answer = use_answer(
        scope.map(question::Storyline),
        world_version + person_version,
    );
    let other_zone = here.filter(|_| here != scope).map(|zone| {
        html! { <button type="button" class="small" onclick={app.on(move |app, _| app.open_storyline(zone))}>{ "The player's zone" }</button> }
    });
    match &answer.result {
        Some(Ok(story)) if !answer.is_foreign && !story.storyline.steps.is_empty() => html! {
            <Timeline key={story.storyline.title.clone()} story={story.clone()}>{ other_zone }</Timeline>
        },
        Some(Ok(story)) if !answer.is_foreign => html! {
            <div class="empty stack scroll">
                <p class="row">{ format!("{} has no story to play.", story.storyline.title) }{ other_zone }</p>
                { for story.storyline.skipped.iter().chain(&story.storyline.notes).map(|text| html! { <p>{ rich::text(&app, text) }</p> }) }
            </div>
        },
        Some(Err(failure)) => html! { <p class="empty row">{ &failure.message }{ other_zone }</p> },
        _ if scope.is_some() => html! { <p class="empty">{ "Playing the story through…" }</p> },
        _ => {
            html! { <p class="empty">{ "The player is in no known zone. Find a quest or a zone, and press Storyline in its inspector." }</p> }
        }
    }
}

#[derive(Properties)]
pub struct TimelineProps {
    pub story: Rc<Story>,
    pub children: Html,
    /// Its title is then a file's, and its player the captured one.
    #[prop_or_default]
    pub is_capture: bool,
}

impl PartialEq for TimelineProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.story, &other.story) && self.children == other.children
    }
}

#[component]
pub fn Timeline(
    TimelineProps {
        story,
        children,
        is_capture,
    }: &TimelineProps,
) -> Html {
    let app = use_app();
    let steps = &story.storyline.steps;
    // `None` while the player is not one of the story's, as before the first scrub.
    let history = use_watch(&app.history);
    let current = story.step_of(&history.now.saved);
    let next = Some(current.map_or(0, |step| step + 1)).filter(|&next| next < steps.len());
    let is_playing = *use_watch(&app.story.is_playing);
    let go = |step: usize| {
        let (app, story) = (app.clone(), story.clone());
        move || app.scrub(story.clone(), step)
    };
    use_effect_with((is_playing, current), {
        let (app, advance) = (app.clone(), next.map(go));
        move |_| {
            let timer = advance
                .filter(|_| is_playing)
                .map(|advance| Timeout::new(PACE, advance));
            if is_playing && timer.is_none() {
                app.story.is_playing.set(false);
            }
            move || drop(timer)
        }
    });
    use_effect_with(app.clone(), |app| {
        let app = app.clone();
        move || app.story.is_playing.settle(false)
    });
    let scrub = app.on({
        let story = story.clone();
        move |app, step| {
            app.story.is_playing.settle(false);
            app.scrub(story.clone(), step);
        }
    });
    let toggle = app.on({
        let begin = go(next.unwrap_or(0));
        move |app, _| {
            if !is_playing {
                begin();
            }
            app.story.is_playing.set(!is_playing);
        }
    });
    let to = |step: Option<usize>| scrub.reform(move |_: MouseEvent| step.unwrap_or(0));
    let previous = current.and_then(|step| step.checked_sub(1));
    let blocked: Vec<usize> = (0..steps.len())
        .filter(|&step| steps[step].is_blocked())
        .collect();
    let next_blocked = blocked
        .iter()
        .find(|&&step| Some(step) > current)
        .or(blocked.first())
        .copied();
    let subject = match story.storyline.scope {
        StoryScope::Zone(area) => Subject::Area(area),
        StoryScope::Chain(quest) => Subject::Quest(quest),
    };
    let (title, who) = match is_capture {
        true => (
            html! { file_name(&story.storyline.title) },
            "the captured character",
        ),
        false => (
            rich::link(&app, subject, html! { &story.storyline.title }),
            "a new character",
        ),
    };
    html! {
        <>
            <div class="story-bar row">
                <b class="clip story-title">{ title }</b>
                <IconButton icon={Icon::Back} label="Previous step" disabled={previous.is_none()} onclick={to(previous)} />
                <IconButton icon={if is_playing { Icon::Pause } else { Icon::Play }} label={if is_playing { "Pause" } else { "Play" }} onclick={toggle} />
                <IconButton icon={Icon::Forward} label="Next step" disabled={next.is_none()} onclick={to(next)} />
                <p class="clip grow" role="status" aria-label="Step">
                    {
                        match current {
                            Some(index) => caption(&app, index, &steps[index]),
                            None => html! { <span class="muted">{ format!("Press play, or click a step: {who} takes the player's place.") }</span> },
                        }
                    }
                </p>
                if !blocked.is_empty() {
                    <button type="button" class="small bad" title="Go to the next step at which the giver or ender cannot be seen" onclick={to(next_blocked)}>
                        { Icon::Warning.view() }{ counted(blocked.len(), "blocked step") }
                    </button>
                }
                if history.now.is_story {
                    <button type="button" class="small" title="Undo (Ctrl+Z)" onclick={app.on_click(App::undo)}>{ "Back to your player" }</button>
                }
                { children.clone() }
            </div>
            <Lanes story={story.clone()} {current} on_scrub={scrub.clone()} />
        </>
    }
}

fn caption(app: &App, index: usize, step: &StoryStep) -> Html {
    html! {
        <>
            <span class="id">{ index }</span>{ " " }{ rich::text(app, &step.text) }{ " " }
            if step.appeared + step.vanished > 0 {
                { rich::change(step.appeared, step.vanished) }{ " " }
            }
            if let Some(remark) = &step.remark {
                <span class={if step.is_blocked() { "bad" } else { "warn" }} title={remark.text.clone()}>{ "· " }{ rich::text(app, remark) }</span>
            }
        </>
    }
}
