//! The compiler flags that select GPU targets.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Target, target};
use crate::model::TargetCode;
use crate::text::contains_any;

static ARCH: LazyLock<Finder> = LazyLock::new(|| Finder::new("arch"));
static GFX: LazyLock<Finder> = LazyLock::new(|| Finder::new("=gfx"));

/// The value of each such flag in `text`, found with no allocation.
pub fn values(text: &str) -> impl Iterator<Item = &str> {
    let amd = GFX.find_iter(text.as_bytes()).filter_map(|at| amd_value(text, at));
    amd.chain(ARCH.find_iter(text.as_bytes()).filter_map(|at| nvidia_value(text, at)))
}

/// The targets in the value of one of `command`'s flags. In `compute_60,code=sm_61` the code is what is built.
pub fn targets(value: &str, command: &str) -> impl Iterator<Item = (Target, Option<TargetCode>)> {
    let (built, is_whole) = match value.split_once("code=") {
        Some((_, code)) => (code, true),
        None => (value, !contains_any(command, &[" -code", " --gpu-code"])),
    };
    let words = built.split([',', '[', ']', '"', '\'', '\\']);
    words.filter_map(move |word| {
        Some((Target::named(word)?, if is_whole { target::code_of(word) } else { None }))
    })
}

/// The targets that a command's flags select.
pub fn flagged_targets(command: &str) -> impl Iterator<Item = (Target, Option<TargetCode>)> {
    values(command).flat_map(|value| targets(value, command))
}

/// The value of the flag whose `=` is at `at`.
fn amd_value(text: &str, at: usize) -> Option<&str> {
    let flags = ["offload-arch", "amdgpu-target", "cuda-gpu-arch", "-mcpu"];
    let before = flags.iter().find_map(|flag| text[..at].strip_suffix(flag))?;
    (!before.ends_with("-no-")).then(|| word(&text[at + 1..]))
}

/// The value of the flag whose `arch` is at `at`, if it starts with a target.
fn nvidia_value(text: &str, at: usize) -> Option<&str> {
    let rest = &text[at + "arch".len()..];
    let value = rest.strip_prefix("itecture").unwrap_or(rest).strip_prefix(['=', ' '])?;
    // `arch sm_80` with no dash is English.
    if !text[..at].ends_with('-') && !rest.starts_with('=') {
        return None;
    }
    let value = value.strip_prefix(['"', '\'']).unwrap_or(value);
    (value.starts_with("sm_") || value.starts_with("compute_")).then(|| word(value))
}

/// A flag's value. The cap keeps a line of flags with no space between them linear.
fn word(text: &str) -> &str {
    let text = &text[..text.floor_char_boundary(512)];
    &text[..memchr::memchr3(b' ', b';', b'>', text.as_bytes()).unwrap_or(text.len())]
}
