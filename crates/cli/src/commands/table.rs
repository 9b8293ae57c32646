//! `phasescope table`.

use std::io::{self, BufWriter};
use std::process::ExitCode;

use anyhow::{Result, bail};
use phasescope_import::{ExportError, Load, Loaded, Table, Value, write_csv, write_sql};
use serde_json::json;

use crate::arguments::{Global, Sources};
use crate::output;

/// Print a table as it stands after all the sources
#[derive(clap::Args)]
#[command(after_help = "Examples:
  phasescope table world.sql updates --name creature > creature.csv
  phasescope table PhaseXPhaseGroup.dbc --name phase_x_phase_group --format sql")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// A table of the database, or of the client, such as AreaTrigger.dbc
    #[arg(long, value_name = "TABLE")]
    name: String,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Csv,
    /// A migration that can be run more than once
    Sql,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let loaded = load(&arguments)?;
    let table = match loaded.table(&arguments.name) {
        Err(error @ ExportError::Unknown(_)) if !loaded.report.tables.is_empty() => {
            let names: Vec<&str> = loaded
                .report
                .tables
                .iter()
                .map(|table| &*table.name)
                .collect();
            bail!("{error}; among those loaded are {}", names.join(", "))
        }
        other => other?,
    };
    // Not `output::stdout`, which would take what looks like a colour out of the data.
    let out = BufWriter::new(io::stdout().lock());
    match arguments.format {
        _ if global.json => output::json(&to_json(&table))?,
        Format::Csv => write_csv(&table, out)?,
        Format::Sql => write_sql(&table, out)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn load(arguments: &Arguments) -> Result<Loaded> {
    let project = arguments.sources.project()?;
    let table = project.loaded.database().table(&arguments.name);
    if !table.is_some_and(Table::is_skipped) {
        return Ok(project.loaded.clone());
    }
    let load = Load::new(&project.sources, project.files.clone()).resuming(&project.loaded);
    Ok(load.keeping(&arguments.name).finish())
}

fn to_json(table: &Table) -> serde_json::Value {
    let columns: Vec<&str> = table
        .schema()
        .columns
        .iter()
        .map(|column| &*column.name)
        .collect();
    let cell = |value: Value<'_>| match value {
        Value::Null => json!(null),
        Value::Text(text) => json!(text),
        number => number.to_string().parse().unwrap_or_default(),
    };
    let rows = table
        .rows()
        .map(|row| (0..columns.len()).map(|at| cell(row.get(at))).collect());
    json!({ "table": table.schema().name, "columns": columns, "rows": rows.collect::<Vec<Vec<_>>>() })
}
