//! Has the server run a program.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use bazel_remote_apis::build::bazel::remote::execution::v2 as api;
use bazel_remote_apis::google::longrunning::{Operation, operation};
use bazel_remote_apis::google::protobuf;
use pannier_base::SourcePath;
use prost::Message;
use tonic::{Code, Status, Streaming};

use self::api::execution_client::ExecutionClient;
use super::client::{Client, Failure, digest, status_of};
use crate::exec::Ended;

/// How long a program may wait for a worker, on top of its own time.
const QUEUE_TIME: Duration = Duration::from_secs(600);

pub struct Execution {
    pub arguments: Vec<String>,
    /// Sorted by name.
    pub variables: Vec<(String, String)>,
    pub folder: SourcePath,
    /// All that the program can see.
    pub nodes: BTreeMap<SourcePath, Node>,
    /// From its folder.
    pub outputs: Vec<String>,
    pub timeout: Option<Duration>,
}

pub enum Node {
    File { bytes: Vec<u8>, is_executable: bool },
    Folder,
    Link(String),
}

/// What the server has to hold before it can start.
#[derive(Default)]
struct Blobs(Vec<(api::Digest, Vec<u8>)>);

impl Blobs {
    fn add(&mut self, bytes: Vec<u8>) -> Option<api::Digest> {
        self.0.push((digest(&bytes), bytes));
        self.0.last().map(|(digest, _)| digest.clone())
    }

    /// Adds a folder whose contents have these paths. The protocol wants each list sorted by name.
    fn add_folder(&mut self, nodes: Vec<(&str, Node)>) -> Option<api::Digest> {
        let (mut folder, mut inner) = (api::Directory::default(), BTreeMap::<_, Vec<_>>::new());
        for (path, node) in nodes {
            let name = path.to_owned();
            match (path.split_once('/'), node) {
                (Some((first, rest)), node) => inner.entry(first).or_default().push((rest, node)),
                (None, Node::Folder) => drop(inner.entry(path).or_default()),
                (None, Node::Link(target)) => {
                    folder.symlinks.push(api::SymlinkNode { name, target, ..Default::default() })
                }
                (None, Node::File { bytes, is_executable }) => {
                    folder.files.push(api::FileNode {
                        name,
                        digest: self.add(bytes),
                        is_executable,
                        ..Default::default()
                    });
                }
            }
        }
        for (name, nodes) in inner {
            folder.directories.push(api::DirectoryNode { name: name.to_owned(), digest: self.add_folder(nodes) });
        }
        self.add(folder.encode_to_vec())
    }
}

impl Client {
    pub async fn execute(&self, execution: Execution, platform: &[(String, String)]) -> Result<Ended, Failure> {
        let (Execution { arguments, variables, folder, nodes, outputs, timeout }, mut blobs) =
            (execution, Blobs::default());
        let command = api::Command {
            arguments,
            environment_variables: variables
                .into_iter()
                .map(|(name, value)| api::command::EnvironmentVariable { name, value })
                .collect(),
            working_directory: folder.to_string(),
            output_paths: BTreeSet::from_iter(outputs.clone()).into_iter().collect(),
            ..Default::default()
        };
        let properties =
            platform.iter().cloned().map(|(name, value)| api::platform::Property { name, value }).collect();
        let action = api::Action {
            command_digest: blobs.add(command.encode_to_vec()),
            input_root_digest: blobs.add_folder(nodes.into_iter().map(|(path, node)| (path.as_str(), node)).collect()),
            timeout: timeout
                .map(|it| protobuf::Duration { seconds: it.as_secs() as i64, nanos: it.subsec_nanos() as i32 }),
            // pannier keeps the passes itself, and a failure must run again.
            do_not_cache: true,
            platform: Some(api::Platform { properties }),
            ..Default::default()
        };
        let action_digest = blobs.add(action.encode_to_vec());
        self.provide(blobs.0).await?;

        let request = api::ExecuteRequest { instance_name: self.instance.clone(), action_digest, ..Default::default() };
        let allowed = timeout.map_or(Duration::MAX, |timeout| timeout.saturating_add(QUEUE_TIME));
        let response = self.with_retries(allowed, || self.await_response(request.clone())).await?;
        let has_timed_out =
            response.status.as_ref().is_some_and(|status| Code::from(status.code) == Code::DeadlineExceeded);
        let result = response.result.unwrap_or_default();
        let mut made = Vec::new();
        for path in outputs {
            made.push(match result.output_files.iter().find(|file| file.path == path) {
                Some(file) => Some(self.written(file.contents.clone(), file.digest.clone()).await?),
                None => None,
            });
        }
        Ok(Ended {
            made,
            status: (!has_timed_out).then(|| {
                ExitStatus::from_raw(result.exit_code.rem_euclid(256).max(i32::from(result.exit_code != 0)) << 8)
            }),
            output: self.written(result.stdout_raw, result.stdout_digest).await?,
            errors: self.written(result.stderr_raw, result.stderr_digest).await?,
        })
    }

    /// Follows an operation to its end, also if the server closes the stream before that.
    async fn await_response(&self, request: api::ExecuteRequest) -> Result<api::ExecuteResponse, Status> {
        let mut client = ExecutionClient::new(self.channel.clone());
        let mut updates: Streaming<Operation> = client.execute(self.request(request)).await?.into_inner();
        let mut name = None;
        loop {
            match updates.message().await? {
                Some(Operation { result: Some(operation::Result::Response(packed)), .. }) => {
                    let response =
                        api::ExecuteResponse::decode(&*packed.value).map_err(|it| Status::data_loss(it.to_string()))?;
                    return match status_of(response.status.clone()) {
                        Err(status) if status.code() != Code::DeadlineExceeded => Err(status),
                        Ok(()) if response.result.is_none() => Err(Status::data_loss("it gave no result")),
                        _ => Ok(response),
                    };
                }
                Some(Operation { result: Some(operation::Result::Error(status)), .. }) => {
                    return Err(Status::new(status.code.into(), status.message));
                }
                Some(update) => name = Some(update.name),
                None => {
                    let name =
                        name.take().ok_or_else(|| Status::unavailable("it ended an execution with no result"))?;
                    updates =
                        client.wait_execution(self.request(api::WaitExecutionRequest { name })).await?.into_inner();
                }
            }
        }
    }

    async fn written(&self, inline: Vec<u8>, stored: Option<api::Digest>) -> Result<Vec<u8>, Failure> {
        match stored.filter(|blob| inline.is_empty() && blob.size_bytes > 0) {
            Some(blob) => Ok(self.clone().read(vec![blob]).await?.pop().ok_or("it lost what a program wrote")?.1),
            None => Ok(inline),
        }
    }
}
