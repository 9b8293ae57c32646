//! A player's phases: from areas, conditions and auras, at login and over time.

use std::sync::Arc;

use phasescope_core::world::{Effect, Spell, SpellArea};
use phasescope_core::{
    AreaId, Aura, Holding, MapId, Options, PhaseId, Phasing, Player, QuestState, Realm, Rules,
    SpellId,
};
use serde_json::{Value, json};

use crate::fixture::{self, made};
use crate::read::{cases, jsonl, parse, tsv};

/// Asserts each of the state's fields that `recorded` has.
fn assert_state(phasing: &Phasing, recorded: &Value, case: &Value) {
    let state = json!({
        "flags": phasing.shift().flags,
        "phases": phasing.shift().ids().collect::<Vec<_>>(),
        "suppressed": phasing.suppressed(),
        "visible_maps": phasing.visible_maps(),
        "ui_maps": phasing.ui_maps(),
    });
    assert!(recorded.get("phases").is_some());
    for (field, value) in state
        .as_object()
        .unwrap()
        .iter()
        .filter(|(field, _)| recorded.get(field).is_some())
    {
        assert_eq!(value, &recorded[field], "{field} of {recorded} in {case}");
    }
}

#[test]
fn area_hints_resolve_as_recorded() {
    let Some(lines) = jsonl("firelands_area_hint.jsonl") else {
        return;
    };
    for line in lines {
        let realm = fixture::realm(&fixture::world(&line), Rules::Firelands);
        for (map, hint, resolved) in cases(&line["cases"]).map(parse::<(MapId, AreaId, AreaId)>) {
            assert_eq!(
                realm.resolve_hint(map, hint),
                resolved,
                "map {map}, hint {hint} in {line}"
            );
        }
    }
}

#[test]
fn areas_grant_the_recorded_phases() {
    let Some(lines) = jsonl("area_resolution.jsonl") else {
        return;
    };
    for line in lines {
        let world = fixture::world(&line);
        let (firelands, trinity) = (
            fixture::realm(&world, Rules::Firelands),
            fixture::realm(&world, Rules::Trinity),
        );
        for case in cases(&line["cases"]) {
            let player = fixture::player(&case["player"]);
            let phasing = Phasing::login(&firelands, &player);
            assert_state(&phasing, &case["firelands"], &line);
            let mut granted: Vec<PhaseId> = Vec::new();
            for check in phasing
                .area_checks()
                .iter()
                .filter(|check| check.truth().is_yes())
            {
                granted.extend((!granted.contains(&check.phase)).then_some(check.phase));
            }
            assert_eq!(json!(granted), case["firelands"]["area_phases"], "{line}");

            // The server hangs on a cycle, so nothing is recorded. Ours must still end.
            let phasing = Phasing::login(&trinity, &player);
            if !case["trinity"].is_null() {
                assert_state(&phasing, &case["trinity"], &line);
            }
        }
    }
}

#[test]
fn conditions_pass_as_recorded() {
    let Some(lines) = jsonl("conditions.jsonl") else {
        return;
    };
    for line in lines {
        let (mut world, player) = (fixture::world(&line), fixture::player(&line["player"]));
        let area = player.area.unwrap().0;
        world.phase_areas = vec![fixture::phase_area(area, 170)];
        for [
            source,
            else_group,
            kind,
            target,
            first,
            second,
            third,
            negative,
        ] in parse::<Vec<[i64; 8]>>(&line["rows"])
        {
            let (group, entry) = if source == 26 {
                (170, area.into())
            } else {
                (0, 0)
            };
            world.conditions.push(fixture::condition([
                source, group, entry, else_group, kind, target, first, second, third, negative,
            ]));
        }
        for rules in [Rules::Firelands, Rules::Trinity] {
            let granted =
                Phasing::login(&fixture::realm(&world, rules), &player).area_checks()[0].truth();
            assert_eq!(
                granted,
                parse::<bool>(&line[rules.name()]).into(),
                "{rules}: {line}"
            );
        }
    }
}

#[test]
fn auras_build_the_recorded_shift() {
    let Some(lines) = jsonl("player_build.jsonl") else {
        return;
    };
    for line in lines {
        let mut world = fixture::world(&Value::Null);
        world.phase_areas = parse::<Vec<u32>>(&line["area_phases"])
            .into_iter()
            .map(|phase| fixture::phase_area(20, phase))
            .collect();
        let mut player = made(|player: &mut Player| player.area = Some(AreaId(20)));
        for (id, effects) in (1000..).map(SpellId).zip(line["auras"].as_array().unwrap()) {
            world.spells.insert(id, fixture::spell(effects));
            player.auras.push(Aura::given(id));
        }
        for rules in [Rules::Firelands, Rules::Trinity] {
            assert_state(
                &Phasing::login(&fixture::realm(&world, rules), &player),
                &line[rules.name()],
                &line,
            );
        }
    }
}

#[test]
fn firelands_as_shipped_misreads_effects_as_recorded() {
    let Some(rows) = tsv("firelands_spell_loader.tsv") else {
        return;
    };
    for row in rows {
        let number = |column| row.get::<i64>(column) as i32;
        let effect = made(|effect: &mut Effect| {
            (effect.effect, effect.aura) = (row.get("f1_effect"), row.get("f3_aura"));
            (effect.misc, effect.misread_misc) =
                (["f12", "f13"].map(number), ["f16", "f17_bits"].map(number));
        });
        let mut world = fixture::world(&Value::Null);
        world.spells.insert(
            SpellId(1),
            made(|spell: &mut Spell| spell.effects.push(effect)),
        );
        let realm = Realm::new(
            Arc::new(world),
            made(|options: &mut Options| options.as_shipped = true),
        );
        let player = made(|player: &mut Player| player.auras.push(Aura::given(SpellId(1))));
        assert_eq!(
            Phasing::login(&realm, &player).shift(),
            &row.shift("flags", "phases"),
            "{row:?}"
        );
    }
}

#[test]
fn trinity_remembers_history_as_recorded() {
    let Some(lines) = jsonl("trinity_sequences.jsonl") else {
        return;
    };
    for line in lines {
        let realm = fixture::realm(&fixture::world(&line), Rules::Trinity);
        let (mut player, mut phasing) = (fixture::player(&line["player"]), Phasing::default());
        for step in cases(&line["steps"]) {
            take_step(&realm, &mut player, &mut phasing, &step["do"]);
            assert_state(&phasing, step, &line);
        }
    }
}

fn take_step(realm: &Realm, player: &mut Player, phasing: &mut Phasing, step: &Value) {
    match step[0].as_str().unwrap() {
        "login" => *phasing = Phasing::login(realm, player),
        "area" => {
            (player.area, player.zone) = (parse(&step[1]), parse(&step[2]));
            phasing.area_changed(realm, player);
        }
        "quest" => {
            player.set_quest(
                parse(&step[1]),
                QuestState::from_status(parse(&step[2])).unwrap(),
            );
            phasing.conditions_changed(realm, player);
        }
        "aura" => {
            let (spell, on) = (parse(&step[1]), step[2] == 1);
            player.auras.retain(|aura| aura.spell != spell);
            player.auras.extend(on.then(|| Aura::given(spell)));
            phasing.aura_changed(realm, player, spell, on);
        }
        other => panic!("unknown step {other}"),
    }
}

#[test]
fn spell_area_rows_fit_as_recorded() {
    let Some(lines) = jsonl("trinity_spell_area.jsonl") else {
        return;
    };
    for line in lines {
        let realm = fixture::realm(&fixture::world(&line), Rules::Trinity);
        let row = made(|row: &mut SpellArea| {
            (
                row.area,
                row.quest_start,
                row.quest_start_status,
                row.quest_end,
                row.quest_end_status,
                row.aura_spell,
                row.race_mask,
                row.gender,
            ) = parse(&line["row"]);
        });
        let fit = realm.fit(&row, &fixture::player(&line["player"]), Holding::default());
        assert_eq!(fit.truth, parse::<bool>(&line["fits"]).into(), "{line}");
    }
}
