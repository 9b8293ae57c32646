//! Lint on seeded small worlds, against a session in every state that a player can have.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::{
    AreaId, Gated, Login, NoGround, PhaseId, QuestId, QuestState, Realm, Rules, Scope, Session,
    SpawnId, SpellId, Verdict,
};
use phasescope_engine::api::{Code, Severity};
use testkit::Rng;

use super::{Bench, gate};

const PHASES: std::ops::Range<u32> = 169..173;

/// One row that reads quests 1 to 3, aura 500, the team, the gender or the level.
fn random_row(rng: &mut Rng, rules: Rules, has_traits: bool) -> [i32; 5] {
    // Rows that read the same quest are the ones that can cancel out.
    let quest = if has_traits && rng.u8(..4) > 0 {
        1
    } else {
        rng.i32(1..4)
    };
    let kinds = if rules == Rules::Firelands { 3 } else { 5 };
    let (kind, first, second) = match rng.usize(..kinds + if has_traits { 4 } else { 0 }) {
        at @ ..3 => ([8, 9, 28][at], quest, 0),
        at if at == kinds => (1, 500, 0),
        3 => (14, quest, 0),
        4 => (47, quest, rng.i32(0..128) & 107),
        _ => [(6, 67, 0), (20, 1, 0), (27, 10, rng.i32(0..5))][rng.usize(..3)],
    };
    [rng.i32(0..2), kind, first, second, rng.i32(0..2)]
}

fn random_gates(rng: &mut Rng, rules: Rules, has_traits: bool) -> String {
    let list = |phase| {
        let rows: Vec<_> = (0..rng.usize(1..5))
            .map(|_| random_row(rng, rules, has_traits))
            .collect();
        format!("INSERT INTO phase_area VALUES (11, {phase});")
            + &gate(11, phase, &rows).replace("INSERT", "REPLACE")
    };
    PHASES.map(list).collect()
}

fn quest_states() -> impl Iterator<Item = Login> {
    (0..125).map(|number| {
        let mut login = Login::default();
        login.area = Some(AreaId(11));
        let state = |quest: u32| QuestState::ALL[number / 5_usize.pow(quest - 1) % 5];
        login.quests = (1..4).map(|quest| (QuestId(quest), state(quest))).collect();
        login
    })
}

fn with_every_trait(login: Login) -> impl Iterator<Item = Login> {
    (0..24).map(move |number| {
        let mut login = login.clone();
        login
            .auras
            .extend((number & 1 != 0).then_some(SpellId(500)));
        (login.race, login.gender, login.level) = (
            Some(1 + (number >> 1 & 1)),
            Some(number >> 2 & 1),
            Some(9 + (number >> 3)),
        );
        login
    })
}

fn session(realm: &Arc<Realm>, login: &Login) -> Session {
    Session::login(realm.clone(), Arc::new(NoGround), login, Scope::Nothing)
        .unwrap()
        .0
}

#[test]
fn a_gate_is_reported_exactly_when_no_state_changes_it() {
    let mut reported = 0;
    for (seed, rules) in (0..80).zip([Rules::Firelands, Rules::Trinity].into_iter().cycle()) {
        let mut world = random_gates(&mut Rng::with_seed(seed), rules, true);
        world += "INSERT INTO spelleffect_dbc VALUES (1, 500, 6, 4, 0, 0, 0);";
        let mut bench = Bench::world(rules, &world);
        let realm = bench.0.session().realm().clone();
        let mut outcomes = BTreeSet::new();
        for login in quest_states().flat_map(with_every_trait) {
            let session = session(&realm, &login);
            outcomes.extend(
                session
                    .phasing()
                    .area_checks()
                    .iter()
                    .map(|check| (check.phase.0, check.truth().is_yes())),
            );
        }
        for (code, lacking) in [
            (Code::ConditionAlwaysTrue, false),
            (Code::ConditionNeverTrue, true),
        ] {
            let is_gated = |phase: &u32| {
                !realm
                    .conditions(Gated::Phase(AreaId(11), PhaseId(*phase)))
                    .is_empty()
            };
            let expected: Vec<u32> = PHASES
                .filter(is_gated)
                .filter(|&phase| !outcomes.contains(&(phase, lacking)))
                .collect();
            let errors = bench
                .findings(code)
                .into_iter()
                .filter(|finding| finding.severity == Severity::Error);
            let found: Vec<u32> = errors.filter_map(|finding| finding.subject.phase).collect();
            assert_eq!(found, expected, "seed {seed}, {rules}, {code}:\n{world}");
            reported += found.len();
        }
    }
    assert!(reported > 10, "{reported}");
}

#[test]
fn a_giver_or_ender_is_reported_exactly_when_no_state_of_the_chain_shows_it() {
    let mut reported = 0;
    for (seed, rules) in (0..200).zip([Rules::Firelands, Rules::Trinity].into_iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let mut world = random_gates(&mut rng, rules, false);
        for quest in 1..4 {
            let (entry, phase) = (99 + quest, [0, 169, 170, 171, 172][rng.usize(..5)]);
            world += &format!("INSERT INTO creature (guid, id, zoneId, areaId, PhaseId) VALUES ({quest}, {entry}, 11, 11, {phase});
                INSERT INTO creature_queststarter VALUES ({entry}, {quest});
                INSERT INTO creature_questender VALUES ({entry}, {quest});");
        }
        let mut bench = Bench::world(rules, &world);
        let realm = bench.0.session().realm().clone();
        let is_in_order = |login: &Login| {
            login.quests[&QuestId(2)] == QuestState::None
                || login.quests[&QuestId(1)] == QuestState::Rewarded
        };
        let sessions: Vec<Session> = quest_states()
            .filter(is_in_order)
            .map(|login| session(&realm, &login))
            .collect();
        for code in [Code::QuestGiverHidden, Code::QuestEnderHidden] {
            let serves = |session: &Session, quest| {
                let is_needed = match code {
                    Code::QuestGiverHidden => realm
                        .obstacles(
                            QuestId(quest),
                            session.player(),
                            session.phasing().holding(),
                        )
                        .is_empty(),
                    _ => session.player().quest(QuestId(quest)) == QuestState::Complete,
                };
                is_needed
                    && session.judge(SpawnId::creature(quest)).unwrap().verdict == Verdict::Visible
            };
            let expected: Vec<u32> = (1..4)
                .filter(|&quest| !sessions.iter().any(|session| serves(session, quest)))
                .collect();
            let found: BTreeSet<u32> = bench
                .findings(code)
                .iter()
                .filter_map(|finding| finding.subject.quest)
                .collect();
            assert_eq!(
                Vec::from_iter(found),
                expected,
                "seed {seed}, {rules}, {code}:\n{world}"
            );
            reported += expected.len();
        }
    }
    assert!(reported > 100, "{reported}");
}
