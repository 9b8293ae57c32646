//! The `#[test]` attribute of `testkit::harness`, which explains its use.
//!
//! Internal to Phasescope: its interface may change in any release.

use proc_macro::{TokenStream, TokenTree};

/// Registers a function as a test.
#[proc_macro_attribute]
pub fn test(_arguments: TokenStream, mut function: TokenStream) -> TokenStream {
    let is_fn =
        |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word.to_string() == "fn");
    let mut from_fn = function
        .clone()
        .into_iter()
        .skip_while(|token| !is_fn(token));
    let name = from_fn.nth(1).expect("#[test] goes on a function");
    let registration = format!("::testkit::register!({name});");
    function.extend(registration.parse::<TokenStream>());
    function
}
