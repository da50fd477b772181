//! Finds fonts on the system for the letters that ours lack, when a project or a key first has one.

use std::collections::{BTreeSet, HashSet};
use std::task::Poll;

use egui::{Context, Event, FontData, Id, ImeEvent};
use greenroom_model::Project;
use greenroom_render::Font;

use crate::editor::job::Job;
use crate::editor::theme::font;
use crate::film::fonts_with;

/// Watches the project and the keyboard for letters that no loaded font has.
#[derive(Default)]
pub struct FontFallback {
    read: Project,
    met: HashSet<char>,
    lacking: BTreeSet<char>,
    job: Option<Job<Vec<(String, Font)>>>,
}

/// The letters of texts that are on screen but not in the project.
#[derive(Clone, Default)]
struct Shown(BTreeSet<char>);

/// Asks for fonts for a text that is not in the project, such as the report of an import.
pub fn want(ctx: &Context, text: &str) {
    for letter in text.chars().filter(|c| !c.is_ascii()) {
        let add = |shown: &mut Shown| shown.0.insert(letter);
        if ctx.data_mut(|data| add(data.get_temp_mut_or_default(Id::NULL))) {
            ctx.request_repaint();
        }
    }
}

impl FontFallback {
    pub fn update(&mut self, ctx: &Context, project: &Project) {
        let mut new = Vec::new();
        let mut read = |text: &str| {
            let foreign = (!text.is_ascii()).then(|| text.chars()).into_iter().flatten();
            new.extend(
                foreign.filter(|c| !c.is_ascii() && !c.is_whitespace() && self.met.insert(*c)),
            );
        };
        if !self.read.is_same(project) {
            let is_read = |file| {
                self.read
                    .file(greenroom_model::ProjectFile::path(file))
                    .is_some_and(|old| old.is_same(file))
            };
            for file in project.files().filter(|file| !is_read(file)) {
                read(file.path().as_str());
                read(file.document().map_or("", |document| document.text()));
            }
            self.read = project.clone();
        }
        ctx.data_mut(|data| {
            read(&String::from_iter(&data.get_temp_mut_or_default::<Shown>(Id::NULL).0))
        });
        ctx.input(|input| {
            for event in &input.events {
                if let Event::Text(text)
                | Event::Paste(text)
                | Event::Ime(ImeEvent::Commit(text) | ImeEvent::Preedit { text, .. }) = event
                {
                    read(text);
                }
            }
        });
        self.lacking.extend(new);
        if let Poll::Ready(found) = Job::finish(&mut self.job) {
            install(ctx, found.unwrap_or_default());
            // The new fonts are there from the next frame on, and may have the letters that are
            // lacking now.
            return ctx.request_repaint();
        }
        if self.job.is_none() && !self.lacking.is_empty() {
            let mut lacking = std::mem::take(&mut self.lacking);
            ctx.fonts_mut(|fonts| lacking.retain(|c| !fonts.has_glyph(&font::body(), *c)));
            self.job =
                (!lacking.is_empty()).then(|| Job::start(ctx, move |_| Some(fonts_with(lacking))));
        }
    }
}

fn install(ctx: &Context, found: Vec<(String, Font)>) {
    let mut fonts = ctx.fonts(|fonts| fonts.definitions().clone());
    for (name, Font { bytes, index }) in found {
        for family in fonts.families.values_mut() {
            // The font goes before the emoji, which have some punctuation in a style of their own.
            let emoji = family.iter().position(|own| own.to_lowercase().contains("emoji"));
            family.insert(emoji.unwrap_or(family.len()), name.clone());
        }
        let data = FontData { index, ..FontData::from_owned(bytes.into_owned()) };
        fonts.font_data.insert(name, data.into());
    }
    ctx.set_fonts(fonts);
}
