//! Development tasks: serve, test, bench and dist.

fn main() {}
