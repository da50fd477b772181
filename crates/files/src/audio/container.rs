//! Tells what kind of file a sound is in from its first bytes, whatever its name says.

use std::io::{Cursor, Read, SeekFrom};

use symphonia::core::formats::{FormatOptions, FormatReader};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::{FlacReader, MpaReader, OggReader, WavReader};

use super::{Unplayable, wave};

/// The number of bytes in which a signature is looked for.
const SIGNATURE_BYTES: u64 = 256;
/// The number of bytes in which an MP3's frames are looked for, if it does not begin with one.
const SEARCHED_BYTES: u64 = 128 << 10;
/// Some programs add an ID3 tag without removing the old one.
const MAX_TAGS: usize = 16;

/// The formats that cannot be played, each with a signature and that signature's position.
const OTHERS: [(usize, &[u8], &str); 16] = [
    (8, b"AIFF", "AIFF"),
    (8, b"AIFC", "AIFF"),
    (4, b"ftyp", "MPEG-4 audio (AAC or Apple Lossless)"),
    (0, b"\x30\x26\xb2\x75", "Windows Media Audio"),
    (8, b"XWMA", "xWMA"),
    (0, b"FUZE", "xWMA in a FUZ file"),
    (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
    (0, b"caff", "Core Audio (CAF)"),
    (0, b"#!AMR", "AMR"),
    (0, b"\x0b\x77", "Dolby Digital (AC-3)"),
    (0, b"wvpk", "WavPack"),
    (0, b"MAC ", "Monkey's Audio"),
    (0, b"riff", "Wave64"),
    (0, b"RIFX", "big-endian WAV"),
    (0, b".snd", "Sun AU"),
    (0, b"MThd", "MIDI"),
];

/// A kind of file that can hold a playable sound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Wave,
    Flac,
    Ogg,
    Mp3,
}

impl Container {
    /// Recognises a file, and leaves it at the start of its sound, after any ID3 tags.
    pub fn of(source: &mut dyn MediaSource) -> Result<Self, Unplayable> {
        let (mut start, mut head) = (0, peek(source, 0, SIGNATURE_BYTES)?);
        for _ in 0..MAX_TAGS {
            let Some(size) = tag_size(&head) else { break };
            start += size;
            head = peek(source, start, SIGNATURE_BYTES)?;
        }
        let has =
            |at: usize, mark: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(mark));
        let other = OTHERS.iter().find(|(at, mark, _)| has(*at, mark));
        let holds = |mark: &[u8]| (0..head.len()).any(|at| has(at, mark));
        let refuse = |name: &str| Err(Unplayable::Format(name.to_owned()));
        match (other, &head[..]) {
            _ if has(0, b"version https://git-lfs") => Err(Unplayable::NotFetched),
            (Some((.., name)), _) => refuse(name),
            (None, []) => Err(Unplayable::Empty),
            _ if has(8, b"WAVE") => Ok(Self::Wave),
            _ if has(0, b"fLaC") => Ok(Self::Flac),
            _ if has(0, b"OggS") && holds(b"OpusHead") => refuse("Opus"),
            _ if has(0, b"OggS") && holds(b"Speex   ") => refuse("Speex"),
            _ if has(0, b"OggS") => Ok(Self::Ogg),
            (None, [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..]) => refuse("AAC"),
            (None, [0xff, 0xf4 | 0xf5 | 0xfc | 0xfd, ..]) => refuse("MP2"),
            (None, [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..]) => Ok(Self::Mp3),
            _ if is_mostly_mpeg(peek(source, start, SEARCHED_BYTES)?) => Ok(Self::Mp3),
            _ => Err(Unplayable::Unrecognised),
        }
    }

    pub fn damaged(self) -> Unplayable {
        Unplayable::Damaged(match self {
            Self::Wave => "WAV",
            Self::Flac => "FLAC",
            Self::Ogg => "Ogg",
            Self::Mp3 => "MP3",
        })
    }

    pub fn reader(self, source: Box<dyn MediaSource>) -> Result<Box<dyn FormatReader>, Unplayable> {
        match self {
            Self::Wave => read::<WavReader>(unseekable(wave::repaired(source)?), false),
            Self::Flac => read::<FlacReader>(source, false),
            Self::Ogg => read::<OggReader>(source, true),
            // If the reader could seek, it would guess the length from the first frames' bit rate.
            Self::Mp3 => read::<MpaReader>(unseekable(source), false),
        }
        .ok_or(self.damaged())
    }
}

/// With `is_trimmed`, the reader itself cuts off the silence that an encoder adds at both ends.
fn read<R: FormatReader + 'static>(
    source: Box<dyn MediaSource>,
    is_trimmed: bool,
) -> Option<Box<dyn FormatReader>> {
    let options = FormatOptions { enable_gapless: is_trimmed, ..FormatOptions::default() };
    Some(Box::new(R::try_new(MediaSourceStream::new(source, Default::default()), &options).ok()?))
}

fn unseekable(source: impl Read + Send + Sync + 'static) -> Box<dyn MediaSource> {
    Box::new(ReadOnlySource::new(source))
}

/// Reads at most `count` bytes at a position, and leaves the source at that position.
pub fn peek(source: &mut dyn MediaSource, at: u64, count: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count as usize);
    source.seek(SeekFrom::Start(at))?;
    (&mut *source).take(count).read_to_end(&mut bytes)?;
    source.seek(SeekFrom::Start(at))?;
    Ok(bytes)
}

/// The size of the ID3v2 tag that these bytes begin with.
fn tag_size(head: &[u8]) -> Option<u64> {
    const HEADER: u64 = 10;
    const HAS_FOOTER: u8 = 0x10;
    let [b'I', b'D', b'3', _, _, flags, size @ ..] = head.first_chunk::<10>()? else { return None };
    let body = size.iter().fold(0, |sum, byte| sum << 7 | u64::from(byte & 0x7f));
    Some(HEADER + body + if flags & HAS_FOOTER == 0 { 0 } else { HEADER })
}

/// The bits that all frames of an MPEG stream share: the version, the layer and the sample rate.
pub fn mpeg_signature(frame: &[u8]) -> Option<[u8; 2]> {
    Some([frame.get(1)? & 0xfe, frame.get(2)? & 0x0c])
}

/// Whether frames of one MPEG stream make up most of these bytes, apart from zeros at their start.
/// Any large file has something that looks like a frame or two.
fn is_mostly_mpeg(bytes: Vec<u8>) -> bool {
    let size = bytes.iter().skip_while(|byte| **byte == 0).count();
    let Some(mut reader) = read::<MpaReader>(unseekable(Cursor::new(bytes)), false) else {
        return false;
    };
    let frames = Vec::from_iter(std::iter::from_fn(|| reader.next_packet().ok()));
    let alike =
        frames.iter().filter(|it| mpeg_signature(it.buf()) == mpeg_signature(frames[0].buf()));
    frames.len() > 1 && 2 * alike.map(|frame| frame.buf().len()).sum::<usize>() > size
}
