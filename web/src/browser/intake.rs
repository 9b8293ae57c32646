//! Lists the files of whatever was dropped, picked or reopened.

use futures::future::join_all;
use js_sys::{Array, Uint8Array};
use phasescope_engine::api::Failure;
use phasescope_workers::files::{DroppedFile, DroppedSource};
use phasescope_workers::host::yield_to_messages;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry,
    FileSystemFileEntry,
};

use super::handles::Handle;
use super::{called_back, describe};

/// The browser refuses to read a file that was edited after the drop. Files up to this size,
/// which are the ones that people edit, are copied at once.
const LARGEST_COPY: f64 = 2.0 * 1024.0 * 1024.0;
const MOST_COPIED: f64 = 128.0 * 1024.0 * 1024.0;
/// Each is a round trip to another process, and Chromium takes in all the replies in one task.
const OPENED_AT_ONCE: usize = 32;

/// One file or folder.
pub struct Item {
    pub source: DroppedSource,
    pub is_folder: bool,
    pub handle: Option<Handle>,
    /// Of a dropped folder, which has no handle. It lasts as long as the page.
    pub entry: Option<FileSystemEntry>,
}

impl Item {
    fn new(name: String, mut files: Vec<DroppedFile>, is_folder: bool) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self {
            source: DroppedSource { name, files },
            is_folder,
            handle: None,
            entry: None,
        }
    }

    pub fn of_text(name: &str, text: &str) -> Self {
        let file = DroppedFile {
            path: name.to_owned(),
            blob: gloo::file::Blob::new(text).into(),
        };
        Self::new(name.to_owned(), vec![file], false)
    }

    pub fn is_file_of(&self, extension: &str) -> bool {
        !self.is_folder && self.source.name.to_lowercase().ends_with(extension)
    }
}

pub fn size(source: &DroppedSource) -> usize {
    source
        .files
        .iter()
        .map(|file| file.blob.size())
        .sum::<f64>() as usize
}

/// The path and the bytes of a source that is one file.
pub async fn read(source: &DroppedSource, limit: usize) -> Result<(String, Vec<u8>), Failure> {
    let name = &source.name;
    let file = source.files.first().filter(|_| size(source) <= limit);
    let file = file
        .ok_or_else(|| Failure::new(format!("{name} is over the limit of {} MiB.", limit >> 20)))?;
    let bytes = JsFuture::from(file.blob.array_buffer()).await;
    let bytes = bytes
        .map_err(|_| Failure::new(format!("The browser could not read {name}; drop it again.")))?;
    Ok((file.path.clone(), Uint8Array::new(&bytes).to_vec()))
}

/// The first bytes of a source that is one file. One that cannot be read is reported by its reader.
pub async fn head(source: &DroppedSource, length: usize) -> Vec<u8> {
    let slice = |file: &DroppedFile| file.blob.slice_with_f64_and_f64(0.0, length as f64).ok();
    let Some(start) = source.files.first().and_then(slice) else {
        return Vec::new();
    };
    let bytes = JsFuture::from(start.array_buffer()).await;
    bytes.map_or(Vec::new(), |bytes| Uint8Array::new(&bytes).to_vec())
}

#[derive(Default)]
pub struct Intake {
    pub items: Vec<Item>,
    /// What could not be opened, and why.
    pub failures: Vec<String>,
    copied: f64,
}

impl Intake {
    /// Must be called during the drop event, though it is awaited later.
    pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Self> + use<> {
        let items = transfer.items();
        let roots: Vec<_> = (0..items.length())
            .filter_map(|index| {
                let item = items.get(index)?;
                // What is dragged out of an archive viewer can be a file with no entry.
                let node = match item.webkit_get_as_entry().ok()? {
                    Some(entry) => Node::Entry(entry),
                    None => Node::File(item.get_as_file().ok()??),
                };
                let handle = (!node.is_folder()).then(|| Handle::of(&item));
                Some((node, async { handle?.await }))
            })
            .collect();
        async move {
            let mut intake = Self::default();
            for (node, handle) in roots {
                intake.add(node, handle).await;
            }
            intake
        }
    }

    /// Takes the files of an `<input>`: loose ones, or all that one folder holds.
    pub fn picked(list: &FileList) -> impl Future<Output = Self> + use<> {
        let files: Vec<File> = (0..list.length())
            .filter_map(|index| list.get(index))
            .collect();
        async move {
            let mut intake = Self::default();
            let mut in_folder = Vec::new();
            for file in files {
                match file.unchecked_ref::<PickedFile>().relative_path() {
                    path if path.is_empty() => intake.add(Node::File(file), async { None }).await,
                    path if path.split('/').skip(1).any(is_hidden) => {}
                    path => in_folder.push(DroppedFile {
                        path,
                        blob: file.into(),
                    }),
                }
            }
            intake.copy_editable(&mut in_folder).await;
            if let Some((folder, _)) = in_folder.first().and_then(|file| file.path.split_once('/'))
            {
                intake
                    .items
                    .push(Item::new(folder.to_owned(), in_folder, true));
            }
            intake
        }
    }

    pub async fn reopened(handles: Vec<Handle>) -> Self {
        let mut intake = Self::default();
        for handle in handles {
            handle.ask_permission().await;
            intake
                .add(Node::Handle(handle.clone()), async { Some(handle) })
                .await;
        }
        intake
    }

    pub async fn read_again(folder: FileSystemEntry) -> Self {
        let mut intake = Self::default();
        intake.add(Node::Entry(folder), async { None }).await;
        intake
    }

    async fn add(&mut self, root: Node, handle: impl Future<Output = Option<Handle>>) {
        let (name, is_folder) = (root.name(), root.is_folder());
        let entry = match &root {
            Node::Entry(entry) if is_folder => Some(entry.clone()),
            _ => None,
        };
        let mut files = Vec::new();
        let mut unopened = vec![(name.clone(), root)];
        while !unopened.is_empty() {
            let batch = unopened.split_off(unopened.len().saturating_sub(OPENED_AT_ONCE));
            let contents = join_all(batch.iter().map(|(_, node)| node.open())).await;
            yield_to_messages().await;
            for ((path, _), content) in batch.into_iter().zip(contents) {
                match content {
                    Ok(Content::File(file)) => files.push(DroppedFile {
                        path,
                        blob: file.into(),
                    }),
                    Ok(Content::Folder(nodes)) => {
                        let shown = nodes.into_iter().filter(|node| !is_hidden(&node.name()));
                        unopened
                            .extend(shown.map(|node| (format!("{path}/{}", node.name()), node)));
                    }
                    Err(error) => self.failures.push(format!("{path}: {}", describe(&error))),
                }
            }
        }
        if !files.is_empty() {
            self.copy_editable(&mut files).await;
            let item = Item {
                handle: handle.await,
                entry,
                ..Item::new(name, files, is_folder)
            };
            self.items.push(item);
        } else if is_folder {
            self.failures.push(format!("{name} holds no files."));
        }
    }

    async fn copy_editable(&mut self, files: &mut [DroppedFile]) {
        let mut editable = Vec::new();
        for DroppedFile { path, blob } in files {
            let edited_by_hand = !phasescope_files::is_game_file(path);
            if edited_by_hand && blob.size() <= LARGEST_COPY && self.copied < MOST_COPIED {
                self.copied += blob.size();
                editable.push(blob);
            }
        }
        for batch in editable.chunks_mut(OPENED_AT_ONCE) {
            let copies = join_all(batch.iter().map(|blob| copy(blob))).await;
            for (blob, copy) in batch.iter_mut().zip(copies) {
                // If this fails so will the engine's read, which reports it.
                if let Ok(copy) = copy {
                    **blob = copy;
                }
            }
        }
    }
}

async fn copy(blob: &Blob) -> Result<Blob, JsValue> {
    let bytes = JsFuture::from(blob.array_buffer()).await?;
    Blob::new_with_buffer_source_sequence(&Array::of1(&bytes))
}

/// Such as `.git`, which is most of a checkout.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

#[wasm_bindgen]
extern "C" {
    type PickedFile;

    #[wasm_bindgen(method, getter, js_name = webkitRelativePath)]
    fn relative_path(this: &PickedFile) -> String;
}

/// A file or folder, in each form that browsers have for one.
enum Node {
    File(File),
    Entry(FileSystemEntry),
    Handle(Handle),
}

enum Content {
    File(File),
    Folder(Vec<Node>),
}

impl Node {
    fn name(&self) -> String {
        match self {
            Self::File(file) => file.name(),
            Self::Entry(entry) => entry.name(),
            Self::Handle(handle) => handle.name(),
        }
    }

    fn is_folder(&self) -> bool {
        match self {
            Self::File(_) => false,
            Self::Entry(entry) => entry.is_directory(),
            Self::Handle(handle) => handle.is_folder(),
        }
    }

    async fn open(&self) -> Result<Content, JsValue> {
        Ok(match (self, self.is_folder()) {
            (Self::File(file), _) => Content::File(file.clone()),
            (Self::Entry(entry), false) => Content::File(entry_file(entry.unchecked_ref()).await?),
            (Self::Entry(entry), true) => Content::Folder(entries(entry.unchecked_ref()).await?),
            (Self::Handle(handle), false) => Content::File(handle.file().await?),
            (Self::Handle(handle), true) => Content::Folder(
                handle
                    .children()
                    .await?
                    .into_iter()
                    .map(Self::Handle)
                    .collect(),
            ),
        })
    }
}

async fn entry_file(entry: &FileSystemFileEntry) -> Result<File, JsValue> {
    let file = called_back(|succeed, fail| entry.file_with_callback_and_callback(succeed, fail));
    Ok(file.await?.unchecked_into())
}

async fn entries(folder: &FileSystemDirectoryEntry) -> Result<Vec<Node>, JsValue> {
    let (reader, mut nodes) = (folder.create_reader(), Vec::new());
    // Chromium gives a hundred at a time.
    loop {
        let batch = called_back(|succeed, fail| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(succeed, fail) {
                fail.call1(&JsValue::NULL, &error).ok();
            }
        });
        let batch: Array = batch.await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(nodes);
        }
        nodes.extend(
            batch
                .iter()
                .map(|entry| Node::Entry(entry.unchecked_into())),
        );
    }
}
