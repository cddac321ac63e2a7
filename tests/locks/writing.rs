//! `lock -o`.

use crate::*;

#[test]
fn a_well_known_name_chooses_the_format() {
    let scratch = pair(read_fixture("inventories/CMakeCache.txt"), pip_log("six-1.16.0"));
    for (input, file, part) in [
        ("new", "locks/docs.toml", "builddrift-lock = 1"),
        ("new", "requirements-docs.txt", "\nsix==1.16.0"),
        ("new", "environment.yml", "dependencies:"),
        ("old", "init.cmake", "set(MESHIO_TESTS"),
    ] {
        assert_eq!(scratch.run(["lock", input, "-o", file]).stdout, "");
        assert_has(&scratch.read(file), part);
    }
}

#[test]
fn what_is_not_ours_to_replace_is_left_alone() {
    let scratch = pair("", pip_log("six-1.16.0"));
    for file in ["uv.lock", "builddrift.toml", "pyproject.toml", "CMakeLists.txt"] {
        assert_refused(
            &scratch.write(file, "kept").run(["lock", "new", "-o", file]),
            "give --format",
        );
        assert_eq!(scratch.read(file), "kept");
    }
    assert_refused(&scratch.run(["lock", "new", "-o", "./new"]), "is the input");
}

#[test]
fn with_nothing_to_export_the_old_file_stays() {
    let scratch = pair("kept", pip_log("torch-2.3.0+cpu"));
    for format in ["requirements", "conda", "cmake"] {
        assert_refused(
            &scratch.run(["lock", "new", "--format", format, "-o", "old"]),
            "nothing to export",
        );
        assert_eq!(scratch.read("old"), "kept");
    }
}

/// A limit on file size fails a write as a full disk does, or kills the writer halfway.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file_whole() {
    let pins: String = (0..500).map(|n| format!("package{n}==1.0\n")).collect();
    for (prelude, code) in [("trap '' XFSZ;", 2), ("", -1)] {
        let scratch = pair("kept", &pins);
        let script = format!("{prelude} ulimit -c 0; ulimit -f 2; exec \"$0\" lock new -o old");
        let mut shell = std::process::Command::new("sh");
        let run = support::finish(
            shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_builddrift")])
                .current_dir(scratch.path("")),
        );
        assert_eq!((run.code, scratch.read("old").as_str()), (code, "kept"), "{run:?}");
        if code == 2 {
            assert_has(&run.stderr, "cannot write old");
            assert_eq!(scratch.path("").read_dir().unwrap().count(), 2);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_its_files_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = pair("", pip_log("six-1.16.0"));
    std::fs::set_permissions(scratch.path("old"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("old", scratch.path("link")).unwrap();
    scratch.run(["lock", "new", "-o", "link"]);
    assert_has(&scratch.read("old"), "six = ");
    assert_eq!(scratch.path("old").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
