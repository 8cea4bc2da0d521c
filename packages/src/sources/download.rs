//! Downloaded files, kept under their checksums. Each is checked whenever it is handed out.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::{Algorithm, Archive, Checksum, Client, http, local_path, public};
use crate::{Result, error, unreadable, unwritable};

/// Hears the address of each file that is about to be downloaded.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

pub struct Downloads {
    pub client: Client,
    pub folder: PathBuf,
    /// A workspace's own copies, which are looked at first.
    pub vendored: PathBuf,
}

/// The first of these checksums that a file does not have, as the file has it.
fn mismatch(path: &Path, checksums: &[Checksum]) -> Result<Option<(Checksum, Checksum)>> {
    for promised in checksums {
        let found = Checksum::of(promised.algorithm, path).map_err(unreadable(path))?;
        if found != *promised {
            return Ok(Some((promised.clone(), found)));
        }
    }
    Ok(None)
}

impl Downloads {
    /// The file that has these checksums, if it is here and one of them is strong.
    pub fn find(&self, checksums: &[Checksum]) -> Option<PathBuf> {
        let name = checksums.iter().find(|checksum| checksum.is_strong())?.file_name();
        let is_sound = |path: &PathBuf| path.is_file() && mismatch(path, checksums).is_ok_and(|found| found.is_none());
        [&self.vendored, &self.folder].into_iter().map(|folder| folder.join(&name)).find(is_sound)
    }

    /// A name for a file on its way here.
    pub fn scratch(&self) -> Result<TempPath> {
        let create = fs::create_dir_all(&self.folder).and_then(|()| NamedTempFile::new_in(&self.folder));
        Ok(create.map_err(unwritable(&self.folder))?.into_temp_path())
    }

    /// Takes in a file that has these checksums. Gives its place, and strong checksums of it.
    pub fn keep(&self, file: TempPath, checksums: &[Checksum]) -> Result<(PathBuf, Vec<Checksum>), String> {
        if let Some((promised, found)) = mismatch(&file, checksums).map_err(|error| error.message)? {
            return Err(format!("its checksum is {found}, and not the promised {promised}"));
        }
        let mut strong: Vec<_> = checksums.iter().filter(|checksum| checksum.is_strong()).cloned().collect();
        if strong.is_empty() {
            strong.push(Checksum::of(Algorithm::Sha256, &file).map_err(|cause| cause.to_string())?);
        }
        let path = self.folder.join(strong[0].file_name());
        file.persist(&path).map_err(|cause| format!("it cannot be saved as {}: {}", path.display(), cause.error))?;
        Ok((path, strong))
    }

    /// The file of an archive, and strong checksums of it. `mirrors` keep files under their checksums.
    pub fn get(&self, archive: &Archive, mirrors: &[String], progress: Progress) -> Result<(PathBuf, Vec<Checksum>)> {
        if let Some(path) = self.find(&archive.checksums) {
            return Ok((path, archive.checksums.iter().filter(|checksum| checksum.is_strong()).cloned().collect()));
        }
        let copies = mirrors.iter().filter_map(|mirror| Some(archive.checksums.first()?.at_mirror(mirror)));
        let mut faults = Vec::new();
        for address in [&archive.url].into_iter().chain(&archive.mirrors).cloned().chain(copies) {
            let file = self.scratch()?;
            match self.transfer(&address, &file, progress).and_then(|()| self.keep(file, &archive.checksums)) {
                Ok(kept) => return Ok(kept),
                Err(why) => faults.push(format!("Cannot use {}: {why}.", public(&address))),
            }
        }
        Err(faults.drain(1..).collect::<Vec<_>>().into_iter().fold(error(faults.concat()), |it, fault| it.note(fault)))
    }

    fn transfer(&self, address: &str, to: &Path, progress: Progress) -> Result<(), String> {
        let Some(path) = local_path(address) else {
            progress(&public(address));
            return self.client.get(address, None, to).map(drop);
        };
        // Reading a pipe or a device may never end.
        match fs::metadata(path).map_err(|cause| cause.to_string())? {
            found if found.is_file() => {
                File::open(path).and_then(|file| http::save(file, found.len(), to)).map_err(|cause| cause.to_string())
            }
            _ => Err("it is not a file".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// A server that gives these answers in turn, each a status and a body, and then goes away.
    fn serve(answers: &'static [(u32, &str)]) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for ((status, body), stream) in answers.iter().zip(listener.incoming()) {
                let mut stream = stream.unwrap();
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).count();
                let length = body.len();
                write!(stream, "HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}")
                    .unwrap();
            }
        });
        address
    }

    fn downloads(folder: &Path, is_offline: bool) -> Downloads {
        Downloads { client: Client::new(is_offline), folder: folder.join("downloads"), vendored: folder.join("vendor") }
    }

    /// An archive that holds `abc`.
    fn archive(url: String) -> Archive {
        Archive { url, checksums: vec!["md5=900150983cd24fb0d6963f7d28e17f72".parse().unwrap()], mirrors: Vec::new() }
    }

    #[test]
    fn a_passing_fault_is_tried_again_and_a_wrong_file_gives_way_to_a_mirror() {
        let (folder, mirror) = (tempfile::tempdir().unwrap(), serve(&[(200, "abc")]));
        let wanted = archive(serve(&[(503, ""), (200, "abd")]));
        let (path, checksums) = downloads(folder.path(), false).get(&wanted, &[mirror], &|_| ()).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"abc");
        assert!(checksums[0].to_string().starts_with("sha256=ba7816bf"));
        assert_eq!(fs::read_dir(folder.path().join("downloads")).unwrap().count(), 1);

        let (offline, locked) = (downloads(folder.path(), true), Archive { checksums, ..wanted });
        assert!(offline.get(&locked, &[], &|_| ()).is_ok());
        fs::write(path, "damaged").unwrap();
        assert!(offline.get(&locked, &[], &|_| ()).unwrap_err().message.ends_with("pannier is offline."));
    }

    #[test]
    fn a_missing_file_is_asked_for_once() {
        let (folder, wanted) = (tempfile::tempdir().unwrap(), archive(serve(&[(404, ""), (200, "abc")])));
        let error = downloads(folder.path(), false).get(&wanted, &[], &|_| ()).unwrap_err();
        assert_eq!(error.message, format!("Cannot use {}: the server answered 404.", wanted.url));
    }
}
