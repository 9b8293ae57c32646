//! Follows each connection's messages, and writes down what changes.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use phasescope_core::{MapId, Point, QuestId, QuestState, SpawnKind, SpellId, TemplateId};
use rustc_hash::FxHashMap;

use super::message::{Block, Guid, Kind, Message, Sort};
use crate::{Capture, Entry, Event, Loss, Object, Person, Play, Shift, State};

/// A move of fewer yards than this is not written down.
const STRIDE: f32 = 3.0;
/// A clock that falls back by more milliseconds than this was set, as at the end of summer time.
const JITTER: i64 = 60_000;
/// No client has more slots for quests or auras.
const SLOTS: u32 = 1024;
/// How many entries can lie between a quest's leaving the log and the packet that rewards it.
const RECENT: usize = 256;
const GM_FLAG: u32 = 0x08;
const GHOST_FLAG: u32 = 0x10;

/// Hashes of a client's address, and of its address and port. They last only while reading.
pub(super) type Peer = (u64, u64);

#[derive(Default)]
pub(super) struct Recorder {
    pub capture: Capture,
    packet: u32,
    elapsed: u32,
    clock: Option<i64>,
    peer: Peer,
    /// Each peer's place in `stays`.
    peers: FxHashMap<Peer, usize>,
    stays: Vec<Stay>,
    objects: FxHashMap<(u128, Option<MapId>), u32>,
    shifts: FxHashMap<Shift, u32>,
}

/// A play, and what its client knows.
#[derive(Default)]
struct Stay {
    play: Play,
    address: u64,
    own: Option<u128>,
    has_entered: bool,
    is_over: bool,
    map: Option<MapId>,
    at: Option<Point>,
    shift: Option<u32>,
    level: u32,
    states: [bool; 3],
    /// Each slot's quest and state.
    log: BTreeMap<u32, [u32; 2]>,
    auras: BTreeMap<u32, u32>,
    /// The objects in view, and whether each is alive.
    in_view: FxHashMap<u32, bool>,
    rewards: BTreeSet<QuestId>,
}

/// The index of `key` in `list`, to which `make` adds it if it is new.
pub(super) fn intern<Key: Hash + Eq, Item>(
    indexes: &mut FxHashMap<Key, u32>,
    list: &mut Vec<Item>,
    key: Key,
    make: impl FnOnce(&Key) -> Item,
) -> u32 {
    *indexes.entry(key).or_insert_with_key(|key| {
        list.push(make(key));
        list.len() as u32 - 1
    })
}

impl Recorder {
    /// Starts a packet. `clock` is in milliseconds since any moment.
    pub fn begin(&mut self, packet: u32, clock: Option<i64>, peer: Peer) {
        (self.packet, self.peer) = (packet, peer);
        let Some(now) = clock else { return };
        let passed = now - self.clock.unwrap_or(now);
        if !(-JITTER..0).contains(&passed) {
            let passed = passed.clamp(0, u32::MAX.into()) as u32;
            (self.elapsed, self.clock) = (self.elapsed.saturating_add(passed), clock);
        }
    }

    /// Whether anything that a block says of this guid could be written down.
    pub fn cares_for(&self, guid: Guid, is_create: bool) -> bool {
        let own = self
            .peers
            .get(&self.peer)
            .and_then(|&stay| self.stays[stay].own);
        match guid.sort {
            Sort::Spawn(kind) => is_create || kind == SpawnKind::Creature,
            Sort::Player => is_create || own.is_none_or(|own| own == guid.bits),
            Sort::Other => false,
        }
    }

    pub fn fail(&mut self, kind: Kind, reason: &str) {
        self.capture.note_unread(self.packet, kind.name(), reason);
        let stay = self.stay();
        let loss = match kind {
            Kind::Update | Kind::Destroy => Loss::Objects,
            Kind::Phases => {
                stay.shift = None;
                Loss::Phases
            }
            Kind::NewWorld | Kind::Verify => {
                (stay.map, stay.at) = (None, None);
                Loss::Map
            }
            Kind::Teleport => return self.write(Event::Carried),
            _ => return,
        };
        self.write(Event::Lost(loss));
    }

    pub fn hear(&mut self, message: Message<'_>) {
        match message {
            Message::Login(guid) => self.start(true).own = Some(guid.bits),
            Message::Logout => self.stay().is_over = true,
            Message::Verify(map, at) => {
                self.join_login();
                if self.stay().has_entered {
                    self.start(true);
                }
                self.stay().play.has_login = true;
                self.enter(map, at);
            }
            Message::NewWorld(map, at) => self.enter(map, at),
            Message::Map(map) if self.stay().map.is_none() => {
                self.stay().map = Some(map);
                self.write(Event::Map(map));
            }
            Message::Map(_) => {}
            Message::Zone(zone, area) => self.write(Event::Zone(zone, area)),
            Message::Phases(mut shift, client) => {
                self.adopt(client);
                shift.phases.sort_unstable();
                shift.phases.dedup();
                shift.visible_maps.sort_unstable();
                let index = intern(
                    &mut self.shifts,
                    &mut self.capture.shifts,
                    shift,
                    Shift::clone,
                );
                if self.stay().shift.replace(index) != Some(index) {
                    self.write(Event::Phases(index));
                }
            }
            Message::Block(block) => self.update(block),
            Message::Gone(guid) => {
                if let Some(object) = self.known(guid)
                    && self.stay().in_view.remove(&object).is_some()
                {
                    self.write(Event::Went(object));
                }
            }
            Message::Died(guid) => self.known(guid).into_iter().for_each(|it| self.die(it)),
            Message::Teleport(guid, at) if self.stay().own.is_none_or(|own| own == guid.bits) => {
                self.stay().at = Some(at);
                self.write(Event::Teleport(at));
            }
            Message::Move(mover, at) => {
                self.adopt(mover);
                self.walk(at);
            }
            Message::Spline(guid) if self.is_own(guid) && self.stay().at.take().is_some() => {
                self.write(Event::Carried)
            }
            Message::Auras(guid, are_all, slots) if self.is_own(guid) => self.auras(are_all, slots),
            Message::Teleport(..) | Message::Spline(_) | Message::Auras(..) => {}
            Message::Rewarded(quest) => self.reward(quest),
            Message::RewardedList(quests) => {
                let stay = self.stay();
                let earlier = quests
                    .into_iter()
                    .filter(|quest| !stay.rewards.contains(quest));
                stay.play.rewarded.get_or_insert_with(|| earlier.collect());
            }
        }
        self.stay().play.end = (self.packet, self.elapsed);
    }

    pub fn finish(&mut self) -> Capture {
        let Self {
            mut capture, stays, ..
        } = std::mem::take(self);
        let mut players = FxHashMap::default();
        for (index, stay) in stays.into_iter().enumerate() {
            let next = players.len() as u32 + 1;
            if !stay.play.entries.is_empty() {
                let player = *players.entry(stay.own.ok_or(index)).or_insert(next);
                capture.plays.push(Play {
                    player,
                    ..stay.play
                });
            }
        }
        capture.plays.sort_by_key(Play::first_packet);
        capture
    }

    fn stay(&mut self) -> &mut Stay {
        match self.peers.get(&self.peer) {
            Some(&stay) => &mut self.stays[stay],
            None => self.start(false),
        }
    }

    fn start(&mut self, has_login: bool) -> &mut Stay {
        let index = self.stays.len();
        if let Some(before) = self.peers.insert(self.peer, index) {
            self.stays[before].in_view = FxHashMap::default();
            self.stays[before].play.entries.shrink_to_fit();
        }
        self.stays.push(Stay::default());
        let stay = &mut self.stays[index];
        (stay.address, stay.play.has_login) = (self.peer.0, has_login);
        stay
    }

    /// Later cores answer a login on a second connection from the same address.
    fn join_login(&mut self) {
        let is_waiting = |stay: &Stay| stay.play.has_login && !stay.has_entered;
        if is_waiting(self.stay()) {
            return;
        }
        let mut latest = self.stays.iter().enumerate().rev().take(RECENT);
        let asker = latest.find(|(_, stay)| stay.address == self.peer.0 && is_waiting(stay));
        self.peers
            .extend(asker.map(|(index, _)| (self.peer, index)));
    }

    fn write(&mut self, event: Event) {
        let entry = Entry(self.packet, self.elapsed, event);
        let stay = self.stay();
        if !stay.is_over {
            stay.play.entries.push(entry);
            stay.play.end = (entry.0, entry.1);
        }
    }

    fn is_own(&mut self, guid: Guid) -> bool {
        self.stay().own == Some(guid.bits)
    }

    /// An excerpt has no login to tell whose it is.
    fn adopt(&mut self, guid: Guid) {
        if guid.sort == Sort::Player {
            self.stay().own.get_or_insert(guid.bits);
        }
    }

    fn enter(&mut self, map: MapId, at: Point) {
        let stay = self.stay();
        stay.in_view.clear();
        (stay.map, stay.at, stay.has_entered) = (Some(map), Some(at), true);
        self.write(Event::Enter(map, at));
    }

    fn walk(&mut self, to: Point) {
        let at = &mut self.stay().at;
        if at.is_none_or(|at| at.distance(to) >= STRIDE) {
            *at = Some(to);
            self.write(Event::Move(to));
        }
    }

    fn known(&mut self, guid: Guid) -> Option<u32> {
        let map = self.stay().map;
        self.objects.get(&(guid.bits, map)).copied()
    }

    fn die(&mut self, object: u32) {
        if self
            .stay()
            .in_view
            .get_mut(&object)
            .is_some_and(std::mem::take)
        {
            self.write(Event::Died(object));
        }
    }

    fn update(&mut self, block: &Block) {
        if block.is_self {
            self.stay().own = Some(block.guid.bits);
        }
        match (block.guid.sort, block.at) {
            (Sort::Player, _) if self.is_own(block.guid) => self.update_player(block),
            (Sort::Spawn(kind), Some(at)) if block.is_create => self.create(block, kind, at),
            (Sort::Spawn(SpawnKind::Creature), _) if block.is_alive == Some(false) => {
                self.hear(Message::Died(block.guid))
            }
            _ => {}
        }
    }

    fn create(&mut self, block: &Block, kind: SpawnKind, at: Point) {
        let entry = block.entry.unwrap_or(block.guid.entry);
        let key = (block.guid.bits, self.stay().map);
        let index = intern(&mut self.objects, &mut self.capture.objects, key, |_| {
            Object {
                template: TemplateId { kind, entry },
                first_entry: block.guid.entry,
                counter: block.guid.bits as u32 & 0xFF_FFFF,
                orientation: block.orientation.filter(|it| it.is_finite()).unwrap_or(0.0),
                is_summon: block.is_summon || block.is_passenger,
                is_fresh: block.is_fresh,
                has_moved: false,
            }
        });
        self.capture.objects[index as usize].has_moved |= block.is_moving;
        self.stay().in_view.insert(index, true);
        self.write(Event::Came(index, at));
        if kind == SpawnKind::Creature && block.is_alive == Some(false) {
            self.die(index);
        }
    }

    fn update_player(&mut self, block: &Block) {
        let before = self.stay().quests();
        let level = block.level.unwrap_or(self.stay().level);
        if block.is_create {
            let ([race, class, gender], level) = (block.traits, level.min(255) as u8);
            self.stay().log.clear();
            self.write(Event::Person(Person {
                race,
                class,
                gender,
                level,
            }));
            block.at.into_iter().for_each(|at| self.walk(at));
        } else if level != self.stay().level {
            self.write(Event::Level(level));
        }
        self.stay().level = level;

        // The older clients' creates leave out what is zero.
        let flags = block.player_flags.or(block.is_create.then_some(0));
        let states = [
            (State::Gm, flags.map(|flags| flags & GM_FLAG != 0)),
            (State::Ghost, flags.map(|flags| flags & GHOST_FLAG != 0)),
            (
                State::FarSight,
                block.has_far_sight.or(block.is_create.then_some(false)),
            ),
        ];
        for (state, on) in states {
            if let Some(on) = on
                && std::mem::replace(&mut self.stay().states[state as usize], on) != on
            {
                self.write(Event::State(state, on));
            }
        }

        for &(slot, part, value) in block.log.iter().filter(|field| field.0 < SLOTS) {
            self.stay().log.entry(slot).or_default()[part as usize] = value;
        }
        let now = self.stay().quests();
        for &quest in before.keys().filter(|quest| !now.contains_key(quest)) {
            self.write(Event::Quest(quest, QuestState::None));
        }
        for (quest, state) in now {
            if before.get(&quest) != Some(&state) {
                self.write(Event::Quest(quest, state));
            }
        }
    }

    /// A quest that leaves the log looks abandoned until this packet comes, which may be later.
    fn reward(&mut self, quest: QuestId) {
        let stay = self.stay();
        stay.rewards.insert(quest);
        for slot in stay.log.values_mut().filter(|slot| slot[0] == quest.0) {
            slot[0] = 0;
        }
        let mut recent = stay.play.entries.iter_mut().rev().take(RECENT);
        match recent.find(|entry| matches!(entry.2, Event::Quest(id, _) if id == quest)) {
            Some(Entry(_, _, Event::Quest(_, state @ QuestState::None))) => {
                *state = QuestState::Rewarded
            }
            _ => self.write(Event::Quest(quest, QuestState::Rewarded)),
        }
    }

    fn auras(&mut self, are_all: bool, slots: &[(u32, u32)]) {
        let auras = &mut self.stay().auras;
        let before: BTreeSet<u32> = auras.values().copied().collect();
        if are_all {
            auras.clear();
        }
        auras.extend(slots.iter().copied().filter(|slot| slot.0 < SLOTS));
        let now: BTreeSet<u32> = auras.values().copied().collect();
        for &spell in before
            .symmetric_difference(&now)
            .filter(|&&spell| spell != 0)
        {
            self.write(Event::Aura(SpellId(spell), now.contains(&spell)));
        }
    }
}

impl Stay {
    fn quests(&self) -> BTreeMap<QuestId, QuestState> {
        let state = |flags: u32| match flags & 3 {
            0 => QuestState::Taken,
            1 => QuestState::Complete,
            _ => QuestState::Failed,
        };
        let used = self.log.values().filter(|slot| slot[0] != 0);
        used.map(|&[quest, flags]| (QuestId(quest), state(flags)))
            .collect()
    }
}
