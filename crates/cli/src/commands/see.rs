//! `phasescope see`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use phasescope_analysis::{Subject, Text, grouped, text, words};
use phasescope_core::SpawnKind;
use phasescope_core::{Realm, Session, SpawnId, SpellId};
use phasescope_engine::Log;
use phasescope_engine::api::{See, Verdicts};

use crate::arguments::{Global, Player, Sources};
use crate::output::{self, BOLD, DIM, plain};

/// How many names are listed for each verdict, unless --all is given.
const LISTED: usize = 8;

/// Show the player's state, and the verdict on every spawn of the map
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  phasescope see Data world.sql --map 0 --at -4900,-6600 --quest 28598=rewarded
  phasescope see dbc world --map 0 --at -11208,1670,25 --do \"walk -11208 1695 25\" --json")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// List every spawn, not only the commonest names
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    player: Player,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let (engine, see) = arguments
        .sources
        .engine(arguments.player.saved_session(global))?;
    if global.json {
        output::json(&see)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (session, mut out) = (engine.session(), output::stdout());
    print_player(&mut out, session.realm(), &see)?;
    print_events(&mut out, session, &see)?;
    print_spawns(
        &mut out,
        session,
        "Creatures",
        &see.creatures,
        SpawnKind::Creature,
        arguments.all,
    )?;
    print_spawns(
        &mut out,
        session,
        "Game objects",
        &see.gameobjects,
        SpawnKind::GameObject,
        arguments.all,
    )?;
    print_summons(&mut out, session, &see)?;
    print_code(&mut out, session, &see, arguments.all)?;
    out.flush()?;
    see.notes.iter().for_each(output::note);
    Ok(ExitCode::SUCCESS)
}

fn print_player(out: &mut impl Write, realm: &Realm, see: &See) -> io::Result<()> {
    let (location, player) = (see.player.location, &see.player);
    let height = if player.knows_height {
        format!("{:.2}", location.point.z)
    } else {
        "(height unknown)".into()
    };
    let zone = player
        .zone
        .filter(|_| player.zone != player.area)
        .map(|zone| text!(realm; ", in ", zone));
    let flags = words::flags(words::SHIFT_FLAGS, see.flags).join(", ");
    let possible = (!see.possible_phases.is_empty())
        .then(|| text!(realm; ", and possibly ", Text::phases(realm, see.possible_phases.clone())));
    let aura = |&spell: &SpellId| {
        let timed = see.timed_auras.iter().find(|timed| timed.spell == spell);
        text!(realm; spell, timed.map(|timed| format!(" for {}", words::duration(timed.milliseconds))))
    };
    let facts = see
        .facts
        .iter()
        .map(|(&fact, &value)| format!("{fact} = {}", fact.spell_value(value)));
    let lines = [
        (
            "Rules",
            text!(realm; see.rules, see.as_shipped.then_some(" as shipped"), ", since ", see.rules_reason),
        ),
        ("Map", text!(realm; location.map)),
        (
            "Position",
            format!(
                "{:.2} {:.2} {height}, facing {:.2}",
                location.point.x, location.point.y, location.orientation
            )
            .into(),
        ),
        (
            "Area",
            player
                .area
                .map_or("unknown".into(), |area| text!(realm; area, zone)),
        ),
        (
            "Holds",
            text!(realm; Text::phases(realm, see.phases.clone()), (!flags.is_empty()).then(|| format!(" ({flags})")), possible),
        ),
        (
            "Terrain",
            Text::list(
                realm,
                see.visible_maps.iter().map(|&map| Subject::Swap(map)),
                "and",
            ),
        ),
        (
            "Auras",
            Text::list(realm, see.auras.iter().map(aura), "and"),
        ),
        (
            "May have",
            Text::list(realm, see.possible_auras.iter().map(aura), "and"),
        ),
        ("Facts", facts.collect::<Vec<_>>().join(", ").into()),
        ("Packet", see.packet_hex.as_str().into()),
    ];
    let mut lines = lines.iter().filter(|(_, value)| !value.is_empty());
    lines.try_for_each(|(name, value)| writeln!(out, "{BOLD}{name:9}{BOLD:#} {}", plain(value)))
}

fn print_events(out: &mut impl Write, session: &Session, see: &See) -> io::Result<()> {
    let mut log = Log::new(session);
    log.look_ahead(&see.events);
    if !see.events.is_empty() {
        writeln!(out, "\n{BOLD}Events{BOLD:#}")?;
    }
    for event in &see.events {
        let entry = log.entry(String::new(), &Ok(vec![event.clone()]));
        entry
            .lines
            .iter()
            .try_for_each(|line| writeln!(out, "  {}", plain(&line.text)))?;
        let counts = [
            (entry.appeared, "appeared"),
            (entry.vanished, "vanished"),
            (entry.undetermined, "became undetermined"),
        ];
        counts
            .iter()
            .filter(|count| count.0 > 0)
            .try_for_each(|&(count, what)| writeln!(out, "  {} {what}", grouped(count)))?;
    }
    Ok(())
}

fn print_spawns(
    out: &mut impl Write,
    session: &Session,
    title: &str,
    verdicts: &Verdicts,
    kind: SpawnKind,
    all: bool,
) -> io::Result<()> {
    let log = Log::new(session);
    let lists = [
        ("visible", &verdicts.visible),
        ("hidden", &verdicts.hidden),
        ("undetermined", &verdicts.undetermined),
    ];
    if lists.iter().all(|(_, guids)| guids.is_empty()) {
        return writeln!(out, "\n{BOLD}{title}{BOLD:#}: none on this map");
    }
    writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
    for (verdict, guids) in lists {
        writeln!(out, "  {} {verdict}", grouped(guids.len()))?;
        let mut spawns = guids
            .iter()
            .filter_map(|&guid| session.realm().world().spawn_id(kind, guid));
        if all {
            spawns.try_for_each(|id| writeln!(out, "    {}", plain(log.name(id))))?;
        } else if !guids.is_empty() {
            writeln!(out, "    {DIM}{}{DIM:#}", plain(commonest(session, spawns)))?;
        }
    }
    Ok(())
}

fn print_summons(out: &mut impl Write, session: &Session, see: &See) -> io::Result<()> {
    if !see.summons.is_empty() {
        writeln!(out, "\n{BOLD}Summons{BOLD:#}")?;
    }
    let log = Log::new(session);
    for summon in &see.summons {
        if let Some(judgement) = session.judge(summon.spawn) {
            writeln!(
                out,
                "  {} is {}",
                plain(log.name(summon.spawn)),
                judgement.verdict
            )?;
            writeln!(
                out,
                "    {DIM}{}: {}{DIM:#}",
                plain(&summon.row.table),
                plain(&summon.row)
            )?;
        }
    }
    Ok(())
}

/// Spawns that run the same lines are listed together.
fn print_code(out: &mut impl Write, session: &Session, see: &See, all: bool) -> io::Result<()> {
    let mut scripts: BTreeMap<Vec<String>, Vec<SpawnId>> = BTreeMap::new();
    for lines in see.code.chunk_by(|a, b| a.spawn == b.spawn) {
        let places = lines
            .iter()
            .map(|line| format!("{}:{}, in {}", line.file, line.line, line.class));
        scripts
            .entry(places.collect())
            .or_default()
            .push(lines[0].spawn);
    }
    if !scripts.is_empty() {
        writeln!(
            out,
            "\n{BOLD}Undetermined, with code that phases or hides them{BOLD:#}"
        )?;
    }
    let (log, listed) = (Log::new(session), if all { usize::MAX } else { LISTED });
    for (places, spawns) in scripts.iter().take(listed) {
        let names = Text::list(
            session.realm(),
            spawns.iter().map(|&spawn| log.name(spawn)),
            "and",
        );
        writeln!(out, "  {}", plain(names))?;
        for place in places {
            writeln!(out, "    {DIM}{}{DIM:#}", plain(place))?;
        }
    }
    if scripts.len() > listed {
        writeln!(out, "  and others, which --all lists")?;
    }
    Ok(())
}

fn commonest(session: &Session, spawns: impl Iterator<Item = SpawnId>) -> String {
    let realm = session.realm();
    let mut counts: BTreeMap<Subject, usize> = BTreeMap::new();
    for spawn in spawns.filter_map(|id| session.spawn(id)) {
        *counts.entry(spawn.template().into()).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let name = |&(entry, count): &(Subject, usize)| {
        let name = entry
            .name(realm)
            .map_or_else(|| entry.label(realm), str::to_owned);
        if count == 1 {
            name
        } else {
            format!("{name} ×{count}")
        }
    };
    let names = counts
        .iter()
        .take(LISTED)
        .map(name)
        .chain((counts.len() > LISTED).then(|| "…".to_owned()));
    names.collect::<Vec<_>>().join(", ")
}
