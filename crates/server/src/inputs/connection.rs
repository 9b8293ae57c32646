//! Reaching a database: at each address of its host, and over TLS where that is asked for.

use std::net::{IpAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use mysql::{Conn, DriverError, Error, OptsBuilder, SslOpts};

use super::address::{Address, Tls};

const CONNECT_TIME: Duration = Duration::from_secs(5);
/// A table that an import has locked is reported, and read once it is free.
const ANSWER_TIME: Duration = Duration::from_secs(20);
const SECURE_TRANSPORT_REQUIRED: u16 = 3159;

pub(super) fn connect(address: &Address) -> mysql::Result<Conn> {
    // A certificate is for the name, so then the library has to be given the name.
    if address.socket.is_some() || address.tls == Tls::SignedForHost {
        return connect_at(address, &address.host);
    }
    let name = address.host.trim_matches(['[', ']']);
    let found = (name, address.port).to_socket_addrs().map_err(|error| {
        DriverError::CouldNotConnect(Some((String::new(), error.to_string(), error.kind())))
    })?;
    connect_at_any(address, found.map(|place| place.ip()))
}

/// The library would try only the first, and on Windows `localhost` is `::1` before `127.0.0.1`.
fn connect_at_any(address: &Address, hosts: impl Iterator<Item = IpAddr>) -> mysql::Result<Conn> {
    let mut outcome = Err(DriverError::CouldNotConnect(None).into());
    for host in hosts {
        outcome = connect_at(address, &host.to_string());
        if !matches!(
            outcome,
            Err(Error::DriverError(
                DriverError::CouldNotConnect(_) | DriverError::ConnectTimeout
            ))
        ) {
            break;
        }
    }
    outcome
}

fn connect_at(address: &Address, host: &str) -> mysql::Result<Conn> {
    let options = OptsBuilder::new()
        .ip_or_hostname(Some(host))
        .tcp_port(address.port)
        .socket(address.socket.as_ref())
        .prefer_socket(false)
        .user(Some(&address.user))
        .pass(address.password())
        .db_name(Some(&address.database))
        .tcp_connect_timeout(Some(CONNECT_TIME))
        .read_timeout(Some(ANSWER_TIME))
        .write_timeout(Some(ANSWER_TIME))
        .init(vec![
            "SET SESSION TRANSACTION READ ONLY",
            "SET NAMES utf8mb4, SESSION sql_mode = '', SESSION sql_quote_show_create = 1",
        ]);
    let tls = SslOpts::default()
        .with_root_cert_path(address.authority.as_ref().map(PathBuf::from))
        .with_danger_accept_invalid_certs(address.tls < Tls::Signed)
        .with_danger_skip_domain_validation(address.tls < Tls::SignedForHost);
    if address.tls == Tls::Optional || address.socket.is_some() {
        match Conn::new(options.clone()) {
            Err(Error::MySqlError(error)) if error.code == SECURE_TRANSPORT_REQUIRED => {}
            outcome => return outcome,
        }
    }
    Conn::new(options.ssl_opts(tls))
}

/// The library's own messages are wrapped in the names of its types.
pub(super) fn describe(error: &Error) -> String {
    match error {
        Error::MySqlError(error) => error.message.clone(),
        Error::DriverError(DriverError::CouldNotConnect(Some((_, cause, _)))) => {
            format!("no connection could be made: {cause}")
        }
        Error::DriverError(DriverError::TlsNotSupported) => {
            "TLS is asked for, and the database does not offer it".to_owned()
        }
        Error::DriverError(error) => error.to_string(),
        Error::IoError(_) | Error::CodecError(_) => match error.to_string() {
            text if text.contains("certificate") => {
                format!("its certificate is not trusted ({text})")
            }
            _ => "the connection was lost, or the database did not answer in time".to_owned(),
        },
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};

    use super::*;

    #[test]
    fn a_host_that_refuses_at_its_first_address_is_tried_at_the_next() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = listener.local_addr().unwrap().port();
        std::thread::spawn(move || listener.accept().map(drop));
        let address = Address::from_setting(&format!("localhost;{port};a;b;world")).unwrap();
        let hosts = [Ipv6Addr::LOCALHOST.into(), Ipv4Addr::LOCALHOST.into()];
        let error = connect_at_any(&address, hosts.into_iter()).unwrap_err();
        assert!(describe(&error).contains("was lost"), "{error}");
    }
}
