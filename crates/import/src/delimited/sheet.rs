//! A client's table as CSV: its header, and its rows as values.

use std::io::{self, Cursor, Read};

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use phasescope_sql::{Column, Value};

use super::records::Records;
use super::{CUT_ROW, HEAD_BYTES, cell, decimal_mark, header};
use crate::catalog::is_same_name;

pub(crate) struct Sheet {
    pub names: Vec<String>,
    text: Vec<u8>,
    separator: u8,
    /// How many records come before the first row of data.
    skipped: usize,
}

impl Sheet {
    pub fn new(stored: impl Read) -> io::Result<Self> {
        let (mut decoder, mut text) = (DecodeReaderBytesBuilder::new(), Vec::new());
        (decoder.utf8_passthru(true).strip_bom(true).build(stored)).read_to_end(&mut text)?;
        let is_header = |names: &[String]| names.iter().any(|name| is_same_name(name, "ID"));
        let (separator, skipped, names) = (header::first_rows(head(&text)).into_iter())
            .filter(|(_, _, names)| is_header(names))
            .max_by_key(|(_, records, names)| (names.len(), std::cmp::Reverse(*records)))
            .ok_or_else(|| io::Error::other("it has no header with an ID column"))?;
        Ok(Self {
            names,
            text,
            separator,
            skipped,
        })
    }

    pub fn has(&self, column: &str) -> bool {
        self.names.iter().any(|name| is_same_name(name, column))
    }

    /// Calls `add` with each row's values for `columns`, which are given with their places in the header.
    pub fn rows(
        self,
        columns: &[(Column, usize)],
        mut add: impl FnMut(Vec<Value<'_>>) -> Result<(), String>,
    ) -> io::Result<()> {
        let is_number =
            |place| (columns.iter()).any(|(column, at)| *at == place && column.kind.is_numeric());
        let mark = decimal_mark(head(&self.text), self.separator, is_number);
        let mut records = Records::new(Box::new(Cursor::new(self.text)), self.separator);
        let mut record = ByteRecord::new();
        while let Some(line) = records.next(&mut record)? {
            let refuse = |reason: String| io::Error::other(format!("line {line}: {reason}"));
            if records.count() <= self.skipped as u64 || !header::is_data(&record, &self.names) {
                continue;
            }
            if records.has_open_quote()
                || records.is_unterminated() && record.len() < self.names.len()
            {
                return Err(refuse(CUT_ROW.to_owned()));
            }
            let texts = Vec::from_iter(
                columns
                    .iter()
                    .map(|(_, at)| String::from_utf8_lossy(record.get(*at).unwrap_or_default())),
            );
            let values = texts.iter().zip(columns).map(|(text, (column, _))| {
                match cell::value(text, column, mark)? {
                    None | Some(Value::Null) if column.kind.is_numeric() => {
                        Err(format!("column '{}' is empty", column.name))
                    }
                    None | Some(Value::Null) => Ok(Value::text("")),
                    Some(value) => Ok(value),
                }
            });
            values
                .collect::<Result<_, _>>()
                .and_then(&mut add)
                .map_err(refuse)?;
        }
        Ok(())
    }
}

fn head(text: &[u8]) -> &[u8] {
    &text[..text.len().min(HEAD_BYTES as usize)]
}
