//! The cache: bytes filed under the hash of the inputs that produced them. It is only ever an aid, so damage is a
//! miss and a failed write is ignored.

pub mod archive;
mod local;

use std::collections::BTreeMap;

use pannier_syntax::Fingerprint;

pub use self::local::{Local, Usage, parse_size};

/// Entries of the cache, held in memory.
pub type Entries = BTreeMap<Fingerprint, Vec<u8>>;

/// The local cache, and behind it the compiled parts of `.pack` files. Those are never copied into the cache, which
/// other workspaces trust.
pub struct Store<'a> {
    pub local: &'a Local,
    pub packs: &'a [Entries],
}

impl Store<'_> {
    /// The entries under a key, nearest first. Each is fetched only when the one before it did not serve.
    pub fn get(&self, key: Fingerprint) -> impl Iterator<Item = Vec<u8>> {
        let local = std::iter::once_with(move || self.local.get(key)).flatten();
        local.chain(self.packs.iter().filter_map(move |pack| pack.get(&key).cloned()))
    }

    pub fn put(&self, key: Fingerprint, bytes: &[u8]) {
        self.local.put(key, bytes);
    }
}

pub(crate) fn hex(key: Fingerprint) -> String {
    format!("{:032x}", u128::from_be_bytes(key.0))
}

pub(crate) fn from_hex(text: &str) -> Option<Fingerprint> {
    u128::from_str_radix(text, 16).ok().map(|number| Fingerprint(number.to_be_bytes()))
}
