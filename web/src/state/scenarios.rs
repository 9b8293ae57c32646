//! Saving the session as a scenario, and running one on the files that come with it.

use phasescope_engine::api::Failure;
use phasescope_engine::{MAX_STORED_BYTES, Needs, question};

use super::checks::{MAX_FIX_BYTES, PASTED, SUGGESTED, can_be_fix};
use super::session::Cause;
use super::{App, Modal};
use crate::browser::intake::{self, Item};
use crate::browser::output::download;

impl App {
    pub fn save_scenario(&self, title: String) {
        self.spawn(|app| async move {
            download(
                "scenario.toml",
                &app.ask(question::SaveScenario { title }).await?,
            );
            // The scenario names these, and they are in no file yet.
            let fixes = app.checks.patches.get();
            for fix in fixes
                .iter()
                .filter(|fix| [PASTED, SUGGESTED].contains(&fix.name()))
            {
                let (name, bytes) = intake::read(&fix.files, MAX_FIX_BYTES).await?;
                download(&name, &String::from_utf8_lossy(&bytes));
            }
            Ok(())
        });
    }

    /// `items` came in the same drop, and are opened as the first scenario names them.
    pub(super) async fn run_scenarios(
        &self,
        scenarios: Vec<Item>,
        mut items: Vec<Item>,
    ) -> Result<(), Failure> {
        for scenario in scenarios {
            let (name, bytes) = intake::read(&scenario.source, MAX_STORED_BYTES).await?;
            let file = question::RunScenario {
                name: name.clone(),
                bytes,
            };
            let needs = self.ask(question::ScenarioNeeds(file.clone())).await?;
            if !self
                .open_for(&name, &needs, std::mem::take(&mut items))
                .await?
            {
                return Ok(());
            }
            let run = self.ask(file).await?;
            self.change(Cause::Guest, |_| Some(question::Replay(run.saved.clone())))
                .await?;
            self.modal
                .set(Some(Modal::Scenario(name, needs, run.into())));
        }
        Ok(())
    }

    /// Returns false if a load was cancelled or refused.
    async fn open_for(&self, name: &str, needs: &Needs, items: Vec<Item>) -> Result<bool, Failure> {
        let are_fixes = items.iter().all(can_be_fix);
        if needs.demo && (self.is_served() || !are_fixes) {
            return Err(Failure::new(format!(
                "{name} was saved on the demo, which this page cannot open with these files. Check it with phasescope run."
            )));
        }
        if needs.demo && !self.sources.get().is_empty() && !self.load(Vec::new(), false).await? {
            return Ok(false);
        }
        // Sources would take the place of the demo or of the server's world, which it needs too.
        let is_dropped = |name: &String| items.iter().any(|item| item.source.name == *name);
        let needs_server = self.is_served()
            && self.sources.get().is_empty()
            && !needs.names.iter().all(is_dropped);
        if are_fixes && (needs.demo || needs_server) {
            self.add_fixes(items, &needs.names).await.map(|()| true)
        } else {
            self.add_sources(items, Some(&needs.names)).await
        }
    }
}
