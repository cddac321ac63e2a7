//! Where `--fix` writes, and what it leaves alone.

use crate::assert_says;
use crate::index::MockIndex;
use crate::support::Run;
use crate::workshop::{KILN_2_FAILS, Workshop};

const KILN: &str = "
    kiln-1.0-py3-none-any.whl 2021-01-01
    kiln-1.5-py3-none-any.whl 2021-06-01
    kiln-2.0-py3-none-any.whl 2022-01-01";
const WHY: &str = "# kiln 2.0 breaks the build: TypeError: too hot";

fn workshop(install: &str) -> Workshop {
    let log = |kiln| {
        format!(
            "$ python -m venv .venv\n$ .venv/bin/pip install {install}\nSuccessfully installed kiln-{kiln}\n"
        )
    };
    Workshop::of_files(&log("1.0"), &log("2.0"))
}

fn fix(workshop: &Workshop, script: &str) -> Run {
    let run = workshop.text(&["--fix", "--index-url", &MockIndex::of_files(KILN).url()], script);
    assert_eq!(run.code, 0, "{run:?}");
    run
}

/// `WHY` in `after` stands for the comment.
#[track_caller]
fn assert_becomes(install: &str, name: &str, before: &str, after: &str) {
    let workshop = workshop(install);
    workshop.0.write(name, before);
    let run = fix(&workshop, KILN_2_FAILS);
    assert_eq!(workshop.0.read(name), after.replace("WHY", WHY), "{run:?}");
    assert_says(&run.stdout, &format!("Changed {name}"));
}

#[test]
fn an_entry_of_a_requirements_file_keeps_all_that_still_holds() {
    for (before, after) in [
        (
            "clay\nKiln[gas] >= 1, <9 ; os_name == 'posix'  # hot\n",
            "clay\nWHY\nKiln[gas] >= 1, <2 ; os_name == 'posix'  # hot\n",
        ),
        ("kiln>=1; os_name == 'nt'\n", "kiln>=1; os_name == 'nt'\nWHY\nkiln<2\n"),
        (
            "kiln<1; python_version < '3'\nkiln; python_version >= '3'\n",
            "kiln<1; python_version < '3'\nWHY\nkiln<2; python_version >= '3'\n",
        ),
        ("kiln==2.0\n", "WHY\nkiln<2\n"),
        ("kiln-tools>=3", "kiln-tools>=3\nWHY\nkiln<2\n"),
        ("\u{feff}kiln\r\nclay\r\n", "\u{feff}WHY\r\nkiln<2\r\nclay\r\n"),
    ] {
        assert_becomes("-r requirements/ci.txt", "requirements/ci.txt", before, after);
    }
}

#[test]
fn beside_a_bug_report_the_change_is_told_and_the_compared_file_is_not_quoted() {
    let (workshop, index) = (workshop("-r requirements.txt"), MockIndex::of_files(KILN));
    workshop.0.write("requirements.txt", "kiln\n").write("out.txt", "precious");
    let options =
        ["--fix", "--compare", "out.txt", "--format", "markdown", "--index-url", &index.url()];
    let run =
        workshop.text(&options, "if has kiln '2.*'; then echo hot; else echo warm; fi > out.txt");
    assert_says(&run.stderr, "+kiln<2");
    assert_says(&run.stdout, "out.txt is not what it writes with the good version");
    assert!(!run.stdout.contains("precious"), "{run:?}");
}

#[test]
fn a_file_from_powershell_stays_utf_16() {
    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let workshop = workshop("-r requirements.txt");
    workshop.0.write("requirements.txt", utf16("kiln\r\n"));
    fix(&workshop, KILN_2_FAILS);
    assert_eq!(
        std::fs::read(workshop.0.path("requirements.txt")).unwrap(),
        utf16(&format!("{WHY}\r\nkiln<2\r\n"))
    );
}

#[test]
fn a_new_entry_goes_to_the_constraints_that_the_build_reads() {
    let workshop = workshop("-r requirements.txt");
    workshop.0.write("requirements.txt", "-c held.txt\nclay\n").write("held.txt", "");
    fix(&workshop, KILN_2_FAILS);
    assert_eq!(workshop.0.read("held.txt"), format!("{WHY}\nkiln<2\n"));
    assert_eq!(workshop.0.read("requirements.txt"), "-c held.txt\nclay\n");
}

#[test]
fn pyproject_keeps_its_layout_and_a_tool_of_the_tests_goes_to_their_extra() {
    let project = "[project]\nname = 'pots'\n";
    let extra = "dependencies = ['clay']\n[project.optional-dependencies]\n";
    for (before, after) in [
        (
            "dependencies = [\n  \"kiln>=1\",  # hot\n]\n".to_owned(),
            "dependencies = [\n  WHY\n  \"kiln>=1,<2\",  # hot\n]\n".to_owned(),
        ),
        (format!("{extra}test = ['slip']\n"), format!("{extra}WHY\ntest = ['slip', 'kiln<2']\n")),
        (
            format!("{extra}test = [\n    'slip'  # wet\n]\n"),
            format!("{extra}test = [\n    'slip',  # wet\n    WHY\n    'kiln<2'\n]\n"),
        ),
    ] {
        assert_becomes(
            "'.[test]'",
            "pyproject.toml",
            &format!("{project}{before}"),
            &format!("{project}{after}"),
        );
    }
}

#[test]
fn the_pip_list_of_an_environment_file_is_a_place_too() {
    let before = "dependencies:\n  - pip\n  - pip:\n      - \"kiln\"  # hot\n";
    let after = "dependencies:\n  - pip\n  - pip:\n      WHY\n      - \"kiln<2\"  # hot\n";
    assert_becomes("-r /tmp/condaenv.txt", "environment.yml", before, after);
}

#[test]
fn where_the_place_is_not_plain_nothing_changes_and_the_report_says_what_to_add() {
    for (install, name, text, place) in [
        (".", "setup.py", "setup(install_requires=['kiln'])\n", "to the requirements in setup.py"),
        (
            "-r all.txt",
            "all.txt",
            "kiln==2.0 \\\n  --hash=sha256:ab\n",
            "to the file that all.txt is compiled from",
        ),
        ("-r all.txt", "all.txt", "kiln\nkiln[gas]>1\n", "to all.txt"),
        (
            ". kiln",
            "pyproject.toml",
            "[project]\nname = 'pots'\ndependencies = ['clay']\n",
            "to the build's install command",
        ),
    ] {
        let workshop = workshop(install);
        workshop.0.write(name, text);
        assert_says(&fix(&workshop, KILN_2_FAILS).stdout, &format!("Add `kiln<2` {place}"));
        assert_eq!(workshop.0.read(name), text);
    }
}

#[test]
fn a_log_cannot_name_a_file_outside_the_project() {
    let outside = crate::support::Scratch::new();
    let workshop = workshop(&format!(
        "-r {}",
        outside.write("other.txt", "kiln\n").path("other.txt").display()
    ));
    fix(&workshop, KILN_2_FAILS);
    assert_eq!(outside.read("other.txt"), "kiln\n");
}

#[test]
fn a_constraint_that_is_not_verified_is_not_written() {
    let workshop = workshop("-r requirements.txt");
    workshop.0.write("requirements.txt", "kiln\n");
    // The stand-in resolves nothing, so its fresh install lacks kiln.
    let run = fix(&workshop, "has kiln '1.*' || fail 'TypeError: too hot'");
    assert_says(&run.stdout, "Fix  not verified");
    assert_says(&run.stderr, "--fix changed nothing");
    assert_eq!(workshop.0.read("requirements.txt"), "kiln\n");
}

#[test]
fn an_error_stays_a_comment() {
    let workshop = workshop("-r requirements.txt");
    workshop.0.write("requirements.txt", "kiln\n");
    fix(&workshop, "! has kiln '2.*' || fail 'LookupError: unknown encoding: rot13 é \\'");
    let comment = "# kiln 2.0 breaks the build: LookupError: unknown encoding : rot13";
    assert_eq!(workshop.0.read("requirements.txt"), format!("{comment}\nkiln<2\n"));
}
