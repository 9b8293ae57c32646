//! Statements that make, rename and remove whole tables.

use super::alter::Draft;
use super::{Note, Run, Verb};
use crate::error::{Error, Result};
use crate::query::Binder;
use crate::schema::{Column, Schema, Type};
use crate::storage::{RowOrigin, Table};
use crate::syntax::tree::{Expr, Name, Rows, Select};
use crate::syntax::{AlterTable, CreateTable};
use crate::value::Value;

impl Run<'_> {
    pub(super) fn create_table(
        &mut self,
        mut create: CreateTable<'_>,
        assigns: bool,
    ) -> Result<()> {
        self.target(Verb::Define, &create.name);
        let is_declared = self
            .database
            .table(&create.name)
            .is_some_and(|old| !old.schema().is_assumed);
        if is_declared && !create.replaces {
            return if create.if_absent {
                Ok(())
            } else {
                Err(already_exists(&create.name))
            };
        }
        self.database.require_room()?;
        let mut base = match &create.like {
            Some(other) => self.database.require(other)?.schema().clone(),
            None => Schema::default(),
        };
        base.name = create.name.to_string();
        let mut draft = Draft::new(&base);
        let selected = create
            .select
            .as_mut()
            .map(|select| self.selected(select, assigns))
            .transpose()?;
        let (columns, rows) = selected.unwrap_or_default();
        draft.edit(self, create.edits, &columns)?;
        let mut table = Table::new(draft.schema()?);
        table.next_id = draft.next_id.unwrap_or(1).max(1);
        self.fill(&mut table, &columns, rows)?;
        match self.database.table(&create.name) {
            Some(assumed) if !create.replaces => {
                table = assumed.reshaped(table.schema().clone())?
            }
            Some(_) => self.note_discarded(&create.name),
            None => {}
        }
        table.database.clone_from(&self.session.state.database);
        self.outcome.notes.push(Note::Created {
            table: create.name.to_string(),
        });
        if create.is_temporary {
            self.session.temporary_tables.push(create.name.into_owned());
        }
        self.database.put(table);
        Ok(())
    }

    /// The columns and rows of `CREATE TABLE … SELECT`.
    fn selected(&self, select: &mut Select<'_>, assigns: bool) -> Result<(Vec<Column>, Rows)> {
        let mut query = self.query();
        Binder::new(&mut query, assigns).select(select)?;
        query.require_rows()?;
        let columns = select.columns().map(|(name, expr)| match **expr {
            Expr::Cell { source, column } if select.unions.is_empty() => {
                let column = &query.sources[source].table.schema().columns[column];
                let joins = &select.selection.joins;
                Column {
                    name: name.to_string(),
                    is_auto_increment: false,
                    is_invisible: false,
                    is_nullable: column.is_nullable
                        || joins.get(source).is_some_and(|join| join.is_left),
                    ..column.clone()
                }
            }
            _ => Column::new(name, Type::Any),
        });
        Ok((columns.collect(), query.rows(select, None)?))
    }

    fn fill(&mut self, table: &mut Table, columns: &[Column], rows: Rows) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let names: Vec<&str> = columns.iter().map(|column| &*column.name).collect();
        let mut selected = Table::from_rows(&names, rows, RowOrigin::at(self.place(), 0))?;
        selected.next_id = table.next_id;
        let schema = table.schema().clone();
        let sources: Vec<_> = schema
            .columns
            .iter()
            .map(|column| selected.schema().column(&column.name))
            .collect();
        *table = selected.converted(schema, &sources, false, |loss| {
            self.session.state.complain(|| loss)
        })?;
        self.outcome.changed += table.len() as u64;
        Ok(())
    }

    pub(super) fn alter_table(&mut self, alter: AlterTable<'_>) -> Result<()> {
        self.target(Verb::Define, &alter.name);
        if alter.if_present && self.database.table(&alter.name).is_none() {
            return Ok(());
        }
        let old = self.database.require(&alter.name)?;
        if alter.edits.is_empty() {
            return Ok(());
        }
        let mut draft = Draft::new(old.schema());
        draft.edit(self, alter.edits, &[])?;
        let (schema, sources) = (draft.schema()?, draft.sources());
        let new_name = schema.name.clone();
        self.check_rename(old, &new_name)?;
        let mut table = if draft.keeps_rows(&schema) {
            let mut table = old.clone();
            table.relabel(schema);
            table
        } else {
            self.session.state.spend(old.len() * sources.len())?;
            old.converted(schema, &sources, alter.ignores, |loss| {
                self.session.state.complain(|| loss)
            })?
        };
        if let (Some(wanted), Some(column)) = (draft.next_id, table.schema().auto_increment()) {
            let highest = table.rows().map(|row| row.get(column)).max_by(Value::order);
            let highest = highest.and_then(|id| u64::try_from(id.to_integer()).ok());
            table.next_id = wanted.max(highest.unwrap_or(0).saturating_add(1));
        }
        self.check_strictness(alter.ignores)?;
        self.database.remove(&alter.name);
        self.database.put(table);
        Ok(())
    }

    fn check_rename(&self, table: &Table, new_name: &str) -> Result<()> {
        let old_name = &table.schema().name;
        if !new_name.eq_ignore_ascii_case(old_name) && self.database.table(new_name).is_some() {
            return Err(already_exists(new_name));
        }
        match table.is_skipped() && self.catalog.uses(new_name) {
            true => Err(Error::needs_rows(old_name)),
            false => Ok(()),
        }
    }

    pub(super) fn rename_tables(&mut self, pairs: &[(Name<'_>, Name<'_>)]) -> Result<()> {
        let before = self.database.clone();
        let result = pairs.iter().try_for_each(|(old, new)| {
            self.target(Verb::Define, old);
            self.target(Verb::Define, new);
            let mut table = self.database.require(old)?.clone();
            self.check_rename(&table, new)?;
            table.relabel(Schema {
                name: new.to_string(),
                ..table.schema().clone()
            });
            self.database.remove(old);
            self.database.put(table);
            Ok(())
        });
        result.inspect_err(|_| *self.database = before)
    }

    /// As on a server, the tables that exist are dropped even if others do not.
    pub(super) fn drop_tables(&mut self, names: &[Name<'_>], if_present: bool) -> Result<()> {
        let mut result = Ok(());
        for name in names {
            self.target(Verb::Define, name);
            self.note_discarded(name);
            if self.database.remove(name).is_none() && !if_present {
                result = Err(Error::missing_table(name));
            }
        }
        result
    }

    pub(super) fn drop_database(&mut self, database: &str) -> Result<()> {
        let tables = self
            .database
            .tables()
            .filter(|table| table.database.eq_ignore_ascii_case(database));
        let names: Vec<Name<'_>> = tables
            .map(|table| table.schema().name.clone().into())
            .collect();
        self.drop_tables(&names, true)
    }

    pub(super) fn truncate(&mut self, name: &str) -> Result<()> {
        self.target(Verb::Define, name);
        let old = self.database.require(name)?;
        let mut table = Table::new(old.schema().clone());
        table.database.clone_from(&old.database);
        self.note_discarded(name);
        self.database.put(table);
        Ok(())
    }

    fn note_discarded(&mut self, name: &str) {
        let Some(table) = self
            .database
            .table(name)
            .filter(|_| self.catalog.uses(name))
        else {
            return;
        };
        let files = table
            .live_slots()
            .map(|slot| table.at(slot).origin().changed.file);
        let foreign: Vec<u32> = files.filter(|&file| file != self.session.file).collect();
        if let Some(&file) = foreign.iter().max() {
            let table = table.schema().name.clone();
            self.outcome.notes.push(Note::Discarded {
                table,
                rows: foreign.len(),
                file,
            });
        }
    }
}

fn already_exists(table: &str) -> Error {
    Error::rejected(format!("Table '{table}' already exists"))
}
