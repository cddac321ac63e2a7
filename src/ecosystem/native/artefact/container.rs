//! ELF, PE and static archives: where their GPU code is, who made them, and what they need.

use anyhow::{Context, Result};
use object::read::archive::ArchiveFile;
use object::read::elf::{FileHeader, SectionHeader, SectionTable};
use object::{Endianness, FileKind, Object, ObjectSection, elf};

use super::contents::Contents;
use super::window::{Tables, Window, number};
use super::{bundle, device};
use crate::text::tidy_string;

const MOST_COMMENT_BYTES: u64 = 64 << 10;
/// Far more symbol versions than any binary needs.
const MOST_VERSIONS: usize = 1 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Elf,
    Windows,
    Archive,
    /// GPU code in a file of its own.
    Device,
    /// Worded to follow "holds".
    Unread(&'static str),
}

/// A section's name, and its offset and size unless it takes no room in the file.
type Section = (String, Option<(u64, u64)>);

impl Format {
    pub fn of(head: &[u8]) -> Option<Format> {
        let is_pe = || {
            let signature = head.get(usize::try_from(number(head, 0x3c, 4).ok()?).ok()?..)?;
            Some(signature.starts_with(b"PE\0\0"))
        };
        Some(match head {
            [0x7f, b'E', b'L', b'F', 1 | 2, 1 | 2, ..] => Format::Elf,
            [b'M', b'Z', ..] if is_pe()? => Format::Windows,
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, ..] => {
                Format::Unread("code for macOS")
            }
            [b'B', b'C', 0xc0, 0xde, ..] => Format::Unread("LLVM bitcode"),
            _ if head.starts_with(b"!<arch>\n") && !head[8..].starts_with(b"debian-binary") => {
                Format::Archive
            }
            _ if head.starts_with(b"!<thin>\n") => Format::Unread("a thin archive's list of files"),
            _ if device::recognises(head) => Format::Device,
            _ => return None,
        })
    }
}

/// What was found before an error stays in `contents`.
pub fn read(binary: Window, contents: &mut Contents) -> Result<()> {
    if Format::of(&binary.head()?) != Some(Format::Archive) {
        return read_object(binary, contents);
    }
    binary.parse(|tables| {
        for member in ArchiveFile::parse(tables)?.members() {
            let member = member?;
            let (offset, size) = member.file_range();
            let read = binary.part(offset, size).and_then(|object| read_object(object, contents));
            read.with_context(|| tidy_string(&String::from_utf8_lossy(member.name())))?;
        }
        Ok(())
    })
}

fn read_object(object: Window, contents: &mut Contents) -> Result<()> {
    let head = object.head()?;
    let is_coff = matches!(FileKind::parse(&*head), Ok(FileKind::Coff | FileKind::CoffBig));
    let sections = match Format::of(&head) {
        Some(Format::Elf) => object.parse(|tables| match FileKind::parse(tables)? {
            FileKind::Elf32 => read_elf::<elf::FileHeader32<Endianness>>(tables, contents),
            _ => read_elf::<elf::FileHeader64<Endianness>>(tables, contents),
        })?,
        Some(Format::Device) => return device::read(object, contents),
        Some(Format::Archive) => unread("an archive within an archive", contents),
        Some(Format::Unread(what)) => unread(what, contents),
        None if !is_coff => Vec::new(),
        Some(Format::Windows) | None => object.parse(|tables| read_windows(tables, contents))?,
    };
    read_sections(object, &sections, contents)
}

fn unread(what: &'static str, contents: &mut Contents) -> Vec<Section> {
    contents.unread.insert(what);
    Vec::new()
}

/// A PE image cuts names to eight bytes, so only so many are compared.
fn read_sections(object: Window, sections: &[Section], contents: &mut Contents) -> Result<()> {
    const CUDA: &str = ".nv_fatb";
    // Relocatable code stays in a binary after the link that chose among it.
    let is_device_linked = sections.iter().any(|(name, _)| name.starts_with(CUDA));
    for (name, range) in sections {
        let holds_code = name.starts_with(CUDA)
            || (name.starts_with("__nv_rel") && !is_device_linked)
            || name.starts_with(".hip_fat")
            || name == ".llvm.offloading";
        match (*range, name.strip_prefix(bundle::MAGIC)) {
            (_, Some(id)) => bundle::add_entry(id, contents),
            (None, _) if holds_code => {
                _ = contents.unread.insert("GPU code that was moved to another file")
            }
            (Some((offset, size)), _) if holds_code => {
                device::read(object.part(offset, size)?, contents)?;
            }
            (Some((offset, size)), _) if name == ".comment" => {
                let comments = object.part(offset, size)?.first(MOST_COMMENT_BYTES)?;
                String::from_utf8_lossy(&comments)
                    .split('\0')
                    .for_each(|it| contents.add_comment(it));
            }
            _ => {}
        }
    }
    Ok(())
}

fn read_windows(tables: Tables, contents: &mut Contents) -> Result<Vec<Section>> {
    let file = object::File::parse(tables)?;
    contents.has_host_code = true;
    Ok(file
        .sections()
        .map(|it| (it.name().unwrap_or_default().to_owned(), it.file_range()))
        .collect())
}

/// `object::File` would read the symbol table, which can take hundreds of megabytes.
fn read_elf<Elf: FileHeader<Endian = Endianness>>(
    tables: Tables,
    contents: &mut Contents,
) -> Result<Vec<Section>> {
    let header = Elf::parse(tables)?;
    let endian = header.endian()?;
    if matches!(header.e_machine(endian), elf::EM_CUDA | elf::EM_AMDGPU) {
        return Ok(unread("a bare cubin or code object", contents));
    }
    let sections = header.sections(endian, tables)?;
    if sections.is_empty() {
        return Ok(unread("code with no table of sections", contents));
    }
    contents.has_host_code = true;
    contents.is_linked |= header.e_type(endian) != elf::ET_REL;
    read_needs(&sections, endian, tables, contents)?;
    // A name that is too long to be read is a function's, and none of those that matter here.
    let named = sections.iter().filter_map(|section| {
        let name = String::from_utf8_lossy(sections.section_name(endian, section).ok()?);
        Some((name.into_owned(), section.file_range(endian)))
    });
    Ok(named.collect())
}

fn read_needs<'data, 'file, Elf: FileHeader>(
    sections: &SectionTable<'data, Elf, Tables<'data, 'file>>,
    endian: Elf::Endian,
    tables: Tables<'data, 'file>,
    contents: &mut Contents,
) -> Result<()> {
    if let Some((libraries, names)) = sections.gnu_verneed(endian, tables)? {
        let names = sections.strings(endian, tables, names)?;
        for library in libraries.take(MOST_VERSIONS) {
            for version in library?.1.take(MOST_VERSIONS) {
                contents
                    .add_symbol_version(&String::from_utf8_lossy(version?.name(endian, names)?));
            }
        }
    }
    let dynamic = sections.dynamic_table(endian, tables)?;
    for entry in dynamic.iter().filter(|it| matches!(it.tag, elf::DT_RPATH | elf::DT_RUNPATH)) {
        // `object` reads no string of more than 4 KiB, and Spack writes longer lists.
        let list = dynamic.string(entry).unwrap_or_default();
        contents.add_search_paths(&String::from_utf8_lossy(list));
    }
    Ok(())
}
