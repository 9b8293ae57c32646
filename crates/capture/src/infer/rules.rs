//! The areas and quest conditions that fit a phase's comings and goings.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_analysis::{Text, text, words};
use phasescope_core::{AreaId, PhaseId, QuestId, QuestState, Realm, SpellId};

use super::occasion;
use crate::study::Study;
use crate::study::evidence::Sample;
use crate::{PhaseAnswer, Report, Rule};

use QuestState::{Complete, Failed, Rewarded, Taken};

/// The spans of a quest's life that rows ask for, the most usual first. Each has its opposite too.
const SPANS: [&[QuestState]; 6] = [
    &[Rewarded],
    &[Taken, Complete, Failed, Rewarded],
    &[Complete, Rewarded],
    &[Taken, Complete, Failed],
    &[Taken],
    &[Complete],
];
/// How many quests are tried for one phase, and how many answers and changes are told.
const MOST_QUESTS: usize = 8;
const MOST_TOLD: usize = 12;

/// A quest is (true) or is not in one of the [`SPANS`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Literal {
    span: usize,
    quest: QuestId,
    is_in: bool,
}

type Quests = BTreeMap<QuestId, QuestState>;

impl Literal {
    fn allows(self, state: QuestState) -> bool {
        SPANS[self.span].contains(&state) == self.is_in
    }

    fn holds(self, quests: &Quests) -> bool {
        self.allows(quests.get(&self.quest).copied().unwrap_or_default())
    }
}

/// Conditions that fit, with the areas that have the phase under them and those that lack it.
struct Fitting {
    literals: Vec<Literal>,
    with: BTreeSet<AreaId>,
    without: BTreeSet<AreaId>,
}

pub(super) fn infer(study: &Study, report: &Report) -> Vec<PhaseAnswer> {
    let (realm, shifts) = (&study.setting.realm, &study.setting.shifts);
    // A mask of 1 is what is left when nothing gives one.
    let is_given = |sample: &Sample, phase| {
        let held = &shifts[sample.shift].phases;
        held.contains(&phase) && !(realm.behaviour().uses_masks() && held[..] == [PhaseId(1)])
    };
    let samples = &study.evidence.samples;
    let held = BTreeSet::from_iter(samples.iter().flat_map(|it| {
        shifts[it.shift]
            .phases
            .iter()
            .copied()
            .filter(move |&phase| is_given(it, phase))
    }));
    let answer = |phase| {
        let trail = Vec::from_iter(samples.iter().map(|it| (it, is_given(it, phase))));
        answer(study, report, phase, &trail)
    };
    held.into_iter().map(answer).collect()
}

fn answer(
    study: &Study,
    report: &Report,
    phase: PhaseId,
    trail: &[(&Sample, bool)],
) -> PhaseAnswer {
    let realm = &study.setting.realm;
    let turns = Vec::from_iter(trail.windows(2).filter(|pair| pair[0].1 != pair[1].1));
    let mut quests: Vec<QuestId> = Vec::new();
    for pair in &turns {
        let (before, after) = (&pair[0].0.quests, &pair[1].0.quests);
        let changed = before
            .keys()
            .chain(after.keys())
            .filter(|it| before.get(it) != after.get(it));
        changed.for_each(|quest| quests.extend((!quests.contains(quest)).then_some(*quest)));
    }
    quests.truncate(MOST_QUESTS);
    let fitting = search(trail, &quests);

    let place = |sample: &Sample| {
        sample
            .area
            .or(sample.zone)
            .map(|area| text!(realm; ", in ", area))
    };
    let firsts = trail
        .chunk_by(|a, b| a.0.mark.run == b.0.mark.run)
        .map(|run| run[0])
        .filter(|it| it.1);
    let firsts = firsts.map(|(sample, _)| text!(realm; "Held from the start, at ", study.cite(sample.mark), place(sample), "."));
    let changes = turns.iter().filter(|pair| pair[0].0.mark.run == pair[1].0.mark.run).map(|pair| {
        let (sample, is_held) = pair[1];
        text!(realm; if is_held { "Gained at " } else { "Lost at " }, occasion(study, report, sample.mark), place(sample), ".")
    });
    let rules = Vec::from_iter(
        fitting
            .iter()
            .take(MOST_TOLD)
            .map(|it| rule(realm, trail, it)),
    );
    let spell = spell(realm, phase, trail);
    let has_come = turns.iter().any(|pair| pair[1].1);
    let summary = match &rules[..] {
        [] => {
            text!(realm; phase, ": no areas and conditions on one or two quests fit, so a script or a spell may give it")
        }
        [only] => text!(realm; phase, ": ", only.text),
        [first, rest @ ..] => {
            text!(realm; phase, ": ", first.text, ", or one of ", rest.len(), " other answers")
        }
    };
    let next = match &fitting[..] {
        [one, other, ..] => separator(realm, trail, one, other),
        [_] if !has_come => Some("It was there from the start, so an earlier quest may bring it. Capture a character who has done less here.".into()),
        _ => None,
    };
    PhaseAnswer {
        phase,
        spell,
        is_certain: rules.len() == 1 && has_come,
        rules,
        summary: text!(realm; summary, spell.map(|spell| text!(realm; ", through ", spell)))
            .capitalised(),
        evidence: firsts.chain(changes).take(MOST_TOLD).collect(),
        next,
    }
}

/// The aura that the player has just when the phase is held, and that could give it.
fn spell(realm: &Realm, phase: PhaseId, trail: &[(&Sample, bool)]) -> Option<SpellId> {
    let (first, _) = trail.iter().find(|it| it.1)?;
    let gives = |spell| {
        realm
            .phase_effects(spell)
            .any(|(_, effect)| effect.phases().contains(&phase))
    };
    let goes_with = |spell: &SpellId| {
        trail
            .iter()
            .all(|(sample, is_held)| sample.auras.contains(spell) == *is_held)
    };
    first
        .auras
        .iter()
        .copied()
        .find(|&spell| (gives(spell) || realm.effects(spell).is_none()) && goes_with(&spell))
}

/// Every condition on at most two of the quests that fits and has no needless part, the simplest first.
fn search(trail: &[(&Sample, bool)], quests: &[QuestId]) -> Vec<Fitting> {
    let of = |&quest: &QuestId| {
        (0..SPANS.len())
            .flat_map(move |span| [true, false].map(|is_in| Literal { span, quest, is_in }))
    };
    let is_needed = |it: &Literal| {
        trail
            .iter()
            .all(|(sample, is_held)| !is_held || it.holds(&sample.quests))
    };
    let literals = Vec::from_iter(quests.iter().flat_map(of).filter(is_needed));
    let pairs = literals.iter().enumerate().flat_map(|(at, &one)| {
        literals[at + 1..]
            .iter()
            .filter(move |other| other.quest != one.quest)
            .map(move |&other| vec![one, other])
    });
    let mut found: Vec<Fitting> = Vec::new();
    for literals in [Vec::new()]
        .into_iter()
        .chain(literals.iter().map(|&it| vec![it]))
        .chain(pairs)
    {
        let Some(fitting) = fit(trail, literals) else {
            continue;
        };
        let is_enough = |it: &Fitting| {
            it.without.len() <= fitting.without.len()
                && it.literals.iter().all(|it| fitting.literals.contains(it))
        };
        if !found.iter().any(is_enough) {
            found.push(fitting);
        }
    }
    found.sort_by_key(|it| {
        (
            it.without.len(),
            it.literals.len(),
            it.literals.iter().map(|it| it.span).sum::<usize>(),
        )
    });
    found
}

fn fit(trail: &[(&Sample, bool)], literals: Vec<Literal>) -> Option<Fitting> {
    let (mut with, mut without) = (BTreeSet::new(), BTreeSet::new());
    for (sample, is_held) in trail
        .iter()
        .filter(|(it, _)| literals.iter().all(|literal| literal.holds(&it.quests)))
    {
        let side = if *is_held { &mut with } else { &mut without };
        side.extend(sample.area.or(sample.zone));
    }
    // A zone's row reaches all its areas.
    let is_reached = |(sample, _): &(&Sample, bool)| {
        sample.area.is_some_and(|it| without.contains(&it))
            && sample.zone.is_some_and(|it| with.contains(&it))
    };
    let fits = !with.is_empty() && with.is_disjoint(&without) && !trail.iter().any(is_reached);
    fits.then_some(Fitting {
        literals,
        with,
        without,
    })
}

fn rule(realm: &Realm, trail: &[(&Sample, bool)], fitting: &Fitting) -> Rule {
    let zone_of = |area: AreaId| {
        trail
            .iter()
            .find(|it| it.0.area == Some(area))
            .and_then(|it| it.0.zone)
            .unwrap_or(area)
    };
    let is_guessed = trail.iter().any(|it| it.1 && it.0.is_area_guessed);
    let widened = |&area: &AreaId| {
        let count = |areas: &BTreeSet<AreaId>| {
            areas
                .iter()
                .filter(|&&it| zone_of(it) == zone_of(area))
                .count()
        };
        if (count(&fitting.with) > 1 || is_guessed) && count(&fitting.without) == 0 {
            zone_of(area)
        } else {
            area
        }
    };
    let areas = Vec::from_iter(BTreeSet::from_iter(fitting.with.iter().map(widened)));
    let mut literals = fitting.literals.clone();
    literals.sort_by_key(|it| !it.is_in);
    let clause = |it: &Literal| {
        let states = SPANS[it.span]
            .iter()
            .filter(|&&state| state != Failed)
            .map(|&state| words::state(state));
        match (it.span, it.is_in) {
            (1, true) => text!(realm; it.quest, " has been taken"),
            (1, false) => text!(realm; it.quest, " is not taken"),
            (_, true) => text!(realm; it.quest, " is ", Text::list(realm, states, "or")),
            (_, false) => text!(realm; it.quest, " is not ", Text::list(realm, states, "or")),
        }
    };
    let when = (!literals.is_empty())
        .then(|| text!(realm; " while ", Text::list(realm, literals.iter().map(clause), "and")));
    let states = |it: &Literal| {
        (
            it.quest,
            QuestState::ALL
                .into_iter()
                .filter(|&state| it.allows(state))
                .collect(),
        )
    };
    Rule {
        text: text!(realm; "in ", Text::list(realm, areas.iter().copied(), "and"), when),
        quests: literals.iter().map(states).collect(),
        areas,
    }
}

/// A state, one quest away from one that was captured, and a place, in which two answers differ.
fn separator(
    realm: &Realm,
    trail: &[(&Sample, bool)],
    one: &Fitting,
    other: &Fitting,
) -> Option<Text> {
    let quests = BTreeSet::from_iter(
        one.literals
            .iter()
            .chain(&other.literals)
            .map(|it| it.quest),
    );
    let gives = |it: &Fitting, state: &Quests, area| {
        !it.without.contains(&area) && it.literals.iter().all(|it| it.holds(state))
    };
    let areas = one
        .with
        .iter()
        .chain(&one.without)
        .chain(&other.with)
        .chain(&other.without);
    let areas = Vec::from_iter(areas.copied());
    let unchanged = trail.iter().map(|it| Quests::clone(&it.0.quests));
    let changes = Vec::from_iter(quests.iter().flat_map(|&quest| {
        [Taken, Complete, QuestState::None, Rewarded].map(|state| (quest, state))
    }));
    let changed = changes.iter().flat_map(|&(quest, state)| {
        trail.iter().map(move |it| {
            Quests::from_iter(
                it.0.quests
                    .iter()
                    .map(|(&id, &state)| (id, state))
                    .chain([(quest, state)]),
            )
        })
    });
    unchanged.chain(changed).find_map(|state| {
        let area = *areas.iter().find(|&&area| gives(one, &state, area) != gives(other, &state, area))?;
        let clause = |&quest: &QuestId| text!(realm; quest, " is ", words::state(state.get(&quest).copied().unwrap_or_default()));
        let when = Text::list(realm, quests.iter().map(clause), "and");
        let which = if gives(one, &state, area) { "first" } else { "second" };
        Some(text!(realm; "Stand for five seconds in ", area, " while ", when, ". Of the first two answers, only the ", which, " gives the phase there."))
    })
}
