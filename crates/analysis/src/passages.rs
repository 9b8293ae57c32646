//! The ways from one place to another that rows lay down: triggers and portal objects, with what they ask.

use phasescope_core::unstable::{Action, Deed, SMART_TRIGGER, TRIGGER_SCRIPT};
use phasescope_core::world::{Access, Origin, Requirement, Trigger, TriggerRole};
use phasescope_core::{
    ALLIANCE, Gated, HORDE, Location, Login, MapId, Player, Point, QuestState, Realm, SpawnKind,
    SpellId, Test,
};

use crate::lint::Setup;
use crate::logic::{Fact, Formula, Literal, simplify};
use crate::reachability::possible_difficulties;
use crate::{Subject, Text, text};

/// How many spells in a row are followed to the one that teleports.
const MAX_CASTS: usize = 3;
const AT_LEAST: u32 = 3;
const AT_MOST: u32 = 4;

#[derive(Debug, Clone)]
pub(crate) struct Passage {
    /// A trigger, or a game object.
    pub via: Subject,
    pub from: Location,
    pub to: Location,
    /// It has only facts, and holds where something else could decide.
    pub asks: Formula,
    /// The row that leads there, then those that ask for something.
    pub rows: Vec<Origin>,
    /// The lists of conditions among what it asks.
    pub lists: Vec<Gated>,
}

impl Passage {
    /// Those of triggers first, each kind by its number.
    pub fn all(realm: &Realm) -> Vec<Self> {
        let mut passages: Vec<Self> = realm
            .triggers()
            .iter()
            .flat_map(|trigger| of_trigger(realm, trigger))
            .collect();
        let templates = realm.world().templates.iter();
        for (&id, template) in templates.filter(|(id, _)| id.kind == SpawnKind::GameObject) {
            let does = template.object_use();
            let Some(to) = destination(realm, does.spell, MAX_CASTS) else {
                continue;
            };
            for spawn in realm.spawns_of(id) {
                let mut passage = Self::new(spawn.id.into(), spawn.location, to, template.origin);
                if does.quest.0 != 0 {
                    passage.ask(Literal::quest(does.quest, [QuestState::Taken]).into(), []);
                }
                passage.ask_list(realm, Gated::Cast(does.spell));
                passages.push(passage);
            }
        }
        for passage in passages
            .iter_mut()
            .filter(|passage| passage.from.map != passage.to.map)
        {
            let map = passage.to.map;
            let rows = realm.world().access.iter().filter(|row| row.map == map);
            passage.ask(admission(realm, map), rows.map(|row| row.origin));
        }
        passages.sort_by_key(|passage| passage.via);
        passages
    }

    /// Has a player step into it.
    pub fn walk_in(&self, login: Login) -> Setup {
        Setup::entering(login, self.from, self.via)
    }

    fn new(via: Subject, from: Location, to: Location, row: Origin) -> Self {
        Self {
            via,
            from,
            to,
            asks: Formula::TRUE,
            rows: vec![row],
            lists: Vec::new(),
        }
    }

    fn ask(&mut self, more: Formula, rows: impl IntoIterator<Item = Origin>) {
        self.asks = simplify(Formula::All(vec![self.asks.clone(), as_facts(&more)]));
        self.rows.extend(rows);
    }

    fn ask_list(&mut self, realm: &Realm, gated: Gated) {
        let list = realm.conditions(gated);
        let rows = list.iter().map(|&row| realm.world().conditions[row].origin);
        self.ask(Formula::conditions(realm, list), rows);
        self.lists.extend((!list.is_empty()).then_some(gated));
    }
}

/// `(1, 2, 3) on Kalimdor (1)`.
pub(crate) fn place_words(
    realm: &Realm,
    Location {
        map,
        point: Point { x, y, z },
        ..
    }: Location,
) -> Text {
    text!(realm; format!("({x}, {y}, {z}) on "), map)
}

/// Who may enter a map.
pub(crate) fn admission(realm: &Realm, map: MapId) -> Formula {
    let world = realm.world();
    let possible = possible_difficulties(realm, map);
    let is_instance = world.maps.get(&map).is_none_or(|row| row.is_dungeon());
    let on = |mask: u32| Formula::from(Fact::Difficulty.among(mask.into()));
    let of_row = |row: &Access| {
        let other_team = row.team.map(|team| !Formula::test(realm, Test::Team(team)));
        let other_difficulty =
            (possible.count_ones() > 1).then(|| !on(1 << row.difficulty.min(31)));
        let met = if row.refuses_all {
            Formula::FALSE
        } else {
            demands(realm, &row.requirement)
        };
        Formula::Any(
            other_team
                .into_iter()
                .chain(other_difficulty)
                .chain([met])
                .collect(),
        )
    };
    let rows = world
        .access
        .iter()
        .filter(|row| row.map == map && is_instance)
        .map(of_row);
    let closed = world.disabled_maps.iter().filter(|row| row.map == map);
    let closed = closed.map(|row| {
        if is_instance {
            !on(row.difficulties)
        } else {
            Formula::FALSE
        }
    });
    simplify(as_facts(&Formula::All(rows.chain(closed).collect())))
}

fn demands(realm: &Realm, needs: &Requirement) -> Formula {
    let has = |fact| Formula::Open(Test::Fact(fact, 1, i32::MAX), false);
    let mut parts = Vec::new();
    for (level, comparison) in [(needs.min_level, AT_LEAST), (needs.max_level, AT_MOST)] {
        parts.extend((level != 0).then(|| Formula::test(realm, Test::Level(level, comparison))));
    }
    let items = needs.items.into_iter().filter(|&item| item != 0);
    let items: Vec<Formula> = items
        .map(|item| has(phasescope_core::Fact::Item(item)))
        .collect();
    parts.extend((!items.is_empty()).then_some(Formula::Any(items)));
    for (team, quest) in [(ALLIANCE, needs.alliance_quest), (HORDE, needs.horde_quest)] {
        if quest.0 != 0 && !realm.lacks_quest(quest) {
            let done = Literal::quest(quest, [QuestState::Rewarded]).into();
            parts.push(Formula::Any(vec![
                !Formula::test(realm, Test::Team(team)),
                done,
            ]));
        }
    }
    parts.extend(
        (needs.achievement != 0)
            .then(|| has(phasescope_core::Fact::Achievement(needs.achievement))),
    );
    Formula::All(parts)
}

/// The solver takes two open tests as independent even when they are the same, and facts as one.
fn as_facts(formula: &Formula) -> Formula {
    formula.map(&|leaf| match *leaf {
        Formula::Open(Test::Alive, negative) => Some((!negative).into()),
        Formula::Open(test, negative) => {
            let claim = Fact::claim(test, &Player::default());
            Some(claim.map_or(Formula::TRUE, |claim| claim.is((!negative).into()).into()))
        }
        Formula::Unknown => Some(Formula::TRUE),
        _ => None,
    })
}

/// Short of what the map at the other end asks.
pub(crate) fn of_trigger(realm: &Realm, trigger: &Trigger) -> Vec<Passage> {
    let (id, from) = (
        trigger.id,
        Location {
            map: trigger.map,
            point: trigger.centre,
            orientation: 0.0,
        },
    );
    let is_smart = realm
        .trigger_uses(id)
        .any(|row| matches!(&row.role, TriggerRole::Script(name) if name == SMART_TRIGGER));
    let mut passages = Vec::new();
    if is_smart {
        for &index in realm.script(TRIGGER_SCRIPT, id.0.into()) {
            let row = &realm.smart_rows()[index];
            let (to, spell) = match row.does(realm.behaviour()) {
                Action::Teleport(map) => (
                    Some(Location {
                        map,
                        point: row.point,
                        orientation: row.orientation,
                    }),
                    None,
                ),
                Action::Cast(spell, _) => (destination(realm, spell, MAX_CASTS), Some(spell)),
                _ => continue,
            };
            let Some(to) = to else { continue };
            let mut passage = Passage::new(id.into(), from, to, row.origin);
            let lists = realm
                .first_rows(index)
                .into_iter()
                .take(1)
                .map(|first| realm.smart_rows()[first].gated());
            lists
                .chain(spell.map(Gated::Cast))
                .for_each(|gated| passage.ask_list(realm, gated));
            passages.push(passage);
        }
    } else if let Some(row) = realm.teleport(id) {
        let mut passage = Passage::new(id.into(), from, row.target, row.origin);
        passage.ask(demands(realm, &row.requirement), []);
        passages.push(passage);
    }
    passages
        .iter_mut()
        .for_each(|passage| passage.ask_list(realm, Gated::Trigger(id)));
    passages
}

/// Where a spell, or one that it casts, sends the player.
fn destination(realm: &Realm, spell: SpellId, casts: usize) -> Option<Location> {
    let mut effects = realm.effects(spell).filter(|_| spell.0 != 0 && casts > 0)?;
    effects.find_map(|effect| match effect.deed() {
        Deed::Teleport => {
            let mut rows = realm
                .world()
                .spell_targets
                .range((spell, 0)..=(spell, u32::MAX));
            rows.next().map(|(_, &location)| location)
        }
        _ => destination(realm, effect.casts()?, casts - 1),
    })
}
