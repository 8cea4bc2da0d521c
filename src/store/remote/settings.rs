//! Which remote cache to use, and how, from the environment.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;
use std::{env, fs};

use tonic::metadata::{AsciiMetadataKey, AsciiMetadataValue};
use tonic::transport::{Identity, Uri};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Settings {
    pub(super) address: Uri,
    pub(super) instance: String,
    /// Never printed.
    pub(super) headers: Vec<(AsciiMetadataKey, AsciiMetadataValue)>,
    /// The client's certificate and its key.
    pub(super) identity: Option<Identity>,
    /// For each request, and for each part of a large entry.
    pub(super) timeout: Duration,
    pub(super) is_read_only: bool,
    /// If the server also runs actions, the properties of the platform to run them on, sorted.
    pub(super) platform: Option<Vec<(String, String)>>,
}

fn variable(name: &str) -> Option<String> {
    env::var(format!("PANNIER_REMOTE_{name}")).ok().filter(|value| !value.is_empty())
}

fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| !matches!(&*value, "0" | "false"))
}

/// A variable of the form `NAME=VALUE,NAME=VALUE`, sorted. No message repeats a value, in case it is a secret.
fn pairs(name: &str) -> Result<Vec<(String, String)>, String> {
    let pair = |text: &str| text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()));
    let pairs: Option<Vec<_>> = variable(name).unwrap_or_default().split_terminator(',').map(pair).collect();
    let mut pairs = pairs.ok_or(format!("PANNIER_REMOTE_{name} is not of the form NAME=VALUE,NAME=VALUE"))?;
    pairs.sort();
    Ok(pairs)
}

/// Whether others on the network could read what is sent there.
fn is_exposed(address: &Uri) -> bool {
    let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
    address.scheme_str() != Some("https")
        && host != "localhost"
        && !host.parse().is_ok_and(|it: IpAddr| it.is_loopback())
}

impl Settings {
    /// Differs whenever a build would write to another remote cache.
    pub fn identity() -> Option<String> {
        variable("CACHE").filter(|_| !is_on("READ_ONLY"))
    }

    pub fn from_environment() -> Result<Option<Self>, String> {
        let Some(url) = variable("CACHE") else {
            let unset = "PANNIER_REMOTE_EXECUTION needs a server in PANNIER_REMOTE_CACHE".to_owned();
            return if is_on("EXECUTION") { Err(unset) } else { Ok(None) };
        };
        let (address, instance) =
            parse_url(&url).ok_or("PANNIER_REMOTE_CACHE is not of the form grpc[s]://HOST:PORT[/INSTANCE]")?;
        let header = |(name, value): (String, String)| {
            let mut value: AsciiMetadataValue = value.trim().parse().ok()?;
            value.set_sensitive(true);
            Some((name.parse().ok()?, value))
        };
        let authorization = variable("AUTHORIZATION").map(|value| ("authorization".to_owned(), value));
        let headers: Option<Vec<_>> = pairs("HEADERS")?.into_iter().chain(authorization).map(header).collect();
        let headers = headers.ok_or("PANNIER_REMOTE_AUTHORIZATION or PANNIER_REMOTE_HEADERS is not a valid header")?;
        if !headers.is_empty() && is_exposed(&address) && !is_on("INSECURE") {
            return Err(
                "The credential would cross the network unencrypted (use grpcs://, or set PANNIER_REMOTE_INSECURE=1)"
                    .into(),
            );
        }
        let read = |name| {
            let path = variable(name).ok_or(format!("PANNIER_REMOTE_{name} is not set"))?;
            fs::read(&path).map_err(|cause| format!("{path} cannot be read ({cause})"))
        };
        let identity = match variable("CLIENT_CERTIFICATE").or(variable("CLIENT_KEY")) {
            Some(_) => Some(Identity::from_pem(read("CLIENT_CERTIFICATE")?, read("CLIENT_KEY")?)),
            None => None,
        };
        let seconds = |text: String| {
            let timeout = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            timeout.ok_or("PANNIER_REMOTE_TIMEOUT is not a number of seconds")
        };
        let timeout = variable("TIMEOUT").map_or(Ok(DEFAULT_TIMEOUT), seconds)?;
        let platform = is_on("EXECUTION").then(|| pairs("PLATFORM")).transpose()?;
        Ok(Some(Self { address, instance, headers, identity, timeout, is_read_only: is_on("READ_ONLY"), platform }))
    }

    /// Words a failure, leaving out the credential even if the server has repeated it.
    pub(super) fn describe(&self, failure: &(dyn Error + 'static)) -> String {
        let cause = std::iter::successors(Some(failure), |&failure| failure.source()).last().unwrap_or(failure);
        let mut reason = match cause.downcast_ref::<tonic::Status>() {
            Some(status) => format!("{:?}: {}", status.code(), status.message()),
            None => cause.to_string(),
        };
        for secret in self.headers.iter().filter_map(|(_, value)| value.to_str().ok()?.split_whitespace().last()) {
            reason = reason.replace(secret, "***");
        }
        let host = self.address.authority().map_or("", |authority| authority.as_str());
        format!("The remote cache at {host} failed, and the build went on without it: {}", reason.trim_end_matches('.'))
    }
}

fn parse_url(url: &str) -> Option<(Uri, String)> {
    let (scheme, rest) = url.split_once("://")?;
    let scheme = [("grpc", "http"), ("grpcs", "https")].into_iter().find(|pair| pair.0 == scheme)?.1;
    let (host, instance) = rest.split_once('/').unwrap_or((rest, ""));
    let address = (!rest.contains('@')).then(|| format!("{scheme}://{host}"))?.parse().ok()?;
    Some((address, instance.trim_end_matches('/').to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_has_an_optional_instance_and_no_password() {
        let parts = |url| parse_url(url).map(|(address, instance)| format!("{address} {instance}"));
        assert_eq!(parts("grpcs://cache.example:443/team/a").unwrap(), "https://cache.example:443/ team/a");
        assert_eq!(parts("grpc://127.0.0.1:9").unwrap(), "http://127.0.0.1:9/ ");
        assert_eq!(parts("https://cache.example").or(parts("grpc://me:word@cache.example")), None);
    }

    #[test]
    fn only_loopback_is_safe_without_encryption() {
        let urls = [
            "grpc://127.0.0.1:9",
            "grpc://[::1]:9",
            "grpc://localhost:9",
            "grpcs://cache.example:9",
            "grpc://cache.example:9",
        ];
        assert_eq!(urls.map(|url| is_exposed(&parse_url(url).unwrap().0)), [false, false, false, false, true]);
    }

    #[test]
    fn a_credential_that_the_server_repeats_is_not_shown() {
        let (address, instance) = parse_url("grpc://cache.example:1").unwrap();
        let headers = vec![("authorization".parse().unwrap(), "Bearer s3cret".parse().unwrap())];
        let (identity, platform, timeout) = (None, None, DEFAULT_TIMEOUT);
        let settings = Settings { address, instance, headers, identity, timeout, is_read_only: false, platform };
        assert!(settings.describe(&tonic::Status::unauthenticated("bad token s3cret")).ends_with("bad token ***"));
    }
}
