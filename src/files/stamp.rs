//! The metadata that changes whenever a file does.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    modified: i64,
    pub(super) changed: i64,
    size: u64,
    inode: u64,
}

const SECOND: i64 = 1_000_000_000;

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::from)
    }

    pub fn is_older_than(self, other: Self) -> bool {
        self.changed < other.changed
    }

    /// Whether the last write was before `time`, and any later one is sure to give another stamp. File times move in
    /// ticks: of some milliseconds, or of up to two seconds where they have no fraction.
    pub(super) fn is_settled(self, time: SystemTime) -> bool {
        let tick = if self.changed % SECOND == 0 { 2 * SECOND } else { SECOND / 50 };
        time.duration_since(UNIX_EPOCH)
            .is_ok_and(|time| i128::from(self.changed) + i128::from(tick) < time.as_nanos() as i128)
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        Self {
            modified: metadata.mtime().wrapping_mul(SECOND).wrapping_add(metadata.mtime_nsec()),
            changed: metadata.ctime().wrapping_mul(SECOND).wrapping_add(metadata.ctime_nsec()),
            size: metadata.size(),
            inode: metadata.ino(),
        }
    }
}
