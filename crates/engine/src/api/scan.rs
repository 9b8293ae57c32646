//! What reading every client file whole has found.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScanReport {
    /// How many files were read without a fault.
    pub read: u64,
    /// The size of those files, unpacked.
    pub bytes: u64,
    /// How many files are of a kind that Phasescope has no use for, such as sounds.
    pub skipped: u64,
    /// Files and archives whose own bytes are bad, or of a version that is not read.
    pub failed: Vec<ScanFailure>,
    pub warnings: Vec<ScanWarning>,
    /// The game versions that the sources belong to, such as `4.3.4 (build 15595, enUS)`.
    pub clients: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScanFailure {
    pub path: String,
    pub error: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScanWarning {
    pub path: String,
    pub message: String,
    /// If it is about files that no source has, all their in-game paths.
    pub missing: Vec<String>,
}
