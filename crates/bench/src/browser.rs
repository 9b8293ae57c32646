//! The built site, which `PHASESCOPE_SITE` names, measured in Chromium by scripts in tests/browser.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use testkit::world::Area;

use crate::report::{Times, race, row, size, smaller, time};
use crate::worlds::Worlds;

pub fn run(worlds: &Worlds) -> Result<()> {
    for (world, target) in [
        (&worlds.dump, 6.0),
        (&worlds.wotlk, 6.0),
        (&worlds.updates, 5.0),
        (&worlds.full, 5.0),
    ] {
        let load = script("load-time.js", &world.sources)?;
        race(
            &format!("Load {} in the browser", world.name),
            load("seconds")?,
            world.mariadb(),
            Times(target),
        );
        if std::ptr::eq(world, &worlds.full) {
            smaller(
                "Its worker's memory",
                load("worker_bytes")?,
                ("the dump", world.bytes()),
            );
        }
    }

    let area = Area::PHASED_BY_CONDITIONS;
    let file = worlds.full.sources[0].display().to_string();
    let change = script(
        "change-time.js",
        [
            file,
            area.map().to_string(),
            area.id().to_string(),
            // Out of turn, this adds a phase and ends none, so the counts change.
            area.quest(5).to_string(),
        ],
    )?("seconds")?;
    row(
        "A quest change on the page, at full size",
        &time(change),
        "",
        "",
        "a frame, 16.7 ms",
        change < 1.0 / 60.0,
    );

    let download = script("download-size.js", [""; 0])?;
    let (first, whole) = (download("gzipped_bytes")?, download("whole_bytes")?);
    row(
        "Download before the demo is drawn",
        &size(first),
        &format!("the whole site {}", size(whole)),
        &format!("{:.0}%", 100.0 * first / whole),
        &size(2.2e6),
        first <= 2.2e6,
    );

    let drawing = script("long-tasks.js", ["webgl2"])?;
    let (calls, task) = (drawing("most_draw_calls")?, drawing("longest_task_ms")?);
    row(
        "Draw calls for map 761",
        &calls.to_string(),
        "",
        "",
        "500",
        calls <= 500.0,
    );
    row(
        "Longest task while it loads",
        &time(task / 1e3),
        "",
        "",
        "50 ms",
        task <= 50.0,
    );
    Ok(())
}

/// Runs a script, and gives the numbers that it prints by name.
pub fn script(
    name: &str,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<impl Fn(&str) -> Result<f64>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/browser");
    let output = Command::new("node")
        .arg(name)
        .args(arguments)
        .current_dir(folder)
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "{name} failed");
    let numbers: Value = serde_json::from_slice(&output.stdout)?;
    Ok(move |key: &str| {
        numbers[key]
            .as_f64()
            .with_context(|| format!("no {key} was printed"))
    })
}
