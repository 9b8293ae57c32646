//! Derives the build id that ties the page to its workers, whose file names Trunk does not hash.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=PHASESCOPE_BUILD_ID");
    let id = match env::var("PHASESCOPE_BUILD_ID") {
        Ok(id) => id,
        Err(_) => hash_folders(&["src", "../../crates", "../../serverdata"])?,
    };
    println!("cargo::rustc-env=BUILD_ID={id}");
    Ok(())
}

fn hash_folders(folders: &[&str]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    for folder in folders {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                fs::read(entry.path())?.hash(&mut hasher);
            }
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}
