//! The open files and folders, each with what was read from it.

use std::rc::Rc;

use phasescope_engine::api::Catalogue;
use phasescope_files::SourceReport;
use phasescope_import::{FileReport, FileRole, Warning, WarningKind};
use yew::prelude::*;

use crate::browser::intake::Intake;
use crate::rich;
use crate::state::{App, OpenSource};
use crate::widgets::{Fold, Icon, IconButton, LongList};
use crate::words::{counted, grouped};

/// Failures on tables that no answer depends on are left out.
pub fn warning_count(file: &FileReport) -> usize {
    file.warnings
        .iter()
        .filter(|warning| warning.kind != WarningKind::FailedElsewhere)
        .count()
}

pub fn list(app: &App, catalogue: &Catalogue, sources: &[OpenSource]) -> Html {
    html! {
        <ul>
            for (index, report) in catalogue.sources.iter().enumerate() {
                <li class="source">
                    { source(report, &catalogue.report.files) }
                    if let Some(open) = sources.get(index) {
                        { controls(app, open, index, sources.len()) }
                    }
                </li>
            }
        </ul>
    }
}

fn controls(app: &App, source: &OpenSource, index: usize, count: usize) -> Html {
    let (name, serial) = (source.name(), source.serial);
    let edit = |change: fn(&mut Vec<OpenSource>, usize)| {
        app.on(move |app, _| {
            app.change_sources(move |sources| {
                // An earlier change may have moved it since this was drawn.
                if let Some(index) = sources.iter().position(|source| source.serial == serial) {
                    change(sources, index);
                }
            });
        })
    };
    html! {
        <div class="controls">
            if let Some(onclick) = read_again(app, source) {
                <IconButton
                    icon={Icon::Reload}
                    label={format!("Read {name} again")}
                    {onclick}
                />
            }
            <IconButton
                icon={Icon::Up}
                label={format!("Move {name} up")}
                disabled={index == 0}
                onclick={edit(|sources, index| move_down(sources, index.wrapping_sub(1)))}
            />
            <IconButton
                icon={Icon::Down}
                label={format!("Move {name} down")}
                disabled={index + 1 == count}
                onclick={edit(|sources, index| move_down(sources, index))}
            />
            <IconButton icon={Icon::Close} label={format!("Remove {name}")} onclick={edit(|sources, index| drop(sources.remove(index)))} />
        </div>
    }
}

fn read_again(app: &App, source: &OpenSource) -> Option<Callback<MouseEvent>> {
    Some(match source.handle.clone() {
        Some(handle) => app.on(move |app, _| app.take_in(Intake::reopened(vec![handle.clone()]))),
        None => {
            let folder = source.entry.clone()?;
            app.on(move |app, _| app.take_in(Intake::read_again(folder.clone())))
        }
    })
}

fn move_down(sources: &mut [OpenSource], index: usize) {
    if let Some([upper, lower, ..]) = sources.get_mut(index..) {
        std::mem::swap(upper, lower);
    }
}

fn source(report: &SourceReport, all_files: &[FileReport]) -> Html {
    let mut files: Vec<FileReport> = all_files
        .iter()
        .filter(|file| file.source == report.name)
        .cloned()
        .collect();
    files.sort_by_key(|file| warning_count(file) == 0);
    let warnings = files.iter().map(warning_count).sum::<usize>() + report.warnings.len();
    let summary = line(&report.name, &taken_for(report, &files), warnings);
    html! {
        <Fold {summary}>
            for warning in &report.warnings {
                <p class="warn">{ format!("{}: {}", warning.path, warning.message) }</p>
            }
            for archive in &report.archives {
                { line(&archive.path, &format!("MPQ v{} · {}", archive.version, counted(archive.files, "file")), 0) }
            }
            {
                match files.as_slice() {
                    [only] if only.path == report.name => details(only),
                    _ => file_list(files.into()),
                }
            }
        </Fold>
    }
}

fn line(name: &str, about: &str, warnings: usize) -> Html {
    html! {
        <span class="row">
            <span class="clip" title={name.to_owned()}>{ name }</span>
            <span class="id clip grow" title={about.to_owned()}>{ about }</span>
            if warnings > 0 {
                <span class="warn small unbroken">{ counted(warnings, "warning") }</span>
            }
        </span>
    }
}

/// Such as `client 4.3.4 · 12 archives`, or `SQL dump · 48,112 rows`.
fn taken_for(report: &SourceReport, files: &[FileReport]) -> String {
    let mut parts: Vec<String> = report
        .client
        .iter()
        .map(|client| format!("client {client}"))
        .collect();
    if !report.archives.is_empty() {
        parts.push(counted(report.archives.len(), "archive"));
    }
    parts.extend(
        report
            .loose_files
            .iter()
            .map(|(extension, count)| format!("{} .{extension}", grouped(*count))),
    );
    let code = files.iter().filter(|file| file.role == FileRole::Code);
    parts.extend(code.map(outcome));
    let texts: Vec<&FileReport> = files
        .iter()
        .filter(|file| !matches!(file.role, FileRole::ClientTable | FileRole::Code))
        .collect();
    match texts.as_slice() {
        [] if parts.is_empty() => parts.push("nothing in it is used".to_owned()),
        [] => {}
        [only] => parts.push(outcome(only)),
        _ => parts.push(format!(
            "{} · {}",
            counted(texts.len(), "data file"),
            counted(texts.iter().copied().map(rows).sum(), "row")
        )),
    }
    parts.join(" · ")
}

fn rows(file: &FileReport) -> usize {
    file.rows.iter().map(|(_, rows)| *rows as usize).sum()
}

fn outcome(file: &FileReport) -> String {
    match file.role {
        FileRole::AlreadyApplied | FileRole::Unused => file.role.to_string(),
        FileRole::Code => {
            let files = file.rows.iter().filter(|(what, _)| what.ends_with("files"));
            let count = files.map(|(_, count)| *count as usize).sum();
            format!("{} · {}", file.role, counted(count, "file"))
        }
        _ => format!("{} · {}", file.role, counted(rows(file), "row")),
    }
}

fn file_list(files: Rc<[FileReport]>) -> Html {
    let count = files.len();
    let row = move |index: usize| {
        let file = &files[index];
        let within = file
            .path
            .split_once('/')
            .map_or(file.path.as_str(), |(_, within)| within);
        html! { <Fold summary={line(within, &outcome(file), warning_count(file))}>{ details(file) }</Fold> }
    };
    html! { <LongList {count} first={50} {row} /> }
}

fn details(file: &FileReport) -> Html {
    let tables: Vec<String> = file
        .rows
        .iter()
        .map(|(table, rows)| format!("{table} {}", grouped(*rows as usize)))
        .collect();
    let (elsewhere, mut warnings): (Vec<&Warning>, Vec<_>) = file
        .warnings
        .iter()
        .partition(|warning| warning.kind == WarningKind::FailedElsewhere);
    warnings.sort_by_key(|warning| warning.kind);
    html! {
        <>
            <p class="muted small">{ tables.join(" · ") }</p>
            { for warnings.into_iter().map(warning_view) }
            if !elsewhere.is_empty() {
                <Fold summary={html! { <span class="muted">{ format!("{} failed on tables that no answer depends on", counted(elsewhere.len(), "statement")) }</span> }}>
                    { for elsewhere.iter().copied().map(warning_view) }
                </Fold>
            }
            if file.unlisted_warnings > 0 {
                <p class="muted">{ format!("And {} more.", grouped(file.unlisted_warnings)) }</p>
            }
        </>
    }
}

fn warning_view(warning: &Warning) -> Html {
    let class = match warning.kind {
        WarningKind::Unreadable
        | WarningKind::Empty
        | WarningKind::Limit
        | WarningKind::Unsupported
        | WarningKind::Failed => "bad",
        WarningKind::Strict | WarningKind::Notice => "warn",
        WarningKind::FailedElsewhere => "muted",
    };
    html! {
        <p {class}>
            if let Some(line) = warning.line { <span class="mono">{ format!("line {line}: ") }</span> }
            { rich::plain(&warning.message) }
        </p>
    }
}
