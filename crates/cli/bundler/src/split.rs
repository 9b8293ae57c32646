//! Splits each program in two: what ran before the demo was drawn, and the rest.
//!
//! The first part keeps the memory, the tables and the data. In it, a function of the rest is a stub
//! that has `rest.js` load the second part, and then calls on. So any split is correct, and the
//! record only decides how long the first part does alone.

use std::collections::BTreeSet;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use anyhow::Result;
use walrus::ir::{self, Value, Visitor};
use walrus::{
    ConstExpr, ElementItems, ElementKind, FunctionBuilder, FunctionId, FunctionKind, GlobalKind,
    ImportKind, ImportedFunction, Module, ModuleConfig, RefType, TableId, ValType,
};

use crate::shorten;

/// The module from which the second part imports, by the names of the first part's exports.
const FIRST: &str = "first";

/// How the two parts call each other. Every parse of one file gives the same plan.
struct Plan {
    /// The second part's functions that the first part names, in the order of the table `later`.
    entries: Vec<FunctionId>,
    /// The first part's functions that the second names, in the order of the table `earlier`.
    borrowed: Vec<FunctionId>,
}

pub fn site(site: &Path, records: &Path) -> Result<()> {
    let (mut rests, mut glues) = (Vec::new(), Vec::new());
    for name in crate::PROGRAMS {
        let path = crate::wasm_file(site, name);
        let whole = fs::read(&path)?;
        let parse = || {
            ModuleConfig::new()
                .generate_name_section(false)
                .generate_producers_section(false)
                .parse(&whole)
        };
        let (mut first, second) = (parse()?, parse()?);
        let glue = site.join(format!("{name}.js"));
        let shortened = shorten::imports(&mut first, &fs::read_to_string(&glue)?);
        glues.push((glue, shortened));
        let record = fs::read(records.join(name))?;
        let second = Plan::new(&second, &record).second_part(second);
        // So that a page which outlives its site never gets another build's.
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&second);
        let rest = format!("{name}_rest_{hash:016x}.wasm");
        fs::write(path, Plan::new(&first, &record).first_part(first))?;
        fs::write(site.join(&rest), second)?;
        rests.push(rest);
    }
    let loader = include_str!("rest.js");
    for ((path, glue), own) in glues.into_iter().zip(&rests) {
        fs::write(
            path,
            shorten::script(&format!("{loader}\nawaitRest({own:?}, {rests:?});\n{glue}")),
        )?;
    }
    Ok(())
}

#[derive(Default)]
struct Named(BTreeSet<FunctionId>);

impl Visitor<'_> for Named {
    fn visit_function_id(&mut self, id: &FunctionId) {
        self.0.insert(*id);
    }
}

impl Plan {
    fn new(module: &Module, record: &[u8]) -> Self {
        let (mut later, mut by_first, mut by_second) =
            (BTreeSet::new(), Named::default(), Named::default());
        for (id, function) in module.funcs.iter_local() {
            let is_later = record[id.index()] == 0;
            later.extend(is_later.then_some(id));
            let named = if is_later {
                &mut by_second
            } else {
                &mut by_first
            };
            ir::dfs_in_order(named, function, function.entry_block());
        }
        for element in module.elements.iter() {
            if let ElementItems::Functions(ids) = &element.items {
                by_first.0.extend(ids);
            }
        }
        let is_exported = |&&id: &&FunctionId| module.exports.get_exported_func(id).is_some();
        by_first.0.extend(later.iter().filter(is_exported));
        Self {
            entries: by_first.0.intersection(&later).copied().collect(),
            borrowed: by_second.0.difference(&later).copied().collect(),
        }
    }

    fn first_part(&self, mut module: Module) -> Vec<u8> {
        for memory in Vec::from_iter(module.memories.iter().map(|memory| memory.id())) {
            module
                .exports
                .add(&format!("memory{}", memory.index()), memory);
        }
        for table in Vec::from_iter(module.tables.iter().map(|table| table.id())) {
            module
                .exports
                .add(&format!("table{}", table.index()), table);
        }
        for global in Vec::from_iter(module.globals.iter().map(|global| global.id())) {
            module
                .exports
                .add(&format!("global{}", global.index()), global);
        }
        let [earlier, later] =
            [("earlier", &self.borrowed), ("later", &self.entries)].map(|(name, functions)| {
                let table =
                    module
                        .tables
                        .add_local(false, functions.len() as u64, None, RefType::FUNCREF);
                module.exports.add(name, table);
                table
            });
        fill(&mut module, earlier, &self.borrowed);
        let ready = when_loaded(&mut module, later);
        for (slot, &id) in (0..).zip(&self.entries) {
            let ty = module.funcs.get(id).ty();
            let (params, results) = module.types.params_results(ty);
            let (params, results) = (params.to_vec(), results.to_vec());
            let mut stub = FunctionBuilder::new(&mut module.types, &params, &results);
            let arguments = Vec::from_iter(params.iter().map(|&param| module.locals.add(param)));
            let mut body = stub.func_body();
            arguments
                .iter()
                .for_each(|&argument| _ = body.local_get(argument));
            body.i32_const(slot).call(ready).call_indirect(ty, later);
            module.funcs.get_mut(id).kind = FunctionKind::Local(stub.local_func(arguments));
        }
        walrus::passes::gc::run(&mut module);
        module.emit_wasm()
    }

    fn second_part(&self, mut module: Module) -> Vec<u8> {
        for id in Vec::from_iter(module.imports.iter().map(|import| import.id())) {
            module.imports.delete(id);
        }
        for id in Vec::from_iter(module.exports.iter().map(|export| export.id())) {
            module.exports.delete(id);
        }
        for id in Vec::from_iter(module.data.iter().map(|data| data.id())) {
            module.data.delete(id);
        }
        for id in Vec::from_iter(module.elements.iter().map(|element| element.id())) {
            module.elements.delete(id);
        }
        module.start = None;
        let imports = &mut module.imports;
        let mut import = |name: String, kind: ImportKind| imports.add(FIRST, &name, kind);
        for memory in module.memories.iter_mut() {
            memory.import = Some(import(
                format!("memory{}", memory.id().index()),
                memory.id().into(),
            ));
            memory.data_segments.clear();
        }
        for table in module.tables.iter_mut() {
            table.import = Some(import(
                format!("table{}", table.id().index()),
                table.id().into(),
            ));
            table.elem_segments.clear();
        }
        for id in Vec::from_iter(module.globals.iter().map(|global| global.id())) {
            module.globals.get_mut(id).kind =
                GlobalKind::Import(import(format!("global{}", id.index()), id.into()));
        }
        for (slot, &id) in self.borrowed.iter().enumerate() {
            let (import, ty) = (
                import(slot.to_string(), id.into()),
                module.funcs.get(id).ty(),
            );
            module.funcs.get_mut(id).kind = FunctionKind::Import(ImportedFunction { import, ty });
        }
        let (later, _) = module.add_import_table(
            FIRST,
            "later",
            false,
            self.entries.len() as u64,
            None,
            RefType::FUNCREF,
        );
        fill(&mut module, later, &self.entries);
        walrus::passes::gc::run(&mut module);
        module.emit_wasm()
    }
}

/// Puts `functions` at the start of `table` when the module is instantiated.
fn fill(module: &mut Module, table: TableId, functions: &[FunctionId]) {
    let offset = ConstExpr::Value(Value::I32(0));
    let element = module.elements.add(
        ElementKind::Active { table, offset },
        ElementItems::Functions(functions.to_vec()),
    );
    module.tables.get_mut(table).elem_segments.insert(element);
}

/// A function that gives its argument back, once that slot of `later` is filled.
fn when_loaded(module: &mut Module, later: TableId) -> FunctionId {
    let nothing = module.types.add(&[], &[]);
    let (load, _) = module.add_import_func("rest", "load", nothing);
    let slot = module.locals.add(ValType::I32);
    let mut function = FunctionBuilder::new(&mut module.types, &[ValType::I32], &[ValType::I32]);
    (function.func_body())
        .local_get(slot)
        .table_get(later)
        .ref_is_null()
        .if_else(None, |then| _ = then.call(load), |_| {})
        .local_get(slot);
    function.finish(vec![slot], &mut module.funcs)
}
