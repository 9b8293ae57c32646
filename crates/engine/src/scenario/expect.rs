//! What a scenario can expect, and the check of each.

use std::collections::BTreeSet;
use std::fmt::Display;

use phasescope_analysis::{Subject, Text, counted, grouped, why};
use phasescope_core::{
    AreaId, Event, Footing, MapId, PhaseId, QuestId, Session, SpawnId, SpawnKind, SpellId,
    TriggerId, Verdict,
};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::is_default;
use crate::Log;
use crate::api::{Code, Finding, Ids, Severity};
use crate::describe::Roster;
use crate::stored::by_name;

type Field<Value> = Option<Spanned<Value>>;

/// Of the player after a step, and of the events in it. Lists of ids are whole, in any order.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Expect {
    pub map: Field<MapId>,
    pub area: Field<AreaId>,
    pub has_floor: Field<bool>,
    pub phases: Field<BTreeSet<PhaseId>>,
    pub swaps: Field<BTreeSet<MapId>>,
    pub auras: Field<BTreeSet<SpellId>>,
    pub teleports: Field<BTreeSet<TriggerId>>,
    pub refused: Field<BTreeSet<TriggerId>>,
    pub arrived_inside: Field<BTreeSet<TriggerId>>,
    pub offers: Field<BTreeSet<QuestId>>,
    pub may_offer: Field<BTreeSet<QuestId>>,
    pub takes: Field<BTreeSet<QuestId>>,
    #[serde(skip_serializing_if = "is_default")]
    pub creatures: Spawns,
    #[serde(skip_serializing_if = "is_default")]
    pub gameobjects: Spawns,
}

/// Guids. Those that are not named may have any verdict.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Spawns {
    /// How many are visible on the whole map.
    pub count: Field<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub visible: Vec<Spanned<u32>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<Spanned<u32>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undetermined: Vec<Spanned<u32>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LintExpect {
    errors: Field<usize>,
    warnings: Field<usize>,
    finds: Vec<Spanned<Pattern>>,
    lacks: Vec<Spanned<Pattern>>,
}

/// The findings of a code that have at least these ids.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pattern {
    #[serde(deserialize_with = "by_name")]
    code: Code,
    severity: Option<Severity>,
    #[serde(default)]
    subject: Ids,
}

/// Counts expectations, and keeps those that fail: each with its offset in the file and its reason.
#[derive(Default)]
pub(super) struct Tally {
    pub checked: usize,
    pub unmet: Vec<(usize, String, Option<Text>)>,
}

impl Tally {
    fn note<Value>(&mut self, field: &Spanned<Value>, complaint: Option<(String, Option<Text>)>) {
        self.checked += 1;
        self.unmet
            .extend(complaint.map(|(message, reason)| (field.span().start, message, reason)));
    }

    fn value<Value: PartialEq + Display>(
        &mut self,
        name: &str,
        field: &Field<Value>,
        actual: Option<Value>,
    ) {
        let Some(field) = field else { return };
        let found = actual
            .as_ref()
            .map_or("it is not known".to_owned(), |actual| {
                format!("it is {actual}")
            });
        let is_met = actual.as_ref() == Some(field.get_ref());
        self.note(
            field,
            (!is_met).then(|| {
                (
                    format!("expected {name} to be {}, but {found}", field.get_ref()),
                    None,
                )
            }),
        );
    }

    /// `explain` is asked about the first id that differs.
    fn set<Id: Ord + Copy + Display>(
        &mut self,
        name: &str,
        field: &Field<BTreeSet<Id>>,
        actual: impl IntoIterator<Item = Id>,
        explain: impl Fn(Id) -> Option<Text>,
    ) {
        let Some(field) = field else { return };
        let (expected, actual) = (field.get_ref(), BTreeSet::from_iter(actual));
        let list = |ids: &BTreeSet<Id>| Vec::from_iter(ids.iter().map(Id::to_string)).join(", ");
        let complain = |&odd: &Id| {
            (
                format!(
                    "expected {name} [{}], but found [{}]",
                    list(expected),
                    list(&actual)
                ),
                explain(odd),
            )
        };
        self.note(
            field,
            expected.symmetric_difference(&actual).next().map(complain),
        );
    }
}

/// The ids that a step's events name, as the expectations of the same names read them.
#[derive(Default)]
pub(super) struct Happened {
    pub teleports: BTreeSet<TriggerId>,
    pub refused: BTreeSet<TriggerId>,
    pub arrived_inside: BTreeSet<TriggerId>,
    offers: BTreeSet<QuestId>,
    may_offer: BTreeSet<QuestId>,
    takes: BTreeSet<QuestId>,
}

impl Happened {
    pub fn add(&mut self, events: Vec<Event>) {
        for event in events {
            match event {
                Event::Teleport { trigger, .. } => self.teleports.extend([trigger]),
                Event::Refused { trigger, .. } => self.refused.extend(trigger),
                Event::ArrivedInside { trigger, .. } => self.arrived_inside.extend([trigger]),
                Event::Talk {
                    offers,
                    may_offer,
                    takes,
                    ..
                } => {
                    self.may_offer.extend(may_offer);
                    self.offers.extend(offers);
                    self.takes.extend(takes);
                }
                _ => {}
            }
        }
    }
}

impl Expect {
    pub fn check(&self, session: &Session, happened: Happened, tally: &mut Tally) {
        let (player, phasing) = (session.player(), session.phasing());
        tally.value("the map", &self.map, Some(player.map));
        tally.value("the area", &self.area, player.area);
        tally.value(
            "has_floor",
            &self.has_floor,
            self.has_floor.as_ref().and_then(|_| has_floor(session)),
        );
        tally.set("phases", &self.phases, phasing.shift().ids(), |id| {
            reason(session, id)
        });
        tally.set(
            "swaps",
            &self.swaps,
            phasing.visible_maps().iter().copied(),
            |id| reason(session, Subject::Swap(id)),
        );
        let auras = player
            .auras
            .iter()
            .filter(|aura| aura.certain)
            .map(|aura| aura.spell);
        tally.set("auras", &self.auras, auras, |id| reason(session, id));
        tally.set("teleports", &self.teleports, happened.teleports, |id| {
            reason(session, id)
        });
        tally.set("refused", &self.refused, happened.refused, |id| {
            reason(session, id)
        });
        tally.set(
            "arrived_inside",
            &self.arrived_inside,
            happened.arrived_inside,
            |_| None,
        );
        tally.set("offers", &self.offers, happened.offers, |id| {
            reason(session, id)
        });
        tally.set("may_offer", &self.may_offer, happened.may_offer, |id| {
            reason(session, id)
        });
        tally.set("takes", &self.takes, happened.takes, |id| {
            reason(session, id)
        });
        self.creatures.check(session, SpawnKind::Creature, tally);
        self.gameobjects
            .check(session, SpawnKind::GameObject, tally);
    }
}

impl Spawns {
    fn check(&self, session: &Session, kind: SpawnKind, tally: &mut Tally) {
        let count = self.count.as_ref().map(|_| visible_count(session, kind));
        tally.value(&format!("the count of visible {kind}s"), &self.count, count);
        let lists = [
            (Verdict::Visible, &self.visible),
            (Verdict::Hidden, &self.hidden),
            (Verdict::Undetermined, &self.undetermined),
        ];
        for (expected, field) in lists
            .into_iter()
            .flat_map(|(verdict, list)| list.iter().map(move |field| (verdict, field)))
        {
            let id = SpawnId {
                kind,
                guid: *field.get_ref(),
            };
            let wanted = format!("expected {} to be {expected}", Log::new(session).name(id));
            // A mistyped guid must fail, and not count as hidden.
            let complaint = match session.spawn(id).zip(session.judge(id)) {
                None => Some((format!("{wanted}, but there is no such spawn"), None)),
                Some((spawn, _)) if spawn.location.map != session.player().map => Some((
                    format!(
                        "{wanted}, but it is on map {} and the player on map {}",
                        spawn.location.map,
                        session.player().map
                    ),
                    None,
                )),
                Some((_, judgement)) if judgement.verdict == expected => None,
                Some((_, judgement)) => Some((
                    format!("{wanted}, but it is {}", judgement.verdict),
                    reason(session, id),
                )),
            };
            tally.note(field, complaint);
        }
    }
}

impl LintExpect {
    pub fn check(&self, findings: &[Finding], tally: &mut Tally) {
        for (field, severity) in [
            (&self.errors, Severity::Error),
            (&self.warnings, Severity::Warning),
        ] {
            let Some(field) = field else { continue };
            let mut found = findings
                .iter()
                .filter(|finding| finding.severity == severity && finding.settled_by.is_none());
            let (expected, count) = (*field.get_ref(), found.clone().count());
            let message = format!(
                "expected {}, but lint finds {}",
                counted(expected, &severity.to_string()),
                grouped(count)
            );
            tally.note(
                field,
                (count != expected)
                    .then(|| (message, found.next().map(|first| first.message.clone()))),
            );
        }
        let first = |pattern: &Pattern| findings.iter().find(|finding| pattern.matches(finding));
        for field in &self.finds {
            let missing = || {
                (
                    format!("expected lint to find {}, but it does not", field.get_ref()),
                    None,
                )
            };
            tally.note(field, first(field.get_ref()).is_none().then(missing));
        }
        for field in &self.lacks {
            let present = |finding: &Finding| {
                (
                    format!("expected lint not to find {}, but it does", field.get_ref()),
                    Some(finding.message.clone()),
                )
            };
            tally.note(field, first(field.get_ref()).map(present));
        }
    }
}

impl Pattern {
    fn matches(&self, finding: &Finding) -> bool {
        finding.code == self.code
            && finding.subject.includes(self.subject)
            && self
                .severity
                .is_none_or(|severity| severity == finding.severity)
    }
}

impl Display for Pattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.severity
            .iter()
            .try_for_each(|severity| write!(formatter, "the {severity} "))?;
        match is_default(&self.subject) {
            true => self.code.fmt(formatter),
            false => write!(formatter, "{} for {}", self.code, self.subject),
        }
    }
}

pub(super) fn visible_count(session: &Session, kind: SpawnKind) -> usize {
    Roster::of(session).tally(kind).visible
}

/// Whether there is anything below the player, if the ground there is loaded.
fn has_floor(session: &Session) -> Option<bool> {
    let point = session.location().point;
    let footing = session.probe(point.x, point.y, Some(point.z));
    (footing != Footing::NotLoaded).then_some(footing.height().is_some())
}

fn reason(session: &Session, subject: impl Into<Subject>) -> Option<Text> {
    why::why(session, subject.into(), &[]).map(|explanation| explanation.summary)
}
