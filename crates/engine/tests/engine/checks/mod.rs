//! Lint, diff and scenario files.

mod brute_force;
mod corpus;
mod diff;
mod doors;
mod fellows;
mod gates;
mod growth;
mod history;
mod needs;
mod phases;
mod proof;
mod stored;
mod teleports;

use std::sync::Arc;

use phasescope_core::{Options, Realm, Rules, TriggerRules};
use phasescope_demo::build::Dbc;
use phasescope_engine::api::{Code, Diff, Finding, Lint, Patch, SavedSession};
use phasescope_engine::{Engine, Loading, Project, question};
use phasescope_files::Source;

const COMMON: &str = include_str!("../../../../../tests/scenarios/common.sql");
const CATACLYSM: &str = include_str!("../../../../../tests/scenarios/cataclysm.sql");
const WRATH: &str = include_str!("../../../../../tests/scenarios/wrath.sql");

/// An engine on some sources, under one rule set.
struct Bench(Engine);

fn uses_masks(rules: Rules) -> bool {
    Realm::new(Arc::default(), Options::new(rules))
        .behaviour()
        .uses_masks()
}

fn sql(name: &str, text: &str) -> Source {
    Source::from_bytes(name, text.into())
}

/// AreaTable.dbc of map 0, from each area and its parent.
fn area_table(folder: &str, areas: &[(u32, u32)]) -> Source {
    let mut table = Dbc::new(26);
    areas
        .iter()
        .for_each(|&(id, parent)| _ = table.row(id).set(2, parent));
    let mut source = Source::from_bytes(&format!("{folder}/AreaTable.dbc"), table.to_bytes());
    source.name = folder.to_owned();
    source
}

/// An INSERT of conditions for a phase of an area: else group, type, two values and negation.
fn gate(area: u32, phase: u32, rows: &[[i32; 5]]) -> String {
    let row = |[group, kind, first, second, negative]: &[i32; 5]| {
        format!(
            "INSERT INTO conditions VALUES (26, {phase}, {area}, {group}, {kind}, {first}, {second}, {negative});\n"
        )
    };
    rows.iter().map(row).collect()
}

impl Bench {
    fn new(rules: Rules, sources: Vec<Source>) -> Self {
        let project = Loading::new(sources, &Project::default()).finish();
        Self(Engine::new(Arc::new(project))).under(rules, TriggerRules::Trinity)
    }

    /// The scenarios' schema with quests 1 to 4, of which 2 follows 1, and then `world`.
    fn world(rules: Rules, world: &str) -> Self {
        Self::world_with(rules, Vec::new(), world)
    }

    fn world_with(rules: Rules, mut sources: Vec<Source>, world: &str) -> Self {
        let schema = if uses_masks(rules) { WRATH } else { CATACLYSM };
        let quests = "INSERT INTO quest_template (ID) VALUES (1), (2), (3), (4);
            INSERT INTO quest_template_addon (ID, PrevQuestID) VALUES (2, 1);
            INSERT INTO creature_template (entry, name) VALUES (100, 'Ada'), (101, 'Bram'), (102, 'Ada');";
        // Without their flags, master's phases might be cosmetic.
        let flags = if rules == Rules::TrinityMaster {
            "CREATE TABLE phase (ID int, Flags int);
            INSERT INTO phase VALUES (2, 0), (169, 0), (170, 0), (171, 0), (172, 0), (173, 0), (174, 0), (175, 0);"
        } else {
            ""
        };
        sources.extend([
            sql("schema.sql", &[COMMON, schema, quests, flags].concat()),
            sql("world.sql", world),
        ]);
        let bench = Self::new(rules, sources);
        assert_eq!(bench.0.project().loaded.report.warnings().next(), None);
        bench
    }

    fn under(mut self, rules: Rules, triggers: TriggerRules) -> Self {
        let saved = SavedSession {
            rules: Some(rules),
            triggers,
            ..SavedSession::default()
        };
        self.0.ask(question::Replay(saved)).unwrap();
        self
    }

    fn lint(&mut self) -> Lint {
        self.0.ask(question::Lint).unwrap()
    }

    fn findings(&mut self, code: Code) -> Vec<Finding> {
        let problems = self
            .lint()
            .problems
            .into_iter()
            .filter(|problem| problem.code == code);
        problems
            .flat_map(|problem| problem.findings)
            .map(|(finding, _)| finding)
            .collect()
    }

    /// Each finding of a code, as `error: area 11, phase 170`.
    fn found(&mut self, code: Code) -> Vec<String> {
        let describe = |finding: Finding| {
            assert!(!finding.rows().is_empty(), "{finding:?}");
            format!("{}: {}", finding.severity, finding.subject)
        };
        self.findings(code).into_iter().map(describe).collect()
    }

    /// Each unsettled case of a code, as `quest 2: Add item_template.`
    fn unsettled(&mut self, code: Code) -> Vec<String> {
        let problems = self
            .lint()
            .unsettled
            .into_iter()
            .filter(|problem| problem.code == code);
        let describe = |(finding, _): (Finding, _)| {
            format!("{}: {}", finding.subject, finding.settled_by.unwrap())
        };
        problems
            .flat_map(|problem| problem.findings)
            .map(describe)
            .collect()
    }

    /// The same once `patch` is on.
    fn found_after(&mut self, patch: &str, code: Code) -> Vec<String> {
        assert_eq!(
            self.diff(patch)
                .statements
                .iter()
                .find(|remark| remark.kind.label() == "fails"),
            None
        );
        let found = self.found(code);
        self.0.ask(question::Patch(Vec::new())).unwrap();
        found
    }

    fn suggested(&mut self, code: Code) -> String {
        let problems = self
            .lint()
            .problems
            .into_iter()
            .filter(|problem| problem.code == code);
        problems.map(|problem| problem.sql()).collect()
    }

    #[track_caller]
    fn assert_suggestion_mends(&mut self, code: Code) {
        let sql = self.suggested(code);
        assert!(
            !sql.is_empty() && self.found_after(&sql, code).is_empty(),
            "{sql}"
        );
    }

    /// Leaves the patch on.
    fn diff(&mut self, patch: &str) -> Diff {
        let patch = Patch {
            name: "fix.sql".into(),
            bytes: patch.into(),
        };
        self.0.ask(question::Patch(vec![patch])).unwrap();
        self.0.ask(question::Diff).unwrap()
    }

    /// Replays what a finding sets up.
    fn set_up(&mut self, finding: &Finding) -> &phasescope_core::Session {
        let setup = finding.setup.clone().unwrap();
        let saved = SavedSession {
            login: setup.login,
            commands: setup.commands,
            ..self.0.saved_session().clone()
        };
        self.0.ask(question::See(saved)).unwrap();
        self.0.session()
    }
}

/// What the scenarios' 3.3.5 schema lacks for objectives, difficulties, events and paths.
const FULLER_WRATH: &str = "ALTER TABLE creature ADD spawnMask int NOT NULL DEFAULT 1, ADD orientation float NOT NULL DEFAULT 0,
        ADD MovementType int NOT NULL DEFAULT 0, ADD VerifiedBuild int;
    ALTER TABLE creature_addon ADD path_id int NOT NULL DEFAULT 0;
    ALTER TABLE creature_template ADD KillCredit1 int NOT NULL DEFAULT 0, ADD AIName text;
    ALTER TABLE quest_template ADD RequiredNpcOrGo1 int NOT NULL DEFAULT 0, ADD RequiredItemId1 int NOT NULL DEFAULT 0;
    ALTER TABLE spell_area ADD racemask int NOT NULL DEFAULT 0;
    INSERT INTO spell_dbc VALUES (500, 'Second Chapter', 6, 261, 2), (501, 'Third Chapter', 6, 261, 4);
    CREATE TABLE gameobject (guid int PRIMARY KEY, id int, map int DEFAULT 0, zoneId int DEFAULT 10, areaId int DEFAULT 11,
        spawnMask int DEFAULT 1, phaseMask int DEFAULT 1, position_x float DEFAULT 0, position_y float DEFAULT 0,
        position_z float DEFAULT 0, orientation float DEFAULT 0, VerifiedBuild int);
    CREATE TABLE gameobject_template (entry int PRIMARY KEY, type int, name text, Data0 int DEFAULT 0, Data1 int DEFAULT 0);
    INSERT INTO gameobject_template (entry, type, name, Data1) VALUES (200, 3, 'Crate', 77), (201, 5, 'Bats', 0);";

/// An AzerothCore world of those tables.
fn wrath(world: &str) -> Bench {
    Bench::world(Rules::AzerothCore, &[FULLER_WRATH, world].concat())
}

/// Creatures of area 11, each as its guid, entry, phase mask and x.
fn creatures(rows: &[[u32; 4]]) -> String {
    let row = |[guid, entry, mask, x]: &[u32; 4]| {
        format!(
            "INSERT INTO creature (guid, id1, phaseMask, position_x, zoneId, areaId) VALUES ({guid}, {entry}, {mask}, {x}, 10, 11);\n"
        )
    };
    rows.iter().map(row).collect()
}

/// Spell 500 gives phase 2 in area 11 while a quest is in a state of `mask`.
fn second_chapter(quest: u32, mask: u32) -> String {
    format!(
        "INSERT INTO spell_area (spell, area, quest_start, quest_start_status) VALUES (500, 11, {quest}, {mask});\n"
    )
}

const NONE: [&str; 0] = [];
