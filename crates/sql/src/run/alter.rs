//! A schema as CREATE TABLE and ALTER TABLE edit it.

use super::Run;
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::{Column, Key, Schema};
use crate::syntax::tree::{Expr, Name};
use crate::syntax::{Action, ColumnDefinition, Edit};
use crate::value::Value;

pub(super) struct Draft<'s> {
    original: &'s Schema,
    name: String,
    /// Each with an id: its position in the original, or a number past those.
    columns: Vec<(usize, Column)>,
    next_column_id: usize,
    /// Their columns are ids.
    keys: Vec<Key>,
    is_myisam: bool,
    pub next_id: Option<u64>,
}

impl<'s> Draft<'s> {
    pub fn new(original: &'s Schema) -> Self {
        Self {
            original,
            name: original.name.clone(),
            columns: original.columns.iter().cloned().enumerate().collect(),
            next_column_id: original.columns.len(),
            keys: original.keys.clone(),
            is_myisam: original.is_myisam,
            next_id: None,
        }
    }

    /// Applies `edits` as a server does: removals first, and keys last. Those of `selected` that
    /// the edits do not define are added after the others.
    pub fn edit(
        &mut self,
        run: &Run<'_>,
        mut edits: Vec<Edit<'_>>,
        selected: &[Column],
    ) -> Result<()> {
        let stage = |edit: &Edit<'_>| match edit.action {
            Action::DropColumn(_) | Action::DropKey(_) => 0,
            Action::AddKey { .. } => 2,
            _ => 1,
        };
        edits.sort_by_key(stage);
        let keys = edits.split_off(edits.partition_point(|edit| stage(edit) < 2));
        edits
            .into_iter()
            .try_for_each(|edit| self.apply(run, edit))?;
        for column in selected {
            if self.position(&column.name).is_none() {
                self.add(column.clone(), self.columns.len())?;
            }
        }
        keys.into_iter().try_for_each(|edit| self.apply(run, edit))
    }

    fn apply(
        &mut self,
        run: &Run<'_>,
        Edit {
            action,
            is_optional,
        }: Edit<'_>,
    ) -> Result<()> {
        match action {
            Action::AddColumn(definition) => match self.position(&definition.column.name) {
                Some(_) if is_optional => {}
                // An assumed table gained the column when a statement named it too early.
                Some(at) if self.original.is_assumed => self.replace(run, at, definition)?,
                _ => {
                    let at = self.place(&definition)?.unwrap_or(self.columns.len());
                    self.add(finished(run, definition)?, at)?;
                }
            },
            Action::ChangeColumn(old, _)
            | Action::RenameColumn(old, _)
            | Action::DropColumn(old)
                if is_optional && self.existing(&old).is_err() => {}
            Action::ChangeColumn(old, definition) => {
                self.replace(run, self.existing(&old)?, definition)?
            }
            Action::RenameColumn(old, new) => {
                let at = self.existing(&old)?;
                self.columns[at].1.name = new.into_owned();
            }
            Action::SetDefault(name, default) => {
                let at = self.existing(&name)?;
                set_default(run, &mut self.columns[at].1, default)?;
            }
            Action::DropColumn(name) => self.drop_column(&name)?,
            Action::AddKey {
                name: Some(name), ..
            } if is_optional && self.key(&name).is_some() => {}
            Action::AddKey {
                name,
                columns,
                is_unique,
            } => self.add_key(name, &columns, is_unique)?,
            Action::DropKey(name) => match self.key(&name) {
                Some(at) => drop(self.keys.remove(at)),
                None if is_optional || self.original.is_assumed => {}
                None => {
                    return Err(Error::rejected(format!(
                        "Can't DROP INDEX `{name}`; check that it exists"
                    )));
                }
            },
            Action::RenameTable(name) => self.name = name.into_owned(),
            Action::AutoIncrement(next) => self.next_id = Some(next),
            Action::Engine(engine) => self.is_myisam = !engine.eq_ignore_ascii_case("InnoDB"),
        }
        Ok(())
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|(_, column)| column.name.eq_ignore_ascii_case(name))
    }

    fn position_of_id(&self, id: usize) -> Option<usize> {
        self.columns.iter().position(|column| column.0 == id)
    }

    fn key(&self, name: &str) -> Option<usize> {
        self.keys
            .iter()
            .position(|key| key.name.eq_ignore_ascii_case(name))
    }

    fn missing(&self, column: &str) -> Error {
        let open_table = self.original.is_assumed.then_some(&*self.original.name);
        Error::missing_column(open_table, column, &self.original.name)
    }

    /// A column by the name it had before this statement, so that two can swap names.
    fn existing(&self, name: &str) -> Result<usize> {
        let original = self
            .original
            .column(name)
            .and_then(|id| self.position_of_id(id));
        let is_new = |&at: &usize| self.columns[at].0 >= self.original.columns.len();
        original
            .or_else(|| self.position(name).filter(is_new))
            .ok_or_else(|| self.missing(name))
    }

    /// Where `FIRST` or `AFTER` puts a column.
    fn place(&self, definition: &ColumnDefinition<'_>) -> Result<Option<usize>> {
        match &definition.after {
            Some(Some(other)) => self
                .position(other)
                .map(|at| Some(at + 1))
                .ok_or_else(|| self.missing(other)),
            first => Ok(first.as_ref().map(|_| 0)),
        }
    }

    fn add(&mut self, column: Column, at: usize) -> Result<()> {
        if self.columns.len() >= limits::COLUMNS {
            return Err(Error::limit(limits::COLUMNS, "columns"));
        }
        self.columns.insert(at, (self.next_column_id, column));
        self.next_column_id += 1;
        Ok(())
    }

    fn replace(
        &mut self,
        run: &Run<'_>,
        at: usize,
        definition: ColumnDefinition<'_>,
    ) -> Result<()> {
        let (id, _) = self.columns.remove(at);
        let at = self.place(&definition)?.unwrap_or(at);
        self.columns.insert(at, (id, finished(run, definition)?));
        Ok(())
    }

    fn drop_column(&mut self, name: &str) -> Result<()> {
        let at = self
            .existing(name)
            .map_err(|error| match self.original.is_assumed {
                true => error,
                false => {
                    Error::rejected(format!("Can't DROP COLUMN `{name}`; check that it exists"))
                }
            })?;
        self.columns.remove(at);
        Ok(())
    }

    fn add_key(
        &mut self,
        name: Option<Name<'_>>,
        columns: &[Name<'_>],
        is_unique: bool,
    ) -> Result<()> {
        if self.keys.len() >= limits::KEYS || columns.len() > limits::KEYS {
            return Err(Error::limit(limits::KEYS, "keys, or columns in one"));
        }
        let id = |name: &Name<'_>| match self.position(name) {
            Some(at) => Ok(self.columns[at].0),
            None if self.original.is_assumed => Err(self.missing(name)),
            None => Err(missing_key_column(name)),
        };
        let ids = columns.iter().map(id).collect::<Result<_>>()?;
        let stem = columns.first().map_or("functional_index", |first| first);
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut free = [stem.to_owned()]
            .into_iter()
            .chain(numbered)
            .filter(|name| self.key(name).is_none());
        let name = name
            .map(String::from)
            .or_else(|| free.next())
            .unwrap_or_default();
        match self.key(&name) {
            Some(at) if self.original.is_assumed => drop(self.keys.remove(at)),
            Some(_) if name == Key::PRIMARY => {
                return Err(Error::rejected("Multiple primary key defined"));
            }
            Some(_) => return Err(Error::rejected(format!("Duplicate key name '{name}'"))),
            None => {}
        }
        let at = if name == Key::PRIMARY {
            0
        } else {
            self.keys.len()
        };
        self.keys.insert(
            at,
            Key {
                name,
                columns: ids,
                is_unique,
            },
        );
        Ok(())
    }

    pub fn schema(&self) -> Result<Schema> {
        let mut columns: Vec<Column> = self
            .columns
            .iter()
            .map(|(_, column)| column.clone())
            .collect();
        if columns.is_empty() && !self.original.is_assumed {
            return Err(Error::rejected("A table must have at least 1 column"));
        }
        for (at, column) in columns.iter().enumerate() {
            if self.position(&column.name) != Some(at) {
                return Err(Error::rejected(format!(
                    "Duplicate column name '{}'",
                    column.name
                )));
            }
        }
        let mut keys = Vec::new();
        for key in &self.keys {
            let kept: Vec<usize> = key
                .columns
                .iter()
                .filter_map(|&id| self.position_of_id(id))
                .collect();
            let lost = key
                .columns
                .iter()
                .find(|&&id| self.position_of_id(id).is_none());
            if let (Some(&id), true, [_, ..]) = (lost, key.is_unique, &kept[..]) {
                return Err(missing_key_column(&self.original.columns[id].name));
            }
            for &at in kept.iter().filter(|_| key.name == Key::PRIMARY) {
                columns[at].is_nullable = false;
                columns[at].default.take_if(|default| default.is_null());
            }
            keys.extend((!kept.is_empty()).then(|| Key {
                columns: kept,
                ..key.clone()
            }));
        }
        let (name, is_myisam, is_assumed) =
            (self.name.clone(), self.is_myisam, self.original.is_assumed);
        Ok(Schema {
            name,
            columns,
            keys,
            is_myisam,
            is_assumed,
        })
    }

    /// For each column, where its values are in the original.
    pub fn sources(&self) -> Vec<Option<usize>> {
        self.columns
            .iter()
            .map(|&(id, _)| (id < self.original.columns.len()).then_some(id))
            .collect()
    }

    /// Whether the original's rows and indexes serve `schema` as they are.
    pub fn keeps_rows(&self, schema: &Schema) -> bool {
        let stored = |column: &'_ Column| {
            (
                column.kind.clone(),
                column.is_nullable,
                column.is_auto_increment,
            )
        };
        let unique = |schema: &Schema| {
            let keys = schema
                .keys
                .iter()
                .enumerate()
                .filter(|(_, key)| key.is_unique);
            keys.map(|(at, key)| (at, key.columns.clone()))
                .collect::<Vec<_>>()
        };
        self.columns
            .iter()
            .map(|column| column.0)
            .eq(0..self.original.columns.len())
            && schema
                .columns
                .iter()
                .map(stored)
                .eq(self.original.columns.iter().map(stored))
            && unique(schema) == unique(self.original)
    }
}

fn missing_key_column(name: &str) -> Error {
    Error::rejected(format!("Key column '{name}' doesn't exist in table"))
}

fn finished(
    run: &Run<'_>,
    ColumnDefinition {
        mut column,
        default,
        ..
    }: ColumnDefinition<'_>,
) -> Result<Column> {
    set_default(run, &mut column, default).map(|()| column)
}

fn set_default(run: &Run<'_>, column: &mut Column, default: Option<Expr<'_>>) -> Result<()> {
    let mut default: Option<Value<'_>> = default
        .map(|mut expr| run.constant(&mut expr))
        .transpose()?;
    if default
        .as_mut()
        .is_some_and(|default| column.coerce(default).is_some())
    {
        return Err(Error::rejected(format!(
            "Invalid default value for '{}'",
            column.name
        )));
    }
    column.default = default;
    Ok(())
}
