//! Addresses on no known service.

use crate::logs::{assert_refused, gzip, install};
use crate::mock::{Mock, Reply, run_online};
use crate::support::{Run, Scratch, facts};

fn show(link: &str) -> Run {
    run_online(&Scratch::new(), &["show", link, "--format", "json"], &[])
}

#[test]
fn a_jenkins_build_gets_its_console_text() {
    let mock = Mock::start();
    mock.on("/job/docs/12/consoleText", Reply::ok(install("quill-1.0")));
    assert_eq!(
        facts(&show(&format!("{}/job/docs/12/", mock.url)).json(), "python-package"),
        ["quill 1.0"]
    );
}

#[test]
fn a_password_and_a_signature_reach_their_server_and_nothing_else() {
    let (mock, storage) = (Mock::start(), Mock::start());
    mock.on("/build.log.gz?stamp=velvet", Reply::redirect(&format!("{}/blob", storage.url)));
    storage.on("/blob", Reply::ok(gzip(install("quill-1.0"))));
    let run =
        show(&format!("{}/build.log.gz?stamp=velvet", mock.url.replace("//", "//ci:velvet@")));
    assert_eq!(facts(&run.json(), "python-package"), ["quill 1.0"]);
    assert_eq!(mock.requests("authorization: Basic").len(), 1);
    assert_eq!(storage.requests("authorization").len(), 0);
    assert!(!format!("{run:?}").contains("velvet"));
}

#[test]
fn a_circle_of_redirects_ends() {
    let mock = Mock::start();
    mock.on("/log", Reply::redirect("/log"));
    assert_refused(&show(&format!("{}/log", mock.url)), &["redirects in a circle"]);
}

#[test]
fn an_unknown_gitlab_says_how_to_make_it_known() {
    let mock = Mock::start();
    mock.on("/a/b/-/jobs/9", Reply::ok("<!DOCTYPE html>"));
    assert_refused(&show(&format!("{}/a/b/-/jobs/9", mock.url)), &["web page", "CI_SERVER_URL"]);
}

#[test]
fn no_earlier_build_can_be_found() {
    let link = format!("{}/build.log", Mock::start().url);
    assert_refused(&run_online(&Scratch::new(), &["diff", &link], &[]), &["name each build"]);
}

#[test]
fn a_login_in_netrc_goes_to_its_own_host_alone() {
    for (entry, logins) in [("machine 127.0.0.1", 1), ("machine ci.example", 0), ("default", 0)] {
        let (mock, storage, scratch) = (Mock::start(), Mock::start(), Scratch::new());
        mock.on("/log", Reply::redirect(&format!("{}/blob", storage.url)));
        storage.on("/blob", Reply::ok(install("quill-1.0")));
        scratch.write("logins", format!("{entry} login ci password velvet\n"));
        let link = format!("{}/log", mock.url);
        let run = run_online(&scratch, &["show", &link], &[("NETRC", "logins")]);
        assert_eq!(run.code, 0, "{run:?}");
        assert_eq!(mock.requests("authorization: Basic Y2k6dmVsdmV0").len(), logins, "{entry}");
        assert_eq!(storage.requests("authorization").len(), 0);
        assert!(!format!("{run:?}").contains("velvet"));
    }
}
