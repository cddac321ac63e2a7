//! GPU targets that are built, and those that are only spoken of.

use crate::{COMPILER, FAILED, NONE, configure, facts, github_step, written};

fn targets(arguments: &str, output: &str) -> Vec<String> {
    facts(&configure(arguments, output), "gpu-target")
}

#[test]
fn options_that_ask_for_targets() {
    let cases: [(&str, &[&str]); 8] = [
        ("-DAMDGPU_TARGETS='gfx908:xnack-;gfx11-generic'", &["gfx11-generic", "gfx908:xnack-"]),
        ("-DCMAKE_CUDA_ARCHITECTURES='90a-real;100-virtual'", &["sm_100", "sm_90a"]),
        ("-DTORCH_CUDA_ARCH_LIST='7.5 8.9+PTX'", &["sm_75", "sm_89"]),
        ("-DKokkos_ARCH_VOLTA70=ON -DKokkos_ARCH_HOPPER90=OFF -DKokkos_ARCH_ZEN3=ON", &["sm_70"]),
        ("-DCMAKE_CXX_FLAGS='-O2 --offload-arch=gfx1031'", &["gfx1031"]),
        ("-DCMAKE_CUDA_ARCHITECTURES=native", &[]),
        ("-DTHEROCK_AMDGPU_FAMILIES=gfx950-dcgpu -DGPU_TARGETS=gfx120X", &[]),
        ("-DDEFAULT_GPU_TARGETS=gfx900 -DTHEROCK_DIST_AMDGPU_TARGETS=gfx906 -DARCH=64", &[]),
    ];
    for (arguments, expected) in cases {
        assert_eq!(targets(arguments, ""), expected, "{arguments}");
    }
}

#[test]
fn lines_that_say_what_is_built() {
    let cases: [(&str, &[&str]); 13] = [
        ("-- Using GPU_TARGETS: gfx1151", &["gfx1151"]),
        ("-- Building for gfx90c, gfx1010", &["gfx1010", "gfx90c"]),
        ("Building PyTorch for GPU arch: gfx908", &["gfx908"]),
        ("-- CUDA target architectures: 8.7;9.0a", &["sm_87", "sm_90a"]),
        ("--     NVIDIA GPU arch:      52 61", &["sm_52", "sm_61"]),
        (
            "-- Using CMAKE_CUDA_ARCHITECTURES=72 CMAKE_CUDA_ARCHITECTURES_NATIVE=86-real",
            &["sm_72"],
        ),
        (
            "-- Configured AMDGPU Targets:\n--   * gfx1200 : A card\n--   * Dist bundle: gfx120X-all",
            &["gfx1200"],
        ),
        ("-- Performing Test COMPILER_HAS_TARGET_ID_gfx90a_xnack_on - Success", &["gfx90a:xnack+"]),
        (
            "-- flags: -gencode;arch=compute_60,code=sm_61;-gencode;arch=compute_70,code=compute_70",
            &["sm_61", "sm_70"],
        ),
        ("clang -x assembler -mcpu=gfx1034 -c a.s", &["gfx1034"]),
        ("nvcc -arch sm_53 -c default.cu", &["sm_53"]),
        ("hipcc --amdgpu-target=gfx803,gfx900 -c a.cpp", &["gfx803", "gfx900"]),
        ("2 warnings generated when compiling for gfx1012.", &["gfx1012"]),
    ];
    for (line, expected) in cases {
        assert_eq!(targets("", &format!("{line}\n")), expected, "{line}");
    }
}

#[test]
fn supported_default_and_advised_targets_are_not_built() {
    let output = "\
-- HIP supported arches: gfx900;gfx1010
-- CUDA supported target architectures: 7.0;7.5
-- DEFAULT_AMDGPU_TARGETS: gfx803
-- Unsupported GPU targets: gfx700
-- Not building GPU target: gfx701
-- Building fused kernels for archs: sm_80
-- CUDA Toolkit target directory version: 12.4
-- Target architecture: 64
note: pass a flag such as --offload-arch=gfx906
nvcc -arch=sm_52 -o CMakeFiles/cmTC_1a2b3.dir/main.cu.o -c main.cu
  #$ nvlink --arch=sm_30 -m64
AMDGPU_TARGETS=gfx1030
  Name:   gfx1100
";
    assert_eq!(targets("", output), NONE);
}

#[test]
fn checks_of_default_targets_do_not_add_to_a_request() {
    let checks = "\
-- Performing Test COMPILER_HAS_TARGET_ID_gfx900 - Success
-- Performing Test COMPILER_HAS_TARGET_ID_gfx950 - Failed
2 warnings generated when compiling for gfx908.
";
    assert_eq!(targets("-DGPU_TARGETS='gfx908:xnack+;gfx950'", checks), ["gfx908:xnack+"]);
}

#[test]
fn the_project_may_make_a_request_exact() {
    let stated = "-- Using CUDA architectures: 120a\n";
    assert_eq!(targets("-DCMAKE_CUDA_ARCHITECTURES=native", stated), ["sm_120a"]);
    assert_eq!(targets("-DCMAKE_CUDA_ARCHITECTURES=120", stated), ["sm_120a"]);
}

#[test]
fn a_reconfigure_replaces_the_list_only_when_it_changes_it() {
    let built = format!("{}$ make\nnvcc -arch=sm_60 -c a.cu\n", configure("", ""));
    let again =
        |option| format!("{built}$ cmake build {option}\n{}", written("/home/ci/project/build"));
    assert_eq!(facts(&again("-DA=1"), "gpu-target"), ["sm_60"]);
    assert_eq!(facts(&again("-DCMAKE_CUDA_ARCHITECTURES=70"), "gpu-target"), ["sm_70"]);
}

#[test]
fn the_environment_asks_for_targets() {
    assert_eq!(facts("$ PYTORCH_ROCM_ARCH=gfx1101 pip install .\n", "gpu-target"), ["gfx1101"]);
    let step = github_step("pip install .", &["TORCH_CUDA_ARCH_LIST: 8.0;8.6+PTX"], "");
    assert_eq!(facts(&step, "gpu-target"), ["sm_80", "sm_86"]);
}

#[test]
fn the_list_of_a_part_or_a_bundled_library_does_not_replace_the_projects() {
    let output = "-- GPU_TARGETS: gfx908;gfx1030\n-- Building the fast path for targets gfx908\n\
        -- CUDA Compilation Architectures: 70;72\n";
    assert_eq!(targets("", output), ["gfx1030", "gfx908"]);
}

#[test]
fn targets_that_are_only_spoken_of() {
    for line in [
        "-- CUDA Toolkit target: 11.6",
        "-- Target CUDA: 11.6",
        "-- CUDA target architecture bits: 64",
        "-- CUDA architecture must be at least 60",
        "-- Fast attention requires GPU arch sm_75",
        "-- Cannot build for GPU target gfx802",
        "-- Omitting CUDA architectures 35;37",
        "-- Found GPU architecture: gfx1103",
        "  - NVCC architecture flags: -gencode;arch=compute_37,code=sm_37",
        "   7 | // nvcc -arch=sm_60 -o demo demo.cu",
        "#error \"compile with -arch=sm_60\"",
        "fatal: Try again with -arch=sm_60",
        "clang++ --no-offload-arch=gfx900 -c a.hip",
    ] {
        assert_eq!(facts(&configure("", &format!("{line}\n")), "gpu-target"), NONE, "{line}");
    }
}

#[test]
fn more_ways_to_announce_targets() {
    for (line, target) in [
        ("-- Autodetected CUDA architecture(s):  8.7 8.7", "sm_87"),
        ("-- CUDA capabilities selected: 72", "sm_72"),
        ("-- Solver_ARCHITECTURE: gfx908", "gfx908"),
        ("-- Setting GPU_TARGETS to gfx908", "gfx908"),
        ("-- codec -- AMD GPU_TARGETS: gfx908", "gfx908"),
    ] {
        assert_eq!(facts(&format!("{line}\n"), "gpu-target"), [target], "{line}");
    }
}

#[test]
fn the_flags_that_a_configure_prints_are_its_list() {
    let flags =
        |number| format!("-- NVCC flags: -gencode;arch=compute_{number},code=sm_{number}\n");
    let bundled = flags(86) + "-- CUDA Compilation Architectures: 70;86\n";
    assert_eq!(facts(&configure("", &bundled), "gpu-target"), ["sm_86"]);
    let again = configure("", &flags(60)) + &configure("", &flags(70)).replace(COMPILER, "");
    assert_eq!(facts(&again, "gpu-target"), ["sm_70"]);
}

#[test]
fn a_script_that_chooses_between_lists_asks_for_neither() {
    let script = "if [ -n \"$OLD\" ]; then\n  export CUDAARCHS=60\nelse\n  export CUDAARCHS=90\nfi";
    assert_eq!(facts(&github_step(script, &[], ""), "gpu-target"), NONE);
}

#[test]
fn a_failed_trial_of_the_compiler_names_no_target() {
    let log = format!(
        "{COMPILER}CMake Error at C:/cmake/Modules/CMakeDetermineCompilerId.cmake:9 (message):\n  \
         nvcc.exe\n  -gencode=arch=compute_52,code=sm_52 --use-local-env\n{FAILED}\
         nvcc -arch=sm_61 -allow-unsupported-compiler --default-stream per-thread a.cu\n"
    );
    assert_eq!(facts(&log, "gpu-target"), ["sm_61"]);
}
