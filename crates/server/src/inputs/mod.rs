//! What a SOURCE argument can name: files, a live database, or an emulator's configuration.

mod address;
mod config;
mod connection;
mod database;
mod yaml;

use std::path::{Path, PathBuf};

use phasescope_files::{OpenError, Source};

use self::address::Address;
pub(crate) use self::database::Database;

/// A source that cannot be opened. The message never holds a password.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error(transparent)]
    Disk(#[from] OpenError),
    #[error("a database address {0}; write it as mysql://USER:PASSWORD@HOST:PORT/DATABASE")]
    Address(&'static str),
    #[error("cannot use {path}: {reason}")]
    Config { path: String, reason: String },
    #[error("cannot read {name}: {reason}")]
    Database { name: String, reason: String },
}

/// Where the sources of one argument come from, so that they can be read again.
pub(crate) enum Origin {
    Disk(PathBuf),
    Database(Box<Database>),
}

/// The opened sources, in their order.
#[derive(Default)]
pub struct Inputs {
    pub(crate) opened: Vec<(Origin, Vec<Source>)>,
    /// What a configuration names that could not be used.
    pub warnings: Vec<String>,
}

impl Inputs {
    /// Lists files, and reads the tables of databases.
    pub fn open(arguments: &[PathBuf]) -> Result<Self, InputError> {
        let mut inputs = Self::default();
        for argument in arguments {
            match Address::parse(&argument.to_string_lossy()) {
                Some(address) => inputs.add_database(address?)?,
                None if config::is_config(argument) => inputs.add_config(argument)?,
                None => inputs.add_path(argument)?,
            }
        }
        Ok(inputs)
    }

    pub fn sources(&self) -> Vec<Source> {
        let sources = self.opened.iter().flat_map(|(_, sources)| sources);
        sources.cloned().collect()
    }

    fn add_path(&mut self, path: &Path) -> Result<(), InputError> {
        let sources = Source::open(path)?;
        self.opened.push((Origin::Disk(path.to_owned()), sources));
        Ok(())
    }

    fn add_database(&mut self, address: Address) -> Result<(), InputError> {
        let mut database = Box::new(Database::new(address));
        database.refresh()?;
        let sources = vec![database.source()];
        self.opened.push((Origin::Database(database), sources));
        Ok(())
    }

    fn add_config(&mut self, path: &Path) -> Result<(), InputError> {
        let config = config::read(path)?;
        if config.folders.is_empty() {
            self.warnings.push(format!(
                "{}: the dbc and maps folders that it names are not there; name them as sources",
                path.display()
            ));
        }
        for folder in &config.folders {
            self.add_path(folder)?;
        }
        self.add_database(config.world)?;
        if let Some(Err(error)) = config.hotfixes.map(|address| self.add_database(address)) {
            let warning = format!(
                "{error}; going on without hotfixes, so the client's tables are taken as they are"
            );
            self.warnings.push(warning);
        }
        // The world is of use without them, and a tester's account often may not read them.
        if let Some(Err(error)) = config.characters.map(|address| self.add_database(address)) {
            let warning = format!("{error}; going on without characters");
            self.warnings.push(warning);
        }
        Ok(())
    }
}
