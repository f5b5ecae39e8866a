//! Who may talk to the server: its own page, and on a network only with the token.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;
use warmath::core::Problem;

use super::server_problem;

const SAFEGUARDS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct AccessControl {
    /// Those that it listens on, loopback first.
    addresses: Vec<IpAddr>,
    port: u16,
    token: Option<String>,
}

impl AccessControl {
    pub fn new(socket: SocketAddr, needs_token: bool) -> Result<Self, Problem> {
        let mut addresses = vec![socket.ip()];
        if socket.ip().is_unspecified() {
            addresses = if_addrs::get_if_addrs()
                .map_err(server_problem)?
                .iter()
                .map(|it| it.ip())
                .collect();
            addresses.retain(|address| address.is_ipv4() == socket.is_ipv4());
            addresses.sort_by_key(|address| !address.is_loopback());
        }
        if addresses.is_empty() {
            return Err(server_problem("this machine has no such address"));
        }
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(server_problem)?;
        let token = needs_token.then(|| format!("{:032x}", u128::from_le_bytes(random)));
        Ok(Self { addresses, port: socket.port(), token })
    }

    pub fn urls(&self) -> Vec<String> {
        let query = self.token.as_ref().map(|token| format!("?token={token}")).unwrap_or_default();
        let url = |&address| format!("http://{}/{query}", SocketAddr::new(address, self.port));
        self.addresses.iter().map(url).collect()
    }

    /// Any other name could be made to point here by a stranger's site. The port may be a tunnel's.
    fn is_own(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.eq_ignore_ascii_case("localhost")
                || name.parse().is_ok_and(|address| self.addresses.contains(&address))
        })
    }

    /// The answer to a request that goes no further.
    fn intercept(&self, request: &Request) -> Option<Response> {
        let text = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        if !self.is_own(host) {
            let advice = "Use the address that `warmath serve` printed.";
            return Some((StatusCode::FORBIDDEN, advice).into_response());
        }
        if text(header::ORIGIN).is_some_and(|origin| origin != format!("http://{host}")) {
            return Some((StatusCode::FORBIDDEN, "Other sites may not use this.").into_response());
        }
        let token = self.token.as_ref()?;
        let holds_token = |pairs: Option<&str>, separator, name: &str| {
            let mut pairs = pairs.unwrap_or_default().split(separator);
            pairs.any(|pair| {
                pair.trim().as_bytes().ct_eq(format!("{name}={token}").as_bytes()).into()
            })
        };
        // Cookies are shared between ports, and each workbench needs its own.
        let cookie = format!("warmath-{}", self.port);
        if holds_token(request.uri().query(), '&', "token") {
            let cookie = format!("{cookie}={token}; Path=/; HttpOnly; SameSite=Lax");
            return Some(([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response());
        }
        let advice = "Open the whole address that `warmath serve` printed, with its token.";
        (!holds_token(text(header::COOKIE), ';', &cookie))
            .then(|| (StatusCode::UNAUTHORIZED, advice).into_response())
    }
}

pub async fn guard(
    State(access): State<Arc<AccessControl>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match access.intercept(&request) {
        Some(response) => response,
        None => next.run(request).await,
    };
    response
        .headers_mut()
        .extend(SAFEGUARDS.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}
