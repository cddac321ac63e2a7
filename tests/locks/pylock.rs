//! `lock --format pylock`, against an index on loopback.

use crate::*;
use serde_json::json;

/// Serves `six` 1.16.0 and 1.17.0, fails for `broken`, and lacks all else.
fn index() -> String {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://bot:hunter2@{}/simple", server.server_addr());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let names = ["six-1.16.0-py3-none-any.whl", "six-1.16.0.tar.gz", "six-1.17.0.tar.gz"];
            let files = names.map(|name| json!({ "filename": name, "url": format!("/files/{name}"), "hashes": { "sha256": "ab".repeat(32) } }));
            let status = match request.url() {
                "/simple/six/" => 200,
                "/simple/broken/" => 400,
                _ => 404,
            };
            let page = tiny_http::Response::from_string(
                json!({ "meta": { "api-version": "1.0" }, "files": files }).to_string(),
            );
            let media_type: tiny_http::Header =
                "Content-Type: application/vnd.pypi.simple.v1+json".parse().unwrap();
            request.respond(page.with_header(media_type).with_status_code(status)).unwrap();
        }
    });
    url
}

fn export(scratch: &Scratch, variable: Option<(&str, String)>) -> Run {
    let mut command = scratch.command();
    command.env_remove("PIP_INDEX_URL").env_remove("UV_DEFAULT_INDEX").env_remove("UV_INDEX_URL");
    support::finish(command.envs(variable).env("NO_PROXY", "127.0.0.1").args([
        "lock",
        "new",
        "-o",
        "pylock.toml",
    ]))
}

#[test]
fn each_release_lists_its_files_and_what_the_index_lacks_is_left_out() {
    for variable in ["PIP_INDEX_URL", "UV_DEFAULT_INDEX"] {
        let scratch = pair("", pip_log("inhouse-1.0 six-1.16.0"));
        assert_has(&export(&scratch, Some((variable, index()))).stderr, "left out inhouse==1.0");
        let text = scratch.read("pylock.toml");
        assert!(!text.contains("hunter2") && !text.contains("1.17.0"), "{text}");
        let six = &text.parse::<toml::Table>().unwrap()["packages"][0];
        assert!(six["sdist"]["url"].as_str().unwrap().ends_with("/files/six-1.16.0.tar.gz"));
        assert_eq!(six["wheels"][0]["hashes"]["sha256"].as_str().unwrap(), "ab".repeat(32));
        assert_eq!(
            verdict(&scratch.run(["check", "new", "--lock", "pylock.toml", "--format", "json"])),
            "pass"
        );
    }
}

#[test]
fn without_an_index_it_points_to_requirements() {
    assert_refused(&export(&pair("", pip_log("six-1.16.0")), None), "--format requirements");
}

#[test]
fn a_failing_index_writes_nothing() {
    let scratch = pair("", pip_log("broken-1.0 six-1.16.0"));
    assert_refused(
        &export(&scratch, Some(("PIP_INDEX_URL", index()))),
        "cannot read the page of broken",
    );
    assert!(!scratch.path("pylock.toml").exists());
}
