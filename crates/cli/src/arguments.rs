//! The arguments that several commands share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use phasescope_core::{
    AreaId, Command, EventId, Fact, Login, MapId, PhaseId, QuestId, QuestState, Rules, SpellId,
    Spot, TriggerRules,
};
use phasescope_engine::api::SavedSession;

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Global {
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[arg(long, global = true, help = rules_help())]
    pub rules: Option<Rules>,
    /// How triggers are measured and fired: trinity or open-realm [default: trinity]
    #[arg(long, global = true, value_name = "CONVENTION")]
    pub triggers: Option<TriggerRules>,
    /// Under firelands, follow the server's code where it falls short of its manual
    #[arg(long, global = true)]
    pub as_shipped: bool,
    /// Let lint, diff, run and a reload go on although a source is cut off, empty or unreadable
    #[arg(long, global = true)]
    pub allow_broken: bool,
}

impl Global {
    /// A new character under the rules asked for.
    pub fn saved_session(&self) -> SavedSession {
        SavedSession {
            rules: self.rules,
            triggers: self.triggers.unwrap_or_default(),
            as_shipped: self.as_shipped,
            ..SavedSession::default()
        }
    }
}

#[derive(Args)]
pub struct Sources {
    /// A file, a folder, @LIST or list:LIST (a text file of paths), a mysql:// address, or a
    /// worldserver.conf or .yaml. Later sources win
    #[arg(required = true, value_name = "SOURCE")]
    pub sources: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Player")]
pub struct Player {
    /// The map to log in on
    #[arg(long, value_name = "ID")]
    map: Option<u32>,
    /// Where to stand; on the terrain, without Z
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true)]
    at: Option<Spot>,
    /// The area, instead of the one underfoot
    #[arg(long, value_name = "ID")]
    area: Option<u32>,
    /// A graveyard, teleport or game_tele row to stand at
    #[arg(long, value_name = "NAME", conflicts_with = "at")]
    warp: Option<String>,
    /// A quest's state: none, taken, complete, failed or rewarded
    #[arg(long, value_name = "ID=STATE", value_parser = quest_state)]
    quest: Vec<(QuestId, QuestState)>,
    /// An item, a skill or another fact, such as "item 6265=3", wintergrasp=horde or dead=on
    #[arg(long, value_name = "FACT=VALUE", value_parser = fact_value)]
    set: Vec<(Fact, i32)>,
    /// An aura that the player has
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    aura: Vec<u32>,
    /// A phase that is forced on
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    phase: Vec<u32>,
    /// A game event that is running
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    event: Vec<u32>,
    /// Turn the GM tag on
    #[arg(long)]
    gm: bool,
    /// The race [default: 1, human]
    #[arg(long, value_name = "ID")]
    race: Option<u32>,
    /// The class [default: 1, warrior]
    #[arg(long, value_name = "ID")]
    class: Option<u32>,
    /// 0 male, 1 female [default: 0]
    #[arg(long, value_name = "ID")]
    gender: Option<u32>,
    /// The level [default: the server's highest]
    #[arg(long, value_name = "N")]
    level: Option<u32>,
    /// The dungeon difficulty [default: 0, normal]
    #[arg(long, value_name = "N")]
    difficulty: Option<u32>,
    /// Start from a saved character
    #[arg(long, value_name = "GUID")]
    character: Option<u32>,
    /// A command to run after login, such as "walk -4850 -6590"
    #[arg(long = "do", value_name = "COMMAND")]
    commands: Vec<Command>,
}

impl Player {
    pub fn saved_session(&self, global: &Global) -> SavedSession {
        let mut login = Login::default();
        (login.map, login.at, login.area) = (self.map.map(MapId), self.at, self.area.map(AreaId));
        (login.warp, login.character, login.gm) = (self.warp.clone(), self.character, self.gm);
        (login.race, login.class, login.gender) = (self.race, self.class, self.gender);
        (login.level, login.difficulty) = (self.level, self.difficulty);
        login.quests = self.quest.iter().copied().collect();
        login.facts = self.set.iter().copied().collect();
        login.auras = self.aura.iter().copied().map(SpellId).collect();
        login.phases = self.phase.iter().copied().map(PhaseId).collect();
        login.events = self.event.iter().copied().map(EventId).collect();
        SavedSession {
            login,
            commands: self.commands.clone(),
            ..global.saved_session()
        }
    }
}

fn rules_help() -> String {
    let names: Vec<&str> = Rules::ALL.iter().map(|rules| rules.name()).collect();
    format!(
        "The server to imitate: {} [default: as the tables suggest]",
        names.join(", ")
    )
}

fn fact_value(text: &str) -> Result<(Fact, i32)> {
    let (fact, value) = text
        .split_once('=')
        .context("write it as FACT=VALUE, such as \"item 6265=3\" in quotes, or item:6265=3")?;
    let fact: Fact = fact.trim().parse()?;
    Ok((fact, fact.parse_value(value)?))
}

pub fn quest_state(text: &str) -> Result<(QuestId, QuestState)> {
    let (id, state) = text
        .split_once('=')
        .context("write it as ID=STATE, such as 28598=rewarded")?;
    Ok((
        QuestId(
            id.trim()
                .parse()
                .context("the quest's id is not a whole number")?,
        ),
        state.trim().parse()?,
    ))
}
