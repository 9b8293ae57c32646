//! Ways that take time, or that hold only for a while.

use phasescope_core::{Command, Truth};

use super::Way;
use super::search::Goal;
use crate::storyline::Role;
use crate::timeline::{Moment, is_in_time, moments, settled};

/// For how long the goal holds from one moment on. `None` for good.
pub(super) fn seconds_held(moments: &[Moment], truths: &[Truth], from: usize) -> Option<u32> {
    let end = (from..truths.len()).find(|&at| !truths[at].is_yes())?;
    Some(moments[end].seconds - moments[from].seconds)
}

/// The way, with a wait after which the goal's truth no longer changes.
pub(super) fn lasting_way(mut way: Way, mut moments: Vec<Moment>, truths: &[Truth]) -> Way {
    let last = truths[truths.len() - 1];
    let first = truths
        .iter()
        .rposition(|&truth| truth != last)
        .map_or(0, |at| at + 1);
    // What is to blame for a goal that fails is read when all is over.
    let moment = moments.swap_remove(if last.is_no() {
        truths.len() - 1
    } else {
        first
    });
    way.commands.extend(moment.wait());
    way.session = moment.session;
    way
}

/// The way as one that holds for a while, if its last step starts that while, near enough to the goal.
pub(super) fn brief_way(
    start: &phasescope_core::Session,
    way: &Way,
    goal: &dyn Goal,
) -> Option<Way> {
    let (last, earlier) = way.commands.split_last()?;
    let mut session = start.fork();
    earlier
        .iter()
        .try_for_each(|command| session.run(command).map(drop))
        .ok()?;
    let pause = moments(&session).pop()?.wait();
    if pause.is_some() {
        session = settled(&session);
    }
    session.run(last).ok()?;
    let mut moments = moments(&session);
    let truths: Vec<Truth> = moments
        .iter()
        .map(|moment| goal.truth(&moment.session))
        .collect();
    let first = truths.iter().position(|truth| truth.is_yes())?;
    let lasts = seconds_held(&moments, &truths, first);
    if let (Command::Quest(quest, state), Some(lasts)) = (last, lasts) {
        let (places, seconds) = (goal.places(), moments[first].seconds + lasts);
        let mut hosts = Role::of(*state).spawns(start.realm(), *quest);
        if !hosts.any(|host| {
            places
                .iter()
                .any(|&to| is_in_time(&session, host.location, to, seconds))
        }) {
            return None;
        }
    }
    let moment = moments.swap_remove(first);
    let commands = earlier
        .iter()
        .cloned()
        .chain(pause)
        .chain([last.clone()])
        .chain(moment.wait());
    Some(Way {
        commands: commands.collect(),
        session: moment.session,
        lasts,
        ..way.clone()
    })
}
