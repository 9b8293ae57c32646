//! What the ground needs of one tile.

use phasescope_formats::adt;
use phasescope_formats::server_map::ServerMap;
use phasescope_mesh::TileId;

use super::cache::Weigh;
use crate::map_files::MapFiles;
use crate::reader::{File, Reader};
use crate::relief::Relief;
use crate::space::Site;

pub(super) struct Plot {
    pub relief: Box<Relief>,
    /// `None` without the client's tile, since a server's has no buildings.
    pub sites: Option<Vec<Site>>,
}

impl Plot {
    /// The server's heights and areas win over the client's, since it is the server that we predict.
    pub fn read(reader: &Reader, map: u32, tile: TileId) -> Option<Self> {
        let files = MapFiles::new(reader, map);
        let from_server = files.server_tile(tile).and_then(|file| {
            let tile = reader.parse(&file, ServerMap::parse)?;
            Some(Relief::of_server(reader, map, &tile))
        });
        let file = files.client_tile(tile);
        let client = file
            .as_ref()
            .and_then(|file| Some((file, reader.parse(file, adt::Terrain::parse)?)));
        let from_client = || Some(Relief::of_client(&client.as_ref()?.1));
        Some(Self {
            relief: Box::new(from_server.or_else(from_client)?),
            sites: client.and_then(|(file, terrain)| sites(reader, file, &terrain)),
        })
    }
}

fn sites(reader: &Reader, root: &File, terrain: &adt::Terrain) -> Option<Vec<Site>> {
    let read = |file: &File| Some(Site::all_on(&reader.parse(file, adt::Objects::parse)?));
    if terrain.is_split() {
        read(&reader.required(&adt::objects_path(&root.path))?)
    } else {
        read(root)
    }
}

impl Weigh for Plot {
    fn bytes(&self) -> usize {
        let sites = self.sites.iter().flatten();
        Relief::BYTES
            + sites
                .map(|site| size_of::<Site>() + site.bytes())
                .sum::<usize>()
    }
}

impl Weigh for Site {
    fn bytes(&self) -> usize {
        self.placement.path.len()
    }
}
