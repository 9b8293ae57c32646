//! The TOML files that users keep: scenarios and lint baselines.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use crate::api::Failure;

/// The largest that is read. A session of the most commands there can be is under a megabyte.
pub const MAX_STORED_BYTES: usize = 4 << 20;

/// The text of one, which turns offsets into lines.
#[derive(Default)]
pub(crate) struct Stored {
    name: String,
    text: String,
    /// The offset of each line feed.
    feeds: Vec<usize>,
}

impl Stored {
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        if bytes.len() > MAX_STORED_BYTES {
            return Err(Failure::new(format!(
                "{name}: it is over the limit of {} MiB",
                MAX_STORED_BYTES >> 20
            )));
        }
        // `decode` follows a byte order mark, which Notepad and PowerShell write.
        let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
        let feeds = text.match_indices('\n').map(|(at, _)| at).collect();
        Ok(Self {
            name: name.to_owned(),
            text,
            feeds,
        })
    }

    /// Reads a file of any version up to `newest`.
    pub fn parse<File: DeserializeOwned>(&self, newest: u32) -> Result<File, Failure> {
        #[derive(Deserialize)]
        struct Stamp {
            version: Option<u32>,
        }
        let name = &self.name;
        let failure = |error: toml::de::Error| {
            let line = self.line(error.span().map_or(0, |span| span.start));
            Failure::new(format!("{name}:{line}: {}", error.message().trim()))
        };
        match toml::from_str::<Stamp>(&self.text)
            .map_err(failure)?
            .version
        {
            None | Some(0) => Err(Failure::new(format!(
                "{name}:1: it must start with `version = {newest}`"
            ))),
            Some(version) if version > newest => Err(Failure::new(format!(
                "{name}:1: it is of version {version}, and this release reads up to {newest}"
            ))),
            Some(_) => toml::from_str(&self.text).map_err(failure),
        }
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.feeds.partition_point(|&feed| feed < offset) as u32 + 1
    }
}

/// A name in any letter case, as the command line takes it.
pub(crate) fn by_name<'de, Source, Name>(source: Source) -> Result<Name, Source::Error>
where
    Source: Deserializer<'de>,
    Name: FromStr<Err: Display>,
{
    let name = String::deserialize(source)?;
    name.trim().parse().map_err(Error::custom)
}
