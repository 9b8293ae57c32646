//! The viewer's own files.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use axum::body::Bytes;
use phasescope_engine::api::SERVER_META;
use phasescope_files::{OpenError, Source};

pub const INDEX: &str = "index.html";

/// A built viewer, by paths with `/` separators. The default is none.
#[derive(Default)]
pub struct Site {
    files: BTreeMap<String, Bytes>,
    /// A hash of all of their content.
    pub(crate) tag: String,
}

impl Site {
    pub fn embedded(files: &[(&str, &'static [u8])]) -> Self {
        let file = |&(path, bytes): &(&str, &'static [u8])| (path.to_owned(), Bytes::from(bytes));
        Self::new(files.iter().map(file).collect())
    }

    /// Reads the whole folder now, so that no request ever names a path on the disk.
    pub fn read(folder: &Path) -> Result<Self, OpenError> {
        let refuse = |path: &str, reason: String| OpenError {
            path: path.to_owned(),
            reason,
        };
        let mut files = BTreeMap::new();
        for source in Source::open(folder)? {
            for file in &source.files {
                let bytes = file
                    .read_all()
                    .map_err(|error| refuse(&file.path, error.to_string()))?;
                let path = file.path[source.name.len()..].trim_start_matches('/');
                files.insert(path.to_owned(), bytes.into());
            }
        }
        if !files.contains_key(INDEX) {
            return Err(refuse(
                &folder.to_string_lossy(),
                format!("it has no {INDEX}"),
            ));
        }
        Ok(Self::new(files))
    }

    fn new(mut files: BTreeMap<String, Bytes>) -> Self {
        let mut hasher = DefaultHasher::new();
        files.hash(&mut hasher);
        let tag = format!("{:016x}", hasher.finish());
        if let Some(index) = files.get_mut(INDEX) {
            let mark = format!(r#"<meta name="{SERVER_META}" content="{tag}"><title>"#);
            *index = String::from_utf8_lossy(index)
                .replacen("<title>", &mark, 1)
                .into();
        }
        Self { files, tag }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// A file's bytes and its media type.
    pub(crate) fn file(&self, path: &str) -> Option<(Bytes, &'static str)> {
        let media_type = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        };
        Some((self.files.get(path)?.clone(), media_type))
    }
}
