//! A real server on a loopback port, asked as its clients ask it.

mod api;
mod database;
mod files;
mod guards;
mod limits;
mod players;
mod reload;
mod sessions;
mod support;
