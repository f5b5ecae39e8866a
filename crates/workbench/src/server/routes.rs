//! The page's files, and each of its calls at `/api/NAME`.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};

use super::access::{self, AccessControl};
use super::jobs::{self, Jobs};
use crate::{Call, calls};

const MOST_REQUEST_BYTES: usize = 4 << 20;

#[derive(rust_embed::Embed)]
#[folder = "page"]
struct Page;

pub fn router(jobs: Arc<Jobs>, access: Arc<AccessControl>) -> Router {
    let add = |router: Router<_>, call: Call| {
        let (path, call) = (format!("/api/{}", call.name), Arc::new(call));
        router.route(&path, post(move |State(jobs), Json(input)| jobs::run(jobs, call, input)))
    };
    (calls().into_iter().fold(Router::new(), add))
        .route("/api/stop", post(jobs::stop))
        .fallback_service(get(page))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(axum::middleware::from_fn_with_state(access, access::guard))
        .with_state(jobs)
}

async fn page(uri: Uri) -> Response {
    let name = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let kind = match name.rsplit_once('.') {
        Some((_, "html")) => "text/html; charset=utf-8",
        Some((_, "js")) => "text/javascript; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    match Page::get(name) {
        Some(file) => ([(header::CONTENT_TYPE, kind)], file.data).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
