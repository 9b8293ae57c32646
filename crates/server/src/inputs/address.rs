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
    pub tls: Tls,
    /// A file with the authority that signed the server's certificate.
    pub authority: Option<String>,
}

/// As the servers' own clients understand `ssl-mode`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tls {
    /// Only where the server demands it.
    Optional,
    /// With any certificate.
    Required,
    Signed,
    SignedForHost,
}

impl Address {
    /// `None` when `text` is not meant as an address.
    pub fn parse(text: &str) -> Option<Result<Self, InputError>> {
        let address = Self::from_url(text)?.and_then(|address| match address.user.is_empty() {
            true => Err("needs a user"),
            false => Ok(address),
        });
        Some(address.map_err(InputError::Address))
    }

    /// The same for an address whose account may be given elsewhere.
    pub fn from_url(text: &str) -> Option<Result<Self, &'static str>> {
        let is_jdbc = text
            .get(..5)
            .is_some_and(|start| start.eq_ignore_ascii_case("jdbc:"));
        let (scheme, rest) = text[if is_jdbc { 5 } else { 0 }..].split_once(':')?;
        let is_ours = |name: &str| scheme.eq_ignore_ascii_case(name);
        (is_ours("mysql") || is_ours("mariadb")).then(|| Self::parse_url(rest, is_jdbc))
    }

    /// A URL parser would refuse or cut the `#`, `/` and `?` that people leave raw in passwords.
    fn parse_url(rest: &str, is_jdbc: bool) -> Result<Self, &'static str> {
        let rest = rest.strip_prefix("//").ok_or("needs two slashes")?;
        // JDBC has the account among its options, where an `@` is part of the password.
        let has_account = !is_jdbc || !rest.contains("user=") && !rest.contains("password=");
        let (account, place) = match rest.rsplit_once('@').filter(|_| has_account) {
            Some(parts) => parts,
            None if is_jdbc => ("", rest),
            None => return Err("needs a user"),
        };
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
        let mut address = Self {
            host: if host.is_empty() { "localhost" } else { host }.to_owned(),
            port,
            socket: None,
            user: decode(user),
            password: password.map(decode),
            database: decode(database),
            tls: Tls::Optional,
            authority: None,
        };
        for option in query.iter().flat_map(|query| query.split('&')) {
            address.set_option(option, is_jdbc)?;
        }
        Ok(address)
    }

    fn set_option(&mut self, option: &str, is_jdbc: bool) -> Result<(), &'static str> {
        let plain = |text: &str| text.to_ascii_lowercase().replace(['-', '_'], "");
        let (name, value) = split(option, '=');
        match (&*plain(name), value.map(decode)) {
            ("socket" | "localsocket", socket) => self.socket = socket,
            ("sslca" | "serversslcert" | "tlsca", file) => {
                (self.authority, self.tls) = (file, self.tls.max(Tls::Signed));
            }
            ("ssl" | "sslmode" | "usessl" | "usetls", mode) => {
                self.tls = self.tls.max(match mode.as_deref().map(plain).as_deref() {
                    Some("false" | "disable" | "disabled" | "preferred") => Tls::Optional,
                    None | Some("true" | "required" | "trust") => Tls::Required,
                    Some("verifyca") => Tls::Signed,
                    Some("verifyidentity" | "verifyfull") => Tls::SignedForHost,
                    Some(_) => return Err("has an ssl-mode that is not known"),
                });
            }
            ("user", user) if is_jdbc => self.user = user.unwrap_or_default(),
            ("password", password) if is_jdbc => self.password = password,
            // The rest tune a driver that is not ours.
            _ if is_jdbc => {}
            _ => return Err("takes no option but socket, ssl-mode and ssl-ca"),
        }
        Ok(())
    }

    /// Reads an emulator's `host;port;user;password;database;ssl`, where the host `.` means a socket.
    pub fn from_setting(setting: &str) -> Result<Self, &'static str> {
        let parts = Vec::from_iter(setting.split(';'));
        let [host, port, user, password, database, ref rest @ ..] = parts[..] else {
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
            tls: match rest.first().map(|word| word.trim()) {
                Some("ssl") => Tls::Required,
                _ => Tls::Optional,
            },
            authority: None,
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

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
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
    fn jdbc_addresses_and_tls_options_are_read() {
        let text = "jdbc:mariadb://db:3307/world?user=a&password=p@ss&useUnicode=true&useTls=true";
        let address = parse(text).unwrap();
        assert_eq!(address.to_string(), "mysql://db:3307/world");
        assert_eq!((&*address.user, address.tls), ("a", Tls::Required));
        assert_eq!(address.password.as_deref(), Some("p@ss"));
        for (options, tls) in [
            ("ssl", Tls::Required),
            ("ssl-mode=DISABLED", Tls::Optional),
            ("ssl-ca=ca.pem&ssl", Tls::Signed),
            ("ssl-mode=VERIFY_IDENTITY&ssl-ca=ca.pem", Tls::SignedForHost),
        ] {
            assert_eq!(
                parse(&format!("mysql://a@db/w?{options}")).unwrap().tls,
                tls
            );
        }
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
