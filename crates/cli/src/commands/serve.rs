//! `phasescope serve`.

use std::env;
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use phasescope_analysis::grouped;
use phasescope_engine::Project;
use phasescope_server::{Follower, Listener, News, Server, Site};

use crate::arguments::Global;
use crate::load;
use crate::output::{self, BOLD};

/// The viewer's files, as build.rs lists them. A debug build has none.
static VIEWER: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/viewer.rs"));

/// Host the viewer and sessions, and follow changes to the sources
#[derive(clap::Args)]
#[command(after_help = "\
A database's password can come from PHASESCOPE_DB_PASSWORD.

Examples:
  phasescope serve
  phasescope serve \"C:\\Games\\WoW\\Data\" world.sql fixes
  phasescope serve Data mysql://trinity@localhost/world
  phasescope serve Data worldserver.conf")]
pub struct Arguments {
    /// A file, a folder, @LIST or list:LIST, a mysql:// address, or a worldserver.conf or .yaml
    /// [default: the demo]
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The address to listen on. Any but a loopback address needs a token
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// A secret that every client has to give
    #[arg(long, env = "PHASESCOPE_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

pub fn run(arguments: Arguments, global: &Global) -> Result<ExitCode> {
    let has_token = arguments.token.is_some();
    let listener = Listener::bind(&arguments.listen, arguments.token)?;
    let site = match env::var_os("PHASESCOPE_WEB_DIST") {
        Some(folder) => Site::read(Path::new(&folder))?,
        None => Site::embedded(VIEWER),
    };
    if site.is_empty() {
        output::warning("this debug build has no viewer; set PHASESCOPE_WEB_DIST to a built one");
    }
    let mut follower = Follower::new(load::inputs(&arguments.sources)?, Arc::new(log));
    follower.allows_broken = global.allow_broken;
    let project = load::project(follower.sources())?;
    log_tables(&project);
    load::play(project.clone(), global.saved_session())?;

    let url = url(listener.address);
    let server = Server::start(listener, follower, project, global.saved_session(), site)?;
    server.run_until_interrupted(|| {
        // The server is of use even if nobody reads this.
        announce(&url, has_token, global.json).ok();
    })?;
    output::note("stopped");
    Ok(ExitCode::SUCCESS)
}

/// Browsers refuse the address that stands for all of a machine's.
fn url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}/")
}

fn announce(url: &str, has_token: bool, as_json: bool) -> Result<()> {
    if as_json {
        return output::json(&serde_json::json!({ "url": url }));
    }
    let query = if has_token { "?token=TOKEN" } else { "" };
    let mut out = output::stdout();
    writeln!(out, "Serving on {BOLD}{url}{query}{BOLD:#} (Ctrl+C stops)")?;
    Ok(out.flush()?)
}

fn log_tables(project: &Project) {
    let tables = project.loaded.report.tables.iter();
    let counts = tables.map(|table| format!("{} {}", table.name, grouped(table.rows)));
    match Vec::from_iter(counts).as_slice() {
        [] => output::note("loaded no tables"),
        counts => output::note(format_args!("loaded rows: {}", counts.join(", "))),
    }
}

fn log(news: News) {
    match news {
        News::Reloaded([]) => output::note("reloaded; no row changed"),
        News::Reloaded(changes) => {
            let changes = Vec::from_iter(changes.iter().map(ToString::to_string));
            output::note(format_args!("reloaded; {}", changes.join("; ")));
        }
        News::Trouble(reasons) => {
            reasons.lines().for_each(output::warning);
            output::note("the last good world stays in use");
        }
        News::Recovered => output::note("all sources can be read again"),
        News::Unwatched(reason) => {
            output::warning(format_args!("some edits will not be noticed: {reason}"))
        }
    }
}
