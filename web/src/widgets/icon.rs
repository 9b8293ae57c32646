//! Line icons, drawn on a 16-pixel grid in the colour of the text around them.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Back,
    Check,
    Close,
    Copy,
    Down,
    Forward,
    Help,
    Info,
    Pause,
    Play,
    Redo,
    Reload,
    Search,
    Undo,
    Up,
    Warning,
}

impl Icon {
    fn path(self) -> &'static str {
        match self {
            Self::Back => "M10 3 5 8l5 5",
            Self::Check => "m3 8.5 3.5 3.5L13 4.5",
            Self::Close => "m4 4 8 8m0-8-8 8",
            Self::Copy => "M5.5 5.5h8v8h-8zm-3 5v-8h8",
            Self::Down => "m4 6 4 4 4-4",
            Self::Forward => "m6 3 5 5-5 5",
            Self::Help => "M5.5 5.5a2.5 2.5 0 1 1 3.7 2.2C8.4 8.2 8 8.7 8 10m0 3v.1",
            Self::Info => "M8 1.5a6.5 6.5 0 1 0 .01 0M8 7.5V11m0-6v.1",
            Self::Pause => "M5.5 3v10m5-10v10",
            Self::Play => "M4.5 3v10L13 8z",
            Self::Redo => "m10.5 3 3 3-3 3m3-3H6a3.5 3.5 0 0 0 0 7h3",
            Self::Reload => "M13 8a5 5 0 1 1-1.5-3.5L13 6m0-3.5V6H9.5",
            Self::Search => "M7 2.5a4.5 4.5 0 1 0 .01 0m3.3 7.8L14 14",
            Self::Undo => "m5.5 3-3 3 3 3m-3-3H10a3.5 3.5 0 0 1 0 7H7",
            Self::Up => "m4 10 4-4 4 4",
            Self::Warning => "M8 2 1.5 13.5h13zm0 4.5v3m0 2v.1",
        }
    }

    pub fn view(self) -> Html {
        html! {
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.path()} /></svg>
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct IconButtonProps {
    pub icon: Icon,
    /// The accessible name and the tooltip.
    pub label: AttrValue,
    pub onclick: Callback<MouseEvent>,
    #[prop_or_default]
    pub disabled: bool,
}

#[component]
pub fn IconButton(props: &IconButtonProps) -> Html {
    html! {
        <button
            type="button"
            class="icon-button"
            aria-label={&props.label}
            title={&props.label}
            disabled={props.disabled}
            onclick={&props.onclick}
        >
            { props.icon.view() }
        </button>
    }
}
