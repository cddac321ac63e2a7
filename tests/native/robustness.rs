//! Damaged lines, and too many projects.

use crate::{configure, support};

const LINES: &str = r#"$ X=é; cd é && cmake -Sé -B C:\é -Dé:é=é$X -U[é -G é --preset=é
cmake -Dé=1 \
['cmake', '-Dé=/tmp/é/tmp.abcdef']
-- The é compiler identification is é 1.é
-- Found é: é (found version "é")
-- Found aé, version é
-- Looking for é - éé
-- Using CUDA architectures: 8.é;gfxé;sm_é
-- é: OFF (é) so disabling aé for é
-- ROCm version: 1.2é
-- Build files have been written to: é:/é/../build
nvcc -gencode arch=compute_é,code=[sm_é] --offload-arch=gfxé when compiling for é.
Setting up é:é (1é) ...
1 upgraded, é newly installed, 0 to remove and 1
(1/é) Installing é (é -> 1-ré)
Package é-é-é.noarch is already installed.
é compiler for the host machine: é (é 1.é)
gcc-é (é) 1.2é
This is éTeX, Version 1.2é"#;

#[test]
fn no_line_cut_or_spliced_at_any_character_is_fatal() {
    // The long line keeps the broken ones from being taken for a terminal's wrapping.
    let mut log = configure("-DA=1", "") + &"long ".repeat(100) + "\n";
    for line in LINES.lines() {
        for (at, _) in line.char_indices() {
            let (start, end) = line.split_at(at);
            log.extend([start, "\n", start, "→", end, "\n"]);
        }
    }
    assert_eq!(support::diff(&log, &log)["changes"], serde_json::json!([]));
}

#[test]
fn too_many_projects_are_reported_as_a_cut() {
    let log: String = (0..1001).map(|n| crate::written(&format!("/b/{n}"))).collect();
    let shown = support::show(format!("{}{log}", crate::COMPILER));
    assert_eq!(shown["incomplete"][0], "only the first 1000 CMake projects were kept");
}
