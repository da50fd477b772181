//! A map from above: what is placed on it and, in play, where everyone is.

mod actors;
mod camera;
mod dragging;
mod ground;
mod labels;
mod things;
mod tools;

use egui::{Align2, Painter, Rect, Response, Sense, Ui};
use glam::DVec2;
use greenroom_director::handles::MapIx;
use greenroom_model::definitions::Map;
use greenroom_model::{Address, ProjectFile};

use crate::editor::playback::Playback;
use crate::editor::theme::font;
use crate::editor::view::{Attention, View};
use crate::editor::widgets::Drag;
use camera::{Camera, Lens};
use dragging::{Dragged, Preview};
use tools::Tools;

#[derive(Default)]
pub struct MapView {
    /// `None` until it has been shown, and so has a size to frame things in.
    camera: Option<Camera>,
    tools: Tools,
    drag: Drag<Dragged>,
}

/// One frame of a map view.
struct Canvas<'a> {
    /// `None` for the empty stage.
    source: Option<(&'a ProjectFile, &'a Map)>,
    /// The run, and this map's handle in it.
    live: Option<(&'a Playback, MapIx)>,
    lens: Lens,
    painter: Painter,
    background: Response,
    preview: Preview,
    labels: labels::Labels,
}

impl Canvas<'_> {
    fn address(&self, id: impl std::fmt::Display) -> Option<Address> {
        self.source.map(|(file, _)| Address::item(file.path(), id))
    }

    fn is_selected(&self, view: &View<'_>, id: &str) -> bool {
        self.source.is_some_and(|(file, _)| view.selection.has_item(file.path(), id))
    }
}

impl MapView {
    pub fn show<'a>(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'a>,
        source: Option<(&'a ProjectFile, &'a Map)>,
    ) {
        let rect = ui.max_rect();
        let live = view.playback.and_then(|playback| {
            let layout = playback.run().simulation().world().layout();
            let map = source.map_or(Some(layout.empty_stage()), |(file, _)| {
                layout.program().names.maps.find(file.id())
            });
            Some((playback, map?))
        });
        let lens = self.aim(ui, view, rect, source, live);
        let background = ui.interact(rect, ui.id().with("ground"), Sense::CLICK | Sense::DRAG);
        let title = || {
            source.map_or_else(
                || "Empty stage".to_owned(),
                |(file, _)| format!("Map of {}", file.name()),
            )
        };
        crate::editor::widgets::name(&background, title);
        let mut canvas = Canvas {
            source,
            live,
            lens,
            painter: ui.painter_at(rect),
            background,
            preview: Preview::Nothing,
            labels: labels::Labels::default(),
        };
        canvas.preview = self.continue_drag(ui, view, &canvas);
        ground::paint(view, &canvas);
        self.things(ui, view, &canvas);
        self.actors(ui, view, &canvas);
        canvas.labels.paint(ui, view, &canvas);
        canvas.preview.paint(view, &canvas);
        match source {
            Some(_) => self.tools.show(ui, view, &canvas),
            None if live.is_some() => {}
            None => {
                let hint = "Open a map from the project. A scene plays without one too, on this empty stage.";
                let text = crate::editor::widgets::fitted(
                    ui,
                    hint,
                    font::body(),
                    view.colours.muted,
                    rect.width() * 0.7,
                    3,
                );
                canvas.painter.galley(
                    Align2::CENTER_CENTER.align_size_within_rect(text.size(), rect).min,
                    text,
                    view.colours.muted,
                );
            }
        }
    }

    /// Points the camera as the user, or a request for attention, wants it.
    fn aim(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        rect: Rect,
        source: Option<(&ProjectFile, &Map)>,
        live: Option<(&Playback, MapIx)>,
    ) -> Lens {
        let points = |only_selected: bool| -> Vec<DVec2> {
            let Some((file, map)) = source else { return Vec::new() };
            let things = things::all(map)
                .filter(|thing| !only_selected || view.selection.has_item(file.path(), thing.id));
            things.flat_map(|thing| thing.points.iter().map(|point| point.0)).collect()
        };
        let camera = self
            .camera
            .get_or_insert_with(|| Camera::framing(rect, &camera::without_outliers(points(false))));
        let is_at_hand = source.is_some_and(|(file, _)| view.selection.file() == Some(file.path()));
        let is_wanted = |attention| view.attention.as_ref() == Some(attention);
        if is_at_hand && is_wanted(&Attention::Frame) {
            let selected = points(true);
            *camera =
                Camera::framing(rect, &if selected.is_empty() { points(false) } else { selected });
        } else if is_at_hand && is_wanted(&Attention::Show) {
            camera.bring_into_sight(rect, &points(true));
        } else if let Some((playback, map)) = live.filter(|_| is_wanted(&Attention::Cast)) {
            camera.make_room_for(rect, &actors::haunts(playback, map));
        }
        camera.steer(ui, rect);
        camera.lens(rect)
    }
}
