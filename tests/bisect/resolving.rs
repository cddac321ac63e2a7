//! From a red build to a verified fix, with the real uv and pip and packages of our own.

use serde_json::json;

use crate::support::Scratch;
use crate::wheelhouse::{Release, Wheelhouse};
use crate::{assert_says, names};

const FIRES: &str = "def fire(): return 'glazed'\n";
const KILN: [Release; 7] = [
    ("clay 1.0 2023-01-01", &[], ""),
    ("clay 1.1 2024-02-01", &[], ""),
    ("kiln 1.0 2023-01-01", &["clay"], FIRES),
    ("kiln 1.5 2023-09-01", &["clay"], FIRES),
    ("kiln 2.0.0 2024-01-10", &["clay"], ""),
    ("kiln 2.1 2024-02-10", &["clay"], ""),
    ("kiln 2.2 2024-06-10", &["clay"], ""),
];
const APP: [&str; 2] = ["python", "app.py"];

/// Green in June 2023, and red in March 2024.
fn pottery(releases: &[Release], requirements: &str, app: &str) -> Wheelhouse {
    let house = Wheelhouse::new(releases);
    house.project.write("requirements.txt", requirements).write("app.py", app);
    house.record("old.log", "2023-06-01", "-r requirements.txt", "python app.py");
    house.record("new.log", "2024-03-01", "-r requirements.txt", "python app.py");
    house
}

fn passes_afresh(house: &Wheelhouse, install: &str) -> bool {
    house.record("fresh.log", "2030-01-01", install, "python app.py");
    house.project.read("fresh.log").ends_with("exited with 0.\n")
}

#[test]
#[ignore = "needs uv and pip"]
fn the_loosest_constraint_is_verified_and_written_and_a_fresh_install_then_passes() {
    for installer in ["uv", "pip"] {
        let house = pottery(&KILN, "# Ours\nkiln>=1  # the oven\n", "from kiln import fire\n");
        assert!(!passes_afresh(&house, "-r requirements.txt"));
        let run = house.bisect(&format!("old.log new.log --fix --installer {installer}"), &APP);
        assert_says(
            &run.stdout,
            "first bad release: 2.0.0 (2024-01-10); last good: 1.5 (2023-09-01)",
        );
        assert_says(
            &run.stdout,
            "Fix  verified: a fresh install of requirements.txt passes\n  kiln<2\n",
        );
        assert_says(&run.stdout, "  +kiln>=1,<2  # the oven\n");
        assert_eq!(
            house.project.read("requirements.txt"),
            "# Ours\n# kiln 2.0.0 breaks the build: ImportError: cannot import name 'fire' from 'kiln'\nkiln>=1,<2  # the oven\n"
        );
        assert!(passes_afresh(&house, "-r requirements.txt"));
    }
}

#[test]
#[ignore = "needs uv"]
fn a_later_release_that_works_is_an_upgrade() {
    let later: [Release; 2] =
        [("kiln 2.3 2024-07-01", &["clay"], FIRES), ("kiln 2.4 2024-08-01", &["clay"], FIRES)];
    let house = pottery(&[&KILN[..], &later].concat(), "kiln\n", "from kiln import fire\n");
    let report = house.bisect("old.log new.log --online --format json", &APP).json();
    assert_eq!(
        [&report["pins"], &report["constraints"]],
        [&json!(["kiln==1.0"]), &json!(["kiln>=2.3"])]
    );
    assert_eq!([&report["fix"]["verified"], &report["fix"]["written"]], [true, false]);
    assert_eq!(house.project.read("requirements.txt"), "kiln\n");
}

#[test]
#[ignore = "needs uv"]
fn what_else_a_fresh_install_would_break_is_proved_and_held_back_too() {
    let glaze: [Release; 2] =
        [("glaze 1.0 2023-01-01", &[], "shine = 1\n"), ("glaze 3.0 2025-01-01", &[], "")];
    let app = "from kiln import fire\nfrom glaze import shine\n";
    let house = pottery(&[&KILN[..], &glaze].concat(), "kiln\nglaze\n", app);
    let report = house.bisect("old.log new.log --fix --format json", &APP).json();
    assert_eq!(
        (names(&report["cause"]), names(&report["fix"]["further_causes"])),
        (vec!["kiln"], vec!["glaze"]),
        "{report:#}"
    );
    assert_eq!(report["constraints"], json!(["kiln<2", "glaze<3"]));
    assert!(passes_afresh(&house, "-r requirements.txt"));
}

#[test]
#[ignore = "needs uv"]
fn a_package_that_nothing_brings_any_more_is_required_or_its_bringer_held_back() {
    let releases = [KILN[0], KILN[2], KILN[3], ("kiln 2.0 2024-01-10", &[], FIRES)];
    let house = pottery(&releases, "kiln\n", "import clay\n");
    let report = house.bisect("old.log new.log --fix --format json", &APP).json();
    assert_eq!(report["constraints"], json!(["clay"]), "{report:#}");
    assert!(passes_afresh(&house, "-r requirements.txt"));

    std::fs::remove_file(house.project.path("requirements.txt")).unwrap();
    house.record("old.log", "2023-06-01", "kiln", "python app.py");
    house.record("new.log", "2024-03-01", "kiln", "python app.py");
    let run = house.bisect("old.log new.log --fix", &APP);
    assert_says(&run.stdout, "Add `kiln<2` to the build's install command.");
    house.project.write("held.txt", "kiln<2\n");
    assert!(passes_afresh(&house, "kiln -c held.txt"));
}

#[test]
#[ignore = "needs uv"]
fn a_package_that_dropped_two_others_is_held_back_once_and_below_both() {
    let house = Wheelhouse::new(&[
        KILN[0],
        ("sand 1.0 2023-01-01", &[], ""),
        ("kiln 1.0 2023-01-01", &["clay", "sand"], ""),
        ("kiln 2.0 2023-09-01", &["clay"], ""),
        ("kiln 3.0 2024-01-10", &[], ""),
    ]);
    house.project.write("app.py", "import clay, sand\n");
    house.record("old.log", "2023-06-01", "kiln", "python app.py");
    house.record("new.log", "2024-03-01", "kiln", "python app.py");
    let report = house.bisect("old.log new.log --online --format json", &APP).json();
    assert_eq!(report["constraints"], json!(["kiln<2"]), "{report:#}");
}

#[test]
#[ignore = "needs uv"]
fn a_date_alone_gives_a_proof_and_one_that_is_red_too_can_be_searched_back_from() {
    let house = pottery(&KILN, "kiln\n", "from kiln import fire\n");
    let report = house.bisect("--since 2023-10-01 new.log --format json", &APP).json();
    assert_eq!((names(&report["cause"]), &report["pins"]), (vec!["kiln"], &json!(["kiln==1.5"])));
    let run = house.bisect("--since 2024-02-05 new.log", &APP);
    assert_eq!(run.code, 2);
    assert_says(&run.stderr, "2024-02-05 is not green either");
    assert_says(&run.stderr, "--search-back");
    let run = house.bisect("--since 2024-02-05 new.log --search-back", &APP);
    assert_says(&run.stderr, "trying 2024-01-08");
    assert_says(&run.stdout, "Proven cause\n  kiln 1.5 → 2.1");
}

#[test]
#[ignore = "needs uv"]
fn a_result_that_changed_without_failing_is_proved() {
    let releases: [Release; 4] = [
        KILN[0],
        KILN[1],
        ("kiln 1.0 2023-01-01", &["clay"], "heat = 900"),
        ("kiln 1.1 2024-01-01", &["clay"], "heat = 950"),
    ];
    let app = "import kiln, time\nprint(f'at {time.time()} heat {kiln.heat}', file=open('out.txt', 'w'))\n";
    let house = pottery(&releases, "kiln\n", app);
    let before = house.project.read("out.txt");
    let report = house.bisect("old.log new.log --compare out.txt --format json", &APP).json();
    assert_eq!(names(&report["cause"]), ["kiln"], "{report:#}");
    assert_eq!(house.project.read("out.txt"), before);
}

const BACKEND: &str = r#"
import zipfile
def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    check()
    with zipfile.ZipFile(f"{wheel_directory}/pots-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("pots.py", "")
        wheel.writestr("pots-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: pots\nVersion: 1\nRequires-Dist: clay\n")
        wheel.writestr("pots-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("pots-1.dist-info/RECORD", "")
    return "pots-1-py3-none-any.whl"
"#;

#[test]
#[ignore = "needs uv and pip"]
fn a_build_backend_that_no_log_shows_is_proved_and_capped() {
    let backend = |check: &str| &*format!("{BACKEND}def check(): {check}\n").leak();
    let house = Wheelhouse::new(&[
        ("clay 1.0 2023-05-01", &[], ""),
        ("mould 1.0 2023-01-01", &[], backend("pass")),
        ("mould 1.4 2023-08-01", &[], backend("pass")),
        (
            "mould 2.0 2024-01-01",
            &[],
            backend("raise ValueError('the table [tool.mould] is gone')"),
        ),
    ]);
    let pyproject = "[build-system]\nrequires = [\"mould\"]\nbuild-backend = \"mould\"\n";
    house.project.write("pyproject.toml", pyproject).write("app.py", "import pots\n");
    house.record("old.log", "2023-06-01", ".", "python app.py");
    house.record("new.log", "2024-03-01", ".", "python app.py");
    assert_says(&house.bisect("old.log new.log --project .", &APP).stderr, "--online");

    let installing = ["python", "-m", "pip", "install", "--no-deps", "--force-reinstall", "."];
    let report =
        house.bisect("old.log new.log --online --installer pip --format json", &installing).json();
    assert_eq!(names(&report["cause"]), ["mould"], "{report:#}");

    let run = house.bisect("old.log new.log --project . --fix", &APP);
    assert_says(&run.stdout, "mould 1.0 → 2.0 (a build requirement)");
    assert_says(&house.project.read("pyproject.toml"), "is gone\nrequires = [\"mould<2\"]\n");
    assert!(passes_afresh(&house, "."));
}

/// The commands of a Markdown report.
pub fn script(report: &str) -> &str {
    report.split_once("```sh\n").and_then(|(_, rest)| rest.split_once("```")).expect(report).0
}

#[test]
#[ignore = "needs uv and pip"]
fn the_bug_reports_commands_reproduce_the_failure_in_an_empty_folder() {
    let house = pottery(&KILN, "kiln\n", "import helper\n");
    house.project.write("helper.py", "from kiln import fire  # costs $5, `at most`\n");
    house.project.write("private.py", "KEY = 1\n").write(".env", "helper.py\n");
    for installer in ["uv", "pip"] {
        let report = house
            .bisect(
                &format!("old.log new.log --online --format markdown --installer {installer}"),
                &APP,
            )
            .stdout;
        assert_says(
            &report,
            "| Last good release | kiln 1.5 (2023-09-01) |\n| First bad release | kiln 2.0.0 (2024-01-10) |",
        );
        assert!(
            !report.contains("private")
                && !report.contains(".env")
                && !report.contains("builddrift-"),
            "{report}"
        );
        let pasted = house.shell(&Scratch::new(), script(&report));
        assert_eq!(pasted.code, 1, "{pasted:?}");
        assert_says(&pasted.stderr, "ImportError: cannot import name 'fire' from 'kiln'");
    }
}
