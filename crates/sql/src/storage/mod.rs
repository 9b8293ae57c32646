//! Tables in memory. Copies share whatever neither has changed.

mod batch;
mod changes;
mod index;
mod keys;
mod layout;
mod page;
mod reshape;
mod table;
mod words;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use batch::Batch;
pub use changes::RowChange;
pub(crate) use index::text_rank;
pub(crate) use layout::{Field, NewRow};
pub use page::{Place, RowOrigin};
pub(crate) use table::{Journal, Refusal};
pub use table::{Row, Table};

use crate::error::{Error, Result};
use crate::limits;

/// Every table of every database that was loaded, by name alone. Letter case does not matter, as
/// on Windows.
#[derive(Clone, Default)]
pub struct Database {
    tables: BTreeMap<String, Arc<Table>>,
    /// Tables that were dropped on purpose, and so are not to be assumed.
    dropped: BTreeSet<String>,
    /// The text of each stored procedure, from its parameters on.
    pub(crate) procedures: Arc<BTreeMap<String, Arc<str>>>,
}

fn lower(name: &str) -> Cow<'_, str> {
    match name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        true => name.to_ascii_lowercase().into(),
        false => name.into(),
    }
}

impl Database {
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.get(&*lower(name)).map(|table| &**table)
    }

    pub fn table_mut(&mut self, name: &str) -> Option<&mut Table> {
        self.tables.get_mut(&*lower(name)).map(Arc::make_mut)
    }

    /// In order of name.
    pub fn tables(&self) -> impl ExactSizeIterator<Item = &Table> {
        self.tables.values().map(|table| &**table)
    }

    /// Adds `table`, in place of any with its name.
    pub fn put(&mut self, table: Table) {
        let name = lower(&table.schema().name).into_owned();
        self.dropped.remove(&name);
        self.tables.insert(name, Arc::new(table));
    }

    /// About how much memory the rows take.
    pub fn bytes(&self) -> u64 {
        self.tables().map(|table| table.bytes() as u64).sum()
    }

    pub(crate) fn require(&self, name: &str) -> Result<&Table> {
        self.table(name).ok_or_else(|| Error::missing_table(name))
    }

    pub(crate) fn require_mut(&mut self, name: &str) -> Result<&mut Table> {
        self.table_mut(name)
            .ok_or_else(|| Error::missing_table(name))
    }

    pub(crate) fn require_room(&self) -> Result<()> {
        match self.tables.len() < limits::TABLES {
            true => Ok(()),
            false => Err(Error::limit(limits::TABLES, "tables")),
        }
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Arc<Table>> {
        let (name, table) = self.tables.remove_entry(&*lower(name))?;
        self.dropped.insert(name);
        Some(table)
    }

    pub(crate) fn was_dropped(&self, name: &str) -> bool {
        self.dropped.contains(&*lower(name))
    }

    /// Puts back the tables of `earlier` that have transactions.
    pub(crate) fn roll_back(&mut self, earlier: Self) {
        self.tables
            .retain(|name, table| table.schema().is_myisam || earlier.tables.contains_key(name));
        let transactional = |(_, table): &(String, Arc<Table>)| !table.schema().is_myisam;
        self.tables
            .extend(earlier.tables.into_iter().filter(transactional));
    }
}
