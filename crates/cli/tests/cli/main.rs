//! The program, run as users run it: from files to verdict.

mod corpus;
mod servers;
mod support;
mod usage;
