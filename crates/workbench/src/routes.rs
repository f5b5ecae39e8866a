//! The page's files, and the calls that it makes.
//!
//! A call posts JSON and gets lines of JSON. The last is `{"result": …}` or `{"problems": […]}`.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use warmath::Error;

use crate::access::{self, AccessControl};
use crate::job::{self, Job, Lane};
use crate::{Workbench, draft, folder, study, table};

const MOST_REQUEST_BYTES: usize = 4 << 20;

#[derive(rust_embed::Embed)]
#[folder = "page"]
struct Page;

/// One thing that the page can ask for, at `/api/NAME`.
pub struct Call {
    pub name: &'static str,
    pub input: fn(&mut SchemaGenerator) -> Schema,
    pub output: fn(&mut SchemaGenerator) -> Schema,
    route: MethodRouter<Arc<Workbench>>,
}

/// Every call. The page's types are generated from this list.
pub fn calls() -> Vec<Call> {
    vec![
        quick("start", draft::start),
        quick("rules", draft::rules),
        quick("edit", draft::edit),
        quick("roster", draft::roster),
        quick("unit", draft::unit),
        quick("knobs", draft::knobs),
        quick("open", draft::open),
        quick("files", folder::list),
        quick("save", folder::save),
        quick("table", table::command),
        quick("stop", job::stop),
        call("ask", Lane::Long, study::ask),
        call("notable", Lane::Long, study::notable),
    ]
}

pub fn router(bench: Arc<Workbench>, access: Arc<AccessControl>) -> Router {
    let add =
        |router: Router<_>, call: Call| router.route(&format!("/api/{}", call.name), call.route);
    (calls().into_iter().fold(Router::new(), add))
        .fallback_service(get(page))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(axum::middleware::from_fn_with_state(access, access::guard))
        .with_state(bench)
}

fn quick<In, Out>(name: &'static str, work: fn(&Workbench, In) -> Result<Out, Error>) -> Call
where
    In: DeserializeOwned + JsonSchema + Send + 'static,
    Out: Serialize + JsonSchema + 'static,
{
    call(name, Lane::Quick, move |bench, input, _| work(bench, input))
}

fn call<In, Out>(
    name: &'static str,
    lane: Lane,
    work: impl Fn(&Workbench, In, &Job) -> Result<Out, Error> + Copy + Send + Sync + 'static,
) -> Call
where
    In: DeserializeOwned + JsonSchema + Send + 'static,
    Out: Serialize + JsonSchema + 'static,
{
    let route = post(move |State(bench), Json(input)| {
        job::run(bench, lane, move |bench, job| work(bench, input, job))
    });
    let (input, output) =
        (SchemaGenerator::subschema_for::<In>, SchemaGenerator::subschema_for::<Out>);
    Call { name, input, output, route }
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
