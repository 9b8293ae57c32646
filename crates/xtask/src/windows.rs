//! The tests of the program and the server, built for Windows. Other systems run them under Wine.

use std::fs;

use anyhow::Result;

use crate::packages;
use crate::shell::{Run, Shell};

const TARGET: &str = "x86_64-pc-windows-gnu";
const TESTS: &str = "cargo test --locked --no-fail-fast \
    --package phasescope --package phasescope-server --lib --test cli --test server";

/// Wine 8 lacks the library from which Rust takes random numbers, so this stands in for it.
const RANDOM_NUMBERS: &str = "
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long size) {
    return SystemFunction036(to, size);
}
";

pub fn run(shell: &Shell, filter: Option<&str>) -> Result<()> {
    if cfg!(windows) {
        return shell.command(TESTS)?.args(filter).run();
    }
    packages::install_debian(shell, &["gcc-mingw-w64-x86-64", "wine", "wine64"])?;
    // Only rustup has this target, and another compiler may be first on the search path.
    shell
        .command(&format!("rustup target add {TARGET}"))?
        .run()?;
    let compiler = shell.command("rustup which rustc")?.read()?;
    let folder = shell.wasm_target.with_file_name("windows");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("random.c"), RANDOM_NUMBERS)?;
    shell
        .command("x86_64-w64-mingw32-gcc -shared -o bcryptprimitives.dll random.c -ladvapi32")?
        .current_dir(&folder)
        .run()?;

    // Optimising would take longer than the tests do, which is also why they leave out the corpus.
    shell
        .command(&format!(
            "{TESTS} --target {TARGET} --config profile.dev.opt-level=0"
        ))?
        .args(filter)
        .env("RUSTC", compiler)
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine")
        .env("WINEPREFIX", folder.join("wine"))
        .env("WINEPATH", &folder)
        .env("WINEDEBUG", "-all")
        .env("LC_ALL", "C.UTF-8")
        .env("PHASESCOPE_CORPUS", "")
        .env_remove("PHASESCOPE_REQUIRE_CORPUS")
        .run()
}
