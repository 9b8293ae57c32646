//! The mesh worker: turns game files into what the viewport draws.

use std::sync::Arc;

use js_sys::{Array, Uint8Array};
use phasescope_files::{GameFiles, Vfs};
use phasescope_mesh::AssetKey;
use phasescope_scene::Scene;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::files::DroppedSource;
use crate::host;
use crate::remote::RemoteFiles;

/// Where game files come from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Demo,
    Dropped(Vec<DroppedSource>),
    /// The page's server, with its tag for them.
    Served(String),
}

impl Origin {
    pub(crate) fn open(self) -> Arc<dyn GameFiles> {
        let sources = match self {
            Self::Served(tag) => return Arc::new(RemoteFiles(tag)),
            Self::Demo => vec![phasescope_demo::source()],
            Self::Dropped(sources) => sources.into_iter().map(DroppedSource::open).collect(),
        };
        Arc::new(Vfs::mount(&sources))
    }
}

/// The first message is an [`Origin`]. Each later one is an [`AssetKey`], and is answered with a
/// buffer for `Loaded::from_bytes`.
pub fn serve() {
    let mut scene: Option<Scene> = None;
    host::serve(move |message| {
        let Some(scene) = &scene else {
            let origin: Origin = serde_wasm_bindgen::from_value(message).unwrap_throw();
            scene = Some(Scene::new(origin.open()));
            return;
        };
        let key: AssetKey = serde_wasm_bindgen::from_value(message).unwrap_throw();
        let buffer = Uint8Array::new_from_slice(&scene.load(&key).to_bytes()).buffer();
        host::post(&buffer, &Array::of1(&buffer));
    });
}
