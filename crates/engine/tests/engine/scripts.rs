//! Summons, timed auras, facts and spawns that scripts change, as the page asks for them.

use std::sync::Arc;

use phasescope_analysis::Subject;
use phasescope_core::{Fact, Session, SpawnKind, Verdict};
use phasescope_engine::api::{Contents, LineKind, SeenBy, Target, Update};
use phasescope_engine::{Bookmark, Engine, Loading, Project, Scenario, question};
use phasescope_files::Source;

use crate::requests::{DEMO, ask, run};

const SHADE: u32 = Session::FIRST_SUMMON;
const CALL: &str = "gossip 2 9001 0";

/// The demo, with more rows.
fn engine_with(sql: &str) -> Engine {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("more.sql");
    std::fs::write(&path, sql).unwrap();
    let sources = [
        vec![phasescope_demo::source()],
        Source::open(&path).unwrap(),
    ]
    .concat();
    let project = Loading::new(sources, &Project::default()).finish();
    assert_eq!(project.loaded.report.warnings().count(), 0);
    Engine::new(Arc::new(project))
}

fn at_the_stones() -> (Engine, Update) {
    let mut engine = Engine::new(DEMO.clone());
    let update = run(&mut engine, "warp Whispering");
    (engine, update)
}

/// The verdict of each marker that a creature has on the map.
fn drawn(engine: &mut Engine, update: &Update, guid: u32) -> Vec<Verdict> {
    let contents: Contents = ask(engine, question::Contents);
    assert_eq!(contents.revision, update.view.revision);
    assert_eq!(contents.cohorts.len(), update.view.verdicts.len());
    let cohorts = contents.cohorts.iter().zip(&update.view.verdicts);
    cohorts
        .filter(|(cohort, _)| {
            cohort.kind == SpawnKind::Creature
                && cohort.markers.iter().any(|marker| marker.0 == guid)
        })
        .map(|(_, &verdict)| verdict)
        .collect()
}

#[test]
fn a_summon_is_drawn_counted_found_and_explained_until_it_leaves() {
    let (mut engine, before) = at_the_stones();
    let ilse = ask(&mut engine, question::Inspect(Subject::Creature(2)));
    assert_eq!(
        ilse.actions[0].label,
        "“Call the one who raised these stones.”"
    );
    let called = run(&mut engine, &ilse.actions[0].command.to_string());
    assert_ne!(called.view.revision, before.view.revision);
    assert_eq!(drawn(&mut engine, &called, SHADE), [Verdict::Visible]);
    assert_eq!(
        called.view.creatures.visible,
        before.view.creatures.visible + 1
    );

    let hits = ask(&mut engine, question::Search("shade of wren".into()));
    assert_eq!(hits[0].target, Target::Inspect(Subject::Creature(SHADE)));
    let shade = ask(&mut engine, question::Inspect(Subject::Creature(SHADE)));
    assert_eq!(shade.title, "Shade of Wren");
    assert_eq!(shade.headline.as_ref().unwrap().label, "Visible");
    assert_eq!(shade.sections[0].items[0].rows[0].table, "smart_scripts");

    let talk = run(&mut engine, &format!("talk {SHADE}"));
    let offer = "Shade of Wren (4000000001) offers By Borrowed Light (9014), and takes in nothing";
    assert_eq!(talk.log[0].lines[0].text.text, offer);

    assert_eq!(talk.view.player.next_moment, Some(120_000));
    let gone = run(&mut engine, "wait 120");
    assert_eq!(drawn(&mut engine, &gone, SHADE), []);
    assert_eq!(gone.view.creatures, before.view.creatures);
    assert!(
        engine
            .ask(question::Inspect(Subject::Creature(SHADE)))
            .is_err()
    );
    let replayed = ask(&mut engine, question::Replay(gone.saved));
    assert_eq!(replayed.log[3].lines[0].text.text, offer);
}

#[test]
fn a_spawn_that_a_script_hides_leaves_its_cohort() {
    let mut engine = engine_with(
        "INSERT INTO smart_scripts (entryorguid, id, event_type, action_type, action_param1, target_type) VALUES (9006, 1, 64, 47, 0, 1);",
    );
    let before = run(&mut engine, "warp Whispering");
    let after = run(&mut engine, "talk 2");
    assert_eq!(drawn(&mut engine, &after, 2), [Verdict::Hidden]);
    assert_eq!(drawn(&mut engine, &after, 3), [Verdict::Visible]);
    assert_eq!(
        after.view.creatures.hidden,
        before.view.creatures.hidden + 1
    );
    let see = ask(&mut engine, question::See(after.saved.clone()));
    assert!(see.creatures.hidden.contains(&2) && !see.creatures.visible.contains(&2));

    let mut only = |own: &Update, other: &Update, side| {
        ask(&mut engine, question::Replay(own.saved.clone()));
        let comparison = ask(&mut engine, question::Compare(other.saved.clone()));
        Vec::from_iter(comparison.spawns(side).map(|spawn| spawn.guid))
    };
    assert_eq!(only(&after, &before, SeenBy::OnlyB), [2]);
    assert_eq!(only(&before, &after, SeenBy::OnlyA), [2]);
}

#[test]
fn summons_are_compared_by_what_made_them() {
    let (mut engine, alone) = at_the_stones();
    let first = run(&mut engine, CALL).saved;
    let second = run(&mut engine, &format!("wait 120\n{CALL}")).saved;
    let same = ask(&mut engine, question::Compare(first));
    assert!(same.a.only.is_empty() && same.b.only.is_empty());
    ask(&mut engine, question::Replay(alone.saved));
    let other = ask(&mut engine, question::Compare(second));
    assert_eq!(
        other.b.only[0].label,
        "Shade of Wren (entry 9025), summoned"
    );
}

#[test]
fn the_lantern_is_offered_where_it_reveals_something_and_burns_for_30_seconds() {
    let (mut engine, start) = at_the_stones();
    let facts = |update: &Update| {
        let facts = update.view.player.facts.iter();
        Vec::from_iter(facts.map(|view| (view.fact, view.value, view.is_usable)))
    };
    assert_eq!(facts(&start), [(Fact::Item(9001), None, true)]);
    assert_eq!(facts(&run(&mut engine, "map 902")), []);
    let taken = run(&mut engine, "warp Whispering\nquest 9014 taken");
    assert_eq!(facts(&taken)[0], (Fact::Item(9001), Some(1), true));

    let lit = run(&mut engine, "use item 9001\nwait 29");
    assert_eq!(lit.view.player.auras[0].time_left, Some(1000));
    assert_eq!(drawn(&mut engine, &lit, 73), [Verdict::Visible]);
    let out = run(&mut engine, "wait 1");
    assert_eq!(drawn(&mut engine, &out, 73), [Verdict::Hidden]);
}

#[test]
fn a_fact_that_a_row_reads_is_offered_and_leaves_an_offer_open_until_it_is_set() {
    let mut engine = engine_with(
        "INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1, ConditionValue2)
         VALUES (19, 0, 9011, 7, 171, 50), (26, 176, 9003, 5, 72, 128);",
    );
    let mut asks_reputation = |place| {
        let facts = run(&mut engine, place).view.player.facts;
        facts.iter().any(|view| view.fact == Fact::Reputation(72))
    };
    assert_eq!(
        ["warp Millfield", "warp Whispering"].map(&mut asks_reputation),
        [true, false]
    );
    let open = &run(&mut engine, "talk 2").log[0].lines[1];
    assert_eq!(open.kind, LineKind::Doubt);
    assert!(
        open.text
            .text
            .ends_with("offers What the Stones Remember (9011)")
    );
    assert_eq!(
        run(&mut engine, "set skill 171 50\ntalk 2").log[1]
            .lines
            .len(),
        1
    );
}

#[test]
fn scenarios_and_links_carry_facts_and_expect_summons() {
    let text = r#"
        version = 1
        login = { warp = "Whispering", facts = { "item 9001" = 2, wintergrasp = "horde", dead = false } }
        [[step]]
        do = ["gossip 2 9001 0", "talk 4000000001", "use item 9001", "wait 10", "set skill 171 5"]
        expect = { offers = [9014], may_offer = [], auras = [9002], creatures.visible = [73, 4000000001] }"#;
    let mut engine = Engine::new(DEMO.clone());
    let mut check = |text: &str| {
        let scenario = Scenario::read("test.toml", text.as_bytes()).unwrap();
        let outcome = scenario
            .start(&DEMO)
            .finish(&mut engine, |_| Ok(()))
            .unwrap();
        assert_eq!(outcome.failures, []);
        ask(&mut engine, question::Replay(outcome.saved.clone()));
        let written = Scenario::of_session(&engine, String::new()).unwrap();
        (outcome.saved, written.to_toml().unwrap())
    };
    let (saved, written) = check(text);
    assert_eq!(saved.login.facts[&Fact::Wintergrasp], 67);
    assert!(written.contains("4000000001]"), "{written}");
    assert_eq!(check(&written).0.login, saved.login);

    let link = Bookmark::<()>::new(saved);
    assert_eq!(Bookmark::from_fragment(&link.to_fragment()), Ok(Some(link)));
    let wrong = Scenario::read("test.toml", text.replace("horde", "murlocs").as_bytes());
    assert_eq!(
        wrong.err().unwrap().message,
        "test.toml:3: `murlocs` is not a value of `wintergrasp`; use alliance, horde"
    );
}

#[test]
fn being_dead_is_offered_where_only_ghosts_see_someone() {
    let mut engine =
        engine_with("UPDATE creature_template SET npcflag = 16384 WHERE entry = 9004;");
    let mut dead = |command| {
        let facts = run(&mut engine, command).view.player.facts;
        facts
            .iter()
            .find(|view| view.fact == Fact::Dead)
            .map(|view| view.value)
    };
    assert_eq!(
        ["warp Wrenhaven", "map 902", ".die"].map(&mut dead),
        [None, Some(Some(0)), Some(Some(1))]
    );
}

#[test]
fn a_summon_that_is_left_to_chance_is_not_announced_as_certain() {
    let mut engine = engine_with("UPDATE smart_scripts SET event_chance = 50;");
    let called = run(&mut engine, &format!("warp Whispering\n{CALL}"));
    assert!(
        called.log[1].lines[0]
            .text
            .text
            .contains("may have been summoned")
    );
    assert_eq!(drawn(&mut engine, &called, SHADE), [Verdict::Undetermined]);
}
