//! A way as it is shown: each command in words, and the whole as GM commands.

use phasescope_core::{Command, Fact, QuestState, Realm, Session, SpawnId, SpawnKind, Test};
use serde::{Deserialize, Serialize};

use crate::{Text, gm, text, words};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub kind: PlanKind,
    pub steps: Vec<PlanStep>,
    pub gm: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlanKind {
    /// Play, by the player who asked.
    Play,
    /// Play by a new character, where the one who asked cannot.
    NewCharacter,
    /// Play, after which the verdict is undetermined.
    Doubtful,
    /// It gives an aura or a phase that no loaded row gives.
    Script,
    /// It carries a passing phase or aura over from another zone, which is not what that is for.
    Leftover,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanStep {
    pub command: Command,
    pub text: Text,
}

impl PlanKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Play => "The way",
            Self::NewCharacter => "With a new character",
            Self::Doubtful => "As far as the loaded rows tell",
            Self::Script => "What a script would have to do",
            Self::Leftover => "With what is left over from another zone",
        }
    }
}

impl Plan {
    pub(super) fn new(kind: PlanKind, from: &Session, commands: Vec<Command>) -> Self {
        let gm = gm::spell_out(from, &commands);
        let step = |command| PlanStep {
            text: in_words(from.realm(), &command),
            command,
        };
        Self {
            kind,
            steps: commands.into_iter().map(step).collect(),
            gm,
        }
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.steps.iter().map(|step| &step.command)
    }
}

/// `Turn in Aiming High (28598)`.
pub(crate) fn in_words(realm: &Realm, command: &Command) -> Text {
    let either = |on: bool, yes: &'static str, no: &'static str| if on { yes } else { no };
    match *command {
        Command::Quest(quest, state) => {
            let verb = match state {
                QuestState::None => "Abandon ",
                QuestState::Taken => "Take ",
                QuestState::Complete => "Complete ",
                QuestState::Failed => "Fail ",
                QuestState::Rewarded => "Turn in ",
            };
            text!(realm; verb, quest)
        }
        Command::Map(map) => text!(realm; "Travel to ", map),
        Command::Go(_) => "Go there".into(),
        Command::GoTo(to) => text!(realm; "Go there, on ", to.map),
        Command::Area(area) => text!(realm; "Stay in ", area),
        Command::Race(race) => {
            format!("Choose the race {}", words::name(words::RACES, race)).into()
        }
        Command::Class(class) => {
            format!("Choose the class {}", words::name(words::CLASSES, class)).into()
        }
        Command::Gender(gender) => format!("Be {}", words::name(words::GENDERS, gender)).into(),
        Command::Level(level) => format!("Be level {level}").into(),
        Command::Difficulty(difficulty) => format!("Enter on difficulty {difficulty}").into(),
        Command::Event(event, on) => {
            text!(realm; "Wait for ", event, either(on, " to start", " to end"))
        }
        Command::Aura(spell, on) => {
            text!(realm; either(on, "Give", "Remove"), " the aura of ", spell)
        }
        Command::Phase(phase, on) => {
            text!(realm; either(on == Some(true), "Add ", "Take away "), phase)
        }
        Command::Relog => "Log out and in again, so that the server looks at the conditions".into(),
        Command::Set(Fact::Dead, Some(value)) => {
            either(value != 0, "Die", "Come back to life").into()
        }
        Command::Set(Fact::Item(item), Some(1)) => text!(realm; "Carry ", words::item(realm, item)),
        Command::Set(fact, Some(value)) => {
            text!(realm; "Play until ", words::test(realm, Test::Fact(fact, value, value), false))
        }
        Command::Wait(seconds) => {
            format!("Wait {}", words::duration(seconds.saturating_mul(1000))).into()
        }
        Command::Talk(spawn) => {
            text!(realm; either(spawn.kind == SpawnKind::Creature, "Talk to ", "Use "), spawn)
        }
        Command::Gossip(spawn, menu, option) => match realm
            .gossip_options(menu)
            .find(|row| row.id == option && !row.text.is_empty())
        {
            Some(row) => text!(realm; "Say \"", row.text, "\" to ", spawn),
            None => text!(realm; "Pick option ", option, " of menu ", menu, " at ", spawn),
        },
        Command::Click(guid) => text!(realm; "Click ", SpawnId::creature(guid)),
        Command::UseItem(item, target) => {
            text!(realm; "Use ", words::item(realm, item), target.map(|guid| text!(realm; " on ", SpawnId::creature(guid))))
        }
        _ => command.to_string().into(),
    }
}
