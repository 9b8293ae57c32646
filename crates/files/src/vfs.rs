//! All sources as one file system: later sources win, and in each, loose files beat archives.

use std::collections::BTreeMap;

use crate::copy::FileCopy;
use crate::facts;
use crate::game_files::{FileError, GameFiles};
use crate::loose::{LooseFile, LooseFiles};
use crate::mounted::{Member, MountedArchive};
use crate::order::{self, Chain};
use crate::path::{extension, file_name, is_casc, is_game_file, key, strip_prefix};
use crate::report::{ArchiveReport, SourceReport, SourceWarning};
use crate::source::Source;
use crate::version::{self, ClientVersion, Clues};

const CASC: &str = "it holds a CASC client (6.0 or later, or Classic), which is not read yet. \
    Use the dbc, maps and vmaps folders of the server's data";

/// Archives with this many files in all are taken for a client, in which each map has its WDT.
const WHOLE_CLIENT: usize = 20_000;

/// The game files of one source.
struct Layer {
    /// Lowest priority first.
    archives: Vec<MountedArchive>,
    loose: LooseFiles,
}

/// Something that a source holds for a path.
enum Entry<'a> {
    Loose(&'a LooseFile),
    Stored(Member<'a>),
}

impl Layer {
    /// Highest priority first.
    fn entries<'a>(&'a self, key: &str) -> impl Iterator<Item = Entry<'a>> {
        let loose = self.loose.find(key).into_iter().map(Entry::Loose);
        let archives = self.archives.iter().rev();
        loose.chain(archives.filter_map(move |archive| archive.find(key).map(Entry::Stored)))
    }
}

/// What `layers` hold for `key`, highest priority first, down to a delete marker.
fn entries<'a>(layers: &'a [Layer], key: &str) -> impl Iterator<Item = (usize, Entry<'a>)> {
    let numbered = layers.iter().enumerate().rev();
    numbered
        .flat_map(move |(index, layer)| layer.entries(key).map(move |entry| (index, entry)))
        .take_while(|(_, entry)| match entry {
            Entry::Loose(_) => true,
            Entry::Stored(member) => !member.block().is_delete_marker(),
        })
}

/// The copy that `entry` stands for. `below` is only looked at for a patch.
fn copy_of<'a>(
    path: &str,
    entry: &Entry<'a>,
    below: &mut dyn Iterator<Item = (usize, Entry<'a>)>,
) -> FileCopy<'a> {
    match entry {
        Entry::Loose(loose) => FileCopy::loose(loose),
        Entry::Stored(member) if member.block().is_patch() => {
            let bases = below.map(|(_, base)| copy_of(path, &base, &mut std::iter::empty()));
            FileCopy::stored(path, member.clone(), bases.collect())
        }
        Entry::Stored(member) => FileCopy::stored(path, member.clone(), Vec::new()),
    }
}

/// An archived file that no listfile names.
pub struct Unnamed {
    /// The archive's path, as messages show it.
    pub archive: String,
    place: usize,
    block: usize,
}

/// Folders and MPQ patch chains as one file system of in-game paths.
#[derive(Default)]
pub struct Vfs {
    layers: Vec<Layer>,
    reports: Vec<SourceReport>,
    locale: Option<&'static str>,
}

impl Vfs {
    /// Reads the archives' tables and the version marker. Problems end up in [`Vfs::reports`].
    pub fn mount(sources: &[Source]) -> Self {
        let mut vfs = Self::default();
        for source in sources {
            vfs.add(source);
        }
        vfs
    }

    fn add(&mut self, source: &Source) {
        let mut report = SourceReport {
            name: source.name.clone(),
            ..SourceReport::default()
        };
        let chain = order::chain(&source.files);
        self.locale = chain.locale.or(self.locale);
        let archives = open_archives(&chain, self.locale, &mut report);
        // A file of another kind counts only as a replacement for an archive's, which leaves out
        // the dumps and notes that lie in the same folders.
        let is_archived = |path: &str| {
            let mut all = self.archives().chain(&archives);
            all.any(|archive| archive.find(&key(path)).is_some())
        };
        let files = facts::unpacked(&source.files, &mut report.warnings);
        let loose = LooseFiles::new(&files, |loose| {
            extension(&loose.path) != "mpq"
                && (is_game_file(&loose.path) || is_archived(&loose.path))
        });
        report.count_loose(&loose);
        if source.files.iter().any(|file| is_casc(&file.path)) {
            report.warnings.push(SourceWarning {
                path: source.name.clone(),
                message: CASC.to_owned(),
                // The extractors write their folders beside it.
                is_unreadable: !report.has_game_files(),
            });
        }
        self.layers.push(Layer { archives, loose });
        report.client = self.identify_last(&chain);
        self.reports.push(report);
    }

    fn identify_last(&self, chain: &Chain) -> Option<ClientVersion> {
        let read = |path: &str| {
            let (layer, _) = entries(&self.layers, &key(path)).next()?;
            let is_own = layer + 1 == self.layers.len();
            self.winner(path).filter(|_| is_own)?.read().ok()
        };
        let archives = chain.archives.iter();
        let names = archives.clone().map(|(file, _)| key(file_name(&file.path)));
        let clues = Clues {
            newest_update: archives.filter_map(|(_, name)| name.update_build()).max(),
            locale: chain.locale,
            archive_names: &names.collect::<Vec<_>>(),
        };
        version::identify(read, &clues)
    }

    /// Takes out each loose file in which `fault` finds one, so that the copy below it wins, and
    /// reports it. `fault` is given the file's source too.
    pub fn set_aside(
        &mut self,
        fault: impl Fn(&Self, &SourceReport, &FileCopy<'_>) -> Option<String>,
    ) {
        for at in 0..self.layers.len() {
            let copies = self.layers[at].loose.under("").map(FileCopy::loose);
            let faults = copies.filter_map(|copy| {
                Some((copy.origin.clone(), fault(self, &self.reports[at], &copy)?))
            });
            let faults = BTreeMap::from_iter(faults);
            if faults.is_empty() {
                continue;
            }
            let loose = &mut self.layers[at].loose;
            loose.retain(|loose| !faults.contains_key(&loose.file.path));
            let warnings = faults.into_iter().map(|(path, message)| SourceWarning {
                path,
                message,
                is_unreadable: true,
            });
            self.reports[at].warnings.extend(warnings);
        }
    }

    /// One report for each source, in their order.
    pub fn reports(&self) -> &[SourceReport] {
        &self.reports
    }

    /// The copy of `path` that [`GameFiles::read`] gives.
    pub fn winner(&self, path: &str) -> Option<FileCopy<'_>> {
        let key = key(path);
        let mut entries = entries(&self.layers, &key);
        let (_, entry) = entries.next()?;
        Some(copy_of(path, &entry, &mut entries))
    }

    /// Where the winning copy of `path` is, as messages show it.
    pub fn origin(&self, path: &str) -> Option<String> {
        self.winner(path).map(|copy| copy.origin)
    }

    /// Every loose copy of `path` and each source's archived one, the winner first.
    pub fn copies(&self, path: &str) -> Vec<FileCopy<'_>> {
        let key = key(path);
        let mut copies = Vec::new();
        let mut archived_in = None;
        for (position, (layer, entry)) in entries(&self.layers, &key).enumerate() {
            let is_stored = matches!(entry, Entry::Stored(_));
            if !is_stored || archived_in.replace(layer) != Some(layer) {
                let mut below = entries(&self.layers, &key).skip(position + 1);
                copies.push(copy_of(path, &entry, &mut below));
            }
        }
        copies
    }

    /// The [`copies`](Self::copies) that are listed under `path`, without the stray files that
    /// only stand in for it.
    pub fn copies_at(&self, path: &str) -> Vec<FileCopy<'_>> {
        let mut copies = self.copies(path);
        copies.retain(|copy| key(&copy.path) == key(path));
        copies
    }

    /// Archived files that no listfile names, given all listed `paths`.
    pub fn unnamed(&self, paths: &[String]) -> Vec<Unnamed> {
        let archives = self.archives().enumerate();
        let files = archives.flat_map(|(place, archive)| {
            archive
                .unnamed(paths)
                .into_iter()
                .map(move |block| Unnamed {
                    archive: archive.origin.clone(),
                    place,
                    block,
                })
        });
        files.collect()
    }

    /// It is called `unnamed/<archive>/<block number>`. `file` must be one of this file system's.
    pub fn unnamed_copy(&self, file: &Unnamed) -> FileCopy<'_> {
        let archive = self.archives().nth(file.place).expect("it was listed here");
        let path = format!("unnamed/{}/{:06}", file_name(&file.archive), file.block);
        FileCopy::stored(&path, archive.nameless(file.block), Vec::new())
    }

    /// Every known path that starts with `prefix`, however large the archives.
    pub fn list_all(&self, prefix: &str) -> Vec<String> {
        self.listed(prefix, true)
    }

    /// Sorted, with `/` separators, and spelled as in the source that first has each.
    fn listed(&self, prefix: &str, reads_listfiles: bool) -> Vec<String> {
        let prefix = key(prefix);
        let mut paths = BTreeMap::new();
        for layer in &self.layers {
            let archives = layer.archives.iter().filter(|_| reads_listfiles);
            let archived = archives.flat_map(MountedArchive::listed_paths);
            let archived = archived.filter(|path| strip_prefix(path, &prefix).is_some());
            let loose = layer.loose.under(&prefix).map(|loose| loose.path.as_str());
            for path in archived.chain(loose) {
                paths.entry(key(path)).or_insert(path);
            }
        }
        let present = paths.into_values().filter(|path| self.contains(path));
        present.map(str::to_owned).collect()
    }

    fn archives(&self) -> impl Iterator<Item = &MountedArchive> {
        self.layers.iter().flat_map(|layer| &layer.archives)
    }
}

fn open_archives(
    chain: &Chain,
    locale: Option<&'static str>,
    report: &mut SourceReport,
) -> Vec<MountedArchive> {
    if let (Some(used), [_, ..]) = (chain.locale, &chain.other_locales[..]) {
        let others = chain.other_locales.join(", ");
        report.note(format!(
            "its {used} archives are used, and not those of {others}"
        ));
    }
    if !chain.superseded.is_empty() {
        let names = Vec::from_iter(chain.superseded.iter().map(|file| file_name(&file.path)));
        report.note(format!(
            "these updates are older than its base archives, and are not used: {}",
            names.join(", ")
        ));
    }
    let mut archives = Vec::new();
    for (file, name) in &chain.archives {
        let path = file.path.clone();
        match MountedArchive::open(file, name, locale) {
            Ok(mounted) => {
                if let Some(percent) = mounted.archive.missing_percent() {
                    report.warnings.push(SourceWarning {
                        path: path.clone(),
                        message: format!(
                            "{percent}% of it is not downloaded yet; let the game finish that"
                        ),
                        is_unreadable: false,
                    });
                }
                report.archives.push(ArchiveReport {
                    path,
                    version: mounted.archive.version(),
                    files: mounted.file_count(),
                });
                archives.push(mounted);
            }
            Err(error) => report.warnings.push(SourceWarning {
                path,
                message: error.to_string(),
                is_unreadable: true,
            }),
        }
    }
    archives
}

impl GameFiles for Vfs {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, FileError> {
        let read = |copy: FileCopy| {
            copy.read().map_err(|error| FileError {
                path: copy.origin,
                reason: error.to_string(),
            })
        };
        self.winner(path).map(read).transpose()
    }

    fn contains(&self, path: &str) -> bool {
        entries(&self.layers, &key(path)).next().is_some()
    }

    fn list(&self, prefix: &str) -> Vec<String> {
        let archives = self.reports.iter().flat_map(|source| &source.archives);
        self.listed(
            prefix,
            archives.map(|archive| archive.files).sum::<usize>() < WHOLE_CLIENT,
        )
    }
}
