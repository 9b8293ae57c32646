//! A session as it is stored and shared: the rules, a login and the commands since.

use phasescope_core::{Command, Login, Options, Rules, TriggerRules, World};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedSession {
    pub version: u32,
    /// `None` lets the loaded tables decide.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
    #[serde(default)]
    pub triggers: TriggerRules,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub as_shipped: bool,
    #[serde(default)]
    pub login: Login,
    #[serde(default)]
    pub commands: Vec<Command>,
}

impl SavedSession {
    /// The version that is written, and the highest that is read.
    pub const VERSION: u32 = 1;
    pub const MAX_COMMANDS: usize = 20_000;

    pub fn options(&self, world: &World) -> Options {
        let mut options = self
            .rules
            .map_or_else(|| Options::detect(world), Options::new);
        (options.triggers, options.as_shipped) = (self.triggers, self.as_shipped);
        options
    }
}

impl Default for SavedSession {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            rules: None,
            triggers: TriggerRules::default(),
            as_shipped: false,
            login: Login::default(),
            commands: Vec::new(),
        }
    }
}
