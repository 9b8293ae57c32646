//! Serves the viewer from a clone.

use std::collections::HashMap;
use std::fs;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, Server};

use crate::shell::{Run, Shell};
use crate::{site, toolchain};

#[derive(clap::Args)]
pub struct Arguments {
    /// Build quickly rather than optimise, and again after each edit. This installs Trunk
    #[arg(long)]
    dev: bool,
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Serve with Trunk, and pass these on to it
    #[arg(last = true)]
    trunk_arguments: Vec<String>,
}

pub fn run(shell: &Shell, arguments: &Arguments) -> Result<()> {
    if arguments.dev || !arguments.trunk_arguments.is_empty() {
        return with_trunk(shell, arguments);
    }
    // First, so that a port in use is told of before the build and not after it.
    let port = arguments.port;
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; --port picks another"))?;
    let folder = shell.wasm_target.join("served-site");
    site::build(shell, &folder)?;
    let mut files = HashMap::new();
    for file in fs::read_dir(folder)? {
        let file = file?;
        files.insert(
            format!("/{}", file.file_name().display()),
            fs::read(file.path())?,
        );
    }

    let url = format!("http://127.0.0.1:{port}/");
    println!("Serving on {url} (Ctrl+C stops)");
    if !arguments.no_open && open::that_detached(&url).is_err() {
        println!("Open that address in your browser.");
    }
    for request in server.incoming_requests() {
        let path = match request.url().split('?').next() {
            Some("/") | None => "/index.html",
            Some(path) => path,
        };
        let response = match files.get(path) {
            Some(bytes) => Response::from_data(bytes.clone()).with_header(content_type(path)),
            None => Response::from_string("not found").with_status_code(404),
        };
        // A browser may leave before it has its answer.
        request.respond(response).ok();
    }
    Ok(())
}

fn content_type(path: &str) -> Header {
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    Header::from_bytes("Content-Type", kind).expect("it is ASCII")
}

fn with_trunk(shell: &Shell, arguments: &Arguments) -> Result<()> {
    toolchain::install_web_tools(shell)?;
    shell
        .wasm_command("trunk serve")?
        .env("TRUNK_SERVE_PORT", arguments.port.to_string())
        .args((!arguments.no_open).then_some("--open"))
        .args((!arguments.dev).then_some("--release"))
        .args(&arguments.trunk_arguments)
        .run()
}
