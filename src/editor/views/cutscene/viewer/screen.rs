//! Draws the Viewer's picture when it changes, and keeps it as a texture.

use std::collections::BTreeSet;
use std::task::Poll;

use egui::emath::GuiRounding;
use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui, pos2};
use greenroom_model::ProjectFile;
use greenroom_model::definitions::{Door, Map};
use greenroom_render::{Font, Picture, Renderer, Scene, Texture};

use crate::editor::job::Job;
use crate::editor::state::cutscene_player::PreviewFrame;
use crate::editor::state::panel_context::PanelContext;
use crate::film::{self, Location};

/// A picture that changes has at most this many pixels for each core, so that it is drawn within a
/// frame. A larger one is drawn again in the background once it stands still.
const PIXELS_A_CORE: f32 = 160_000.0;
const MOST_CORES: usize = 8;

/// The Viewer's picture, and what it was drawn from.
#[derive(Default)]
pub struct Screen {
    renderer: Renderer,
    /// The camera's map, with whether each of its doors was locked.
    location: Option<(Location, Vec<bool>)>,
    ground_file: Option<ProjectFile>,
    ground_job: Option<Job<Result<Texture, String>>>,
    ground: Option<Result<Texture, String>>,
    /// The letters that were looked for among the system's fonts.
    sought: BTreeSet<char>,
    font_job: Option<Job<Vec<(String, Font)>>>,
    /// The scene that the texture shows, and the size at which it is wanted.
    drawn: Option<(Scene, [u32; 2])>,
    sharpening: Option<Job<ColorImage>>,
    texture: Option<TextureHandle>,
}

impl Screen {
    /// Why the map's picture does not show.
    pub fn complaint(&self) -> Option<&str> {
        self.ground.as_ref()?.as_ref().err().map(String::as_str)
    }

    pub fn scene(&mut self, ui: &Ui, panel: &PanelContext<'_>, shown: &PreviewFrame<'_>) -> Scene {
        let (project, map) = (shown.project(), shown.map_id(shown.frame.camera.pose.map));
        self.follow_ground(ui, panel, map);
        let world = panel.playback.map(|playback| playback.run().simulation().world());
        let is_locked = |door: &Door| {
            let live =
                world.map(|world| world.static_world()).zip(map).and_then(|(layout, map)| {
                    Some(layout.is_locked(
                        layout.program().names.doors.find(&format!("{map}.{}", door.id))?,
                    ))
                });
            live.unwrap_or(door.locked)
        };
        let doors =
            map.and_then(|id| project.definition::<Map>(id)).into_iter().flat_map(|map| &map.doors);
        let locks = Vec::from_iter(doors.map(is_locked));
        self.location.take_if(|(location, known)| !location.is_of(project, map) || *known != locks);
        let (location, _) = self.location.get_or_insert_with(|| {
            (
                Location::new(project, map, self.ground.clone().and_then(Result::ok), is_locked),
                locks,
            )
        });
        let scene = location.scene(shown.preview.sampler.instance(), &shown.frame, world);
        Scene { shows_thirds: panel.cutscenes.picture.shows_thirds, ..scene }
    }

    /// Has the map's picture decoded in the background.
    fn follow_ground(&mut self, ui: &Ui, panel: &PanelContext<'_>, map: Option<&str>) {
        let (file, decode) = film::ground_picture(panel.project, panel.folder, map).unzip();
        let is_known = match (&self.ground_file, file) {
            (Some(known), Some(file)) => known.is_same(file),
            (known, file) => known.is_none() && file.is_none(),
        };
        if !is_known {
            (self.ground_file, self.ground, self.location) = (file.cloned(), None, None);
            self.ground_job = decode.map(|decode| Job::start(ui.ctx(), move |_| Some(decode())));
        }
        if let Poll::Ready(ground) = Job::finish(&mut self.ground_job) {
            (self.ground, self.location) = (ground, None);
        }
    }

    /// Has fonts found in the background for letters that the subtitles' own font lacks.
    fn follow_fonts(&mut self, ui: &Ui, scene: &Scene) {
        if let Poll::Ready(Some(found)) = Job::finish(&mut self.font_job) {
            found.into_iter().for_each(|(_, font)| self.renderer.fonts.add(font));
            self.drawn = None;
        }
        if self.font_job.is_none() {
            let mut lacking = self.renderer.fonts.lacking_for(scene);
            lacking.retain(|letter| self.sought.insert(*letter));
            self.font_job = (!lacking.is_empty())
                .then(|| Job::start(ui.ctx(), move |_| Some(film::fonts_with(lacking))));
        }
    }

    pub fn paint(&mut self, ui: &Ui, scene: Scene, rect: Rect) {
        self.follow_fonts(ui, &scene);
        let longest = ui.input(|input| input.max_texture_side) as f32;
        let pixels = rect.size() * ui.pixels_per_point().min(longest / rect.size().max_elem());
        let scaled =
            |scale: f32| [pixels.x, pixels.y].map(|side| ((side * scale).round() as u32).max(1));
        let wanted = (scene, scaled(1.0));
        if self.drawn.as_ref() != Some(&wanted) {
            let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_CORES);
            let scale = (PIXELS_A_CORE * cores as f32 / (pixels.x * pixels.y)).sqrt().min(1.0);
            let image = to_image(self.renderer.draw(&wanted.0, scaled(scale)));
            self.set(ui, image);
            (self.drawn, self.sharpening) = (Some(wanted), None);
            if scale < 1.0 {
                ui.ctx().request_repaint();
            }
        } else if let Poll::Ready(Some(image)) = Job::finish(&mut self.sharpening) {
            self.set(ui, image);
        } else if self.sharpening.is_none()
            && self
                .texture
                .as_ref()
                .is_some_and(|own| own.size() != wanted.1.map(|side| side as usize))
            && !ui.input(|input| input.pointer.any_down())
        {
            let (mut renderer, (scene, size)) = (self.renderer.clone(), wanted);
            self.sharpening =
                Some(Job::start(ui.ctx(), move |_| Some(to_image(renderer.draw(&scene, size)))));
        }
        if let Some(texture) = &self.texture {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            ui.painter().image(
                texture.id(),
                rect.round_to_pixels(ui.pixels_per_point()),
                whole,
                Color32::WHITE,
            );
        }
    }

    fn set(&mut self, ui: &Ui, image: ColorImage) {
        match &mut self.texture {
            Some(texture) => texture.set(image, TextureOptions::LINEAR),
            None => {
                self.texture = Some(ui.ctx().load_texture("viewer", image, TextureOptions::LINEAR))
            }
        }
    }
}

fn to_image(picture: Picture) -> ColorImage {
    let size = [picture.width, picture.height].map(|side| side as usize);
    ColorImage::from_rgba_premultiplied(size, picture.pixels.as_flattened())
}
