//! A small made-up client: a field with a tower, a swap that raises it, and the tower as a dungeon.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;
use std::sync::{Arc, Mutex};

use glam::{Vec2, Vec3, Vec4, vec3};
use phasescope_demo::build::{self, Dbc, Material, Mesh, Placement, Texture, Vertex, adt, wmo};
use phasescope_files::{FileError, GameFiles};
use phasescope_scene::{Scene, Terrain};

pub const FIELD: u32 = 1;
pub const RAISED_FIELD: u32 = 2;
pub const DUNGEON: u32 = 3;
pub const TILE: adt::TileId = adt::TileId {
    row: 31,
    column: 31,
};

pub const FIELD_AREA: u32 = 10;
pub const CELLAR_AREA: u32 = 11;
pub const TOWER_AREA: u32 = 12;
pub const DUNGEON_AREA: u32 = 13;

/// The tower faces west, so its own X is the world's Y and its own Y the world's -X.
pub const TOWER: Vec3 = vec3(100.0, 200.0, 6.0);
pub const TOWER_PATH: &str = "world/tower.wmo";

/// Files by lower-case path, with a record of those that were read.
#[derive(Clone, Default)]
pub struct Files {
    pub by_path: BTreeMap<String, Vec<u8>>,
    pub has_no_listfile: bool,
    pub reads: Arc<Mutex<Vec<String>>>,
}

fn key(path: &str) -> String {
    path.replace('\\', "/").to_lowercase()
}

impl GameFiles for Files {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, FileError> {
        self.reads.lock().unwrap().push(key(path));
        Ok(self.by_path.get(&key(path)).cloned())
    }

    fn contains(&self, path: &str) -> bool {
        self.by_path.contains_key(&key(path))
    }

    fn list(&self, prefix: &str) -> Vec<String> {
        let is_listed = |path: &&String| !self.has_no_listfile && path.starts_with(&key(prefix));
        self.by_path.keys().filter(is_listed).cloned().collect()
    }
}

impl Files {
    pub fn with(mut self, path: &str, bytes: Vec<u8>) -> Self {
        self.by_path.insert(key(path), bytes);
        self
    }

    pub fn with_table(self, name: &str, table: &mut Dbc) -> Self {
        self.with(&format!("DBFilesClient/{name}.dbc"), table.to_bytes())
    }

    pub fn without(mut self, part_of_path: &str) -> Self {
        self.by_path.retain(|path, _| !path.contains(part_of_path));
        self
    }

    pub fn terrain(&self) -> Terrain {
        Terrain::new(Arc::new(self.clone()))
    }

    pub fn scene(&self) -> Scene {
        Scene::new(Arc::new(self.clone()))
    }
}

/// Ten yards square from `x` on, rising along X between two heights.
pub fn slab(texture: Texture, x: f32, [near, far]: [f32; 2]) -> Mesh {
    let corners = [
        (0.0, 0.0, near),
        (10.0, 0.0, far),
        (10.0, 10.0, far),
        (0.0, 10.0, near),
    ];
    let corners = corners.map(|(along, y, z)| Vertex {
        position: vec3(x + along, y, z),
        normal: Vec3::Z,
        uv: Vec2::ZERO,
    });
    let mut mesh = Mesh::default();
    mesh.add(Material::opaque(texture), corners);
    mesh
}

pub fn place(path: &str, position: Vec3, bounds: build::Bounds) -> Placement {
    Placement {
        path: path.to_owned(),
        id: 1,
        position,
        facing: FRAC_PI_2,
        scale: 1.0,
        bounds,
    }
}

/// Stairs from 0 up to a roof at 8, over a cellar at -10 that has a lamp, a chair and a pool.
pub fn tower() -> wmo::Building {
    let group = |id, x, heights| wmo::Group {
        id,
        mesh: slab(Texture::File("Stone.BLP"), x, heights),
        ..wmo::Group::default()
    };
    let cellar = wmo::Group {
        baked_light: vec![vec3(0.4, 0.2, 0.0); 4],
        pool: Some(wmo::Pool {
            corner: vec3(11.0, 1.0, -9.0),
            cells: [2, 1],
        }),
        ..group(102, 10.0, [-10.0; 2])
    };
    let hatch = [(10.0, 0.0), (12.0, 0.0), (12.0, 2.0), (10.0, 2.0)];
    let chair = |at| place("World\\Chair.MDX", at, build::Bounds::default());
    wmo::Building {
        id: 50,
        groups: vec![
            group(100, 0.0, [0.0, 8.0]),
            group(101, 10.0, [8.0; 2]),
            cellar,
        ],
        portals: vec![wmo::Portal {
            corners: hatch.map(|(x, y)| vec3(x, y, 0.0)),
            groups: [1, 2],
        }],
        ambient: Vec3::splat(0.2),
        lamps: vec![wmo::Lamp {
            position: vec3(15.0, 5.0, -5.0),
            colour: Vec3::X,
            reach: 8.0,
        }],
        furniture: vec![chair(vec3(15.0, 5.0, 8.0)), chair(vec3(15.0, 5.0, -10.0))],
        fog: Some(wmo::Fog {
            colour: Vec3::Z,
            end: 40.0,
        }),
    }
}

/// Level at `height` but for a spike in the first cell, with a hole in chunk 1, two layers and a
/// shadow in chunk 2, a pond in chunk 3 and deep sea in chunk 4.
pub fn field(height: f32) -> (adt::Terrain, adt::Paint, adt::Objects) {
    let mut terrain = adt::Terrain::sample(TILE, FIELD_AREA, |_| adt::TerrainVertex::level(height));
    terrain.chunks[0].vertices[9].height += 4.0;
    terrain.chunks[0].vertices[9].tint = vec3(2.0, 1.0, 0.0);
    terrain.chunks[0].vertices[1].height += 2.0;
    terrain.chunks[1].holes = 1;
    terrain.chunks[3].vertices[0].height -= 1.0;
    terrain.chunks[3].water = Some(adt::Water {
        kind: 5,
        level: height + 1.0,
    });
    terrain.chunks[4].water = Some(adt::Water {
        kind: 2,
        level: height + 90.0,
    });
    let mut paint = adt::Paint::plain("Tileset\\Grass.blp");
    paint
        .textures
        .extend(["Unused.blp".into(), "Tileset\\Mud.blp".into()]);
    paint.chunks[2].shadow = Some((0..4096).map(|pixel| pixel == 64).collect());
    paint.chunks[2].layers = [200, 100]
        .map(|share| adt::Layer {
            texture: 2,
            shares: vec![share; 4096],
        })
        .into();
    let objects = adt::Objects {
        models: vec![Placement {
            scale: 2.0,
            ..place("World\\Chair.MDX", TOWER, build::Bounds::default())
        }],
        buildings: vec![place("World\\Tower.WMO", TOWER, tower().bounds())],
    };
    (terrain, paint, objects)
}

/// A level tile of one area, as current TrinityCore writes it.
pub fn server_tile(height: f32, area: u16) -> Vec<u8> {
    let words = |values: &[u32]| {
        values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect()
    };
    let parts: [Vec<u8>; 6] = [
        b"MAPS".into(),
        words(&[10, 15595, 44, 8, 52, 16, 0, 0, 0, 0]),
        b"AREA".into(),
        words(&[1 | u32::from(area) << 16]),
        b"MHGT".into(),
        words(&[1, height.to_bits(), height.to_bits()]),
    ];
    parts.concat()
}

pub fn files() -> Files {
    let mut maps = Dbc::new(20);
    maps.row(FIELD).set(1, "Field").set(19, -1);
    maps.row(RAISED_FIELD).set(1, "Raised").set(19, FIELD);
    maps.row(DUNGEON)
        .set(1, "Dungeon")
        .set(7, DUNGEON_AREA)
        .set(19, -1);
    let mut rooms = Dbc::new(15);
    rooms
        .row(1)
        .set(1, [50, 0, -1])
        .set(10, TOWER_AREA)
        .set(11, "Tower");
    rooms.row(2).set(1, [50, 0, 100]);
    rooms
        .row(3)
        .set(1, [50, 0, 102])
        .set(10, CELLAR_AREA)
        .set(11, "Cellar");
    rooms.row(4).set(1, [50, 1, 101]).set(10, 999);

    let (terrain, paint, objects) = field(5.0);
    let raised = adt::monolithic(&field(25.0).0, &paint, &adt::Objects::default());
    let dungeon = place(TOWER_PATH, Vec3::ZERO, tower().bounds());
    let chair = slab(Texture::File("Stone.blp"), 0.0, [1.0; 2]);
    let stem = TILE.stem("Field");
    let files = Files::default()
        .with_table("Map", &mut maps)
        .with_table("WMOAreaTable", &mut rooms)
        .with(
            "World/Maps/Field/Field.wdt",
            build::wdt::terrain(&[TILE, adt::TileId { row: 1, column: 2 }]),
        )
        .with("World/Maps/Field/Field.wdl", build::wdl(&[TILE], |_| 5.0))
        .with(&format!("{stem}.adt"), adt::root(&terrain))
        .with(&format!("{stem}_tex0.adt"), adt::tex0(&paint))
        .with(&format!("{stem}_obj0.adt"), adt::obj0(TILE, &objects))
        .with(&format!("{}.adt", TILE.stem("Raised")), raised)
        .with(
            "World/Maps/Dungeon/Dungeon.wdt",
            build::wdt::building(&dungeon),
        )
        .with("World/Chair.m2", build::m2::model("Chair", &chair))
        .with("World/Chair00.skin", build::m2::skin(&chair))
        .with(
            "Stone.blp",
            build::blp(4, |_| Vec4::new(1.0, 0.0, 0.0, 1.0)),
        );
    let tower = tower().files(TOWER_PATH).into_iter();
    tower.fold(files, |files, (path, bytes)| files.with(&path, bytes))
}
