//! Three things for a first visitor to try on the demo.

use phasescope_core::{Command, Location, MapId, Point, QuestId, QuestState};
use phasescope_demo::hint;
use yew::prelude::*;

use crate::state::{use_app, use_watch};
use crate::widgets::{Icon, IconButton};

#[component]
pub fn Hint() -> Html {
    let app = use_app();
    let (layout, sources) = (use_watch(&app.layout), use_watch(&app.sources));
    let (scene, waiting) = (use_watch(&app.scene), use_watch(&app.waiting));
    let offer = use_watch(&app.memory.offer);
    let is_demo = sources.is_empty() && !app.is_served();
    let is_wanted = !layout.hint_dismissed && is_demo && waiting.is_none() && offer.is_none();
    let Some(scene) = Option::as_ref(&scene).filter(|_| is_wanted) else {
        return Html::default();
    };

    let has_quest = scene
        .view
        .player
        .quests
        .iter()
        .any(|quest| quest.quest.id == QuestId(hint::QUEST) && quest.state != QuestState::None);
    let reward =
        app.on(|app, _| app.command(Command::Quest(QuestId(hint::QUEST), QuestState::Rewarded)));
    let walk = app.on(|app, _| {
        let point = |[x, y, z]: [f32; 3]| Point::new(x, y, z);
        let start = Location {
            map: MapId(hint::MAP),
            point: point(hint::START),
            orientation: std::f32::consts::PI,
        };
        let commands = [
            Command::GoTo(start),
            Command::Walk(point(hint::PORTAL).into()),
        ];
        app.commands(commands.iter().map(ToString::to_string).collect());
    });
    let steps = [
        (
            has_quest,
            format!("Reward “{}”", hint::QUEST_TITLE),
            " and watch the village change.",
            reward,
        ),
        (
            scene.flash.is_some(),
            "Walk into the portal".to_owned(),
            " up the road, or hold W.",
            walk,
        ),
        (
            false,
            "Drop your own files".to_owned(),
            " anywhere: a Data folder, DBCs, SQL.",
            (|_| super::pick_files()).into(),
        ),
    ];
    html! {
        <section class="hint card" aria-label="First steps">
            <div class="row">
                <h2 class="grow">{ "Try the demo" }</h2>
                <IconButton
                    icon={Icon::Close}
                    label="Hide these steps"
                    onclick={app.on(|app, _| app.arrange(|layout, _| layout.hint_dismissed = true))}
                />
            </div>
            <ol class="stack">
                for (index, (is_done, action, rest, onclick)) in steps.into_iter().enumerate() {
                    <li class={is_done.then_some("done")}>
                        <span class="number">{ if is_done { Icon::Check.view() } else { html! { index + 1 } } }</span>
                        <p><button type="button" class="link" {onclick}>{ action }</button>{ rest }</p>
                    </li>
                }
            </ol>
        </section>
    }
}
