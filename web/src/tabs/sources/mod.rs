//! What is loaded, what it was taken for, and what is missing.

mod files;
mod scan;

use phasescope_engine::api::Catalogue;
use phasescope_files::SourceReport;
use phasescope_render::Note;
use yew::prelude::*;

use crate::rich;
use crate::shell::{pick_files, pick_folder};
use crate::state::{use_app, use_watch};
use crate::widgets::{Fold, VirtualList};
use crate::words::{counted, grouped};

/// How many warnings the sources have.
#[component]
pub fn Badge() -> Html {
    let app = use_app();
    let catalogue = use_watch(&app.catalogue);
    let count = Option::as_ref(&catalogue).map_or(0, |catalogue| {
        let of_archives = catalogue.sources.iter().map(|source| source.warnings.len());
        catalogue
            .report
            .files
            .iter()
            .map(files::warning_count)
            .chain(of_archives)
            .sum()
    });
    html! { if count > 0 { <span class="badge warn" title={counted(count, "warning")}>{ grouped(count) }</span> } }
}

#[component]
pub fn Sources() -> Html {
    let app = use_app();
    let (catalogue, assets) = (use_watch(&app.catalogue), use_watch(&app.missing_assets));
    let sources = app.sources.get();
    let Some(catalogue) = &*catalogue else {
        return Html::default();
    };
    html! {
        <div class="sources">
            <section class="scroll stack" aria-label="Files">
                <div class="row">
                    <h3 class="grow">{ if sources.len() > 1 { "Files, later ones winning" } else { "Files" } }</h3>
                    <button type="button" class="small" onclick={|_| pick_files()}>{ "Add files…" }</button>
                    <button type="button" class="small" onclick={|_| pick_folder()}>{ "Add a folder…" }</button>
                </div>
                { files::list(&app, catalogue, &sources) }
                if catalogue.sources.iter().any(SourceReport::has_game_files) {
                    <scan::Scan />
                }
            </section>
            <section class="scroll stack" aria-label="Tables">
                <h3>{ "Tables" }</h3>
                { tables(catalogue) }
            </section>
            <section class="scroll stack" aria-label="Missing">
                <h3>{ "Missing" }</h3>
                for missing in &catalogue.missing {
                    <p><b>{ &missing.input }</b>{ ": " }<span class="muted">{ &missing.brings }</span></p>
                }
                if !assets.is_empty() {
                    { missing_assets(assets.clone()) }
                } else if catalogue.missing.is_empty() {
                    <p class="muted">{ "Nothing so far." }</p>
                }
                if !catalogue.notices.is_empty() {
                    <h3>{ "Under these rules" }</h3>
                }
                for notice in &catalogue.notices {
                    <p>{ rich::plain(notice) }</p>
                }
            </section>
        </div>
    }
}

fn tables(catalogue: &Catalogue) -> Html {
    html! {
        <table class="row-counts">
            <tbody>
                for table in &catalogue.report.tables {
                    <tr>
                        <th scope="row">
                            { &table.name }
                            if let Some(reason) = &table.partial {
                                <span class="warn small" title={reason.clone()}>{ " partial" }</span>
                            }
                        </th>
                        <td>{ grouped(table.rows) }</td>
                    </tr>
                }
            </tbody>
        </table>
    }
}

fn missing_assets(notes: std::rc::Rc<Vec<Note>>) -> Html {
    let count = notes.len();
    let summary =
        html! { <b>{ format!("{} that the picture asked for", counted(count, "game file")) }</b> };
    let row = move |index: usize| {
        let Note { path, problem } = &notes[index];
        html! { <><span class="mono clip" title={path.clone()}>{ path }</span><span class="id clip" title={problem.clone()}>{ problem }</span></> }
    };
    html! { <Fold {summary} class="assets"><VirtualList label="Missing game files" {count} {row} /></Fold> }
}
