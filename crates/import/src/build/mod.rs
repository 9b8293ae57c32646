//! From tables to the world's rows, a few tables at each step.

mod content;
mod coverage;
mod detect;
mod fields;
mod mangos;
mod phasing;
mod population;
mod quests;
mod retail;
mod scripts;
mod spawns;
mod spells;
mod tables;
mod travel;

use phasescope_core::World;
use phasescope_core::world::{Coverage, FileKind, Table};

use self::tables::Tables;
use crate::client::ClientTables;
use crate::replay::Replay;
use crate::report::{FileRole, Report, WarningKind};

/// Later steps may read what earlier ones have built.
const STEPS: &[fn(&mut Tables<'_>)] = &[
    detect::detect,
    spawns::wide_guids,
    spawns::creatures,
    spawns::gameobjects,
    spawns::templates,
    spawns::addons,
    population::events,
    population::pools,
    population::spawn_groups,
    scripts::smart_scripts,
    scripts::other_scripts,
    scripts::interactions,
    quests::quests,
    quests::relations,
    quests::characters,
    content::drops,
    content::paths,
    phasing::read,
    spells::read,
    retail::spells,
    retail::places,
    travel::places,
    travel::triggers,
    travel::access,
    population::boss_states,
    retail::quests,
    retail::triggers,
    mangos::spawns,
    mangos::conditions,
    mangos::scripts,
    coverage::judge,
];

pub(crate) struct Builder {
    world: World,
    report: Report,
    /// Where the replayed files start, in the world's provenance and in the report.
    first_file: u32,
    first_report: usize,
    /// For each table of the world, the entries of the report's `tables` that fed it.
    covered_by: Vec<(Table, usize)>,
    looted: content::Looted,
    next: usize,
}

impl Builder {
    pub fn new(client: &ClientTables, replay: &Replay) -> Self {
        let (mut world, mut report) = (client.world.clone(), client.report.clone());
        let (first_file, first_report) = (world.provenance.files.len() as u32, report.files.len());
        world
            .provenance
            .files
            .extend(replay.files.iter().map(|file| match file.role {
                FileRole::Database => (file.source.clone(), FileKind::Database),
                _ => (file.path.clone(), FileKind::Text),
            }));
        report.files.extend_from_slice(&replay.files);
        let mut skipped = report
            .files
            .iter_mut()
            .filter(|file| file.role == FileRole::AlreadyApplied);
        if let Some(last) = skipped.next_back() {
            let message = match skipped.count() {
                0 => "it was not run, since the database lists it as applied".to_owned(),
                others => format!(
                    "it and {others} earlier file(s) were not run, since the database lists them as applied"
                ),
            };
            last.warn(WarningKind::Notice, None, message);
        }
        Self {
            world,
            report,
            first_file,
            first_report,
            covered_by: Vec::new(),
            looted: content::Looted::default(),
            next: 0,
        }
    }

    /// Tells whether that was the last step.
    pub fn step(&mut self, replay: &Replay) -> bool {
        let step = STEPS[self.next];
        self.next += 1;
        step(&mut Tables {
            builder: self,
            replay,
        });
        self.next == STEPS.len()
    }

    pub fn finish(mut self) -> (World, Report) {
        for &(table, entry) in &self.covered_by {
            let is_partial = self.report.tables[entry].partial.is_some();
            let coverage = self.world.coverage.entry(table).or_default();
            *coverage = (*coverage).max(if is_partial {
                Coverage::Partial
            } else {
                Coverage::Complete
            });
        }
        self.report
            .tables
            .sort_by_key(|table| table.name.to_ascii_lowercase());
        (self.world, self.report)
    }
}
