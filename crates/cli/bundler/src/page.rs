//! Carries out the `<link data-trunk>` lines of index.html.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// The page's wasm module.
pub const MODULE: &str = "phasescope_web";

pub fn write(root: &Path, site: &Path) -> Result<()> {
    let template = fs::read_to_string(root.join("index.html"))?;
    let mut parts = template.split("<link data-trunk");
    let mut page = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (link, rest) = part.split_once('>').context("a link is not closed")?;
        page += &carry_out(link, root, site).with_context(|| format!("in <link{link}>"))?;
        page += rest;
    }
    Ok(fs::write(site.join("index.html"), page)?)
}

/// Returns what takes the link's place.
fn carry_out(link: &str, root: &Path, site: &Path) -> Result<String> {
    let attribute = |name: &str| link.split_once(&format!(" {name}=\""))?.1.split('"').next();
    let path = root.join(attribute("href").context("it has no href")?);
    Ok(match attribute("rel") {
        Some("inline") if path.extension() == Some("css".as_ref()) => {
            format!("<style>{}</style>", fs::read_to_string(path)?)
        }
        Some("copy-file") => {
            fs::copy(
                &path,
                site.join(path.file_name().context("it names no file")?),
            )?;
            String::new()
        }
        Some("rust") if attribute("data-type") == Some("worker") => String::new(),
        Some("rust") => {
            format!(r#"<script type="module">import init from "./{MODULE}.js"; init();</script>"#)
        }
        _ => bail!("only Trunk knows this kind of link; teach it to crates/cli/bundler"),
    })
}
