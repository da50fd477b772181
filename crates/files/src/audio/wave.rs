//! Gives a WAV file a true header. A file that was cut short or written to a pipe states wrong
//! sizes, and an RF64 file states them elsewhere.

use std::io::{Cursor, Read, SeekFrom};

use symphonia::core::io::MediaSource;

use super::Unplayable;
use super::container::{Container, peek};

/// No real file has this many chunks before its sound.
const MAX_CHUNKS: usize = 1000;
/// The most bytes of a `fmt ` chunk that are read.
const MAX_FORMAT_BYTES: u64 = 1024;
/// The format tag which says that the true tag comes later in the chunk.
const EXTENSIBLE: u16 = 0xfffe;

/// A plain WAV file that has only the format and the sound of `source`.
pub fn repaired(mut source: Box<dyn MediaSource>) -> Result<impl Read + Send + Sync, Unplayable> {
    let (mut at, end) = (source.stream_position()? + 12, source.seek(SeekFrom::End(0))?);
    let (mut format, mut long_size) = (None, None);
    for _ in 0..MAX_CHUNKS {
        let header = peek(&mut *source, at, 8)?;
        let Some(size) = bytes_at(&header, 4).map(u32::from_le_bytes) else { break };
        at += 8;
        match (&header[..4], &format) {
            (b"fmt ", _) => {
                format = Some(peek(&mut *source, at, MAX_FORMAT_BYTES.min(size.into()))?)
            }
            (b"ds64", _) => {
                long_size = bytes_at(&peek(&mut *source, at, 16)?, 8).map(u64::from_le_bytes)
            }
            (b"data", Some(format)) => {
                check_codec(format)?;
                let stated = if size == u32::MAX { long_size } else { Some(size.into()) };
                // A recorder that was stopped abruptly leaves the size at 0.
                let is_unset =
                    stated == Some(0) && !begins_a_chunk(&peek(&mut *source, at, 8)?, end - at);
                let size = stated.filter(|_| !is_unset).unwrap_or(u64::MAX).min(end - at);
                source.seek(SeekFrom::Start(at))?;
                return Ok(Cursor::new(plain_header(format, size)?).chain(source));
            }
            _ => {}
        }
        at += u64::from(size).next_multiple_of(2);
    }
    Err(Container::Wave.damaged())
}

fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn begins_a_chunk(header: &[u8], room: u64) -> bool {
    let fits = bytes_at(header, 4).is_some_and(|size| u64::from(u32::from_le_bytes(size)) < room);
    fits && header[..4].iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b' ')
}

fn plain_header(format: &[u8], size: u64) -> Result<Vec<u8>, Unplayable> {
    let format = [format, &[0][..format.len() % 2]].concat();
    let whole = u32::try_from(size + format.len() as u64 + 20)
        .map_err(|_| Unplayable::Format("a WAV file of more than 4 GB".to_owned()))?;
    let [whole, format_size, size] =
        [whole, format.len() as u32, size as u32].map(u32::to_le_bytes);
    Ok([&b"RIFF"[..], &whole, b"WAVEfmt ", &format_size, &format, b"data", &size].concat())
}

/// Refuses a codec that cannot be decoded, and names it. The tags are those of RFC 2361.
fn check_codec(format: &[u8]) -> Result<(), Unplayable> {
    let word = |at| bytes_at(format, at).map(u16::from_le_bytes).ok_or(Container::Wave.damaged());
    let (is_extensible, channels, bits) = (word(0)? == EXTENSIBLE, word(2)?, word(14)?);
    let tag = if is_extensible && format.len() >= 40 { word(24)? } else { word(0)? };
    let name = match tag {
        0x0001 if bits > 32 || !bits.is_multiple_of(8) => format!("{bits}-bit PCM"),
        0x0001 | 0x0003 | 0x0006 | 0x0007 => return Ok(()),
        0x0002 | 0x0011 if bits != 4 => format!("{bits}-bit ADPCM"),
        0x0002 | 0x0011 if channels > 2 => format!("ADPCM with {channels} channels"),
        0x0002 | 0x0011 if is_extensible => "ADPCM with an extensible header".to_owned(),
        0x0002 | 0x0011 => return Ok(()),
        0x0020 => "Yamaha ADPCM".to_owned(),
        0x0031 => "GSM".to_owned(),
        0x0045 | 0x0064 => "G.726 ADPCM".to_owned(),
        0x0050 => "MP2".to_owned(),
        0x0055 => "MP3".to_owned(),
        0x0069 => "Xbox ADPCM".to_owned(),
        0x00ff | 0x1610 => "AAC".to_owned(),
        0x0160..=0x0163 => "Windows Media Audio".to_owned(),
        0x0165 | 0x0166 => "XMA".to_owned(),
        0x028f => "G.722".to_owned(),
        0x2000 => "Dolby Digital (AC-3)".to_owned(),
        0xffff => "Wwise Vorbis".to_owned(),
        other => format!("the codec {other:#06x}"),
    };
    Err(Unplayable::Format(format!("{name} inside a WAV file")))
}
