//! Reading packet captures, and studying them on the loaded world, as jobs.

mod read;
mod sql;

use std::sync::Arc;

use phasescope_analysis::Resumable;
use phasescope_capture::{Brief, Capture, Report, start_study};
use phasescope_core::unstable::PacketForm;
use phasescope_core::{Options, Rules};
pub use read::read_captures;

use crate::api::{CaptureFile, CaptureStudy, Failure, Progress, SavedSession};
use crate::{Engine, Job, Project, question};

pub(crate) struct StudyJob {
    project: Arc<Project>,
    study: CaptureStudy,
    only_certain: bool,
    work: Resumable<Report>,
}

impl StudyJob {
    pub fn new(engine: &Engine, question: question::StudyCaptures) -> Result<Self, Failure> {
        let question::StudyCaptures {
            mut captures,
            player,
            quests,
            infers,
            only_certain,
        } = question;
        captures
            .iter_mut()
            .try_for_each(|capture| pick(capture, player))?;
        let (project, mut saved) = (engine.project().clone(), engine.saved_session().clone());
        let mut options = saved.options(&project.loaded.world);
        let mut notes = Vec::new();
        if let Some((rules, reason)) =
            other_rules(&project, options, &captures).filter(|_| saved.rules.is_none())
        {
            options.rules = rules;
            notes.push(format!("The {rules} rules are used, since {reason}.").into());
        }
        let uses_masks = options.rules.behaviour().uses_masks();
        if let Some(capture) = captures
            .iter()
            .find(|it| it.uses_masks == Some(!uses_masks))
        {
            let [there, here] = [!uses_masks, uses_masks]
                .map(|masks| if masks { "phase masks" } else { "phase ids" });
            let (name, rules) = (&capture.name, options.rules);
            return Err(Failure::new(format!(
                "{name} has {there}, and the {rules} rules have {here}. Load a database of the capture's expansion."
            )));
        }
        saved = SavedSession {
            rules: Some(options.rules),
            login: Default::default(),
            commands: Vec::new(),
            ..saved
        };
        let study = CaptureStudy {
            rules: options.rules,
            saved,
            files: captures.iter().map(CaptureFile::from).collect(),
            report: Report {
                notes,
                ..Report::default()
            },
            sql: String::new(),
        };
        let (realm, ground) = (project.realm(options), project.terrain.clone());
        let work = start_study(Brief {
            realm,
            ground,
            captures,
            quests,
            infers,
        });
        Ok(Self {
            project,
            study,
            only_certain,
            work,
        })
    }
}

/// Leaves one character of a log in which several played at once.
fn pick(capture: &mut Capture, player: Option<u32>) -> Result<(), Failure> {
    let players = capture.players();
    let problem = match player.filter(|_| players.len() > 1) {
        None if capture.rivals().is_empty() => return Ok(()),
        None => "has several players at once".to_owned(),
        Some(player) if players.iter().any(|it| it.player == player) => {
            capture.plays.retain(|play| play.player == player);
            return Ok(());
        }
        Some(player) => format!("has no player {player}"),
    };
    let players = Vec::from_iter(
        players
            .iter()
            .map(|it| format!("{} is {}", it.player, it.description)),
    );
    Err(Failure::new(format!(
        "{} {problem}. Pick one with --player: {}",
        capture.name,
        players.join("; ")
    )))
}

/// The rules that the captures call for, where the tables' own cannot be meant.
fn other_rules(
    project: &Project,
    options: Options,
    captures: &[Capture],
) -> Option<(Rules, &'static str)> {
    let with = |form| {
        Rules::ALL
            .iter()
            .copied()
            .find(|rules| rules.behaviour().packet == form)
    };
    let own = options.rules.behaviour().packet;
    if captures.iter().any(|it| it.uses_masks == Some(true)) {
        let is_bare = project.loaded.world.spawns.is_empty() && own != PacketForm::Mask;
        Some((
            with(PacketForm::Mask).filter(|_| is_bare)?,
            "the capture has phase masks",
        ))
    } else {
        let is_foreign = own == PacketForm::Counted && captures.iter().any(|it| it.is_server_log);
        Some((
            with(PacketForm::BitPacked).filter(|_| is_foreign)?,
            "a server of that family wrote the log",
        ))
    }
}

impl Job for StudyJob {
    type Answer = CaptureStudy;

    fn step(&mut self, _: &mut Engine) -> Option<Result<CaptureStudy, Failure>> {
        let mut report = self.work.step()?;
        report
            .notes
            .splice(..0, std::mem::take(&mut self.study.report.notes));
        let changes = report
            .inference
            .as_mut()
            .map(|it| std::mem::take(&mut it.changes));
        let sql = sql::write(
            &self.project.loaded,
            changes.unwrap_or_default(),
            self.only_certain,
        );
        Some(Ok(CaptureStudy {
            report,
            sql,
            ..self.study.clone()
        }))
    }

    fn progress(&self) -> Progress {
        Progress::unmeasured("Playing the capture")
    }
}
