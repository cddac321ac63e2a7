//! Clang's compressed bundle. Only its start is unpacked, since the table of targets comes first.

use std::io::{self, BufReader, Read};

use anyhow::{Result, ensure};
use flate2::bufread::ZlibDecoder;
use ruzstd::decoding::StreamingDecoder;

use super::bundle::{self, TABLE_BYTES};
use super::contents::Contents;
use super::window::{Window, number};

pub const MAGIC: &[u8] = b"CCOB";

const ZLIB: u64 = 0;
const ZSTD: u64 = 1;
/// The header of a zstd frame with a window of 1 MiB, and an empty block that ends one.
const FRAME_START: &[u8] = b"\x28\xb5\x2f\xfd\x00\x50";
const FRAME_END: &[u8] = b"\x01\x00\x00";
/// A block unpacks to at most 128 KiB, so these fit that window.
const MOST_BLOCKS: usize = 8;

pub fn read(bundle: Window, contents: &mut Contents) -> Result<u64> {
    let header = bundle.head()?;
    let field = |offset, width| number(&header, offset, width);
    // The first version does not say how long it is.
    let (start, size, unpacked_size) = match (field(4, 2)?, field(6, 2)?) {
        (1, ZLIB | ZSTD) => (20, None, field(8, 4)?),
        (2, ZLIB | ZSTD) => (24, Some(field(8, 4)?), field(12, 4)?),
        (3, ZLIB | ZSTD) => (32, Some(field(8, 8)?), field(16, 8)?),
        _ => {
            contents.unread.insert("a newer form of compressed bundle");
            return Ok(bundle.size);
        }
    };
    let packed = bundle.part(0, size.unwrap_or(bundle.size))?.after(start)?;
    let mut table = Vec::new();
    let packed_size = if field(6, 2)? == ZSTD {
        let (frame, packed_size) = first_blocks(packed)?;
        StreamingDecoder::new(frame.as_slice())?.take(TABLE_BYTES).read_to_end(&mut table)?;
        packed_size
    } else {
        let mut zlib = ZlibDecoder::new(BufReader::new(packed));
        zlib.by_ref().take(TABLE_BYTES).read_to_end(&mut table)?;
        if size.is_none() {
            io::copy(&mut zlib.by_ref().take(unpacked_size), &mut io::sink())?;
        }
        zlib.total_in()
    };
    bundle::read_table(&table, unpacked_size, contents)?;
    Ok(size.unwrap_or(start + packed_size))
}

/// The first blocks of a zstd frame as a frame of their own, and the size of the whole.
///
/// A decoder gives nothing until it has filled the frame's window, which Clang makes up to 128 MiB.
fn first_blocks(packed: Window) -> Result<(Vec<u8>, u64)> {
    let header = packed.first(5)?;
    let descriptor = number(&header, 4, 1)? as usize;
    ensure!(header[..4] == FRAME_START[..4], "a compressed bundle holds no zstd frame");
    let is_single_segment = descriptor & 0x20 != 0;
    let content_size = [u64::from(is_single_segment), 2, 4, 8][descriptor >> 6];
    let dictionary = [0, 1, 2, 4][descriptor & 3];
    let checksum = if descriptor & 4 == 0 { 0 } else { 4 };
    let mut rest = packed.after(5 + u64::from(!is_single_segment) + dictionary + content_size)?;
    let mut frame = FRAME_START.to_vec();
    for index in 0.. {
        let block = number(&rest.first(3)?, 0, 3)?;
        let (is_last, is_one_byte_repeated) = (block & 1 == 1, (block >> 1) & 3 == 1);
        let body = rest.part(3, if is_one_byte_repeated { 1 } else { block >> 3 })?;
        if index < MOST_BLOCKS && frame.len() as u64 <= TABLE_BYTES {
            frame.extend(&(block & !1).to_le_bytes()[..3]);
            frame.extend(body.first(body.size)?);
        }
        rest = rest.after(3 + body.size)?;
        if is_last {
            break;
        }
    }
    frame.extend(FRAME_END);
    Ok((frame, packed.size - rest.after(checksum)?.size))
}
