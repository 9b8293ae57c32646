//! The timeline of a storyline: a column per step, and a lane per phase, terrain swap and character.

use std::rc::Rc;

use phasescope_core::{QuestState, Verdict};
use phasescope_engine::api::{Lane, Story, StoryStep, Subject};
use phasescope_render::phase_colour;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::css_colour;
use crate::rich;
use crate::state::{App, use_app};
use crate::widgets::Fold;
use crate::words::counted;

/// In pixels: the labels, the room that the steps try to fill, and the limits on one step.
const LABELS: usize = 220;
const TRACK: usize = 1000;
const NARROWEST: usize = 22;
const WIDEST: usize = 72;

#[derive(Properties)]
pub struct LanesProps {
    pub story: Rc<Story>,
    pub current: Option<usize>,
    pub on_scrub: Callback<usize>,
}

impl PartialEq for LanesProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.story, &other.story) && self.current == other.current
    }
}

#[component]
pub fn Lanes(
    &LanesProps {
        ref story,
        current,
        ref on_scrub,
    }: &LanesProps,
) -> Html {
    let (app, scroller) = (use_app(), use_node_ref());
    let (line, steps) = (&story.storyline, &story.storyline.steps);
    let width = (TRACK / steps.len()).clamp(NARROWEST, WIDEST);
    let rows = use_memo(Rc::as_ptr(story), |_| {
        html! { <>{ header(steps) }<ul aria-label="Lanes">{ for line.lanes.iter().map(|lane| lane_view(&app, lane)) }</ul></> }
    });
    use_effect_with(current, {
        let scroller = scroller.clone();
        move |&current| {
            if let Some((scroller, step)) = scroller.cast::<Element>().zip(current) {
                keep_in_view(&scroller, (step * width) as i32, width as i32);
            }
        }
    });
    let step_of = |event: Event| {
        event
            .target_unchecked_into::<HtmlInputElement>()
            .value_as_number() as usize
    };
    // A click on the first step changes nothing in the slider, and still has to start the story.
    let onclick = current
        .is_none()
        .then(|| on_scrub.reform(move |event: MouseEvent| step_of(event.into())));
    let style = format!(
        "--labels: {LABELS}px; --step: {width}px; --steps: {}",
        steps.len()
    );
    html! {
        <div class="scroll" ref={scroller}>
            <div class="timeline" {style}>
                { Html::clone(&rows) }
                for index in (0..steps.len()).filter(|&index| steps[index].is_blocked()) {
                    <div class="column blocked" style={span(index, 1)} />
                }
                if let Some(index) = current {
                    <div class="column cursor" style={span(index, 1)} />
                }
                <input
                    type="range"
                    aria-label="Story step"
                    aria-valuetext={current.map(|index| steps[index].text.text.clone())}
                    min="0"
                    max={(steps.len() - 1).to_string()}
                    value={current.unwrap_or(0).to_string()}
                    oninput={on_scrub.reform(move |event: InputEvent| step_of(event.into()))}
                    {onclick}
                />
            </div>
            <div class="story-notes stack">
                { for line.notes.iter().map(|note| html! { <p class="callout">{ rich::text(&app, note) }</p> }) }
                if !line.skipped.is_empty() {
                    <Fold summary={html! { format!("{} that this character cannot do as well", counted(line.skipped.len(), "quest")) }}>
                        { for line.skipped.iter().map(|why| html! { <p>{ rich::text(&app, why) }</p> }) }
                    </Fold>
                }
            </div>
        </div>
    }
}

fn keep_in_view(scroller: &Element, left: i32, width: i32) {
    let room = scroller.client_width() - LABELS as i32;
    if left < scroller.scroll_left() || left + width > scroller.scroll_left() + room {
        scroller.set_scroll_left(left - room / 3);
    }
}

fn span(start: usize, length: usize) -> String {
    format!("--start: {start}; --length: {length}")
}

/// The runs of equal items, each with its place.
fn runs<Item>(
    items: &[Item],
    is_same: impl Fn(&Item, &Item) -> bool,
) -> impl Iterator<Item = (usize, &[Item])> {
    items.chunk_by(is_same).scan(0, |next, run| {
        Some((std::mem::replace(next, *next + run.len()), run))
    })
}

fn header(steps: &[StoryStep]) -> Html {
    let quest = |(start, run): (usize, &[StoryStep])| {
        let text = &run[0].text;
        let name = text
            .runs()
            .into_iter()
            .find(|run| run.1.is_some())
            .map_or(&*text.text, |run| run.0);
        html! { <span class="quest clip" style={span(start, run.len())}>{ name }</span> }
    };
    let mark = |(index, step): (usize, &StoryStep)| {
        let sign = match step.state {
            _ if step.is_blocked() => "✗",
            QuestState::Taken => "!",
            QuestState::Complete => "?",
            QuestState::Rewarded => "✓",
            _ => "·",
        };
        html! { <span class={classes!("sign", step.is_blocked().then_some("bad"))} style={span(index, 1)}>{ sign }</span> }
    };
    html! {
        <div class="lane head" aria-hidden="true">
            <span class="label id">{ "! take · ? complete · ✓ turn in" }</span>
            <div class="track">
                { for runs(steps, |a, b| a.quest == b.quest).map(quest) }
                { for steps.iter().enumerate().map(mark) }
            </div>
        </div>
    }
}

fn lane_view(app: &App, lane: &Lane) -> Html {
    let colour = match lane.subject {
        Subject::Phase(phase) => css_colour(phase_colour(phase.0)),
        Subject::Swap(_) => "var(--warn)".into(),
        _ => "var(--muted)".into(),
    };
    let bar = |(start, run): (usize, &[Verdict])| {
        let label = format!("{} at steps {start} to {}", run[0], start + run.len() - 1);
        html! { <span class={classes!("bar", run[0].to_string())} role="img" aria-label={label} style={span(start, run.len())} /> }
    };
    html! {
        <li class="lane" style={format!("--colour: {colour}")}>
            <span class="label clip" title={lane.label.clone()}>{ rich::link(app, lane.subject, html! { &lane.label }) }</span>
            <div class="track">{ for runs(&lane.cells, PartialEq::eq).filter(|run| run.1[0] != Verdict::Hidden).map(bar) }</div>
        </li>
    }
}
