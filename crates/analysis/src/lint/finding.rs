//! What lint reports.

use std::fmt;
use std::str::FromStr;

use phasescope_core::world::{Citation, Origin, Spawn};
use phasescope_core::{Command, Location, Login, Point, Realm, SpawnId};
use serde::{Deserialize, Serialize};

use super::doubts::Doubt;
use crate::logic::Literal;
use crate::reachability::login_as;
use crate::{Node, Subject, Text};

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Code {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    ConditionCycle = "condition-cycle",
    AreaCycle = "area-cycle",
    ConditionAlwaysTrue = "condition-always-true",
    ConditionNeverTrue = "condition-never-true",
    ConditionDropped = "condition-dropped",
    QuestGiverHidden = "quest-giver-hidden",
    QuestEnderHidden = "quest-ender-hidden",
    QuestObjectiveHidden = "quest-objective-hidden",
    QuestGiverMissing = "quest-giver-missing",
    QuestEnderMissing = "quest-ender-missing",
    QuestObjectiveMissing = "quest-objective-missing",
    NeedsRelog = "needs-relog",
    PhaseNeverEnds = "phase-never-ends",
    AreaGap = "area-gap",
    SpawnOutsidePhaseArea = "spawn-outside-phase-area",
    PathLeavesPhaseArea = "path-leaves-phase-area",
    SpawnNeverSeen = "spawn-never-seen",
    OddOneOut = "odd-one-out",
    PhaseNeverGranted = "phase-never-granted",
    PhaseGroupUnknown = "phase-group-unknown",
    PhaseGroupIgnored = "phase-group-ignored",
    DuplicateVisible = "duplicate-visible",
    DuplicateSpawn = "duplicate-spawn",
    TeleportLoop = "teleport-loop",
    TeleportNoFloor = "teleport-no-floor",
    TeleportDangling = "teleport-dangling",
    MapWithoutExit = "map-without-exit",
    DbcMismatch = "dbc-mismatch",
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_it = |code: &&Self| code.name().eq_ignore_ascii_case(text);
        Self::ALL.iter().find(is_it).copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|code| code.name()).collect();
            format!("`{text}` is not a lint code; use {}", names.join(", "))
        })
    }
}

/// Gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Proven from the loaded data.
    Error,
    /// It is likely, and the message names what could explain it: a script, or its author's intent.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

macro_rules! ids {
    ($($key:ident: $pattern:pat => $id:expr,)*) => {
        /// The ids that a finding is about. With its code they tell it from others, in any load.
        #[derive(
            Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        #[serde(default, deny_unknown_fields)]
        pub struct Ids {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $key: Option<u32>,)*
        }

        impl Ids {
            /// The same with one more id. Events have no key, and are left out.
            pub fn and(mut self, subject: impl Into<Subject>) -> Self {
                match subject.into() {
                    $($pattern => self.$key = Some($id),)*
                    _ => {}
                }
                self
            }

            /// Each key that is set, with its id.
            pub fn pairs(self) -> impl Iterator<Item = (&'static str, u32)> {
                [$(self.$key.map(|id| (stringify!($key), id)),)*].into_iter().flatten()
            }
        }
    };
}

ids! {
    map: Subject::Map(id) | Subject::Swap(id) => id.0,
    area: Subject::Area(id) => id.0,
    phase: Subject::Phase(id) => id.0,
    group: Subject::Group(id) => id.0,
    quest: Subject::Quest(id) => id.0,
    spell: Subject::Spell(id) => id.0,
    creature: Subject::Creature(guid) => guid,
    gameobject: Subject::Gameobject(guid) => guid,
    trigger: Subject::Trigger(id) => id.0,
    creature_entry: Subject::CreatureEntry(entry) => entry,
    gameobject_entry: Subject::GameobjectEntry(entry) => entry,
}

impl Ids {
    pub fn of(subject: impl Into<Subject>) -> Self {
        Self::default().and(subject)
    }

    /// Whether it has every id of `other`.
    pub fn includes(self, other: Self) -> bool {
        other
            .pairs()
            .all(|pair| self.pairs().any(|own| own == pair))
    }
}

impl fmt::Display for Ids {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<_> = self
            .pairs()
            .map(|(key, id)| format!("{key} {id}"))
            .collect();
        formatter.write_str(&pairs.join(", "))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub subject: Ids,
    /// Complete without its cause.
    pub message: Text,
    /// What it shares with others of its code, as their heading.
    pub cause: Text,
    /// The rows at fault come first.
    pub evidence: Vec<Node>,
    /// A player for whom it shows.
    pub setup: Option<Setup>,
    /// Every spawn that it is about, ascending.
    pub spawns: Vec<SpawnId>,
    /// Set when it is no finding yet, since data that is not loaded could explain it: what would tell.
    pub settled_by: Option<String>,
    /// The fix, where it is clear. Only the loaded tables can spell it as SQL.
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

/// A player, and what to look at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub login: Login,
    /// What to do after the login.
    pub commands: Vec<Command>,
    pub inspect: Option<Subject>,
}

impl Setup {
    /// A player who logs in well outside `door`, and then goes there.
    pub(crate) fn entering(mut login: Login, door: Location, inspect: impl Into<Subject>) -> Self {
        let above = Point {
            z: door.point.z + 1000.0,
            ..door.point
        };
        (login.map, login.at) = (Some(door.map), Some(above.into()));
        Self {
            login,
            commands: vec![Command::Go(door.point.into())],
            inspect: Some(inspect.into()),
        }
    }
}

/// One change to one row. Columns go by TrinityCore's names, whatever the loaded schema calls them.
#[derive(Debug, Clone, PartialEq)]
pub enum Edit {
    Update(Origin, Vec<(&'static str, f64)>),
    /// Inserts a copy of the row with these columns changed.
    Copy(Origin, Vec<(&'static str, f64)>),
    Delete(Origin),
}

impl Finding {
    /// An error, which is its own cause.
    pub(super) fn new(code: Code, subject: Ids, message: Text) -> Self {
        let message = message.capitalised();
        Self {
            code,
            severity: Severity::Error,
            subject,
            cause: message.clone(),
            message,
            evidence: Vec::new(),
            setup: None,
            spawns: Vec::new(),
            settled_by: None,
            edits: Vec::new(),
        }
    }

    /// Makes it a warning, if there is a `doubt`: a sentence on what could explain it.
    pub(crate) fn unless(mut self, realm: &Realm, doubt: impl Into<Option<Text>>) -> Self {
        if let Some(doubt) = doubt.into() {
            let doubt = doubt.capitalised();
            self.severity = Severity::Warning;
            self.message = crate::text!(realm; self.message, " ", doubt);
        }
        self
    }

    /// The same for a doubt that can leave it unsettled.
    pub(super) fn doubted(mut self, realm: &Realm, doubt: impl Into<Option<Doubt>>) -> Self {
        let Some(doubt) = doubt.into() else {
            return self;
        };
        self.settled_by = doubt.settled_by;
        self.unless(realm, doubt.text).showing(doubt.evidence)
    }

    pub(crate) fn about<'a>(mut self, spawns: impl IntoIterator<Item = &'a Spawn>) -> Self {
        self.spawns.extend(spawns.into_iter().map(|spawn| spawn.id));
        self.spawns.sort_unstable();
        self.spawns.dedup();
        self
    }

    pub(super) fn because(mut self, cause: impl Into<Text>) -> Self {
        self.cause = cause.into().capitalised();
        self
    }

    pub(super) fn showing(mut self, evidence: impl IntoIterator<Item = Node>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub(super) fn set_up(mut self, login: Login, inspect: impl Into<Subject>) -> Self {
        self.setup = Some(Setup {
            login,
            commands: Vec::new(),
            inspect: Some(inspect.into()),
        });
        self
    }

    /// Sets it up with a player who has these facts, and steps into `door`.
    pub(super) fn entering(
        mut self,
        door: Location,
        facts: &[Literal],
        inspect: impl Into<Subject>,
    ) -> Self {
        self.setup = Some(Setup::entering(login_as(facts), door, inspect));
        self
    }

    /// Has the player who was set up go on to do this.
    pub(super) fn then(mut self, commands: impl IntoIterator<Item = Command>) -> Self {
        if let Some(setup) = &mut self.setup {
            setup.commands.extend(commands);
        }
        self
    }

    pub(super) fn fixed_by(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.edits.extend(edits);
        self
    }

    /// Every row that the evidence cites, once each, in its order.
    pub fn rows(&self) -> Vec<&Citation> {
        Node::rows_of(&self.evidence)
    }
}
