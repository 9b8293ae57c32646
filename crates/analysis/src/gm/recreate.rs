//! Turns a new character into a given player.

use std::collections::BTreeSet;

use phasescope_core::{AreaSource, Command, Login, Player, Scope, Session, Spot, Truth};

use super::spell_out;

/// The commands that make one part of the first player like the second's.
type Part = fn(&Session, &Session) -> Vec<Command>;

/// In an order in which the later ones seldom disturb the earlier.
const PARTS: [Part; 7] = [traits, place, events, quests, facts, auras, overrides];

/// The GM commands that give a new character the state of the session's player.
pub fn recreate(session: &Session) -> Vec<String> {
    let (realm, ground) = (session.realm().clone(), session.ground().clone());
    let (newcomer, _) = Session::login(realm, ground, &Login::default(), Scope::Nothing)
        .expect("a login that asks for nothing has nothing to refuse");
    let (player, mut copy) = (session.player(), newcomer.fork());
    let mut commands = Vec::new();
    let mut play = |copy: &mut Session, part: Vec<Command>| {
        part.iter().for_each(|command| _ = copy.run(command));
        commands.extend(part);
    };
    // Always, since a server's new character is not ours.
    let who = vec![
        Command::Race(player.race),
        Command::Class(player.class),
        Command::Level(player.level),
        Command::GoTo(session.location()),
    ];
    play(&mut copy, who);
    // Quests and auras set scripts and spells off. The second round takes back what those did.
    for part in PARTS.iter().chain(&PARTS) {
        let part = part(&copy, session);
        play(&mut copy, part);
    }
    spell_out(&newcomer, &commands)
}

/// A command for each key whose value differs.
fn differing<Key: Ord + Copy, Value: PartialEq>(
    [have, want]: [&Session; 2],
    keys: impl Fn(&Player) -> Vec<Key>,
    value: impl Fn(&Player, Key) -> Value,
    command: impl Fn(Key, Value) -> Command,
) -> Vec<Command> {
    let (have, want) = (have.player(), want.player());
    let keys = BTreeSet::from_iter([have, want].into_iter().flat_map(keys));
    keys.into_iter()
        .filter(|&key| value(have, key) != value(want, key))
        .map(|key| command(key, value(want, key)))
        .collect()
}

fn changed(have: &Session, want: &Session, commands: fn(&Player) -> Vec<Command>) -> Vec<Command> {
    let (had, mut wanted) = (commands(have.player()), commands(want.player()));
    wanted.retain(|command| !had.contains(command));
    wanted
}

fn traits(have: &Session, want: &Session) -> Vec<Command> {
    changed(have, want, |player| {
        vec![
            Command::Gender(player.gender),
            Command::Difficulty(player.difficulty),
        ]
    })
}

fn place(have: &Session, want: &Session) -> Vec<Command> {
    let to = want.location();
    let mut commands = Vec::from_iter((have.location() != to).then_some(Command::GoTo(to)));
    if !want.knows_height() && (have.knows_height() || !commands.is_empty()) {
        commands.push(Command::Go(Spot {
            z: None,
            ..to.point.into()
        }));
    }
    let picked = |session: &Session| {
        (session.player().area).filter(|_| session.area_source() == AreaSource::Picked)
    };
    if picked(have) != picked(want) || !commands.is_empty() {
        commands.extend(picked(want).map(Command::Area));
    }
    commands
}

fn events(have: &Session, want: &Session) -> Vec<Command> {
    let keys = |player: &Player| player.events.iter().copied().collect();
    differing(
        [have, want],
        keys,
        |player, event| player.events.contains(&event),
        Command::Event,
    )
}

fn quests(have: &Session, want: &Session) -> Vec<Command> {
    let keys = |player: &Player| {
        player
            .rewarded
            .iter()
            .chain(player.log.keys())
            .copied()
            .collect()
    };
    differing([have, want], keys, Player::quest, Command::Quest)
}

fn facts(have: &Session, want: &Session) -> Vec<Command> {
    let keys = |player: &Player| player.facts.keys().copied().collect();
    differing(
        [have, want],
        keys,
        |player, fact| player.facts.get(&fact).copied(),
        Command::Set,
    )
}

/// No command makes an aura uncertain, so those are left to what caused them.
fn auras(have: &Session, want: &Session) -> Vec<Command> {
    let keys = |player: &Player| {
        let spells = player.auras.iter().map(|aura| aura.spell);
        spells
            .filter(|&spell| want.player().has_aura(spell) != Truth::Unknown)
            .collect()
    };
    let command = |spell, held: Truth| Command::Aura(spell, held.is_yes());
    differing([have, want], keys, Player::has_aura, command)
}

fn overrides(have: &Session, want: &Session) -> Vec<Command> {
    changed(have, want, |player| {
        let forced = player
            .forced
            .iter()
            .map(|(&phase, &on)| Command::Phase(phase, Some(on)));
        forced.chain([Command::Gm(player.gm)]).collect()
    })
}
