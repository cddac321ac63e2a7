//! Read the Docs.

use serde_json::{Value, json};

use crate::logs::{assert_refused, changes, rtd};
use crate::mock::{Mock, Reply, TOKEN, World};
use crate::support::Scratch;

const LIST: &str = "/api/v3/projects/site/versions/latest/builds/";
const RED_LOG: &str = "/api/v2/build/30.txt";

fn listed(id: u64, state: &str, success: bool) -> Value {
    let created = format!("2026-03-01T00:{id}:00.123456Z");
    json!({ "id": id, "created": created, "success": success, "state": { "code": state } })
}

fn page(next: Option<String>, results: &[Value]) -> Reply {
    Reply::json(json!({ "count": 4, "next": next, "previous": null, "results": results }))
}

pub fn world() -> World {
    let mock = Mock::start();
    let log = |id, packages, passed| rtd(id, "latest", "abc1234", packages, passed);
    let first = [
        listed(40, "finished", true),
        listed(30, "finished", false),
        listed(20, "finished", false),
    ];
    mock.on(LIST, page(Some(format!("{}{LIST}?offset=100", mock.url)), &first));
    mock.on(&format!("{LIST}?offset=100"), page(None, &[listed(10, "finished", true)]));
    mock.on("/api/v2/build/10.txt", Reply::ok(log(10, "quill-1.0", true)));
    mock.on("/api/v2/build/20.txt", Reply::ok(log(20, "quill-2.0", false)));
    mock.on(RED_LOG, Reply::ok(log(30, "quill-2.0", false)));
    World {
        scratch: Scratch::new(),
        variables: ("BUILDDRIFT_READTHEDOCS_URL", "READTHEDOCS_TOKEN"),
        authorisation: "authorization: Token ",
        red: format!("{}/projects/site/builds/30/", mock.url),
        green: format!("{}/projects/site/builds/10/", mock.url),
        red_log: (RED_LOG, log(30, "quill-2.0", false)),
        mock,
    }
}

#[test]
fn a_pull_request_falls_back_to_latest() {
    let world = world();
    world.mock.on(RED_LOG, Reply::ok(rtd(30, "512", "abc1234", "quill-2.0", false)));
    let run = world.diff();
    assert_eq!(changes(&run.json()), ["quill 1.0 2.0"]);
    assert!(
        run.stderr.contains("`latest` that passed, since this pull request has none"),
        "{run:?}"
    );
}

#[test]
fn a_running_build_is_refused_until_it_ends() {
    let world = world();
    let running = world.red_log.1.replace("State: finished", "State: building");
    world.mock.in_turn(RED_LOG, vec![Reply::ok(running), Reply::ok(&world.red_log.1)]);
    assert_refused(&world.diff(), &["has not finished", "building"]);
    assert_eq!(world.diff().code, 0);
}

#[test]
fn a_version_that_never_passed_says_so() {
    let world = world();
    world.mock.on(LIST, page(None, &[listed(20, "cancelled", false)]));
    assert_refused(&world.diff(), &["no recent build of version `latest` passed"]);
}

#[test]
fn a_next_page_on_another_origin_is_asked_of_the_service_itself() {
    let (world, stranger) = (world(), Mock::start());
    world
        .mock
        .on(&format!("{LIST}?limit=100"), page(Some(format!("{}/?offset=100", stranger.url)), &[]));
    assert_eq!(changes(&world.diff().json()), ["quill 1.0 2.0"]);
    assert_eq!(stranger.requests("GET").len(), 0);
}

#[test]
fn an_odd_answer_is_not_quoted() {
    let world = world();
    world.mock.on(LIST, Reply::json(json!({ "results": TOKEN })));
    assert_refused(&world.diff(), &["not what its API documents"]);
}

#[test]
fn history_leaves_out_a_build_whose_log_is_gone() {
    let world = world();
    world.mock.on("/api/v2/build/20.txt", Reply::status(410));
    let run = world.run(&["history", &world.red, "--last", "9", "--format", "json"]);
    assert_eq!(run.json()["builds"].as_array().unwrap().len(), 2);
    assert!(run.stderr.contains("builds/20/ is left out: its log is gone"), "{run:?}");
}

#[test]
fn the_first_build_of_a_version_falls_back_to_latest() {
    let world = world();
    world.mock.on(RED_LOG, Reply::ok(rtd(30, "v2", "abc1234", "quill-2.0", false)));
    world.mock.on(&LIST.replace("latest", "v2"), page(None, &[]));
    assert_eq!(changes(&world.diff().json()), ["quill 1.0 2.0"]);
}

#[test]
fn nobody_is_told_to_set_a_token_that_is_set() {
    let world = world();
    world.mock.on(RED_LOG, Reply::status(404));
    assert_refused(&world.diff(), &["check that READTHEDOCS_TOKEN holds"]);
    assert_refused(&world.run_with(&["diff", &world.red], ""), &["set READTHEDOCS_TOKEN"]);
}

#[cfg(target_os = "linux")]
#[test]
fn only_https_needs_certificates() {
    let World { mock, scratch, .. } = world();
    scratch.write("none/empty.pem", "");
    let settings = [("SSL_CERT_FILE", "none/empty.pem"), ("SSL_CERT_DIR", "none")];
    let show = |url: &str| crate::mock::run_online(&scratch, &["show", url], &settings);
    let url = format!("{}{RED_LOG}", mock.url);
    assert_eq!(show(&url).code, 0);
    assert_refused(&show(&url.replace("http:", "https:")), &["CA certificates"]);
}
