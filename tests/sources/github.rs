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

fn red_run(world: &World, fields: Value) {
    let fields = fields.as_object().unwrap().iter();
    let run = fields.fold(run(30, "failure"), |run, (key, value)| with(run, key, value.clone()));
    on(world, "runs/30", Reply::json(run));
}

#[test]
fn jobs_that_did_not_run_again_come_from_the_attempt_in_which_they_ran() {
    let world = world();
    red_run(&world, json!({ "run_attempt": 3, "run_started_at": "2026-03-02T00:00:00Z" }));
    let kept = with(job(301, "docs", "success"), "started_at", json!("2026-03-01T00:30:00Z"));
    on(&world, "runs/30/jobs", Reply::json(json!({ "jobs": [kept] })));
    let archive = |jobs: &[(&str, &str)]| {
        Reply::ok(zip(&jobs.iter().map(|(name, it)| (*name, install(it))).collect::<Vec<_>>()))
    };
    on(&world, "runs/30/logs", archive(&[("0_test.txt", "nib-3.0")]));
    on(&world, "runs/30/attempts/2/logs", archive(&[("0_test.txt", "nib-2.0")]));
    let show = || world.run(&["show", world.red.trim_end_matches("/job/301"), "--format", "json"]);
    assert_refused(&show(), &["an earlier attempt holds some of its jobs"]);
    let first = archive(&[("0_docs.txt", "quill-1.0"), ("1_test.txt", "nib-1.0")]);
    on(&world, "runs/30/attempts/1/logs", first);
    let facts = crate::support::facts(&show().json(), "python-package");
    let mut facts: Vec<_> = facts.iter().map(|fact| fact.rsplit(": ").next().unwrap()).collect();
    facts.sort_unstable();
    assert_eq!(facts, ["nib 3.0", "quill 1.0"]);
}

#[test]
fn a_green_run_that_skipped_the_failing_job_is_passed_over() {
    let world = world();
    add_run(&world.mock, 18, true, "quill-1.8");
    on(&world, "runs/18/jobs", Reply::json(json!({ "jobs": [job(181, JOB, "skipped")] })));
    on(&world, "workflows/7/runs?status=success", runs(&[run(18, "success"), run(10, "success")]));
    assert_eq!(changes(&diff_of_run(&world, &[]).json()), ["quill 1.0 2.0"]);
    on(&world, "workflows/7/runs?status=success", runs(&[run(18, "success")]));
    assert!(diff_of_run(&world, &[]).stderr.contains("though it did not run `test (3.12)"));
}

#[test]
fn a_branch_with_no_pass_is_compared_with_its_base_or_else_the_default_branch() {
    let into_release = json!([{ "base": { "ref": "release" } }]);
    let into_a_fork = json!([{ "base": { "ref": "release", "repo": { "id": 9 } } }]);
    for (fields, asked, old) in [
        (json!({}), json!([]), "1.0"),
        (json!({ "pull_requests": into_a_fork }), json!([]), "1.0"),
        (json!({ "event": "pull_request", "pull_requests": into_release }), json!([]), "1.8"),
        (json!({ "event": "pull_request" }), into_release.clone(), "1.8"),
    ] {
        let world = world();
        red_run(&world, with(fields, "head_branch", json!("topic")));
        world.mock.on(&format!("{API}/pulls?head=acme%3Atopic"), Reply::json(asked));
        on(&world, "workflows/7/runs?branch=topic", runs(&[]));
        on(&world, "workflows/7/runs?branch=release", runs(&[run(18, "success")]));
        add_run(&world.mock, 18, true, "quill-1.8");
        assert_eq!(changes(&world.diff().json()), [format!("quill {old} 2.0")]);
    }
}

#[test]
fn a_workflow_that_runs_only_for_tags_is_compared_with_an_earlier_tag() {
    let world = world();
    red_run(&world, json!({ "head_branch": "v2" }));
    let of = |id, name| with(run(id, "success"), "head_branch", json!(name));
    on(&world, "workflows/7/runs", runs(&[]));
    on(&world, "workflows/7/runs?event=push", runs(&[of(25, "topic"), of(10, "v1")]));
    on(&world, "workflows/7/runs?branch=topic", runs(&[of(25, "topic")]));
    on(&world, "workflows/7/runs?branch=v1", runs(&[of(10, "v1")]));
    assert_refused(&world.diff(), &["on `v2` or `main` passed before it"]);
    world.mock.on(&format!("{API}/tags"), Reply::json(json!([{ "name": "v2" }, { "name": "v1" }])));
    assert_eq!(changes(&world.diff().json()), ["quill 1.0 2.0"]);
}

#[test]
fn an_enterprise_server_gets_its_own_token_alone() {
    for variable in ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"] {
        let World { mock, scratch, red, .. } = world();
        let settings =
            [("GITHUB_SERVER_URL", &*mock.url), ("GH_TOKEN", "public"), (variable, "own")];
        assert_eq!(crate::mock::run_online(&scratch, &["show", &red], &settings).code, 0);
        assert_eq!(mock.requests("Bearer own").len(), mock.requests("GET").len());
    }
}
