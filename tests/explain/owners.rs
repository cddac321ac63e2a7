//! Native errors and losses are followed to their owners, among many packages that moved.

use crate::logs::{Report, compare, failed, passed, step};

const INCLUDE: &str = "/ci/env/include";
const SAME: [char; 2] = ['a', 'a'];
const EDITED: [char; 2] = ['a', 'b'];

/// A commit, an environment of `name=version` words, and a build. A `+` marks a mere dependency.
fn build(commit: char, packages: &str, output: &str) -> String {
    let asked: Vec<&str> = packages.split(' ').filter(|it| !it.starts_with('+')).collect();
    let row = |it: &str| {
        let (name, version) = it.trim_start_matches('+').split_once('=').unwrap();
        format!("{name:30} {version:10} h0123456_0    conda-forge\n")
    };
    let list = format!(
        "# packages in environment at /ci/env:\n#\n# Name     Version     Build  Channel\n{}",
        packages.split(' ').map(row).collect::<String>()
    );
    step("git log -1 --format=%H", &commit.to_string().repeat(40))
        + &step(&format!("conda create -q -p /ci/env {}", asked.join(" ")), "")
        + &step("conda list", &list)
        + &step("make", output)
}

/// The compiler, its runtime and `make` move, besides these packages.
fn builds(commits: [char; 2], moved: [&str; 2], output: [&str; 2]) -> [String; 2] {
    let tools = [
        "gcc_linux-64=12.4.0 +gcc_impl_linux-64=12.4.0 +libgomp=12.4.0 make=4.3",
        "gcc_linux-64=14.3.0 +gcc_impl_linux-64=14.3.0 +libgomp=14.3.0 make=4.4.1",
    ];
    [0, 1].map(|at| build(commits[at], &format!("{} {}", tools[at], moved[at]), output[at]))
}

fn red(commits: [char; 2], moved: [&str; 2], error: &str) -> Report {
    let [old, new] = builds(commits, moved, ["", error]);
    compare(&passed(&old), &failed(&new))
}

fn green(moved: [&str; 2], output: [&str; 2]) -> Report {
    let [old, new] = builds(SAME, moved, output);
    compare(&passed(&old), &passed(&new))
}

const GIZMO: [&str; 2] = ["gizmo=4.1", "gizmo=5.0"];
const SYSROOT: [&str; 2] = [
    "sysroot_linux-64=2.17 +kernel-headers_linux-64=3.10.0",
    "sysroot_linux-64=2.28 +kernel-headers_linux-64=4.18.0",
];

#[test]
fn a_compiler_is_one_suspect_with_its_runtime_and_make_has_no_evidence() {
    let report = red(SAME, GIZMO, "a.c:3:1: error: label at end of compound statement");
    assert_eq!(report.first(), "possible gcc_linux-64");
    for suspect in &report.0["suspects"].as_array().unwrap()[1..] {
        assert!(["gizmo", "make"].contains(&suspect["name"].as_str().unwrap()), "{suspect}");
        assert_eq!(suspect["reasons"][0]["rule"], "step-size");
    }
}

#[test]
fn a_runtime_that_moves_alone_is_not_the_compiler() {
    let old = build('a', "gcc_linux-64=12.4.0 +libgcc=14.1.0", "");
    let error = "a.c:3:1: error: may dangle [-Werror=dangling-pointer]";
    let new = build('a', "gcc_linux-64=12.4.0 +libgcc=15.1.0", error);
    assert_eq!(compare(&passed(&old), &failed(&new)).first(), "possible libgcc");
}

#[test]
fn an_error_in_a_header_is_its_librarys_unless_the_source_changed_or_the_step_is_a_patch() {
    let error = format!("{INCLUDE}/gizmo/core.h:9:2: error: template argument 2 is invalid");
    assert_eq!(red(SAME, GIZMO, &error).first(), "likely gizmo");
    assert_eq!(red(EDITED, GIZMO, &error).first(), "possible gizmo");
    assert_eq!(red(SAME, ["gizmo=4.1.0", "gizmo=4.1.1"], &error).first(), "possible gizmo");
}

#[test]
fn a_header_that_includes_the_one_that_fails_is_a_suspect() {
    let error = format!(
        "In file included from {INCLUDE}/gizmo/core.h:4,\n                 from a.c:1:\n\
         {INCLUDE}/cog.h:9:2: error: template argument 2 is invalid"
    );
    assert_eq!(red(SAME, GIZMO, &error).first(), "possible gizmo");
}

#[test]
fn a_call_that_no_longer_fits_is_the_librarys_only_if_the_source_is_the_same() {
    let error = format!(
        "a.c:3:1: error: too few arguments to function 'spin'\n\
         {INCLUDE}/gizmo.h:9:5: note: declared here"
    );
    assert_eq!(red(SAME, GIZMO, &error).first(), "likely gizmo");
    assert_eq!(red(EDITED, GIZMO, &error).first(), "possible gizmo");
}

#[test]
fn a_name_that_a_new_commit_may_have_mistyped_is_not_likely_its_librarys() {
    let error = "a.cpp:3:1: error: 'spinn' is not a member of 'gizmo'\n    3 | gizmo::spinn();";
    assert_eq!(red(SAME, GIZMO, error).first(), "likely gizmo");
    assert_eq!(red(EDITED, GIZMO, error).first(), "possible gizmo");
}

#[test]
fn a_prefix_names_a_library_that_the_build_asks_for_and_not_a_tools_dependency() {
    let error = "a.c:3:1: error: 'H5Xspin' undeclared";
    assert_eq!(red(SAME, ["hdf5=1.10.6", "hdf5=1.14.3"], error).first(), "likely hdf5");
    assert_eq!(red(SAME, ["+hdf5=1.10.6", "+hdf5=1.14.3"], error).first(), "possible hdf5");
}

#[test]
fn a_declaration_with_no_owner_points_at_a_library_before_the_compiler() {
    let error = "a.c:3:1: error: field 'state' has incomplete type";
    assert_eq!(red(SAME, GIZMO, error).first(), "possible gizmo");
}

#[test]
fn a_symbol_of_the_c_library_is_the_sysroots() {
    let error = |name| format!("a.c:(.text+0x5): undefined reference to `{name}'");
    assert_eq!(red(SAME, SYSROOT, &error("stime")).first(), "likely sysroot_linux-64");
    assert_eq!(red(EDITED, SYSROOT, &error("stime")).first(), "possible sysroot_linux-64");
    let unowned = red(SAME, SYSROOT, &error("spin"));
    assert_eq!(unowned.first(), "possible sysroot_linux-64");
    assert!(!unowned.0["suspects"].to_string().contains("kernel-headers"));
    let on_line =
        "a.c:3:1: error: size of array 'a' is not constant\n    3 | char a[PTHREAD_STACK_MIN];";
    assert_eq!(red(SAME, SYSROOT, on_line).first(), "possible sysroot_linux-64");
}

#[test]
fn a_generator_answers_for_what_it_reads_and_may_for_what_it_writes() {
    let bison = ["bison=3.4", "bison=3.8"];
    let input = "parse.y:3: error: invalid directive";
    assert_eq!(red(SAME, bison, input).first(), "likely bison");
    assert_eq!(red(EDITED, bison, input).first(), "possible bison");
    let output = "parse.tab.c:3:1: error: 'depth' undeclared";
    assert_eq!(red(SAME, bison, output).first(), "possible bison");
}

#[test]
fn a_demand_for_a_newer_standard_is_not_a_newer_compilers() {
    let error = format!("{INCLUDE}/cog.h:9:2: error: #error C++17 or later is needed");
    assert_eq!(red(SAME, GIZMO, &error).first(), "possible gizmo");
}

#[test]
fn a_lost_check_outweighs_a_notice_and_is_an_older_sysroots_if_the_c_library_answers_it() {
    let configure = |name: &str, found: &str| {
        format!("-- Looking for {name}\n-- Looking for {name} - {found}\n-- Configuring done\n")
    };
    let notice = "CMake Deprecation Warning at CMakeLists.txt:1 (cmake_minimum_required):\n  \
                  Compatibility with CMake < 3.10 will be removed from a future version of CMake.\n";
    let first = |name, sysroots: [&str; 2]| {
        let moved =
            [format!("cmake=3.28.4 {}", sysroots[0]), format!("cmake=3.31.8 {}", sysroots[1])];
        let new = format!("{notice}\n\n{}", configure(name, "not found"));
        green([&moved[0], &moved[1]], [&configure(name, "found"), &new]).first()
    };
    let older = [SYSROOT[1], SYSROOT[0]];
    assert_eq!(first("memfd_create", older), "likely sysroot_linux-64");
    assert!(first("memfd_create", SYSROOT).starts_with("possible"));
    assert!(first("spin", older).starts_with("possible"));
}

#[test]
fn a_toolkit_is_one_suspect_and_explains_the_targets_beyond_its_range() {
    let nvcc = |targets: &[u32]| {
        let flags = targets.iter().map(|it| format!("sm_{it} "));
        format!("Device code: {}", flags.collect::<String>())
    };
    let moved = ["cuda-nvcc=12.9.86 +libcublas=12.9.1", "cuda-nvcc=13.0.88 +libcublas=13.0.2"];
    let first = |kept| green(moved, [&nvcc(&[60, 80, 90]), &nvcc(kept)]).first();
    assert_eq!(first(&[80, 90]), "likely cuda-nvcc");
    assert_eq!(first(&[60, 90]), "possible cuda-nvcc");
}

fn likely(report: Report) -> Option<String> {
    report.first().strip_prefix("likely ").map(str::to_owned)
}

#[test]
fn a_rule_of_fortran_is_the_compilers_and_a_missing_module_is_not() {
    let fortran = ["gfortran_linux-64=9.5.0", "gfortran_linux-64=13.3.0"];
    let cause = |error: &str| likely(red(SAME, fortran, &format!("a.f:9:20:\n\nError: {error}")));
    let mismatch = "Rank mismatch between actual argument at (1) and actual argument at (2)";
    assert_eq!(cause(mismatch).unwrap(), "gfortran_linux-64");
    assert_eq!(cause("Symbol 'solve' referenced at (1) not found in module 'gizmo'"), None);
}

#[test]
fn a_repeated_definition_is_the_compilers_only_in_the_same_c_source() {
    let cause = |commits, symbol: &str| {
        let error = format!(
            "/usr/bin/ld: b.o:(.bss+0x0): multiple definition of `{symbol}'; a.o:(.bss+0x0): first defined here"
        );
        likely(red(commits, GIZMO, &error))
    };
    assert_eq!(cause(SAME, "counter").unwrap(), "gcc_linux-64");
    assert_eq!(cause(EDITED, "counter"), None);
    assert_eq!(cause(SAME, "desk::counter()"), None);
}

#[test]
fn the_abi_flag_accounts_only_for_a_symbol_of_the_standard_library() {
    let cause = |symbol: &str| {
        let link = |abi, output: &str| {
            let flags = format!("-DCMAKE_CXX_FLAGS=-D_GLIBCXX_USE_CXX11_ABI={abi}");
            crate::logs::configure("GNU 12.2.0", &flags, "") + &step("make", output)
        };
        let error = format!("/usr/bin/ld: a.o: undefined reference to `{symbol}'");
        likely(compare(&passed(&link(1, "")), &failed(&link(0, &error))))
    };
    assert_eq!(cause("greet(std::string const&)").unwrap(), "CMAKE_CXX_FLAGS");
    assert_eq!(cause("greet"), None);
}
