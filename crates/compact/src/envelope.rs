//! The bytes of an export: `greenroom-compact VERSION CRC32 BLOCKS`, separated by single spaces.
//!
//! A block is its own length, the length of its text, and then the text compressed as an LZ4 block.
//! A length is four bytes, the least significant first. The checksum covers all the blocks.

use crate::ReadError;

const MAGIC: &str = "greenroom-compact";
/// The version of this layout. Raise it when an earlier release could misread an export, and keep
/// reading the earlier versions.
pub(crate) const VERSION: u32 = 1;
/// LZ4 cannot make a text more than this many times smaller.
const BEST_RATIO: usize = 255;

fn checksum(blocks: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(blocks))
}

pub(crate) fn seal<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
    let mut blocks = Vec::new();
    for text in texts {
        let block = lz4_flex::compress_prepend_size(text.as_bytes());
        blocks.extend((block.len() as u32).to_le_bytes());
        blocks.extend(block);
    }
    [format!("{MAGIC} {VERSION} {} ", checksum(&blocks)).into_bytes(), blocks].concat()
}

/// The blocks of an export, still compressed.
pub(crate) fn unseal(bytes: &[u8]) -> Result<Vec<&[u8]>, ReadError> {
    let mut parts = bytes.splitn(4, |byte| *byte == b' ');
    if parts.next() != Some(MAGIC.as_bytes()) {
        return Err(ReadError::NotAnExport);
    }
    match parts.next().and_then(|word| str::from_utf8(word).ok()?.parse().ok()) {
        Some(VERSION) => {}
        Some(version) if version > VERSION => return Err(ReadError::NewerVersion(version)),
        _ => return Err(ReadError::Damaged),
    }
    let (sum, blocks) = parts.next().zip(parts.next()).ok_or(ReadError::Damaged)?;
    let is_whole = sum == checksum(blocks).as_bytes();
    is_whole.then(|| split(blocks)).flatten().ok_or(ReadError::Damaged)
}

fn split(mut rest: &[u8]) -> Option<Vec<&[u8]>> {
    let mut blocks = Vec::new();
    while !rest.is_empty() {
        let (length, after) = leading_length(rest)?;
        let (block, after) = after.split_at_checked(length)?;
        // The text's length is allocated before the block is decompressed.
        let (text_length, _) = leading_length(block)?;
        if text_length / BEST_RATIO > length {
            return None;
        }
        blocks.push(block);
        rest = after;
    }
    Some(blocks)
}

fn leading_length(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    Some((u32::from_le_bytes(*length) as usize, rest))
}

/// The text of one of the blocks that [`unseal`] gave.
pub(crate) fn text_of(block: &[u8]) -> Option<String> {
    String::from_utf8(lz4_flex::decompress_size_prepended(block).ok()?).ok()
}
