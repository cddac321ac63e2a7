//! GitHub Actions.

use serde_json::{Value, json};

use crate::logs::{assert_refused, changes, install, zip};
use crate::mock::{Mock, Reply, World};
use crate::support::Scratch;

const API: &str = "/api/v3/repos/acme/site";
const JOB: &str = "test (3.12) / docs";

fn run(id: u64, conclusion: &str) -> Value {
    json!({
        "id": id, "workflow_id": 7, "run_attempt": 1, "status": "completed", "conclusion": conclusion,
        "event": "push", "head_branch": "main", "created_at": format!("2026-03-01T00:{id}:00Z"),
        "repository": { "full_name": "acme/site" }, "head_repository": { "full_name": "acme/site" },
    })
}

fn job(id: u64, name: &str, conclusion: &str) -> Value {
    json!({ "id": id, "run_id": id / 10, "name": name, "status": "completed", "conclusion": conclusion,
        "started_at": "2026-03-01T00:00:00Z" })
}

fn with(mut value: Value, key: &str, field: Value) -> Value {
    value[key] = field;
    value
}

fn runs(runs: &[Value]) -> Reply {
    Reply::json(json!({ "workflow_runs": runs }))
}

/// Run `id`, with job `id`1 ending as given and job `id`2 the other way.
fn add_run(mock: &Mock, id: u64, passed: bool, packages: &str) {
    let [own, other] = if passed { ["success", "failure"] } else { ["failure", "success"] };
    let jobs = [job(id * 10 + 2, "test (3.11) / docs", other), job(id * 10 + 1, JOB, own)];
    let on = |route: String, reply| mock.on(&format!("{API}/actions/{route}"), reply);
    on(format!("runs/{id}"), Reply::json(run(id, "failure")));
    on(format!("runs/{id}/jobs"), Reply::json(json!({ "jobs": jobs })));
    on(format!("jobs/{id}1"), Reply::json(jobs[1].clone()));
    on(format!("jobs/{id}1/logs"), Reply::ok(install(packages)));
    on(
        format!("runs/{id}/logs"),
        Reply::ok(zip(&[("0_test (3.12)  docs.txt", install(packages))])),
    );
}

pub fn world() -> World {
    let mock = Mock::start();
    let list = format!("{API}/actions/workflows/7/runs");
    let fork = with(run(25, "success"), "head_repository", json!({ "full_name": "fork/site" }));
    let first = runs(&[run(40, "success"), run(30, "failure"), fork, run(20, "failure")]);
    let second = "/api/v3/repositories/1/runs?page=2";
    mock.on(&format!("{list}?branch=main"), first.next_page(&format!("{}{second}", mock.url)));
    mock.on(second, runs(&[run(10, "failure")]));
    mock.on(API, Reply::json(json!({ "default_branch": "main" })));
    add_run(&mock, 10, true, "quill-1.0");
    add_run(&mock, 20, false, "quill-2.0");
    add_run(&mock, 25, true, "quill-0.25");
    add_run(&mock, 30, false, "quill-2.0");
    add_run(&mock, 40, true, "quill-4.0");
    World {
        scratch: Scratch::new(),
        variables: ("GITHUB_SERVER_URL", "GH_TOKEN"),
        authorisation: "authorization: Bearer ",
        red: format!("{}/acme/site/actions/runs/30/job/301", mock.url),
        green: format!("{}/acme/site/actions/runs/10/job/101", mock.url),
        red_log: ("/api/v3/repos/acme/site/actions/jobs/301/logs", install("quill-2.0")),
        mock,
    }
}

fn on(world: &World, route: &str, reply: Reply) {
    world.mock.on(&format!("{API}/actions/{route}"), reply);
}

fn diff_of_run(world: &World, flags: &[&str]) -> crate::support::Run {
    world.run(
        &[&["diff", world.red.trim_end_matches("/job/301"), "--format", "json"], flags].concat(),
    )
}

#[test]
fn a_run_is_compared_with_the_last_run_that_passed_whatever_the_order_of_the_list() {
    let world = world();
    let first = runs(&[run(10, "success"), run(15, "success")]);
    on(&world, "workflows/7/runs?status=success", first.next_page("?page=2"));
    on(&world, "workflows/7/runs?page=2", runs(&[run(18, "success")]));
    add_run(&world.mock, 18, true, "quill-1.8");
    assert_eq!(changes(&diff_of_run(&world, &[]).json()), ["quill 1.8 2.0"]);
}

#[test]
fn job_picks_one_job_of_a_run_even_while_others_are_running() {
    let world = world();
    let running =
        with(with(run(30, ""), "conclusion", Value::Null), "status", json!("in_progress"));
    on(&world, "runs/30", Reply::json(running));
    assert_refused(&diff_of_run(&world, &[]), &["has not finished", "in_progress"]);
    assert_eq!(changes(&diff_of_run(&world, &["--job", JOB]).json()), ["quill 1.0 2.0"]);
    assert_refused(&diff_of_run(&world, &["--job", "lint"]), &["no job named `lint`", JOB]);
}

#[test]
fn a_pull_request_falls_back_to_the_default_branch() {
    let world = world();
    let request = with(
        with(run(30, "failure"), "event", json!("pull_request")),
        "head_branch",
        json!("fix/a"),
    );
    on(&world, "runs/30", Reply::json(request));
    on(&world, "workflows/7/runs?branch=fix%2Fa", runs(&[run(20, "failure")]));
    let run = world.diff();
    assert_eq!(changes(&run.json()), ["quill 1.0 2.0"]);
    assert!(
        run.stderr.contains("on `main` that passed, since this pull request has none"),
        "{run:?}"
    );
}

#[test]
fn an_earlier_attempt_that_passed_comes_first() {
    let world = world();
    on(&world, "jobs/301", Reply::json(with(job(301, JOB, "failure"), "run_attempt", json!(2))));
    on(
        &world,
        "runs/30/attempts/1/jobs",
        Reply::json(json!({ "jobs": [job(300, JOB, "success")] })),
    );
    on(&world, "jobs/300/logs", Reply::ok(install("quill-1.9")));
    assert_eq!(changes(&world.diff().json()), ["quill 1.9 2.0"]);
}

#[test]
fn running_again_does_not_bring_back_the_cached_run() {
    let world = world();
    let show =
        || world.run(&["show", world.red.trim_end_matches("/job/301"), "--format", "json"]).json();
    assert_eq!(show()["facts"][0]["value"], "2.0");
    add_run(&world.mock, 30, false, "quill-2.1");
    on(&world, "runs/30", Reply::json(with(run(30, "failure"), "run_attempt", json!(2))));
    assert_eq!(show()["facts"][0]["value"], "2.1");
}

#[test]
fn a_job_without_a_log_says_why() {
    let world = world();
    on(&world, "jobs/301", Reply::json(job(301, JOB, "skipped")));
    assert_refused(&world.diff(), &["never ran", "skipped"]);
}

#[test]
fn a_spent_quota_is_a_rate_limit_and_not_a_lack_of_rights() {
    let world = world();
    let spent = Reply::status(403).header("x-ratelimit-remaining", "0");
    on(&world, "jobs/301", spent.header("x-ratelimit-reset", "99999999999"));
    assert_refused(&world.diff(), &["GitHub's rate limit"]);
}
