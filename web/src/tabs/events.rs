//! What each command made the server do, newest first.

use std::rc::Rc;

use phasescope_engine::api::{LineKind, LogEntry, LogLine, PacketView};
use yew::prelude::*;

use crate::rich;
use crate::state::{App, use_app, use_watch};
use crate::widgets::{Fold, LongList};
use crate::words::{counted, grouped};

#[component]
pub fn Events() -> Html {
    let app = use_app();
    let log = use_watch(&app.log);
    let count = log.len();
    // The key keeps an opened packet with its entry while newer ones arrive above it.
    let row = move |index: usize| {
        let entry = log[count - 1 - index].clone();
        html! { <Entry key={Rc::as_ptr(&entry).addr()} entry={entry.clone()} /> }
    };
    html! { <div class="scroll"><LongList class="log" {count} first={60} {row} /></div> }
}

#[derive(Properties, PartialEq)]
pub struct EntryProps {
    pub entry: Rc<LogEntry>,
}

#[component]
pub fn Entry(EntryProps { entry }: &EntryProps) -> Html {
    let app = use_app();
    html! {
        <div class="entry">
            <code class="clip" title={entry.command.clone()}>{ &entry.command }</code>
            <span class="tally" title="Spawns that appeared and vanished">
                if entry.appeared + entry.vanished > 0 {
                    { rich::change(entry.appeared, entry.vanished) }
                }
                if entry.undetermined > 0 {
                    <span class="warn" title="Spawns that became undetermined">{ format!(" ?{}", grouped(entry.undetermined)) }</span>
                }
            </span>
            <div class="lines">
                { for entry.lines.iter().map(|line| line_view(&app, line)) }
                if entry.lines.is_empty() && entry.appeared + entry.vanished + entry.undetermined == 0 {
                    <span class="muted">{ "The server sends nothing." }</span>
                }
            </div>
        </div>
    }
}

fn line_view(app: &App, line: &LogLine) -> Html {
    let text = rich::text(app, &line.text);
    match &line.kind {
        LineKind::Plain
        | LineKind::Teleport(_)
        | LineKind::Moved
        | LineKind::Summon
        | LineKind::Reply => {
            html! { <p>{ text }</p> }
        }
        LineKind::Warning | LineKind::Doubt => html! { <p class="warn">{ text }</p> },
        LineKind::Packet(packet) => {
            let size = counted(packet.size, "byte");
            let summary = html! { <>{ text }{ " " }<span class="mono muted">{ format!("{} · {size}", packet.name) }</span></> };
            html! { <Fold class="packet" {summary}>{ fields(app, packet) }</Fold> }
        }
    }
}

fn fields(app: &App, packet: &PacketView) -> Html {
    let hex: String = packet
        .fields
        .iter()
        .map(|field| field.hex.replace(' ', ""))
        .collect();
    html! {
        <table class="mono">
            <thead><tr><th>{ "Field" }</th><th>{ "Bytes" }</th><th>{ "Value" }</th></tr></thead>
            <tbody>
                <tr><td>{ "opcode" }</td><td /><td>{ format!("{:#06X}", packet.opcode) }</td></tr>
                for field in &packet.fields {
                    <tr><td>{ &field.name }</td><td class="muted">{ &field.hex }</td><td>{ &field.value }</td></tr>
                }
                <tr>
                    <td colspan="3">
                        <button type="button" class="link" onclick={app.on(move |app, _| app.copy("the packet's bytes", hex.clone()))}>
                            { "Copy as hex" }
                        </button>
                    </td>
                </tr>
            </tbody>
        </table>
    }
}
