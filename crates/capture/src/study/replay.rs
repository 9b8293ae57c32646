//! Takes a simulated player through the quests and the path of a capture.

use std::collections::{BTreeMap, BTreeSet};

use phasescope_analysis::lint::Setup;
use phasescope_analysis::supply::{self, Supply};
use phasescope_core::{
    AreaId, AreaSource, AuraCause, Command, CommandError, Location, Login, MapId, Point, QuestId,
    QuestState, Scope, Session, SpellId,
};

use super::Setting;
use crate::{Entry, Event, Loss};

/// Without terrain, the area is that of the nearest row within the first of these yards, and may be
/// that of any within the second.
const NEAREST_ROW: f32 = 60.0;
const NEAR_ROWS: f32 = 75.0;

/// The player at the start of a play.
#[derive(Clone)]
pub(crate) struct Start {
    pub login: Login,
    /// How many entries the login stands for.
    pub entries: usize,
    /// Whether the capture has the whole quest log.
    pub knows_quests: bool,
}

pub(crate) struct Replay<'a> {
    setting: &'a Setting,
    entries: &'a [Entry],
    pub session: Session,
    pub login: Login,
    pub commands: Vec<Command>,
    /// The entry at which each step ends, and for those that are over, the commands until then.
    step_ends: Vec<usize>,
    pub step_commands: Vec<(usize, Option<AreaId>)>,
    /// How many of the last commands are a move that led to nothing, and that the next replaces.
    idle_moves: usize,
    done: usize,
    time: u32,
    place: Option<(MapId, Point)>,
    /// The zone and area that a packet last named, and where the player stood.
    zone: Option<(AreaId, AreaId, Point)>,
    /// As the capture has them.
    pub quests: BTreeMap<QuestId, QuestState>,
    pub auras: BTreeSet<SpellId>,
}

/// Whether the player has it from something that no packet tells of, such as a click or an item.
fn is_carried(setting: &Setting, spell: SpellId) -> bool {
    let realm = &setting.realm;
    let mut detections = realm
        .effects(spell)
        .into_iter()
        .flatten()
        .filter_map(|it| it.detection());
    let is_story = realm.phase_effects(spell).next().is_some() || detections.any(|it| it.kind != 0);
    match supply::of_aura(realm, spell) {
        Supply::Deed => true,
        Supply::Nothing => !is_story,
        Supply::Area | Supply::Quest => false,
    }
}

impl<'a> Replay<'a> {
    pub fn new(
        setting: &'a Setting,
        entries: &'a [Entry],
        start: &Start,
        step_ends: Vec<usize>,
    ) -> Result<Self, CommandError> {
        let mut replay = Self {
            setting,
            entries,
            session: log_in(setting, &start.login)?,
            login: start.login.clone(),
            commands: Vec::new(),
            step_ends,
            step_commands: Vec::new(),
            idle_moves: 0,
            done: start.entries,
            time: entries.first().map_or(0, |entry| entry.1),
            place: None,
            zone: None,
            quests: start.login.quests.clone(),
            auras: BTreeSet::new(),
        };
        let here = replay.session.location();
        replay.place = Some((here.map, here.point));
        entries[..start.entries]
            .iter()
            .for_each(|entry| replay.note(entry.2));
        replay.place = Some((here.map, here.point));
        if let Some(area) = replay.guess_area() {
            let mut login = start.login.clone();
            login.area = Some(area);
            if let Ok(session) = log_in(setting, &login) {
                (replay.session, replay.login) = (session, login);
            }
        }
        Ok(replay)
    }

    /// Plays on until so many entries have happened.
    pub fn advance(&mut self, entry: usize, time: u32) {
        loop {
            while self
                .step_ends
                .get(self.step_commands.len())
                .is_some_and(|&end| end <= self.done)
            {
                self.catch_up(self.entries[self.done.max(1) - 1].1);
                // The page tells steps apart by their commands.
                if self
                    .step_commands
                    .last()
                    .is_some_and(|last| last.0 == self.commands.len())
                {
                    self.commands.push(Command::Wait(0));
                }
                self.step_commands
                    .push((self.commands.len(), self.session.player().area));
                self.idle_moves = 0;
            }
            let Some(&Entry(_, time, event)) =
                self.entries.get(self.done).filter(|_| self.done < entry)
            else {
                return self.catch_up(time);
            };
            self.done += 1;
            self.note(event);
            if let Some(command) = self.command(event) {
                self.catch_up(time);
                self.run(command);
            } else if matches!(event, Event::Enter(..)) {
                self.catch_up(time);
            }
        }
    }

    fn note(&mut self, event: Event) {
        match (event, self.place) {
            (Event::Enter(map, at), _)
            | (Event::Move(at) | Event::Teleport(at), Some((map, _))) => {
                self.zone = self
                    .zone
                    .filter(|_| self.place.is_some_and(|old| old.0 == map));
                self.place = Some((map, at));
            }
            (Event::Lost(Loss::Map), _) => self.place = None,
            (Event::Map(map), None) => self.place = Some((map, Point::default())),
            (Event::Zone(zone, area), Some((_, at))) => self.zone = Some((zone, area, at)),
            (Event::Quest(quest, state), _) => _ = self.quests.insert(quest, state),
            (Event::Aura(spell, true), _) if self.setting.matters(spell) => {
                _ = self.auras.insert(spell)
            }
            (Event::Aura(spell, false), _) => _ = self.auras.remove(&spell),
            _ => {}
        }
    }

    fn command(&self, event: Event) -> Option<Command> {
        match event {
            Event::Quest(quest, state) => Some(Command::Quest(quest, state)),
            Event::Level(level) => Some(Command::Level(level)),
            Event::Aura(spell, on) if self.setting.matters(spell) => {
                let is_ours = self
                    .session
                    .player()
                    .aura(spell)
                    .is_some_and(|aura| aura.cause == AuraCause::Given);
                (is_ours || is_carried(self.setting, spell)).then_some(Command::Aura(spell, on))
            }
            _ => None,
        }
    }

    /// Brings the time, the place and the carried auras up to date.
    fn catch_up(&mut self, time: u32) {
        let seconds = time.saturating_sub(self.time) / 1000;
        self.time += 1000 * seconds;
        if seconds > 0 && self.session.next_moment().is_some() {
            let held = Vec::from_iter(
                self.auras
                    .iter()
                    .copied()
                    .filter(|&it| self.session.player().aura(it).is_some()),
            );
            self.run(Command::Wait(seconds));
            // A packet does not show that an aura was cast again.
            for spell in held {
                if self.session.player().aura(spell).is_none() && is_carried(self.setting, spell) {
                    self.run(Command::Aura(spell, true));
                }
            }
        }
        let here = self.session.location();
        if let Some((map, point)) = self.place.filter(|&place| place != (here.map, here.point)) {
            let before = (self.session.player().clone(), self.session.summons().len());
            let (step, idle) = (point.y - here.point.y, self.idle_moves);
            let orientation = step
                .atan2(point.x - here.point.x)
                .rem_euclid(std::f32::consts::TAU);
            let go = Command::GoTo(Location {
                map,
                point,
                orientation,
            });
            if self.run(go) == Some(0)
                && (self.session.player(), self.session.summons().len()) == (&before.0, before.1)
            {
                let last = self.commands.len() - 1;
                self.commands.drain(last - idle..last);
                self.idle_moves = 1;
            }
        }
        if let Some(area) = self
            .guess_area()
            .filter(|&area| Some(area) != self.session.player().area)
        {
            self.run(Command::Area(area));
        }
    }

    /// Gives the number of events, unless the command was refused.
    fn run(&mut self, command: Command) -> Option<usize> {
        let events = self.session.run(&command).ok()?;
        self.commands.push(command);
        self.idle_moves = 0;
        Some(events.len())
    }

    pub fn is_area_guessed(&self) -> bool {
        let is_unknown =
            self.session.player().area.is_none() && self.session.player().zone.is_none();
        is_unknown || self.session.area_source() == AreaSource::Picked
    }

    pub fn zone(&self) -> Option<AreaId> {
        self.session
            .player()
            .area
            .and_then(|area| self.setting.realm.parent(area))
            .or(self.sent_zone())
    }

    fn sent_zone(&self) -> Option<AreaId> {
        let sent = self.zone.map(|it| it.0).filter(|zone| zone.0 != 0);
        sent.or(self.session.player().zone)
    }

    /// The areas that rows and packets name near the player, nearest first.
    fn named_areas(&self, reach: f32) -> Vec<AreaId> {
        let (realm, here) = (&self.setting.realm, self.session.location());
        let rows = realm
            .rows_around(here.map, here.point, reach)
            .map(|row| realm.spawn_at(row));
        let named = rows
            .map(|row| (row.area, row.location.point))
            .chain(self.zone.map(|it| (it.1, it.2)));
        let gaps = named.map(|(area, at)| (at.distance(here.point), area));
        let mut near = Vec::from_iter(gaps.filter(|&(gap, area)| gap <= reach && area.0 != 0));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, area)| area).collect()
    }

    fn guess_area(&self) -> Option<AreaId> {
        let guess = || {
            self.named_areas(NEAREST_ROW)
                .first()
                .copied()
                .or(self.sent_zone())
        };
        self.is_area_guessed().then(guess).flatten()
    }

    /// The other areas that the player may be in.
    pub fn other_areas(&self) -> BTreeSet<AreaId> {
        let realm = &self.setting.realm;
        if !self.is_area_guessed() {
            return BTreeSet::new();
        }
        let mut areas = BTreeSet::from_iter(self.named_areas(NEAR_ROWS));
        if let Some(zone) = self.zone().filter(|_| areas.is_empty()) {
            let world = realm.world();
            let with_rows = world
                .phase_areas
                .iter()
                .map(|row| row.area)
                .chain(world.spell_areas.iter().map(|row| row.area));
            areas.extend(with_rows.filter(|&area| realm.parent(area) == Some(zone)));
        }
        areas.extend(self.zone().into_iter().chain(self.sent_zone()));
        areas.retain(|&area| Some(area) != self.session.player().area);
        areas
    }

    /// A login that goes straight to the present state.
    pub fn snapshot(&self) -> Login {
        let (mut login, player) = (self.login.clone(), self.session.player());
        (login.map, login.at) = (Some(player.map), Some(self.session.location().point.into()));
        login.area = player.area.filter(|_| self.is_area_guessed());
        login.level = login.level.map(|_| player.level);
        login.quests = self.quests.clone();
        login.quests.retain(|_, state| *state != QuestState::None);
        let given = player
            .auras
            .iter()
            .filter(|aura| aura.cause == AuraCause::Given);
        login.auras = given.map(|aura| aura.spell).collect();
        login
    }

    /// The least that leads to the present phases and auras: a login with the quests that rows ask
    /// about, or with all, or else the whole way.
    pub fn setup(&self, asked: &BTreeSet<QuestId>) -> Setup {
        let sight = |session: &Session| {
            let auras = session
                .player()
                .auras
                .iter()
                .filter(|aura| self.setting.matters(aura.spell));
            let auras = BTreeSet::from_iter(auras.map(|aura| (aura.spell, aura.certain)));
            (
                auras,
                session.phasing().shift().clone(),
                session.phasing().visible_maps().to_vec(),
            )
        };
        let whole = self.snapshot();
        let mut least = whole.clone();
        least
            .quests
            .retain(|quest, state| asked.contains(quest) || *state != QuestState::Rewarded);
        let is_alike = |login: &Login| {
            log_in(self.setting, login).is_ok_and(|it| sight(&it) == sight(&self.session))
        };
        let (login, commands) = match [least, whole].into_iter().find(is_alike) {
            Some(login) => (login, Vec::new()),
            None => (self.login.clone(), self.commands.clone()),
        };
        Setup {
            login,
            commands,
            inspect: None,
        }
    }
}

pub(crate) fn log_in(setting: &Setting, login: &Login) -> Result<Session, CommandError> {
    let (realm, ground) = (setting.realm.clone(), setting.ground.clone());
    Ok(Session::login(realm, ground, login, Scope::Nothing)?.0)
}
