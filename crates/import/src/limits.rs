//! What is refused as too large, beside the limits of [`phasescope_sql::limits`].

/// Bytes in one file, once unpacked.
pub const FILE_BYTES: u64 = 16 << 30;
/// How many times its packed size a file may unpack to, once it is past [`FREELY_UNPACKED_BYTES`].
/// Real dumps pack to about a tenth.
pub const UNPACKING_RATIO: u64 = 200;
pub const FREELY_UNPACKED_BYTES: u64 = 64 << 20;
/// Files in one archive.
pub const ARCHIVE_MEMBERS: usize = 200_000;
/// Memory for unpacking a `.7z`, `.xz` or `.tar`: for its dictionary, and again for its small files.
pub const SEVEN_ZIP_BYTES: u64 = 512 << 20;
/// Bytes in one row of a CSV file.
pub const CSV_ROW_BYTES: u64 = 16 << 20;
/// Memory for the rows of all tables.
pub const DATABASE_BYTES: u64 = 3 << 29;
/// Statements of one file that may fail before the rest of it is given up.
pub const FAILURES: u32 = 100_000;
/// Bytes in one C++ or Lua file, and in all of them. A core has 30 MiB in 1,500 files.
pub const CODE_FILE_BYTES: u64 = 4 << 20;
pub const CODE_BYTES: u64 = 256 << 20;
pub const CODE_FILES: usize = 20_000;
