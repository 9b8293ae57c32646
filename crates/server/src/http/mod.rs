//! The routes. Those under `/api/v1` are a lasting promise; those under `/internal` are the page's.

mod connections;
mod files;
mod guard;
mod questions;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use phasescope_engine::api::Failure;
use serde::Serialize;

pub use self::connections::serve;
pub use self::guard::Guard;
use crate::hub::Hub;
use crate::{limits, session, viewer};

pub fn router(hub: Arc<Hub>, guard: Guard) -> Router {
    let wrong_method = async || {
        Refusal::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "this route takes another method",
        )
    };
    Router::new()
        .route("/api/v1/status", get(questions::status))
        .route("/api/v1/see", post(questions::see))
        .route("/api/v1/why", post(questions::why))
        .route("/api/v1/how", post(questions::how))
        .route("/api/v1/lint", post(questions::lint))
        .route("/api/v1/files/{*path}", get(files::game_file))
        .route("/api/v1/session", get(session::connect))
        .route("/internal/viewer", get(viewer::connect))
        .route("/internal/files/{tag}/{question}", get(files::for_viewer))
        .fallback(get(files::site_file))
        .method_not_allowed_fallback(wrong_method)
        .layer(DefaultBodyLimit::max(limits::QUESTION_BYTES))
        .layer(from_fn_with_state(Arc::new(guard), guard::check))
        .with_state(hub)
}

/// A status, and `{"error": "…"}`.
pub struct Refusal(StatusCode, String);

impl Refusal {
    pub fn new(status: StatusCode, reason: impl ToString) -> Self {
        Self(status, reason.to_string())
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, failure.message)
    }
}

impl From<tokio::task::JoinError> for Refusal {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, json(&serde_json::json!({ "error": self.1 }))).into_response()
    }
}

fn json(value: &impl Serialize) -> Response {
    let body = serde_json::to_string(value).expect("answers are plain data");
    ([(header::CONTENT_TYPE, "application/json")], body + "\n").into_response()
}
