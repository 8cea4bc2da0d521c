//! The cache folder that all workspaces share: one file an entry, which is its bytes followed by a checksum.

use std::env;
use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use pannier_base::Fingerprint;
use walkdir::WalkDir;

use super::{from_hex, hex, seal, unseal};

const DEFAULT_LIMIT: u64 = 5 << 30;

/// How stale an entry's time of last use may be. Refreshing it on every read would double the system calls.
const USE_GRAIN: Duration = Duration::from_secs(3600);

/// A temporary file of this age belongs to a build that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);

pub struct Local {
    folder: PathBuf,
    limit: u64,
    written: AtomicU64,
}

/// A number of entries and their size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub entries: u64,
    pub bytes: u64,
}

impl Usage {
    fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let add = |sum: Self, entry: &Entry| Self { entries: sum.entries + 1, bytes: sum.bytes + entry.size };
        entries.into_iter().fold(Self::default(), add)
    }
}

struct Entry {
    path: PathBuf,
    size: u64,
    used: SystemTime,
    /// A temporary file has none.
    key: Option<Fingerprint>,
}

/// Reads a size such as `500M` or `2G`.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let shift = match text[digits.len()..].to_ascii_uppercase().trim_end_matches(['B', 'I']) {
        "" => Some(0),
        "K" => Some(10),
        "M" => Some(20),
        "G" => Some(30),
        "T" => Some(40),
        _ => None,
    };
    let size = digits.trim().parse::<u64>().ok().zip(shift).and_then(|(count, shift)| count.checked_mul(1 << shift));
    size.ok_or_else(|| format!("{text:?} is not a size such as 500M or 2G"))
}

impl Local {
    pub fn new(folder: PathBuf, limit: u64) -> Self {
        Self { folder, limit, written: AtomicU64::new(0) }
    }

    /// The cache that `PANNIER_CACHE_DIR` and `PANNIER_CACHE_SIZE` describe.
    pub fn from_environment() -> Result<Self, String> {
        let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let caches = || variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let folder = variable("PANNIER_CACHE_DIR").or_else(|| Some(caches()?.join("pannier")));
        let folder = folder.ok_or("There is no home folder to keep the cache in. Set PANNIER_CACHE_DIR.")?;
        let limit = match env::var("PANNIER_CACHE_SIZE") {
            Ok(text) => parse_size(&text).map_err(|error| format!("In PANNIER_CACHE_SIZE, {error}."))?,
            Err(_) => DEFAULT_LIMIT,
        };
        Ok(Self::new(folder, limit))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    fn entries_folder(&self) -> PathBuf {
        self.folder.join("entries")
    }

    fn path(&self, key: Fingerprint) -> PathBuf {
        let name = hex(key);
        self.folder.join(format!("entries/{}/{name}", &name[..1]))
    }

    pub fn contains(&self, key: Fingerprint) -> bool {
        self.path(key).exists()
    }

    pub fn get(&self, key: Fingerprint) -> Option<Vec<u8>> {
        let file = File::open(self.path(key)).ok()?;
        let (bytes, used) = read_checked(&file, key)?;
        if used.elapsed().is_ok_and(|age| age > USE_GRAIN) {
            let _ = file.set_modified(SystemTime::now());
        }
        Some(bytes)
    }

    pub fn put(&self, key: Fingerprint, bytes: &[u8]) {
        let path = self.path(key);
        let write = || {
            let name = format!("{}.", hex(key));
            let mut builder = tempfile::Builder::new();
            let shared = builder.prefix(&name).permissions(Permissions::from_mode(0o666));
            let mut file = shared.tempfile_in(path.parent().unwrap_or(&self.folder))?;
            file.write_all(bytes).and_then(|()| file.write_all(&seal(key, bytes)))?;
            Ok::<_, io::Error>(file.persist(&path)?)
        };
        if write().or_else(|_| fs::create_dir_all(path.parent().unwrap_or(&self.folder)).and_then(|()| write())).is_ok()
        {
            self.written.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        }
    }

    pub fn usage(&self) -> Usage {
        Usage::of(&self.entries())
    }

    /// Removes the entries that were used longest ago, until the rest fit in `size`. Gives what was removed.
    pub fn trim(&self, size: u64) -> Usage {
        let mut entries = self.entries();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        let mut total = 0;
        entries.retain(|entry| {
            total += entry.size;
            let is_abandoned = || entry.used.elapsed().is_ok_and(|age| age > ABANDONED);
            (if entry.key.is_some() { total > size } else { is_abandoned() }) && fs::remove_file(&entry.path).is_ok()
        });
        Usage::of(&entries)
    }

    /// Checks every entry, and removes those that are damaged. Gives what was sound, and what was not.
    pub fn verify(&self) -> (Usage, Usage) {
        let is_sound = |entry: &Entry| {
            entry.key.zip(File::open(&entry.path).ok()).and_then(|(key, file)| read_checked(&file, key)).is_some()
        };
        let (sound, damaged): (Vec<_>, Vec<_>) =
            self.entries().into_iter().filter(|entry| entry.key.is_some()).partition(is_sound);
        for entry in &damaged {
            let _ = fs::remove_file(&entry.path);
        }
        (Usage::of(&sound), Usage::of(&damaged))
    }

    /// Trims the cache each time builds have added a tenth of its limit, so that few builds pay for measuring it.
    /// Says whether it did.
    pub fn trim_if_due(&self) -> bool {
        let written = self.written.swap(0, Ordering::Relaxed);
        let is_due = written > 0 && self.tally(written).unwrap_or(false);
        is_due.then(|| self.trim(self.limit - self.limit / 10)).is_some()
    }

    /// Adds to the count of bytes written since the last trim, and says whether the next is due.
    fn tally(&self, written: u64) -> io::Result<bool> {
        use std::os::unix::fs::FileExt;
        let file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(self.folder.join("added"))?;
        file.lock()?;
        let mut count = [0; 8];
        file.read_at(&mut count, 0)?;
        let total = u64::from_le_bytes(count).saturating_add(written);
        let is_due = total > self.limit / 10;
        file.write_all_at(&if is_due { 0 } else { total }.to_le_bytes(), 0)?;
        Ok(is_due)
    }

    /// The files that this store made. Anything else in the folder is not ours to count or remove.
    fn entries(&self) -> Vec<Entry> {
        let describe = |found: walkdir::DirEntry| {
            let metadata = found.metadata().ok().filter(fs::Metadata::is_file)?;
            let key = from_hex(found.path().file_stem()?.to_str().filter(|stem| stem.len() == 32)?)?;
            let key = found.path().extension().is_none().then_some(key);
            Some(Entry { size: metadata.len(), used: metadata.modified().ok()?, key, path: found.into_path() })
        };
        WalkDir::new(self.entries_folder())
            .min_depth(2)
            .max_depth(2)
            .into_iter()
            .flatten()
            .filter_map(describe)
            .collect()
    }
}

fn read_checked(mut file: &File, key: Fingerprint) -> Option<(Vec<u8>, SystemTime)> {
    let metadata = file.metadata().ok()?;
    let mut bytes = vec![0; usize::try_from(metadata.len()).ok()?];
    file.read_exact(&mut bytes).ok()?;
    Some((unseal(key, bytes)?, metadata.modified().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u8) -> Fingerprint {
        Fingerprint::of(&number)
    }

    #[test]
    fn damage_is_a_miss_that_verify_removes() {
        let folder = tempfile::tempdir().unwrap();
        let store = Local::new(folder.path().join("cache"), DEFAULT_LIMIT);
        store.put(key(1), b"one");
        store.put(key(2), b"two");
        assert_eq!(store.get(key(2)).unwrap(), b"two");
        fs::copy(store.path(key(1)), store.path(key(2))).unwrap();
        assert_eq!(store.get(key(2)), None);
        assert_eq!(store.verify().1.entries, 1);
        assert_eq!(store.usage().entries, 1);
    }

    #[test]
    fn trimming_keeps_what_was_used_last() {
        let folder = tempfile::tempdir().unwrap();
        let store = Local::new(folder.path().to_owned(), 1500);
        for number in 1..=2 {
            store.put(key(number), &[0; 1000]);
            let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(number.into());
            File::open(store.path(key(number))).unwrap().set_modified(long_ago).unwrap();
        }
        assert!(store.get(key(1)).is_some());
        store.trim_if_due();
        assert!(store.get(key(1)).is_some() && store.get(key(2)).is_none());
    }

    #[test]
    fn sizes_have_binary_units() {
        assert_eq!(parse_size("2G"), Ok(2 << 30));
        assert_eq!(parse_size("10 MiB"), Ok(10 << 20));
        assert_eq!(parse_size("0"), Ok(0));
        assert!(parse_size("much").is_err());
    }
}
