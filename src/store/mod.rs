//! The cache: bytes filed under the hash of the inputs that produced them. It is only ever an aid, so damage is a
//! miss and a failed write is ignored.

mod local;
pub mod remote;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use pannier_base::Fingerprint;

pub use self::local::{Local, Usage, parse_size};
use self::remote::Remote;

/// Entries of the cache, held in memory.
pub type Entries = BTreeMap<Fingerprint, Vec<u8>>;

/// The local cache, then the compiled parts of `.pack` files, then the remote cache. A pack's entries are never copied
/// into a cache, which other workspaces trust.
pub struct Store {
    pub local: Arc<Local>,
    /// Known once the workspace has been read.
    pub packs: OnceLock<Arc<Vec<Entries>>>,
    pub remote: Option<Remote>,
    /// Whether the remote cache may lack what the workspace's last build already had.
    pub is_remote_new: bool,
}

/// How far to look for an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Makes no request of the remote cache.
    AtHand,
    Anywhere,
}

impl Store {
    fn packs(&self) -> impl Iterator<Item = &Entries> {
        self.packs.get().into_iter().flat_map(|packs| packs.iter())
    }

    /// Sees that the remote cache gets an entry that this build had no need to read.
    pub fn back_up(&self, key: Fingerprint) {
        self.remote.iter().filter(|_| self.is_remote_new).for_each(|remote| remote.offer(key));
    }

    /// The entries under a key, nearest first. Each is fetched only when the one before it did not serve.
    pub fn get(&self, key: Fingerprint, reach: Reach) -> impl Iterator<Item = Vec<u8>> {
        let local = std::iter::once_with(move || self.local.get(key)).flatten();
        let local = local.inspect(move |_| self.remote.iter().for_each(|remote| remote.offer(key)));
        let remote = self.remote.iter().filter_map(move |remote| {
            let bytes = if reach == Reach::Anywhere { remote.get(key) } else { remote.fetched(key) }?;
            self.local.put(key, &bytes);
            Some(bytes)
        });
        local.chain(self.packs().filter_map(move |pack| pack.get(&key).cloned())).chain(remote)
    }

    /// Brings those of these entries that are not at hand from the remote cache, all at once.
    pub fn fetch(&self, keys: impl Iterator<Item = Fingerprint>) {
        if let Some(remote) = &self.remote {
            let is_missing = |&key: &Fingerprint| !self.local.contains(key) && !self.is_packed(key);
            remote.fetch(&keys.filter(is_missing).collect::<Vec<_>>());
        }
    }

    pub fn is_packed(&self, key: Fingerprint) -> bool {
        self.packs().any(|pack| pack.contains_key(&key))
    }

    pub fn put(&self, key: Fingerprint, bytes: &[u8]) {
        self.local.put(key, bytes);
        if let Some(remote) = &self.remote {
            remote.put(key, bytes);
        }
    }
}

/// The checksum that follows an entry's bytes wherever they are stored. It covers the key too, so that an entry under
/// the wrong name is damage.
fn seal(key: Fingerprint, bytes: &[u8]) -> [u8; 32] {
    blake3::Hasher::new().update(bytes).update(&key.0).finalize().into()
}

fn unseal(key: Fingerprint, mut sealed: Vec<u8>) -> Option<Vec<u8>> {
    let (bytes, sum) = sealed.split_last_chunk::<32>()?;
    let length = (seal(key, bytes) == *sum).then_some(bytes.len())?;
    sealed.truncate(length);
    Some(sealed)
}

pub(crate) fn hex(key: Fingerprint) -> String {
    format!("{:032x}", u128::from_be_bytes(key.0))
}

pub(crate) fn from_hex(text: &str) -> Option<Fingerprint> {
    u128::from_str_radix(text, 16).ok().map(|number| Fingerprint(number.to_be_bytes()))
}
