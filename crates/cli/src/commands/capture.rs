//! `phasescope capture`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use phasescope_analysis::{Text, counted, grouped};
use phasescope_core::{QuestId, QuestState};
use phasescope_engine::api::{CaptureDifference, CaptureStudy, Diff, DiffAnswer, Inference};
use phasescope_engine::{Engine, question, read_captures};
use phasescope_files::Source;
use serde_json::json;

use crate::arguments::{Global, quest_state};
use crate::load::{self, ask, finish};
use crate::output::{self, BOLD, DIM, plain};

/// How many items of one list are printed unless all are asked for.
const SHOWN: usize = 25;

/// Check a database against packet captures, or work out its phases from them
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 when there is a difference, unless --infer is given.

Examples:
  phasescope capture Data world.sql --file World.pkt
  phasescope capture Data world.sql --file gilneas_parsed.txt.gz --infer --sql phases.sql
  phasescope capture --file one.pkt.sql --file other.pkt.sql --infer")]
pub struct Arguments {
    /// The world, as for other commands. Without any, the captures are only read
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// A server's .pkt log, or WowPacketParser's _parsed.txt or SQL; packed or not
    #[arg(long, value_name = "CAPTURE", required = true)]
    file: Vec<PathBuf>,
    /// Whom to follow in a log with several characters, counted from 1
    #[arg(long, value_name = "N")]
    player: Option<u32>,
    /// A quest's state before the capture, which no packet tells: rewarded or none
    #[arg(long, value_name = "ID=STATE", value_parser = quest_state)]
    quest: Vec<(QuestId, QuestState)>,
    /// Work out the phases of each spawn, and where and when the player has each phase
    #[arg(long)]
    infer: bool,
    /// Write the SQL that --infer comes to into this file
    #[arg(long, value_name = "FILE", requires = "infer")]
    sql: Option<PathBuf>,
    /// Leave what is not certain out of the SQL
    #[arg(long, requires = "infer")]
    only_certain: bool,
    /// Write the smallest scenario that shows a difference
    #[arg(long, value_name = "FILE")]
    save_scenario: Option<PathBuf>,
    /// Print the capture's steps
    #[arg(long)]
    timeline: bool,
    /// Print every item, with its evidence
    #[arg(long)]
    all: bool,
}

/// What the inferred SQL does to the world.
struct Trial {
    diff: Diff,
    after: CaptureStudy,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let files = arguments.file.iter().map(|path| Source::open(path));
    let files = files.collect::<Result<Vec<_>, _>>()?.concat();
    let captures = finish(&mut Engine::default(), read_captures(&files))?;
    let project = match arguments.sources.is_empty() {
        true => Default::default(),
        false => load::checked_project(load::inputs(&arguments.sources)?.sources(), global)?,
    };
    let mut engine = Engine::new(project);
    engine.ask(question::Replay(global.saved_session()))?;
    let question = question::StudyCaptures {
        captures,
        player: arguments.player,
        quests: arguments.quest.iter().copied().collect(),
        infers: arguments.infer,
        only_certain: arguments.only_certain,
    };
    let again = arguments.infer.then(|| question.clone());
    let mut study = ask(&mut engine, question)?;
    if arguments.sources.is_empty() {
        study.sql.clear();
    }
    study
        .files
        .iter()
        .flat_map(|file| file.warnings())
        .for_each(output::warning);
    if let Some(path) = &arguments.save_scenario {
        let difference = study
            .smallest()
            .context("there is no difference that a scenario could show")?;
        let scenario = question::SaveDifference(study.saved.clone(), difference.clone().into());
        save(path, &ask(&mut engine, scenario)?)?;
    }
    let mended = study.report.inference.iter().flat_map(|it| &it.mended);
    let mended = String::from_iter(mended.map(|line| format!("{line}\n")));
    if let Some(path) = &arguments.sql {
        save(
            path,
            if study.sql.is_empty() {
                &mended
            } else {
                &study.sql
            },
        )?;
    }
    let again = again.filter(|_| !study.sql.is_empty());
    let trial = again
        .map(|question| try_out(&mut engine, &study, question))
        .transpose()?;

    if global.json {
        let mut answer = study.to_json();
        if let Some(Trial { diff, after }) = &trial {
            answer["trial"] = json!({ "diff": DiffAnswer::from(diff), "differences": after.to_json()["differences"] });
        }
        output::json(&answer)?;
    } else {
        let mut printer = Printer {
            out: output::stdout(),
            all: arguments.all,
        };
        printer.study(&study, &arguments, trial.as_ref())?;
        printer.out.flush()?;
    }
    Ok(u8::from(!arguments.infer && !study.report.differences.is_empty()).into())
}

fn save(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

fn try_out(
    engine: &mut Engine,
    study: &CaptureStudy,
    question: question::StudyCaptures,
) -> Result<Trial> {
    engine.ask(question::Replay(study.saved.clone()))?;
    let patching = engine.patch(vec![Source::from_bytes(
        "inferred.sql",
        study.sql.clone().into(),
    )]);
    finish(engine, patching)?;
    let after = ask(
        engine,
        question::StudyCaptures {
            infers: false,
            ..question
        },
    )?;
    Ok(Trial {
        diff: ask(engine, question::Diff)?,
        after,
    })
}

struct Printer<Out> {
    out: Out,
    all: bool,
}

impl<Out: Write> Printer<Out> {
    fn study(
        &mut self,
        study: &CaptureStudy,
        arguments: &Arguments,
        trial: Option<&Trial>,
    ) -> io::Result<()> {
        let report = &study.report;
        for file in &study.files {
            writeln!(
                self.out,
                "{BOLD}{}{BOLD:#} is {}.",
                plain(&file.name),
                file.summary()
            )?;
        }
        if arguments.timeline || arguments.sources.is_empty() && !arguments.infer {
            self.timeline(study)?;
        }
        match &report.inference {
            Some(inference) => self.inference(inference)?,
            None => {
                self.differences(study, "Differences", &report.differences)?;
                self.differences(study, "Undetermined", &report.undetermined)?;
            }
        }
        let notes = Vec::from_iter(
            report
                .notes
                .iter()
                .chain(report.inference.iter().flat_map(|it| &it.notes)),
        );
        self.list("Notes", &notes, |printer, note| {
            writeln!(printer.out, "  {}", plain(note))
        })?;
        if arguments.sql.is_none() {
            let mended = report
                .inference
                .as_ref()
                .map(|it| it.mended.join("\n"))
                .unwrap_or_default();
            for (title, sql) in [("The parser's rows, mended", &mended), ("SQL", &study.sql)] {
                self.title(title, !sql.is_empty())?;
                sql.lines()
                    .try_for_each(|line| writeln!(self.out, "{}", plain(line)))?;
            }
        }
        if arguments.sources.is_empty() {
            return Ok(());
        }
        writeln!(
            self.out,
            "\n{BOLD}{}{BOLD:#} ({} rules).",
            study.summary(),
            study.rules
        )?;
        if let Some(Trial { diff, after }) = trial {
            writeln!(
                self.out,
                "With the SQL: {}.\nIts diff: {}.",
                after.summary(),
                diff.summary()
            )?;
        } else if report.differences.iter().any(|it| study.is_of_own_log(it)) {
            let offer = (arguments.save_scenario.is_none() && study.smallest().is_some())
                .then_some(" --save-scenario FILE writes the smallest scenario that shows it.");
            writeln!(
                self.out,
                "{}{}",
                CaptureStudy::OWN_LOG,
                offer.unwrap_or_default()
            )?;
        }
        Ok(())
    }

    fn timeline(&mut self, study: &CaptureStudy) -> io::Result<()> {
        for replay in &study.report.replays {
            self.title(
                &format!("Steps of {}", plain(&replay.storyline.title)),
                true,
            )?;
            let steps = replay
                .storyline
                .steps
                .iter()
                .zip(&replay.moments)
                .enumerate();
            for (index, (step, moment)) in steps {
                let (time, packet) = (
                    format!("{}:{:02}", moment.seconds / 60, moment.seconds % 60),
                    moment.packet,
                );
                let (text, came, went) = (plain(&step.text), step.appeared, step.vanished);
                writeln!(
                    self.out,
                    "{index:>5} {DIM}{time:>7} packet {packet:<6}{DIM:#} {text} {DIM}+{came} −{went}{DIM:#}"
                )?;
            }
        }
        Ok(())
    }

    fn differences(
        &mut self,
        study: &CaptureStudy,
        title: &str,
        list: &[CaptureDifference],
    ) -> io::Result<()> {
        let mut last = None;
        self.list(title, list, |printer, it| {
            let (out, place) = (&mut printer.out, (it.place.file, it.place.step));
            if last.replace(place) != Some(place) {
                let file =
                    (study.files.len() > 1).then(|| format!("{}: ", study.files[place.0].name));
                let step = study
                    .step_text(it)
                    .map(|(step, text)| format!("Step {step}: {text}"));
                let heading = file.unwrap_or_default() + &step.unwrap_or_default();
                heading
                    .lines()
                    .try_for_each(|heading| writeln!(out, "  {}", plain(heading)))?;
            }
            writeln!(out, "    {}: {}", study.packet(it), plain(&it.message))?;
            let rows = if printer.all && !it.tree.is_empty() {
                &[][..]
            } else {
                &it.rows
            };
            rows.iter().try_for_each(|row| {
                writeln!(
                    out,
                    "        {DIM}{}: {}{DIM:#}",
                    plain(&row.table),
                    plain(row)
                )
            })?;
            output::tree(out, if printer.all { &it.tree } else { &[] }, 3)
        })
    }

    fn inference(&mut self, inference: &Inference) -> io::Result<()> {
        self.list("Phases", &inference.phases, |printer, it| {
            let others = it
                .rules
                .iter()
                .skip(1)
                .map(|rule| Text::from(format!("Or {}.", rule.text)));
            printer.answer(
                &it.summary,
                it.is_certain,
                &Vec::from_iter(others.chain(it.evidence.clone())),
                it.next.as_ref(),
            )
        })?;
        let spawns = &inference.spawns;
        let certain = spawns.iter().filter(|it| it.is_certain).count();
        let (fitting, others): (Vec<_>, Vec<_>) =
            spawns.iter().partition(|it| it.row_fits == Some(true));
        let title = format!(
            "{}: {} certain, {} whose rows fit",
            counted(spawns.len(), "spawn"),
            grouped(certain),
            grouped(fitting.len())
        );
        self.list(&title, &[others, fitting].concat(), |printer, it| {
            printer.answer(&it.summary, it.is_certain, &it.evidence, it.next.as_ref())
        })
    }

    fn answer(
        &mut self,
        summary: &Text,
        is_certain: bool,
        evidence: &[Text],
        next: Option<&Text>,
    ) -> io::Result<()> {
        writeln!(
            self.out,
            "  {}{}",
            plain(summary),
            if is_certain { " (certain)" } else { "" }
        )?;
        evidence
            .iter()
            .try_for_each(|line| writeln!(self.out, "      {DIM}{}{DIM:#}", plain(line)))?;
        next.iter()
            .try_for_each(|next| writeln!(self.out, "      {}", plain(next)))
    }

    fn title(&mut self, title: &str, is_needed: bool) -> io::Result<()> {
        if is_needed {
            writeln!(self.out, "\n{BOLD}{title}{BOLD:#}")?;
        }
        Ok(())
    }

    fn list<Item>(
        &mut self,
        title: &str,
        items: &[Item],
        mut print: impl FnMut(&mut Self, &Item) -> io::Result<()>,
    ) -> io::Result<()> {
        self.title(title, !items.is_empty())?;
        let (shown, rest) = items.split_at(if self.all {
            items.len()
        } else {
            items.len().min(SHOWN)
        });
        shown.iter().try_for_each(|item| print(self, item))?;
        if !rest.is_empty() {
            writeln!(
                self.out,
                "  {DIM}and {} more; --all prints them{DIM:#}",
                grouped(rest.len())
            )?;
        }
        Ok(())
    }
}
