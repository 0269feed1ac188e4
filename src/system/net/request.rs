//! One request and its reply.

use std::io::{Read, Write};
use std::time::Duration;

use bytes::Bytes;
use flate2::read::GzDecoder;
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use http::{Method, StatusCode};
use tokio::time::timeout;
use url::Url;

use super::client::{block_on, client};
use super::error::server;
use super::{Error, ErrorKind, Retry, retrying, time};
use crate::syntax::limits::MIB;
use crate::text::address;

const REPLY_BYTES: u64 = 32 * MIB;
const REDIRECTS: usize = 5;
/// The longest pause between two tries.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// A request in the making. It has no `Debug`, so that its token cannot be printed.
#[derive(Clone)]
pub(crate) struct Request {
    method: Method,
    url: String,
    headers: HeaderMap,
    body: Bytes,
    max_bytes: u64,
    time_limit: Duration,
    /// The longest wait for the next bytes. Only a request with a long time limit needs one.
    silence_limit: Duration,
    /// A header that could not be set. Sending reports it.
    fault: Option<Error>,
}

/// A whole reply, with any status.
#[derive(Debug, Clone)]
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
}

impl Request {
    pub(crate) fn new(method: Method, url: impl Into<String>, body: impl Into<Bytes>) -> Self {
        Self {
            method,
            url: url.into(),
            headers: HeaderMap::new(),
            body: body.into(),
            max_bytes: REPLY_BYTES,
            time_limit: time::REQUEST,
            silence_limit: Duration::MAX,
            fault: None,
        }
    }

    pub(crate) fn get(url: impl Into<String>) -> Self {
        Self::new(Method::GET, url, Bytes::new())
    }

    pub(crate) fn post_json(url: impl Into<String>, body: &serde_json::Value) -> Self {
        Self::new(Method::POST, url, body.to_string()).header("content-type", "application/json")
    }

    pub(crate) fn header(mut self, name: &str, value: impl AsRef<[u8]>) -> Self {
        match (
            HeaderName::try_from(name),
            HeaderValue::from_bytes(value.as_ref()),
        ) {
            (Ok(name), Ok(value)) => drop(self.headers.insert(name, value)),
            _ => {
                let message = format!("the `{name}` header holds a character that HTTP forbids");
                self.fault = Some(Error::new(ErrorKind::Invalid, message));
            }
        }
        self
    }

    /// Sends `token` to this URL's origin, and to no other that it redirects to.
    pub(crate) fn bearer(self, token: &str) -> Self {
        self.header("authorization", format!("Bearer {token}"))
    }

    /// The largest reply to accept, in place of 32 MiB.
    pub(crate) fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// The time for one try, in place of 30 seconds.
    pub(crate) fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Gives up before the time limit if the server sends nothing for this long.
    pub(crate) fn silence_limit(self, silence_limit: Duration) -> Self {
        Self {
            silence_limit,
            ..self
        }
    }

    /// Tries once.
    pub(crate) fn send(&self) -> Result<Reply, Error> {
        block_on(self.reply())?
    }

    /// Tries up to three times while the fault may pass. Only for a request that is safe to repeat.
    pub(crate) fn send_retrying(&self) -> Result<Reply, Error> {
        let policy = |outcome: &Result<Reply, Error>| match outcome {
            Ok(reply) if reply.is_transient() => {
                reply.retry_after().map_or(Retry::Soon, Retry::After)
            }
            Err(error) if error.is_transient() => Retry::Soon,
            _ => Retry::No,
        };
        retrying(LONGEST_PAUSE, |_| self.send(), policy)
    }

    /// Tries once, and streams the body of a 2xx reply into `sink` in place of [`Reply::body`]. `progress`
    /// hears the bytes so far and the total, if it is known.
    pub(crate) fn download(
        &self,
        sink: &mut impl Write,
        mut progress: impl FnMut(u64, Option<u64>),
    ) -> Result<Reply, Error> {
        let mut done = 0;
        block_on(self.exchange(|chunk, total| {
            done += chunk.len() as u64;
            progress(done, total);
            sink.write_all(chunk)
        }))?
    }

    /// [`Self::send`] for a caller that is itself a future.
    pub(crate) async fn reply(&self) -> Result<Reply, Error> {
        let mut body = Vec::new();
        let request = self.clone().header("accept-encoding", "gzip");
        let mut reply = request.exchange(|chunk, _| body.write_all(chunk)).await?;
        if reply.is_success() {
            reply.body = body;
        }
        if reply.header("content-encoding") == Some("gzip") && !reply.body.is_empty() {
            reply.body = self.inflate(&reply.body)?;
        }
        Ok(reply)
    }

    fn inflate(&self, packed: &[u8]) -> Result<Vec<u8>, Error> {
        let mut body = Vec::new();
        match GzDecoder::new(packed)
            .take(self.max_bytes.saturating_add(1))
            .read_to_end(&mut body)
        {
            Ok(size) if size as u64 > self.max_bytes => Err(self.too_large()),
            Ok(_) => Ok(body),
            Err(error) => Err(Error::new(
                ErrorKind::Broken,
                format!("the reply is not valid gzip: {error}"),
            )),
        }
    }

    async fn exchange(
        &self,
        mut sink: impl FnMut(&[u8], Option<u64>) -> std::io::Result<()>,
    ) -> Result<Reply, Error> {
        let url = self.checked_url()?;
        let whole = async {
            let mut response = self.follow(url.clone()).await?;
            let (status, total) = (response.status(), response.content_length());
            if total.is_some_and(|total| total > self.max_bytes) {
                return Err(self.too_large());
            }
            let headers = std::mem::take(response.headers_mut());
            let mut reply = Reply {
                status: status.as_u16(),
                headers,
                body: Vec::new(),
            };
            let mut size = 0;
            while let Some(chunk) = self.unless_silent(response.chunk(), &url).await? {
                size += chunk.len() as u64;
                if size > self.max_bytes {
                    return Err(self.too_large());
                } else if status.is_success() {
                    sink(&chunk, total).map_err(|error| {
                        Error::new(
                            ErrorKind::Invalid,
                            format!("cannot store the reply: {error}"),
                        )
                    })?;
                } else {
                    reply.body.extend_from_slice(&chunk);
                }
            }
            Ok(reply)
        };
        timeout(time::capped(self.time_limit), whole)
            .await
            .map_err(|_| Error::timed_out(&url))?
    }

    fn checked_url(&self) -> Result<Url, Error> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        address::web_url(&self.url).ok_or_else(|| {
            Error::new(
                ErrorKind::Invalid,
                "the address is not an http or https URL",
            )
        })
    }

    /// The response at the end of the redirects. A write follows only those that keep its method.
    async fn follow(&self, mut url: Url) -> Result<reqwest::Response, Error> {
        let mut headers = self.headers.clone();
        for _ in 0..=REDIRECTS {
            let mut request = client()?
                .request(self.method.clone(), url.clone())
                .headers(headers.clone());
            if !self.body.is_empty() {
                request = request.body(self.body.clone());
            }
            let response = self.unless_silent(request.send(), &url).await?;
            let follows = match response.status() {
                StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT => true,
                StatusCode::MOVED_PERMANENTLY | StatusCode::FOUND | StatusCode::SEE_OTHER => {
                    self.method.is_safe()
                }
                _ => false,
            };
            let location = response.headers().get(header::LOCATION).filter(|_| follows);
            let next = location.and_then(|location| url.join(location.to_str().ok()?).ok());
            let Some(next) =
                next.filter(|next| next.scheme() == "https" || next.scheme() == url.scheme())
            else {
                return Ok(response);
            };
            if next.origin() != url.origin() {
                headers.remove(header::AUTHORIZATION);
            }
            url = next;
        }
        Err(Error::new(
            ErrorKind::Invalid,
            format!("{} redirects more than {REDIRECTS} times", server(&url)),
        ))
    }

    async fn unless_silent<T>(
        &self,
        step: impl Future<Output = reqwest::Result<T>>,
        url: &Url,
    ) -> Result<T, Error> {
        let outcome = timeout(self.silence_limit, step)
            .await
            .map_err(|_| Error::timed_out(url))?;
        outcome.map_err(|error| Error::of_transport(error, url))
    }

    fn too_large(&self) -> Error {
        Error::new(
            ErrorKind::TooLarge,
            format!(
                "the reply is larger than the limit of {} bytes",
                self.max_bytes
            ),
        )
    }
}

impl Reply {
    pub(crate) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether the status is one that passes: a rate limit or a fault of the server.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self.status, 408 | 429 | 500 | 502..=504)
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        self.header("retry-after")?
            .trim()
            .parse()
            .ok()
            .map(Duration::from_secs)
    }
}
