//! Where a database is and how to log in to it.

use std::{env, fmt};

use percent_encoding::percent_decode_str;

use super::InputError;

const PASSWORD_VARIABLE: &str = "PHASESCOPE_DB_PASSWORD";
const DEFAULT_PORT: u16 = 3306;

/// It has no `Debug`, and its `Display` leaves out the account.
#[derive(Clone, PartialEq)]
pub struct Address {
    pub host: String,
    pub port: u16,
    /// A Unix socket or a Windows named pipe, which is used instead of the host.
    pub socket: Option<String>,
    pub user: String,
    pub password: Option<String>,
    pub database: String,
}

impl Address {
    /// `None` when `text` is not meant as an address.
    pub fn parse(text: &str) -> Option<Result<Self, InputError>> {
        let (scheme, rest) = text.split_once(':')?;
        let is_ours = |name: &str| scheme.eq_ignore_ascii_case(name);
        (is_ours("mysql") || is_ours("mariadb"))
            .then(|| Self::parse_url(rest).map_err(InputError::Address))
    }

    /// A URL parser would refuse or cut the `#`, `/` and `?` that people leave raw in passwords.
    fn parse_url(rest: &str) -> Result<Self, &'static str> {
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let rest = rest.strip_prefix("//").ok_or("needs two slashes")?;
        let (account, place) = rest.rsplit_once('@').ok_or("needs a user")?;
        let (user, password) = split(account, ':');
        let (place, query) = split(place, '?');
        let (server, database) = split(place, '/');
        let database = database.unwrap_or_default().trim_end_matches('/');
        if database.is_empty() {
            return Err("needs the database's name");
        }
        let (host, port) = match server.rsplit_once(':') {
            Some((host, port)) if !server.ends_with(']') => (host, parse_port(port)?),
            _ => (server, DEFAULT_PORT),
        };
        let socket = query.map(|query| query.strip_prefix("socket="));
        let socket = socket.map(|socket| socket.ok_or("takes no option but ?socket=PATH"));
        Ok(Self {
            host: if host.is_empty() { "localhost" } else { host }.to_owned(),
            port,
            socket: socket.transpose()?.map(decode),
            user: decode(user),
            password: password.map(decode),
            database: decode(database),
        })
    }

    /// Reads an emulator's `host;port;user;password;database`, where the host `.` means a socket.
    pub fn from_setting(setting: &str) -> Result<Self, &'static str> {
        let [host, port, user, password, database, ..] = setting.split(';').collect::<Vec<_>>()[..]
        else {
            return Err("needs a host, port, user, password and database, between semicolons");
        };
        let (host, port, socket) = match (host.trim(), port.trim()) {
            (".", _) if cfg!(windows) => ("localhost", DEFAULT_PORT, Some("MySQL")),
            (".", socket) => ("localhost", DEFAULT_PORT, Some(socket)),
            (host, port) => (host, parse_port(port)?, None),
        };
        Ok(Self {
            host: host.to_owned(),
            port,
            socket: socket.map(str::to_owned),
            user: user.to_owned(),
            password: (!password.is_empty()).then(|| password.to_owned()),
            database: database.trim().to_owned(),
        })
    }

    /// Its own, or else the environment's.
    pub fn password(&self) -> Option<String> {
        let from_environment = || env::var(PASSWORD_VARIABLE).ok();
        self.password.clone().or_else(from_environment)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.port {
            DEFAULT_PORT => write!(out, "mysql://{}/{}", self.host, self.database),
            port => write!(out, "mysql://{}:{port}/{}", self.host, self.database),
        }
    }
}

fn split(text: &str, separator: char) -> (&str, Option<&str>) {
    let parts = text.split_once(separator);
    parts.map_or((text, None), |(head, tail)| (head, Some(tail)))
}

fn parse_port(text: &str) -> Result<u16, &'static str> {
    text.parse().or(Err("has a port that is not a number"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Address, String> {
        let address = Address::parse(text).expect("it is an address");
        address.map_err(|error| error.to_string())
    }

    #[test]
    fn passwords_are_read_raw_or_escaped_and_never_shown() {
        for (written, meant) in [
            ("p@ss/w#r?d:1", "p@ss/w#r?d:1"),
            ("p%40ss", "p@ss"),
            ("100%", "100%"),
        ] {
            let address = parse(&format!("MySQL://trinity:{written}@db.lan:3307/world/")).unwrap();
            assert_eq!(address.password.as_deref(), Some(meant));
            assert_eq!(address.user, "trinity");
            assert_eq!(address.to_string(), "mysql://db.lan:3307/world");
        }
    }

    #[test]
    fn sockets_and_ipv6_hosts_are_read() {
        let address = parse("mariadb://root@/world?socket=/run/my.sock").unwrap();
        assert_eq!(address.socket.as_deref(), Some("/run/my.sock"));
        assert_eq!(address.password, None);
        assert_eq!(parse("mysql://a@[::1]/w").unwrap().port, 3306);
        assert_eq!(parse("mysql://a@[::1]:9/w").unwrap().host, "[::1]");
    }

    #[test]
    fn mistakes_are_named_without_the_password() {
        for (text, cause) in [
            ("mysql:/a:secret@host/world", "two slashes"),
            ("mysql://a:secret/world", "a user"),
            ("mysql://a:secret@host", "the database's name"),
            ("mysql://a@host:secret/world", "not a number"),
            ("mysql://a@host/world?password=secret", "no option"),
        ] {
            let message = parse(text).err().unwrap();
            assert!(message.contains(cause), "{message}");
            assert!(!message.contains("secret"), "{message}");
        }
    }

    #[test]
    fn windows_paths_are_not_addresses() {
        assert!(Address::parse(r"C:\mysql\world.sql").is_none());
        assert!(Address::parse("mysql.sql").is_none());
    }

    #[test]
    fn damaged_addresses_do_not_panic() {
        let good = b"mysql://user:p%40ss@[::1]:3307/world?socket=/tmp/s;a;b;c;d";
        let read = |bytes: Vec<u8>| {
            let text = String::from_utf8_lossy(&bytes);
            Address::from_setting(&text).is_ok() | matches!(Address::parse(&text), Some(Ok(_)))
        };
        assert!(
            testkit::mutations(good, 2000)
                .map(read)
                .filter(|&ok| ok)
                .count()
                > 100
        );
    }
}
