//! The processors and systems that programs are built for.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Platform {
    X86_64Linux,
    Aarch64Linux,
}

impl Platform {
    pub const ALL: [Self; 2] = [Self::X86_64Linux, Self::Aarch64Linux];

    /// The one that pannier itself runs on.
    pub const HOST: Self = if cfg!(target_arch = "aarch64") { Self::Aarch64Linux } else { Self::X86_64Linux };

    /// Its name for Rust, and for our users.
    pub const fn triple(self) -> &'static str {
        match self {
            Self::X86_64Linux => "x86_64-unknown-linux-gnu",
            Self::Aarch64Linux => "aarch64-unknown-linux-gnu",
        }
    }

    /// The name of a tool such as `gcc` or `ar` that works for it, on the host.
    pub fn tool(self, name: &str) -> String {
        match name {
            _ if self == Self::HOST => name.to_owned(),
            "cc" => self.tool("gcc"),
            "c++" => self.tool("g++"),
            _ => format!("{}-{name}", self.gnu_triple()),
        }
    }

    /// Its name for GNU's tools.
    pub fn gnu_triple(self) -> String {
        self.triple().replace("-unknown", "")
    }
}

impl Default for Platform {
    fn default() -> Self {
        Self::HOST
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.triple())
    }
}

impl FromStr for Platform {
    type Err = String;

    fn from_str(triple: &str) -> Result<Self, String> {
        let unknown =
            || format!("pannier builds for {}, and not for {triple}", Self::ALL.map(Self::triple).join(" and "));
        Self::ALL.into_iter().find(|platform| platform.triple() == triple).ok_or_else(unknown)
    }
}
