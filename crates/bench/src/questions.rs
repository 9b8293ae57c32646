//! A quest change, why, how and lint, on the full-size world.

use std::fmt::Debug;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use phasescope_core::{MapId, Point, Verdict};
use phasescope_engine::api::{How, HowAnswer, SavedSession, Subject, Update};
use phasescope_engine::{Engine, Loading, Project, Question, question};
use phasescope_files::Source;
use testkit::world::Area;

use crate::report::{Times, median, race, seconds};
use crate::worlds::Worlds;

const AREA: Area = Area::PHASED_BY_CONDITIONS;
/// A quest whose turn-in changes the area's phase.
const TURNING_POINT: u32 = 2;
/// The giver of the last quest of a chain, whom a new character does not see.
const LAST: u32 = 9;

pub fn run(worlds: &Worlds) -> Result<()> {
    let sources = Source::open(&worlds.full.sources[0])?;
    let mut engine = Engine::new(Arc::new(
        Loading::new(sources, &Project::default()).finish(),
    ));
    let (mut saved, (x, y)) = (SavedSession::default(), AREA.centre());
    (saved.login.map, saved.login.at) =
        (Some(MapId(AREA.map())), Some(Point::new(x, y, 10.0).into()));
    saved.login.area = Some(phasescope_core::AreaId(AREA.id()));
    engine.ask(question::Replay(saved.clone()))?;
    change_a_quest(&mut engine)?;

    engine.ask(question::Replay(saved))?;
    let mariadb = worlds.full.mariadb();
    let subjects = || (0..21).map(|area| Subject::Creature(Area(area).giver(LAST)));
    let why = timed(&mut engine, subjects().map(question::Inspect), |_| true)?;
    race(
        "`why` at full size",
        median(why.clone()),
        mariadb,
        Times(1000.0),
    );
    race("The first `why`", why[0], mariadb, Times(1000.0));

    let how = |subject| question::How {
        subject,
        from: Some(SavedSession::default()),
    };
    let found = |how: &How| HowAnswer::from(how).reachable == Some(true);
    let how = timed(&mut engine, subjects().map(how), found)?;
    race(
        "`how` at full size",
        median(how.clone()),
        mariadb,
        Times(1000.0),
    );
    race("The first `how`", how[0], mariadb, Times(1000.0));

    let lint = timed(&mut engine, [question::Lint], |_| true)?;
    race("Lint at full size", lint[0], mariadb, Times(4.0));
    Ok(())
}

fn change_a_quest(engine: &mut Engine) -> Result<()> {
    let toggles = ["rewarded", "none"].into_iter().cycle().take(100);
    let requests = toggles
        .map(|state| question::Run(vec![format!("quest {} {state}", AREA.quest(TURNING_POINT))]));
    let changed = |update: &Update| update.log[0].appeared > 0;
    let ours = median(timed(engine, requests, changed)?);

    // The peer has each spawn's profile at hand, and only judges it.
    let session = engine.session();
    let (realm, player) = (session.realm(), session.player());
    let profiles: Vec<_> = realm
        .world()
        .spawns
        .iter()
        .map(|spawn| realm.profile(spawn))
        .collect();
    let visible = || {
        profiles
            .iter()
            .filter(|profile| session.phasing().verdict(realm, player, profile) == Verdict::Visible)
            .count()
    };
    ensure!(visible() > 0, "nothing is visible");
    let theirs = median((0..21).map(|_| seconds(visible)));
    race(
        "Change a quest at full size",
        ours,
        ("testing every spawn", theirs),
        Times(50.0),
    );
    Ok(())
}

/// How long each question takes. An answer that is not `expected` would make the time meaningless.
fn timed<Q: Question<Answer: Debug>>(
    engine: &mut Engine,
    questions: impl IntoIterator<Item = Q>,
    expected: impl Fn(&Q::Answer) -> bool,
) -> Result<Vec<f64>> {
    let time = |question: Q| {
        let mut answer = None;
        let taken = seconds(|| answer = Some(engine.ask(question)));
        match answer.transpose()? {
            Some(answer) if expected(&answer) => Ok(taken),
            other => bail!("an unexpected answer: {other:?}"),
        }
    };
    questions.into_iter().map(time).collect()
}
