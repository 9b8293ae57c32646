//! Game files and the viewer's own. Both are looked up by name in a list, never on the disk.

use std::sync::Arc;

use axum::extract::{Path, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use percent_encoding::percent_decode_str;
use phasescope_files::{GameFiles, Vfs};
use tokio::task::spawn_blocking;

use super::{Refusal, json};
use crate::hub::Hub;
use crate::site::INDEX;

const NO_VIEWER: &str = "This is a debug build, which has no viewer inside. Install a release build, \
    or set PHASESCOPE_WEB_DIST to a folder that `trunk build` wrote.";

pub async fn site_file(
    State(hub): State<Arc<Hub>>,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let path = match uri.path().trim_start_matches('/') {
        "" if hub.site.is_empty() => return Ok((StatusCode::NOT_FOUND, NO_VIEWER).into_response()),
        "" => INDEX,
        path => path,
    };
    let not_found = || Refusal::new(StatusCode::NOT_FOUND, "there is no such route");
    let (bytes, media_type) = hub.site.file(path).ok_or_else(not_found)?;
    let file = async || Ok(([(header::CONTENT_TYPE, media_type)], bytes).into_response());
    unless_cached(&headers, &hub.site.tag, file).await
}

pub async fn game_file(
    State(hub): State<Arc<Hub>>,
    Path(path): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let snapshot = hub.snapshot();
    let files = snapshot.project.files.clone();
    // No in-game path has `..` or a drive letter, though a loose file could match one that does.
    let is_plain = path
        .split(['/', '\\'])
        .all(|part| part != ".." && !part.contains(':'));
    if !is_plain || !files.contains(&path) {
        return Err(Refusal::new(
            StatusCode::NOT_FOUND,
            "no source has that game file",
        ));
    }
    let file = async || spawn_blocking(move || read(&files, &path)).await?;
    unless_cached(&headers, &format!("{:016x}", snapshot.files_tag), file).await
}

/// The three questions of [`GameFiles`], about the path in the query. Under the present tag an
/// answer never changes. A missing file is no error, which a browser would log.
pub async fn for_viewer(
    State(hub): State<Arc<Hub>>,
    Path((tag, question)): Path<(String, String)>,
    RawQuery(query): RawQuery,
) -> Result<Response, Refusal> {
    let snapshot = hub.snapshot();
    let files = snapshot.project.files.clone();
    let path = percent_decode_str(&query.unwrap_or_default())
        .decode_utf8_lossy()
        .into_owned();
    let answer = move || match question.as_str() {
        "read" => read(&files, &path),
        "contains" => Ok(json(&files.contains(&path))),
        "list" => Ok(json(&files.list(&path))),
        _ => Err(Refusal::new(
            StatusCode::NOT_FOUND,
            "there is no such route",
        )),
    };
    let caching = match u64::from_str_radix(&tag, 16) == Ok(snapshot.files_tag) {
        true => "private, max-age=31536000, immutable",
        false => "no-store",
    };
    Ok((
        [(header::CACHE_CONTROL, caching)],
        spawn_blocking(answer).await??,
    )
        .into_response())
}

fn read(files: &Vfs, path: &str) -> Result<Response, Refusal> {
    match files.read(path) {
        Ok(Some(bytes)) => Ok(bytes.into_response()),
        Ok(None) => Ok(StatusCode::NO_CONTENT.into_response()),
        Err(error) => Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error)),
    }
}

async fn unless_cached(
    headers: &HeaderMap,
    tag: &str,
    respond: impl AsyncFnOnce() -> Result<Response, Refusal>,
) -> Result<Response, Refusal> {
    let tag = format!("\"{tag}\"");
    let held = headers
        .get(header::IF_NONE_MATCH)
        .and_then(|held| held.to_str().ok());
    let response = match held.is_some_and(|held| held.contains(&tag)) {
        true => StatusCode::NOT_MODIFIED.into_response(),
        false => respond().await?,
    };
    let caching = [
        (header::ETAG, tag.as_str()),
        (header::CACHE_CONTROL, "private, no-cache"),
    ];
    Ok((caching, response).into_response())
}
