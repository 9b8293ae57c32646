//! A walk over the island, as WowPacketParser would print a capture of it. In this "game" three
//! things are otherwise than in `serverdata/`: the crows leave, one carpenter comes with the raid,
//! and a crab has no row.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::hint::{MAP, START};
use crate::isle::{Tide, area_at, height};
use crate::tables::area;

pub const NAME: &str = "larkspur_parsed.txt";

const RANGE: f32 = 90.0;
const CHUNK: f32 = 100.0 / 3.0;
const PLAYER: &str = "Full: 0x00000007 Type: Player Low: 7";
const EARLY_CARPENTER: u64 = 51;
const PEACETIME: [u32; 3] = [170, 172, 173];

struct Thing {
    guid: u64,
    entry: u64,
    is_creature: bool,
    use_flags: u32,
    phases: Vec<u32>,
    at: Vec3,
}

#[derive(Default)]
struct Walk {
    text: String,
    packets: u32,
    milliseconds: u32,
    things: Vec<Thing>,
    at: Vec3,
    completed: BTreeSet<u32>,
    rewarded: BTreeSet<u32>,
    phases: Vec<u32>,
    in_view: BTreeSet<usize>,
}

pub fn text() -> String {
    let mut walk = Walk {
        text: "# TrinityCore - WowPacketParser\n# Detected build: V4_3_4_15595\n\n".into(),
        things: things(),
        at: START.into(),
        ..Walk::default()
    };
    walk.log_in();
    for (quest, route) in [
        (
            9001,
            &[vec2(325.0, 270.0), vec2(344.0, 270.0), vec2(345.0, 270.0)][..],
        ),
        (
            9002,
            &[vec2(327.0, 268.0), vec2(346.0, 267.0), vec2(327.0, 268.0)],
        ),
        (
            9012,
            &[
                vec2(314.0, 300.0),
                vec2(318.0, 344.0),
                vec2(306.0, 354.0),
                vec2(336.0, 352.0),
                vec2(306.0, 354.0),
            ],
        ),
    ] {
        // The last three places are the giver's, the objective's and the ender's.
        let (way, places) = route.split_at(route.len() - 3);
        way.iter().for_each(|&to| walk.go(to));
        walk.go(places[0]);
        walk.log(quest, 0);
        walk.go(places[1]);
        walk.completed.insert(quest);
        walk.log(quest, 1);
        walk.go(places[2]);
        walk.rewarded.insert(quest);
        walk.server(
            "QUEST_GIVER_QUEST_COMPLETE (0x55A4)",
            &format!("Quest ID: {quest}"),
        );
        walk.log(0, 0);
    }
    walk.go(vec2(318.0, 344.0));
    walk.text
}

fn things() -> Vec<Thing> {
    let (mut things, mut is_creature) = (Vec::new(), true);
    for line in include_str!("../../../serverdata/5_spawns.sql").lines() {
        is_creature &= !line.starts_with("INSERT INTO `gameobject`");
        let cells = line
            .split(['(', ',', ')'])
            .filter_map(|cell| cell.trim().parse().ok());
        let [guid, entry, map, use_flags, phase, group, x, y, z, _] =
            Vec::<f32>::from_iter(cells)[..]
        else {
            continue;
        };
        let phases = match (guid as u64, group as u32) {
            (EARLY_CARPENTER, _) => vec![171],
            (_, 0) => vec![phase as u32],
            _ => PEACETIME.to_vec(),
        };
        let (guid, entry, use_flags) = (guid as u64, entry as u64, use_flags as u32);
        let thing = Thing {
            guid,
            entry,
            is_creature,
            use_flags,
            phases,
            at: vec3(x, y, z),
        };
        things.extend((map as u32 == MAP).then_some(thing));
    }
    let at = vec3(356.0, 238.0, 1.0);
    things.push(Thing {
        guid: 500,
        entry: 9031,
        is_creature: true,
        use_flags: 0,
        phases: vec![169],
        at,
    });
    things
}

fn position(at: Vec3) -> String {
    format!("X: {} Y: {} Z: {}", at.x, at.y, at.z)
}

impl Thing {
    fn guid(&self) -> String {
        let (high, kind) = if self.is_creature {
            (0xF13, "Creature")
        } else {
            (0xF11, "GameObject")
        };
        let (entry, low) = (self.entry, self.guid + 1000);
        format!(
            "Full: 0x{:X} Type: {kind} Entry: {entry} Low: {low}",
            high << 52 | entry << 32 | low
        )
    }

    fn create(&self, block: usize) -> String {
        let (guid, at, entry) = (self.guid(), position(self.at), self.entry);
        let own = match self.is_creature {
            true => format!("Position: {at}\n[{block}] UNIT_FIELD_HEALTH: 100"),
            false => format!("Stationary Position: {at}"),
        };
        format!(
            "[{block}] UpdateType: CreateObject1\n[{block}] GUID: {guid}\n[{block}] {own}\n[{block}] OBJECT_FIELD_ENTRY: {entry}"
        )
    }
}

impl Walk {
    fn packet(&mut self, start: &str, fields: &str) {
        let (seconds, rest) = (self.milliseconds / 1000, self.milliseconds % 1000);
        let time = format!(
            "06/01/2012 12:{:02}:{:02}.{rest:03}",
            seconds / 60,
            seconds % 60
        );
        self.text += &format!(
            "{start} Length: 0 ConnIdx: 0 Time: {time} Number: {}\n{fields}\n\n",
            self.packets
        );
        self.packets += 1;
    }

    fn server(&mut self, name: &str, fields: &str) {
        self.packet(&format!("ServerToClient: SMSG_{name}"), fields);
    }

    fn update(&mut self, blocks: &[String]) {
        let fields = format!("Map: {MAP}\nCount: {}\n{}", blocks.len(), blocks.join("\n"));
        self.server("UPDATE_OBJECT (0x4715)", &fields);
    }

    fn log_in(&mut self) {
        let at = position(self.at);
        self.packet(
            "ClientToServer: CMSG_PLAYER_LOGIN (0x05B1)",
            &format!("Guid: {PLAYER}"),
        );
        self.server(
            "LOGIN_VERIFY_WORLD (0x2005)",
            &format!("Map ID: {MAP}\nPosition: {at} O: 0"),
        );
        let own = format!(
            "[0] Self: True\n[0] Position: {at}\n[0] UNIT_FIELD_BYTES_0: 1/1/0/1\n[0] UNIT_FIELD_LEVEL: 12"
        );
        self.update(&[format!(
            "[0] UpdateType: CreateObject2\n[0] GUID: {PLAYER}\n{own}"
        )]);
        self.rest();
    }

    fn log(&mut self, quest: u32, state: u32) {
        let fields =
            format!("[0] PLAYER_QUEST_LOG_1_1: {quest}\n[0] PLAYER_QUEST_LOG_1_2: {state}");
        self.update(&[format!(
            "[0] UpdateType: Values\n[0] GUID: {PLAYER}\n{fields}"
        )]);
        self.rest();
    }

    fn rest(&mut self) {
        self.refresh();
        self.milliseconds += 6000;
    }

    fn go(&mut self, to: Vec2) {
        while self.at.truncate() != to {
            let next = self.at.truncate().move_towards(to, 3.5);
            self.at = next.extend(height(next, Tide::High));
            self.milliseconds += 500;
            self.packet(
                "ClientToServer: MSG_MOVE_HEARTBEAT (0x3914)",
                &format!("Guid: {PLAYER}\nPosition: {}", position(self.at)),
            );
            self.refresh();
        }
        self.milliseconds += 4000;
    }

    fn refresh(&mut self) {
        let chunk = ((self.at.truncate() / CHUNK).floor() + 0.5) * CHUNK;
        let story = match area_at(chunk, true, Tide::High) {
            area::VILLAGE | area::QUAY => {
                Some(170 + self.rewarded.range(9001..=9002).count() as u32)
            }
            area::MILLFIELD if !self.completed.contains(&9012) => Some(176),
            _ => None,
        };
        let phases = Vec::from_iter([169].into_iter().chain(story));
        if phases != self.phases {
            let ids = String::from_iter(
                (0..)
                    .zip(&phases)
                    .map(|(at, id)| format!("[{at}] Id: {id}\n")),
            );
            let fields = format!(
                "PhaseShiftFlags: 8\nPhaseShiftCount: {}\n{ids}Client: {PLAYER}",
                2 * phases.len()
            );
            self.server("PHASE_SHIFT_CHANGE (0x70A0)", &fields);
            self.phases = phases;
        }
        let is_sent = |&index: &usize| {
            let thing = &self.things[index];
            let is_shared = thing.phases.iter().any(|phase| self.phases.contains(phase));
            let is_near = thing.at.truncate().distance(self.at.truncate()) < RANGE;
            is_near && (thing.use_flags == 1 || is_shared != (thing.use_flags == 2))
        };
        let in_view = BTreeSet::from_iter((0..self.things.len()).filter(is_sent));
        let gone = (0..).zip(self.in_view.difference(&in_view));
        let gone = String::from_iter(
            gone.map(|(at, &it)| format!("\n[0] [{at}] Object GUID: {}", self.things[it].guid())),
        );
        let mut blocks = Vec::from_iter(
            (!gone.is_empty()).then(|| format!("[0] UpdateType: DestroyObjects{gone}")),
        );
        for &index in in_view.difference(&self.in_view) {
            blocks.push(self.things[index].create(blocks.len()));
        }
        if !blocks.is_empty() {
            self.update(&blocks);
        }
        self.in_view = in_view;
    }
}
