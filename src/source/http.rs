//! The one HTTP client: time-outs, bounded retries, and credentials that stay with their origin.

use std::error::Error as _;
use std::io::{self, Read};
use std::sync::LazyLock;
use std::time::Duration;

use jiff::Timestamp;
use reqwest::blocking::{Client, ClientBuilder};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderValue, LOCATION, RETRY_AFTER};
use url::Url;

/// How long a server may be silent, before its reply or within it.
const SILENCE: Duration = Duration::from_secs(60);
const CONNECTING: Duration = Duration::from_secs(15);
const MOST_REDIRECTS: usize = 10;
const MOST_RETRIES: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
/// A server that asks for more patience than this is reported instead.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Built on first use, so that offline commands start no runtime and read no certificates.
static CLIENT: LazyLock<Result<Client, String>> =
    LazyLock::new(|| builder().build().map_err(cause));
/// For plain `http` on a machine with no certificates. It trusts no HTTPS server.
static PLAIN_CLIENT: LazyLock<Option<Client>> =
    LazyLock::new(|| builder().tls_certs_only([]).build().ok());

fn builder() -> ClientBuilder {
    // This fails only if a provider is installed already.
    #[allow(
        deprecated,
        reason = "ring lacks only post-quantum key exchange, and builds without CMake or NASM"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
        .user_agent(concat!("builddrift/", env!("CARGO_PKG_VERSION")))
        // reqwest would carry headers such as GitLab's `PRIVATE-TOKEN` to another origin.
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(CONNECTING)
        .timeout(SILENCE)
}

/// Why a request brought no content. No message holds a URL: the caller names what it asked for.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot reach {host} ({cause}); check the address and your connection")]
    Unreachable { host: String, cause: String },
    #[error(
        "HTTPS cannot be used ({0}); install the system's CA certificates, or set SSL_CERT_FILE"
    )]
    NoHttps(String),
    #[error("the server answered {0}")]
    Status(reqwest::StatusCode),
    #[error("the server's rate limit is reached; try again in {} seconds", .0.as_secs())]
    RateLimited(Duration),
    #[error("the server redirects {0}")]
    Redirect(&'static str),
    #[error("the download was cut short; check your connection and try again")]
    Cut,
    #[error("the token holds a character that no token has; copy it again")]
    MalformedToken,
}

impl Error {
    /// The HTTP status, if that is what went wrong.
    pub fn status(&self) -> Option<u16> {
        match self {
            Error::Status(status) => Some(status.as_u16()),
            _ => None,
        }
    }
}

/// A GET request. A user and password in its URL are sent to that URL's origin alone.
pub struct Get {
    url: Url,
    headers: Vec<(&'static str, String)>,
    token: Option<(&'static str, String)>,
}

impl Get {
    pub fn new(url: Url) -> Self {
        Get { url, headers: Vec::new(), token: None }
    }

    pub fn accept(self, types: &'static str) -> Self {
        self.header(ACCEPT.as_str(), types)
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Adds a header that goes to this request's origin alone.
    pub fn token(self, name: &'static str, value: String) -> Self {
        Get { token: Some((name, value)), ..self }
    }

    /// Follows redirects and retries passing faults. Any status but 2xx is an error.
    pub fn send(&self) -> Result<Response, Error> {
        let mut url = self.url.clone();
        let mut at_home = true;
        for _ in 0..=MOST_REDIRECTS {
            let response = self.send_patiently(&url, at_home)?;
            let status = response.0.status();
            if status.is_success() {
                return Ok(response);
            }
            url = match response.header(LOCATION.as_str()) {
                Some(location) if status.is_redirection() => redirected(&url, location)?,
                _ => return Err(Error::Status(status)),
            };
            at_home &= url.origin() == self.url.origin();
            if at_home {
                set_user(&mut url, self.url.username(), self.url.password());
            }
        }
        Err(Error::Redirect("in a circle"))
    }

    fn send_patiently(&self, url: &Url, at_home: bool) -> Result<Response, Error> {
        let mut retries = 0;
        loop {
            let backoff = FIRST_BACKOFF * (1 << retries);
            let (wait, error) = match self.send_once(url, at_home)? {
                Ok(response) => match (response.0.status().as_u16(), response.wait_asked()) {
                    (403 | 429, Some(wait)) => (Some(wait), Error::RateLimited(wait)),
                    (429, None) => (None, Error::RateLimited(LONGEST_WAIT)),
                    (500 | 502..=504, wait) => {
                        (wait.or(Some(backoff)), Error::Status(response.0.status()))
                    }
                    _ => return Ok(response),
                },
                Err(error) => {
                    ((!error.is_timeout()).then_some(backoff), unreachable(url, cause(error)))
                }
            };
            match wait {
                Some(wait) if wait <= LONGEST_WAIT && retries < MOST_RETRIES => {
                    super::progress::wait(wait);
                }
                _ => return Err(error),
            }
            retries += 1;
        }
    }

    /// The outer error is one that no retry can cure.
    fn send_once(&self, url: &Url, at_home: bool) -> Result<reqwest::Result<Response>, Error> {
        let client = CLIENT.as_ref().or_else(|cause| {
            let plain = if url.scheme() == "http" { PLAIN_CLIENT.as_ref() } else { None };
            plain.ok_or_else(|| Error::NoHttps(cause.clone()))
        })?;
        // reqwest turns the URL's user and password into a header.
        let mut request = client.get(url.clone());
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        if at_home && let Some((name, token)) = &self.token {
            let mut value = HeaderValue::from_str(token).map_err(|_| Error::MalformedToken)?;
            value.set_sensitive(true);
            request = request.header(*name, value);
        }
        Ok(request.send().map(Response))
    }
}

/// A reply whose body streams. A body that ends early is a read error.
pub struct Response(reqwest::blocking::Response);

impl Response {
    /// Where the redirects ended, without user and password. It may be signed: never print it.
    pub fn url(&self) -> &Url {
        self.0.url()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.0.headers().get(name)?.to_str().ok()
    }

    /// The content type in lower case and without parameters, or the empty string.
    pub fn media_type(&self) -> String {
        let value = self.header(CONTENT_TYPE.as_str()).unwrap_or_default();
        value.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
    }

    pub fn length(&self) -> Option<u64> {
        self.0.content_length()
    }

    /// `Retry-After` in either of its forms, or else the end of an exhausted quota.
    fn wait_asked(&self) -> Option<Duration> {
        let until = match self.header(RETRY_AFTER.as_str()) {
            Some(after) => match after.parse() {
                Ok(seconds) => return Some(Duration::from_secs(seconds)),
                Err(_) => jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(after).ok()?,
            },
            None if self.header("x-ratelimit-remaining")? == "0" => {
                Timestamp::from_second(self.header("x-ratelimit-reset")?.parse().ok()?).ok()?
            }
            None => return None,
        };
        let seconds = until.as_second() - Timestamp::now().as_second();
        Some(Duration::from_secs(seconds.try_into().unwrap_or(0)))
    }
}

impl Read for Response {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // reqwest's own message may hold a signed URL.
        self.0.read(buffer).map_err(|_| io::Error::other(Error::Cut))
    }
}

/// Whether reading a [`Response`] failed, rather than writing what was read.
pub fn is_cut(error: &io::Error) -> bool {
    matches!(error.get_ref().and_then(|inner| inner.downcast_ref()), Some(Error::Cut))
}

/// A URL as it may be printed: without user, password, query and fragment.
pub fn printable(url: &Url) -> String {
    let mut url = url.clone();
    set_user(&mut url, "", None);
    url.set_query(None);
    url.set_fragment(None);
    crate::text::tidy_string(url.as_str())
}

/// Adds the credentials that `.netrc` has for `machine`, unless the URL has its own.
pub fn with_netrc(mut url: Url, machine: &str) -> Url {
    let hosts = netrc::Netrc::new().map(|netrc| netrc.hosts).unwrap_or_default();
    if let Some(entry) = hosts.get(machine)
        && url.username().is_empty()
        && url.password().is_none()
    {
        log_in(&mut url, &entry.login, &entry.password);
    }
    url
}

pub fn log_in(url: &mut Url, user: &str, password: &str) {
    // `Url` leaves a `%` as it is, and the request would decode it.
    set_user(url, &user.replace('%', "%25"), Some(&password.replace('%', "%25")));
}

fn set_user(url: &mut Url, name: &str, password: Option<&str>) {
    // These fail only for a URL without a host, which has no user either.
    let _ = url.set_username(name);
    let _ = url.set_password(password);
}

fn redirected(from: &Url, location: &str) -> Result<Url, Error> {
    let mut base = from.clone();
    set_user(&mut base, "", None);
    let to = base.join(location).map_err(|_| Error::Redirect("to a malformed address"))?;
    if to.scheme() == "https" || to.scheme() == from.scheme() {
        Ok(to)
    } else {
        Err(Error::Redirect("to an address that is not HTTPS"))
    }
}

fn unreachable(url: &Url, cause: String) -> Error {
    Error::Unreachable { host: url.host_str().unwrap_or("the server").to_owned(), cause }
}

/// The innermost cause, which is the one that says something.
fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let innermost = std::iter::successors(error.source(), |&cause| cause.source()).last();
    innermost.map_or_else(|| error.to_string(), ToString::to_string)
}
