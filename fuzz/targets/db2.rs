//! A DB2 table: the container, then every cell by field and by column.

#![no_main]

use std::hint::black_box;

use phasescope_formats::db2::Db2;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(table) = Db2::parse(bytes) else {
        return;
    };
    let columns = table.columns().unwrap_or_default();
    for record in table.records().take(1000) {
        for (field, item) in (0..32).flat_map(|field| [(field, 0), (field, 3)]) {
            black_box((record.bits(field, item), record.text(field, item)));
        }
        for column in &columns {
            black_box(record.get(column));
        }
    }
});
