//! The story of a zone or a chain as a timeline: what each step does to phases, terrain and people.

mod meeting;
mod order;
mod scope;

use std::collections::BTreeMap;

pub use meeting::{Meeting, Role, meet};
use meeting::{VisitCache, copies};
use order::{Itinerary, Move, order};
use phasescope_core::{
    AreaId, Command, Location, QuestId, QuestState, Realm, Session, TemplateId, Verdict,
};

pub use scope::{MAX_QUESTS, Scope};
use serde::{Deserialize, Serialize};

use crate::how::in_words;
use crate::resumable::pause;
use crate::travel::approach;
use crate::{Resumable, Subject, Text, counted, text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Storyline {
    pub scope: Scope,
    pub title: String,
    /// The start, and then one per move. Empty when there is nothing to play.
    pub steps: Vec<StoryStep>,
    /// Phases, then terrain swaps, then givers and enders, each in the order first met.
    pub lanes: Vec<Lane>,
    /// The quests that this character cannot do as well, each with why.
    pub skipped: Vec<Text>,
    pub notes: Vec<Text>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoryStep {
    /// `None` at the start.
    pub quest: Option<QuestId>,
    pub state: QuestState,
    pub text: Text,
    /// What leads here from the step before. They end beside whom the player needs next.
    pub commands: Vec<Command>,
    pub area: Option<AreaId>,
    /// The spawns of the map that its change of quest shows and hides.
    pub appeared: usize,
    pub vanished: usize,
    /// Whom the player needs for the next step.
    pub next: Option<Meeting>,
    /// The same in words, unless that one is visible.
    pub remark: Option<Text>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub subject: Subject,
    pub label: String,
    /// After each step: a phase or swap where the player is, a character where it stands.
    pub cells: Vec<Verdict>,
}

impl StoryStep {
    /// Whether the player is stuck here, for the next giver or ender cannot be seen.
    pub fn is_blocked(&self) -> bool {
        self.next
            .is_some_and(|next| next.verdict == Verdict::Hidden)
    }
}

/// Plays a story with the new character of `session`.
pub fn storyline(session: &Session, scope: Scope) -> Storyline {
    start_storyline(session, scope).finish()
}

/// The same as [`storyline`], in steps.
pub fn start_storyline(session: &Session, scope: Scope) -> Resumable<Storyline> {
    let session = session.fork();
    Resumable::new(async move { play(&session, scope).await })
}

async fn play(session: &Session, scope: Scope) -> Storyline {
    let realm = session.realm();
    let Itinerary {
        moves,
        skipped,
        refused,
        is_cut,
    } = order(session, scope).await;
    let mut recorder = Recorder {
        session: session.fork(),
        visit_cache: VisitCache::new(realm),
        npcs: npcs(realm, &moves),
        steps: Vec::new(),
        lanes: BTreeMap::new(),
    };
    if let Some(first) = moves.first() {
        recorder.start(first, opening_place(realm, &moves));
    }
    for (index, made) in moves.iter().enumerate() {
        pause().await;
        recorder.record(made, moves.get(index + 1));
    }
    let mut notes = Vec::new();
    if is_cut {
        notes.push(
            format!("It has more than {MAX_QUESTS} quests, and the rest are left out.").into(),
        );
    }
    if !refused.is_empty() {
        notes.push(text!(realm; "The server asks more for ", Text::list(realm, refused, "and"), " than is played here, so what follows is undetermined."));
    }
    let has_row = |quest| {
        realm
            .world()
            .quests
            .get(quest)
            .is_some_and(|row| row.origin.is_some())
    };
    if realm.behaviour().rechecks_on_request && !moves.iter().all(|made| has_row(&made.quest)) {
        notes.push("Some of these quests have no row in quest_template, whose flag 0x400000 tells whether the server looks at phases again. What they change is undetermined until a relog.".into());
    }
    if moves.is_empty() && skipped.is_empty() {
        notes.push("No loaded quest is listed under it, given in it or read by its rows.".into());
    }
    let skipped = skipped
        .into_iter()
        .map(|(quest, why)| text!(realm; quest, ". ", why, ".").capitalised());
    let (steps, lanes) = recorder.finish();
    Storyline {
        scope,
        title: scope.subject(realm).label(realm),
        steps,
        lanes,
        skipped: skipped.collect(),
        notes,
    }
}

/// The givers and enders that have spawns, in the order first needed.
fn npcs(realm: &Realm, moves: &[Move]) -> Vec<TemplateId> {
    let mut npcs = Vec::new();
    for template in moves
        .iter()
        .filter_map(|made| Some(made.role()?.templates(realm, made.quest)))
        .flatten()
    {
        if !npcs.contains(&template) && copies(realm, template).next().is_some() {
            npcs.push(template);
        }
    }
    npcs
}

/// Where the story is first known to take place.
fn opening_place(realm: &Realm, moves: &[Move]) -> Option<Location> {
    let spawn = moves
        .iter()
        .find_map(|made| made.role()?.spawns(realm, made.quest).next());
    spawn.map(|spawn| spawn.location)
}

struct Recorder {
    session: Session,
    visit_cache: VisitCache,
    npcs: Vec<TemplateId>,
    steps: Vec<StoryStep>,
    /// Each with its rank by first appearance. Hidden cells at the end are not stored.
    lanes: BTreeMap<Subject, (usize, Vec<Verdict>)>,
}

impl Recorder {
    fn start(&mut self, first: &Move, opening: Option<Location>) {
        let mut step = StoryStep::new("Start".into());
        let is_placed = first.role().is_some_and(|role| {
            role.spawns(self.session.realm(), first.quest)
                .next()
                .is_some()
        });
        if let Some(place) = opening
            && !is_placed
        {
            self.go(&mut step, place);
        }
        self.lead_to(step, Some(first));
    }

    fn record(&mut self, made: &Move, next: Option<&Move>) {
        let (realm, command) = (self.session.realm().clone(), made.command());
        let mut step = StoryStep::new(in_words(&realm, &command));
        (step.quest, step.state) = (Some(made.quest), made.state);
        let before = self.session.verdicts();
        self.run(&mut step, command);
        let cohorts = realm.cohorts(self.session.player().map).iter();
        for (cohort, verdicts) in cohorts.zip(before.into_iter().zip(self.session.verdicts())) {
            match verdicts {
                (Verdict::Hidden, Verdict::Visible) => step.appeared += cohort.guids.len(),
                (Verdict::Visible, Verdict::Hidden) => step.vanished += cohort.guids.len(),
                _ => {}
            }
        }
        self.lead_to(step, next);
    }

    /// Ends a step ready for the next move, so that a player who is stuck there sees why.
    fn lead_to(&mut self, mut step: StoryStep, next: Option<&Move>) {
        let realm = self.session.realm().clone();
        let setup = next.map_or(&[][..], |next| &next.setup);
        for command in setup {
            self.run(&mut step, command.clone());
        }
        // Only the last command is spelled out, since it is the one that opens the quest.
        let is_told = |command: &&Command| {
            !matches!(
                command,
                Command::Wait(_) | Command::Go(_) | Command::GoTo(_) | Command::Area(_)
            )
        };
        let told: Vec<&Command> = setup.iter().filter(is_told).collect();
        if let Some((last, earlier)) = told.split_last() {
            let is_deed = matches!(
                last,
                Command::Relog
                    | Command::Talk(_)
                    | Command::Gossip(..)
                    | Command::Click(_)
                    | Command::UseItem(..)
            );
            let earlier = (!earlier.is_empty())
                .then(|| format!(", after {}", counted(earlier.len(), "other step")));
            step.text = text!(&realm; step.text, if is_deed { ". " } else { ". Outside this story: " }, in_words(&realm, last), earlier);
        }
        step.next = next.and_then(|next| {
            Some(
                self.visit_cache
                    .from(&self.session)
                    .meet(next.role()?, next.quest),
            )
        });
        if let Some(spawn) = step
            .next
            .and_then(|next| self.session.spawn(next.spawn?))
            .copied()
        {
            self.go(&mut step, spawn.location);
        }
        step.area = self.session.player().area;
        step.remark = step
            .next
            .filter(|next| next.verdict != Verdict::Visible)
            .map(|next| next.words(&realm));
        self.fill_lanes();
        self.steps.push(step);
    }

    fn run(&mut self, step: &mut StoryStep, command: Command) {
        _ = self.session.run(&command);
        step.commands.push(command);
    }

    fn go(&mut self, step: &mut StoryStep, to: Location) {
        let here = self.session.location();
        if (to.map, to.point) != (here.map, here.point)
            && let Some((travel, there)) = approach(&self.session, to, false)
        {
            step.commands.extend(travel);
            self.session = there;
        }
    }

    fn fill_lanes(&mut self) {
        let (realm, phasing) = (self.session.realm(), self.session.phasing());
        let held = phasing
            .shift()
            .ids()
            .map(|phase| (phase.into(), Verdict::Visible));
        let possible = phasing
            .possible()
            .iter()
            .map(|&phase| (phase.into(), Verdict::Undetermined));
        let swaps = phasing
            .swap_checks()
            .iter()
            .map(|check| (Subject::Swap(check.swap), check.conditions.truth.into()));
        let mut visits = self.visit_cache.from(&self.session);
        let npcs = self.npcs.iter().map(|&template| {
            let best = copies(realm, template)
                .map(|spawn| visits.verdict(spawn))
                .max();
            (template.into(), best.unwrap_or(Verdict::Undetermined))
        });
        for (subject, verdict) in held.chain(possible).chain(swaps).chain(npcs) {
            let place = self.lanes.len();
            let (_, cells) = self.lanes.entry(subject).or_insert((place, Vec::new()));
            cells.resize(self.steps.len(), Verdict::Hidden);
            cells.push(verdict);
        }
    }

    fn finish(self) -> (Vec<StoryStep>, Vec<Lane>) {
        let mut lanes: Vec<_> = self.lanes.into_iter().collect();
        lanes.sort_by_key(|(subject, (place, _))| {
            (
                subject.template().is_some(),
                matches!(subject, Subject::Swap(_)),
                *place,
            )
        });
        let lane = |(subject, (_, mut cells)): (Subject, (usize, Vec<Verdict>))| {
            cells.resize(self.steps.len(), Verdict::Hidden);
            Lane {
                subject,
                label: subject.label(self.session.realm()),
                cells,
            }
        };
        let lanes = lanes.into_iter().map(lane).collect();
        (self.steps, lanes)
    }
}

impl StoryStep {
    fn new(text: Text) -> Self {
        Self {
            quest: None,
            state: QuestState::None,
            text,
            commands: Vec::new(),
            area: None,
            appeared: 0,
            vanished: 0,
            next: None,
            remark: None,
        }
    }
}
