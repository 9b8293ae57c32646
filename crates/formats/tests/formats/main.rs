//! Every reader, on made-up files and on damaged ones.

mod buildings;
mod damage;
mod fixtures;
mod later_tables;
mod maps;
mod models;
mod server_tiles;
mod tables;
mod textures;
mod tiles;
mod vmaps;

#[cfg(not(target_arch = "wasm32"))]
mod peers;
