//! Plays the same players in both worlds, and keeps the stretches at which they see different things.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::{Login, MapId, PhaseId, Profile, Session, SpawnId, Verdict};

use super::Versions;
use super::checkpoints::{
    Checkpoint, MAX_QUESTS, Switch, changed, quests_read, timeline, witnesses,
};
use super::occasions::Occasion;
use super::places::{Pair, Place};
use crate::logic::{Formula, Solved};
use crate::reachability::{Means, Region, login_as};
use crate::sources::{Grant, Outcome};
use crate::{Subject, Text, text, words};

/// All that the places so far have shown.
#[derive(Default)]
pub(super) struct Found {
    pub diffs: Vec<RegionDiff>,
    /// Spawns whose rows changed, and that no player who was tried sees otherwise.
    pub unexplained: Vec<SpawnId>,
    /// Spawns whose unknown area was taken to be the region's.
    pub assumed: BTreeSet<SpawnId>,
    /// How many spawns whose area is not known could be in each region whose rows changed.
    pub unplaced: BTreeMap<Region, usize>,
    /// Regions whose changed rows read what no player who was tried has.
    pub undecided: BTreeSet<Region>,
    /// Regions with more states than were tried.
    pub unfinished: BTreeSet<Region>,
}

/// A difference in one region, before it is merged with equal ones of the same zone.
pub(super) struct RegionDiff {
    pub region: Region,
    pub when: Text,
    pub login: Login,
    pub change: Change,
}

#[derive(Clone, Default)]
pub(super) struct Change {
    pub phases: [Vec<PhaseId>; 2],
    pub swaps: [Vec<MapId>; 2],
    /// By their new verdict.
    pub spawns: BTreeMap<Verdict, Vec<SpawnId>>,
}

impl Change {
    fn verdicts(&self) -> impl Iterator<Item = (SpawnId, Verdict)> {
        self.spawns
            .iter()
            .flat_map(|(&verdict, ids)| ids.iter().map(move |&id| (id, verdict)))
    }

    /// The phases and terrain swaps that the player loses, and those that they gain.
    pub fn holdings(&self) -> [Vec<Subject>; 2] {
        let [old, new] = [0, 1].map(|side| {
            let swaps = self.swaps[side].iter().map(|&swap| Subject::Swap(swap));
            BTreeSet::from_iter(
                self.phases[side]
                    .iter()
                    .map(|&phase| phase.into())
                    .chain(swaps),
            )
        });
        [&old - &new, &new - &old].map(Vec::from_iter)
    }
}

/// What the player holds in both worlds is no part of a change.
impl PartialEq for Change {
    fn eq(&self, other: &Self) -> bool {
        self.spawns == other.spawns && self.holdings() == other.holdings()
    }
}

/// Spawns that are alike, with their profiles as they are judged.
struct Group<'a> {
    pair: Pair,
    profiles: [Option<Profile>; 2],
    ids: &'a [SpawnId],
}

/// The comparison of one place.
struct Trial<'a> {
    versions: Versions<'a>,
    place: &'a Place,
    groups: BTreeMap<Occasion, Vec<Group<'a>>>,
    diffs: Vec<RegionDiff>,
    /// Each spawn that they have, with its new verdict.
    shown: BTreeSet<(SpawnId, Verdict)>,
}

pub(super) fn compare(versions: Versions, place: &Place, found: &mut Found) {
    let (after, realm) = (versions[1], &versions[1].realm);
    let mut trial = Trial::new(versions, place);
    let quests = quests_read(&place.switches);
    let timeline = timeline(after, &quests);
    trial.play(&timeline);
    let (witnesses, gave_up) = witnesses(after, &place.switches, &timeline);
    for (facts, login) in witnesses {
        let facts = Text::list(realm, facts.iter().map(|fact| fact.words(realm)), "and");
        trial.try_player(
            &login,
            &if facts.is_empty() {
                "at times".into()
            } else {
                text!(realm; "when ", facts)
            },
        );
    }
    for (&pair, ids) in place
        .pairs
        .iter()
        .filter(|(pair, _)| pair.is_changed(versions))
    {
        if !trial.shows(ids[0]) {
            trial.try_with_auras(pair);
        }
        if !trial.shows(ids[0]) && !is_seen_alike(versions, place, pair) {
            found.unexplained.extend(ids);
        }
    }

    let is_open = |formula: &Formula| {
        formula
            .leaves()
            .iter()
            .any(|leaf| !matches!(leaf, Formula::Is(_)))
    };
    let has_no_effects =
        |switch| matches!(switch, Switch::Aura(spell) if realm.effects(spell).is_none());
    let is_undecided = |(switch, sides): (Switch, [Formula; 2])| match switch {
        Switch::Spawns(pair) if pair.is_changed(versions) || !pair.has_own_conditions(versions) => {
            false
        }
        _ => has_no_effects(switch) || sides.iter().any(is_open),
    };
    if place.region.area.is_some() {
        found.undecided.extend(
            changed(&place.switches)
                .any(is_undecided)
                .then_some(place.region),
        );
    }
    found
        .unfinished
        .extend((gave_up || quests.len() > MAX_QUESTS).then_some(place.region));
    let is_assumed = |id: &SpawnId| {
        let reach = versions[usize::from(realm.spawn(*id).is_some())];
        reach
            .realm
            .spawn(*id)
            .is_some_and(|spawn| reach.may_be_misplaced(spawn))
    };
    found
        .assumed
        .extend(trial.shown.iter().map(|shown| shown.0).filter(is_assumed));
    found
        .unplaced
        .extend((place.unplaced > 0).then_some((place.region, place.unplaced)));
    found.diffs.extend(trial.diffs);
}

/// Whether it is proven that the same players see some changed spawns: only their phases changed,
/// and not to or from one that a player there can have.
fn is_seen_alike(versions: Versions, place: &Place, pair: Pair) -> bool {
    let is_absent = |side| {
        pair.profile(versions, side)
            .is_none_or(|profile| profile.absence.is_some() || profile.difficulties == Some(0))
    };
    let rest = |side| {
        pair.profile(versions, side).map(|profile| {
            let mut rest = profile.clone();
            rest.shift = None;
            rest
        })
    };
    let sight = |side: usize| {
        let cohort = pair.cohorts[side].filter(|_| !is_absent(side))?;
        Some(versions[side].phase_sight(place.region, cohort, Means::Any))
            .filter(|sight| *sight != Formula::FALSE)
    };
    let is_foreign = |side: usize| {
        pair.cohorts[side].is_some_and(|cohort| {
            let reach = versions[side];
            let [own, other] = [side, 1 - side].map(|side| {
                pair.cohorts[side]
                    .map(|cohort| versions[side].requirement(cohort).grants())
                    .unwrap_or_default()
            });
            let mut added = own.into_iter().filter(|grant| !other.contains(grant));
            added.any(|grant| reach.grant(cohort.region, grant, Means::Any) != Formula::FALSE)
        })
    };
    match [sight(0), sight(1)] {
        [None, None] => true,
        [old, new] => {
            old == new
                && rest(0) == rest(1)
                && pair.bodiless.is_none()
                && !is_foreign(0)
                && !is_foreign(1)
        }
    }
}

impl<'a> Trial<'a> {
    fn new(versions: Versions<'a>, place: &'a Place) -> Self {
        let mut groups: BTreeMap<Occasion, Vec<Group>> =
            BTreeMap::from([(Occasion::default(), Vec::new())]);
        for (&pair, ids) in &place.pairs {
            let mut profiles = [0, 1].map(|side| pair.profile(versions, side).cloned());
            // A pool's members come and go in both versions, so each is judged as picked.
            if profiles.iter().flatten().all(|profile| profile.pooled) {
                profiles.iter_mut().flatten().for_each(as_picked);
            }
            for occasion in Occasion::of(versions, place.region.map, pair) {
                groups.entry(occasion).or_default().push(Group {
                    pair,
                    profiles: profiles.clone(),
                    ids,
                });
            }
        }
        Self {
            versions,
            place,
            groups,
            diffs: Vec::new(),
            shown: BTreeSet::new(),
        }
    }

    fn shows(&self, id: SpawnId) -> bool {
        [Verdict::Visible, Verdict::Undetermined, Verdict::Hidden]
            .into_iter()
            .any(|verdict| self.shown.contains(&(id, verdict)))
    }

    fn play(&mut self, timeline: &[Checkpoint]) {
        let realm = &self.versions[1].realm;
        let played: Vec<Vec<(Occasion, Change)>> = timeline
            .iter()
            .map(|(_, login)| self.changes(login))
            .collect();
        for at in 0..self.groups.len() {
            let steps: Vec<_> = timeline
                .iter()
                .zip(&played)
                .filter_map(|(step, changes)| Some((step, changes.get(at)?)))
                .collect();
            let mut stretches = steps
                .chunk_by(|a, b| a.1 == b.1)
                .map(|stretch| stretch[0])
                .peekable();
            while let Some(((start, login), (occasion, change))) = stretches.next() {
                let event = |(quest, state)| text!(realm; quest, " is ", words::state(state));
                let when = match (
                    start.map(event),
                    stretches.peek().and_then(|((end, _), _)| end.map(event)),
                ) {
                    (None, None) => "at every step".into(),
                    (None, Some(end)) => text!(realm; "until ", end),
                    (Some(start), None) => text!(realm; "once ", start),
                    (Some(start), Some(end)) => text!(realm; "from when ", start, " until ", end),
                };
                self.keep(*occasion, &when, login, change.clone());
            }
        }
    }

    /// Keeps what is different for this player, unless earlier ones have shown it all.
    fn try_player(&mut self, login: &Login, when: &Text) {
        for (occasion, change) in self.changes(login) {
            let is_known = change.verdicts().all(|shown| self.shown.contains(&shown))
                && (change.holdings() == <[Vec<Subject>; 2]>::default()
                    || self
                        .diffs
                        .iter()
                        .any(|diff| diff.change.holdings() == change.holdings()));
            if !is_known {
                self.keep(occasion, when, login, change);
            }
        }
    }

    /// Gives a player what some spawns ask for and no routine grants, as a script or an item would.
    fn try_with_auras(&mut self, pair: Pair) {
        let realm = &self.versions[1].realm;
        for (side, cohort) in (0..2).filter_map(|side| Some((side, pair.cohorts[side]?))) {
            let (reach, region) = (self.versions[side], self.place.region);
            let requirement = reach.requirement(cohort);
            let helpful = reach.helpful_outcomes(region, &requirement);
            let source = |grant: Grant| {
                let mut outcomes = reach.sources.outcomes_granting(grant);
                outcomes.retain(|outcome| {
                    helpful.contains(outcome)
                        && (matches!(outcome, Outcome::Cast(_))
                            || !reach.sources.chains(*outcome).is_empty())
                });
                let spawns: Vec<_> = reach.spawns_in(cohort).take(1).collect();
                outcomes.into_iter().min_by_key(|&outcome| {
                    (
                        reach.chains_at_hand(outcome, &spawns, None).is_empty(),
                        reach.sources.chains(outcome).is_empty(),
                    )
                })
            };
            let (phases, detections): (Vec<Grant>, Vec<Grant>) = requirement
                .grants()
                .into_iter()
                .partition(|grant| matches!(grant, Grant::Phase(_)));
            let detections: Vec<Outcome> = detections
                .into_iter()
                .filter(|&grant| grant != Grant::AlwaysVisible)
                .filter_map(source)
                .collect();
            let facts = match reach
                .quests
                .solve(reach.phase_sight(region, cohort, Means::Routine))
            {
                Solved::Yes(facts) => facts,
                _ => Vec::new(),
            };
            for phase in [None]
                .into_iter()
                .chain(phases.into_iter().filter_map(source).map(Some))
            {
                let (mut login, mut given) = (login_as(&facts), Vec::new());
                for outcome in detections.iter().copied().chain(phase) {
                    match outcome {
                        Outcome::Cast(spell) => {
                            login.auras.push(spell);
                            given.push(Subject::from(spell));
                        }
                        Outcome::Phase(phase, _) => {
                            login.phases.push(phase);
                            given.push(phase.into());
                        }
                        _ => {}
                    }
                }
                if !given.is_empty() && !self.shows(self.place.pairs[&pair][0]) {
                    self.try_player(&login, &text!(realm; "for a player who is given ", Text::list(realm, given, "and")));
                }
            }
        }
    }

    fn keep(&mut self, occasion: Occasion, when: &Text, login: &Login, change: Change) {
        if change == Change::default() {
            return;
        }
        let (realm, mut login) = (
            &self.versions[1].realm,
            self.place.standing(self.versions[1], login.clone()),
        );
        occasion.set(&mut login);
        let when = text!(realm; when, occasion.words(realm));
        self.shown.extend(change.verdicts());
        self.diffs.push(RegionDiff {
            region: self.place.region,
            when,
            login,
            change,
        });
    }

    /// On each occasion, in their order.
    fn changes(&self, login: &Login) -> Vec<(Occasion, Change)> {
        let [Some(old), Some(new)] = self.versions.map(|reach| self.place.enter(reach, login))
        else {
            return Vec::new();
        };
        let sessions = [old, new];
        let on = |(&occasion, groups): (&Occasion, &Vec<Group>)| {
            let mut change = if occasion == Occasion::default() {
                holdings(&sessions)
            } else {
                Change::default()
            };
            let players = sessions
                .each_ref()
                .map(|session| occasion.befalling(session.player()));
            for Group {
                pair,
                profiles,
                ids,
            } in groups
            {
                let [old, new] = [0, 1].map(|side| match &profiles[side] {
                    Some(profile) if pair.bodiless != Some(side) => sessions[side]
                        .phasing()
                        .verdict(sessions[side].realm(), &players[side], profile),
                    _ => Verdict::Hidden,
                });
                let is_new_doubt = new == Verdict::Undetermined && profiles[0] != profiles[1];
                if old != new || is_new_doubt {
                    change.spawns.entry(new).or_default().extend(*ids);
                }
            }
            (occasion, change)
        };
        self.groups.iter().map(on).collect()
    }
}

fn as_picked(profile: &mut Profile) {
    profile.pooled = false;
    profile
        .variants
        .iter_mut()
        .for_each(|variant| as_picked(&mut variant.profile));
}

/// How the phases and the terrain of two sessions differ.
fn holdings(sessions: &[Session; 2]) -> Change {
    let phases = sessions
        .each_ref()
        .map(|session| Vec::from_iter(BTreeSet::from_iter(session.phasing().shift().ids())));
    let swaps = sessions
        .each_ref()
        .map(|session| session.phasing().visible_maps().to_vec());
    Change {
        phases: if phases[0] == phases[1] {
            Default::default()
        } else {
            phases
        },
        swaps: if swaps[0] == swaps[1] {
            Default::default()
        } else {
            swaps
        },
        spawns: BTreeMap::new(),
    }
}
