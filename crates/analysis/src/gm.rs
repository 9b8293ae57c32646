//! Commands as a GM types them on a server. What has no command becomes a `#` remark.

use phasescope_core::{Command, Fact, Location, Player, QuestState, Session, SpawnKind};

use crate::words;

/// The GM's spelling of `commands`, for the player of `session`.
pub fn spell_out(session: &Session, commands: &[Command]) -> Vec<String> {
    let mut player = session.player().clone();
    let (mut character, mut lines) = (Vec::new(), Vec::new());
    for (index, command) in commands.iter().enumerate() {
        let switch = |on: bool, yes: &'static str, no: &'static str| if on { yes } else { no };
        match *command {
            Command::Race(race) => character.push(words::name(words::RACES, race)),
            Command::Class(class) => character.push(words::name(words::CLASSES, class)),
            Command::Map(map) => {
                player.map = map;
                if !matches!(commands.get(index + 1), Some(Command::Go(_))) {
                    lines.push(format!("# Go to map {map}"));
                }
            }
            Command::Go(spot) | Command::Walk(spot) => lines.push(match spot.z {
                Some(_) => format!(".go xyz {spot} {}", player.map),
                None => format!(".go xyz {spot}"),
            }),
            Command::GoTo(to) => {
                player.map = to.map;
                lines.push(go(to));
            }
            Command::Warp(ref name) | Command::Tele(ref name) => {
                lines.push(format!(".tele {name}"))
            }
            Command::Quest(quest, state) => {
                let steps = quest_steps(player.quest(quest), state).into_iter();
                lines.extend(steps.map(|step| match step {
                    "fail" => format!("# Fail quest {quest}"),
                    _ => format!(".quest {step} {quest}"),
                }));
                player.set_quest(quest, state);
            }
            Command::Aura(spell, on) => {
                lines.push(format!("{} {spell}", switch(on, ".aura", ".unaura")))
            }
            Command::Phase(phase, Some(true)) => lines.push(format!(".modify phase {phase}")),
            Command::Phase(phase, _) => {
                lines.push(format!("# Take the player out of phase {phase}"))
            }
            Command::Gm(on) => lines.push(format!(".gm {}", switch(on, "on", "off"))),
            Command::Gender(gender) => lines.push(format!(
                ".modify gender {}",
                words::name(words::GENDERS, gender)
            )),
            Command::Level(level) => lines.push(format!(".character level {level}")),
            Command::Event(event, on) => {
                lines.push(format!(".event {} {event}", switch(on, "start", "stop")))
            }
            Command::Difficulty(difficulty) => {
                lines.push(format!("# Enter on difficulty {difficulty}"))
            }
            Command::Relog => lines.push("# Log out and in again".into()),
            Command::Area(area) => lines.push(format!("# Stand in area {area}")),
            Command::Talk(spawn) if spawn.kind == SpawnKind::Creature => {
                lines.push(format!(".go creature {}", spawn.guid))
            }
            Command::Talk(spawn) => lines.push(format!("# Use game object {}", spawn.guid)),
            Command::Set(fact, Some(value)) => lines.push(set(fact, value)),
            Command::Wait(seconds) => lines.push(format!(
                "# Wait {}",
                words::duration(seconds.saturating_mul(1000))
            )),
            Command::Gossip(spawn, menu, option) => lines.push(format!(
                "# Pick option {option} of menu {menu} at {} {}",
                spawn.kind, spawn.guid
            )),
            Command::Click(guid) => lines.push(format!("# Click creature {guid}")),
            Command::Cast(spell, None) => lines.push(format!(".cast self {spell}")),
            Command::UseItem(item, None) => lines.push(format!("# Use item {item}")),
            Command::UseItem(item, Some(guid)) => {
                lines.push(format!("# Use item {item} on creature {guid}"))
            }
            _ => lines.push(format!("# {command}")),
        }
    }
    if !character.is_empty() {
        lines.insert(
            0,
            format!("# Make a new character: {}", character.join(" ")),
        );
    }
    lines
}

/// What gives a new character the quests, auras and place of the session's player.
pub fn recreate(session: &Session) -> Vec<String> {
    let player: &Player = session.player();
    let who = [(words::RACES, player.race), (words::CLASSES, player.class)]
        .map(|(table, id)| words::name(table, id));
    let mut lines = vec![
        format!("# A level {} {}", player.level, who.join(" ")),
        go(session.location()),
    ];
    let done = player
        .rewarded
        .iter()
        .map(|&quest| (quest, QuestState::Rewarded));
    for (quest, state) in done.chain(player.log.iter().map(|(&quest, &state)| (quest, state))) {
        let steps = quest_steps(QuestState::None, state)
            .into_iter()
            .filter(|&step| step != "fail");
        lines.extend(steps.map(|step| format!(".quest {step} {quest}")));
    }
    let given = player
        .auras
        .iter()
        .filter(|aura| aura.cause == phasescope_core::AuraCause::Given);
    let auras = given.map(|aura| Command::Aura(aura.spell, true));
    let events = player
        .events
        .iter()
        .map(|&event| Command::Event(event, true));
    let phases = player
        .forced
        .iter()
        .map(|(&phase, &on)| Command::Phase(phase, Some(on)));
    let rest: Vec<Command> = auras
        .chain(events)
        .chain(phases)
        .chain(
            player
                .facts
                .iter()
                .map(|(&fact, &value)| Command::Set(fact, Some(value))),
        )
        .chain(player.gm.then_some(Command::Gm(true)))
        .collect();
    lines.extend(spell_out(session, &rest));
    lines
}

fn set(fact: Fact, value: i32) -> String {
    match (fact, value) {
        (Fact::Item(item), 1..) => format!(".additem {item} {value}"),
        (Fact::Skill(skill), 1..) => format!(".setskill {skill} {value}"),
        (Fact::Reputation(faction), _) => format!(".modify reputation {faction} {value}"),
        (Fact::Achievement(id), 1) => format!(".achievement add {id}"),
        (Fact::Spell(spell), 0) => format!(".unlearn {spell}"),
        (Fact::Spell(spell), _) => format!(".learn {spell}"),
        (Fact::Title(id), 0) => format!(".titles remove {id}"),
        (Fact::Title(id), _) => format!(".titles add {id}"),
        (Fact::Boss(id), _) => format!(".instance setbossstate {id} {value}"),
        (Fact::Dead, 0) => ".revive".into(),
        (Fact::Dead, _) => ".die".into(),
        _ => format!("# Bring about: {fact} {}", fact.spell_value(value)),
    }
}

fn go(Location { map, point, .. }: Location) -> String {
    format!(".go xyz {} {} {} {map}", point.x, point.y, point.z)
}

/// A server completes only what is in the log, and rewards only what is complete.
fn quest_steps(from: QuestState, to: QuestState) -> Vec<&'static str> {
    let path = |state| match state {
        QuestState::None => &[][..],
        QuestState::Taken => &["add"],
        QuestState::Complete => &["add", "complete"],
        QuestState::Failed => &["add", "fail"],
        QuestState::Rewarded => &["add", "complete", "reward"],
    };
    match path(to).strip_prefix(path(from)) {
        Some(rest) => rest.to_vec(),
        None => [&["remove"], path(to)].concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quest_passes_through_every_state_that_the_server_insists_on() {
        use QuestState::*;
        assert_eq!(quest_steps(None, Rewarded), ["add", "complete", "reward"]);
        assert_eq!(quest_steps(Taken, Rewarded), ["complete", "reward"]);
        assert_eq!(quest_steps(Complete, Taken), ["remove", "add"]);
        assert_eq!(quest_steps(Failed, Complete), ["remove", "add", "complete"]);
        assert_eq!(quest_steps(Rewarded, None), ["remove"]);
    }
}
