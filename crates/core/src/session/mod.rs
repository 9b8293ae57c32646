//! One simulated player. A command goes in and events come out, with no I/O, and no time but what
//! `wait` lets pass.

mod actors;
mod auras;
mod casting;
mod clock;
mod command_scripts;
mod facts;
mod footing;
mod interactions;
mod login;
mod movement;
mod objectives;
mod placed_triggers;
mod places;
mod quests;
mod scripts;
mod spell_areas;
mod step;
mod traits;
mod watch;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use actors::Actors;
pub use actors::Summoned;
pub use footing::AreaSource;
use footing::Stance;
pub use login::Login;
use places::Arrival;
use step::{MAX_STEPS, Step};
pub use watch::Scope;
use watch::Watch;

use crate::behaviour::Refresh;
use crate::world::Origin;
use crate::{
    AreaId, AuraCause, Command, CommandError, Event, Ground, Location, MapId, Packet, Phasing,
    Player, Realm, Truth, Verdict,
};

/// The ground, shared between sessions and threads.
pub type SharedGround = Arc<dyn Ground + Send + Sync>;

/// A player on a server. Cloning it is cheap, so questions about the future fork it.
#[derive(Clone)]
pub struct Session {
    realm: Arc<Realm>,
    ground: SharedGround,
    player: Player,
    phasing: Phasing,
    stance: Stance,
    watch: Watch,
    /// The events of the command being run.
    outbox: Vec<Event>,
    actors: Actors,
    timers: Vec<clock::Timer>,
    /// Spells and scripts can set one another off in circles, so each moment has a budget.
    steps_left: u32,
    /// The script row that last ran, to name when the budget is spent.
    last_row: Option<Origin>,
    /// Where a script or a spell is about to teleport the player.
    sent_to: Option<Location>,
}

impl Session {
    /// The guid that the player has in packets.
    pub const GUID: u64 = 1;

    /// Runs one command.
    pub fn run(&mut self, command: &Command) -> Result<Vec<Event>, CommandError> {
        traits::check(&self.realm, command)?;
        self.begin();
        let here = self.location();
        match *command {
            Command::Map(map) => self.enter(map)?,
            Command::Warp(ref name) => self.travel(self.find_place(here.map, name)?.into()),
            Command::Tele(ref name) => self.travel(self.find_tele(here.map, name)?.into()),
            Command::Go(spot) => self.go(Arrival::new(here.map, spot, here.orientation)?),
            Command::GoTo(to) => self.go(Arrival::new(
                self.check_map(to.map)?,
                to.point.into(),
                to.orientation,
            )?),
            Command::GoToSpawn(id) => {
                let spawn = self.spawn(id).ok_or(CommandError::UnknownSpawn(id))?;
                self.go(spawn.location.into())
            }
            Command::Walk(spot) => self.walk(Arrival::new(here.map, spot, here.orientation)?.spot),
            Command::Quest(quest, state) => self.set_quest(quest, state),
            Command::Aura(spell, true) => self.give_aura(spell),
            Command::Aura(spell, false) => self.lose_aura(spell, Truth::Yes),
            Command::Phase(phase, Some(on)) => {
                self.adjust(|player| _ = player.forced.insert(phase, on))
            }
            Command::Phase(phase, None) => self.adjust(|player| _ = player.forced.remove(&phase)),
            Command::Gm(on) => self.adjust(|player| player.gm = on),
            Command::Level(level) => self.adjust(|player| player.level = level),
            Command::Event(event, on) => self.set_event(event, on, Step::ROUTINE),
            Command::Area(area) => self.pick_area(self.check_area(area)?),
            Command::Relog => self.relog(),
            Command::Race(race) => self.relog_as(|player| player.set_race(race)),
            Command::Class(class) => self.relog_as(|player| player.class = class),
            Command::Gender(gender) => self.relog_as(|player| player.gender = gender),
            Command::Difficulty(difficulty) => {
                self.relog_as(|player| player.difficulty = difficulty)
            }
            Command::Talk(spawn) => self.talk(spawn)?,
            Command::Set(fact, value) => self.set_fact(fact, value),
            Command::Wait(seconds) => self.wait(seconds),
            Command::Gossip(spawn, menu, option) => self.gossip(spawn, menu, option)?,
            Command::Click(guid) => self.click(guid)?,
            Command::Cast(spell, target) => self.cast_at(spell, target, AuraCause::Cast)?,
            Command::UseItem(item, target) => self.use_item(item, target)?,
        }
        Ok(self.finish())
    }

    /// The server.
    pub fn realm(&self) -> &Arc<Realm> {
        &self.realm
    }

    /// The ground.
    pub fn ground(&self) -> &SharedGround {
        &self.ground
    }

    /// The player.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The player's phases and terrain, with their evidence.
    pub fn phasing(&self) -> &Phasing {
        &self.phasing
    }

    /// Where the player is. The height is 0 unless [`Session::knows_height`].
    pub fn location(&self) -> Location {
        Location {
            map: self.player.map,
            point: self.stance.point,
            orientation: self.stance.orientation,
        }
    }

    /// The phase packet for the present state.
    pub fn packet(&self) -> Packet {
        self.phasing.packet(self.realm.rules(), Self::GUID)
    }

    /// The verdict on each of the map's [cohorts](Realm::cohorts), whatever the range.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let cohorts = self.realm.cohorts(self.player.map).iter();
        cohorts
            .map(|cohort| {
                self.phasing
                    .verdict(&self.realm, &self.player, &cohort.profile)
            })
            .collect()
    }

    /// A copy that reports no spawns, which makes its commands cheaper.
    pub fn fork(&self) -> Self {
        Self {
            realm: self.realm.clone(),
            ground: self.ground.clone(),
            player: self.player.clone(),
            phasing: self.phasing.clone(),
            stance: self.stance.clone(),
            watch: Watch::new(Scope::Nothing),
            outbox: Vec::new(),
            actors: self.actors.clone(),
            timers: self.timers.clone(),
            steps_left: 0,
            last_row: None,
            sent_to: None,
        }
    }

    /// A [fork](Session::fork) that has gone to `location` without setting off any trigger.
    pub fn visiting(&self, location: Location) -> Self {
        self.fork_and(|fork| {
            fork.arrive(&location.into(), false);
            fork.tick_once();
        })
    }

    /// A [fork](Session::fork) that has logged out and in again.
    pub fn relogged(&self) -> Self {
        self.fork_and(Self::relog)
    }

    fn fork_and(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut fork = self.fork();
        fork.begin();
        change(&mut fork);
        fork.finish();
        fork
    }

    fn begin(&mut self) {
        self.outbox.clear();
        (self.steps_left, self.last_row) = (MAX_STEPS, None);
    }

    fn finish(&mut self) -> Vec<Event> {
        self.run_due();
        if let Some(target) = self.sent_to.take() {
            self.outbox.push(Event::Moved { target });
            self.travel(target.into());
            self.run_due();
            self.sent_to = None;
        }
        self.follow_placed_triggers();
        self.follow_terrain();
        self.publish();
        core::mem::take(&mut self.outbox)
    }

    fn notice(&mut self, message: String) {
        self.outbox.push(Event::Notice { message });
    }

    fn check_map(&self, map: MapId) -> Result<MapId, CommandError> {
        // A Map.dbc can be older than the spawns and terrain loaded beside it.
        let unused = || self.realm.rows_on(map).is_empty() && self.ground.landing(map).is_none();
        if self.realm.lacks_map(map) && unused() {
            Err(CommandError::UnknownMap(map))
        } else {
            Ok(map)
        }
    }

    fn check_area(&self, area: AreaId) -> Result<AreaId, CommandError> {
        let unknown = self.realm.lacks_area(area) && self.realm.phase_rows(area).is_empty();
        if unknown {
            Err(CommandError::UnknownArea(area))
        } else {
            Ok(area)
        }
    }

    /// A change after which no server looks at conditions again.
    fn adjust(&mut self, change: impl FnOnce(&mut Player)) {
        change(&mut self.player);
        self.phasing.settle(&self.realm, &self.player);
    }

    fn relog_as(&mut self, change: impl FnOnce(&mut Player)) {
        change(&mut self.player);
        self.relog();
    }

    fn refreshed(&mut self) {
        self.watch.packet_due |= self.realm.behaviour().refresh == Refresh::RebuildAndSend;
    }
}
