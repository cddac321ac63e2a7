//! A package index on loopback.

use std::sync::{Arc, Mutex};

use serde_json::json;
use tiny_http::{Header, Response, Server};

pub struct MockIndex {
    server: Arc<Server>,
    /// Each request's path and `Authorization` header.
    pub requests: Arc<Mutex<Vec<(String, String)>>>,
}

/// Status, content type and body.
pub type Reply = (u16, &'static str, String);

impl MockIndex {
    /// Answers each project's name with `reply`.
    pub fn new(reply: impl Fn(&str) -> Reply + Send + 'static) -> Self {
        MockIndex::of_bytes(move |project| {
            let (status, kind, body) = reply(project);
            (status, kind, body.into_bytes())
        })
    }

    /// What is no project is asked for by its whole path.
    pub fn of_bytes(reply: impl Fn(&str) -> (u16, &'static str, Vec<u8>) + Send + 'static) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let index = MockIndex { server: server.clone(), requests: Arc::default() };
        let requests = index.requests.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let sent = request.headers().iter().find(|it| it.field.equiv("Authorization"));
                let sent = sent.map(|header| header.value.to_string()).unwrap_or_default();
                requests.lock().unwrap().push((request.url().to_owned(), sent));
                let (status, kind, body) =
                    reply(request.url().trim_start_matches("/simple/").trim_end_matches('/'));
                let kind = Header::from_bytes("Content-Type", kind).unwrap();
                let response = Response::from_data(body).with_status_code(status);
                // tiny_http can leave a connection unread while its threads wait on idle ones.
                let close = Header::from_bytes("Connection", "close").unwrap();
                _ = request.respond(response.with_header(kind).with_header(close));
            }
        });
        index
    }

    /// Serves JSON. Each line is a file's name, the day of its upload, and perhaps why it was yanked.
    pub fn of_files(files: &'static str) -> Self {
        MockIndex::new(move |project| {
            let lines = files.lines().map(str::trim);
            let files = lines.filter(|line| line.starts_with(&format!("{project}-"))).map(|line| {
                let words: Vec<&str> = line.splitn(3, ' ').collect();
                json!({
                    "filename": words[0],
                    "url": format!("../../files/{}", words[0]),
                    "hashes": {},
                    "upload-time": format!("{}T10:00:00.25Z", words[1]),
                    "yanked": words.get(2).map_or(json!(false), |reason| json!(reason)),
                })
            });
            let files: Vec<_> = files.collect();
            let status = if files.is_empty() { 404 } else { 200 };
            (status, "application/vnd.pypi.simple.v1+json", json!({ "files": files }).to_string())
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}/simple", self.server.server_addr())
    }
}

impl Drop for MockIndex {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
