//! The page's files, and each of its calls at `/api/NAME`.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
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
        .layer(from_fn_with_state(jobs.clone(), keep_to_folder))
        .layer(from_fn_with_state(access, access::guard))
        .with_state(jobs)
}

/// Every answer carries a mark of the served folder, which the page sends back. A page that was opened on another
/// folder's server at this address is refused, since its files' names would mean other files here.
async fn keep_to_folder(State(jobs): State<Arc<Jobs>>, request: Request, next: Next) -> Response {
    const HEADER: &str = "warmath-folder";
    let folder = jobs.bench.folder.root().to_string_lossy().into_owned();
    let mark = HeaderValue::from(warmath::core::save::hash(&folder));
    if request.headers().get(HEADER).is_some_and(|meant| *meant != mark) {
        return (StatusCode::CONFLICT, folder).into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(HEADER, mark);
    response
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
