//! `phasescope browse`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use phasescope_analysis::Subject;
use phasescope_core::{AreaId, EventId, GroupId, MapId, PhaseId, QuestId, Rules, SpellId};
use phasescope_engine::api::WhyNode;
use phasescope_engine::{Engine, question};
use serde::Serialize;
use serde_json::json;

use crate::arguments::{Global, Player, Sources};
use crate::load::ask;
use crate::output::{self, BOLD, plain};

/// Show what grants a phase and who is in it, what a quest changes, or where teleports lead
#[derive(clap::Args)]
#[command(after_help = "\
Conditions are marked as passing or failing for the player.

Examples:
  phasescope browse Data world.sql --for-phase 361
  phasescope browse Data world.sql --for-quest 28598
  phasescope browse Data world.sql --teleports
  phasescope browse Data world.sql --ground --map 0 --quest 28598=rewarded")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    topic: Topic,
    #[command(flatten)]
    player: Player,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Topic {
    /// What grants this phase, and who is in it
    #[arg(long, value_name = "ID")]
    for_phase: Option<u32>,
    /// The same for a phase group
    #[arg(long, value_name = "ID")]
    for_group: Option<u32>,
    /// What this quest changes, and what it leads to
    #[arg(long, value_name = "ID")]
    for_quest: Option<u32>,
    /// What casts this spell, and what reads its aura
    #[arg(long, value_name = "ID")]
    for_aura: Option<u32>,
    /// The phases, spells and sub-areas of this area
    #[arg(long, value_name = "ID")]
    for_area: Option<u32>,
    /// The teleports, terrain swaps and phased areas of this map
    #[arg(long, value_name = "ID")]
    for_map: Option<u32>,
    /// Who comes and goes with this game event
    #[arg(long, value_name = "ID")]
    for_event: Option<u32>,
    /// The teleports between all maps
    #[arg(long)]
    teleports: bool,
    /// The phases that the player would have in each area of the map
    #[arg(long)]
    ground: bool,
}

impl Topic {
    fn subject(&self) -> Option<Subject> {
        (self.for_phase.map(|id| PhaseId(id).into()))
            .or(self.for_group.map(|id| GroupId(id).into()))
            .or(self.for_quest.map(|id| QuestId(id).into()))
            .or(self.for_aura.map(|id| SpellId(id).into()))
            .or(self.for_area.map(|id| AreaId(id).into()))
            .or(self.for_map.map(|id| MapId(id).into()))
            .or(self.for_event.map(|id| EventId(id).into()))
    }
}

/// Fields may be added, and none may change or go.
#[derive(Serialize)]
struct Answer<'a> {
    rules: Rules,
    subject: Subject,
    title: &'a str,
    sections: Vec<Section<'a>>,
}

#[derive(Serialize)]
struct Section<'a> {
    title: &'a str,
    items: Vec<WhyNode>,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let (mut engine, _) = arguments
        .sources
        .engine(arguments.player.saved_session(global))?;
    match arguments.topic {
        Topic {
            teleports: true, ..
        } => teleports(&mut engine, global),
        Topic { ground: true, .. } => ground(&mut engine, global),
        topic => sections(
            &mut engine,
            topic.subject().context("say what to browse")?,
            global,
        ),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn sections(engine: &mut Engine, subject: Subject, global: &Global) -> Result<()> {
    let inspection = ask(engine, question::Inspect(subject))?;
    let realm = engine.session().realm();
    if global.json {
        let sections = inspection.sections.iter().map(|section| Section {
            title: &section.title,
            items: section.items.iter().map(WhyNode::from).collect(),
        });
        return output::json(&Answer {
            rules: realm.rules(),
            subject,
            title: &inspection.title,
            sections: sections.collect(),
        });
    }
    let mut out = output::stdout();
    writeln!(
        out,
        "{BOLD}{}{BOLD:#} ({} rules)",
        plain(subject.label(realm)),
        realm.rules()
    )?;
    for (name, value) in &inspection.facts {
        writeln!(out, "{name}: {}", plain(value))?;
    }
    for section in &inspection.sections {
        writeln!(out, "\n{BOLD}{}{BOLD:#}", section.title)?;
        output::tree(&mut out, &section.items, 1)?;
    }
    if inspection.sections.is_empty() {
        writeln!(
            out,
            "\nNo loaded row that these rules read has to do with it."
        )?;
    }
    Ok(out.flush()?)
}

fn teleports(engine: &mut Engine, global: &Global) -> Result<()> {
    let routes = ask(engine, question::Routes)?;
    if global.json {
        return output::json(&routes);
    }
    let name = |map: MapId| plain(Subject::Map(map).label(engine.session().realm()));
    let mut out = output::stdout();
    for leaving in routes.routes.chunk_by(|a, b| a.from == b.from) {
        let from = leaving[0]
            .from
            .map_or_else(|| "Triggers that are not loaded".into(), name);
        writeln!(out, "{BOLD}{from}{BOLD:#}")?;
        for route in leaving {
            let triggers: Vec<String> = route.triggers.iter().map(ToString::to_string).collect();
            writeln!(
                out,
                "  → {} by trigger {}",
                name(route.to),
                triggers.join(", ")
            )?;
        }
    }
    if routes.routes.is_empty() {
        writeln!(out, "No teleports are loaded.")?;
    }
    Ok(out.flush()?)
}

fn ground(engine: &mut Engine, global: &Global) -> Result<()> {
    let mut areas = ask(engine, question::Ground)?;
    let (realm, map) = (engine.session().realm(), engine.session().player().map);
    if global.json {
        return output::json(&json!({ "rules": realm.rules(), "map": map, "areas": areas }));
    }
    let mut out = output::stdout();
    writeln!(
        out,
        "{BOLD}{}{BOLD:#} ({} rules)",
        plain(Subject::Map(map).label(realm)),
        realm.rules()
    )?;
    areas.sort_by_cached_key(|area| {
        (
            area.phases.is_empty(),
            area.phases.clone(),
            area.undetermined,
        )
    });
    for alike in areas.chunk_by(|a, b| (&a.phases, a.undetermined) == (&b.phases, b.undetermined)) {
        let phases =
            phasescope_analysis::Text::phases(realm, alike[0].phases.iter().copied()).capitalised();
        let doubt = if alike[0].undetermined {
            ", and perhaps more"
        } else {
            ""
        };
        writeln!(
            out,
            "\n{BOLD}{phases}{doubt}{BOLD:#}: {}",
            phasescope_analysis::counted(alike.len(), "area")
        )?;
        for area in alike
            .iter()
            .filter(|area| !area.phases.is_empty() || area.undetermined)
        {
            writeln!(out, "  {}", plain(Subject::Area(area.area).label(realm)))?;
        }
    }
    Ok(out.flush()?)
}
