//! Which files a map is made of.

use std::collections::BTreeSet;

use phasescope_formats::wdt::Wdt;
use phasescope_mesh::TileId;

use crate::reader::{File, Reader, canonical};
use crate::space::{Origin, Site};
use crate::vmap_files::{Fixture, VmapFiles, maps_with_trees};

/// The client's and the server's files of one map or terrain swap.
pub(crate) struct MapFiles<'a> {
    reader: &'a Reader<'a>,
    id: u32,
    /// Such as `World/Maps/Azeroth/Azeroth`. Only Map.dbc can tell.
    client_stem: Option<String>,
}

/// What a map has to stand on.
pub(crate) enum Layout {
    /// Those for which a client or server file is at hand.
    Tiles(BTreeSet<TileId>),
    Building(Box<Site>),
    /// One building, of which only the server's mesh is at hand.
    CollisionMesh(Fixture),
    /// The map is one building, whose file at this path is not at hand.
    MissingBuilding(String),
    Nothing,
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

    /// Whether its WDT is at hand.
    pub fn has_index(&self) -> bool {
        let is_there = |stem| self.reader.files.contains(&format!("{stem}.wdt"));
        self.client_stem.as_ref().is_some_and(is_there)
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
        let site = global_building(&self.reader.parse(&file, Wdt::parse)?);
        site.filter(|site| self.has_root_of(site))
    }

    fn has_root_of(&self, site: &Site) -> bool {
        self.reader.files.contains(&site.placement.path)
    }

    pub fn layout(&self) -> Layout {
        let file = self.client_file("wdt");
        let index = file
            .as_ref()
            .and_then(|file| self.reader.parse(file, Wdt::parse));
        if let Some(building) = index.as_ref().and_then(global_building) {
            return match self.has_root_of(&building) {
                true => Layout::Building(Box::new(building)),
                false => (self.collision_mesh())
                    .unwrap_or(Layout::MissingBuilding(building.placement.path)),
            };
        }
        let mut tiles = self.listed_tiles();
        // Archives may show their tiles only when asked for each by name.
        for (row, column) in index.iter().flat_map(Wdt::tiles) {
            let tile = TileId { row, column };
            if !tiles.contains(&tile) && self.has_client_tile(tile) {
                tiles.insert(tile);
            }
        }
        if tiles.is_empty() {
            self.collision_mesh().unwrap_or(Layout::Nothing)
        } else {
            Layout::Tiles(tiles)
        }
    }

    fn has_client_tile(&self, tile: TileId) -> bool {
        self.client_tile_path(tile)
            .is_some_and(|path| self.reader.files.contains(&path))
    }

    /// Whether its WDT names a tile or a building that is at hand.
    fn has_indexed_ground(&self) -> bool {
        let file = self.client_file("wdt");
        let index = file
            .as_ref()
            .and_then(|file| self.reader.parse(file, Wdt::parse));
        index.is_some_and(|index| match global_building(&index) {
            Some(building) => self.has_root_of(&building),
            None => {
                (index.tiles()).any(|(row, column)| self.has_client_tile(TileId { row, column }))
            }
        })
    }

    fn collision_mesh(&self) -> Option<Layout> {
        let fixture = VmapFiles::new(self.reader, self.id).whole_map()?;
        Some(match self.reader.files.contains(&fixture.path) {
            true => Layout::CollisionMesh(fixture),
            false => Layout::MissingBuilding(fixture.path.to_string()),
        })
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

/// The maps that have anything to stand on.
pub(crate) fn loaded_maps(reader: &Reader) -> BTreeSet<u32> {
    let listed = |prefix| {
        reader
            .files
            .list(prefix)
            .into_iter()
            .map(|path| canonical(&path))
    };
    let mut maps: BTreeSet<u32> = listed("maps/")
        .filter_map(|path| server_map_id(&path))
        .collect();
    let tiles = listed("World/Maps/").filter(|path| path.ends_with(".adt"));
    let folders = tiles.filter_map(|path| Some(path.split('/').nth(2)?.to_owned()));
    let folders: BTreeSet<String> = folders.collect();
    for (&id, row) in &reader.maps().by_key {
        let is_indexed = || MapFiles::new(reader, id).has_indexed_ground();
        if folders.contains(&canonical(&row.directory)) || (!maps.contains(&id) && is_indexed()) {
            maps.insert(id);
        }
    }
    for id in maps_with_trees(reader) {
        let mesh = || MapFiles::new(reader, id).collision_mesh();
        if !maps.contains(&id) && matches!(mesh(), Some(Layout::CollisionMesh(_))) {
            maps.insert(id);
        }
    }
    maps
}

fn server_map_id(path: &str) -> Option<u32> {
    let name = path.strip_prefix("maps/")?.strip_suffix(".map")?;
    let id = match name.split_once('_') {
        Some((id, _)) => id,
        None => name.get(..name.len().checked_sub("XXYY".len())?)?,
    };
    id.parse().ok()
}
