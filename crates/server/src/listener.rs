//! The address that a server listens on, and the token that any but a loopback address needs.

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};

const SHORTEST_TOKEN: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error("cannot listen on {address}: {cause}")]
    Bind { address: String, cause: io::Error },
    #[error("other machines could reach {0}, so it needs a token: set PHASESCOPE_TOKEN or --token")]
    NoToken(SocketAddr),
    #[error("a token has at least {SHORTEST_TOKEN} characters: letters, digits and - _ . ~ + / =")]
    BadToken,
}

/// Made before the sources are loaded, so that a port in use is reported at once.
pub struct Listener {
    pub(crate) socket: TcpListener,
    pub(crate) token: Option<String>,
    pub address: SocketAddr,
}

impl Listener {
    /// `address` is `HOST:PORT`, or a port alone for one on the loopback address.
    pub fn bind(address: &str, token: Option<String>) -> Result<Self, ListenError> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.~+/=".contains(c);
        if token
            .as_ref()
            .is_some_and(|token| token.len() < SHORTEST_TOKEN || !token.chars().all(is_plain))
        {
            return Err(ListenError::BadToken);
        }
        let refuse = |cause| ListenError::Bind {
            address: address.to_owned(),
            cause,
        };
        let candidates = match address.parse::<u16>() {
            Ok(port) => vec![SocketAddr::from(([127, 0, 0, 1], port))],
            Err(_) => address.to_socket_addrs().map_err(refuse)?.collect(),
        };
        let open = candidates
            .iter()
            .find(|candidate| !candidate.ip().is_loopback());
        if let (Some(&open), None) = (open, &token) {
            return Err(ListenError::NoToken(open));
        }
        let socket = TcpListener::bind(&candidates[..]).map_err(refuse)?;
        socket.set_nonblocking(true).map_err(refuse)?;
        let address = socket.local_addr().map_err(refuse)?;
        Ok(Self {
            socket,
            token,
            address,
        })
    }
}
