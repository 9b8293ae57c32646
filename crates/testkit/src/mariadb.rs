//! A real MariaDB or MySQL of a test's own, on a socket in a temporary folder.

use std::env;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);

/// Stopped, and its folder removed, when dropped. `root` has no password and `sql_mode` is empty.
pub struct MariaDb {
    server: Option<Child>,
    folder: TempDir,
    options: Vec<String>,
    /// The server's program.
    daemon: PathBuf,
}

/// `None` is NULL.
pub type Rows = Vec<Vec<Option<String>>>;

pub struct Replayed {
    /// The line and message of each statement that failed.
    pub errors: Vec<(u32, String)>,
    /// What its queries gave, end to end.
    pub rows: Rows,
}

/// A program of MariaDB's. Debian keeps the server outside a user's `PATH`.
fn program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain([PathBuf::from("/usr/sbin")]);
    folders
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

impl MariaDb {
    /// `None` when MariaDB is not installed, which skips the test.
    pub fn start() -> Option<Self> {
        Self::start_with(&["--innodb-flush-log-at-trx-commit=0", "--debug-no-sync"])
    }

    /// With the server's own defaults, but for `options` such as `--port=…`.
    pub fn start_with(options: &[&str]) -> Option<Self> {
        let (Some(install), Some(daemon)) = (program("mariadb-install-db"), program("mariadbd"))
        else {
            crate::harness::skip("MariaDB is not installed");
            return None;
        };
        let plainly = [
            "--auth-root-authentication-method=normal",
            "--skip-test-db",
            "--debug-no-sync",
        ];
        Some(Self::install(&install, &plainly, daemon, options))
    }

    /// MySQL 8 instead, as `cargo xtask test` installs it. It has made itself a certificate.
    pub fn start_mysql(options: &[&str]) -> Option<Self> {
        let daemon = dirs::cache_dir()
            .unwrap_or_default()
            .join("phasescope/mysql/bin/mysqld");
        if !daemon.is_file() || program("mariadb").is_none() {
            crate::harness::skip("MySQL 8 or the mariadb client is not installed");
            return None;
        }
        let lean = [
            "--mysqlx=OFF",
            "--skip-log-bin",
            "--performance-schema=OFF",
            "--innodb-flush-method=nosync",
            "--innodb-doublewrite=OFF",
        ];
        let options = [&lean, options].concat();
        let plainly = [&lean[..], &["--initialize-insecure", "--user=root"]].concat();
        Some(Self::install(&daemon.clone(), &plainly, daemon, &options))
    }

    fn install(installer: &Path, arguments: &[&str], daemon: PathBuf, options: &[&str]) -> Self {
        let mut database = Self {
            server: None,
            folder: TempDir::new().expect("a temporary folder"),
            options: options.iter().map(|&option| option.to_owned()).collect(),
            daemon,
        };
        let mut command = database.server_command(installer);
        command.args(arguments);
        let output = command.output().expect("the installer runs");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        database.restart();
        database
    }

    fn server_command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .arg("--no-defaults")
            .arg("--innodb-log-file-size=32M");
        command.arg(format!(
            "--datadir={}",
            self.folder.path().join("data").display()
        ));
        command.arg(format!("--tmpdir={}", self.folder.path().display()));
        command
    }

    /// A file of the server's own, such as `ca.pem`.
    pub fn data_file(&self, name: &str) -> PathBuf {
        self.folder.path().join("data").join(name)
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.path().join("socket")
    }

    /// Starts the server again on the same data, and waits until it answers.
    pub fn restart(&mut self) {
        self.stop();
        let log = self.folder.path().join("log");
        let mut command = self.server_command(&self.daemon);
        command.arg(format!("--socket={}", self.socket().display()));
        // The server refuses to run as root unless told to, and ignores this for other users.
        command.args([
            "--user=root",
            "--bind-address=127.0.0.1",
            "--sql-mode=",
            "--character-set-server=utf8mb4",
        ]);
        if !self
            .options
            .iter()
            .any(|option| option.starts_with("--port"))
        {
            command.arg("--skip-networking");
        }
        command
            .args(&self.options)
            .stderr(File::create(&log).expect("a log file"));
        self.server = Some(command.spawn().expect("the server starts"));
        let started = Instant::now();
        while !self.client("mysql", &[], b"SELECT 1").status.success() {
            let has_ended = self
                .server
                .as_mut()
                .is_some_and(|server| matches!(server.try_wait(), Ok(Some(_))));
            let log = || std::fs::read_to_string(&log).unwrap_or_default();
            assert!(
                !has_ended && started.elapsed() < PATIENCE,
                "the database did not start:\n{}",
                log()
            );
            thread::sleep(Duration::from_millis(100));
        }
    }

    pub fn stop(&mut self) {
        if let Some(mut server) = self.server.take() {
            // It may have ended by itself.
            let _ = server.kill();
            let _ = server.wait();
        }
    }

    /// The `mariadb` client, connected to `database`.
    pub fn command(&self, database: &str) -> Command {
        let mut command =
            Command::new(program("mariadb").expect("the mariadb client is installed"));
        command.args([
            "--no-defaults",
            "--protocol=socket",
            "--user=root",
            "--default-character-set=utf8mb4",
        ]);
        command.arg(format!("--socket={}", self.socket().display()));
        command.args(["--batch", "--skip-column-names", database]);
        command
    }

    fn client(&self, database: &str, options: &[&str], sql: &[u8]) -> Output {
        let mut command = self.command(database);
        command
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut client = command.spawn().expect("the mariadb client starts");
        let mut input = client.stdin.take().expect("its input is piped");
        thread::scope(|scope| {
            // A client that stops early says why on its standard error.
            scope.spawn(move || input.write_all(sql));
            client.wait_with_output().expect("the mariadb client ends")
        })
    }

    /// Runs a file on one connection, carrying on after errors.
    pub fn replay(&self, database: &str, sql: &[u8]) -> Replayed {
        let output = self.client(database, &["--force"], sql);
        let error = |text: &str| {
            let (line, message) = text
                .strip_prefix("ERROR")?
                .split_once(" at line ")?
                .1
                .split_once(": ")?;
            Some((line.parse().ok()?, message.to_owned()))
        };
        let errors = String::from_utf8_lossy(&output.stderr)
            .lines()
            .filter_map(error)
            .collect();
        Replayed {
            errors,
            rows: rows(&output),
        }
    }

    /// The rows that `sql` gives. Panics if it fails.
    pub fn query(&self, database: &str, sql: &str) -> Rows {
        let output = self.client(database, &[], sql.as_bytes());
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        rows(&output)
    }

    /// How many `CHECKSUM TABLE` statements the server has run.
    pub fn checksums(&self) -> u64 {
        let rows = self.query("mysql", "SHOW GLOBAL STATUS LIKE 'Com_checksum'");
        let count = rows[0][1].as_ref().and_then(|count| count.parse().ok());
        count.expect("a counter is a number")
    }

    /// Drops `database` if it exists, and creates it empty.
    pub fn create(&self, database: &str) {
        self.query(
            "mysql",
            &format!("DROP DATABASE IF EXISTS `{database}`; CREATE DATABASE `{database}`"),
        );
    }
}

impl Drop for MariaDb {
    fn drop(&mut self) {
        self.stop();
    }
}

fn rows(output: &Output) -> Rows {
    let cell = |text: &str| {
        let unescape = |part: &str| {
            part.replace("\\n", "\n")
                .replace("\\t", "\t")
                .replace("\\0", "\0")
        };
        (text != "NULL").then(|| {
            text.split("\\\\")
                .map(unescape)
                .collect::<Vec<_>>()
                .join("\\")
        })
    };
    let text = String::from_utf8_lossy(&output.stdout);
    text.split_terminator('\n')
        .map(|row| row.split('\t').map(cell).collect())
        .collect()
}
