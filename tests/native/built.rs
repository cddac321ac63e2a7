//! The GPU targets that were built, apart from those that were asked for.

use crate::{NONE, changes, configure, facts, gate};

#[test]
fn a_configure_may_drop_a_target_that_it_was_asked_for() {
    let amd = |output| facts(&configure("-DGPU_TARGETS='gfx90a;gfx942'", output), "gpu-target");
    assert_eq!(amd("--   Device targets : gfx90a:xnack-\n"), ["gfx90a:xnack-"]);
    // A list of others is some library's default, and a part need not be built for all.
    assert_eq!(amd("-- GPU targets: gfx906;gfx90a\n"), ["gfx90a", "gfx942"]);
    assert_eq!(amd("-- Building gemm for archs: gfx942\n"), ["gfx90a", "gfx942"]);

    let lists = |kept| {
        format!(
            "-- CUDA target architectures: 8.0;9.0\n-- CUDA supported target architectures: {kept}\n"
        )
    };
    let cuda =
        |output: &str| facts(&configure("-DTORCH_CUDA_ARCH_LIST='8.0 9.0'", output), "gpu-target");
    assert_eq!(cuda(&lists("8.0")), ["sm_80"]);
    assert_eq!(cuda(&(lists("8.0;9.0") + &lists("8.0"))), ["sm_80", "sm_90"]);
}

#[test]
fn a_compiler_that_fails_every_check_builds_for_none() {
    let log = |result| {
        configure(
            "-DGPU_TARGETS=all",
            &format!("-- Performing Test COMPILER_HAS_TARGET_ID_gfx942 - {result}\n"),
        )
    };
    let old = configure("-DGPU_TARGETS=gfx942", "");
    assert_eq!(changes(&old, &log("Failed"), "gpu-target"), ["gfx942 removed"]);
    assert_eq!(changes(&old, &log("Success"), "gpu-target"), ["gfx942 unknown"]);
}

#[test]
fn machine_code_is_not_ptx() {
    let nvcc = |flags| format!("$ nvcc {flags} -c k.cu\n");
    let machine = nvcc("-gencode arch=compute_80,code=sm_80");
    assert_eq!(gate(&machine, &nvcc("-gencode arch=compute_80,code=compute_80")), "drift");
    assert_eq!(gate(&machine, &nvcc("-gencode arch=compute_80,code=[compute_80,sm_80]")), "pass");
    assert_eq!(gate(&machine, &nvcc("-arch=compute_80 -code=sm_80")), "pass");

    let option = |list| configure(&format!("-DCMAKE_CUDA_ARCHITECTURES='{list}'"), "");
    assert_eq!(changes(&option("80"), &option("80-virtual"), "gpu-target"), ["sm_80 changed"]);
    assert_eq!(changes(&option("80"), &option("80-real;80-virtual"), "gpu-target"), NONE);
}

#[test]
fn the_machines_gpu_and_driver_are_its_platform() {
    let smi = "| NVIDIA-SMI 550.54.15   Driver Version: 550.54.15   CUDA Version: 12.4 |\n|====|\n\
        |   0  NVIDIA L4     On  |   00000000:07:00.0 Off |   0 |\n| N/A   31C    P0 | 1MiB |\n\
        |   1  NVIDIA L4     Off |   00000000:08:00.0 Off |   0 |\n";
    let report = "GPU models and configuration: \nGPU 0: NVIDIA L4\nGPU 1: NVIDIA L4\n\n\
        Nvidia driver version: 550.54.15\ncuDNN version: Could not collect\n";
    for log in [smi, report] {
        assert_eq!(facts(log, "platform"), ["gpu NVIDIA L4", "nvidia-driver 550.54.15"]);
        assert_eq!(facts(log, "tool"), NONE);
    }
    let rocminfo = "ROCk module version 6.8.5 is loaded\n  Name:    AMD EPYC\n  Marketing Name:  AMD EPYC\n  \
        Name:    gfx942\n  Uuid:   GPU-1\n  Marketing Name:   AMD Instinct MI300X\n";
    assert_eq!(
        facts(rocminfo, "platform"),
        ["amdgpu-driver 6.8.5", "gpu AMD Instinct MI300X", "gpu-architecture gfx942"]
    );
    assert_eq!(facts(rocminfo, "gpu-target"), NONE);
}

#[test]
fn the_flags_that_a_makefile_prints_are_its_whole_list() {
    let flag = |number| format!(" -gencode=arch=compute_{number},code=sm_{number}");
    let log =
        |flags: String| format!("$ make\nNVCC_GENCODE is{flags}\nCompiling a.cu\n$ ls\na.o\n");
    assert_eq!(
        changes(&log(flag(90) + &flag(100)), &log(flag(90)), "gpu-target"),
        ["sm_100 removed"]
    );
}
