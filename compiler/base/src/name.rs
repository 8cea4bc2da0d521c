//! Interned strings.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};
use std::{fmt, ptr};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A string that lasts as long as the process, and is compared and hashed in one step. It orders and serialises by its
/// text.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

struct Entry {
    hash: u64,
    text: &'static str,
}

/// Threads seldom want the same one. All start empty, since a build with nothing to do is mostly the start of a process.
static SHARDS: [Shard; 64] = [const { Shard(Mutex::new(HashTable::new())) }; 64];

#[repr(align(64))]
struct Shard(Mutex<HashTable<Name>>);

static EMPTY: Entry = Entry { hash: 0, text: "" };

impl Name {
    #[inline]
    pub fn as_str(&self) -> &'static str {
        self.0.text
    }

    fn intern(text: &str) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let hash = FxBuildHasher.hash_one(text);
        // A table uses the lowest bits and the highest.
        let Shard(table) = &SHARDS[(hash >> 32) as usize % SHARDS.len()];
        let mut table = table.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = table.entry(hash, |name| name.0.text == text, |name| name.0.hash);
        *entry.or_insert_with(|| Self(Box::leak(Box::new(Entry { hash, text: Box::leak(text.into()) })))).get()
    }
}

impl<Text: AsRef<str> + ?Sized> From<&Text> for Name {
    fn from(text: &Text) -> Self {
        Self::intern(text.as_ref())
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::intern(&text)
    }
}

impl Default for Name {
    #[inline]
    fn default() -> Self {
        Self(&EMPTY)
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.0.text
    }
}

impl AsRef<str> for Name {
    #[inline]
    fn as_ref(&self) -> &str {
        self.0.text
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<str> for Name {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.0.text == other
    }
}

impl PartialEq<&str> for Name {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.0.text == *other
    }
}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.0.text.cmp(other.0.text) }
    }
}

impl PartialOrd for Name {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.text.fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;
        impl de::Visitor<'_> for Text {
            type Value = Name;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E>(self, text: &str) -> Result<Name, E> {
                Ok(text.into())
            }
        }
        deserializer.deserialize_str(Text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_agree_on_each_name() {
        let intern = || (0..2000).map(|number| Name::from(number.to_string())).collect::<Vec<_>>();
        let (theirs, ours) = (std::thread::spawn(intern), intern());
        assert_eq!(theirs.join().unwrap(), ours);
        assert!(ours[1] != ours[10] && ours[10] < ours[2] && ours[10] == "10");
        assert_eq!(Name::from(""), Name::default());
    }
}
