//! Writes pictures as a GIF. A palette is kept for as long as it fits, so that colours do not flicker,
//! and each frame holds only the pixels that have changed.

use std::borrow::Cow;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use crate::Picture;

pub use gif::EncodingError as GifError;

/// The index of a pixel that stays as it was. The other 255 are colours.
const UNCHANGED: u8 = 255;
/// Colours are told apart by this many bits of each channel.
const BITS: usize = 6;
/// A palette is replaced when its mean squared error has grown by this much.
const TOLERANCE: f32 = 3.0;
/// A squared error above this is a wrong colour, as when someone in new clothes walks into the picture.
const WRONG: u32 = 500;
/// A wrong colour counts this many times, so that even a small figure gets its colours.
const WRONG_WEIGHT: u64 = 20;
/// The least number of pixels from which a palette is learnt.
const LESSON: usize = 30_000;

/// Collects the frames of a GIF that repeats for ever.
pub struct GifWriter {
    encoder: Encoder<Vec<u8>>,
    width: usize,
    palette: Option<Palette>,
    /// The colour that each pixel shows after the frames so far.
    shown: Vec<Option<[u8; 3]>>,
    /// The last frame, which lasts longer if the next is the same.
    waiting: Option<Frame<'static>>,
}

struct Palette {
    colours: Vec<[u8; 3]>,
    /// The index of the nearest colour for each cell of the colour cube, once it has been needed.
    nearest: Vec<u8>,
    /// The mean squared error in the picture that the palette was made for.
    error: f32,
}

fn cell(pixel: [u8; 4]) -> usize {
    pixel[..3].iter().fold(0, |cell, channel| (cell << BITS) | usize::from(channel >> (8 - BITS)))
}

fn squared_error(pixel: [u8; 4], colour: [u8; 3]) -> u32 {
    let differences = pixel.iter().zip(colour).map(|(one, other)| u32::from(one.abs_diff(other)));
    differences.map(|difference| difference * difference).sum()
}

impl Palette {
    /// Each colour counts by the root of its area, so that a small face is not lost in a large sky.
    fn of(picture: &Picture) -> Self {
        let mut cells = vec![(0_u32, [0; 4]); 1 << (3 * BITS)];
        for pixel in &picture.pixels {
            let own = &mut cells[cell(*pixel)];
            *own = (own.0 + 1, *pixel);
        }
        let weighted = cells
            .iter()
            .flat_map(|(count, pixel)| std::iter::repeat_n(*pixel, count.isqrt() as usize));
        let mut lesson = Vec::from_iter(weighted);
        lesson = lesson.repeat(LESSON.div_ceil(lesson.len().max(1)));
        let learnt = NeuQuant::new(1, UNCHANGED.into(), lesson.as_flattened()).color_map_rgb();
        let colours = learnt.as_chunks().0.to_vec();
        let mut palette = Self { colours, nearest: vec![UNCHANGED; cells.len()], error: 0.0 };
        palette.error = palette.error_in(picture);
        palette
    }

    fn index(&mut self, pixel: [u8; 4]) -> u8 {
        let known = &mut self.nearest[cell(pixel)];
        if *known == UNCHANGED {
            let errors = self.colours.iter().map(|colour| squared_error(pixel, *colour));
            *known = errors.zip(0..UNCHANGED).min().map_or(0, |(_, index)| index);
        }
        *known
    }

    fn error_in(&mut self, picture: &Picture) -> f32 {
        let error = |pixel: &[u8; 4]| {
            let index = usize::from(self.index(*pixel));
            let error = squared_error(*pixel, self.colours[index]);
            u64::from(error) * if error > WRONG { WRONG_WEIGHT } else { 1 }
        };
        picture.pixels.iter().map(error).sum::<u64>() as f32 / picture.pixels.len() as f32
    }
}

impl GifWriter {
    pub fn new([width, height]: [u16; 2]) -> Result<Self, GifError> {
        let mut encoder = Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        let shown = vec![None; usize::from(width) * usize::from(height)];
        Ok(Self { encoder, width: width.into(), palette: None, shown, waiting: None })
    }

    /// Adds a picture of the GIF's size, which shows for some hundredths of a second.
    pub fn add(&mut self, picture: &Picture, hundredths: u16) -> Result<(), GifError> {
        self.palette.take_if(|palette| palette.error_in(picture) > palette.error + TOLERANCE);
        let palette = self.palette.get_or_insert_with(|| Palette::of(picture));
        let change = |(pixel, shown): (&[u8; 4], &mut Option<[u8; 3]>)| {
            let index = palette.index(*pixel);
            let colour = palette.colours[usize::from(index)];
            if shown.is_some_and(|old| squared_error(*pixel, old) <= squared_error(*pixel, colour))
            {
                return UNCHANGED;
            }
            *shown = Some(colour);
            index
        };
        let indices = Vec::from_iter(picture.pixels.iter().zip(&mut self.shown).map(change));
        let has_changed = |row: &[u8]| row.iter().any(|index| *index != UNCHANGED);
        let rows = || indices.chunks(self.width);
        let changed = rows().position(has_changed).zip(rows().rposition(has_changed));
        if let (None, Some(waiting)) = (changed, &mut self.waiting)
            && let Some(longer) = waiting.delay.checked_add(hundredths)
        {
            waiting.delay = longer;
            return Ok(());
        }
        let (top, bottom) = changed.unwrap_or((0, 0));
        let frame = Frame {
            delay: hundredths,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            top: top as u16,
            width: self.width as u16,
            height: (bottom + 1 - top) as u16,
            palette: Some([palette.colours.as_flattened(), &[0; 3]].concat()),
            buffer: Cow::Owned(indices[top * self.width..(bottom + 1) * self.width].to_vec()),
            ..Frame::default()
        };
        self.waiting.replace(frame).map_or(Ok(()), |done| self.encoder.write_frame(&done))
    }

    pub fn finish(mut self) -> Result<Vec<u8>, GifError> {
        self.waiting.take().map_or(Ok(()), |done| self.encoder.write_frame(&done))?;
        self.encoder.into_inner()
    }
}
