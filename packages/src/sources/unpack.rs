//! Unpacks tar and zip archives, within limits. An archive's kind is told from its first bytes.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use pannier_base::Diagnostic;
use tar::EntryType;

use super::Folder;
use crate::{Result, error, unreadable, unwritable};

const MAX_SIZE: u64 = 1 << 30;
const MAX_ENTRIES: u64 = 200_000;

const TAR_BLOCK: u64 = 512;

/// What the headers of a tar archive may add to its files.
const MAX_HEADERS: u64 = MAX_ENTRIES * 2048;

/// The memory that an xz stream may ask for, in KiB.
const MAX_DICTIONARY: u32 = 256 << 10;

fn damaged(cause: impl ToString) -> Diagnostic {
    error(format!("It is damaged, or is no tar or zip archive: {}.", cause.to_string()))
}

/// Unpacks an archive into an empty folder. Gives that or, if the archive holds just one folder, that one.
pub fn unpack(archive: &Path, into: &Path) -> Result<Folder> {
    let mut file = BufReader::new(File::open(archive).map_err(unreadable(archive))?);
    let mut unpacker = Unpacker { folder: Folder::new(into)?, size: 0, entries: 0 };
    match *file.fill_buf().map_err(unreadable(archive))? {
        [b'P', b'K', 3, 4, ..] => unpacker.zip(file),
        [0x1f, 0x8b, ..] => unpacker.tar(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', ..] => unpacker.tar(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            unpacker.tar(lzma_rust2::XzReader::new_mem_limit(file, true, MAX_DICTIONARY))
        }
        _ => unpacker.tar(file),
    }?;
    let top: Vec<_> = fs::read_dir(into).map_err(unreadable(into))?.flatten().take(2).collect();
    match &top[..] {
        [only] if only.file_type().is_ok_and(|sort| sort.is_dir()) => Folder::new(&only.path()),
        _ => Ok(unpacker.folder),
    }
}

/// Adds the entries of one plain tar archive to another.
pub fn append_tar(archive: &Path, more: &Path) -> Result<()> {
    let append = || {
        let (mut file, mut end) = (File::options().read(true).write(true).open(archive)?, 0);
        for entry in tar::Archive::new(&file).entries_with_seek()?.raw(true) {
            end = entry.map(|entry| entry.raw_file_position() + entry.size().next_multiple_of(TAR_BLOCK))?;
        }
        file.set_len(end).and_then(|()| file.seek(SeekFrom::End(0)))?;
        io::copy(&mut File::open(more)?, &mut file).map(drop)
    };
    append().map_err(unwritable(archive))
}

enum Entry<'a> {
    Folder,
    File {
        bytes: &'a mut dyn Read,
        size: u64,
        mode: u32,
    },
    SymbolicLink(PathBuf),
    /// Another name for an earlier entry.
    HardLink(PathBuf),
    /// Such as a device or a pipe.
    Other,
}

struct Unpacker {
    folder: Folder,
    size: u64,
    entries: u64,
}

impl Unpacker {
    fn tar(&mut self, stream: impl Read) -> Result<()> {
        for entry in tar::Archive::new(stream.take(MAX_SIZE + MAX_HEADERS)).entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let name = entry.path().map_err(damaged)?.into_owned();
            let link = entry.link_name().map_err(damaged)?.unwrap_or_default().into_owned();
            let (size, mode) = (entry.size(), entry.header().mode().unwrap_or(0));
            let found = match entry.header().entry_type() {
                EntryType::Directory => Entry::Folder,
                EntryType::Regular if name.as_os_str().as_encoded_bytes().ends_with(b"/") => Entry::Folder,
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    Entry::File { bytes: &mut entry, size, mode }
                }
                EntryType::Symlink => Entry::SymbolicLink(link),
                EntryType::Link => Entry::HardLink(link),
                EntryType::XGlobalHeader => continue,
                _ => Entry::Other,
            };
            self.add(&name, found)?;
        }
        Ok(())
    }

    fn zip(&mut self, file: BufReader<File>) -> Result<()> {
        let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index).map_err(damaged)?;
            let name = PathBuf::from(String::from_utf8_lossy(entry.name_raw()).into_owned());
            let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or(0));
            let found = match () {
                () if entry.is_dir() => Entry::Folder,
                () if entry.is_symlink() => {
                    Entry::SymbolicLink(io::read_to_string(entry.take(4096)).map_err(damaged)?.into())
                }
                () => Entry::File { bytes: &mut entry, size, mode },
            };
            self.add(&name, found)?;
        }
        Ok(())
    }

    fn count(&mut self, size: u64) -> Result<()> {
        self.size = self.size.saturating_add(size);
        if self.size > MAX_SIZE { Err(error(format!("It holds more than {} GiB.", MAX_SIZE >> 30))) } else { Ok(()) }
    }

    fn add(&mut self, name: &Path, entry: Entry) -> Result<()> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(error(format!("It has more than {MAX_ENTRIES} entries.")));
        }
        let place = self.folder.place(name)?;
        // macOS leaves these beside the real files.
        if name.starts_with("__MACOSX") || name.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"._")) {
            return Ok(());
        }
        match entry {
            Entry::Folder => fs::create_dir_all(place).map_err(unwritable(name)),
            Entry::File { bytes, size, mode } => {
                self.count(size)?;
                match self.folder.write(name, bytes.take(size + 1), mode & 0o100 != 0)? {
                    written if written == size => Ok(()),
                    _ => Err(damaged(format!("{} has the wrong size", name.display()))),
                }
            }
            Entry::SymbolicLink(text) => {
                std::os::unix::fs::symlink(text, self.folder.clear(name)?).map_err(unwritable(name))
            }
            Entry::HardLink(original) => {
                let (bytes, is_executable) = self.folder.read(&original)?;
                self.count(bytes.len() as u64)?;
                self.folder.write(name, &*bytes, is_executable).map(drop)
            }
            Entry::Other => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Unpacks entries, each a sort, a name, and a text or a link, beside a file `outside`. Gives the files, or the error.
    fn check(entries: &[(EntryType, &str, &str)]) -> String {
        let (scratch, mut builder) = (tempfile::tempdir().unwrap(), tar::Builder::new(Vec::new()));
        for &(sort, name, text) in entries {
            let (mut header, bytes) = (tar::Header::new_old(), if sort.is_file() { text } else { "" });
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_link_name_literal(if sort.is_file() { "" } else { text }).unwrap();
            header.set_entry_type(sort);
            header.set_size(if text == "huge" { MAX_SIZE + 1 } else { bytes.len() as u64 });
            header.set_cksum();
            builder.append(&header, bytes.as_bytes()).unwrap();
        }
        let [archive, outside, into] = ["archive", "outside", "into"].map(|name| scratch.path().join(name));
        fs::write(&archive, builder.into_inner().unwrap()).and_then(|()| fs::write(&outside, "mine")).unwrap();
        let folder = unpack(&archive, &into).and_then(|folder| folder.seal().map(|()| folder));
        assert_eq!((fs::read(outside).unwrap(), fs::read_dir(&scratch).unwrap().count()), (b"mine".into(), 3));
        folder.map_or_else(|error| error.message, |folder| format!("{:?}", folder.files()))
    }

    const FILE: EntryType = EntryType::Regular;

    #[test]
    fn a_single_folder_is_entered_and_links_inside_it_stay() {
        let entries = [(FILE, "p/a", "1"), (EntryType::Symlink, "p/b", "a"), (EntryType::Link, "p/c", "p/a")];
        assert_eq!(check(&entries), r#"["a", "b", "c"]"#);
    }

    #[test]
    fn nothing_is_written_outside() {
        assert_eq!(check(&[(FILE, "../outside", "x")]), "The path ../outside leads out of the package's folder.");
        let through = [(EntryType::Symlink, "up", ".."), (FILE, "up/outside", "x")];
        assert_eq!(check(&through), "The path up/outside passes through a symbolic link.");
        assert_eq!(check(&[(EntryType::Symlink, "a", "../outside"), (FILE, "a", "x")]), r#"["a"]"#);
    }

    #[test]
    fn nothing_is_read_outside() {
        assert_eq!(check(&[(EntryType::Symlink, "here", "."), (EntryType::Symlink, "a", "here/../outside")]), "[]");
        let copied = [(EntryType::Symlink, "a", "../outside"), (EntryType::Link, "b", "a")];
        assert_eq!(check(&copied), "a is not a file of the package.");
    }

    #[test]
    fn a_size_past_the_limit_is_refused_unread() {
        assert_eq!(check(&[(FILE, "a", "huge")]), "It holds more than 1 GiB.");
    }
}
