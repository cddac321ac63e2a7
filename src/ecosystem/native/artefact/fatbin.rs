//! CUDA's fat binary. Each entry's header names its target, so compressed code is never unpacked.
//!
//! NVIDIA does not document the layout. `benches/vendors` holds it against `cuobjdump`.

use anyhow::{Result, ensure};

use super::contents::{Code, Contents};
use super::window::{Window, number};

pub const MAGIC: &[u8] = b"\x50\xed\x55\xba";

const HEADER_BYTES: u64 = 16;
/// As far as an entry's flags.
const ENTRY_BYTES: u64 = 48;
/// The flags of code for one architecture alone, and for one family.
const SUFFIXES: [(u64, &str); 2] = [(1 << 20, "a"), (1 << 21, "f")];

pub fn read(fatbin: Window, contents: &mut Contents) -> Result<u64> {
    let header = fatbin.first(HEADER_BYTES)?;
    let (start, size) = (number(&header, 6, 2)?, number(&header, 8, 8)?);
    ensure!(start >= HEADER_BYTES, "a fat binary's header is too short");
    let mut entries = fatbin.part(start, size)?;
    while entries.size > 0 {
        let entry = entries.first(ENTRY_BYTES)?;
        let field = |offset, width| number(&entry, offset, width);
        let (kind, header_size, code_size) = (field(0, 2)?, field(4, 4)?, field(8, 8)?);
        let (architecture, flags) = (field(28, 4)?, field(40, 8)?);
        ensure!(header_size >= ENTRY_BYTES, "a fat binary's entry is too short");
        entries = entries.after(header_size)?.after(code_size)?;
        let code = match kind {
            1 => Code::Ptx,
            2 => Code::Machine,
            // For link-time optimisation.
            8 => Code::Unstated,
            _ => continue,
        };
        let suffix = SUFFIXES.iter().find(|(flag, _)| flags & flag != 0).map_or("", |it| it.1);
        contents.add_target(&format!("sm_{architecture}{suffix}"), code);
    }
    Ok(start + size)
}
