//! A picture under the map, to trace.

use std::path::PathBuf;
use std::task::Poll;

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Key, Mesh, TextEdit, TextureHandle, TextureOptions, Ui};
use glam::DVec2;
use greenroom_model::definitions::Map;
use greenroom_model::{Address, Edit, FileKind, ProjectFile};
use greenroom_ops::ChangeSet;

use super::Canvas;
use crate::editor::job::Job;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::widgets;

/// The picture's opacity, which is low so that walls and names stay clear.
const STRENGTH: f32 = 0.45;

/// A map's background picture, which is decoded on another thread.
#[derive(Default)]
pub struct Backdrop {
    /// The image that was last asked for.
    file: Option<ProjectFile>,
    job: Option<Job<Result<ColorImage, String>>>,
    texture: Option<Result<TextureHandle, String>>,
    typed: String,
}

impl Backdrop {
    pub fn paint(&mut self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let background = canvas.source.and_then(|(_, map)| map.background.as_ref());
        let file = background.and_then(|background| {
            panel.project.file_with_id(FileKind::Image, background.image.as_str())
        });
        let is_known = match (&self.file, file) {
            (Some(known), Some(file)) => known.is_same(file),
            (known, file) => known.is_none() && file.is_none(),
        };
        if !is_known {
            (self.file, self.texture) = (file.cloned(), None);
            let longest = ui.input(|input| input.max_texture_side) as u32;
            self.job = self.file.clone().zip(panel.folder.cloned()).map(|(file, folder)| {
                let read = move || {
                    decode(
                        &folder.read_asset(file.path()).map_err(|error| error.to_string())?,
                        longest,
                    )
                };
                Job::start(ui.ctx(), move |_| Some(read()))
            });
        }
        if let Poll::Ready(image) = Job::finish(&mut self.job) {
            self.texture = image.map(|image| {
                image.map(|image| ui.ctx().load_texture("backdrop", image, TextureOptions::LINEAR))
            });
        }
        if let (Some(background), Some(Ok(texture))) = (background, &self.texture) {
            let extent =
                DVec2::new(1.0, 1.0 / f64::from(texture.aspect_ratio())) * background.metres_wide.0;
            let (mut mesh, color) =
                (Mesh::with_texture(texture.id()), Color32::WHITE.gamma_multiply(STRENGTH));
            for corner in [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y] {
                let pos = canvas.transform.to_screen(background.at.0 + extent * corner);
                mesh.vertices.push(Vertex { pos, uv: corner.as_vec2().to_array().into(), color });
            }
            mesh.indices.extend([0, 1, 2, 0, 2, 3]);
            canvas.painter.add(mesh);
        }
    }

    /// Why the map's picture does not show.
    pub fn complaint(&self) -> Option<&str> {
        self.texture.as_ref()?.as_ref().err().map(String::as_str)
    }

    pub(super) fn menu(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>) {
        let Some((file, map)) = canvas.source else { return };
        ui.set_width(size::POPUP);
        ui.weak("Drop a PNG or JPEG on the map, or type its path. It is copied into the project's images folder.");
        let field = ui.add(
            TextEdit::singleline(&mut self.typed)
                .hint_text("Path of a picture")
                .desired_width(f32::INFINITY),
        );
        widgets::name_field(&field, "Path of a picture");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui
            .add_enabled(!self.typed.trim().is_empty(), egui::Button::new("Use as background"))
            .clicked()
            || is_entered
        {
            trace(panel, canvas, std::mem::take(&mut self.typed).trim().trim_matches('"').into());
            ui.close();
        }
        if map.background.is_some() {
            let root = Address::root(file.path());
            if ui.button("Move or scale it in the inspector").clicked() {
                panel.select(root.clone());
                ui.close();
            }
            if ui.button("Remove background").clicked() {
                panel.change(ChangeSet::new(
                    "Remove background",
                    vec![Edit::unset(root.field(Map::BACKGROUND))],
                ));
                ui.close();
            }
        }
    }
}

/// Sets a picture from any folder as the background of the visible area.
pub(super) fn trace(panel: &mut PanelContext<'_>, canvas: &Canvas<'_>, picture: PathBuf) {
    let Some((file, _)) = canvas.source else { return };
    let [from, to] = [canvas.transform.rect.min, canvas.transform.rect.max]
        .map(|corner| canvas.transform.to_world(corner).round());
    panel.request(Request::SetMapBackground {
        map: file.path().clone(),
        picture,
        at: from,
        width: (to.x - from.x).max(1.0),
    });
}

fn decode(bytes: &[u8], longest: u32) -> Result<ColorImage, String> {
    let image = image::load_from_memory(bytes)
        .map_err(|error| format!("The background cannot be shown: {error}"))?;
    let image = if image.width().max(image.height()) > longest {
        image.thumbnail(longest, longest)
    } else {
        image
    }
    .into_rgba8();
    Ok(ColorImage::from_rgba_unmultiplied(
        [image.width() as usize, image.height() as usize],
        &image,
    ))
}
