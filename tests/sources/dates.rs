//! `explain` with an index: the baseline of a day, release dates, and a link whose log has expired.

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, run_online};
use crate::support::{Run, Scratch};

const ERROR: &str = "$ python app.py
Traceback (most recent call last):
  File \"/src/app.py\", line 1, in <module>
    from quill import Nib
ImportError: cannot import name 'Nib' from 'quill'
The command \"python app.py\" exited with 1.
";

/// A release a line: its name and version, its day, and then any notes.
const RELEASES: &str = "quill 1.0 2020-01-01
    quill 1.4 2020-02-01 needs=sand<2 needs=chalk;extra=='art' needs=pane;os_name=='nt'
    quill 1.5 2020-02-10 yanked
    quill 1.6 2020-02-11 python=>=3.13
    quill 1.7rc1 2020-02-12
    quill 2.0 2020-03-02
    sand 1.0 2019-01-01
    sand 2.0 2019-06-01
    chalk 1.0 2019-01-01
    pane 1.0 2019-01-01
    blotter 1.0 2019-01-01
    blotter 1.1 2020-01-01
    blotter 1.2 2020-06-01
    blotter 2.0 2020-02-01
    nova 1.0 2020-06-05";

fn index() -> Mock {
    let mock = Mock::start();
    let releases: Vec<Vec<&str>> =
        RELEASES.lines().map(|it| it.split_whitespace().collect()).collect();
    let file = |words: &Vec<&str>| {
        let name = format!("{}-{}-py3-none-any.whl", words[0], words[1]);
        let noted = |key| words.iter().filter_map(move |word| word.strip_prefix(key));
        let needs: String = noted("needs=").map(|it| format!("Requires-Dist: {it}\n")).collect();
        mock.on(
            &format!("/files/{name}.metadata"),
            Reply::ok(format!("Metadata-Version: 2.1\n{needs}")),
        );
        json!({
            "filename": name,
            "url": format!("../../files/{name}"),
            "upload-time": format!("{}T10:00:00Z", words[2]),
            "yanked": words.contains(&"yanked"),
            "requires-python": noted("python=").next(),
        })
    };
    for project in releases.chunk_by(|one, next| one[0] == next[0]) {
        mock.on(&route(project[0][0]), page(project.iter().map(file).collect()));
    }
    mock
}

fn route(project: &str) -> String {
    format!("/simple/{project}/")
}

fn page(files: Vec<Value>) -> Reply {
    Reply::ok(json!({ "files": files }).to_string())
        .header("Content-Type", "application/vnd.pypi.simple.v1+json")
}

fn red(collected: &str) -> String {
    format!(
        "$ python --version\nPython 3.11.4\n$ python -m venv .venv\n$ pip install -r requirements.txt\n\
         {collected}Successfully installed blotter-1.2 nova-1.0 quill-2.0\n{ERROR}"
    )
}

fn project(collected: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("red.log", red(collected));
    scratch
}

fn explain(scratch: &Scratch, index: &Mock, flags: &[&str]) -> Run {
    let url = format!("{}/simple", index.url);
    let run =
        run_online(scratch, &[&["explain", "red.log"], flags].concat(), &[("PIP_INDEX_URL", &url)]);
    assert_eq!(run.code, 0, "{run:?}");
    run
}

fn since(scratch: &Scratch, index: &Mock) -> Run {
    explain(scratch, index, &["--since", "1 March 2020", "--format", "json"])
}

fn changes(run: &Run) -> Vec<String> {
    let line =
        |it: &Value| format!("{} {} {}", it["name"], it["change"], it["old"]).replace('"', "");
    run.json()["changes"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_day_gives_the_newest_usable_releases_and_what_those_required() {
    let run = since(&project(""), &index());
    // Whatever keeps blotter below 2.0 today did so then.
    assert_eq!(
        changes(&run),
        ["blotter upgraded 1.1", "nova added null", "quill upgraded 1.4", "sand removed 1.0"]
    );
    let report = run.json();
    assert_eq!(report["baseline"], json!({ "kind": "date", "date": "2020-03-01" }));
    assert_eq!(report["suspects"][0]["confidence"], "likely");
    assert_eq!(report["suspects"][0]["remedy"], "quill==1.4");
    assert_eq!(run.stderr, "");
}

#[test]
fn the_projects_own_requirements_held_on_that_day_too() {
    let collected = "Collecting quill!=1.4 (from -r requirements.txt (line 1))
Collecting blotter==1.2 (from -r requirements.txt (line 2))
Collecting nova (from quill!=1.4->-r requirements.txt (line 1))
";
    let run = since(&project(collected), &index());
    assert_eq!(changes(&run), ["nova added null", "quill upgraded 1.0"]);
}

#[test]
fn what_is_inferred_is_marked_in_every_format_and_is_no_lock() {
    let (scratch, index) = (project(""), index());
    for format in ["text", "markdown", "html"] {
        let report =
            explain(&scratch, &index, &["--since", "2020-03-01", "--format", format]).stdout;
        assert!(report.contains("inferred and not seen"), "{report}");
    }
    let run = since(&scratch, &index);
    let report = run.json();
    let marked = [&report["changes"], &report["suspects"]].map(|list| list.as_array().unwrap());
    assert!(marked.into_iter().flatten().all(|it| it["inferred"] == true));
    scratch.write("answer.json", run.stdout);
    assert_eq!(scratch.run(["check", "red.log", "--lock", "answer.json"]).code, 2);
}

#[test]
fn the_index_is_asked_only_when_told_to_and_only_once() {
    let (scratch, index) = (project(""), index());
    explain(&scratch, &index, &[]);
    assert_eq!(index.requests("GET").len(), 0);
    let first = since(&scratch, &index);
    let asked = index.requests("GET").len();
    assert_eq!(since(&scratch, &index).stdout, first.stdout);
    assert_eq!(index.requests("GET").len(), asked);
    explain(&scratch, &index, &["--since", "2020-03-01", "--no-cache"]);
    assert_eq!(index.requests("GET").len(), 2 * asked);
}

#[test]
fn a_slow_page_is_waited_for() {
    let index = index();
    let late =
        json!({ "filename": "nova-0.9.tar.gz", "url": "x", "upload-time": "2019-01-01T00:00:00Z" });
    index.on(&route("nova"), page(vec![late]).late());
    assert!(changes(&since(&project(""), &index)).contains(&"nova upgraded 0.9".to_owned()));
}

#[test]
fn a_page_that_fails_or_is_cut_leaves_its_package_unknown() {
    for reply in [Reply::status(501), page(Vec::new()).cut(), Reply::ok("{\"files\": [")] {
        let index = index();
        index.on(&route("blotter"), reply);
        let run = since(&project(""), &index);
        assert_eq!(changes(&run)[0], "blotter unknown null");
        assert_eq!(run.json()["suspects"][0]["name"], "quill");
        assert!(run.stderr.starts_with("warning: nothing is inferred for blotter"), "{run:?}");
    }
}

#[test]
fn an_index_that_fails_or_has_no_dates_gives_the_offline_answer() {
    let undated = page(vec![json!({ "filename": "quill-1.0.tar.gz", "url": "x" })]);
    for reply in [Reply::status(401), Reply::status(501), undated] {
        let index = Mock::start();
        ["quill", "blotter", "nova"].iter().for_each(|name| index.on(&route(name), reply.clone()));
        let run = since(&project(""), &index);
        assert_eq!(run.json()["baseline"]["kind"], "none");
        assert_eq!(run.json()["suspects"][0]["confidence"], "possible");
        assert!(run.stderr.contains("This answer does without the index"), "{run:?}");
    }
}

#[test]
fn online_dates_a_log_by_its_newest_package() {
    let report = explain(&project(""), &index(), &["--online"]).stdout;
    let quill = "released on 2020-03-02, 95 days before the last of this build's packages";
    assert!(report.contains(quill) && report.contains("nova 1.0: it was released"), "{report}");
}

#[test]
fn the_index_and_its_credentials_are_those_of_pip_or_uv() {
    let index = index();
    let url = format!("{}/simple", index.url);
    let named = format!("[[index]]\nname = \"own\"\nurl = \"{url}\"\ndefault = true\n");
    let with_password = url.replace("://", "://ci:hush@");
    for (file, content) in [
        ("uv.toml", named.clone()),
        ("pyproject.toml", named.replace("[[index]]", "[[tool.uv.index]]")),
        ("pip.conf", format!("[global]\nindex-url = {with_password}\n")),
        ("pip.conf", format!("[install]\nindex-url = {url}\n")),
    ] {
        let scratch = project("");
        if content.contains("[install]") {
            scratch.write("netrc", "machine 127.0.0.1 login ci password hush\n");
        }
        scratch.write(file, content);
        let variables = [
            ("PIP_INDEX_URL", ""),
            ("UV_DEFAULT_INDEX", ""),
            ("UV_INDEX_URL", ""),
            ("PIP_CONFIG_FILE", "pip.conf"),
            ("NETRC", "netrc"),
            ("UV_INDEX_OWN_USERNAME", "ci"),
            ("UV_INDEX_OWN_PASSWORD", "hush"),
        ];
        let before = index.requests("GET").len();
        let run =
            run_online(&scratch, &["explain", "red.log", "--since", "2020-03-01"], &variables);
        assert!(
            run.stdout.contains("quill 1.4 → 2.0") && !format!("{run:?}").contains("hush"),
            "{run:?}"
        );
        assert!(index.requests("GET").len() > before);
        assert_eq!(index.requests("Basic Y2k6aHVzaA=="), index.requests("GET"));
    }
}

#[test]
fn a_link_is_compared_with_the_last_green_build_or_else_its_date() {
    let (world, index) = (crate::github::world(), index());
    world.mock.on(world.red_log.0, Reply::ok(red("")));
    let url = format!("{}/simple", index.url);
    let baseline = || {
        let run = world.run(&[
            "explain",
            &world.red,
            "--no-cache",
            "--index-url",
            &url,
            "--format",
            "json",
        ]);
        assert_eq!(run.json()["suspects"][0]["name"], "quill", "{run:?}");
        run.json()["baseline"]["kind"].clone()
    };
    assert_eq!(baseline(), "log");
    world.mock.on(&world.red_log.0.replace("301", "101"), Reply::status(410));
    // The green build ran long after the releases above, so one of them must come later still.
    let release = |name, time| json!({ "filename": name, "url": "x", "upload-time": time });
    let releases = [
        ("quill-1.0.tar.gz", "2001-01-01T00:00:00Z"),
        ("quill-2.0.tar.gz", "2999-01-01T00:00:00Z"),
    ];
    index.on(&route("quill"), page(releases.map(|(name, time)| release(name, time)).into()));
    assert_eq!(baseline(), "date");
}
