//! The OCaml sources that are part of the binary.

/// Keeps their paths apart from any workspace's.
pub const PREFIX: &str = "<stdlib>/";

/// Each file's path after the prefix, and its text.
pub static SOURCES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

pub fn text(path: &str) -> Option<&'static [u8]> {
    let path = path.strip_prefix(PREFIX)?;
    SOURCES.iter().find(|(name, _)| *name == path).map(|&(_, bytes)| bytes)
}
