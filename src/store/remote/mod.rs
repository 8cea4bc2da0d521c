//! A cache on another machine. The first failure turns it off for the rest of the build, and costs one warning.

mod client;
mod execution;
mod settings;

use std::sync::{Mutex, OnceLock};

use pannier_base::Fingerprint;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use self::client::{Client, Failure};
pub use self::execution::{Execution, Node};
pub use self::settings::Settings;
use super::{Local, seal, unseal};
use crate::exec::Ended;
use crate::locked;

/// Entries are sent, while the build goes on, each time this many bytes have gathered.
const UPLOAD_BYTES: usize = 2 << 20;

pub struct Remote {
    settings: Settings,
    /// Made on first use, since a build may need nothing.
    connection: OnceLock<Option<(Runtime, Client)>>,
    failure: OnceLock<Failure>,
    /// The answer for each key that has been asked.
    answers: Mutex<FxHashMap<Fingerprint, Option<Vec<u8>>>>,
    outbox: Mutex<Outbox>,
}

#[derive(Default)]
struct Outbox {
    entries: Vec<(Fingerprint, Vec<u8>)>,
    bytes: usize,
    /// Entries of the local cache that the build has used, and those that are being sent anyway.
    offered: FxHashSet<Fingerprint>,
    sent: FxHashSet<Fingerprint>,
    sending: Vec<JoinHandle<Result<(), Failure>>>,
}

impl Remote {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            connection: OnceLock::new(),
            failure: OnceLock::new(),
            answers: Mutex::default(),
            outbox: Mutex::default(),
        }
    }

    fn connection(&self) -> Option<&(Runtime, Client)> {
        let connect = || {
            let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
            let client = runtime.block_on(Client::connect(&self.settings))?;
            Ok((runtime, client))
        };
        self.connection.get_or_init(|| self.succeeded(connect())).as_ref().filter(|_| self.failure.get().is_none())
    }

    fn succeeded<T>(&self, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|failure| self.failure.set(failure)).ok()
    }

    /// Asks for all these entries at once, so that [`Self::get`] has them at hand.
    pub fn fetch(&self, keys: &[Fingerprint]) {
        let mut keys = keys.to_vec();
        keys.retain(|key| !locked(&self.answers).contains_key(key));
        let Some((runtime, client)) = (!keys.is_empty()).then(|| self.connection()).flatten() else { return };
        let open = |(key, sealed): (Fingerprint, Option<Vec<u8>>)| match sealed.map(|sealed| unseal(key, sealed)) {
            Some(None) => Err(Failure::from("it gave an entry that belongs to another key")),
            bytes => Ok((key, bytes.flatten())),
        };
        let found = runtime.block_on(client.download(&keys));
        let answers: Result<Vec<_>, _> = found.and_then(|found| keys.into_iter().zip(found).map(open).collect());
        locked(&self.answers).extend(self.succeeded(answers).unwrap_or_default());
    }

    pub fn get(&self, key: Fingerprint) -> Option<Vec<u8>> {
        self.fetch(&[key]);
        self.fetched(key)
    }

    /// An entry that has already arrived.
    pub fn fetched(&self, key: Fingerprint) -> Option<Vec<u8>> {
        locked(&self.answers).get(&key).cloned().flatten()
    }

    pub fn put(&self, key: Fingerprint, bytes: &[u8]) {
        if self.settings.is_read_only || self.connection().is_none() {
            return;
        }
        let sealed = [bytes, &seal(key, bytes)].concat();
        let mut outbox = locked(&self.outbox);
        outbox.bytes += sealed.len();
        outbox.sent.insert(key);
        outbox.entries.push((key, sealed));
        if outbox.bytes >= UPLOAD_BYTES {
            self.send(&mut outbox);
        }
    }

    /// Has an entry of the local cache uploaded at the end of the build, if the server lacks it.
    pub fn offer(&self, key: Fingerprint) {
        locked(&self.outbox).offered.extend((!self.settings.is_read_only).then_some(key));
    }

    fn put_offered(&self, local: &Local) {
        let outbox = locked(&self.outbox);
        let keys: Vec<_> =
            outbox.offered.difference(&outbox.sent).copied().filter(|&it| self.fetched(it).is_none()).collect();
        drop(outbox);
        let Some((runtime, client)) = (!keys.is_empty()).then(|| self.connection()).flatten() else { return };
        let found = self.succeeded(runtime.block_on(client.look_up_all(&keys))).unwrap_or_default();
        for (key, _) in keys.into_iter().zip(found).filter(|(_, found)| found.is_none()) {
            local.get(key).inspect(|bytes| self.put(key, bytes));
        }
    }

    /// The properties of the platform, if the server is to run actions.
    pub fn platform(&self) -> Option<&[(String, String)]> {
        self.settings.platform.as_deref()
    }

    /// Gives nothing if the server has failed.
    pub fn execute(&self, execution: Execution) -> Option<Ended> {
        let (runtime, client) = self.connection()?;
        self.succeeded(runtime.block_on(client.execute(execution, self.platform()?)))
    }

    fn send(&self, outbox: &mut Outbox) {
        let entries = std::mem::take(&mut outbox.entries);
        outbox.bytes = 0;
        if let Some((runtime, client)) = (!entries.is_empty()).then(|| self.connection()).flatten() {
            outbox.sending.push(runtime.spawn(client.clone().upload(entries)));
        }
    }

    /// Waits for the uploads. Gives the warning, if anything has failed.
    pub fn finish(self, local: &Local) -> Option<String> {
        self.put_offered(local);
        let mut outbox = std::mem::take(&mut *locked(&self.outbox));
        self.send(&mut outbox);
        for upload in outbox.sending {
            if let Some((runtime, _)) = self.connection() {
                self.succeeded(runtime.block_on(upload).map_err(Failure::from).flatten());
            }
        }
        if let Some((runtime, _)) = self.connection.into_inner().flatten() {
            // A name look-up that hangs must not hold up the exit.
            runtime.shutdown_background();
        }
        self.failure.into_inner().map(|failure| self.settings.describe(&*failure))
    }
}
