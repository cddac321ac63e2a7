//! A server on loopback that gives set replies, and remembers what it was asked.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::support::{self, Run, Scratch};

pub const TOKEN: &str = "pebble42lantern";

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    /// How many more bytes are promised than sent.
    missing: usize,
    delay: std::time::Duration,
    serves_ranges: bool,
}

impl Reply {
    pub fn ok(body: impl AsRef<[u8]>) -> Self {
        Reply {
            status: 200,
            headers: String::new(),
            body: body.as_ref().to_vec(),
            missing: 0,
            delay: std::time::Duration::ZERO,
            serves_ranges: false,
        }
    }

    pub fn json(value: Value) -> Self {
        Reply::ok(value.to_string()).header("Content-Type", "application/json")
    }

    pub fn status(status: u16) -> Self {
        Reply { status, ..Reply::ok("Server Error") }
    }

    pub fn redirect(to: &str) -> Self {
        Reply::status(302).header("Location", to)
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        Reply { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    pub fn next_page(self, url: &str) -> Self {
        self.header("Link", &format!("<{url}>; rel=\"next\", <{url}0>; rel=\"last\""))
    }

    pub fn late(self) -> Self {
        Reply { delay: std::time::Duration::from_millis(1200), ..self }
    }

    pub fn in_ranges(self) -> Self {
        Reply { serves_ranges: true, ..self }
    }

    /// The part that a request asks for.
    fn part(self, request: &str) -> Self {
        let range =
            request.lines().find_map(|line| line.strip_prefix("range: bytes=")?.split_once('-'));
        let (Some((first, last)), true) = (range, self.serves_ranges) else { return self };
        let (length, last): (usize, usize) = (self.body.len(), last.parse().unwrap());
        let (first, last) =
            first.parse().map_or((length.saturating_sub(last), length - 1), |first| (first, last));
        let part = Reply { status: 206, body: self.body[first..=last].to_vec(), ..self };
        part.header("Content-Range", &format!("bytes {first}-{last}/{length}"))
    }

    pub fn cut(self) -> Self {
        Reply { missing: 100, ..self }
    }
}

#[derive(Default)]
struct State {
    routes: Vec<(String, Vec<Reply>)>,
    requests: Vec<String>,
}

pub struct Mock {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = Arc::clone(&state);
        std::thread::spawn(move || {
            listener.incoming().flatten().for_each(|stream| serve(&stream, &shared))
        });
        Mock { url, state }
    }

    /// `route` is a path, with any query parameters that a request must have. The last set wins.
    pub fn on(&self, route: &str, reply: Reply) {
        self.in_turn(route, vec![reply]);
    }

    /// Gives each reply once, and then the last for ever.
    pub fn in_turn(&self, route: &str, replies: Vec<Reply>) {
        self.state.lock().unwrap().routes.push((route.to_owned(), replies));
    }

    /// The request line and headers of each request that holds `text`.
    pub fn requests(&self, text: &str) -> Vec<String> {
        let requests = &self.state.lock().unwrap().requests;
        requests.iter().filter(|request| request.contains(text)).cloned().collect()
    }
}

fn serve(mut stream: &TcpStream, state: &Mutex<State>) {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let (path, query) = split(request.split(' ').nth(1).unwrap_or_default());
    let mut state = state.lock().unwrap();
    let route = state.routes.iter_mut().rfind(|(route, _)| {
        let (own_path, own_query) = split(route);
        own_path == path && own_query.iter().all(|parameter| query.contains(parameter))
    });
    let reply = match route {
        Some((_, replies)) if replies.len() > 1 => replies.remove(0),
        Some((_, replies)) => replies[0].clone(),
        None => Reply::status(404),
    };
    let Reply { status, headers, body, missing, delay, .. } = reply.part(&request);
    state.requests.push(request);
    std::thread::sleep(delay);
    let length = body.len() + missing;
    let head = format!(
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n"
    );
    let _ = stream.write_all(&[head.as_bytes(), &body].concat());
}

fn split(target: &str) -> (&str, Vec<&str>) {
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    (path, query.split_terminator('&').collect())
}

/// A mock service with a red build and a green one before it, and a user who is set up for it.
pub struct World {
    pub mock: Mock,
    pub scratch: Scratch,
    /// The variable that steers the product to the mock, and the one that holds its token.
    pub variables: (&'static str, &'static str),
    /// The header that should carry the token.
    pub authorisation: &'static str,
    /// The red build's address in a browser, and the green one's.
    pub red: String,
    pub green: String,
    /// The route of the red build's log, and its text.
    pub red_log: (&'static str, String),
}

impl World {
    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with(args, TOKEN)
    }

    pub fn run_with(&self, args: &[&str], token: &str) -> Run {
        let (server, token_variable) = self.variables;
        let run =
            run_online(&self.scratch, args, &[(server, &self.mock.url), (token_variable, token)]);
        assert!(!format!("{run:?}").contains(TOKEN), "the token is printed: {run:?}");
        run
    }

    pub fn diff(&self) -> Run {
        self.run(&["diff", &self.red, "--format", "json"])
    }
}

/// Runs with a cache of its own, and past any proxy.
pub fn run_online(scratch: &Scratch, args: &[&str], variables: &[(&str, &str)]) -> Run {
    let mut command = scratch.command();
    command.env("BUILDDRIFT_CACHE_DIR", scratch.path("cache")).env("NO_PROXY", "127.0.0.1");
    support::finish(command.envs(variables.iter().copied()).args(args))
}
