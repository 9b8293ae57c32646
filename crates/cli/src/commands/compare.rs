//! `phasescope compare`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use phasescope_analysis::compare::Side;
use phasescope_analysis::{Text, grouped};
use phasescope_core::{Command, MapId, PhaseId, Realm, Rules, SpawnKind};
use phasescope_engine::api::{Comparison, SavedSession, SeenBy};
use phasescope_engine::{Engine, question};
use serde::Serialize;

use crate::arguments::{Global, Player, Sources};
use crate::load::ask;
use crate::output::{self, BOLD, plain};

/// How many entries of each side are printed. The JSON has every spawn.
const PRINTED: usize = 25;

/// Compare what two players, or two rule sets, see from one place
#[derive(clap::Args)]
#[command(after_help = "\
A is the player. B is the same player, changed by the options that start with --b.

Examples:
  phasescope compare Data world.sql --map 0 --at -4900,-6600 --b-do \"quest 28598 rewarded\"
  phasescope compare Data world.sql --map 0 --at -4900,-6600 --rules firelands --b-rules trinity")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    other: Other,
    #[command(flatten)]
    player: Player,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
#[command(next_help_heading = "Player B")]
struct Other {
    /// The server that B is on
    #[arg(long, value_name = "RULES")]
    b_rules: Option<Rules>,
    /// Whether B's Firelands follows the server's code
    #[arg(long, value_name = "true|false")]
    b_as_shipped: Option<bool>,
    /// A saved character to be B, without A's quests, auras and commands
    #[arg(long, value_name = "GUID")]
    b_character: Option<u32>,
    /// A command that B alone runs, such as "quest 28598 rewarded"
    #[arg(long, value_name = "COMMAND")]
    b_do: Vec<Command>,
}

impl Other {
    fn saved_session(self, own: &SavedSession) -> SavedSession {
        let mut saved = own.clone();
        saved.rules = self.b_rules.or(own.rules);
        saved.as_shipped = self.b_as_shipped.unwrap_or(own.as_shipped);
        if self.b_character.is_some() {
            (saved.login, saved.commands) = Default::default();
            saved.login.character = self.b_character;
        }
        saved.commands.extend(self.b_do);
        saved
    }
}

/// Fields may be added, and none may change or go.
#[derive(Serialize)]
struct Answer<'a> {
    map: MapId,
    a: State<'a>,
    b: State<'a>,
    differences: Vec<&'a str>,
    creatures: Guids,
    gameobjects: Guids,
}

#[derive(Serialize)]
struct State<'a> {
    rules: Rules,
    phases: &'a [PhaseId],
    visible_maps: &'a [MapId],
}

/// Ascending. A spawn is undetermined if it is so for either side.
#[derive(Serialize)]
struct Guids {
    only_a: Vec<u32>,
    only_b: Vec<u32>,
    both: Vec<u32>,
    neither: Vec<u32>,
    undetermined: Vec<u32>,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let own = arguments.player.saved_session(global);
    let other = arguments.other.saved_session(&own);
    let (mut engine, _) = arguments.sources.engine(own)?;
    // A comparison passes over commands that fail, and `see` reports them.
    Engine::new(engine.project().clone()).ask(question::See(other.clone()))?;
    let comparison = ask(&mut engine, question::Compare(other))?;
    if global.json {
        output::json(&Answer::new(&comparison))?;
    } else {
        let mut out = output::stdout();
        print(&mut out, engine.session().realm(), &comparison)?;
        out.flush()?;
    }
    Ok(ExitCode::SUCCESS)
}

impl<'a> Answer<'a> {
    fn new(comparison: &'a Comparison) -> Self {
        let state = |side: &'a Side| State {
            rules: side.rules,
            phases: &side.phases,
            visible_maps: &side.visible_maps,
        };
        let of_kind = |kind: SpawnKind| {
            let guids = |seen_by| {
                let spawns = comparison
                    .spawns(seen_by)
                    .filter(|spawn| spawn.kind == kind);
                let mut guids: Vec<u32> = spawns.map(|spawn| spawn.guid).collect();
                guids.sort_unstable();
                guids
            };
            Guids {
                only_a: guids(SeenBy::OnlyA),
                only_b: guids(SeenBy::OnlyB),
                both: guids(SeenBy::Both),
                neither: guids(SeenBy::Neither),
                undetermined: guids(SeenBy::Undetermined),
            }
        };
        Self {
            map: comparison.map,
            a: state(&comparison.a),
            b: state(&comparison.b),
            differences: comparison
                .differences
                .iter()
                .map(|difference| &*difference.text)
                .collect(),
            creatures: of_kind(SpawnKind::Creature),
            gameobjects: of_kind(SpawnKind::GameObject),
        }
    }
}

fn print(out: &mut impl Write, realm: &Realm, comparison: &Comparison) -> io::Result<()> {
    let count = |seen_by| grouped(comparison.spawns(seen_by).count());
    let [only_a, only_b, both, undetermined] = [
        SeenBy::OnlyA,
        SeenBy::OnlyB,
        SeenBy::Both,
        SeenBy::Undetermined,
    ]
    .map(count);
    writeln!(
        out,
        "{BOLD}Spawns seen by only A: {only_a}; only B: {only_b}; both: {both}; undetermined: {undetermined}{BOLD:#}\n"
    )?;
    for difference in &comparison.differences {
        writeln!(out, "{}", plain(difference))?;
    }
    for (name, side) in [("A", &comparison.a), ("B", &comparison.b)] {
        let phases = Text::phases(realm, side.phases.iter().copied());
        let listing = if side.only.is_empty() {
            ""
        } else {
            ", and alone sees, nearest first:"
        };
        writeln!(
            out,
            "\n{BOLD}{name}{BOLD:#} has {phases} under {}{listing}",
            side.rules
        )?;
        for sighting in side.only.iter().take(PRINTED) {
            let more = (sighting.count > 1)
                .then(|| format!(" and {} like it", grouped(sighting.count - 1)));
            writeln!(
                out,
                "  {}{}",
                plain(&sighting.label),
                more.unwrap_or_default()
            )?;
        }
        if side.only.len() > PRINTED {
            writeln!(out, "  and others, which --json lists")?;
        }
    }
    Ok(())
}
