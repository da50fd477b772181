//! A map from above: what is placed on it and, in play, where everyone is.

mod actors;
mod backdrop;
mod bar;
mod camera;
mod camera_path;
mod doors;
mod dragging;
mod edit_world;
mod ground;
mod heat;
mod interaction;
pub(super) mod labels;
mod legend;
mod objects;
mod patrols;
mod player_control;
mod player_panels;
mod point_mesh;
mod routes;
mod senses;
mod tools;

use std::cell::Cell;

use egui::{Align2, Id, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, Ui};
use glam::DVec2;
use greenroom_director::handles::MapIx;
use greenroom_model::definitions::Map;
use greenroom_model::{Address, ProjectFile};
use greenroom_world::{Gait, World};

use crate::editor::state::overlays::{Overlay, Overlays};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::Playback;
use crate::editor::state::request::FocusRequest;
use crate::editor::theme::font;
use crate::editor::widgets::{self, Drag};
use camera::{Camera, MapTransform};
use dragging::{Dragged, Preview};
use edit_world::EditWorld;
use player_control::PlayerControl;
use point_mesh::{PointMesh, PointTexture};
use tools::Tools;

/// The number of visible objects above which the map is drawn as a crowd.
const CROWD: usize = 200;
/// In a crowd, objects within this many points of the pointer can be clicked.
const REACH: f32 = 80.0;

/// The state that all map views share.
#[derive(Default)]
pub struct SharedMapState {
    player_control: PlayerControl,
    pub player_panels: player_panels::PlayerPanels,
    pub edit_world: EditWorld,
    stamp: Option<PointTexture>,
}

impl SharedMapState {
    /// Forgets the keys that were held and the switches that were on.
    pub fn reset_player_control(&mut self) {
        self.player_control = PlayerControl::default();
    }
}

/// The view of one map, and its state between frames.
#[derive(Default)]
pub struct MapView {
    /// The camera, which is `None` until the view has been shown and so has a size.
    camera: Option<Camera>,
    /// The size of the view in the last frame.
    size: egui::Vec2,
    tools: Tools,
    drag: Drag<Dragged>,
    heat: heat::HeatMap,
    timetables: patrols::Timetables,
    backdrop: backdrop::Backdrop,
    camera_path_framing: camera_path::CameraPathFraming,
    /// The focus enters the map at this widget or else on the ground, so the selection is kept.
    pub selected_handle: Option<Id>,
}

/// One frame of a map view.
pub struct Canvas<'a> {
    /// The map and its file, or `None` for the empty stage.
    pub source: Option<(&'a ProjectFile, &'a Map)>,
    /// The run, and this map's handle in it.
    pub live: Option<(&'a Playback, MapIx)>,
    /// The run's world or else the world as it is placed, and this map's handle in it.
    pub world: Option<(&'a World, MapIx)>,
    overlays: Overlays,
    /// Whether a click on the ground moves the player instead of selecting.
    controls_player: bool,
    /// Whether the pointer clicked a marker, a door or a light. The player walks there too.
    is_place_clicked: Cell<bool>,
    /// This is set when so much is in sight that it is drawn small and plain, which is cheaper.
    crowd: Option<PointMesh>,
    /// The area in which objects get widgets.
    reach: Rect,
    pub transform: MapTransform,
    pub painter: Painter,
    background: Response,
    preview: Preview,
    labels: labels::Labels,
}

impl<'a> Canvas<'a> {
    fn address(&self, id: impl std::fmt::Display) -> Option<Address> {
        self.source.map(|(file, _)| Address::item(file.path(), id))
    }

    fn is_selected(&self, panel: &PanelContext<'_>, id: &str) -> bool {
        self.source.is_some_and(|(file, _)| panel.selection.has_item(file.path(), id))
    }

    /// Whether the pointer clicked the ground. Enter does not count, since it points at no place.
    fn is_ground_clicked(&self) -> bool {
        self.background.clicked_by(PointerButton::Primary)
    }

    fn has_handle(&self, panel: &PanelContext<'_>, id: &str, at: Pos2) -> bool {
        self.reach.contains(at) || self.is_selected(panel, id)
    }
}

impl MapView {
    pub fn show<'a>(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'a>,
        shared: &mut SharedMapState,
        source: Option<(&'a ProjectFile, &'a Map)>,
        on_top: impl FnOnce(&mut Ui, &PanelContext<'_>, &Canvas<'_>),
    ) {
        let rect = ui.max_rect();
        let world = shared.edit_world.world(ui, panel, source);
        let live = panel.playback.zip(world.map(|(_, map)| map));
        let player = PlayerControl::body(panel, live);
        let is_on_the_move = player.is_some_and(|player| player.gait != Gait::Still)
            && panel.playback.is_some_and(|playback| playback.is_playing);
        let transform = self.aim(ui, panel, rect, source, live, (panel.overlays, is_on_the_move));
        self.selected_handle = None;
        let background = ui.interact(rect, ui.id().with("ground"), Sense::click_and_drag());
        let title = || {
            source.map_or_else(
                || "Empty stage".to_owned(),
                |(file, _)| format!("Map of {}", file.name()),
            )
        };
        widgets::name(&background, title);
        let is_crowded = source.is_some_and(|(_, map)| is_crowded(map, transform));
        let mut canvas = Canvas {
            source,
            live,
            world,
            overlays: panel.overlays,
            controls_player: player.is_some(),
            is_place_clicked: Cell::default(),
            crowd: is_crowded
                .then(|| PointMesh::new(PointTexture::kept(&mut shared.stamp, ui.ctx()))),
            reach: if is_crowded { reach_in_a_crowd(ui) } else { Rect::EVERYTHING },
            transform,
            painter: ui.painter_at(rect),
            background,
            preview: Preview::Nothing,
            labels: labels::Labels::default(),
        };
        canvas.preview = self.continue_drag(ui, panel, &canvas);
        dragging::move_by_keys(ui, panel, &canvas);
        self.paint(ui, panel, &canvas);
        let has_ground = self.tools.is_selecting() && panel.picking.is_none();
        self.tools.show(ui, panel, &canvas, self.backdrop.complaint());
        let bar = self.bar(ui, panel, &canvas);
        routes::warn_if_outdated(ui, panel, &canvas, bar);
        shared.player_panels.reserve(&canvas);
        shared.player_control.show(ui, panel, &canvas, has_ground);
        canvas.labels.paint(ui, panel, &canvas);
        if canvas.live.is_some() {
            shared.player_panels.show(ui, panel, &canvas, bar);
        }
        if canvas.overlays.has(Overlay::Heat) {
            self.heat.legend(ui, panel, &canvas);
        }
        on_top(ui, panel, &canvas);
        let is_picture = |path: &std::path::Path| image::ImageFormat::from_path(path).is_ok();
        if let Some(dropped) =
            ui.input_mut(|input| input.raw.dropped_files.pop_if(|file| is_picture(file.path())))
        {
            backdrop::trace(panel, &canvas, dropped.path().to_owned());
        }
        let is_peopled =
            |(world, stage): (&World, _)| world.bodies().any(|(_, body)| body.spot.map == stage);
        if source.is_none() && !live.and(world).is_some_and(is_peopled) {
            let hint =
                "Open a map from the project. A scene plays without one too, on this empty stage.";
            let text =
                widgets::fitted(ui, hint, font::body(), panel.colours.muted, rect.width() * 0.7, 3);
            canvas.painter.galley(
                Align2::CENTER_CENTER.align_size_within_rect(text.size(), rect).min,
                text,
                panel.colours.muted,
            );
        }
    }

    /// Paints the map's layers, lowest first.
    fn paint(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, canvas: &Canvas<'_>) {
        canvas.painter.rect_filled(canvas.transform.rect, 0.0, panel.colours.ground);
        self.backdrop.paint(ui, panel, canvas);
        ground::paint_floor(panel, canvas);
        ground::paint_scale(panel, canvas);
        if canvas.overlays.has(Overlay::Heat) {
            self.heat.paint(ui, panel, canvas);
        } else {
            self.heat.hide();
        }
        let sense_overlays = senses::SenseOverlays::new(panel, canvas);
        if let Some(sense_overlays) = &sense_overlays {
            sense_overlays.paint_below();
        }
        ground::paint_walls(panel, canvas);
        routes::paint(ui, panel, canvas, self.tools.is_selecting());
        let under_the_marks = canvas.painter.add(Shape::Noop);
        self.patrols(ui, panel, canvas);
        self.objects(ui, panel, canvas);
        routes::paint_above(panel, canvas);
        self.actors(ui, panel, canvas);
        if let Some(crowd) = &canvas.crowd {
            canvas.painter.set(under_the_marks, crowd.finish());
        }
        self.camera_path(ui, panel, canvas);
        if let Some(sense_overlays) = &sense_overlays {
            sense_overlays.paint_above();
        }
        canvas.preview.paint(ui, panel, canvas);
    }

    /// Moves the camera in answer to the user's input or a focus request.
    fn aim(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        rect: Rect,
        source: Option<(&ProjectFile, &Map)>,
        live: Option<(&Playback, MapIx)>,
        (overlays, follows_player): (Overlays, bool),
    ) -> MapTransform {
        let points = |only_selected: bool| -> Vec<DVec2> {
            let Some((file, map)) = source else { return Vec::new() };
            let objects = objects::all(map).filter(|object| {
                !only_selected || panel.selection.has_item(file.path(), object.id)
            });
            objects.flat_map(|object| object.points.iter().map(|point| point.0)).collect()
        };
        let camera = self
            .camera
            .get_or_insert_with(|| Camera::framing(rect, &camera::without_outliers(points(false))));
        camera.keep_what_is_shown(std::mem::replace(&mut self.size, rect.size()), rect.size());
        let is_at_hand =
            source.is_some_and(|(file, _)| panel.selection.file() == Some(file.path()));
        let is_wanted = |focus_request| panel.focus_request.as_ref() == Some(focus_request);
        if is_at_hand && is_wanted(&FocusRequest::Frame) {
            let selected = points(true);
            *camera =
                Camera::framing(rect, &if selected.is_empty() { points(false) } else { selected });
        } else if is_at_hand && is_wanted(&FocusRequest::Show) {
            camera.bring_into_sight(rect, &points(true));
        } else if let Some((playback, map)) = live.filter(|_| is_wanted(&FocusRequest::Cast)) {
            camera.make_room_for(rect, &actors::visited_points(playback, map));
        }
        if let Some((file, _)) = source.filter(|_| live.is_none()) {
            self.camera_path_framing.keep_in_sight(panel, file, camera, rect);
        }
        let place_of = |id: &str| {
            let (playback, map) = live?;
            let actor = playback.run().program().names.actors.find(id)?;
            let body = playback
                .run()
                .simulation()
                .world()
                .body_now(actor)
                .filter(|body| body.spot.map == map)?;
            Some(playback.position(actor, &body))
        };
        if let Some(FocusRequest::Actor(id)) = panel.focus_request.as_ref()
            && let Some(at) = place_of(id)
        {
            let rings = live
                .filter(|_| overlays.has(Overlay::Shrinking))
                .map(|(playback, _)| playback.run().program().settings.shrinking.shrink_distance.0);
            let company =
                live.into_iter().flat_map(|(playback, map)| actors::company(playback, map, at));
            *camera = Camera::around(rect, at, company.collect(), rings);
        } else if let Some(at) =
            place_of(greenroom_model::definitions::Actor::PLAYER).filter(|_| follows_player)
        {
            camera.follow(rect, at, ui.input(|input| input.stable_dt));
        }
        camera.steer(ui, rect);
        camera.transform(rect)
    }
}

fn is_crowded(map: &Map, transform: MapTransform) -> bool {
    let spots =
        objects::all(map).filter(|object| !object.is_shape()).map(|object| object.points[0].0);
    spots.filter(|at| transform.rect.contains(transform.to_screen(*at))).nth(CROWD).is_some()
}

/// Thousands of widgets would take much of a frame, and only those near the pointer can be used.
fn reach_in_a_crowd(ui: &Ui) -> Rect {
    // A touch can land anywhere without hovering first, and a menu lasts only as long as its
    // widget.
    if ui.input(egui::InputState::has_touch_screen) || egui::Popup::is_any_open(ui.ctx()) {
        return Rect::EVERYTHING;
    }
    let pointer = ui.input(|input| input.pointer.press_origin().or(input.pointer.latest_pos()));
    pointer.map_or(Rect::NOTHING, |at| Rect::from_pos(at).expand(REACH))
}
