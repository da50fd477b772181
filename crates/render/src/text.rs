//! Lays out and draws lines of text, in any script that one of the fonts has.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use harfrust::{Direction, ShapeOptions, ShaperData, UnicodeBuffer};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use unicode_bidi::ParagraphBidiInfo;
use unicode_linebreak::{BreakOpportunity, linebreaks};

use crate::Scene;

/// The height of a line, and the depth of its baseline, for text of size 1.
const LINE_HEIGHT: f32 = 1.3;
const BASELINE: f32 = 1.0;

/// A font file, and the number of the font in it.
#[derive(Clone)]
pub struct Font {
    pub bytes: Cow<'static, [u8]>,
    pub index: u32,
}

/// The fonts for subtitles. Each letter is drawn with the first font that has it. A clone is cheap.
#[derive(Clone)]
pub struct Fonts(Vec<Arc<(Font, ShaperData)>>);

/// A line of text as a picture of how much ink each pixel has.
pub(crate) struct Line {
    pub width: usize,
    pub height: usize,
    pub ink: Vec<f32>,
}

/// A glyph of one of the fonts, and its offset from the start of the baseline.
struct Glyph {
    font: usize,
    id: GlyphId,
    at: Point,
}

impl Default for Fonts {
    fn default() -> Self {
        let mut fonts = Self(Vec::new());
        fonts.add(Font { bytes: damascene_fonts_inter::INTER_VARIABLE.into(), index: 0 });
        fonts
    }
}

impl Fonts {
    /// Adds a font for letters that the others lack. A damaged font is ignored.
    pub fn add(&mut self, font: Font) {
        if let Ok(data) =
            FontRef::from_index(&font.bytes, font.index).map(|own| ShaperData::new(&own))
        {
            self.0.push(Arc::new((font, data)));
        }
    }

    /// The letters of a text that no font has.
    pub fn lacking(&self, text: &str) -> BTreeSet<char> {
        let letters = text.chars().filter(|letter| !letter.is_whitespace() && !letter.is_ascii());
        letters.filter(|letter| (0..self.0.len()).all(|font| !self.has(font, *letter))).collect()
    }

    /// The letters of a scene's subtitles that no font has.
    pub fn lacking_for(&self, scene: &Scene) -> BTreeSet<char> {
        let names = scene.subtitles.iter().filter_map(|own| Some(&own.speaker.as_ref()?.0));
        let texts = scene.subtitles.iter().map(|own| &own.text);
        names.chain(texts).flat_map(|text| self.lacking(text)).collect()
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    fn face(&self, font: usize) -> Option<FontRef<'_>> {
        let (font, _) = &**self.0.get(font)?;
        FontRef::from_index(&font.bytes, font.index).ok()
    }

    fn has(&self, font: usize, letter: char) -> bool {
        self.face(font).is_some_and(|face| face.charmap().map(letter).is_some())
    }

    /// Splits a text into pieces that each have one font.
    fn pieces<'a>(&self, text: &'a str) -> Vec<(usize, &'a str)> {
        let mut starts = Vec::<(usize, usize)>::new();
        for (at, letter) in text.char_indices() {
            let current = starts.last().map(|(font, _)| *font);
            let mut candidates = current.into_iter().chain(0..self.0.len());
            let font = candidates
                .find(|font| self.0.len() == 1 || self.has(*font, letter))
                .or(current)
                .unwrap_or(0);
            starts.extend((Some(font) != current).then_some((font, at)));
        }
        let ends = starts.iter().skip(1).map(|(_, at)| *at).chain([text.len()]);
        starts.iter().zip(ends).map(|(&(font, start), end)| (font, &text[start..end])).collect()
    }

    /// The glyphs of one line from left to right, and the line's width.
    fn shape(&self, text: &str, size: f32) -> (Vec<Glyph>, f32) {
        let (mut glyphs, mut x) = (Vec::new(), 0.0);
        if text.is_empty() {
            return (glyphs, x);
        }
        let (levels, runs) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
        for run in runs {
            let (is_reversed, mut pieces) = (levels[run.start].is_rtl(), self.pieces(&text[run]));
            if is_reversed {
                pieces.reverse();
            }
            for (font, piece) in pieces {
                let Some(face) = self.face(font) else { continue };
                let (shaper, mut buffer) =
                    (self.0[font].1.shaper(&face).build(), UnicodeBuffer::new());
                buffer.push_str(piece);
                buffer.set_direction(if is_reversed {
                    Direction::RightToLeft
                } else {
                    Direction::LeftToRight
                });
                buffer.guess_segment_properties();
                let (shaped, scale) = (
                    shaper.shape(buffer, ShapeOptions::new()),
                    size / shaper.units_per_em() as f32,
                );
                for (info, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
                    let at =
                        point(x + place.x_offset as f32 * scale, -place.y_offset as f32 * scale);
                    glyphs.push(Glyph { font, id: GlyphId::new(info.glyph_id), at });
                    x += place.x_advance as f32 * scale;
                }
            }
        }
        (glyphs, x)
    }

    /// Breaks a text into lines that are no wider than `width`, unless a single word is.
    pub(crate) fn wrap<'a>(&self, text: &'a str, size: f32, width: f32) -> Vec<&'a str> {
        if !text.contains('\n') && self.shape(text, size).1 <= width {
            return vec![text];
        }
        let (mut lines, mut start, mut word_start, mut filled) = (Vec::new(), 0, 0, 0.0);
        for (end, opportunity) in linebreaks(text) {
            let word = self.shape(&text[word_start..end], size).1;
            if filled + word > width && start < word_start {
                lines.push(text[start..word_start].trim_end());
                (start, filled) = (word_start, 0.0);
            }
            (word_start, filled) = (end, filled + word);
            if opportunity == BreakOpportunity::Mandatory {
                lines.push(text[start..end].trim_end());
                (start, filled) = (end, 0.0);
            }
        }
        lines
    }

    /// Draws one line. Whatever lies beyond `widest` is left out.
    pub(crate) fn draw(&self, text: &str, size: f32, widest: f32) -> Line {
        let (glyphs, width) = self.shape(&text.replace(char::is_control, " "), size);
        let (width, height) = (width.min(widest) as usize + 4, (size * LINE_HEIGHT) as usize + 1);
        let corner = point(width as f32 - 1.0, height as f32);
        let origin = point(0.0, 0.0);
        let mut pen = Pen {
            raster: Rasterizer::new(width, height),
            corner,
            origin,
            start: origin,
            last: origin,
        };
        for glyph in glyphs {
            pen.origin = point(glyph.at.x + 1.0, glyph.at.y + (size * BASELINE).round());
            if let Some(outline) =
                self.face(glyph.font).and_then(|face| face.outline_glyphs().get(glyph.id))
            {
                _ = outline.draw(
                    DrawSettings::unhinted(Size::new(size), LocationRef::default()),
                    &mut pen,
                );
            }
        }
        let mut ink = vec![0.0; width * height];
        pen.raster.for_each_pixel(|index, coverage| ink[index] = coverage.min(1.0));
        Line { width, height, ink }
    }
}

/// Passes a glyph's outline to the rasterizer, and keeps it within the line's picture.
struct Pen {
    raster: Rasterizer,
    corner: Point,
    origin: Point,
    start: Point,
    last: Point,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> Point {
        point(
            (self.origin.x + x).clamp(0.0, self.corner.x),
            (self.origin.y - y).clamp(0.0, self.corner.y),
        )
    }

    /// Moves the pen to a point, and returns where it was and where it is.
    fn advance(&mut self, x: f32, y: f32) -> (Point, Point) {
        let to = self.place(x, y);
        (std::mem::replace(&mut self.last, to), to)
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = self.advance(x, y).1;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (from, to) = self.advance(x, y);
        self.raster.draw_line(from, to);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        let ((from, to), control) = (self.advance(x, y), self.place(cx, cy));
        self.raster.draw_quad(from, control, to);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        let ((from, to), first, second) =
            (self.advance(x, y), self.place(cx0, cy0), self.place(cx1, cy1));
        self.raster.draw_cubic(from, first, second, to);
    }

    fn close(&mut self) {
        self.raster.draw_line(self.last, self.start);
        self.last = self.start;
    }
}
