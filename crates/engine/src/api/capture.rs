//! A study of packet captures, and its form in `capture --json`.

use phasescope_analysis::counted;
pub use phasescope_capture::{
    Candidate as CapturedPlayer, Capture, Difference as CaptureDifference, DifferenceKind,
    Form as CaptureForm, Inference, Moment as CaptureMoment, Report as CaptureReport,
    form_of as capture_form, is_capture_name,
};
use phasescope_capture::{PhaseAnswer, SpawnAnswer, Unread};
use phasescope_core::Rules;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{SavedSession, Story, Subject, Text, WhyNode};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaptureStudy {
    pub rules: Rules,
    /// An empty session under those rules.
    pub saved: SavedSession,
    pub files: Vec<CaptureFile>,
    pub report: CaptureReport,
    /// What inference would change; empty if nothing.
    pub sql: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaptureFile {
    pub name: String,
    pub form: CaptureForm,
    pub build: Option<u32>,
    pub is_server_log: bool,
    pub packets: u32,
    pub objects: usize,
    /// The first of `unread_count`.
    pub unread: Vec<Unread>,
    pub unread_count: u32,
}

impl From<&Capture> for CaptureFile {
    fn from(capture: &Capture) -> Self {
        Self {
            name: capture.name.clone(),
            form: capture.form,
            build: capture.build,
            is_server_log: capture.is_server_log,
            packets: capture.packets,
            objects: capture.objects.len(),
            unread: capture.unread.clone(),
            unread_count: capture.unread_count,
        }
    }
}

impl CaptureFile {
    /// `a server's log of build 12340: 1,340 packets, 800 objects`.
    pub fn summary(&self) -> String {
        let kind = match self.form {
            CaptureForm::Sql => "the parser's SQL",
            _ if self.is_server_log => "a server's log",
            _ => "a capture",
        };
        let build = self
            .build
            .map(|build| format!(" of build {build}"))
            .unwrap_or_default();
        let packets = (self.form != CaptureForm::Sql)
            .then(|| counted(self.packets as usize, "packet") + ", ");
        format!(
            "{kind}{build}: {}{}",
            packets.unwrap_or_default(),
            counted(self.objects, "object")
        )
    }

    /// A sentence for each packet that was not read.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let (name, unit) = (&self.name, self.form.unit());
        let named = self.unread.iter().map(move |it| {
            format!(
                "{name}: {unit} {} ({}) was not read, since {}",
                it.packet, it.what, it.reason
            )
        });
        let more = (self.unread_count as usize).saturating_sub(self.unread.len());
        named.chain((more > 0).then(|| format!("{name}: {more} more were not read")))
    }
}

impl CaptureStudy {
    pub const OWN_LOG: &str = "This is a server's own log. If that server ran this database, then Phasescope imitates it wrongly here, or a script in its code decides.";

    pub fn story(&self, replay: usize) -> Option<Story> {
        let replay = self.report.replays.get(replay)?;
        let newcomer = SavedSession {
            login: replay.login.clone(),
            ..self.saved.clone()
        };
        Some(Story {
            newcomer,
            storyline: replay.storyline.clone(),
        })
    }

    /// What the player had last done.
    pub fn step_text(&self, difference: &CaptureDifference) -> Option<(usize, &Text)> {
        let (replay, step) = difference.place.step?;
        Some((
            step,
            &self
                .report
                .replays
                .get(replay)?
                .storyline
                .steps
                .get(step)?
                .text,
        ))
    }

    /// `packet 192`.
    pub fn packet(&self, difference: &CaptureDifference) -> String {
        let form = self.files.get(difference.place.file).map(|file| file.form);
        format!(
            "{} {}",
            form.unwrap_or_default().unit(),
            difference.place.packet
        )
    }

    pub fn is_of_own_log(&self, difference: &CaptureDifference) -> bool {
        self.files
            .get(difference.place.file)
            .is_some_and(|file| file.is_server_log)
    }

    /// The difference on a server's own log that takes least to show.
    pub fn smallest(&self) -> Option<&CaptureDifference> {
        let size = |it: &CaptureDifference| {
            it.setup
                .as_ref()
                .map(|it| it.commands.len() + it.login.quests.len())
        };
        let shown = self
            .report
            .differences
            .iter()
            .filter(|it| it.setup.is_some());
        shown.min_by_key(|it| (!self.is_of_own_log(it), size(it)))
    }

    pub fn summary(&self) -> String {
        let report = &self.report;
        let is_whole = report.undetermined.is_empty()
            && report.notes.is_empty()
            && self.files.iter().all(|it| it.unread_count == 0);
        let found = match report.differences.len() {
            0 if is_whole => "No differences".to_owned(),
            0 => "No differences in what could be compared".to_owned(),
            count => counted(count, "difference"),
        };
        let open = (!report.undetermined.is_empty())
            .then(|| format!(", {} undetermined", report.undetermined.len()));
        format!(
            "{found}{}; {} matched",
            open.unwrap_or_default(),
            counted(report.matched, "row")
        )
    }

    /// What `capture --json` prints. Fields may be added, and none may change or go.
    pub fn to_json(&self) -> Value {
        let report = &self.report;
        let differences = |list: &[CaptureDifference]| {
            Value::from_iter(list.iter().map(|it| self.difference_json(it)))
        };
        let plays = report.replays.iter().map(|replay| {
            let steps = replay.storyline.steps.iter().zip(&replay.moments).enumerate();
            let steps = steps.map(|(index, (step, moment))| json!({
                "step": index, "packet": moment.packet, "seconds": moment.seconds, "text": step.text.text,
                "area": step.area, "commands": step.commands, "came": step.appeared, "went": step.vanished,
            }));
            json!({ "file": self.files[replay.file].name, "login": replay.login, "steps": Value::from_iter(steps) })
        });
        let mut answer = json!({
            "rules": self.rules, "files": self.files, "plays": Value::from_iter(plays), "matched": report.matched,
            "differences": differences(&report.differences), "undetermined": differences(&report.undetermined),
            "notes": sentences(report.notes.iter().chain(report.inference.iter().flat_map(|it| &it.notes))),
        });
        if let Some(inference) = &report.inference {
            answer["spawns"] = inference.spawns.iter().map(spawn_json).collect();
            answer["phases"] = inference.phases.iter().map(phase_json).collect();
            answer["mended"] = json!(inference.mended);
            answer["sql"] = json!(self.sql);
        }
        answer
    }

    fn difference_json(&self, it: &CaptureDifference) -> Value {
        let ids = |there: bool, is_swap: bool| {
            let of_kind = |subject| {
                if is_swap {
                    matches!(subject, Subject::Swap(_))
                } else {
                    matches!(subject, Subject::Phase(_))
                }
            };
            Vec::from_iter(
                it.subjects
                    .iter()
                    .filter(|it| it.1 == there && of_kind(it.0))
                    .map(|it| it.0.noun().1),
            )
        };
        let spawn = it.subjects.first().and_then(|it| it.0.spawn());
        let object = it.object.map(|(template, at)| json!({ "kind": template.kind, "entry": template.entry, "guid": spawn.map(|it| it.guid), "at": at }));
        json!({
            "kind": it.kind, "file": self.files[it.place.file].name, "packet": it.place.packet,
            "play": it.place.step.map(|it| it.0), "step": it.place.step.map(|it| it.1),
            "step_text": self.step_text(it).map(|it| &it.1.text), "message": it.message.text, "spawn": object,
            "missing_phases": ids(true, false), "extra_phases": ids(false, false),
            "missing_swaps": ids(true, true), "extra_swaps": ids(false, true),
            "rows": it.rows, "tree": Vec::from_iter(it.tree.iter().map(WhyNode::from)),
        })
    }
}

fn sentences<'a>(texts: impl IntoIterator<Item = &'a Text>) -> Value {
    texts.into_iter().map(|it| it.text.as_str()).collect()
}

fn spawn_json(it: &SpawnAnswer) -> Value {
    json!({
        "kind": it.kind, "entry": it.entry, "guid": it.guid, "guids": it.guids, "at": it.at,
        "phases": it.phases, "groups": it.groups, "use_flags": it.use_flags, "excluded_mask": it.excluded_mask,
        "certain": it.is_certain, "row_fits": it.row_fits, "evidence": sentences(&it.evidence),
        "next": it.next.as_ref().map(|it| &it.text),
    })
}

fn phase_json(it: &PhaseAnswer) -> Value {
    let rules = it.rules.iter().map(|rule| {
        let quests = rule
            .quests
            .iter()
            .map(|(quest, states)| json!({ "quest": quest, "states": states }));
        json!({ "areas": rule.areas, "quests": Value::from_iter(quests), "text": rule.text.text })
    });
    json!({
        "phase": it.phase, "spell": it.spell, "answers": Value::from_iter(rules), "certain": it.is_certain,
        "evidence": sentences(&it.evidence), "next": it.next.as_ref().map(|it| &it.text),
    })
}
