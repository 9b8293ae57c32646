//! The program, run as users run it: from files to verdict.

mod archives;
mod checks;
mod corpus;
mod screenshot;
mod serve;
mod servers;
mod story;
mod support;
mod table;
mod usage;
