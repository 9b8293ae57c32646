//! Files that are named at once and generated when they are first read.

use std::io;
use std::sync::{Arc, LazyLock};

use phasescope_files::{ReadAt, SourceFile};

use crate::NAME;

#[derive(Default)]
pub struct Catalogue(pub Vec<SourceFile>);

impl Catalogue {
    pub fn add(&mut self, path: impl AsRef<str>, make: impl FnOnce() -> Vec<u8> + Send + 'static) {
        self.0.push(SourceFile {
            path: format!("{NAME}/{}", path.as_ref()),
            data: Arc::new(Generated(LazyLock::new(Box::new(make)))),
        });
    }
}

type Recipe = Box<dyn FnOnce() -> Vec<u8> + Send>;

struct Generated(LazyLock<Vec<u8>, Recipe>);

impl ReadAt for Generated {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.0.read_at(offset, buffer)
    }
}
