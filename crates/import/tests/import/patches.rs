//! Patches, reloads, and the SQL that is written for users.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use phasescope_files::{Source, SourceFile};
use phasescope_import::{ChangeKind, PatchIssueKind, write_sql};

use crate::support::{PHASE_AREA, Watched, clean, dbc, file, load, rows, start};

#[test]
fn a_patch_is_judged_and_leaves_its_base_alone() {
    let base = clean(PHASE_AREA);
    let patch = "DELETE FROM phase_area WHERE AreaId = 3;
        INSERT INTO phase_area VALUES (3, '17x', '');
        INSERT INTO phase_area VALUES (4, 1, '');
        UPDATE phase_area SET Phase = 1;
        UPDATE phase_area SET Comment = 'none' WHERE AreaId = 99;
        UPDATE phase_area SET Comment = 'it''s' WHERE AreaId = 2;
        DELETE FROM phase_area WHERE AreaId = 1;";
    let patched = base.patching(&[file("fix.sql", patch)]).finish();
    let issues: Vec<_> = patched
        .patch_issues
        .iter()
        .map(|issue| (issue.line, issue.kind, issue.is_routine))
        .collect();
    let expected = [
        (1, PatchIssueKind::MatchesNoRow, true),
        (2, PatchIssueKind::FailsInStrictMode, false),
        (4, PatchIssueKind::Fails, false),
        (5, PatchIssueKind::MatchesNoRow, false),
        (3, PatchIssueKind::FailsIfRunTwice, false),
    ];
    assert_eq!(issues, expected);
    assert_eq!(
        rows(&patched, "phase_area"),
        ["2,171,it's", "3,17,", "4,1,"]
    );
    assert_eq!(rows(&base, "phase_area"), ["1,170,Café", "2,171,b"]);

    let [changes] = &base.changes(&patched)[..] else {
        panic!()
    };
    assert_eq!(
        (changes.inserted, changes.changed, changes.deleted),
        (2, 1, 1)
    );
    let changed = &changes.rows[0];
    assert_eq!(
        (changed.kind, &*changed.key, &*changed.cells[0].after),
        (ChangeKind::Changed, "AreaId = 2, PhaseId = 171", "'it''s'")
    );
    assert_eq!(
        changed.citation.to_string(),
        "world.sql:4, changed at fix.sql:6"
    );
}

#[test]
fn editing_or_removing_a_fix_does_not_read_the_dump_again() {
    let watched = Arc::new(Watched(PHASE_AREA.into(), AtomicUsize::new(0)));
    let dump = Source {
        name: "world.sql".into(),
        files: vec![SourceFile {
            path: "world.sql".into(),
            data: watched.clone(),
        }],
    };
    let add = |amount: u32| {
        file(
            "fix.sql",
            format!("UPDATE phase_area SET PhaseId = PhaseId + {amount} WHERE AreaId = 2"),
        )
    };
    let mut sources: Vec<Source> = [dump]
        .into_iter()
        .chain([1, 1, 1, 1, 1, 1].map(add))
        .collect();
    let mut loaded = load(&sources);
    let reads = watched.1.load(Ordering::Relaxed);
    for (position, amount, phase) in [(6, 10, 186), (6, 20, 196), (1, 100, 295), (5, 0, 294)] {
        sources[position] = add(amount);
        loaded = start(&sources).resuming(&loaded).finish();
        assert_eq!(loaded.world.phase_areas[1].phase.0, phase);
    }
    loaded = start(&sources[..1]).resuming(&loaded).finish();
    assert_eq!(
        loaded.patching(&[add(2)]).finish().world.phase_areas[1]
            .phase
            .0,
        173
    );
    assert_eq!(watched.1.load(Ordering::Relaxed), reads);
}

#[test]
fn suggested_sql_uses_the_loaded_spelling_and_runs() {
    let base = clean(
        "CREATE TABLE spell_area (spell INT, area INT, questEnd INT, `odd``one` INT NOT NULL, PRIMARY KEY (spell, area));
        INSERT INTO spell_area VALUES (1, 2, 0, 0), (1, 3, 0, 0);",
    );
    let [first, second] = [0, 1].map(|at| {
        base.world
            .provenance
            .cite(base.world.spell_areas[at].origin)
    });
    let update = base.update_sql(&first, &[("quest_end", 7.into())]).unwrap();
    assert_eq!(
        update,
        "UPDATE `spell_area` SET `questEnd` = 7 WHERE `spell` = 1 AND `area` = 2;"
    );
    assert_eq!(base.update_sql(&first, &[("gender", 1.into())]), None);
    let spell = base.next_id("spell_area", "spell");
    let statements = [
        update,
        base.delete_sql(&second).unwrap(),
        base.put_sql(
            "spell_area",
            &[("spell", spell.into()), ("gender", 1.into())],
            1,
        ),
        base.put_sql(
            "phase_area",
            &[
                ("AreaId", 1.into()),
                ("PhaseId", 2.into()),
                ("Comment", "\\'); DROP TABLE x; --".into()),
            ],
            2,
        ),
    ];
    let patched = base
        .patching(&[file("fix.sql", statements.join("\n"))])
        .finish();
    assert!(patched.patch_issues.iter().all(|issue| issue.is_routine));
    assert_eq!(rows(&patched, "spell_area"), ["1,2,7,0", "2,0,,0"]);
    assert_eq!(rows(&patched, "phase_area"), ["1,2,\\'); DROP TABLE x; --"]);
}

#[test]
fn a_client_table_becomes_a_migration() {
    let client = load(&[file(
        "PhaseXPhaseGroup.dbc",
        dbc(&[[2, 361, 551], [1, 169, 551]]),
    )]);
    let mut sql = Vec::new();
    write_sql(&client.table("phase_x_phase_group").unwrap(), &mut sql).unwrap();
    let server = clean(str::from_utf8(&sql).unwrap());
    assert_eq!(
        rows(&server, "phase_x_phase_group"),
        ["1,169,551", "2,361,551"]
    );
    assert_eq!(server.world.server_groups.len(), 2);
}
