//! The public hosts cannot be mocked, so their addresses are tested here, with no request made.

use super::*;

const TOKENS: [(&str, &str); 3] =
    [("GITHUB_TOKEN", "t"), ("GITLAB_TOKEN", "t"), ("READTHEDOCS_TOKEN", "t")];

/// What the link names, where it would be asked for, and whether with a token.
fn meaning(url: &str, settings: &[(&str, &str)]) -> String {
    let environment = |name: &str| {
        let mut all = TOKENS.iter().chain(settings);
        all.find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned())
    };
    let (what, api) = match recognise(&Url::parse(url).unwrap(), &environment) {
        Ok(Link::ReadTheDocs { api, id }) => (format!("build {id}"), api),
        Ok(Link::GitHub { api, target, .. }) => (format!("{target:?}"), api),
        Ok(Link::GitLab { api, project, id }) => (format!("{project} {id}"), api),
        Ok(Link::Plain { api, log }) => ("plain".to_owned(), Api { root: log, ..api }),
        Err(error) => return error.to_string(),
    };
    let token = if matches!(api.access, Access::Token { .. }) { " with token" } else { "" };
    format!("{what} at {}{token}", api.root)
}

#[test]
fn links_from_a_browser_name_their_build() {
    for (url, expected) in [
        (
            "https://readthedocs.org/projects/p/builds/7/",
            "build 7 at https://app.readthedocs.org/api",
        ),
        (
            "https://app.readthedocs.com/projects/p/builds/7/#1--2",
            "build 7 at https://app.readthedocs.com/api",
        ),
        ("http://readthedocs.org/builds/p/7/", "build 7 at https://app.readthedocs.org/api"),
        (
            "https://app.readthedocs.org/api/v2/build/7.txt",
            "build 7 at https://app.readthedocs.org/api",
        ),
        (
            "https://github.com/o/r/actions/runs/1/job/2?pr=3#step:4:5",
            "Job(2) at https://api.github.com/",
        ),
        (
            "https://github.com/o/r/pull/3/checks?check_run_id=2",
            "Job(2) at https://api.github.com/",
        ),
        (
            "https://github.com/o/r/actions/runs/1/jobs/2",
            "Run { id: 1, attempt: None } at https://api.github.com/",
        ),
        (
            "https://github.com/o/r/actions/runs/1/attempts/2",
            "Run { id: 1, attempt: Some(2) } at https://api.github.com/",
        ),
        ("https://github.com/o/r/commit/00ff/checks/2/logs", "Job(2) at https://api.github.com/"),
        (
            "https://api.github.com/repos/o/r/actions/jobs/2/logs",
            "Job(2) at https://api.github.com/",
        ),
        ("https://gitlab.com/a/b/c/-/jobs/9", "a/b/c 9 at https://gitlab.com/api/v4"),
    ] {
        assert_eq!(meaning(url, &[]), format!("{expected} with token"));
    }
}

#[test]
fn a_similar_host_or_path_gets_no_token() {
    for url in [
        "https://github.com.example/o/r/actions/runs/1",
        "https://github.com:8443/o/r/actions/runs/1",
        "https://git.example/a/b/-/jobs/9",
        "https://p.readthedocs.org/projects/p/builds/7/",
        "https://github.com/o/r/raw/main/build.log",
    ] {
        assert_eq!(meaning(url, &[]), format!("plain at {url}"));
    }
}

#[test]
fn a_token_for_ones_own_server_stays_away_from_the_public_one() {
    let own = [
        ("GITHUB_SERVER_URL", "https://git.example"),
        ("GITHUB_API_URL", "https://api.git.example"),
        ("CI_SERVER_URL", "https://lab.example/gitlab"),
    ];
    for (url, expected) in [
        ("https://git.example/o/r/runs/2", "Job(2) at https://api.git.example/ with token"),
        ("https://github.com/o/r/runs/2", "Job(2) at https://api.github.com/"),
        (
            "https://lab.example/gitlab/a/b/-/jobs/9",
            "a/b 9 at https://lab.example/gitlab/api/v4 with token",
        ),
        ("https://gitlab.com/a/b/-/jobs/9", "a/b 9 at https://gitlab.com/api/v4"),
    ] {
        assert_eq!(meaning(url, &own), expected);
    }
}

#[test]
fn the_public_site_gets_no_enterprise_token() {
    let url = Url::parse("https://github.com/o/r/runs/2").unwrap();
    let environment = |name: &str| name.contains("ENTERPRISE").then(|| "t".to_owned());
    let Ok(Link::GitHub { api, .. }) = recognise(&url, &environment) else { panic!("no job") };
    assert!(matches!(api.access, Access::Anonymous(_)));
}

#[test]
fn github_enterprise_has_its_api_where_its_edition_puts_it() {
    for (server, api) in [
        ("https://git.example", "https://git.example/api/v3"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com/"),
    ] {
        let found = meaning(&format!("{server}/o/r/runs/2"), &[("GITHUB_SERVER_URL", server)]);
        assert_eq!(found, format!("Job(2) at {api} with token"));
    }
}

#[test]
fn a_jenkins_build_means_its_console_text() {
    for page in ["12", "12/", "12/console", "12/consoleFull", "12/consoleText"] {
        let found = meaning(&format!("https://ci.example/job/a/job/b%2Fc/{page}"), &[]);
        assert_eq!(found, "plain at https://ci.example/job/a/job/b%2Fc/12/consoleText");
    }
}

#[test]
fn a_page_that_is_no_build_says_which_link_to_copy() {
    for url in ["https://github.com/o/r/pull/3", "https://gitlab.com/a/b/-/pipelines/4"] {
        assert!(meaning(url, &[]).ends_with("open the failed job and copy that link"));
    }
}
