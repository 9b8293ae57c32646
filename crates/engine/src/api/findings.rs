//! What `lint` and `diff` print as JSON. Fields may be added, and none may change or go.

use phasescope_core::world::Citation;
use phasescope_core::{AreaId, Command, Login, MapId, PhaseId, Rules, SpawnId, SpawnKind};
use serde::{Deserialize, Serialize};

use super::{
    Code, Diff, DiffStep, Finding, Ids, Lint, Note, Problem, Remark, Severity, TableDiff, WhyNode,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LintAnswer {
    pub rules: Rules,
    pub errors: usize,
    pub warnings: usize,
    /// Errors first, and those with one cause together.
    pub findings: Vec<FindingAnswer>,
    pub unchecked: Vec<String>,
    /// What data that is not loaded could explain. `unchecked` sums it up.
    pub unsettled: Vec<FindingAnswer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FindingAnswer {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub subject: Ids,
    /// Every row of the evidence. The one at fault is first.
    pub rows: Vec<Citation>,
    pub cause: String,
    pub evidence: Vec<WhyNode>,
    /// A player for whom it shows, and what they then do.
    pub login: Option<Login>,
    pub commands: Vec<Command>,
    /// The statements that mend it, where the fix is clear.
    pub sql: Option<String>,
    /// The guids of all that it is about.
    pub creatures: Vec<u32>,
    pub gameobjects: Vec<u32>,
    /// Of one that is not settled: what would tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settled_by: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffAnswer {
    pub rules: Rules,
    /// False when the patch fails, would fail in strict mode, or adds an error.
    pub passes: bool,
    pub statements: Vec<Remark>,
    pub tables: Vec<TableDiff>,
    pub moves: Vec<String>,
    pub steps: Vec<StepAnswer>,
    /// Always 0.
    pub unlisted_steps: usize,
    pub offers: Vec<String>,
    pub portals: Vec<String>,
    /// What may change for players and was not decided. Only when it is empty is the rest complete.
    pub untold: Vec<String>,
    pub added: Vec<FindingAnswer>,
    pub mended: Vec<FindingAnswer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StepAnswer {
    pub map: MapId,
    pub areas: Vec<AreaId>,
    pub when: String,
    pub login: Login,
    /// `None` where they stay the same.
    pub phases: Option<Shift<PhaseId>>,
    pub visible_maps: Option<Shift<MapId>>,
    pub creatures: Comings,
    pub gameobjects: Comings,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shift<Id> {
    pub before: Vec<Id>,
    pub after: Vec<Id>,
}

/// Guids, ascending.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comings {
    pub appear: Vec<u32>,
    pub vanish: Vec<u32>,
    pub undetermined: Vec<u32>,
}

impl From<&Lint> for LintAnswer {
    fn from(lint: &Lint) -> Self {
        Self {
            rules: lint.rules,
            errors: lint.count(Severity::Error),
            warnings: lint.count(Severity::Warning),
            findings: findings(&lint.problems),
            unchecked: lint.unchecked.clone(),
            unsettled: findings(&lint.unsettled),
        }
    }
}

impl From<&Diff> for DiffAnswer {
    fn from(diff: &Diff) -> Self {
        Self {
            rules: diff.rules,
            passes: !diff.fails(),
            statements: diff.statements.clone(),
            tables: diff.tables.clone(),
            moves: sentences(&diff.moves),
            steps: diff.steps.iter().map(step).collect(),
            unlisted_steps: 0,
            offers: sentences(&diff.offers),
            portals: sentences(&diff.portals),
            untold: sentences(&diff.untold),
            added: findings(&diff.added),
            mended: findings(&diff.mended),
        }
    }
}

fn findings(problems: &[Problem]) -> Vec<FindingAnswer> {
    let answer = |(finding, sql): &(Finding, Vec<String>)| FindingAnswer {
        code: finding.code,
        severity: finding.severity,
        message: finding.message.to_string(),
        subject: finding.subject,
        rows: finding.rows().into_iter().cloned().collect(),
        cause: finding.cause.to_string(),
        evidence: finding.evidence.iter().map(WhyNode::from).collect(),
        login: finding.setup.as_ref().map(|setup| setup.login.clone()),
        commands: finding
            .setup
            .iter()
            .flat_map(|setup| setup.commands.clone())
            .collect(),
        sql: (!sql.is_empty()).then(|| sql.join("\n")),
        creatures: guids(&finding.spawns, SpawnKind::Creature),
        gameobjects: guids(&finding.spawns, SpawnKind::GameObject),
        settled_by: finding.settled_by.clone(),
    };
    problems
        .iter()
        .flat_map(|problem| &problem.findings)
        .map(answer)
        .collect()
}

fn sentences(notes: &[Note]) -> Vec<String> {
    notes.iter().map(|note| note.text.to_string()).collect()
}

fn guids(spawns: &[SpawnId], kind: SpawnKind) -> Vec<u32> {
    spawns
        .iter()
        .filter(|id| id.kind == kind)
        .map(|id| id.guid)
        .collect()
}

fn step(step: &DiffStep) -> StepAnswer {
    let of_kind = |kind| Comings {
        appear: guids(&step.appear, kind),
        vanish: guids(&step.vanish, kind),
        undetermined: guids(&step.undetermined, kind),
    };
    StepAnswer {
        map: step.map,
        areas: step.areas.clone(),
        when: step.when.to_string(),
        login: step.login.clone(),
        phases: shift(step.phases.clone()),
        visible_maps: shift(step.swaps.clone()),
        creatures: of_kind(SpawnKind::Creature),
        gameobjects: of_kind(SpawnKind::GameObject),
    }
}

fn shift<Id: PartialEq>([before, after]: [Vec<Id>; 2]) -> Option<Shift<Id>> {
    (before != after).then_some(Shift { before, after })
}
