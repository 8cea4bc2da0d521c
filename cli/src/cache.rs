//! `cache info`, `trim` and `verify`.

use clap::Subcommand;
use indicatif::HumanBytes;
use pannier::store::{Usage, parse_size};

use crate::{Exit, build, terminal};

#[derive(Subcommand)]
pub enum Cache {
    /// Print the cache's folder, size and limit
    Info,
    /// Remove the entries that were used longest ago
    Trim {
        /// What to keep, such as 500M [default: PANNIER_CACHE_SIZE, or 5G]
        #[arg(long, value_parser = parse_size)]
        size: Option<u64>,
    },
    /// Check every entry's checksum, and remove the damaged ones
    Verify,
}

fn describe(usage: Usage) -> String {
    format!("{} {} ({})", usage.entries, if usage.entries == 1 { "entry" } else { "entries" }, HumanBytes(usage.bytes))
}

impl Cache {
    pub fn run(self) -> Exit {
        let cache = build::cache()?;
        terminal::print(match self {
            Self::Info => {
                let (folder, limit) = (cache.folder().display(), HumanBytes(cache.limit()));
                format!("folder: {folder}\nholds:  {}\nlimit:  {limit}\n", describe(cache.usage()))
            }
            Self::Trim { size } => {
                pannier::packages::trim(cache.folder());
                let removed = cache.trim(size.unwrap_or(cache.limit()));
                format!("removed: {}\nkept:    {}\n", describe(removed), describe(cache.usage()))
            }
            Self::Verify => {
                let (sound, damaged) = cache.verify();
                format!("sound:   {}\nremoved: {}\n", describe(sound), describe(damaged))
            }
        })
    }
}
