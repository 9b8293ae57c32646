//! From files to a world.

mod code;
mod corpus;
mod csv;
mod limits;
mod mariadb;
mod packing;
mod patches;
mod sources;
mod support;
mod tables;
