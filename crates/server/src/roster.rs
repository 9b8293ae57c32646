//! Who is on the server, and whom each of them sees.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use phasescope_core::{
    Location, MapId, PhaseShift, Phasing, Point, Realm, Rules, Scope, Session, TILE_SIZE, Truth,
    Verdict,
};
use phasescope_engine::api::OtherPlayer;

use crate::limits;

/// How often each player's view of the others is refreshed. Sending every move would be quadratic.
pub const LOOK_INTERVAL: Duration = Duration::from_millis(250);
const INDEX_INTERVAL: Duration = Duration::from_millis(50);

/// Only players in the same instance can meet. An open-world map has no owner.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance {
    rules: Rules,
    map: MapId,
    owner: Option<Party>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Party {
    Alone(u32),
    Named(Arc<str>),
}

struct Presence {
    id: u32,
    name: Arc<str>,
    instance: Instance,
    location: Location,
    phasing: Phasing,
    /// The phasing's shift with an owner, so that personal phases are shared with nobody.
    shift: PhaseShift,
}

impl Presence {
    fn sees(&self, other: &Self, realm: &Realm) -> Verdict {
        let has_doubts =
            |one: &Self| !(one.phasing.possible().is_empty() && one.phasing.wildcards().is_empty());
        // The test is symmetric, but each side knows only its own undetermined phases.
        let ours = self.phasing.sees(realm, &other.shift);
        match (ours, other.phasing.sees(realm, &self.shift)) {
            (Truth::Yes, Truth::Yes) => Verdict::Visible,
            (Truth::No, Truth::No) if !(has_doubts(self) && has_doubts(other)) => Verdict::Hidden,
            _ => Verdict::Undetermined,
        }
    }
}

/// Each point is kept beside its player, so that the search by range reads one array.
type PlayersByInstance = HashMap<Instance, Vec<(Point, Arc<Presence>)>>;

#[derive(Default)]
pub struct Roster(Mutex<Register>);

#[derive(Default)]
struct Register {
    last_id: u32,
    present: HashMap<u32, Arc<Presence>>,
    has_changed: bool,
    by_instance: Arc<PlayersByInstance>,
    indexed_at: Option<Instant>,
}

impl Roster {
    /// Without a party, every dungeon that the player enters is theirs alone.
    pub fn join(self: &Arc<Self>, name: Option<String>, party: Option<String>) -> RosterEntry {
        let mut register = self.register();
        register.last_id += 1;
        let id = register.last_id;
        RosterEntry {
            roster: self.clone(),
            id,
            name: name.unwrap_or_else(|| format!("Player {id}")).into(),
            party: party.map_or(Party::Alone(id), |name| Party::Named(name.into())),
            presence: None,
            last_look: None,
        }
    }

    pub fn len(&self) -> usize {
        self.register().present.len()
    }

    fn register(&self) -> MutexGuard<'_, Register> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn by_instance(&self) -> Arc<PlayersByInstance> {
        let mut register = self.register();
        let is_old = |at: Instant| at.elapsed() >= INDEX_INTERVAL;
        if register.has_changed && register.indexed_at.is_none_or(is_old) {
            let mut by_instance = PlayersByInstance::new();
            for presence in register.present.values() {
                let players = by_instance.entry(presence.instance.clone()).or_default();
                players.push((presence.location.point, presence.clone()));
            }
            register.by_instance = Arc::new(by_instance);
            (register.has_changed, register.indexed_at) = (false, Some(Instant::now()));
        }
        register.by_instance.clone()
    }
}

/// One player's place on the roster, until it is dropped.
pub struct RosterEntry {
    roster: Arc<Roster>,
    pub id: u32,
    name: Arc<str>,
    party: Party,
    presence: Option<Arc<Presence>>,
    last_look: Option<Arc<PlayersByInstance>>,
}

impl RosterEntry {
    /// Shows the player to the others as `session` now has them.
    pub fn show(&mut self, session: &Session) {
        let (realm, location) = (session.realm(), session.location());
        let mut shift = session.phasing().shift().clone();
        shift.owner = Session::GUID + u64::from(self.id);
        let presence = Arc::new(Presence {
            id: self.id,
            name: self.name.clone(),
            instance: Instance {
                rules: realm.rules(),
                map: location.map,
                owner: is_instanced(realm, location.map).then(|| self.party.clone()),
            },
            location,
            phasing: session.phasing().clone(),
            shift,
        });
        self.presence = Some(presence.clone());
        let mut register = self.roster.register();
        register.has_changed = true;
        register.present.insert(self.id, presence);
    }

    pub fn hide(&mut self) {
        self.presence = None;
        let mut register = self.roster.register();
        register.has_changed |= register.present.remove(&self.id).is_some();
    }

    /// The others that the player sees or may see, by id. `None` if nobody has changed since the last look.
    pub fn look(&mut self, session: &Session) -> Option<Vec<OtherPlayer>> {
        let (own, by_instance) = (self.presence.as_ref()?, self.roster.by_instance());
        let before = self.last_look.replace(by_instance.clone());
        if before.is_some_and(|before| Arc::ptr_eq(&before, &by_instance)) {
            return None;
        }
        let (here, is_near) = (own.location.point, reach(session));
        let around = by_instance.get(&own.instance).into_iter().flatten();
        let mut near: Vec<_> = around
            .filter(|(point, other)| is_near(*point) && other.id != own.id)
            .map(|(point, other)| (here.horizontal_distance(*point), other))
            .collect();
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.id.cmp(&b.1.id)));
        let judged = near
            .iter()
            .map(|(_, other)| (other, own.sees(other, session.realm())));
        let mut seen: Vec<_> = judged
            .filter(|(_, verdict)| *verdict != Verdict::Hidden)
            .take(limits::OTHER_PLAYERS)
            .map(|(other, verdict)| OtherPlayer {
                player: other.id,
                name: other.name.to_string(),
                verdict,
                location: other.location,
            })
            .collect();
        seen.sort_unstable_by_key(|other| other.player);
        Some(seen)
    }
}

impl Drop for RosterEntry {
    fn drop(&mut self) {
        self.hide();
    }
}

fn is_instanced(realm: &Realm, map: MapId) -> bool {
    let world = realm.world();
    match world.maps.get(&map) {
        Some(row) => row.instance_type != 0,
        None => world.instances.contains_key(&map),
    }
}

/// Whether a point is as near as the spawns that the session reports.
fn reach(session: &Session) -> impl Fn(Point) -> bool {
    let (here, scope, range) = (session.location().point, session.scope(), session.range());
    let tile = |coordinate: f32| (32.0 - coordinate / TILE_SIZE) as i32;
    move |there| match (scope, range) {
        (Scope::Nothing, _) => false,
        (Scope::Map, _) => true,
        (_, Some(range)) => here.horizontal_distance(there) < range,
        (_, None) => {
            tile(here.x).abs_diff(tile(there.x)) <= 1 && tile(here.y).abs_diff(tile(there.y)) <= 1
        }
    }
}
