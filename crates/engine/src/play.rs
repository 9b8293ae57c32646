//! Logs in, and replays saved sessions.

use phasescope_core::unstable::AreaLookup;
use phasescope_core::{
    Command, CommandError, Event, Footing, Login, MapId, Options, Point, Realm, Rules, Scope,
    Session, TriggerRules,
};

use crate::Project;
use crate::api::{Failure, SavedSession, Subject};

/// What the login, or one command, led to.
pub type Outcome = Result<Vec<Event>, CommandError>;

impl SavedSession {
    /// Puts a player who was given no place beside the subject if that is a spawn, or inside it if a trigger.
    pub fn default_to_beside(&mut self, subject: Subject, realm: &Realm) {
        let place = match subject {
            Subject::Trigger(id) => realm.trigger(id).map(|row| (row.map, row.centre)),
            _ => subject
                .spawn()
                .and_then(|id| realm.spawn(id))
                .map(|spawn| (spawn.location.map, spawn.location.point)),
        };
        if let Some((map, point)) = place
            && !has_place(&self.login)
        {
            (self.login.map, self.login.at) = (Some(map), Some(point.into()));
        }
    }

    /// The commands that lead from this session to `later`, if it is this one played on.
    pub fn way_to<'a>(&self, later: &'a Self) -> Option<&'a [Command]> {
        let rules = |saved: &Self| (saved.rules, saved.triggers, saved.as_shipped);
        let rest = later.commands.strip_prefix(self.commands.as_slice());
        rest.filter(|_| rules(self) == rules(later) && self.login == later.login)
    }

    /// Refuses what a later release wrote, and what is too long to replay.
    pub fn check(&self) -> Result<(), Failure> {
        if !(1..=Self::VERSION).contains(&self.version) {
            let message = format!(
                "this is version {} of the session format; this release reads up to {}",
                self.version,
                Self::VERSION
            );
            return Err(Failure::new(message));
        }
        if self.commands.len()
            + self.login.quests.len()
            + self.login.auras.len()
            + self.login.phases.len()
            + self.login.facts.len()
            > Self::MAX_COMMANDS
        {
            return Err(Failure::new(format!(
                "a session holds at most {} commands",
                Self::MAX_COMMANDS
            )));
        }
        Ok(())
    }
}

impl Project {
    /// Logs in. A player who asks for no place is put where there is something to see.
    pub fn login(
        &self,
        options: Options,
        login: &Login,
        scope: Scope,
    ) -> Result<(Session, Vec<Event>), CommandError> {
        let enter = |login: &Login, scope| {
            Session::login(self.realm(options), self.terrain.clone(), login, scope)
        };
        let mut login = login.clone();
        if !has_place(&login)
            && let Some((map, point)) = self.better_start(&enter(&login, Scope::Nothing)?.0)
        {
            (login.map, login.at) = (Some(map), Some(point.into()));
        }
        enter(&login, scope)
    }

    /// A place on the busiest map that has ground, for a player who stands on none.
    fn better_start(&self, session: &Session) -> Option<(MapId, Point)> {
        let here = session.location().point;
        if session.probe(here.x, here.y, None) != Footing::NotLoaded {
            return None;
        }
        let maps = self.terrain.maps().into_iter().map(|(map, _)| map);
        let busiest = (maps.rev()).max_by_key(|&map| session.realm().rows_on(map).len())?;
        Some((busiest, session.ground().landing(busiest)?))
    }

    /// Skips the commands that fail, since the session may have been saved on other data.
    ///
    /// The outcomes are the login's and then each command's.
    pub fn replay(
        &self,
        saved: &SavedSession,
        options: Options,
        scope: Scope,
    ) -> Result<(Session, Vec<Outcome>), Failure> {
        saved.check()?;
        let (mut session, first) = match self.login(options, &saved.login, scope) {
            Ok((session, events)) => (session, Ok(events)),
            Err(error) => (
                self.login_despite(options, &saved.login, scope)?,
                Err(error),
            ),
        };
        let outcomes = [first]
            .into_iter()
            .chain(saved.commands.iter().map(|command| session.run(command)))
            .collect();
        Ok((session, outcomes))
    }

    /// With as much of a refused login as fits: without its place, its traits, or both.
    fn login_despite(
        &self,
        options: Options,
        login: &Login,
        scope: Scope,
    ) -> Result<Session, Failure> {
        let placeless = |mut login: Login| {
            (login.map, login.at, login.area, login.warp, login.character) = Default::default();
            login
        };
        let mut plain = login.clone();
        (
            plain.race,
            plain.class,
            plain.gender,
            plain.level,
            plain.difficulty,
        ) = Default::default();
        let enter = |login: Login| self.login(options, &login, scope);
        let entered = enter(placeless(login.clone()))
            .or_else(|_| enter(plain.clone()))
            .or_else(|_| enter(placeless(plain)));
        Ok(entered.map_err(Failure::new)?.0)
    }

    /// The same player on each other server that could run this world, with a phrase for it.
    pub fn alternatives(&self, saved: &SavedSession, session: &Session) -> Vec<(String, Session)> {
        let own = session.realm().options();
        let with = |change: &dyn Fn(&mut Options)| {
            let mut options = own;
            change(&mut options);
            options
        };
        let schema = Rules::detect(&self.loaded.world).0.behaviour().schema;
        let written_for = |rules: &&Rules| rules.behaviour().schema == schema;
        let rules = Rules::ALL.iter().filter(written_for);
        let mut others: Vec<_> = rules
            .map(|&rules| {
                (
                    format!("Under {rules}"),
                    with(&|options| options.rules = rules),
                )
            })
            .collect();
        let conventions = TriggerRules::ALL.iter();
        others.extend(conventions.map(|&one| {
            (
                format!("Under the {one} trigger convention"),
                with(&|options| options.triggers = one),
            )
        }));
        if own.rules.behaviour().has_shipped_variant {
            let variant = if own.as_shipped {
                "documented"
            } else {
                "shipped"
            };
            others.push((
                format!("Under {} as {variant}", own.rules),
                with(&|options| options.as_shipped ^= true),
            ));
        }
        others.retain(|(_, options)| *options != own);

        // Another convention can teleport the player elsewhere, and the question is about here.
        let replayed = |options| {
            self.replay(saved, options, Scope::Nothing)
                .ok()
                .map(|(other, _)| match other.location() == session.location() {
                    true => other,
                    false => other.visiting(session.location()),
                })
        };
        let mut others = phasescope_parallel::flat_map(&others, 1, |(phrase, options)| {
            Some((phrase.clone(), replayed(*options)?))
        });
        if let Some(zone) = session.player().zone
            && own.rules.behaviour().area == AreaLookup::Reported
        {
            let mut other = session.fork();
            others.extend(
                other
                    .run(&Command::Area(zone))
                    .ok()
                    .map(|_| ("With a client that reports only the zone".to_owned(), other)),
            );
        }
        others
    }
}

/// Whether a login says where the player is.
fn has_place(login: &Login) -> bool {
    login.map.is_some()
        || login.at.is_some()
        || login.area.is_some()
        || login.warp.is_some()
        || login.character.is_some()
}
