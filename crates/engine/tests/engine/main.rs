//! The engine, from files to answers.

mod checks;
mod client;
mod demo;
mod links;
mod requests;
mod story;
