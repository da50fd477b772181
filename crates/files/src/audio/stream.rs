//! Reads the packets of a sound, whatever kind of file it is in.

use symphonia::core::audio::AudioBufferRef;
use symphonia::core::codecs::{self, CodecParameters, Decoder};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, Packet, SeekMode, SeekTo, Track};
use symphonia::core::io::MediaSource;

use super::Unplayable;
use super::container::{Container, mpeg_signature};

/// A file is damaged if none of this many packets at its start can be decoded. An MP3 that was cut
/// from a longer one begins with a few that cannot.
const PACKETS_TRIED: usize = 32;

/// An open sound file, with its decoder.
pub struct Stream {
    container: Container,
    reader: Box<dyn FormatReader>,
    track: Track,
    decoder: Box<dyn Decoder>,
    /// The signature of an MP3's first frame. A tag's picture may hold what looks like other frames.
    signature: Option<[u8; 2]>,
    /// The number of frames that have been read from the track.
    position: u64,
    /// The number of frames in a second.
    pub rate: u32,
    /// The number of frames of silence that the encoder added, with which the packets begin.
    pub delay: u64,
}

impl Stream {
    pub fn open(mut source: Box<dyn MediaSource>) -> Result<Self, Unplayable> {
        let container = Container::of(&mut *source)?;
        let reader = container.reader(source)?;
        let (track, decoder) = sound_track(&*reader, container)?;
        let CodecParameters { sample_rate, delay, .. } = track.codec_params;
        let rate = sample_rate.filter(|rate| *rate > 0).ok_or(container.damaged())?;
        let delay = delay.filter(|_| container == Container::Mp3).unwrap_or(0).into();
        Ok(Self { container, reader, track, decoder, signature: None, position: 0, rate, delay })
    }

    /// Returns `None` at the end of the sound, and where the file is cut short.
    pub fn next_packet(&mut self) -> Result<Option<Packet>, Unplayable> {
        loop {
            match self.reader.next_packet() {
                Ok(packet) if self.is_own(&packet) => return Ok(Some(self.trimmed(packet))),
                Ok(_) => {}
                // An Ogg file may be a chain of several streams.
                Err(Error::ResetRequired) => {
                    (self.track, self.decoder) = sound_track(&*self.reader, self.container)?;
                    self.position = 0;
                    if self.track.codec_params.sample_rate != Some(self.rate) {
                        let name = "a chain of Ogg streams with different sample rates";
                        return Err(Unplayable::Format(name.to_owned()));
                    }
                }
                Err(_) => return Ok(None),
            }
        }
    }

    fn is_own(&mut self, packet: &Packet) -> bool {
        let signature = mpeg_signature(packet.buf()).filter(|_| self.container == Container::Mp3);
        packet.track_id() == self.track.id
            && signature.is_none_or(|own| *self.signature.get_or_insert(own) == own)
    }

    /// Cuts off what lies past the end of an Ogg stream. The reader fails to do so if the whole
    /// stream is in one page, as a short line is.
    fn trimmed(&mut self, mut packet: Packet) -> Packet {
        let end = self.track.codec_params.n_frames.filter(|_| self.container == Container::Ogg);
        let excess = end.map_or(0, |end| (self.position + packet.dur).saturating_sub(end));
        packet.trim_end += excess as u32;
        packet.dur -= excess;
        self.position += packet.dur;
        packet
    }

    /// Returns `None` for a damaged packet.
    pub fn decode(&mut self, packet: &Packet) -> Option<AudioBufferRef<'_>> {
        self.decoder.decode(packet).ok()
    }

    /// Reads packets until one can be decoded, and returns the number of frames in them.
    pub fn try_decoding(&mut self) -> Result<u64, Unplayable> {
        let mut frames = 0;
        for tried in 0..PACKETS_TRIED {
            match self.next_packet()? {
                None if tried == 0 => return Err(Unplayable::Empty),
                None => break,
                Some(packet) if self.decode(&packet).is_some() => return Ok(frames + packet.dur),
                Some(packet) => frames += packet.dur,
            }
        }
        Err(self.container.damaged())
    }

    /// The number of frames that the header states, if that is worth checking. It is never 0. The
    /// header of an MP3 or an Ogg file says nothing about what has been appended to it.
    pub fn stated_frames(&self) -> Option<u64> {
        match self.container {
            Container::Wave | Container::Flac => {
                self.track.codec_params.n_frames.filter(|n| *n > 0)
            }
            Container::Ogg | Container::Mp3 => None,
        }
    }

    /// Whether the file really holds a frame that its header promises. This loses the position.
    pub fn has_frame(&mut self, frame: u64) -> bool {
        let target = SeekTo::TimeStamp { ts: frame, track_id: self.track.id };
        // A WAV file's header has been repaired.
        self.container == Container::Wave
            || (self.reader.seek(SeekMode::Accurate, target).is_ok()
                && self.reader.next_packet().is_ok())
    }

    /// Reads the remaining packets, and returns the number of frames in the sound. `frames` is the
    /// number in the packets that have been read.
    pub fn count_frames(&mut self, mut frames: u64) -> Result<u64, Unplayable> {
        while let Some(packet) = self.next_packet()? {
            frames += packet.dur;
        }
        // An MP3 that was cut short has lost the silence that the encoder added at its end.
        let CodecParameters { n_frames, padding, .. } = self.track.codec_params;
        let is_padded =
            self.container == Container::Mp3 && n_frames.is_some_and(|all| frames >= all);
        let padding = padding.filter(|_| is_padded).unwrap_or(0);
        Ok(frames.saturating_sub(self.delay + u64::from(padding)))
    }
}

/// The first track that holds sound, and a decoder for it.
fn sound_track(
    reader: &dyn FormatReader,
    container: Container,
) -> Result<(Track, Box<dyn Decoder>), Unplayable> {
    let track = reader.tracks().iter().find(|track| track.codec_params.sample_rate.is_some());
    let track = track.ok_or(Unplayable::Empty)?;
    let parameters = &track.codec_params;
    let decoder = symphonia::default::get_codecs().make(parameters, &Default::default());
    let name = match (decoder, parameters.codec) {
        (Ok(decoder), _) => return Ok((track.clone(), decoder)),
        (Err(_), codecs::CODEC_TYPE_OPUS) => "Opus",
        (Err(_), codecs::CODEC_TYPE_MP1) => "MP1",
        (Err(_), codecs::CODEC_TYPE_MP2) => "MP2",
        (Err(_), codecs::CODEC_TYPE_VORBIS) if parameters.channels.is_none() => {
            "Vorbis with more than 8 channels"
        }
        (Err(_), _) => return Err(container.damaged()),
    };
    Err(Unplayable::Format(name.to_owned()))
}
