//! A file or folder that is open, as a source or as a fix, and how a dropped one joins a list of them.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use phasescope_workers::files::DroppedSource;
use web_sys::FileSystemEntry;

use crate::browser::handles::Handle;
use crate::browser::intake::{Item, size};

#[derive(Clone)]
pub struct OpenSource {
    /// Tells the engine which sources it has read before.
    pub serial: u32,
    /// Under a name that no other of its list has.
    pub files: Rc<DroppedSource>,
    /// Its name on the disk.
    pub own_name: String,
    pub handle: Option<Handle>,
    pub entry: Option<FileSystemEntry>,
}

impl PartialEq for OpenSource {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl OpenSource {
    /// Under another name than its own, it is put in a folder of that name: a file's own tells
    /// what it holds.
    pub(super) fn new(
        Item {
            mut source,
            handle,
            entry,
            ..
        }: Item,
        name: &str,
    ) -> Self {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let own_name = std::mem::replace(&mut source.name, name.to_owned());
        if own_name != name {
            for file in &mut source.files {
                file.path = format!("{name}/{}", file.path);
            }
        }
        Self {
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            files: Rc::new(source),
            own_name,
            handle,
            entry,
        }
    }

    pub fn name(&self) -> &str {
        &self.files.name
    }

    /// Whether `item` is this one again. `None` if it looks so and the browser cannot tell.
    async fn is(&self, item: &Item) -> Option<bool> {
        if self.own_name != item.source.name {
            return Some(false);
        }
        if self.entry.is_some() && self.entry == item.entry {
            return Some(true);
        }
        // An empty namesake is a copy that failed, which only the engine can judge.
        if size(&item.source) > 0
            && let (Some(own), Some(other)) = (&self.handle, &item.handle)
        {
            return Some(own.is(other).await);
        }
        // A client's `dbc` and a server's `dbc`, or two cores' `sql`, hold other files.
        let prefix = if self.own_name == self.name() {
            0
        } else {
            self.name().len() + 1
        };
        let (old, new) = (&self.files.files, &item.source.files);
        let kept = old.iter().filter(|file| {
            new.binary_search_by(|other| other.path.as_str().cmp(&file.path[prefix..]))
                .is_ok()
        });
        (kept.count() * 2 <= old.len()).then_some(false)
    }
}

/// Adds `items` to `list`, and replaces one that is there already where it stands. Returns what
/// the user should know once the list is in use.
pub(super) async fn join(list: &mut Vec<OpenSource>, items: Vec<Item>) -> Vec<String> {
    let mut remarks = Vec::new();
    for item in items {
        let own_name = item.source.name.clone();
        remarks.extend((size(&item.source) == 0).then(|| format!("{own_name} is empty.")));
        if let Some((index, is_sure)) = find(list, &item).await {
            list[index] = OpenSource::new(item, list[index].name());
            remarks.extend((!is_sure).then(|| {
                format!(
                    "{own_name} took the place of the open one. To have both, undo and rename one."
                )
            }));
            continue;
        }
        let numbered = (2..).map(|number| format!("{own_name} ({number})"));
        let mut names = [own_name.clone()].into_iter().chain(numbered);
        let name = names
            .find(|name| list.iter().all(|open| open.name() != name))
            .unwrap_or_default();
        remarks.extend(
            (name != own_name)
                .then(|| format!("Another {own_name} is open, so this one is listed as {name}.")),
        );
        list.push(OpenSource::new(item, &name));
    }
    remarks
}

/// Where `item` is in `list`, and whether that is certain.
async fn find(list: &[OpenSource], item: &Item) -> Option<(usize, bool)> {
    let mut likely = None;
    for (index, open) in list.iter().enumerate() {
        match open.is(item).await {
            Some(true) => return Some((index, true)),
            Some(false) => {}
            None => likely = likely.or(Some((index, false))),
        }
    }
    likely
}

pub fn names(sources: &[OpenSource]) -> Vec<String> {
    sources
        .iter()
        .map(|source| source.name().to_owned())
        .collect()
}

/// Sorts those that `order` names among themselves. The others stay where they are.
pub(super) fn put_in_order(sources: &mut [OpenSource], order: &[String]) {
    let rank = |source: &OpenSource| order.iter().position(|name| name == source.name());
    let mut named = Vec::from_iter(sources.iter().filter(|one| rank(one).is_some()).cloned());
    named.sort_by_key(rank);
    let places = sources.iter_mut().filter(|one| rank(one).is_some());
    places
        .zip(named)
        .for_each(|(place, source)| *place = source);
}
