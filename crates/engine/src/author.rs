//! New rows as SQL for the loaded schema, and the player as GM commands.

use phasescope_analysis::author::{self, Cell, Draft, Insert};
use phasescope_analysis::gm;
use phasescope_core::SpawnKind;
use phasescope_import::{Loaded, Value};

use crate::api::{Snippet, SnippetKind};
use crate::{Engine, question};

pub(crate) fn snippets(engine: &Engine, query: &question::Author) -> Vec<Snippet> {
    let (session, loaded) = (engine.session(), &engine.project().loaded);
    let at = query.at.unwrap_or(session.location());
    let spawn = |kind| author::spawn(session, kind, query.entry.unwrap_or(0), at, query.phase);
    let placed = |mut draft: Draft| {
        if query.at.is_none() && !session.knows_height() {
            draft
                .notes
                .push("No terrain is loaded here, so the height is 0.".into());
        }
        draft
    };
    let drafts = [
        (SnippetKind::Creature, placed(spawn(SpawnKind::Creature))),
        (
            SnippetKind::Gameobject,
            placed(spawn(SpawnKind::GameObject)),
        ),
        (
            SnippetKind::Teleport,
            placed(author::teleport(session, query.trigger, at)),
        ),
        (
            SnippetKind::Phase,
            author::phase_rows(
                &query
                    .at
                    .map_or_else(|| session.fork(), |at| session.visiting(at)),
                query.phase,
            ),
        ),
    ];
    let sql = drafts.map(|(kind, Draft { inserts, notes })| {
        let statements: Vec<String> = inserts
            .iter()
            .map(|insert| statement(loaded, insert))
            .collect();
        Snippet {
            kind,
            text: statements.join("\n"),
            notes,
        }
    });
    let gm = Snippet {
        kind: SnippetKind::Gm,
        text: gm::recreate(session).join("\n"),
        notes: Vec::new(),
    };
    sql.into_iter().chain([gm]).collect()
}

fn statement(loaded: &Loaded, Insert { table, cells }: &Insert) -> String {
    let value = |column: &str, cell: &Cell| match cell {
        Cell::Whole(number) => Value::from(*number),
        Cell::Real(number) => Value::from(*number),
        Cell::Text(text) => Value::text(text.clone()),
        Cell::NextId => Value::from(loaded.next_id(table, column)),
    };
    let fields: Vec<_> = cells
        .iter()
        .map(|(column, cell)| (*column, value(column, cell)))
        .collect();
    loaded.insert_sql(table, &fields)
}
