//! Lint on seeded small worlds, against a session in every state that a player can have.

use std::collections::BTreeSet;
use std::sync::Arc;

use phasescope_core::{
    AreaId, Gated, Login, NoGround, PhaseId, QuestId, QuestState, Realm, Rules, Scope, Session,
    SpawnId, SpellId, Verdict, flag,
};
use phasescope_engine::api::{Code, Severity};
use testkit::Rng;

use super::{Bench, gate, uses_masks};

const PHASES: std::ops::Range<u32> = 169..173;
const PHASE_SPELLS: std::ops::Range<u32> = 600..603;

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
    if uses_masks(rules) {
        return String::new();
    }
    let list = |phase| {
        let rows: Vec<_> = (0..rng.usize(1..5))
            .map(|_| random_row(rng, rules, has_traits))
            .collect();
        format!("INSERT INTO phase_area VALUES (11, {phase});")
            + &gate(11, phase, &rows).replace("INSERT", "REPLACE")
    };
    PHASES.map(list).collect()
}

/// Phase spells, each with one or two `spell_area` rows that read quests 1 to 3.
fn random_area_spells(rng: &mut Rng, rules: Rules) -> String {
    let mut sql = String::new();
    for spell in PHASE_SPELLS {
        sql += &if uses_masks(rules) {
            let mask = rng.u32(1..16);
            format!("INSERT INTO spell_dbc VALUES ({spell}, '', 6, 261, {mask});\n")
        } else {
            let phase = rng.u32(PHASES);
            format!(
                "INSERT INTO spelleffect_dbc VALUES ({spell}, {spell}, 6, 261, 0, 0, {phase});\n"
            )
        };
        for _ in 0..rng.u8(1..3) {
            let [start, end] = [rng.u32(..4), rng.u32(..4)];
            let [from, until] = [(); 2].map(|()| [1, 2, 8, 11, 64, 66, 74][rng.usize(..7)]);
            sql += &format!(
                "REPLACE INTO spell_area (spell, area, quest_start, quest_start_status, quest_end, quest_end_status)
                VALUES ({spell}, 11, {start}, {from}, {end}, {until});\n"
            );
        }
    }
    sql
}

/// For each of quests 1 to 3, a creature with that guid who gives it and takes it in.
fn random_givers(rng: &mut Rng, rules: Rules) -> String {
    let mut sql = String::new();
    if !uses_masks(rules) {
        sql += "ALTER TABLE creature ADD phaseUseFlags int NOT NULL DEFAULT 0;\n";
    }
    for quest in 1..4 {
        let entry = 99 + quest;
        let (columns, values) = if uses_masks(rules) {
            (
                "id1, phaseMask",
                [1, 1, 2, 3, 4, 6, 8][rng.usize(..7)].to_string(),
            )
        } else {
            let phase = [0, 169, 170, 171, 172][rng.usize(..5)];
            let use_flags = [0, 0, 2][rng.usize(..3)];
            (
                "id, PhaseId, phaseUseFlags",
                format!("{phase}, {use_flags}"),
            )
        };
        sql += &format!(
            "INSERT INTO creature (guid, zoneId, areaId, {columns}) VALUES ({quest}, 11, 11, {entry}, {values});
            INSERT INTO creature_queststarter VALUES ({entry}, {quest});
            INSERT INTO creature_questender VALUES ({entry}, {quest});\n"
        );
    }
    sql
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
    let with_phase_area = Rules::ALL
        .iter()
        .copied()
        .filter(|&rules| !uses_masks(rules));
    let mut reported = 0;
    for (seed, rules) in (0..120).zip(with_phase_area.cycle()) {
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
fn a_spell_area_row_is_reported_exactly_when_it_fits_in_no_state() {
    let (mut reported, mut fitting) = (0, 0);
    for (seed, &rules) in (0..240).zip(Rules::ALL.iter().cycle()) {
        let world = random_area_spells(&mut Rng::with_seed(seed), rules);
        let mut bench = Bench::world(rules, &world);
        let realm = bench.0.session().realm().clone();
        let sessions: Vec<Session> = quest_states()
            .map(|login| session(&realm, &login))
            .collect();
        let mut expected = Vec::new();
        for row in realm
            .all_spell_rows()
            .map(|row| &realm.world().spell_areas[row])
        {
            let fits = |session: &Session| {
                realm
                    .fit(row, session.player(), session.phasing().holding())
                    .truth
                    .is_yes()
            };
            if sessions.iter().any(fits) {
                fitting += 1;
            } else {
                expected.push(row.spell.0);
            }
        }
        let findings = bench.findings(Code::ConditionNeverTrue);
        let mut found: Vec<u32> = findings
            .iter()
            .filter_map(|finding| finding.subject.spell)
            .collect();
        found.sort_unstable();
        assert_eq!(found, expected, "seed {seed}, {rules}:\n{world}");
        reported += found.len();
    }
    assert!(reported > 20 && fitting > 20, "{reported}, {fitting}");
}

/// How many givers and enders of one kind were reported, and how many were not.
#[derive(Debug, Default)]
struct Outcomes([usize; 2]);

impl Outcomes {
    fn count(&mut self, is_reported: bool) {
        self.0[usize::from(!is_reported)] += 1;
    }

    fn has_both(&self) -> bool {
        self.0.iter().all(|&count| count > 10)
    }
}

#[test]
fn a_giver_or_ender_is_reported_exactly_when_no_state_of_the_chain_shows_it() {
    let (mut inverse, mut by_spell) = (Outcomes::default(), Outcomes::default());
    for &rules in Rules::ALL {
        let mut all = Outcomes::default();
        for seed in 0..100 {
            check_givers(seed, rules, [&mut all, &mut inverse, &mut by_spell]);
        }
        assert!(all.has_both(), "{rules}: {all:?}");
    }
    assert!(
        inverse.has_both() && by_spell.has_both(),
        "{inverse:?}, {by_spell:?}"
    );
}

fn check_givers(seed: u64, rules: Rules, [all, inverse, by_spell]: [&mut Outcomes; 3]) {
    let rng = &mut Rng::with_seed(seed);
    let mut world = random_givers(rng, rules);
    // With few rows, a place can be without any phase.
    if rng.u8(..4) > 0 {
        world += &random_gates(rng, rules, false);
    }
    if rng.u8(..4) > 0 {
        world += &random_area_spells(rng, rules);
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
        for quest in 1..4 {
            let spawn = realm.spawn(SpawnId::creature(quest)).unwrap();
            let shift = realm.profile(spawn).shift.unwrap();
            let grants_its_phase = |spell| {
                let mut effects = realm.phase_effects(SpellId(spell));
                effects.any(|(_, effect)| effect.phases().iter().any(|&phase| shift.holds(phase)))
            };
            let is_reported = expected.contains(&quest);
            all.count(is_reported);
            if shift.has_flag(flag::INVERSE) {
                inverse.count(is_reported);
            }
            if PHASE_SPELLS.into_iter().any(grants_its_phase) {
                by_spell.count(is_reported);
            }
        }
    }
}
