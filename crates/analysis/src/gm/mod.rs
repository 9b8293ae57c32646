//! Commands as a GM types them on a server. What has no command becomes a `#` remark, which
//! [`read_remark`] turns back into one of ours.

mod recreate;
mod remarks;

use phasescope_core::{Command, Fact, Location, QuestState, Session, Spot};
pub use recreate::recreate;
pub use remarks::read_remark;
use remarks::{new_character, remark};

use crate::words;

/// The GM's spelling of `commands`, for the player of `session`.
pub fn spell_out(session: &Session, commands: &[Command]) -> Vec<String> {
    let mut session = session.fork();
    let mut lines = Vec::from_iter(new_character(commands));
    for (index, command) in commands.iter().enumerate() {
        match (command, commands.get(index + 1)) {
            (Command::Race(_) | Command::Class(_), _) => {}
            // The next line names the map.
            (Command::Map(_), Some(Command::Go(spot))) if spot.z.is_some() => {}
            _ => lines.extend(lines_for(&session, command)),
        }
        _ = session.run(command);
    }
    lines
}

fn lines_for(session: &Session, command: &Command) -> Vec<String> {
    let line = match *command {
        Command::Quest(quest, state) => {
            let line = |step| match step {
                "fail" => remark(command),
                _ => format!(".quest {step} {quest}"),
            };
            let steps = quest_steps(session.player().quest(quest), state);
            return steps.into_iter().map(line).collect();
        }
        Command::Go(spot) if spot.z.is_none() => format!(".go xyz {spot}"),
        Command::Go(spot) => go(spot, session.location()),
        Command::GoTo(to) => go(to.point.into(), to),
        Command::GoToSpawn(_) | Command::Tele(_) | Command::Gm(_) => format!(".{command}"),
        Command::Aura(spell, true) => format!(".aura {spell}"),
        Command::Aura(spell, false) => format!(".unaura {spell}"),
        Command::Phase(phase, Some(true)) => format!(".modify phase {phase}"),
        Command::Gender(gender) => {
            format!(".modify gender {}", words::name(words::GENDERS, gender))
        }
        Command::Level(level) => format!(".character level {level}"),
        Command::Event(event, true) => format!(".event start {event}"),
        Command::Event(event, false) => format!(".event stop {event}"),
        Command::Cast(spell, None) => format!(".cast self {spell}"),
        Command::Set(fact, Some(value)) if let Some(line) = set(fact, value) => line,
        _ => remark(command),
    };
    vec![line]
}

fn set(fact: Fact, value: i32) -> Option<String> {
    Some(match (fact, value) {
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
        _ => return None,
    })
}

fn go(
    spot: Spot,
    Location {
        map, orientation, ..
    }: Location,
) -> String {
    format!(".go xyz {spot} {map} {orientation}")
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
