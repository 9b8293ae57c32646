//! Who plays a story.

use phasescope_core::unstable::Demands;
use phasescope_core::{Command, QuestId};

use super::Playthrough;
use crate::how::Character;
use crate::storyline::Scope;
use crate::words;

impl Playthrough<'_> {
    pub(super) async fn choose_character(&mut self, scope: Scope) {
        let Scope::Chain(quest) = scope else {
            self.choose_trait(
                words::RACES,
                self.session.player().race,
                |quest| quest.races,
                Command::Race,
            );
            return self.choose_trait(
                words::CLASSES,
                self.session.player().class,
                |quest| quest.classes,
                Command::Class,
            );
        };
        self.wanted.insert(quest);
        let way = self
            .solver
            .before(&self.session, quest, Character::New)
            .await
            .found();
        for command in way.into_iter().flat_map(|way| way.commands) {
            match command {
                Command::Quest(earlier, _) => _ = self.wanted.insert(earlier),
                Command::Race(_) | Command::Class(_) | Command::Gender(_) | Command::Level(_) => {
                    self.prepare(command)
                }
                _ => {}
            }
        }
    }

    /// Keeps the player's own race or class, unless the zone is plainly meant for another.
    fn choose_trait(
        &mut self,
        table: &[(u32, &str)],
        own: u32,
        mask: fn(&Demands) -> u32,
        choose: fn(u32) -> Command,
    ) {
        let masks_of = |quest: QuestId| {
            let history = self
                .solver
                .quests
                .ancestors(quest)
                .into_iter()
                .chain([quest]);
            history
                .map(|quest| mask(&self.realm.demands(quest)))
                .filter(|&mask| mask != 0)
                .collect::<Vec<u32>>()
        };
        let quests: Vec<Vec<u32>> = self.left.iter().copied().map(masks_of).collect();
        let open_to = |id| {
            quests
                .iter()
                .filter(|masks| masks.iter().all(|&mask| words::allows(table, mask, id)))
                .count()
        };
        let best = words::playable(self.realm, table)
            .rev()
            .map(|&(id, _)| id)
            .max_by_key(|&id| open_to(id));
        if let Some(id) = best.filter(|&id| open_to(id) > 2 * open_to(own)) {
            self.prepare(choose(id));
        }
    }
}
