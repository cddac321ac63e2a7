//! `--compare`.

use crate::workshop::Workshop;
use crate::{assert_says, names};

const HEAT: &str = "if has kiln 1.0; then heat=900; else heat=950; fi";

fn workshop() -> Workshop {
    Workshop::new("clay==1.0 kiln==1.0", "clay==2.0 kiln==2.0")
}

#[test]
fn what_differs_from_run_to_run_is_left_out_and_the_rest_of_its_line_still_counts() {
    let workshop = workshop();
    workshop.0.write("out/mine.txt", "as it was");
    let script = format!(
        "{HEAT}; echo \"{{\\\"at\\\": \\\"$(date +%T)\\\", \\\"heat\\\": $heat}}\" > out/result.json
        head -c 9 /dev/zero > out/noise.bin; echo $$ >> out/noise.bin; touch out/run-$$.log"
    );
    let run = workshop.text(&["--compare", "out"], &script);
    assert_says(&run.stdout, "Proven cause\n  kiln 1.0 → 2.0");
    assert_says(&run.stdout, "the command writes something else: out/result.json:1 has `");
    assert_says(&run.stdout, "part of 1 line left out");
    let left: Vec<_> = workshop.0.path("out").read_dir().unwrap().collect();
    assert_eq!((left.len(), workshop.0.read("out/mine.txt").as_str()), (1, "as it was"));
}

#[test]
fn lines_in_any_order_and_a_file_in_the_build_folder_can_be_compared() {
    let script = format!(
        "{HEAT}; echo >> runs; order=$(($(wc -l < runs) % 2))
        printf '%s\\n' a$order a$((1 - order)) $heat > $BUILDDRIFT_BUILD_DIR/out"
    );
    let report = workshop().json(&["--compare", "$BUILDDRIFT_BUILD_DIR/out"], &script);
    assert_eq!(names(&report["cause"]), ["kiln"]);
}

#[test]
fn output_that_changes_by_itself_after_a_while_proves_nothing() {
    let script =
        "echo >> runs; if [ $(wc -l < runs) -le 2 ]; then echo early; else echo late; fi > out";
    let workshop = workshop();
    assert_eq!(workshop.json(&["--compare", "out"], script)["status"], "unsteady");
    assert!(!workshop.0.path("out").exists());
}

#[test]
fn a_path_that_is_never_written_or_holds_the_project_is_refused() {
    let workshop = workshop();
    workshop.0.write("stale.txt", "from an earlier run");
    assert_says(
        &workshop.text(&["--compare", "stale.txt"], "true").stderr,
        "writes nothing at stale.txt",
    );
    assert_eq!(workshop.0.read("stale.txt"), "from an earlier run");
    for path in [".", "bin/.."] {
        let run = workshop.text(&["--compare", path], "true");
        assert_eq!(run.code, 2);
        assert_says(&run.stderr, "holds more than the command's output");
    }
}
