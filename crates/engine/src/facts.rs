//! Writes a facts file from the loaded client or server files.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_analysis::lint::Linter;
use phasescope_core::{Probe, Realm};
use phasescope_files::FileCopy;
use phasescope_files::facts::{Facts, GROUND_PATH, Table};
use phasescope_formats::dbc::{self, Dbc, Kind};
use phasescope_import::FileRole;
use phasescope_scene::Recorder;

use crate::Engine;
use crate::api::{Failure, Progress};
use crate::job::progress;

pub struct FactsFile {
    pub bytes: Vec<u8>,
    pub tables: usize,
    pub tiles: usize,
    /// How many points of the loaded world have their exact answer kept.
    pub points: usize,
}

impl Engine {
    /// The same sources give the same bytes. It takes long, and tells `report` how far it is.
    pub fn facts(&self, mut report: impl FnMut(&Progress)) -> Result<FactsFile, Failure> {
        let (project, realm) = (self.project(), self.session().realm());
        let mut facts = Facts::default();
        let read = project.loaded.report.files.iter();
        let read = read.filter(|file| file.role == FileRole::ClientTable);
        let names: BTreeSet<_> = read
            .flat_map(|file| &file.rows)
            .map(|(name, _)| name)
            .collect();
        if names.is_empty() {
            return Err(Failure::new(
                "these sources have no client tables; give a client's Data folder, or the server's, with dbc, maps and vmaps in it",
            ));
        }
        for name in &names {
            self.add_table(&mut facts, name)?;
        }

        let recorder = Arc::new(Recorder::new(project.terrain.clone()));
        keep_rows(&recorder, realm);
        let mut linter = Linter::new(realm.clone(), recorder.clone());
        while linter.step().is_none() {
            report(&progress(linter.progress()));
        }
        let ground = recorder.summarise(|part| report(&progress(("Reading tiles".into(), part))));
        facts.files.push((GROUND_PATH.to_owned(), ground.bytes));
        Ok(FactsFile {
            bytes: facts.to_bytes(),
            tables: names.len(),
            tiles: ground.tiles,
            points: ground.points,
        })
    }

    /// The copy that was used and, for lint to compare, the first other one that the load kept.
    fn add_table(&self, facts: &mut Facts, name: &str) -> Result<(), Failure> {
        let reports = &self.project().loaded.report.files;
        let was_read = |copy: &FileCopy<'_>| {
            let mut reports = reports.iter();
            reports.any(|file| file.role == FileRole::ClientTable && file.path == copy.origin)
        };
        let copies = self
            .project()
            .files
            .copies(&format!("DBFilesClient/{name}"));
        // In one source, the server's folder wins over the client's.
        for (copy, folder) in copies
            .into_iter()
            .filter(was_read)
            .zip(["dbc", "DBFilesClient"])
        {
            let unreadable = |error| Failure::new(format!("{}: {error}", copy.origin));
            let bytes = copy.read().map_err(unreadable)?;
            let path = format!("{folder}/{name}");
            match known_columns(name, &bytes) {
                Some(table) => facts.tables.push((path, table)),
                None => facts.files.push((path, bytes)),
            }
        }
        Ok(())
    }
}

/// Lint asks only where it suspects something, and a later patch may raise a question anywhere.
fn keep_rows(recorder: &Recorder, realm: &Realm) {
    let world = realm.world();
    for spawn in &world.spawns {
        let swaps = spawn
            .terrain_swap
            .filter(|_| realm.behaviour().swaps_terrain);
        let (map, at) = (spawn.location.map, spawn.location.point);
        let probe = Probe::new(map, swaps.as_slice(), at.x, at.y, Some(at.z));
        recorder.keep(probe.under(realm.rules()), false);
    }
    for teleport in &world.teleports {
        let (map, at) = (teleport.target.map, teleport.target.point);
        for z in [Some(at.z), None] {
            let probe = Probe::new(map, &[], at.x, at.y, z);
            recorder.keep(probe, true);
            recorder.keep(probe.under(realm.rules()), true);
        }
    }
}

/// `None` where the layout cannot be told.
fn known_columns(name: &str, bytes: &[u8]) -> Option<Table> {
    let file = Dbc::parse(bytes).ok()?;
    let columns = dbc::schema_for(name)?.detect(&file).ok()?.columns();
    let ids = file.records().map(|record| record.u32(0));
    let steps = ids.scan(0, |last, id| {
        Some(id.wrapping_sub(std::mem::replace(last, id)))
    });
    let mut table = Table {
        fields: file.field_count().try_into().ok()?,
        id_steps: steps.collect(),
        numbers: Vec::new(),
        texts: Vec::new(),
    };
    for column in columns.iter().filter(|column| column.field != 0) {
        let field = column.field as u16;
        if let Kind::Text | Kind::LocalizedText = column.kind {
            let texts = file
                .records()
                .map(|record| column.value(&record).to_string() + "\0");
            table.texts.push((field, texts.collect()));
        } else {
            let numbers = file.records().map(|record| record.u32(column.field));
            table.numbers.push((field, numbers.collect()));
        }
    }
    Some(table)
}
