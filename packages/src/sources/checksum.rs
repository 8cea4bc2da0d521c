//! The hashes that opam files, manifests and the lock file promise for a download.

use std::fs::File;
use std::path::Path;
use std::str::FromStr;
use std::{fmt, io};

use pannier_base::Diagnostic;
use serde::{Deserialize, Serialize};
use sha2::Digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Md5,
    Sha256,
    Sha512,
    Blake3,
}

/// Each with its name and its number of digits.
const ALGORITHMS: [(Algorithm, &str, usize); 4] = [
    (Algorithm::Md5, "md5", 32),
    (Algorithm::Sha256, "sha256", 64),
    (Algorithm::Sha512, "sha512", 128),
    (Algorithm::Blake3, "blake3", 64),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Checksum {
    pub algorithm: Algorithm,
    digits: String,
}

impl Checksum {
    pub fn of(algorithm: Algorithm, path: &Path) -> io::Result<Self> {
        fn digest<Hasher: Digest + io::Write>(mut file: File) -> io::Result<String> {
            let mut hasher = Hasher::new();
            io::copy(&mut file, &mut hasher)?;
            Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
        }
        let file = File::open(path)?;
        let digits = match algorithm {
            Algorithm::Md5 => digest::<md5::Md5>(file)?,
            Algorithm::Sha256 => digest::<sha2::Sha256>(file)?,
            Algorithm::Sha512 => digest::<sha2::Sha512>(file)?,
            Algorithm::Blake3 => blake3::Hasher::new().update_reader(file)?.finalize().to_string(),
        };
        Ok(Self { algorithm, digits })
    }

    pub fn is_strong(&self) -> bool {
        self.algorithm != Algorithm::Md5
    }

    fn name(&self) -> &'static str {
        ALGORITHMS[self.algorithm as usize].1
    }

    /// The name of the file in a folder of downloads.
    pub fn file_name(&self) -> String {
        format!("{}-{}", self.name(), self.digits)
    }

    /// Where one of opam's mirrors has the file.
    pub fn at_mirror(&self, mirror: &str) -> String {
        format!("{}/{}/{}/{}", mirror.trim_end_matches('/'), self.name(), &self.digits[..2], self.digits)
    }
}

impl FromStr for Checksum {
    type Err = Diagnostic;

    /// With no name it is MD5, as in old opam files.
    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let (name, digits) = text.split_once('=').unwrap_or(("md5", text));
        let found = ALGORITHMS.iter().find(|it| it.1 == name && it.2 == digits.len());
        match found.filter(|_| digits.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            Some(&(algorithm, ..)) => Ok(Self { algorithm, digits: digits.to_ascii_lowercase() }),
            None => Err(crate::error(format!("{text:?} is not a checksum."))),
        }
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name(), self.digits)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Written(String);

impl From<Checksum> for Written {
    fn from(checksum: Checksum) -> Self {
        Self(checksum.to_string())
    }
}

impl TryFrom<Written> for Checksum {
    type Error = String;

    fn try_from(Written(text): Written) -> Result<Self, String> {
        text.parse().map_err(|error: Diagnostic| error.message)
    }
}
