//! Which files a map is made of.

use std::collections::BTreeSet;

use phasescope_formats::wdt::Wdt;
use phasescope_mesh::TileId;

use crate::reader::{File, Reader, canonical};
use crate::space::{Origin, Site};

/// The client's and the server's files of one map or terrain swap.
pub(crate) struct MapFiles<'a> {
    reader: &'a Reader<'a>,
    id: u32,
    /// Such as `World/Maps/Azeroth/Azeroth`. Only Map.dbc can tell.
    pub client_stem: Option<String>,
}

/// What a map has to stand on.
#[derive(Default)]
pub(crate) struct Layout {
    /// The tiles for which a client or server file is at hand.
    pub tiles: BTreeSet<TileId>,
    pub global_building: Option<Site>,
}

impl<'a> MapFiles<'a> {
    pub fn new(reader: &'a Reader<'a>, id: u32) -> Self {
        let folder = reader.maps().get(id).map(|map| &map.directory);
        Self {
            reader,
            id,
            client_stem: folder.map(|folder| format!("World/Maps/{folder}/{folder}")),
        }
    }

    /// The map's own file with this extension.
    pub fn client_file(&self, extension: &str) -> Option<File> {
        let stem = self.client_stem.as_ref()?;
        self.reader.optional(&format!("{stem}.{extension}"))
    }

    pub fn client_tile(&self, tile: TileId) -> Option<File> {
        self.reader.optional(&self.client_tile_path(tile)?)
    }

    fn client_tile_path(&self, TileId { row, column }: TileId) -> Option<String> {
        Some(format!("{}_{column}_{row}.adt", self.client_stem.as_ref()?))
    }

    pub fn server_tile(&self, tile: TileId) -> Option<File> {
        let paths = self.server_tile_paths(tile);
        paths.iter().find_map(|path| self.reader.optional(path))
    }

    /// Extractors for clients with a thousand maps or more write the second form.
    fn server_tile_paths(&self, TileId { row, column }: TileId) -> [String; 2] {
        [
            format!("maps/{:03}{row:02}{column:02}.map", self.id),
            format!("maps/{:04}_{row:02}_{column:02}.map", self.id),
        ]
    }

    pub fn global_building(&self) -> Option<Site> {
        let file = self.client_file("wdt")?;
        global_building(&self.reader.parse(&file, Wdt::parse)?)
    }

    pub fn layout(&self) -> Layout {
        let file = self.client_file("wdt");
        let index = file
            .as_ref()
            .and_then(|file| self.reader.parse(file, Wdt::parse));
        if let Some(building) = index.as_ref().and_then(global_building) {
            return Layout {
                tiles: BTreeSet::new(),
                global_building: Some(building),
            };
        }
        let mut tiles = self.listed_tiles();
        // An archive without a listfile shows its tiles only when asked for each by name.
        for (row, column) in index.iter().flat_map(Wdt::tiles) {
            let tile = TileId { row, column };
            let is_there = |path: String| self.reader.files.contains(&path);
            if !tiles.contains(&tile) && self.client_tile_path(tile).is_some_and(is_there) {
                tiles.insert(tile);
            }
        }
        Layout {
            tiles,
            global_building: None,
        }
    }

    fn listed_tiles(&self) -> BTreeSet<TileId> {
        let server = [3, 4].map(|digits| format!("maps/{:0digits$}", self.id));
        let prefixes = server.iter().chain(&self.client_stem);
        let listed = prefixes.flat_map(|prefix| self.reader.files.list(prefix));
        let listed: BTreeSet<String> = listed.map(|path| canonical(&path)).collect();
        if listed.is_empty() {
            return BTreeSet::new();
        }
        let grid = (0..64).flat_map(|row| (0..64).map(move |column| TileId { row, column }));
        let is_listed = |&tile: &TileId| {
            let client = self.client_tile_path(tile).map(|path| canonical(&path));
            let mut paths = self.server_tile_paths(tile).into_iter().chain(client);
            paths.any(|path| listed.contains(&path))
        };
        grid.filter(is_listed).collect()
    }
}

fn global_building(index: &Wdt) -> Option<Site> {
    let (path, placement) = index.global_building()?;
    Site::new(path, &placement, Origin::Centre)
}
