//! Recognises the checkouts among the files of one source.

use std::sync::Arc;

use super::layout::{LAYOUTS, Layout, matches};
use crate::input::Input;

/// Where a checkout lies in a source.
pub(super) struct Root {
    pub layout: &'static Layout,
    /// The start of the paths in its SQL folder.
    pub home: String,
}

impl Root {
    /// The outermost checkouts. A source that names a folder inside one is taken at its word.
    pub fn all(source: &str, inputs: &[Arc<Input>]) -> Vec<Self> {
        let mut roots: Vec<Self> = Vec::new();
        for layout in LAYOUTS {
            let homes = inputs
                .iter()
                .filter_map(|input| home(layout, source, &input.path));
            let mut homes: Vec<&str> = homes.collect();
            homes.sort_by_key(|home| (home.len(), *home));
            homes.dedup();
            for home in homes {
                if roots.iter().all(|root| root.relative(home).is_none()) {
                    let home = home.to_owned();
                    roots.push(Self { layout, home });
                }
            }
        }
        roots
    }

    /// The start of all its paths. The SQL folder may have been given without the rest.
    pub fn folder(&self) -> &str {
        let above = self.home.strip_suffix(self.layout.home);
        let is_folder = |above: &&str| above.is_empty() || above.ends_with('/');
        above.filter(is_folder).unwrap_or(&self.home)
    }

    /// A path as its repository has it.
    pub fn relative(&self, path: &str) -> Option<String> {
        match path.strip_prefix(&self.home) {
            Some(rest) => Some(format!("{}{rest}", self.layout.home)),
            None => path.strip_prefix(self.folder()).map(str::to_owned),
        }
    }
}

/// The SQL folder on `path`, if the file is a mark of `layout`.
fn home<'a>(layout: &Layout, source: &str, path: &'a str) -> Option<&'a str> {
    let mut ends = path.match_indices('/').map(|(at, _)| at + 1);
    // Such a repository holds nothing but SQL.
    if layout.home.is_empty() {
        let is_root = |&end: &usize| layout.marks.iter().any(|mark| matches(mark, &path[end..]));
        return [0]
            .into_iter()
            .chain(ends)
            .find(is_root)
            .map(|end| &path[..end]);
    }
    let end = ends.find(|&end| {
        let (home, rest) = path.split_at(end);
        let is_mark = |mark: &&str| matches(&mark[layout.home.len()..], rest);
        let is_named_inside = || {
            let folder = rest.split('/').next().unwrap_or_default();
            format!("/{source}/").contains(&format!("/sql/{folder}/"))
        };
        (home == "sql/" || home.ends_with("/sql/"))
            // `sql/world` by itself is anybody's folder.
            && (layout.is_core() || home.ends_with(layout.home))
            && layout.marks.iter().any(is_mark)
            && !is_named_inside()
    })?;
    Some(&path[..end])
}
