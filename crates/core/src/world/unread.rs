//! Columns that hold values and are not known, so that nothing they could decide is called certain.

#![allow(missing_docs)]

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::Origin;

#[derive(Debug, Clone, Default)]
pub struct UnreadColumns {
    columns: Vec<UnreadColumn>,
    /// For each table and row, the first such column that holds a value there.
    rows: BTreeMap<(u32, u32), usize>,
}

#[derive(Debug, Clone)]
pub struct UnreadColumn {
    pub name: String,
    /// The first row in which it holds a value, and how many such rows there are.
    pub first: Origin,
    pub rows: usize,
}

impl UnreadColumns {
    /// Notes that the row at `origin` holds a value in the column `name`.
    pub fn add(&mut self, name: &str, origin: Origin) {
        let is_it =
            |column: &UnreadColumn| column.first.table == origin.table && column.name == name;
        let index = self.columns.iter().rposition(is_it).unwrap_or_else(|| {
            self.columns.push(UnreadColumn {
                name: name.into(),
                first: origin,
                rows: 0,
            });
            self.columns.len() - 1
        });
        self.columns[index].rows += 1;
        self.rows.entry((origin.table, origin.row)).or_insert(index);
    }

    pub fn columns(&self) -> &[UnreadColumn] {
        &self.columns
    }

    /// An index into [`Self::columns`], if the row at `origin` holds a value in one of them.
    pub fn in_row(&self, origin: Origin) -> Option<usize> {
        self.rows.get(&(origin.table, origin.row)).copied()
    }
}
