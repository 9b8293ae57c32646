//! What becomes of a player who only waits: auras end, and scripts go on.

use phasescope_core::{Command, Lifetime, Location, Session};

/// How many moments are met one by one. After that, each wait is as long as all before it.
const EXACT_MOMENTS: usize = 24;
/// After so many seconds, what is still going on is taken to go on for good.
const HORIZON: u32 = 24 * 60 * 60;
/// How many yards a player on a fast mount covers in a second.
const SPEED: f32 = 14.0;

#[derive(Clone)]
pub(crate) struct Moment {
    /// Since the first.
    pub seconds: u32,
    pub session: Session,
}

impl Moment {
    /// The command that leads here from the first moment.
    pub fn wait(&self) -> Option<Command> {
        (self.seconds > 0).then_some(Command::Wait(self.seconds))
    }
}

/// The player now, and after each thing that is due. The last is when all is over.
pub(crate) fn moments(session: &Session) -> Vec<Moment> {
    let mut moments = vec![Moment {
        seconds: 0,
        session: session.fork(),
    }];
    while let Some(last) = moments.last()
        && last.seconds < HORIZON
    {
        let is_first = last.seconds == 0;
        let unlisted = if is_first {
            unlisted_moment(session)
        } else {
            None
        };
        let Some(next) = last.session.next_moment().into_iter().chain(unlisted).min() else {
            break;
        };
        let least = if moments.len() < EXACT_MOMENTS {
            1
        } else {
            last.seconds
        };
        let wait = (next.div_ceil(1000).min(HORIZON.into()) as u32).max(least);
        let mut moment = Moment {
            seconds: last.seconds + wait,
            session: last.session.fork(),
        };
        _ = moment.session.run(&Command::Wait(wait));
        moments.push(moment);
    }
    moments
}

/// The player when all that is due is over.
pub(crate) fn settled(session: &Session) -> Session {
    let mut session = session.fork();
    _ = session.run(&Command::Wait(HORIZON));
    session
}

/// When a periodic aura first casts, or one whose duration is not loaded could end.
fn unlisted_moment(session: &Session) -> Option<u64> {
    let realm = session.realm();
    let auras = session.player().auras.iter().map(|aura| aura.spell);
    let effects = auras
        .clone()
        .filter_map(|spell| realm.effects(spell))
        .flatten();
    let matters = |spell| {
        let mut own = realm.effects(spell).into_iter().flatten();
        session.player().aura(spell).is_none()
            && own.any(|effect| {
                effect.bears_on_sight() || effect.casts().is_some() || effect.removes().is_some()
            })
    };
    let ticks = effects.filter(|effect| {
        effect.period > 0
            && effect.held_spell().is_some_and(matters)
            && realm.behaviour().casts_spells()
    });
    let unmeasured = auras.filter(|&spell| realm.lifetime(spell) == Lifetime::Unknown);
    ticks
        .map(|effect| effect.period.into())
        .chain(unmeasured.map(|_| 1))
        .min()
}

/// Whether a player gets from one place to within sight of another in so many seconds.
pub(crate) fn is_in_time(session: &Session, from: Location, to: Location, seconds: u32) -> bool {
    let yards = from.point.horizontal_distance(to.point) - session.range().unwrap_or(0.0);
    from.map == to.map && yards <= SPEED * seconds as f32
}
