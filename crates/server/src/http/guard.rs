//! Who may ask: nobody from another site, and on an open address nobody without the token.

use std::borrow::Cow;
use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, AsHeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use constant_time_eq::constant_time_eq;
use percent_encoding::percent_decode_str;

use super::Refusal;

const PROTECTIONS: [(&str, &str); 4] = [
    ("content-security-policy", "frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub struct Guard {
    /// It needs no escaping in a query or a cookie.
    pub token: Option<String>,
    /// Cookies are shared between ports, so the cookie's name holds it.
    pub port: u16,
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admit(&request) {
        Ok(()) => match guard.sign_in(&request) {
            Some(redirect) => redirect,
            None => next.run(request).await,
        },
        Err(refusal) => refusal.into_response(),
    };
    let headers = PROTECTIONS.map(|(name, value)| {
        (
            HeaderName::from_static(name),
            HeaderValue::from_static(value),
        )
    });
    response.headers_mut().extend(headers);
    response
}

impl Guard {
    fn admit(&self, request: &Request) -> Result<(), Refusal> {
        let host = text(request, header::HOST).unwrap_or_default();
        // DNS rebinding can point another site's name here, but that site has no token.
        if self.token.is_none() && !is_loopback(host) {
            let reason = "without a token, this server answers only as localhost or 127.0.0.1";
            return Err(Refusal::new(StatusCode::FORBIDDEN, reason));
        }
        let is_own = |origin: &HeaderValue| {
            let parts = origin.to_str().unwrap_or_default().split_once("://");
            parts.is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
        };
        if !request.headers().get_all(header::ORIGIN).iter().all(is_own) {
            let reason = "pages of other sites may not use this server";
            return Err(Refusal::new(StatusCode::FORBIDDEN, reason));
        }
        let Some(token) = &self.token else {
            return Ok(());
        };
        if !self
            .offered_tokens(request)
            .any(|offered| is_same(&offered, token))
        {
            let reason = "this server needs its token: add ?token=TOKEN to the address, \
                or send Authorization: Bearer TOKEN";
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, reason));
        }
        Ok(())
    }

    fn offered_tokens<'a>(&self, request: &'a Request) -> impl Iterator<Item = Cow<'a, str>> {
        let authorization =
            text(request, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let bearer = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let name = self.cookie_name();
        let cookies = text(request, header::COOKIE).unwrap_or_default().split(';');
        let cookies =
            cookies.filter_map(move |cookie| cookie.trim().strip_prefix(&name)?.strip_prefix('='));
        let in_query = query(request).filter_map(|pair| pair.strip_prefix("token="));
        in_query
            .chain(cookies)
            .chain(bearer.map(|(_, token)| token.trim()))
            .map(|token| percent_decode_str(token).decode_utf8_lossy())
    }

    /// Moves the token from the page's address into a cookie, so that shared links lack it.
    fn sign_in(&self, request: &Request) -> Option<Response> {
        let token = self
            .token
            .as_ref()
            .filter(|_| request.uri().path() == "/")?;
        let (tokens, rest): (Vec<_>, Vec<_>) =
            query(request).partition(|pair| pair.starts_with("token="));
        let address = format!("./?{}", rest.join("&"));
        let cookie = format!("{}={token}; HttpOnly; SameSite=Lax", self.cookie_name());
        let redirect = Redirect::to(address.trim_end_matches('?'));
        (!tokens.is_empty()).then(|| ([(header::SET_COOKIE, cookie)], redirect).into_response())
    }

    fn cookie_name(&self) -> String {
        format!("phasescope-{}", self.port)
    }
}

fn text(request: &Request, name: impl AsHeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

fn query(request: &Request) -> impl Iterator<Item = &str> {
    request.uri().query().unwrap_or_default().split('&')
}

fn is_same(offered: &str, token: &str) -> bool {
    constant_time_eq(offered.as_bytes(), token.as_bytes())
}

/// On any port, since a tunnel or a container may forward another.
fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        name.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
    })
}
