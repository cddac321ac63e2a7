use crate::{coverage, packages};

#[test]
fn pins_are_a_listing_only_after_the_command_that_lists() {
    let log = "$ uv pip compile docs.in; pip freeze\nfuro==2024.1.29\n    # via -r docs.in\nattrs==23.1.0\nsix==1.16.0\n";
    assert_eq!(packages(log), ["attrs 23.1.0", "six 1.16.0"]);
}

#[test]
fn a_filtered_listing_is_partial() {
    for log in [
        "$ pip list | grep torch\ntorch        2.3.0\n",
        "$ pip freeze | grep torch\ntorch==2.3.0\n",
    ] {
        assert_eq!(
            (packages(log), coverage(log)),
            (vec!["torch 2.3.0".to_owned()], "partial".to_owned())
        );
    }
}

#[test]
fn old_pips_list_with_brackets() {
    assert_eq!(packages("$ pip list\nJinja2 (2.8)\napp (0.1, /src)\n"), ["app 0.1", "jinja2 2.8"]);
}

#[test]
fn a_table_ends_before_the_next_commands_banner() {
    assert_eq!(
        packages("Package Version\n------- -------\nsix     1.16.0\nPython 3.11.4\n"),
        ["six 1.16.0"]
    );
}

#[test]
fn pip_show_needs_its_location() {
    let log = "Name: numpy\nVersion: 1.26.4\nSummary: Arrays\nLocation: /usr/lib/python3/dist-packages\nName: agent\nVersion: 2.1\nStatus: up\n";
    assert_eq!(packages(log), ["numpy 1.26.4"]);
}

#[test]
fn pipenv_shows_versions_only_in_its_graph() {
    let install = "$ pipenv sync\nVirtualenv location: /src/.venv\nInstalling dependencies from Pipfile.lock (4f1a2b)...\n";
    assert_eq!(coverage(install), "quiet");
    let graph = "$ pipenv graph\nJinja2==3.1.4\n└── MarkupSafe [required: >=2.0, installed: 2.1.5]\nsix==1.16.0\n";
    assert_eq!(
        packages(&format!("{install}{graph}")),
        ["jinja2 3.1.4", "markupsafe 2.1.5", "six 1.16.0"]
    );
}

#[test]
fn make_echoes_the_command_without_a_prompt() {
    assert_eq!(packages("pip freeze\nattrs==23.1.0\n"), ["attrs 23.1.0"]);
}

#[test]
fn a_notice_within_a_listing_does_not_end_it() {
    let notice = "\n[notice] To update, run: pip install --upgrade pip\n";
    let table = format!(
        "Package    Version\n---------- -------\narrow      1.3.0\n{notice}six        1.16.0\nuv 0.5.1\n"
    );
    for log in [table, format!("$ pip freeze\narrow==1.3.0\n{notice}six==1.16.0\n")] {
        assert_eq!(packages(&log), ["arrow 1.3.0", "six 1.16.0"], "{log}");
    }
}
