//! Entries over Bazel's Remote Execution API.
//!
//! An entry is the one output of an action whose salt is the entry's key. Digests are SHA-256, which every server takes.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bazel_remote_apis::build::bazel::remote::execution::v2 as api;
use bazel_remote_apis::google::bytestream::byte_stream_client::ByteStreamClient;
use bazel_remote_apis::google::bytestream::{ReadRequest, WriteRequest};
use bazel_remote_apis::google::rpc;
use pannier_base::Fingerprint;
use prost::Message;
use sha2::{Digest as _, Sha256};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tonic::metadata::{AsciiMetadataKey, AsciiMetadataValue};
use tonic::transport::{Channel, ClientTlsConfig};
use tonic::{Code, Request, Status};

use self::api::action_cache_client::ActionCacheClient;
use self::api::capabilities_client::CapabilitiesClient;
use self::api::content_addressable_storage_client::ContentAddressableStorageClient as StorageClient;
use super::Settings;

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

const OUTPUT: &str = "entry";

/// What a batch holds if the server names no limit. Some such servers refuse messages of 2 MiB.
const USUAL_BATCH_BYTES: i64 = 1 << 20;

/// gRPC's usual limit on a message, less room for the rest of a batch.
const LARGEST_BATCH_BYTES: i64 = (4 << 20) - (64 << 10);

/// The codes after which the same call may well succeed, and how long to wait before each new attempt.
const TRANSIENT: [Code; 4] = [Code::Unavailable, Code::ResourceExhausted, Code::Aborted, Code::Internal];
const PAUSES: [Duration; 3] = [Duration::from_millis(20), Duration::from_millis(100), Duration::from_millis(400)];

/// More than a digest and a status take in a batch.
const BLOB_OVERHEAD: i64 = 256;

const CHUNK_BYTES: usize = (1 << 20) - (16 << 10);

/// How many digests one question about the server's blobs holds.
const DIGESTS_A_QUESTION: usize = 4096;

/// No entry is nearly this large, so a server that offers one is wrong.
const LARGEST_ENTRY: i64 = 1 << 30;

const REQUESTS_IN_FLIGHT: usize = 64;
const TRANSFERS_IN_FLIGHT: usize = 4;

#[derive(Clone)]
pub struct Client {
    pub(super) channel: Channel,
    pub(super) instance: String,
    headers: Vec<(AsciiMetadataKey, AsciiMetadataValue)>,
    timeout: Duration,
    batch_bytes: i64,
}

pub(super) fn digest(bytes: &[u8]) -> api::Digest {
    api::Digest { hash: format!("{:x}", Sha256::digest(bytes)), size_bytes: bytes.len() as i64 }
}

fn command() -> Vec<u8> {
    api::Command { arguments: vec!["pannier".to_owned()], output_paths: vec![OUTPUT.to_owned()], ..Default::default() }
        .encode_to_vec()
}

fn action(key: Fingerprint) -> Vec<u8> {
    let (command_digest, input_root_digest) = (Some(digest(&command())), Some(digest(b"")));
    api::Action { command_digest, input_root_digest, salt: key.0.to_vec(), ..Default::default() }.encode_to_vec()
}

/// Runs the futures, at most `limit` at a time, and gives their results in order.
async fn concurrently<T: Send + 'static>(
    limit: usize,
    futures: Vec<impl Future<Output = Result<T, Failure>> + Send + 'static>,
) -> Result<Vec<T>, Failure> {
    let (mut waiting, mut running, mut results) = (futures.into_iter().enumerate(), JoinSet::new(), BTreeMap::new());
    loop {
        for (index, future) in waiting.by_ref().take(limit - running.len()) {
            running.spawn(async move { future.await.map(|result| (index, result)) });
        }
        let Some(finished) = running.join_next().await else { return Ok(results.into_values().collect()) };
        results.extend([finished??]);
    }
}

/// What a call gave, or nothing if the server has no such thing.
fn if_found<T>(result: Result<T, Status>) -> Result<Option<T>, Failure> {
    match result {
        Err(status) if status.code() == Code::NotFound => Ok(None),
        result => Ok(Some(result?)),
    }
}

/// A status that stands inside a message, as that of one blob of a batch does.
pub(super) fn status_of(status: Option<rpc::Status>) -> Result<(), Status> {
    status
        .filter(|status| status.code != 0)
        .map_or(Ok(()), |status| Err(Status::new(status.code.into(), status.message)))
}

impl Client {
    pub async fn connect(settings: &Settings) -> Result<Self, Failure> {
        let mut endpoint = Channel::builder(settings.address.clone());
        if settings.address.scheme_str() == Some("https") {
            let usual = ClientTlsConfig::new().with_native_roots();
            endpoint = endpoint.tls_config(settings.identity.iter().cloned().fold(usual, ClientTlsConfig::identity))?;
        }
        let mut client = Self {
            channel: endpoint.connect_lazy(),
            instance: settings.instance.clone(),
            headers: settings.headers.clone(),
            timeout: settings.timeout,
            batch_bytes: USUAL_BATCH_BYTES,
        };
        let request = api::GetCapabilitiesRequest { instance_name: client.instance.clone() };
        let answer = client.call(request, |channel, request| async {
            CapabilitiesClient::new(channel).get_capabilities(request).await
        });
        let limit = match answer.await {
            Err(status) if status.code() == Code::Unimplemented => None,
            answer => answer?.cache_capabilities.map(|cache| cache.max_batch_total_size_bytes),
        };
        client.batch_bytes = limit.filter(|&limit| limit > 0).unwrap_or(USUAL_BATCH_BYTES).min(LARGEST_BATCH_BYTES);
        Ok(client)
    }

    pub(super) fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        for (name, value) in &self.headers {
            request.metadata_mut().append(name.clone(), value.clone());
        }
        request
    }

    /// Makes attempts, each of which is `allowed` so long, until one ends in other than a transient failure.
    pub(super) async fn with_retries<T, Attempt: Future<Output = Result<T, Status>>>(
        &self,
        allowed: Duration,
        attempt: impl Fn() -> Attempt,
    ) -> Result<T, Status> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let late = |_| Status::deadline_exceeded(format!("no answer within {allowed:?}"));
            match (timeout(allowed, attempt()).await.map_err(late)?, pauses.next()) {
                (Err(status), Some(pause)) if TRANSIENT.contains(&status.code()) => tokio::time::sleep(pause).await,
                (result, _) => return result,
            }
        }
    }

    /// Sends one message and gives the answer.
    async fn call<Message: Clone, Answer, Call: Future<Output = Result<tonic::Response<Answer>, Status>>>(
        &self,
        message: Message,
        send: impl Fn(Channel, Request<Message>) -> Call,
    ) -> Result<Answer, Status> {
        Ok(self
            .with_retries(self.timeout, || send(self.channel.clone(), self.request(message.clone())))
            .await?
            .into_inner())
    }

    /// The timeout, once for each chunk of a large blob.
    fn time_for(&self, blob: &api::Digest) -> Duration {
        self.timeout.saturating_mul((blob.size_bytes as usize).div_ceil(CHUNK_BYTES) as u32)
    }

    fn resource(&self, prefix: &str, blob: &api::Digest) -> String {
        format!("{}/{prefix}blobs/{}/{}", self.instance, blob.hash, blob.size_bytes).trim_start_matches('/').to_owned()
    }

    /// Groups blobs into batches. One too large for any batch stands alone.
    fn batches<T>(&self, blobs: impl IntoIterator<Item = T>, size: impl Fn(&T) -> i64) -> Vec<Vec<T>> {
        let (mut batches, mut room) = (Vec::<Vec<T>>::new(), 0);
        for blob in blobs {
            let size = size(&blob) + BLOB_OVERHEAD;
            match batches.last_mut() {
                Some(batch) if size <= room => batch.push(blob),
                _ => {
                    batches.push(vec![blob]);
                    room = self.batch_bytes;
                }
            }
            room -= size;
        }
        batches
    }

    fn is_large(&self, blob: &api::Digest) -> bool {
        blob.size_bytes + BLOB_OVERHEAD > self.batch_bytes
    }

    /// The entry of each key, if the server has it. Each has been checked against its digest.
    pub async fn download(&self, keys: &[Fingerprint]) -> Result<Vec<Option<Vec<u8>>>, Failure> {
        let digests = self.look_up_all(keys).await?;
        let batches = self.batches(digests.iter().flatten().cloned(), |blob| blob.size_bytes);
        let reads = batches.into_iter().map(|batch| self.clone().read(batch)).collect();
        let mut blobs: BTreeMap<String, Vec<u8>> =
            concurrently(TRANSFERS_IN_FLIGHT, reads).await?.into_iter().flatten().collect();
        Ok(digests.into_iter().map(|blob| blobs.remove(&blob?.hash)).collect())
    }

    pub async fn look_up_all(&self, keys: &[Fingerprint]) -> Result<Vec<Option<api::Digest>>, Failure> {
        concurrently(REQUESTS_IN_FLIGHT, keys.iter().map(|&key| self.clone().look_up(key)).collect()).await
    }

    async fn look_up(self, key: Fingerprint) -> Result<Option<api::Digest>, Failure> {
        let (instance_name, action_digest) = (self.instance.clone(), Some(digest(&action(key))));
        let request = api::GetActionResultRequest { instance_name, action_digest, ..Default::default() };
        let result = self.call(request, |channel, request| async {
            ActionCacheClient::new(channel).get_action_result(request).await
        });
        match if_found(result.await)?.and_then(|result| result.output_files.into_iter().next()?.digest) {
            Some(blob) if !(0..LARGEST_ENTRY).contains(&blob.size_bytes) => {
                Err("it offered an entry of impossible size".into())
            }
            blob => Ok(blob),
        }
    }

    /// Gives, by hash, those of the blobs that the server still has.
    pub(super) async fn read(self, digests: Vec<api::Digest>) -> Result<Vec<(String, Vec<u8>)>, Failure> {
        let mut blobs = Vec::new();
        if self.is_large(&digests[0]) {
            blobs.extend(if_found(self.read_large(&digests[0]).await)?.map(|bytes| (digests[0].clone(), bytes)));
        } else {
            let request =
                api::BatchReadBlobsRequest { instance_name: self.instance.clone(), digests, ..Default::default() };
            let answer = self.call(request, |channel, request| async {
                StorageClient::new(channel).batch_read_blobs(request).await
            });
            for blob in answer.await?.responses {
                blobs.extend(if_found(status_of(blob.status))?.map(|()| (blob.digest.unwrap_or_default(), blob.data)));
            }
        }
        if blobs.iter().any(|(claimed, bytes)| *claimed != digest(bytes)) {
            return Err("a download does not match its digest".into());
        }
        Ok(blobs.into_iter().map(|(blob, bytes)| (blob.hash, bytes)).collect())
    }

    async fn read_large(&self, blob: &api::Digest) -> Result<Vec<u8>, Status> {
        let read = || async {
            let request = self.request(ReadRequest { resource_name: self.resource("", blob), ..Default::default() });
            let (mut parts, mut bytes) =
                (ByteStreamClient::new(self.channel.clone()).read(request).await?.into_inner(), Vec::new());
            while bytes.len() as i64 <= blob.size_bytes
                && let Some(part) = parts.message().await?
            {
                bytes.extend(part.data);
            }
            Ok(bytes)
        };
        self.with_retries(self.time_for(blob), read).await
    }

    /// The protocol wants an action, its command and its outputs stored before its result.
    pub async fn upload(self, entries: Vec<(Fingerprint, Vec<u8>)>) -> Result<(), Failure> {
        let (mut blobs, mut results) = (vec![(digest(&command()), command())], Vec::new());
        for (key, bytes) in entries {
            let pair = [action(key), bytes].map(|bytes| (digest(&bytes), bytes));
            results.push(self.clone().write_result(pair[0].0.clone(), pair[1].0.clone()));
            blobs.extend(pair);
        }
        self.write_all(blobs).await?;
        concurrently(REQUESTS_IN_FLIGHT, results).await.map(drop)
    }

    /// Uploads those of these blobs that the server lacks.
    pub(super) async fn provide(&self, mut blobs: Vec<(api::Digest, Vec<u8>)>) -> Result<(), Failure> {
        let mut missing = BTreeSet::new();
        for some in blobs.chunks(DIGESTS_A_QUESTION) {
            let (instance_name, blob_digests) =
                (self.instance.clone(), some.iter().map(|(blob, _)| blob.clone()).collect());
            let request = api::FindMissingBlobsRequest { instance_name, blob_digests, ..Default::default() };
            let answer = self.call(request, |channel, request| async {
                StorageClient::new(channel).find_missing_blobs(request).await
            });
            missing.extend(answer.await?.missing_blob_digests.into_iter().map(|blob| blob.hash));
        }
        blobs.retain(|(blob, _)| missing.remove(&blob.hash));
        self.write_all(blobs).await
    }

    async fn write_all(&self, blobs: Vec<(api::Digest, Vec<u8>)>) -> Result<(), Failure> {
        let batches = self.batches(blobs, |(blob, _)| blob.size_bytes);
        concurrently(TRANSFERS_IN_FLIGHT, batches.into_iter().map(|batch| self.clone().write(batch)).collect())
            .await
            .map(drop)
    }

    async fn write(self, blobs: Vec<(api::Digest, Vec<u8>)>) -> Result<(), Failure> {
        if self.is_large(&blobs[0].0) {
            return self.write_large(&blobs[0].0, &blobs[0].1).await;
        }
        let blob =
            |(blob, data)| api::batch_update_blobs_request::Request { digest: Some(blob), data, ..Default::default() };
        let (instance_name, requests) = (self.instance.clone(), blobs.into_iter().map(blob).collect());
        let request = api::BatchUpdateBlobsRequest { instance_name, requests, ..Default::default() };
        let send = |channel, request| async {
            let answer = StorageClient::new(channel).batch_update_blobs(request).await?;
            answer.get_ref().responses.iter().try_for_each(|blob| status_of(blob.status.clone())).map(|()| answer)
        };
        Ok(self.call(request, send).await.map(drop)?)
    }

    async fn write_large(&self, blob: &api::Digest, bytes: &[u8]) -> Result<(), Failure> {
        let name = self.resource(&format!("uploads/{}/", upload_id(blob)), blob);
        let part = |(index, data): (usize, &[u8])| WriteRequest {
            resource_name: name.clone(),
            write_offset: (index * CHUNK_BYTES) as i64,
            finish_write: index * CHUNK_BYTES + data.len() == bytes.len(),
            data: data.to_vec(),
        };
        let write = || async {
            let parts: Vec<_> = bytes.chunks(CHUNK_BYTES).enumerate().map(part).collect();
            ByteStreamClient::new(self.channel.clone())
                .write(self.request(tonic::codegen::tokio_stream::iter(parts)))
                .await
        };
        let answer = self.with_retries(self.time_for(blob), write).await?;
        if answer.into_inner().committed_size == blob.size_bytes {
            Ok(())
        } else {
            Err("it kept only part of an upload".into())
        }
    }

    async fn write_result(self, action: api::Digest, output: api::Digest) -> Result<(), Failure> {
        let output_files =
            vec![api::OutputFile { path: OUTPUT.to_owned(), digest: Some(output), ..Default::default() }];
        let request = api::UpdateActionResultRequest {
            instance_name: self.instance.clone(),
            action_digest: Some(action),
            action_result: Some(api::ActionResult { output_files, ..Default::default() }),
            ..Default::default()
        };
        self.call(request, |channel, request| async {
            ActionCacheClient::new(channel).update_action_result(request).await
        })
        .await?;
        Ok(())
    }
}

/// A version 4 UUID, which keeps this upload apart from another client's of the same blob.
fn upload_id(blob: &api::Digest) -> String {
    use std::hash::{BuildHasher, RandomState};
    let bits = crate::store::hex(Fingerprint::of(&(RandomState::new().hash_one(&blob.hash), std::process::id())));
    format!("{}-{}-4{}-8{}-{}", &bits[..8], &bits[8..12], &bits[13..16], &bits[17..20], &bits[20..])
}

#[cfg(test)]
mod tests {
    use super::super::Remote;
    use super::*;

    #[test]
    #[ignore = "needs a server in PANNIER_REMOTE_CACHE"]
    fn entries_of_any_size_come_back() {
        let connect = || Remote::new(Settings::from_environment().unwrap().unwrap());
        let sizes = [0usize, 100, 3 << 20, 3 << 20 | 1, 9 << 20];
        let entries =
            sizes.map(|size| (Fingerprint::of(&size), (0..size).map(|index| (index % 251) as u8).collect::<Vec<_>>()));
        let (writer, local) = (connect(), &crate::store::Local::new(Default::default(), 0));
        entries.iter().for_each(|(key, bytes)| writer.put(*key, bytes));
        assert_eq!(writer.finish(local), None);
        let reader = connect();
        reader.fetch(&entries.each_ref().map(|entry| entry.0));
        assert!(entries.iter().all(|(key, bytes)| reader.get(*key).as_ref() == Some(bytes)));
        assert_eq!(reader.get(Fingerprint::of(&"never stored")), None);
        assert_eq!(reader.finish(local), None);
    }
}
