//! `phasescope storyline`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use phasescope_analysis::storyline::Meeting;
use phasescope_analysis::{Subject, counted};
use phasescope_core::{AreaId, Command, QuestId, QuestState, Rules, Verdict};
use phasescope_engine::api::{Lane, StoryScope, StoryStep, Storyline};
use phasescope_engine::question;
use serde::Serialize;

use crate::arguments::{Global, Sources};
use crate::load::ask;
use crate::output::{self, BOLD, DIM, RED, YELLOW, plain};

/// Play a zone or a quest chain, and show what each step changes and where players get stuck
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  phasescope storyline Data world.sql --zone 4714 --rules trinity
  phasescope storyline Data world.sql --chain 28598 --json")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    story: Story,
    /// The race that plays it, unless the story needs another
    #[arg(long, value_name = "ID")]
    race: Option<u32>,
    /// The class that plays it, likewise
    #[arg(long, value_name = "ID")]
    class: Option<u32>,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Story {
    /// The quests of this zone, or of this area's zone
    #[arg(long, value_name = "AREA")]
    zone: Option<u32>,
    /// This quest, with all that leads to it and follows from it
    #[arg(long, value_name = "QUEST")]
    chain: Option<u32>,
}

/// Fields may be added, and none may change or go.
#[derive(Serialize)]
struct Answer<'a> {
    rules: Rules,
    title: &'a str,
    steps: Vec<Step<'a>>,
    lanes: &'a [Lane],
    skipped: Vec<&'a str>,
    notes: Vec<&'a str>,
}

#[derive(Serialize)]
struct Step<'a> {
    quest: Option<QuestId>,
    state: QuestState,
    text: &'a str,
    commands: &'a [Command],
    area: Option<AreaId>,
    appeared: usize,
    vanished: usize,
    next: Option<Meeting>,
    blocked: bool,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let Story { zone, chain } = arguments.story;
    let scope = (zone.map(|id| StoryScope::Zone(AreaId(id))))
        .or(chain.map(|id| StoryScope::Chain(QuestId(id))))
        .context("say which story to play")?;
    let mut saved = global.saved_session();
    (saved.login.race, saved.login.class) = (arguments.race, arguments.class);
    let (mut engine, see) = arguments.sources.engine(saved)?;
    let story = ask(&mut engine, question::Storyline(scope))?;
    if global.json {
        output::json(&Answer::new(see.rules, &story.storyline))?;
    } else {
        let mut out = output::stdout();
        print(&mut out, see.rules, &story.storyline)?;
        out.flush()?;
    }
    Ok(ExitCode::SUCCESS)
}

impl<'a> Answer<'a> {
    fn new(rules: Rules, story: &'a Storyline) -> Self {
        let step = |step: &'a StoryStep| Step {
            quest: step.quest,
            state: step.state,
            text: &step.text.text,
            commands: &step.commands,
            area: step.area,
            appeared: step.appeared,
            vanished: step.vanished,
            next: step.next,
            blocked: step.is_blocked(),
        };
        Self {
            rules,
            title: &story.title,
            steps: story.steps.iter().map(step).collect(),
            lanes: &story.lanes,
            skipped: story.skipped.iter().map(|why| &*why.text).collect(),
            notes: story.notes.iter().map(|note| &*note.text).collect(),
        }
    }
}

fn print(out: &mut impl Write, rules: Rules, story: &Storyline) -> io::Result<()> {
    let blocked = story.steps.iter().filter(|step| step.is_blocked()).count();
    let steps = counted(story.steps.len().saturating_sub(1), "step");
    writeln!(
        out,
        "{BOLD}{}: {steps}, {blocked} blocked{BOLD:#} ({rules} rules)\n",
        plain(&story.title)
    )?;
    for (index, step) in story.steps.iter().enumerate() {
        let spawns = (step.appeared + step.vanished > 0)
            .then(|| format!("  +{} −{}", step.appeared, step.vanished));
        writeln!(
            out,
            "{DIM}{index:>4}{DIM:#}  {}{}",
            plain(&step.text),
            spawns.unwrap_or_default()
        )?;
        let changes: Vec<String> = story
            .lanes
            .iter()
            .filter_map(|lane| change(lane, index))
            .collect();
        if !changes.is_empty() {
            writeln!(out, "        {DIM}{}{DIM:#}", plain(changes.join(", ")))?;
        }
        if let Some(remark) = &step.remark {
            let (style, mark) = if step.is_blocked() {
                (RED, '✗')
            } else {
                (YELLOW, '?')
            };
            writeln!(out, "        {style}{mark}{style:#} {}", plain(remark))?;
        }
    }
    if !story.skipped.is_empty() {
        writeln!(out, "\nNot played:")?;
    }
    story
        .skipped
        .iter()
        .try_for_each(|why| writeln!(out, "  {}", plain(why)))?;
    story
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "\n{}", plain(note)))
}

/// What a step does to a lane. At the start only phases and terrain are worth listing.
fn change(lane: &Lane, step: usize) -> Option<String> {
    let (now, is_place) = (
        lane.cells[step],
        matches!(lane.subject, Subject::Phase(_) | Subject::Swap(_)),
    );
    let before = step
        .checked_sub(1)
        .map_or(if is_place { Verdict::Hidden } else { now }, |last| {
            lane.cells[last]
        });
    let sign = match now {
        Verdict::Visible => '+',
        Verdict::Hidden => '−',
        Verdict::Undetermined => '?',
    };
    (now != before).then(|| format!("{sign}{}", lane.label))
}
