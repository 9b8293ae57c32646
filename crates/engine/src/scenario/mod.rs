//! Scenario files: a session with what it should lead to, as TOML.

mod difference;
mod expect;
mod run;
mod save;

use expect::{Expect, LintExpect};
use phasescope_core::{Command, Login, Rules, TriggerRules};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::api::{Failure, SavedSession};
use crate::stored::Stored;

/// The version that is written, and the highest that is read.
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    version: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// Whether the demo is loaded, before the sources.
    #[serde(skip_serializing_if = "is_default")]
    pub demo: bool,
    /// As on the command line, and relative to the file.
    #[serde(skip_serializing_if = "is_default")]
    pub sources: Vec<String>,
    /// The folder that a server ran in, for the sources that are not beside the file.
    pub served_from: Option<String>,
    pub rules: Option<Rules>,
    #[serde(skip_serializing_if = "is_default")]
    pub triggers: TriggerRules,
    #[serde(skip_serializing_if = "is_default")]
    pub as_shipped: bool,
    #[serde(skip_serializing_if = "is_default")]
    login: Login,
    #[serde(rename = "step")]
    steps: Vec<Step>,
    lint: Option<LintExpect>,
    #[serde(skip)]
    file: Stored,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Step {
    #[serde(rename = "do", skip_serializing_if = "Vec::is_empty")]
    commands: Vec<Spanned<Command>>,
    expect: Expect,
}

/// What a scenario runs on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Needs {
    pub demo: bool,
    /// The last part of each source's path, in order. A database keeps its whole address.
    pub names: Vec<String>,
}

/// Whether a source's name is the address of a live database.
pub fn is_database(name: &str) -> bool {
    name.starts_with("mysql://")
}

impl Scenario {
    pub fn needs(&self) -> Needs {
        let name = |source: &String| {
            let last = source.rsplit(['/', '\\']).find(|part| !part.is_empty());
            last.filter(|_| !is_database(source))
                .unwrap_or(source)
                .to_owned()
        };
        Needs {
            demo: self.demo,
            names: self.sources.iter().map(name).collect(),
        }
    }

    /// `name` is for messages.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        let file = Stored::decode(name, bytes)?;
        let scenario: Self = file.parse(VERSION)?;
        let checked = scenario.saved_session().check();
        checked.map_err(|failure| Failure::new(format!("{name}: {failure}")))?;
        Ok(Self { file, ..scenario })
    }

    pub fn to_toml(&self) -> Result<String, Failure> {
        toml::to_string(self).map_err(Failure::new)
    }

    /// Its login and all of its commands.
    pub fn saved_session(&self) -> SavedSession {
        let commands = self.steps.iter().flat_map(|step| &step.commands);
        SavedSession {
            rules: self.rules,
            triggers: self.triggers,
            as_shipped: self.as_shipped,
            login: self.login.clone(),
            commands: commands.map(|command| command.get_ref().clone()).collect(),
            ..SavedSession::default()
        }
    }
}

fn is_default<Value: Default + PartialEq>(value: &Value) -> bool {
    *value == Value::default()
}
