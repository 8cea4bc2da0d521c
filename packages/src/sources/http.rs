//! Gets a file from a server, through the proxy that the environment names, and tries again after a passing fault.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// The size of the largest file that is downloaded.
pub const MAX_SIZE: u64 = 1 << 30;

/// The pause before each further try.
const PAUSES: [Duration; 3] = [Duration::from_millis(200), Duration::from_millis(600), Duration::from_millis(1800)];

pub struct Client {
    /// It refuses to connect.
    pub is_offline: bool,
    agent: OnceLock<Agent>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Response {
    /// With the tag by which the server knows this version of the file.
    Saved { tag: Option<String> },
    /// The file still has the tag that was given.
    Unchanged,
}

enum Fault {
    Passing(String),
    Lasting(String),
}

impl Client {
    pub fn new(is_offline: bool) -> Self {
        Self { is_offline, agent: OnceLock::new() }
    }

    fn agent(&self) -> &Agent {
        self.agent.get_or_init(|| {
            let roots = rustls_native_certs::load_native_certs().certs;
            let roots: Vec<_> = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
            #[allow(deprecated, reason = "the remote cache's client already brings ring, and no other provider")]
            let provider = rustls::crypto::ring::default_provider();
            let tls = TlsConfig::builder()
                .unversioned_rustls_crypto_provider(Arc::new(provider))
                .root_certs(RootCerts::new_with_certs(&roots));
            let config = Agent::config_builder()
                .tls_config(tls.build())
                .user_agent(concat!("pannier/", env!("CARGO_PKG_VERSION")))
                .timeout_connect(Some(Duration::from_secs(15)))
                .timeout_recv_response(Some(Duration::from_secs(60)))
                .timeout_recv_body(Some(Duration::from_secs(900)));
            config.build().into()
        })
    }

    /// Saves a file at `to`, unless it still has `tag`. A fault is a clause with no capital and no full stop.
    pub fn get(&self, address: &str, tag: Option<&str>, to: &Path) -> Result<Response, String> {
        if self.is_offline {
            return Err("pannier is offline".to_owned());
        }
        let mut pauses = PAUSES.into_iter();
        loop {
            match (self.attempt(address, tag, to), pauses.next()) {
                (Ok(response), _) => return Ok(response),
                (Err(Fault::Passing(_)), Some(pause)) => thread::sleep(pause),
                (Err(Fault::Passing(why) | Fault::Lasting(why)), _) => return Err(why),
            }
        }
    }

    fn attempt(&self, address: &str, tag: Option<&str>, to: &Path) -> Result<Response, Fault> {
        let request = tag.into_iter().fold(self.agent().get(address), |it, tag| it.header("If-None-Match", tag));
        let response = request.call().map_err(|fault| match fault {
            ureq::Error::StatusCode(code @ (408 | 429 | 500..)) => {
                Fault::Passing(format!("the server answered {code}"))
            }
            ureq::Error::StatusCode(code) => Fault::Lasting(format!("the server answered {code}")),
            ureq::Error::Io(cause) => Fault::Passing(cause.to_string()),
            ureq::Error::Timeout(_) | ureq::Error::ConnectionFailed | ureq::Error::Protocol(_) => {
                Fault::Passing(fault.to_string())
            }
            fault => Fault::Lasting(fault.to_string()),
        })?;
        if response.status() == 304 {
            return Ok(Response::Unchanged);
        }
        let tag = response.headers().get("ETag").and_then(|tag| Some(tag.to_str().ok()?.to_owned()));
        let size = response.body().content_length().unwrap_or(0);
        match save(response.into_body().into_reader(), size, to) {
            Ok(()) => Ok(Response::Saved { tag }),
            Err(cause) if matches!(cause.kind(), io::ErrorKind::FileTooLarge | io::ErrorKind::StorageFull) => {
                Err(Fault::Lasting(cause.to_string()))
            }
            Err(cause) => Err(Fault::Passing(cause.to_string())),
        }
    }
}

/// Copies what claims to have `size` bytes into a file, within the limit.
pub fn save(from: impl Read, size: u64, to: &Path) -> io::Result<()> {
    if size > MAX_SIZE || io::copy(&mut from.take(MAX_SIZE + 1), &mut File::create(to)?)? > MAX_SIZE {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {} GiB", MAX_SIZE >> 30)));
    }
    Ok(())
}
