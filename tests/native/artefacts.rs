//! Libraries, archives and wheels as inputs. `fixtures/binaries/make` compiled the files.

use std::io::{Cursor, Write};

use serde_json::Value;

use crate::support::{Scratch, facts, fixture, show};

pub fn binary(name: &str) -> Vec<u8> {
    std::fs::read(fixture("binaries").join(name)).unwrap()
}

pub fn wheel(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let own: [(&str, &[u8]); 2] =
        [("kiln-1.0.dist-info/WHEEL", b"Wheel-Version: 1.0\n"), ("kiln/__init__.py", b"")];
    for (name, bytes) in files.iter().chain(&own) {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn targets(bytes: &[u8]) -> String {
    facts(&show(bytes), "gpu-target").join(", ")
}

fn changes(old: &[u8], new: &[u8]) -> Vec<String> {
    let scratch = Scratch::new();
    let report = scratch
        .write("old", old)
        .write("new", new)
        .run(["diff", "old", "new", "--format", "json"])
        .json();
    let row =
        |it: &Value| format!("{} {}", it["name"].as_str().unwrap(), it["change"].as_str().unwrap());
    report["changes"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn each_container_gives_the_targets_that_it_was_compiled_for() {
    for (name, expected) in [
        ("plain.fatbin", "sm_80, sm_90"),
        ("special.fatbin", "sm_100f, sm_120a, sm_90a"),
        ("lto.fatbin", "sm_86"),
        ("libcuda.so", "sm_80, sm_90"),
        ("cuda.dll", "sm_80, sm_90"),
        ("libhip.so", "gfx1100, gfx90a:xnack+, gfx90a:xnack-, gfx942"),
        ("libboth.a", "gfx1100, gfx942, sm_80, sm_90"),
        ("relocatable.o", "gfx908"),
        ("packaged.o", "gfx1030"),
    ] {
        assert_eq!(targets(&binary(name)), expected, "{name}");
    }
}

/// Clang 19 writes only the second version, with zstd, so the others are made from its bundles.
#[test]
fn each_form_of_compressed_bundle_is_read_to_its_end() {
    let library = binary("libhip.so");
    let find = |mark: &[u8]| &library[memchr::memmem::find(&library, mark).unwrap()..];
    let (packed, plain) = (find(b"CCOB"), find(b"__CLANG_OFFLOAD_BUNDLE__"));
    let size_at = |at: usize| u32::from_le_bytes(packed[at..at + 4].try_into().unwrap()) as usize;
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(plain).unwrap();
    let zlib = zlib.finish().unwrap();
    for (method, body, unpacked, expected) in [
        (1, &packed[24..size_at(8)], size_at(12), "gfx1100, gfx942"),
        (0, &zlib[..], plain.len(), "gfx90a:xnack+, gfx90a:xnack-"),
    ] {
        let [short, long, unpacked] =
            [24 + body.len(), 32 + body.len(), unpacked].map(|it| (it as u64).to_le_bytes());
        for (version, sizes) in [
            (1, unpacked[..4].to_vec()),
            (2, [&short[..4], &unpacked[..4]].concat()),
            (3, [long, unpacked].concat()),
        ] {
            let (header, next) = ([version, 0, method, 0], binary("lto.fatbin"));
            let file = [&b"CCOB"[..], &header, &sizes, &[7; 8], body, &[0; 3], &next].concat();
            assert_eq!(targets(&file), format!("{expected}, sm_86"), "version {version}");
        }
    }
}

#[test]
fn a_library_names_its_compiler_and_what_it_needs() {
    let shown = show(binary("libcuda.so"));
    assert_eq!(facts(&shown, "named-compiler"), ["gcc 12.2.0"]);
    let needs = ["glibc 2.14", "libraries in /opt/rocm/lib", "libstdc++ 3.4.21"];
    assert_eq!(facts(&shown, "runtime-need"), needs);
    assert_eq!(facts(&show(binary("libboth.a")), "named-compiler"), ["clang 19.1.7", "gcc 12.2.0"]);
}

#[test]
fn a_lost_target_and_lost_machine_code_are_changes() {
    assert_eq!(changes(&binary("plain.fatbin"), &binary("ptx.fatbin")), ["sm_80 changed"]);
    let (old, new) = (binary("plain.fatbin"), binary("lto.fatbin"));
    assert_eq!(changes(&old, &new), ["sm_80 removed", "sm_86 added", "sm_90 removed"]);
}

#[test]
fn a_wheel_holds_what_its_files_do_and_each_library_is_a_scope() {
    let (cuda, hip) = (binary("libcuda.so"), binary("relocatable.o"));
    let both =
        wheel(&[("kiln/_C.cpython-312.so", &cuda), ("kiln/.libs/libfire-0a1b2c3d.so.1", &hip)]);
    let scoped = "gfx908, sm_80, sm_90, kiln/.libs/libfire: gfx908, kiln/_C: sm_80, kiln/_C: sm_90";
    assert_eq!(targets(&both), scoped);
    assert_eq!(targets(&wheel(&[])), "");
}

#[test]
fn one_library_of_a_wheel_cannot_lose_its_code_behind_another() {
    let cuda = binary("libcuda.so");
    let with = |other: &[u8]| wheel(&[("a.so", &cuda), ("b.so", other)]);
    assert_eq!(changes(&with(&cuda), &with(&binary("cuda.dll"))), ["sm_80 changed"]);
}

#[test]
fn an_artefact_is_checked_against_its_own_lock_or_a_logs() {
    let scratch = Scratch::new();
    scratch.write("good", binary("libcuda.so")).write("bad", binary("libhip.so"));
    scratch.write("log", crate::configure("'-DCMAKE_CUDA_ARCHITECTURES=80;90'", ""));
    for source in ["good", "log"] {
        let lock = format!("{source}.lock");
        assert_eq!(scratch.run(["lock", source, "-o", &lock]).code, 0);
        let status = |build| {
            scratch.run(["check", build, "--lock", &lock, "--format", "json"]).json()["status"]
                .clone()
        };
        assert_eq!([status("good"), status("bad")], ["pass", "drift"], "{source}");
    }
}

#[test]
fn what_cannot_be_read_is_an_error_alone_and_unknown_in_a_wheel() {
    let library = binary("libcuda.so");
    for (bytes, alone) in
        [(&library[..3000], "damaged or cut short"), (b"BC\xc0\xde\0\0", "LLVM bitcode")]
    {
        let run = Scratch::new().write("a.so", bytes).run(["show", "a.so"]);
        assert!(run.code == 2 && run.stderr.contains(alone), "{run:?}");
        let changes = changes(&binary("plain.fatbin"), &wheel(&[("a.so", bytes)]));
        assert!(changes.iter().all(|it| it.ends_with("unknown")), "{changes:?}");
    }
}

#[test]
fn a_wheel_keeps_to_the_size_limit() {
    let padded = [binary("libcuda.so"), vec![0; 2 << 20]].concat();
    let run = Scratch::new().write("a.whl", wheel(&[("a.so", &padded)])).run([
        "show",
        "a.whl",
        "--max-size",
        "1M",
    ]);
    assert!(run.code == 2 && run.stderr.contains("raise --max-size"), "{run:?}");
}

#[test]
fn a_log_that_starts_like_a_binary_is_a_log() {
    for title in ["MZ", "CCOB", "__CLANG_OFFLOAD_BUNDLE__"] {
        let log = format!("{title} nightly\n{}", crate::configure("", ""));
        assert_eq!(crate::facts(&log, "compiler"), ["C GNU 13.1.0"]);
    }
}
