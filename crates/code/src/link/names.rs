//! What a name stands for in a file: its own definition, or else the nearest along its includes.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::expression::Expression;
use crate::place::{Language, Place, file_name, is_header};
use crate::scan::{Constant, Owner, Scan, Value};

/// How many files are followed from one, and how many definitions of one name are weighed.
const MAX_INCLUDED: usize = 1024;
const MAX_DEFINITIONS: usize = 64;
/// How many constants may be defined by one another in a row.
const MAX_DEPTH: usize = 16;

/// A file, and a class in it.
pub(super) type ClassId = (usize, usize);

#[derive(Default)]
pub(super) struct Names {
    pub files: Vec<Scan>,
    /// The files that each includes itself.
    pub included: Vec<Vec<usize>>,
    by_file_name: FxHashMap<String, Vec<usize>>,
    /// The headers and Lua files that define each constant or class.
    exported: FxHashMap<String, Vec<usize>>,
    classes: Vec<FxHashMap<String, Vec<usize>>>,
    /// By file and name. `None` while it is being worked out, which ends a circle.
    values: RefCell<FxHashMap<(usize, String), Option<i64>>>,
    /// The last file that was asked about, and how many includes away the others are.
    distances: RefCell<(Option<usize>, FxHashMap<usize, usize>)>,
}

impl Names {
    pub fn add(&mut self, scan: Scan) {
        let file = self.files.len();
        let name = file_name(&scan.path).to_ascii_lowercase();
        self.by_file_name.entry(name).or_default().push(file);
        let mut classes: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, class) in scan.classes.iter().enumerate() {
            classes.entry(class.name.clone()).or_default().push(index);
        }
        if is_header(&scan.path) || scan.language == Language::Lua {
            for name in scan.constants.keys().chain(classes.keys()) {
                self.exported.entry(name.clone()).or_default().push(file);
            }
        }
        self.classes.push(classes);
        self.files.push(scan);
    }

    /// The build puts every folder on the include path, so the nearest file of that name is meant.
    pub fn find_includes(&mut self, file: usize) {
        let scan = &self.files[file];
        let closeness = |&other: &usize| {
            let pairs = scan.path.split('/').zip(self.files[other].path.split('/'));
            let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
            (shared, std::cmp::Reverse(self.files[other].path.len()))
        };
        let find = |include: &String| {
            let candidates = self
                .by_file_name
                .get(&file_name(include).to_ascii_lowercase())?;
            candidates
                .iter()
                .copied()
                .take(MAX_INCLUDED)
                .max_by_key(closeness)
        };
        let found = scan
            .includes
            .iter()
            .take(MAX_INCLUDED)
            .filter_map(find)
            .collect();
        self.included.push(found);
    }

    /// The nearest files that export `name`; all of them if none is included, since precompiled
    /// headers and Lua's globals need no include.
    fn exporting(&self, file: usize, name: &str) -> Vec<usize> {
        let language = self.files[file].language;
        let all = self.exported.get(name).into_iter().flatten().copied();
        let mut found: Vec<usize> = all
            .filter(|&other| self.files[other].language == language)
            .take(MAX_INCLUDED)
            .collect();
        if found.len() > 1 {
            let mut known = self.distances.borrow_mut();
            if known.0 != Some(file) {
                *known = (Some(file), self.distances_from(file));
            }
            let distance = |other: &usize| known.1.get(other).copied().unwrap_or(usize::MAX);
            let least = found.iter().map(distance).min();
            found.retain(|other| Some(distance(other)) == least);
        }
        found.truncate(MAX_DEFINITIONS);
        found
    }

    fn distances_from(&self, file: usize) -> FxHashMap<usize, usize> {
        let mut distances = FxHashMap::from_iter([(file, 0)]);
        let mut queue = std::collections::VecDeque::from([(file, 0)]);
        while let Some((file, distance)) = queue.pop_front()
            && distances.len() < MAX_INCLUDED
        {
            for &next in &self.included[file] {
                distances.entry(next).or_insert_with(|| {
                    queue.push_back((next, distance + 1));
                    distance + 1
                });
            }
        }
        distances
    }

    /// The definitions that `name` may mean inside `class`, each with its file.
    pub fn constants(
        &self,
        file: usize,
        class: Option<usize>,
        name: &str,
    ) -> Vec<(usize, &Constant)> {
        let of = |file: usize| {
            let constants = self.files[file].constants.get(name).into_iter().flatten();
            constants.map(move |constant| (file, constant))
        };
        let mut own: Vec<_> = of(file).take(MAX_INCLUDED).collect();
        if own.is_empty() {
            let files = self.exporting(file, name).into_iter();
            return files.flat_map(of).take(MAX_DEFINITIONS).collect();
        }
        // A Lua function may assign to a variable outside it, so there every value counts.
        if self.files[file].language == Language::Cpp {
            let mut around = self.nesting(file, class).map(Some).chain([None]);
            let is_defining = |class: &_| own.iter().any(|(_, constant)| constant.class == *class);
            if let Some(class) = around.find(is_defining) {
                own.retain(|(_, constant)| constant.class == class);
            }
        }
        own.truncate(MAX_DEFINITIONS);
        own
    }

    /// `class` and those around it, innermost first.
    pub fn nesting(&self, file: usize, class: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(class, move |&class| self.files[file].classes[class].outer)
    }

    pub fn number(&self, file: usize, constant: &Constant, depth: usize) -> Option<i64> {
        let Value::Number(expression, steps) = &constant.value else {
            return None;
        };
        let value = expression.value(|name| self.nested_value(file, name, depth + 1))?;
        value.checked_add((*steps).into())
    }

    fn nested_value(&self, file: usize, name: &str, depth: usize) -> Option<i64> {
        let key = (file, name.to_owned());
        if let Some(known) = self.values.borrow().get(&key) {
            return *known;
        }
        if depth > MAX_DEPTH {
            return None;
        }
        self.values.borrow_mut().insert(key.clone(), None);
        let value = self.only_value(file, None, name, depth);
        self.values.borrow_mut().insert(key, value);
        value
    }

    fn only_value(
        &self,
        file: usize,
        class: Option<usize>,
        name: &str,
        depth: usize,
    ) -> Option<i64> {
        let constants = self.constants(file, class, name).into_iter();
        let mut values = constants.map(|(file, constant)| self.number(file, constant, depth));
        let first = values.next()??;
        values.all(|value| value == Some(first)).then_some(first)
    }

    /// A negative value wraps, as `-1` does for every phase.
    pub fn value(&self, file: usize, class: Option<usize>, expression: &Expression) -> Option<u32> {
        let value = expression.value(|name| self.only_value(file, class, name, 0))?;
        let signed = || i32::try_from(value).ok().map(i32::cast_unsigned);
        u32::try_from(value).ok().or_else(signed)
    }

    pub fn classes(&self, file: usize, owner: &Owner) -> Vec<ClassId> {
        match owner {
            Owner::None => Vec::new(),
            Owner::Here(class) => vec![(file, *class)],
            Owner::Named(name) => self.classes_named(file, name),
        }
    }

    fn classes_named(&self, file: usize, name: &str) -> Vec<ClassId> {
        let of = |file: usize| {
            let classes = self.classes[file].get(name).into_iter().flatten();
            classes.map(move |&class| (file, class))
        };
        let files = match self.classes[file].contains_key(name) {
            true => vec![file],
            false => self.exporting(file, name),
        };
        files
            .into_iter()
            .flat_map(of)
            .take(MAX_DEFINITIONS)
            .collect()
    }

    /// `roots`, with the classes nested in them and those of other scripts that they use.
    pub fn family(&self, roots: Vec<ClassId>) -> Vec<ClassId> {
        let (mut seen, mut family, mut queue) = (FxHashSet::default(), Vec::new(), roots);
        let mut followed = FxHashSet::default();
        while let Some((file, class)) = queue.pop()
            && family.len() < MAX_INCLUDED
        {
            if !seen.insert((file, class)) {
                continue;
            }
            family.push((file, class));
            let classes = &self.files[file].classes;
            // Nested classes follow their outer one directly.
            let is_inside = |&next: &usize| classes[next].outer.is_some_and(|outer| outer >= class);
            let nested = (class + 1..classes.len())
                .take(MAX_INCLUDED)
                .take_while(is_inside);
            queue.extend(nested.map(|next| (file, next)));
            for name in &classes[class].uses {
                if followed.contains(&(file, name)) {
                    continue;
                }
                let mut used = self.classes_named(file, name);
                // Two scripts of a file may each nest a class of this name.
                let is_own =
                    |&(home, used): &ClassId| home == file && classes[used].outer == Some(class);
                if !used.iter().any(is_own) {
                    followed.insert((file, name));
                    used.retain(|(home, _)| self.files[*home].place == Place::Script);
                    queue.extend(used.into_iter().filter(|id| !seen.contains(id)));
                }
            }
        }
        family
    }
}
