//! New rows as SQL for the loaded schema, and the player as GM commands.

mod character;

use phasescope_analysis::author::{self, Cell, Draft, Insert};
use phasescope_analysis::gm;
use phasescope_core::{SpawnId, SpawnKind};
use phasescope_import::{Loaded, Value};

use crate::api::{Snippet, SnippetKind};
use crate::{Engine, question};

/// Below this, `world_safe_locs` has the ids of the game.
const FIRST_OWN_PLACE: u32 = 100_000;

pub(crate) fn snippets(engine: &Engine, query: &question::Author) -> Vec<Snippet> {
    let (session, loaded) = (engine.session(), &engine.project().loaded);
    let at = query.at.unwrap_or(session.location());
    let spawn = |kind, table| {
        let taken = query.taken.iter().filter_map(|subject| subject.spawn());
        let after = (taken.filter(|id| id.kind == kind)).map(|id| id.guid.saturating_add(1));
        let guid = after.fold(loaded.next_id(table, "guid"), u32::max);
        let (id, entry) = (SpawnId { kind, guid }, query.entry.unwrap_or(0));
        author::spawn(session, id, entry, at, query.phase)
    };
    let placed = |mut draft: Draft| {
        if query.at.is_none() && !session.knows_height() {
            draft
                .notes
                .push("No loaded file gives the height here, so it is 0.".into());
        }
        draft
    };
    let drafts = [
        (
            SnippetKind::Creature,
            placed(spawn(SpawnKind::Creature, "creature")),
        ),
        (
            SnippetKind::Gameobject,
            placed(spawn(SpawnKind::GameObject, "gameobject")),
        ),
        (
            SnippetKind::Teleport,
            placed(author::teleport(
                session,
                query.trigger,
                at,
                loaded.next_id("world_safe_locs", "ID").max(FIRST_OWN_PLACE),
            )),
        ),
        (
            SnippetKind::Phase,
            author::phase_rows(
                &query
                    .at
                    .map_or_else(|| session.fork(), |at| session.visiting(at)),
                query.phase,
                &query.taken,
            ),
        ),
    ];
    let sql = drafts.map(
        |(
            kind,
            Draft {
                inserts,
                notes,
                takes,
            },
        )| {
            let statements: Vec<String> = inserts
                .iter()
                .map(|insert| statement(loaded, insert))
                .collect();
            Snippet {
                kind,
                text: statements.join("\n"),
                notes,
                takes,
            }
        },
    );
    let gm = Snippet {
        kind: SnippetKind::Gm,
        text: gm::recreate(session).join("\n"),
        notes: Vec::new(),
        takes: Vec::new(),
    };
    let there = query
        .at
        .map_or_else(|| session.fork(), |at| session.visiting(at));
    let character = character::snippet(&there, loaded, query.character.trim());
    sql.into_iter().chain([gm, character]).collect()
}

pub(crate) fn statement(loaded: &Loaded, Insert { table, cells, key }: &Insert) -> String {
    let field = |(column, cell): &(&'static str, Cell)| {
        let value = match cell {
            Cell::Whole(number) => Value::Int(*number),
            Cell::Real(number) => Value::from(*number),
            Cell::Text(text) => Value::text(text.clone()),
        };
        (spelling(loaded, table, column), value)
    };
    loaded.put_sql(table, &Vec::from_iter(cells.iter().map(field)), *key)
}

/// Of `A|B`, the catalogue's name A if the table has that field, and else B.
fn spelling<'a>(loaded: &Loaded, table: &str, names: &'a str) -> &'a str {
    let (field, usual) = names.split_once('|').unwrap_or((names, names));
    let is_declared =
        (loaded.database().table(table)).is_some_and(|rows| !rows.schema().is_assumed);
    if is_declared { field } else { usual }
}
