//! Changed scripts and spells that could bear on sight. Diff does not play them, and says so.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_core::unstable::{Action, Clause, Cue, Deed, TIMED_LIST, TRIGGER_SCRIPT};
use phasescope_core::world::{Effect, Origin, Quest, SmartScript, Spell};
use phasescope_core::{Gated, QuestId, Realm, SpellId, Test};

use super::{Note, Versions};
use crate::sources::cast_or_removed_by;
use crate::{Node, Subject, Text, counted, text, words};

/// How far casts, lists and messages between scripts are followed. What lies further may matter.
const MAX_DEPTH: usize = 6;

/// A source type and an owner.
type ScriptId = (u32, i64);

pub(super) fn untold(versions: Versions) -> Vec<Note> {
    let realms = versions.map(|reach| &*reach.realm);
    let realm = realms[1];
    let (mut scripts, mut spells, mut lists) =
        (changed_scripts(realms), changed_spells(realms), Vec::new());
    let mut unplayed = Vec::new();
    for gated in changed_lists(realms) {
        match gated {
            Gated::Script(kind, owner, _) => _ = scripts.insert((kind, owner.into())),
            Gated::Cast(spell) | Gated::SpellTarget(spell, _) | Gated::Click(_, spell) => {
                _ = spells.insert(spell)
            }
            Gated::GossipOption(menu, option)
                if realms.iter().any(|realm| option_bears(realm, menu, option)) =>
            {
                lists.push(gated)
            }
            Gated::Hello(_) => lists.push(gated),
            Gated::SpawnGroup(_) | Gated::PlacedTrigger(..) | Gated::PlayerCondition(_) => {
                unplayed.push(gated)
            }
            Gated::Reference(_) if gates_a_group(realm, gated) => unplayed.push(gated),
            // The others are compared where they apply.
            _ => {}
        }
    }
    scripts.retain(|&script| {
        realms
            .iter()
            .any(|realm| script_bears(realm, script, MAX_DEPTH))
    });
    spells.retain(|&spell| {
        realms
            .iter()
            .any(|realm| spell_bears(realm, spell, MAX_DEPTH))
    });

    let mut notes = Vec::new();
    if !scripts.is_empty() {
        let node = |&script: &ScriptId| {
            let realm = realms[usize::from(!realms[1].script(script.0, script.1).is_empty())];
            let rows = realm
                .script(script.0, script.1)
                .iter()
                .map(|&row| realm.smart_rows()[row].origin);
            Node::fact(script_name(realm, script)).citing(realm, rows.take(1))
        };
        let nodes: Vec<Node> = scripts.iter().map(node).collect();
        let names = Text::list(realm, nodes.iter().map(|node| &node.text), "and");
        notes.push(Note::new(text!(realm; "The patch changes ", counted(scripts.len(), "script"), " that can phase, summon, hide or teleport: ", names, ". Diff does not talk, click or fight; `how` and `see --do` do."), nodes));
    }
    if !spells.is_empty() {
        let nodes = spells.iter().map(|spell| Node::fact(text!(realm; spell)));
        notes.push(Note::new(text!(realm; "The patch changes what ", Text::list(realm, &spells, "and"), " does, or when it can be cast. Diff follows only what areas and quests cast, and only when they do."), nodes));
    }
    if !lists.is_empty() {
        let names = || lists.iter().map(|&gated| words::gated(realm, gated));
        notes.push(Note::new(text!(realm; "The patch changes the conditions of ", Text::list(realm, names(), "and"), ", behind which a script can change what players see."), names().map(Node::fact)));
    }
    if !unplayed.is_empty() {
        let names = || unplayed.iter().map(|&gated| words::gated(realm, gated));
        notes.push(Note::new(text!(realm; "The patch changes the conditions of ", Text::list(realm, names(), "and"), ", which diff does not play."), names().map(Node::fact)));
    }
    let [old, new] = realms.map(|realm| &realm.world().quests);
    let is_flipped = |(id, own): &(&QuestId, &Quest)| {
        old.get(id)
            .is_some_and(|old| old.refreshes_phases != own.refreshes_phases)
    };
    let flipped = Vec::from_iter(new.iter().filter(is_flipped).map(|(&id, _)| id));
    if realm.behaviour().rechecks_on_request && !flipped.is_empty() {
        let nodes = flipped.iter().map(|quest| Node::fact(text!(realm; quest)));
        notes.push(Note::new(text!(realm; "The patch changes whether ", Text::list(realm, &flipped, "and"), " has the server look at phases again. Diff compares players who have just logged in."), nodes));
    }
    let auras = realms.map(|realm| {
        let placed = realm
            .world()
            .extras
            .placed_triggers
            .values()
            .filter(|placed| placed.aura.is_some());
        Vec::from_iter(placed.map(|placed| {
            (
                placed.trigger.map,
                realm.volume(&placed.trigger),
                placed.trigger.phase,
                placed.template,
            )
        }))
    });
    if auras[0] != auras[1] {
        notes.push(Note::new("The patch changes where a trigger of the server's gives an aura. Diff does not walk there.", []));
    }
    notes
}

fn gates_a_group(realm: &Realm, gated: Gated) -> bool {
    let mut provisos = realm.world().extras.provisos.values().flatten();
    provisos.any(|(proviso, _)| proviso.clause == Clause::MapList(gated))
}

fn script_name(realm: &Realm, (source_type, owner): ScriptId) -> Text {
    let number = owner.unsigned_abs() as u32;
    let subject = match (source_type, owner < 0) {
        (0, false) => Subject::CreatureEntry(number),
        (0, true) => Subject::Creature(number),
        (1, false) => Subject::GameobjectEntry(number),
        (1, true) => Subject::Gameobject(number),
        (TRIGGER_SCRIPT, _) => phasescope_core::TriggerId(number).into(),
        (TIMED_LIST, _) => return text!(realm; "timed list ", number),
        _ => return text!(realm; "script ", number),
    };
    text!(realm; subject)
}

/// The keys whose values differ, once `plain` has taken out where they came from.
fn differing<Key: Ord + Copy, Value: PartialEq, Plain: PartialEq>(
    [old, new]: [&BTreeMap<Key, Value>; 2],
    plain: impl Fn(&Value) -> Plain,
) -> BTreeSet<Key> {
    let differs = |key: &Key| match (old.get(key), new.get(key)) {
        (Some(old), Some(new)) => old != new && plain(old) != plain(new),
        _ => true,
    };
    if old == new {
        return BTreeSet::new();
    }
    old.keys()
        .chain(new.keys())
        .copied()
        .filter(differs)
        .collect()
}

fn changed_scripts(realms: [&Realm; 2]) -> BTreeSet<ScriptId> {
    if realms[0].smart_rows() == realms[1].smart_rows() {
        return BTreeSet::new();
    }
    let scripts = realms.map(|realm| {
        let mut scripts: BTreeMap<ScriptId, Vec<&SmartScript>> = BTreeMap::new();
        realm.smart_rows().iter().for_each(|row| {
            scripts
                .entry((row.source_type, row.owner))
                .or_default()
                .push(row)
        });
        scripts
    });
    let plain = |&row: &&SmartScript| {
        let mut row = row.clone();
        row.origin = Origin::default();
        row
    };
    differing(scripts.each_ref(), |rows| {
        Vec::from_iter(rows.iter().map(plain))
    })
}

fn changed_spells(realms: [&Realm; 2]) -> BTreeSet<SpellId> {
    let plain = |spell: &Spell| {
        let (mut effects, mut traits) = (spell.effects.clone(), spell.traits);
        effects
            .iter_mut()
            .for_each(|effect| effect.origin = Origin::default());
        traits
            .iter_mut()
            .for_each(|traits| traits.origin = Origin::default());
        (effects, traits)
    };
    let mut spells = differing(realms.map(|realm| &realm.world().spells), plain);
    spells.extend(differing(
        realms.map(|realm| &realm.world().disabled_spells),
        |row| (row.flags, row.maps.clone(), row.areas.clone()),
    ));
    spells.extend(
        differing(
            realms.map(|realm| &realm.world().spell_targets),
            |&target| target,
        )
        .into_iter()
        .map(|key| key.0),
    );
    let [old, new] = realms.map(|realm| {
        let world = realm.world();
        let links = world.linked_spells.iter().map(|row| {
            (
                row.effect.unsigned_abs(),
                [row.trigger.into(), row.effect.into(), row.kind.into()],
            )
        });
        let clicks = world.spell_clicks.iter().map(|row| {
            (
                row.spell.0,
                [row.entry.into(), row.flags.into(), i64::from(row.user_type)],
            )
        });
        let quests = world.quests.iter().flat_map(|(id, row)| {
            [
                (row.accept_spell.0, [id.0.into(), 0, -1]),
                (row.reward_spell.0, [id.0.into(), 1, -1]),
            ]
        });
        let items = world.items.iter().flat_map(|(&id, row)| {
            row.spells
                .iter()
                .map(move |&(spell, how)| (spell.0, [id.into(), how.into(), -2]))
        });
        let allowed = world.spell_areas.iter().filter(|row| !row.autocast);
        let allowed = allowed.map(|row| {
            (
                row.spell.0,
                [
                    row.area.0.into(),
                    i64::from(row.quest_start.0) << 32 | i64::from(row.quest_end.0),
                    -3,
                ],
            )
        });
        links
            .chain(clicks)
            .chain(quests)
            .chain(items)
            .chain(allowed)
            .filter(|cast| cast.0 != 0)
            .collect::<BTreeSet<(u32, [i64; 3])>>()
    });
    spells.extend(old.symmetric_difference(&new).map(|cast| SpellId(cast.0)));
    spells
}

fn changed_lists(realms: [&Realm; 2]) -> BTreeSet<Gated> {
    if realms[0].world().conditions == realms[1].world().conditions {
        return BTreeSet::new();
    }
    let lists = realms.map(|realm| {
        let plain = |gated, rows: &[usize]| {
            let rows = rows.iter().map(|&row| &realm.world().conditions[row]);
            let own: Vec<_> = rows
                .map(|row| (row.else_group, row.kind, row.values, row.negative))
                .collect();
            // With those of the lists that it refers to.
            let tests: Vec<Test> = realm.tests(gated);
            (gated, (own, tests))
        };
        realm
            .condition_lists()
            .map(|(gated, rows)| plain(gated, rows))
            .collect::<BTreeMap<_, _>>()
    });
    differing(lists.each_ref(), Clone::clone)
}

fn option_bears(realm: &Realm, menu: u32, option: u32) -> bool {
    let next = realm
        .gossip_options(menu)
        .find(|row| row.id == option)
        .map(|row| row.next_menu);
    let mut rows = realm.smart_rows().iter();
    rows.any(|row| {
        let is_behind = matches!(row.cue(), Cue::Option(own, number) if (own, number) == (menu, option))

            || matches!(row.cue(), Cue::Option(own, _) if next.is_some_and(|next| leads_to(realm, next, own, MAX_DEPTH)));
        is_behind && script_bears(realm, (row.source_type, row.owner), MAX_DEPTH)
    })
}

fn leads_to(realm: &Realm, from: u32, menu: u32, depth: usize) -> bool {
    from != 0
        && (from == menu
            || depth > 0
                && realm
                    .gossip_options(from)
                    .any(|row| leads_to(realm, row.next_menu, menu, depth - 1)))
}

fn script_bears(realm: &Realm, (source_type, owner): ScriptId, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else {
        return true;
    };
    realm.script(source_type, owner).iter().any(|&row| {
        match realm.smart_rows()[row].does(realm.behaviour()) {
            Action::Cast(spell, _) | Action::AddAura(spell) => spell_bears(realm, spell, depth),
            Action::RemoveAura(spell) => spell.0 == 0 || spell_bears(realm, spell, depth),
            Action::Lists(lists) => lists
                .into_iter()
                .any(|list| script_bears(realm, (TIMED_LIST, list.into()), depth)),
            // These only steer the script's other rows.
            Action::Other | Action::Stage(_) | Action::Store(_) => false,
            _ => true,
        }
    })
}

fn spell_bears(realm: &Realm, spell: SpellId, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else {
        return true;
    };
    let Some(mut effects) = realm.effects(spell) else {
        return !realm.lacks_spell(spell);
    };
    let bears = |effect: &Effect| {
        effect.bears_on_sight()
            || matches!(
                effect.deed(),
                Deed::Summon(_)
                    | Deed::Teleport
                    | Deed::Event(_)
                    | Deed::OfferQuest(_)
                    | Deed::RecheckPhases
                    | Deed::RecastArea
            )
    };
    let is_heard = || {
        realm
            .smart_rows()
            .iter()
            .any(|row| row.cue() == Cue::SpellHit(spell))
    };
    effects.any(bears)
        || !realm.spell_rows_of_aura(spell).is_empty()
        || cast_or_removed_by(realm, spell)
            .any(|next| next != spell && spell_bears(realm, next, depth))
        || realm
            .world()
            .spell_scripts
            .iter()
            .any(|row| row.id == spell.0)
        || is_heard()
}
