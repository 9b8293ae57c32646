//! Makes a program note which of its functions run: a byte for each, in a memory of its own.

use std::path::Path;

use anyhow::Result;
use walrus::Module;
use walrus::ir::{Instr, MemArg, Store, StoreKind, Value};

const PAGE_BYTES: usize = 64 << 10;

pub fn program(site: &Path, name: &str) -> Result<()> {
    let path = crate::wasm_file(site, name);
    let mut module = Module::from_file(&path)?;
    let pages = module.funcs.iter().count().div_ceil(PAGE_BYTES) as u64;
    let memory = module.memories.add_local(false, false, pages, None, None);
    module.exports.add("record", memory);
    for (id, function) in module.funcs.iter_local_mut() {
        let mark = Store {
            memory,
            kind: StoreKind::I32_8 { atomic: false },
            arg: MemArg {
                align: 1,
                offset: 0,
            },
        };
        (function.builder_mut().func_body())
            .const_at(0, Value::I32(id.index() as i32))
            .const_at(1, Value::I32(1))
            .instr_at(2, Instr::Store(mark));
    }
    module.emit_wasm_file(path)
}
