//! The test suites.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;

use crate::shell::{Run, Shell};
use crate::toolchain::{self, WASM};
use crate::{packages, site};

#[derive(Clone, Copy, ValueEnum)]
pub enum Suite {
    /// `cargo test`, with MariaDB, MySQL and StormLib as references
    Native,
    /// The core and the page's components, compiled to wasm and run in Chromium
    Wasm,
    /// The built viewer, driven in Chromium
    Browser,
    /// The same tests on the optimised and split site that is published. Slow to build
    Release,
}

pub fn run(shell: &Shell, suites: &[Suite]) -> Result<()> {
    // First, since it can change the compiler that the native suite is built with too.
    toolchain::install_wasm_target(shell)?;
    let suites = if suites.is_empty() {
        &[Suite::Native, Suite::Wasm, Suite::Browser]
    } else {
        suites
    };
    suites.iter().try_for_each(|suite| match suite {
        Suite::Native => native(shell),
        Suite::Wasm => wasm(shell),
        Suite::Browser => browser(shell),
        Suite::Release => release(shell),
    })
}

fn native(shell: &Shell) -> Result<()> {
    let references = [
        "mariadb-server",
        "smpq",
        "libstorm-dev",
        "p7zip-full",
        "xz-utils",
    ];
    packages::install_debian(shell, &references)?;
    packages::install_mysql(shell)?;
    packages::install_debian(shell, &["libvulkan1", "mesa-vulkan-drivers"])?;
    shell
        .command("cargo test --workspace --locked --no-fail-fast")?
        .run()
}

fn wasm(shell: &Shell) -> Result<()> {
    packages::install_debian(shell, &["chromium", "chromium-driver"])?;
    toolchain::install_web_tools(shell)?;
    let packages =
        "--package phasescope-core --package phasescope-formats --package phasescope-web";
    shell
        .wasm_command(&format!(
            "cargo test --locked --tests --target {WASM} {packages}"
        ))?
        .env(
            "CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER",
            "wasm-bindgen-test-runner",
        )
        .env("CHROMEDRIVER", shell.find("chromedriver")?)
        .env("WASM_BINDGEN_USE_BROWSER", "1")
        .env("WASM_BINDGEN_TEST_TIMEOUT", "120")
        .env(
            "WASM_BINDGEN_TEST_WEBDRIVER_JSON",
            shell.root.join("tests/browser/webdriver.json"),
        )
        .run()
}

fn browser(shell: &Shell) -> Result<()> {
    toolchain::install_web_tools(shell)?;
    let site = shell.wasm_target.join("site");
    shell
        .wasm_command("trunk build --locked --dist")?
        .arg(&site)
        .run()?;
    drive(shell, &site)
}

fn release(shell: &Shell) -> Result<()> {
    let site = shell.wasm_target.join("release-site");
    site::build(shell, &site)?;
    site::split(shell, &site)?;
    drive(shell, &site)
}

fn drive(shell: &Shell, site: &Path) -> Result<()> {
    packages::install_debian(shell, &["chromium", "mariadb-server", "smpq"])?;
    packages::install_npm(shell)?;
    // With a test target, dependencies get the features that the native suite has built them with.
    shell
        .command("cargo build --workspace --locked --bin phasescope --test cli")?
        .run()?;
    let program = shell.wasm_target.with_file_name("debug").join("phasescope");
    packages::npm(shell, "test")?
        .env("PHASESCOPE_PROGRAM", program)
        .env("PHASESCOPE_SITE", site)
        .run()
}
