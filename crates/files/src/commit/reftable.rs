//! Finds `HEAD` in a repository that keeps its references in reftables, which `gix` does not read.
//! The format is described at <https://git-scm.com/docs/reftable>.

use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use gix::ObjectId;

use super::Failure;
use crate::load::MAX_TEXT_BYTES;
use crate::private::is_regular_file;

/// Git follows no more symbolic references than this.
const MAX_HOPS: usize = 5;
/// A block begins with its type and its length.
const BLOCK_HEADER: usize = 4;
/// This size is far beyond any real table, and small enough to read once a second.
const MAX_TABLE_BYTES: u64 = 1 << 30;

enum Value {
    Deleted,
    Object(ObjectId),
    Symbolic(Vec<u8>),
}

/// `None` if the branch has no commit yet.
pub fn head(repository: &gix::Repository) -> Result<Option<ObjectId>, Failure> {
    // Each worktree has its own `HEAD`, and they all share the branches.
    let (mut name, mut home) = (b"HEAD".to_vec(), repository.git_dir());
    let hash_length = repository.object_hash().len_in_bytes();
    for _ in 0..MAX_HOPS {
        match find(&home.join("reftable"), &name, hash_length)? {
            Value::Deleted => return Ok(None),
            Value::Object(id) => return Ok(Some(id)),
            Value::Symbolic(target) => (name, home) = (target, repository.common_dir()),
        }
    }
    Err("its branches refer to each other in a circle".into())
}

/// Looks a reference up. The newest table that has the name decides.
fn find(folder: &Path, name: &[u8], hash_length: usize) -> Result<Value, Failure> {
    let damaged = |file: &str| format!("reftable/{file} is missing or damaged");
    let list = folder.join("tables.list");
    let list = is_regular_file(&list, MAX_TEXT_BYTES).then(|| fs::read_to_string(list).ok());
    for table in list.flatten().ok_or_else(|| damaged("tables.list"))?.lines().rev() {
        let path = folder.join(table);
        if Path::new(table).file_name() != Some(table.as_ref())
            || !is_regular_file(&path, MAX_TABLE_BYTES)
        {
            return Err(damaged(table).into());
        }
        let found = search(BufReader::new(File::open(path)?), name, hash_length);
        if let Some(value) = found.map_err(|_| damaged(table))? {
            return Ok(value);
        }
    }
    Ok(Value::Deleted)
}

/// The blocks of references come first in a table, and their records are sorted by name.
fn search(mut table: impl Read, wanted: &[u8], hash_length: usize) -> io::Result<Option<Value>> {
    let mut header_length = match &array(&mut table)? {
        b"REFT\x01" => 24,
        b"REFT\x02" => 28,
        _ => return Err(invalid()),
    };
    take(&mut table, header_length - 5)?;
    loop {
        match array(&mut table)? {
            // Zeros pad a block to the table's block size.
            [0] => continue,
            [b'r'] => {}
            _ => return Ok(None),
        }
        let [high, middle, low] = array(&mut table)?;
        let length = u32::from_be_bytes([0, high, middle, low]) as usize;
        // The length of the first block counts the table's header too.
        let already_read = BLOCK_HEADER + std::mem::take(&mut header_length);
        let block = take(&mut table, length.checked_sub(already_read).ok_or_else(invalid)?)?;
        let (mut records, mut name) = (records_of(&block).ok_or_else(invalid)?, Vec::new());
        while !records.is_empty() {
            let value = next_record(&mut records, &mut name, hash_length)?;
            match name.as_slice().cmp(wanted) {
                Ordering::Less => {}
                Ordering::Equal => return Ok(Some(value)),
                Ordering::Greater => return Ok(None),
            }
        }
    }
}

/// A block ends with offsets for a binary search, of three bytes each, and then their number.
fn records_of(block: &[u8]) -> Option<&[u8]> {
    let (rest, count) = block.split_last_chunk()?;
    rest.get(..rest.len().checked_sub(3 * usize::from(u16::from_be_bytes(*count)))?)
}

/// A record gives its name as a change to the `name` of the record before it.
fn next_record(records: &mut &[u8], name: &mut Vec<u8>, hash_length: usize) -> io::Result<Value> {
    name.truncate(number(records)?);
    let length_and_type = number(records)?;
    name.extend(take(records, length_and_type >> 3)?);
    let _update_index = number(records)?;
    match length_and_type & 0b111 {
        0 => Ok(Value::Deleted),
        // A tag has a second hash, of what it points to.
        hashes @ (1 | 2) => {
            let bytes = take(records, hashes * hash_length)?;
            ObjectId::try_from(&bytes[..hash_length]).map(Value::Object).map_err(|_| invalid())
        }
        3 => number(records).and_then(|length| take(records, length)).map(Value::Symbolic),
        _ => Err(invalid()),
    }
}

/// A number has seven bits in each byte, and the eighth says that another byte follows.
fn number(input: &mut impl Read) -> io::Result<usize> {
    let mut number = 0_usize;
    loop {
        let [byte] = array(input)?;
        number |= usize::from(byte & 0x7f);
        if byte < 0x80 {
            return Ok(number);
        }
        number = number.checked_add(1).and_then(|it| it.checked_mul(0x80)).ok_or_else(invalid)?;
    }
}

fn array<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

fn take(input: &mut impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(length as u64).read_to_end(&mut bytes)?;
    if bytes.len() == length { Ok(bytes) } else { Err(invalid()) }
}

fn invalid() -> io::Error {
    io::ErrorKind::InvalidData.into()
}
