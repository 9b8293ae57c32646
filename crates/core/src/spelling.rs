//! Values that files and messages hold as the text that a user would type.

/// Reads the type through its `FromStr`, so that a file takes every spelling that the console does.
macro_rules! deserialize_from_text {
    ($type:ty) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                let text = alloc::string::String::deserialize(source)?;
                text.trim().parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

pub(crate) use deserialize_from_text;
