//! Which remote cache to use, and how, from the environment.

use std::env;
use std::error::Error;
use std::time::Duration;

use tonic::metadata::AsciiMetadataValue;
use tonic::transport::Uri;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Settings {
    pub(super) address: Uri,
    pub(super) instance: String,
    /// Never printed.
    pub(super) authorization: Option<AsciiMetadataValue>,
    /// For each request, and for each part of a large entry.
    pub(super) timeout: Duration,
    pub(super) is_read_only: bool,
}

impl Settings {
    pub fn from_environment() -> Result<Option<Self>, String> {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        let Some(url) = variable("PANNIER_REMOTE_CACHE") else { return Ok(None) };
        // The value is not repeated in the message, in case it holds a password.
        let (address, instance) =
            parse_url(&url).ok_or("PANNIER_REMOTE_CACHE is not of the form grpc[s]://HOST:PORT[/INSTANCE]")?;
        let header = |text: String| {
            let mut value: AsciiMetadataValue =
                text.trim().parse().map_err(|_| "PANNIER_REMOTE_AUTHORIZATION is not a valid header")?;
            value.set_sensitive(true);
            Ok::<_, &str>(value)
        };
        let seconds = |text: String| {
            let timeout = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            timeout.ok_or("PANNIER_REMOTE_TIMEOUT is not a number of seconds")
        };
        Ok(Some(Self {
            address,
            instance,
            authorization: variable("PANNIER_REMOTE_AUTHORIZATION").map(header).transpose()?,
            timeout: variable("PANNIER_REMOTE_TIMEOUT").map_or(Ok(DEFAULT_TIMEOUT), seconds)?,
            is_read_only: variable("PANNIER_REMOTE_READ_ONLY").is_some_and(|value| !matches!(&*value, "0" | "false")),
        }))
    }

    /// Words a failure, leaving out the credential even if the server has repeated it.
    pub(super) fn describe(&self, failure: &(dyn Error + 'static)) -> String {
        let cause = std::iter::successors(Some(failure), |&failure| failure.source()).last().unwrap_or(failure);
        let mut reason = match cause.downcast_ref::<tonic::Status>() {
            Some(status) => format!("{:?}: {}", status.code(), status.message()),
            None => cause.to_string(),
        };
        let header = self.authorization.as_ref().and_then(|value| value.to_str().ok());
        if let Some(secret) = header.and_then(|header| header.split_whitespace().last()) {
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
    fn a_credential_that_the_server_repeats_is_not_shown() {
        let (address, instance) = parse_url("grpc://cache.example:1").unwrap();
        let authorization = "Bearer s3cret".parse().ok();
        let settings = Settings { address, instance, authorization, timeout: DEFAULT_TIMEOUT, is_read_only: false };
        assert!(settings.describe(&tonic::Status::unauthenticated("bad token s3cret")).ends_with("bad token ***"));
    }
}
