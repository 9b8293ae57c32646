//! `quest-giver-hidden`, `quest-objective-hidden` and `quest-ender-hidden`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use phasescope_core::unstable::Goal;
use phasescope_core::world::{Spawn, Table};
use phasescope_core::{Absence, Login, QuestId, QuestState, SpawnKind, TemplateId, Verdict};

use super::doubts::{Doubt, Hidden};
use super::evidence::{explained, proven, stranding};
use super::ways::{blind_way, lasting};
use super::{Code, Edit, Finding, Ids, Task, batches, cite, missing};
use crate::logic::{Formula, Indexed, Literal, Solved};
use crate::needs::{Need, Part, needy_quests};
use crate::reachability::{LocalCohort, Reachability, Target, login_beside};
use crate::sources::knows_code;
use crate::{Node, QuestGraph, Text, text, why, words};

/// How many of a quest's hidden spawns are explained.
const EXPLAINED: usize = 2;
/// How many earlier quests set up a finding that is not played.
const SHORT_PAST: usize = 8;

/// A need, with the spawns that could meet it.
struct Cast<'a> {
    reach: &'a Reachability,
    need: &'a Need,
    spawns: Vec<&'a Spawn>,
    /// One spawn of each cohort, since the others have the same verdict.
    samples: BTreeMap<LocalCohort, &'a Spawn>,
}

/// A player who misses the spawns, and why.
struct Case {
    login: Login,
    evidence: Vec<Node>,
    /// What leaves a verdict undetermined for that player.
    undecided: Option<Text>,
}

pub(super) fn tasks(reach: &Reachability) -> Vec<Task> {
    batches(needy_quests(&reach.realm), 64, |reach, quest| {
        let needs = Need::all(&reach.realm, quest);
        let check = |need| match Cast::new(reach, need) {
            Some(cast) => cast.check(&needs),
            None => missing::check(reach, need, &needs),
        };
        needs.iter().filter_map(check).collect::<Vec<_>>()
    })
}

/// The states in which a player has the need.
pub(super) fn needed_when(quests: &QuestGraph, need: &Need) -> Formula {
    let state = match need.part {
        Part::Giver => return quests.on_offer(need.quest),
        Part::Objective(_) => QuestState::Taken,
        Part::Ender => QuestState::Complete,
    };
    Formula::All(vec![
        Literal::quest(need.quest, [state]).into(),
        lasting(&quests.acceptance(need.quest)),
    ])
}

pub(super) fn need_ids(need: &Need) -> Ids {
    match need.part {
        Part::Objective(Goal::Template(target)) => Ids::of(need.quest).and(target),
        _ => Ids::of(need.quest),
    }
}

/// A player beside a spawn who has these facts, and the quests that lead to them.
pub(super) fn login_for(
    reach: &Reachability,
    quest: QuestId,
    spawn: &Spawn,
    facts: &[Literal],
) -> Login {
    let mut login = login_beside(spawn, facts);
    login.quests.entry(quest).or_default();
    reach.quests.fill_in(&mut login);
    login.quests.retain(|_, state| *state != QuestState::None);
    login
}

impl<'a> Cast<'a> {
    fn new(reach: &'a Reachability, need: &'a Need) -> Option<Self> {
        let spawns = need.spawns(&reach.realm);
        let samples = spawns
            .iter()
            .rev()
            .map(|&spawn| (reach.cohort(spawn), spawn))
            .collect();
        (!spawns.is_empty()).then_some(Self {
            reach,
            need,
            spawns,
            samples,
        })
    }

    fn check(&self, needs: &[Need]) -> Option<Finding> {
        let (reach, need) = (self.reach, self.need);
        let is_unjudged =
            |cohort: &LocalCohort| reach.profile(*cohort).absence == Some(Absence::NoGameObjects);
        let (seen, lacking) = (self.seen(), self.lacking_difficulties());
        if *seen.formula() == Formula::TRUE && lacking == 0
            || self.samples.keys().any(is_unjudged)
            || need.has_stand_in(&reach.realm, &reach.sources)
        {
            return None;
        }
        // A quest that nobody can take needs nothing.
        let needed = needed_when(&reach.quests, need);
        let Solved::Yes(facts) = reach.quests.solve(needed.clone()) else {
            return None;
        };
        if reach.quests.solve_with(&needed, &seen) == Solved::No {
            return self.report(&facts, self.never_shown(seen.formula()));
        }
        if lacking != 0 {
            return Some(self.off_difficulty(&facts, lacking));
        }
        let giver = needs
            .iter()
            .find(|other| other.part == Part::Giver && matches!(need.part, Part::Objective(_)))?;
        // Where the giver is not known, neither is all that keeps players from the quest.
        let giver = Cast::new(reach, giver)
            .filter(|_| !giver.has_stand_in(&reach.realm, &reach.sources))?;
        let way = blind_way(
            &reach.quests,
            need.quest,
            giver.seen().formula(),
            seen.formula(),
        )?;
        let realm = &reach.realm;
        let history = Text::list(
            realm,
            way.history.iter().map(|fact| fact.words(realm)),
            "and",
        );
        let when = match history.is_empty() {
            true => "as soon as it is offered".into(),
            false => text!(realm; "when ", history),
        };
        let message = text!(realm; "No ", need.words(realm), " is visible to a player who takes it ", when, ": the rows then hide ", self.names(), ".");
        let cause = text!(realm; "The objectives of some quests ", self.zone(), " are hidden on one of the ways into them");
        let finding = self.report(&way.facts, (message, cause))?;
        Some(
            finding.unless(
                realm,
                (self.doubt().is_none())
                    .then(|| "Players may be meant to go and do that first.".into()),
            ),
        )
    }

    /// When one of the spawns could be seen.
    fn seen(&self) -> Arc<Indexed> {
        let (reach, realm) = (self.reach, &self.reach.realm);
        let target = |(&cohort, spawn): (&LocalCohort, &&Spawn)| {
            let is_prop = reach.profile(cohort).absence == Some(Absence::ServerOnly)
                || realm
                    .world()
                    .templates
                    .get(&spawn.template())
                    .is_some_and(|row| row.is_trigger())
                || !realm.appearance(spawn, false).selectable();
            match self.need.part {
                Part::Objective(_) if is_prop => Target::InPhase(cohort),
                _ => Target::Seen(cohort),
            }
        };
        reach.routine_sight(&Vec::from_iter(self.samples.iter().map(target)))
    }

    /// The difficulties of its dungeon that lack it. What is only on a higher one is meant for that one.
    fn lacking_difficulties(&self) -> u32 {
        let (mut own, mut usual) = (0, u32::MAX);
        for &cohort in self.samples.keys() {
            own |= self.reach.profile(cohort).difficulties.unwrap_or(u32::MAX);
            usual &= match own {
                1 => self.reach.usual_difficulties(cohort.region.map),
                _ => return 0,
            };
        }
        usual & !own
    }

    fn off_difficulty(&self, facts: &[Literal], lacking: u32) -> Finding {
        let (reach, realm, first) = (self.reach, &self.reach.realm, self.spawns[0]);
        let map = first.location.map;
        let message = text!(realm; "No ", self.need.words(realm), " is on ", map, " on difficulty ", words::difficulties(realm, lacking), ": the spawnMask of ", Text::list(realm, self.spawns.iter().map(|spawn| spawn.id), "and"), " is 1.");
        let mut login = login_for(reach, self.need.quest, first, facts);
        login.difficulty = Some(lacking.trailing_zeros());
        let widen =
            |spawn: &&Spawn| Edit::Update(spawn.origin, vec![("spawnMask", (lacking | 1).into())]);
        Finding::new(self.code(), need_ids(self.need), message)
            .unless(
                realm,
                Text::from("The quest may be meant for the normal difficulty alone."),
            )
            .because(text!(realm; "Some quests cannot be done on every difficulty of ", map))
            .showing([
                cite(
                    realm,
                    "The spawns",
                    self.spawns.iter().map(|spawn| spawn.origin),
                ),
                self.relations(),
            ])
            .about(self.spawns.iter().copied())
            .fixed_by(self.spawns.iter().map(widen))
            .set_up(login, first.id)
    }

    /// The message and the cause.
    fn never_shown(&self, seen: &Formula) -> (Text, Text) {
        let (reach, realm) = (self.reach, &self.reach.realm);
        let (cohort, first) = self.first();
        let place = cohort.region.words(realm);
        let is_stranded = *seen == Formula::FALSE;
        let how = match is_stranded {
            true if reach.is_stranded(cohort) => {
                text!(realm; first.id, " ", stranding(reach, cohort))
            }
            true => text!(realm; "no row ever shows ", self.names(), " ", place),
            false => {
                text!(realm; "the rows show ", self.names(), " ", place, " only at other times")
            }
        };
        let when = match self.need.part {
            Part::Giver => "when it can be taken",
            Part::Objective(_) => "while it is taken",
            Part::Ender => "when it is complete",
        };
        let (kind, zone) = (self.need.part.kind(), self.zone());
        let cause = match is_stranded {
            true => text!(realm; "No row ever shows the ", kind, " of some quests ", zone),
            false => {
                text!(realm; "The ", kind, " of some quests ", zone, " are hidden just when they are needed")
            }
        };
        (
            text!(realm; "No ", self.need.words(realm), " is visible ", when, ": ", how, "."),
            cause,
        )
    }

    fn report(&self, facts: &[Literal], (message, cause): (Text, Text)) -> Option<Finding> {
        let (realm, (_, first)) = (&self.reach.realm, self.first());
        let Case {
            login,
            evidence,
            undecided,
        } = self.proof(facts).or_else(|| self.play(facts))?;
        let undecided = undecided
            .map(|doubt| Doubt::until(doubt.text, "What the player has there is undetermined."));
        let doubts = [self.doubt(), undecided].into_iter().flatten();
        let finding = Finding::new(self.code(), need_ids(self.need), message)
            .because(cause)
            .showing(evidence)
            .showing([self.relations()])
            .doubted(realm, doubts.min_by_key(|doubt| doubt.settled_by.is_none()));
        Some(
            finding
                .about(self.spawns.iter().copied())
                .set_up(login, first.id),
        )
    }

    /// Where nothing is played: a player with these facts, and the part of the rows that they fail.
    fn proof(&self, facts: &[Literal]) -> Option<Case> {
        let (reach, quest, (cohort, first)) = (self.reach, self.need.quest, self.first());
        let seen = self.seen();
        if self.samples.len() > 1 || !reach.is_left_to_proof(cohort.region, &seen) {
            return None;
        }
        let mut login = login_beside(first, facts);
        for earlier in reach.quests.nearest_ancestors(quest, SHORT_PAST) {
            login.quests.entry(earlier).or_insert(QuestState::Rewarded);
        }
        let casts = |&quest: &QuestId| reach.realm.quest_spells(quest).next().is_some();
        let failing = seen
            .excluding(&login.quests, quest)
            .filter(|_| !login.quests.keys().any(casts))?;
        Some(Case {
            evidence: vec![proven(reach, first, failing)],
            undecided: None,
            login,
        })
    }

    /// Confirms the finding in a session with these facts, which also gives the evidence.
    fn play(&self, facts: &[Literal]) -> Option<Case> {
        let reach = self.reach;
        let login = login_for(reach, self.need.quest, self.first().1, facts);
        let (mut evidence, mut undecided) = (Vec::new(), None);
        for (cohort, spawn) in &self.samples {
            let mut beside = login.clone();
            beside.at = Some(spawn.location.point.into());
            let session = reach.enter(cohort.region, &beside)?;
            match session.judge(spawn.id)?.verdict {
                Verdict::Visible => return None,
                Verdict::Undetermined => {
                    undecided = undecided.or_else(|| why::doubts(&session).into_iter().next())
                }
                Verdict::Hidden => {}
            }
            if evidence.len() < EXPLAINED {
                evidence.push(explained(reach, &session, spawn));
            }
        }
        Some(Case {
            login,
            evidence,
            undecided,
        })
    }

    /// What could show one of the spawns, or another copy, although no routine does.
    fn doubt(&self) -> Option<Doubt> {
        let (realm, world) = (&self.reach.realm, self.reach.realm.world());
        let of_template = |&template: &TemplateId| {
            let script = world
                .templates
                .get(&template)
                .map_or("", |template| &template.script);
            let table = if template.kind == SpawnKind::Creature {
                Table::Creatures
            } else {
                Table::GameObjects
            };
            if !world.has_all(table) {
                Some("The spawn table is only partly loaded, and could hold another copy.".into())
            } else if knows_code(realm) {
                None
            } else if realm.spawns_of(template).next().is_none() {
                Some(text!(realm; "A script could summon ", template, ", which has no spawn row."))
            } else {
                (!script.is_empty()).then(|| text!(realm; "Its script ", script, " could show it."))
            }
        };
        let hidden = Hidden::new(self.reach, &self.spawns, Some(self.need.quest));
        hidden.doubt().or_else(|| {
            self.need
                .templates
                .iter()
                .find_map(of_template)
                .map(Doubt::slight)
        })
    }

    fn code(&self) -> Code {
        match self.need.part {
            Part::Giver => Code::QuestGiverHidden,
            Part::Objective(_) => Code::QuestObjectiveHidden,
            Part::Ender => Code::QuestEnderHidden,
        }
    }

    fn first(&self) -> (LocalCohort, &'a Spawn) {
        (self.reach.cohort(self.spawns[0]), self.spawns[0])
    }

    fn names(&self) -> Text {
        let names: BTreeSet<_> = self.spawns.iter().map(|spawn| spawn.template()).collect();
        Text::list(&self.reach.realm, names, "and")
    }

    fn zone(&self) -> Text {
        self.first()
            .0
            .region
            .zone(&self.reach.realm)
            .words(&self.reach.realm)
    }

    fn relations(&self) -> Node {
        let realm = &self.reach.realm;
        cite(
            realm,
            text!(realm; "The rows that name its ", self.need.noun(realm)),
            self.need.rows.iter().copied(),
        )
    }
}
