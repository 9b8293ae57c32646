//! Files that the user dropped, as the page holds them and as a worker reads them.

use std::io;
use std::sync::Arc;

use js_sys::Uint8Array;
use phasescope_files::{ReadAt, Source, SourceFile};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DomException, FileReaderSync};

/// One dropped file or folder. With `serde_wasm_bindgen` it crosses to a worker without its bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DroppedSource {
    pub name: String,
    pub files: Vec<DroppedFile>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DroppedFile {
    /// With `/` separators, starting with the source's name.
    pub path: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub blob: Blob,
}

impl DroppedSource {
    /// Makes the files readable by range. Reading works only inside a worker.
    pub fn open(self) -> Source {
        let open = |file: DroppedFile| SourceFile {
            path: file.path,
            data: Arc::new(BlobReader(file.blob)),
        };
        Source {
            name: self.name,
            files: self.files.into_iter().map(open).collect(),
        }
    }
}

struct BlobReader(Blob);

impl ReadAt for BlobReader {
    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let start = offset as f64;
        let bytes = self
            .0
            .slice_with_f64_and_f64(start, start + buffer.len() as f64)
            .and_then(|range| FileReaderSync::new()?.read_as_array_buffer(&range))
            .map_err(read_error)?;
        if bytes.byte_length() as usize != buffer.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Uint8Array::new(&bytes).copy_to(buffer);
        Ok(())
    }
}

fn read_error(error: JsValue) -> io::Error {
    let name = error.dyn_ref::<DomException>().map(DomException::name);
    io::Error::other(match name.as_deref() {
        Some("NotReadableError" | "NotFoundError") => {
            "the file was changed, moved or locked after it was opened; drop it again".to_owned()
        }
        _ => format!("the browser could not read the file ({error:?})"),
    })
}
