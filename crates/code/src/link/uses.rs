//! The ids that a mention stands for.

use phasescope_core::unstable::CodeId;
use rustc_hash::FxHashMap;

use super::names::Names;
use crate::meaning::{Hint, Number, Usage, ids};
use crate::place::Place;
use crate::scan::{Mention, Operand, Owner, Value};

/// The uses of a longer table do not each stand for all its ids. Its own lines still do.
const MAX_TABLE: usize = 64;
/// How many ids after `SPELL_FIRST` may be meant by `SPELL_FIRST + i`.
const FOLLOWERS: u32 = 8;

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    Argument,
    /// An argument is taken from a table that holds it.
    Listed,
    /// Its kind is known.
    Named,
    Unclear,
    /// It may be the result of a sum.
    Computed,
}

/// A number that a name stands for, and how it is used in its table if it is from one.
type Meaning = (Number, Option<Usage>);

/// Resolves the mentions of one file.
pub(super) struct Uses<'a> {
    names: &'a Names,
    file: usize,
    known: FxHashMap<(usize, Option<usize>), Vec<Meaning>>,
}

impl<'a> Uses<'a> {
    pub fn new(names: &'a Names, file: usize) -> Self {
        let known = FxHashMap::default();
        Self { names, file, known }
    }

    pub fn of(&mut self, mention: &Mention) -> Vec<(CodeId, Evidence)> {
        let (names, file) = (self.names, self.file);
        let resolve = || meanings(names, file, mention, true);
        let meanings = match mention.operand {
            Operand::Number(_) => &resolve(),
            Operand::Name(name) => {
                let key = (name, class_of(names, file, mention));
                &*self.known.entry(key).or_insert_with(resolve)
            }
        };
        let mut found = Vec::new();
        for &(number, listed) in meanings {
            let mut kinds = number.kinds(mention.usage);
            if let Some(usage) = listed {
                kinds &= number.kinds(usage);
            }
            let evidence = match (mention.usage, listed) {
                (Usage::Argument(_), None) => Evidence::Argument,
                (Usage::Argument(_), Some(_)) => Evidence::Listed,
                _ if kinds.count_ones() == 1 => Evidence::Named,
                _ => Evidence::Unclear,
            };
            found.extend(ids(kinds, number.value).map(|id| (id, evidence)));
            if mention.is_base && evidence != Evidence::Unclear && listed.is_none() {
                let next = (1..=FOLLOWERS).filter_map(|step| number.value.checked_add(step));
                let next = next.flat_map(|value| ids(kinds, value));
                found.extend(next.map(|id| (id, Evidence::Computed)));
            }
        }
        found
    }
}

fn class_of(names: &Names, file: usize, mention: &Mention) -> Option<usize> {
    match names.files[file].scopes[mention.scope as usize].owner {
        Owner::Here(class) => Some(class),
        _ => None,
    }
}

fn meanings(names: &Names, file: usize, mention: &Mention, with_tables: bool) -> Vec<Meaning> {
    let name = match mention.operand {
        Operand::Name(name) => &names.files[file].names[name],
        Operand::Number(value) => {
            let number = Number {
                value,
                ..Number::default()
            };
            return vec![(number, None)];
        }
    };
    let mut found = Vec::new();
    for (home, constant) in names.constants(file, class_of(names, file, mention), name) {
        match &constant.value {
            Value::Number(expression, steps) => {
                if let Some(Ok(value)) = names.number(home, constant, 0).map(u32::try_from) {
                    let number = Number {
                        value,
                        hint: Hint::of(name),
                        is_mask: expression.is_mask,
                        is_doubtful: *steps > 0 || names.files[home].place != Place::Script,
                    };
                    found.push((number, None));
                }
            }
            Value::Table(range) if with_tables && range.len() + found.len() <= MAX_TABLE => {
                for item in names.files[home]
                    .mentions
                    .get(range.clone())
                    .unwrap_or_default()
                {
                    let numbers = meanings(names, home, item, false).into_iter();
                    found.extend(numbers.map(|(number, _)| (number, Some(item.usage))));
                }
            }
            _ => {}
        }
    }
    found.truncate(2 * MAX_TABLE);
    found
}
