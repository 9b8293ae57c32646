//! `odd-one-out` among the ways in and out, and `map-without-exit`.

use std::collections::BTreeMap;

use phasescope_core::world::Access;
use phasescope_core::{ALLIANCE, HORDE, Location, MapId, Realm};

use super::{Code, Edit, Finding, Ids, Task, at_once, cite};
use crate::logic::{Formula, Literal, Solved};
use crate::passages::Passage;
use crate::reachability::Reachability;
use crate::{Subject, Text, counted, text, words};

/// A way back starts and ends within this many yards of the way there.
const BACK: f32 = 150.0;
/// A way that rises by more yards than this leads to where only it can take a player.
const ALOFT: f32 = 50.0;
/// The value of `faction` that stands for both teams.
const BOTH_TEAMS: f64 = 2.0;

pub(super) fn tasks(_: &Reachability) -> Vec<Task> {
    at_once(|reach| {
        let (realm, passages) = (&reach.realm, Passage::all(&reach.realm));
        let exits = passages
            .iter()
            .filter_map(|entrance| strict_exit(reach, &passages, entrance));
        let mut findings: Vec<Finding> = exits.collect();
        findings.sort_by_key(|finding| finding.subject);
        findings.dedup_by_key(|finding| finding.subject);
        [
            findings,
            one_sided(realm, &passages),
            dead_ends(realm, &passages),
        ]
        .concat()
    })
}

fn is_instance(realm: &Realm, map: MapId) -> bool {
    let world = realm.world();
    world
        .maps
        .get(&map)
        .map_or(world.instances.contains_key(&map), |row| {
            row.instance_type != 0
        })
}

fn entrances(passages: &[Passage], map: MapId) -> impl Iterator<Item = &Passage> {
    passages
        .iter()
        .filter(move |passage| passage.to.map == map && passage.from.map != map)
}

/// A player who passes an entrance, and none of the ways back.
fn strict_exit(reach: &Reachability, passages: &[Passage], entrance: &Passage) -> Option<Finding> {
    let realm = &reach.realm;
    let is_near = |one: Location, other: Location| {
        one.map == other.map && one.point.distance(other.point) <= BACK
    };
    let (from, to) = (entrance.from, entrance.to);
    let goes_in = from.map != to.map && is_instance(realm, to.map) && !is_instance(realm, from.map);
    let is_back = |exit: &&Passage| match goes_in {
        true => exit.from.map == to.map && !is_instance(realm, exit.to.map),
        false => exit.via != entrance.via && is_near(exit.from, to) && is_near(exit.to, from),
    };
    let exits: Vec<&Passage> = passages.iter().filter(is_back).collect();
    let exit = *exits.first()?;
    // Of two ways between open places, a free one is the exit. If both ask, they should ask the same.
    let goes_up = from.map == to.map && to.point.z - from.point.z > ALOFT;
    let goes_down = from.map == to.map && from.point.z - to.point.z > ALOFT;
    let is_between_equals =
        !is_instance(realm, from.map) && !goes_down && entrance.asks != Formula::TRUE;
    if !(goes_in || goes_up || is_between_equals) {
        return None;
    }
    let refused = exits.iter().map(|exit| !exit.asks.clone());
    let Solved::Yes(facts) = reach.quests.solve(Formula::All(
        refused.chain([entrance.asks.clone()]).collect(),
    )) else {
        return None;
    };
    let holds = |literal: Literal| {
        facts
            .iter()
            .any(|own| own.fact == literal.fact && literal.allows(own.values.trailing_zeros()))
    };
    let wanted = Text::list(
        realm,
        exit.asks
            .wants(&holds)
            .into_iter()
            .map(|literal| literal.words(realm)),
        "or",
    );
    let message = text!(realm; exit.via, " asks more than ", entrance.via, ", of which it is the way back: a player who came in cannot leave by it unless ", wanted, ".");
    let finding = Finding::new(Code::OddOneOut, Ids::of(exit.via), message)
        .unless(
            realm,
            Text::from("Players may be meant to leave by another way."),
        )
        .because("Exits ask more than their entrances")
        .showing([
            cite(realm, "The exit", exit.rows.iter().rev().copied()),
            cite(realm, "The entrance", entrance.rows.iter().copied()),
        ]);
    Some(finding.entering(exit.from, &facts, exit.via))
}

/// Dungeons that ask one team for a key, a quest or an achievement, and the other for none.
fn one_sided(realm: &Realm, passages: &[Passage]) -> Vec<Finding> {
    type Asks = fn(&Access, u32) -> Option<Demand>;
    let kinds: [(&str, Asks); 3] = [
        ("item", |row, _| {
            Some(row.requirement.items[0])
                .filter(|&id| id != 0)
                .map(Demand::Item)
        }),
        ("achievement", |row, _| {
            Some(row.requirement.achievement)
                .filter(|&id| id != 0)
                .map(Demand::Achievement)
        }),
        ("quest", |row, team| {
            let quest = if team == ALLIANCE {
                row.requirement.alliance_quest
            } else {
                row.requirement.horde_quest
            };
            (quest.0 != 0).then_some(Demand::Quest(quest))
        }),
    ];
    let mut dungeons: BTreeMap<(MapId, u32), Vec<&Access>> = BTreeMap::new();
    realm.world().access.iter().for_each(|row| {
        dungeons
            .entry((row.map, row.difficulty))
            .or_default()
            .push(row)
    });
    let mut findings = Vec::new();
    for ((map, difficulty), rows) in dungeons {
        for (kind, asks) in kinds {
            let asked_of = |team| {
                rows.iter()
                    .filter(move |row| row.team.is_none_or(|own| own == team))
                    .find_map(move |&row| Some((row, asks(row, team)?)))
            };
            let ((row, what), [asked, spared]) = match (asked_of(ALLIANCE), asked_of(HORDE)) {
                (Some(found), None) => (found, ["Alliance", "Horde"]),
                (None, Some(found)) => (found, ["Horde", "Alliance"]),
                _ => continue,
            };
            let ways: Vec<&Passage> = entrances(passages, map).collect();
            let through = (!ways.is_empty()).then(|| text!(realm; ", through ", Text::list(realm, ways.iter().map(|way| way.via), "or"), ","));
            let message = text!(realm; "Entering ", map, " on difficulty ", difficulty, through, " asks the ", asked, " for ", what.words(realm), ", and the ", spared, " for no ", kind, ".");
            let ids = ways
                .first()
                .map_or(Ids::of(map), |way| Ids::of(map).and(way.via));
            let finding = Finding::new(Code::OddOneOut, ids, message)
                .unless(realm, Text::from("The other team may be meant to walk in."))
                .because("Dungeons have a requirement for one team only")
                .showing([cite(realm, "The requirement", [row.origin])])
                .fixed_by(
                    row.team
                        .filter(|_| what.suits_both(realm))
                        .map(|_| Edit::Update(row.origin, vec![("faction", BOTH_TEAMS)])),
                );
            findings.push(match ways.first() {
                Some(way) => finding.entering(
                    way.from,
                    &[crate::logic::Fact::Difficulty.is(difficulty)],
                    way.via,
                ),
                None => finding,
            });
        }
    }
    findings
}

/// What a dungeon asks for.
#[derive(Clone, Copy)]
enum Demand {
    Item(u32),
    Achievement(u32),
    Quest(phasescope_core::QuestId),
}

impl Demand {
    fn words(self, realm: &Realm) -> Text {
        match self {
            Self::Item(item) => words::item(realm, item),
            Self::Achievement(id) => text!(realm; "achievement ", id),
            Self::Quest(quest) => text!(realm; quest),
        }
    }

    /// A quest that is for some races has a counterpart, which no row names.
    fn suits_both(self, realm: &Realm) -> bool {
        !matches!(self, Self::Quest(quest) if realm.demands(quest).races != 0)
    }
}

fn dead_ends(realm: &Realm, passages: &[Passage]) -> Vec<Finding> {
    let mut entered: BTreeMap<MapId, Vec<&Passage>> = BTreeMap::new();
    for passage in passages
        .iter()
        .filter(|way| way.from.map != way.to.map && matches!(way.via, Subject::Trigger(_)))
    {
        entered.entry(passage.to.map).or_default().push(passage);
    }
    entered.retain(|&map, _| {
        let swaps = realm
            .world()
            .terrain_swaps
            .iter()
            .filter(|row| row.map == map);
        let own: Vec<MapId> = swaps.map(|row| row.swap).chain([map]).collect();
        let has_row = |&map: &MapId| {
            realm.triggers_on(map).any(|trigger| {
                realm
                    .teleport(trigger.id)
                    .is_some_and(|row| row.target.map != map)
            })
        };
        !own.iter().any(has_row)
            && !passages
                .iter()
                .any(|way| own.contains(&way.from.map) && way.to.map != map)
    });
    let finding = |(map, ways): (MapId, Vec<&Passage>)| {
        let bare = realm.triggers_on(map).next().is_none().then_some(
            " It has no area trigger at all, after which old clients report none until a relog.",
        );
        let message =
            text!(realm; map, " has ", counted(ways.len(), "teleport"), " in and none out.", bare);
        let finding = Finding::new(Code::MapWithoutExit, Ids::of(map), message)
            .unless(realm, Text::from("A script could lead out."))
            .because("Teleports lead into maps that none leads out of")
            .showing([cite(realm, text!(realm; "It is entered by ", Text::list(realm, ways.iter().map(|way| way.via), "and")), ways.iter().map(|way| way.rows[0]))]);
        finding.entering(ways[0].from, &[], map)
    };
    entered.into_iter().map(finding).collect()
}
