//! GitLab.

use serde_json::{Value, json};

use crate::logs::{assert_refused, changes, install};
use crate::mock::{Mock, Reply, World};
use crate::support::Scratch;

const API: &str = "/api/v4/projects/acme%2Fweb%2Fsite";

fn job(id: u64, name: &str, branch: &str, status: &str) -> Value {
    json!({ "id": id, "name": name, "ref": branch, "status": status, "pipeline": { "id": id / 10 } })
}

fn add_pipeline(mock: &Mock, id: u64, status: &str, packages: &str) {
    let jobs = [job(id * 10 + 1, "docs", "main", status), job(id * 10, "lint", "main", "success")];
    mock.on(&format!("{API}/pipelines/{id}/jobs"), Reply::json(json!(jobs)));
    mock.on(&format!("{API}/jobs/{id}1"), Reply::json(jobs[0].clone()));
    mock.on(&format!("{API}/jobs/{id}1/trace"), Reply::ok(install(packages)));
}

pub fn world() -> World {
    let mock = Mock::start();
    let first = Reply::json(json!([{ "id": 40 }, { "id": 30 }, { "id": 20 }]));
    let second = format!("{API}/pipelines?ref=main&page=2");
    mock.on(
        &format!("{API}/pipelines?ref=main"),
        first.next_page(&format!("{}{second}", mock.url)),
    );
    mock.on(&second, Reply::json(json!([{ "id": 10 }])));
    mock.on(API, Reply::json(json!({ "default_branch": "main" })));
    add_pipeline(&mock, 10, "success", "quill-1.0");
    add_pipeline(&mock, 20, "failed", "quill-2.0");
    add_pipeline(&mock, 30, "failed", "quill-2.0");
    add_pipeline(&mock, 40, "success", "quill-4.0");
    World {
        scratch: Scratch::new(),
        variables: ("CI_SERVER_URL", "GITLAB_TOKEN"),
        authorisation: "private-token: ",
        red: format!("{}/acme/web/site/-/jobs/301", mock.url),
        green: format!("{}/acme/web/site/-/jobs/101", mock.url),
        red_log: ("/api/v4/projects/acme%2Fweb%2Fsite/jobs/301/trace", install("quill-2.0")),
        mock,
    }
}

#[test]
fn without_a_token_a_public_log_is_read_but_no_earlier_one_is_found() {
    let world = world();
    world.mock.on(&format!("{API}/jobs/301"), Reply::status(401));
    world.mock.on("/acme/web/site/-/jobs/301/raw", Reply::ok(&world.red_log.1));
    let shown = world.run_with(&["show", &world.red, "--format", "json"], "").json();
    assert_eq!(shown["facts"][0]["value"], "2.0");
    assert_refused(&world.run_with(&["diff", &world.red], ""), &["builds before", "GITLAB_TOKEN"]);
}

#[test]
fn a_merge_request_falls_back_to_the_default_branch() {
    let world = world();
    let request = job(301, "docs", "refs/merge-requests/5/head", "failed");
    world.mock.on(&format!("{API}/jobs/301"), Reply::json(request));
    world.mock.on(
        &format!("{API}/pipelines?ref=refs%2Fmerge-requests%2F5%2Fhead"),
        Reply::json(json!([])),
    );
    let run = world.diff();
    assert_eq!(changes(&run.json()), ["quill 1.0 2.0"]);
    assert!(run.stderr.contains("on `main` that passed, since"), "{run:?}");
}

#[test]
fn a_running_job_is_refused() {
    let world = world();
    world.mock.on(&format!("{API}/jobs/301"), Reply::json(job(301, "docs", "main", "running")));
    assert_refused(&world.diff(), &["has not finished", "running"]);
}

#[test]
fn an_empty_trace_is_an_erased_log() {
    let world = world();
    world.mock.on(world.red_log.0, Reply::ok(""));
    assert_refused(&world.diff(), &["expired or was deleted"]);
}

#[test]
fn a_ref_with_no_pass_is_compared_with_its_target_an_earlier_tag_or_the_default_branch() {
    for (branch, is_tag, old) in
        [("refs/merge-requests/5/head", false, "1.5"), ("v2", true, "1.5"), ("topic", false, "1.0")]
    {
        let world = world();
        let on = |route: &str, reply| world.mock.on(&format!("{API}/{route}"), Reply::json(reply));
        let mut red = job(301, "docs", branch, "failed");
        red["tag"] = json!(is_tag);
        on("jobs/301", red);
        on("pipelines", json!([]));
        if !is_tag {
            on("pipelines?ref=main", json!([{ "id": 10 }]));
        }
        on("merge_requests/5", json!({ "target_branch": "v1" }));
        on("pipelines?scope=tags", json!([{ "id": 15, "ref": "v1" }]));
        on("pipelines?ref=v1", json!([{ "id": 15 }]));
        add_pipeline(&world.mock, 15, "success", "quill-1.5");
        assert_eq!(changes(&world.diff().json()), [format!("quill {old} 2.0")], "{branch}");
    }
}
