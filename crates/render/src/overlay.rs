//! What lies over the scene: the thirds and the subtitles.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::text::Line;
use crate::{Fonts, Picture, Rgb, Subtitle};

const INK: Rgb = [250, 250, 252];
const PLATE: Rgb = [12, 13, 18];
const PLATE_OPACITY: f32 = 0.68;
/// How much of the picture's width a subtitle may take.
const WIDEST: f32 = 0.84;
/// The least size of a subtitle's letters, in pixels.
const SMALLEST: f32 = 11.0;
/// No picture has room for more letters of one subtitle.
const MOST_LETTERS: usize = 1000;

pub fn draw_thirds(picture: &mut Picture) {
    let (width, height) = (picture.width as i32, picture.height as i32);
    // A dark line beside the light one keeps the pair visible on any background.
    for (third, (shift, colour, opacity)) in [1, 2]
        .into_iter()
        .flat_map(|third| [(0, INK, 0.6), (1, PLATE, 0.25)].map(|line| (third, line)))
    {
        (0..width).for_each(|x| picture.blend(x, height * third / 3 + shift, colour, opacity));
        (0..height).for_each(|y| picture.blend(width * third / 3 + shift, y, colour, opacity));
    }
}

/// The subtitles of the last picture, laid out.
#[derive(Clone, Default)]
pub struct SubtitleCache {
    /// The picture's width and height, and the number of fonts.
    made_for: (u32, u32, usize),
    blocks: Vec<Arc<Block>>,
}

/// One subtitle: the speaker's name and then the words, in lines.
struct Block {
    subtitle: Subtitle,
    lines: Vec<(Line, Rgb)>,
}

impl SubtitleCache {
    pub fn draw(&mut self, subtitles: &[Subtitle], fonts: &Fonts, picture: &mut Picture) {
        let wanted = (picture.width, picture.height, fonts.count());
        if std::mem::replace(&mut self.made_for, wanted) != wanted {
            self.blocks.clear();
        }
        let (width, height) = (picture.width as f32, picture.height as f32);
        let size = (height / 23.0).min(width / 26.0).max(SMALLEST);
        let (old, padding) =
            (std::mem::take(&mut self.blocks), (Vec2::new(0.55, 0.22) * size).as_ivec2());
        let mut foot = (height * 0.955) as i32;
        for subtitle in subtitles.iter().rev().filter(|subtitle| !subtitle.text.trim().is_empty()) {
            if foot < 0 {
                break;
            }
            let known = old.iter().find(|block| block.subtitle == *subtitle).cloned();
            let block =
                known.unwrap_or_else(|| Block::new(subtitle, fonts, size, width * WIDEST).into());
            let plate = block.size() + 2 * padding;
            let corner = IVec2::new((picture.width as i32 - plate.x) / 2, foot - plate.y);
            draw_plate(picture, corner, plate, 0.3 * size);
            block.draw(picture, corner.y + padding.y);
            foot = corner.y - padding.y;
            self.blocks.push(block);
        }
    }
}

impl Block {
    fn new(subtitle: &Subtitle, fonts: &Fonts, size: f32, widest: f32) -> Self {
        let name = subtitle.speaker.iter().map(|(name, colour)| {
            // The colour is made paler, so that even a dark one can be read on the plate.
            let colour = colour.map(|channel| 115 + (f32::from(channel) * 0.55) as u8);
            (fonts.draw(name, (0.72 * size).max(SMALLEST - 1.0), widest), colour)
        });
        let text = String::from_iter(subtitle.text.trim().chars().take(MOST_LETTERS));
        let words = fonts.wrap(&text, size, widest).into_iter();
        let lines = name.chain(words.map(|line| (fonts.draw(line, size, widest), INK))).collect();
        Self { subtitle: subtitle.clone(), lines }
    }

    fn size(&self) -> IVec2 {
        let lines = self.lines.iter().map(|(line, _)| (line.width as i32, line.height as i32));
        lines.fold(IVec2::ZERO, |size, (width, height)| {
            IVec2::new(size.x.max(width), size.y + height)
        })
    }

    fn draw(&self, picture: &mut Picture, mut top: i32) {
        for (line, colour) in &self.lines {
            let left = (picture.width as i32 - line.width as i32) / 2;
            for (y, row) in (top..).zip(line.ink.chunks(line.width)) {
                let inked = (left..).zip(row).filter(|(_, ink)| **ink > 0.01);
                // The root makes up for the blending of light letters in the screen's own values.
                inked.for_each(|(x, ink)| picture.blend(x, y, *colour, (ink.sqrt() + ink) / 2.0));
            }
            top += line.height as i32;
        }
    }
}

/// Draws a dark rectangle with round corners.
fn draw_plate(picture: &mut Picture, corner: IVec2, size: IVec2, radius: f32) {
    let half = size.as_vec2() / 2.0;
    for y in 0..size.y {
        for x in 0..size.x {
            let beyond =
                ((IVec2::new(x, y).as_vec2() + 0.5 - half).abs() - half + radius).max(Vec2::ZERO);
            let covered = (radius + 0.5 - beyond.length_squared().sqrt()).clamp(0.0, 1.0);
            picture.blend(corner.x + x, corner.y + y, PLATE, PLATE_OPACITY * covered);
        }
    }
}
