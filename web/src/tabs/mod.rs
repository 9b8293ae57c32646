//! The bottom panel and its tabs.

mod completion;
mod console;
mod events;
mod sources;

use yew::prelude::*;

use crate::browser::{focus, focus_soon};
use crate::capture::CaptureTab;
use crate::checks;
use crate::state::{App, Tab, use_app, use_watch};
use crate::story;
use crate::widgets::{Icon, IconButton};

#[component]
pub fn Tabs() -> Html {
    let app = use_app();
    let layout = use_watch(&app.layout);
    let (current, is_open) = (layout.tab, layout.bottom > 0);
    // A tab is built when it is first shown, and then kept, with what the user has typed.
    let visited = use_mut_ref(Vec::new);
    if is_open && !visited.borrow().contains(&current) {
        visited.borrow_mut().push(current);
    }

    let onkeydown = app.on(move |app, event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => Tab::ALL.len() - 1,
            _ => return,
        };
        let index = Tab::ALL
            .iter()
            .position(|tab| *tab == current)
            .unwrap_or_default();
        let next = Tab::ALL[(index + step) % Tab::ALL.len()];
        app.show_tab(next);
        focus(&tab_id(next));
    });
    let toggle = app.on(move |app, _| {
        app.arrange(|layout, usual| layout.bottom = if is_open { 0 } else { usual.bottom })
    });
    html! {
        <div class="bottom-panel">
            <div class="tab-bar">
                <div role="tablist" aria-label="Tools" {onkeydown}>
                    for tab in Tab::ALL {
                        <button
                            type="button"
                            role="tab"
                            id={tab_id(tab)}
                            tabindex={if tab == current { "0" } else { "-1" }}
                            aria-selected={(tab == current).to_string()}
                            onclick={app.on(move |app, _| open(app, tab))}
                        >
                            { tab.name() }{ badge(tab) }
                        </button>
                    }
                </div>
                <IconButton
                    icon={if is_open { Icon::Down } else { Icon::Up }}
                    label={if is_open { "Hide the bottom panel" } else { "Show the bottom panel" }}
                    onclick={toggle}
                />
            </div>
            for tab in visited.borrow().iter().copied() {
                <div key={tab.name()} role="tabpanel" aria-labelledby={tab_id(tab)} hidden={!is_open || tab != current}>
                    { content(tab, is_open && tab == current) }
                </div>
            }
        </div>
    }
}

fn open(app: &App, tab: Tab) {
    app.show_tab(tab);
    if tab == Tab::Console {
        focus_soon("command");
    }
}

fn tab_id(tab: Tab) -> String {
    format!("tab-{}", tab.name())
}

fn badge(tab: Tab) -> Html {
    match tab {
        Tab::Problems => html! { <checks::ProblemsBadge /> },
        Tab::Diff => html! { <checks::DiffBadge /> },
        Tab::Sources => html! { <sources::Badge /> },
        _ => Html::default(),
    }
}

/// A tab that is not shown asks the engine nothing.
fn content(tab: Tab, is_shown: bool) -> Html {
    match tab {
        Tab::Events => html! { if is_shown { <events::Events /> } },
        Tab::Storyline => html! { if is_shown { <story::StorylineTab /> } },
        Tab::Compare => html! { if is_shown { <story::CompareTab /> } },
        Tab::Capture => html! { if is_shown { <CaptureTab /> } },
        Tab::Teleports => html! { if is_shown { <story::Teleports /> } },
        Tab::Sources => html! { <sources::Sources /> },
        Tab::Problems => html! { <checks::Problems /> },
        Tab::Diff => html! { <checks::DiffTab /> },
        Tab::Console => html! { <console::Console {is_shown} /> },
    }
}
