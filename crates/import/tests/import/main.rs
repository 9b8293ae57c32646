//! From files to a world.

mod corpus;
mod csv;
mod limits;
mod mariadb;
mod packing;
mod patches;
mod sources;
mod support;
mod tables;
