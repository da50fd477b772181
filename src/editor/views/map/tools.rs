//! The tools that put things on a map.

mod level;

use egui::{Align2, CursorIcon, Key, Modifiers, Rect, TextEdit, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icons;
use glam::DVec2;
use greenroom_model::definitions::{Actor, Door, Map, Marker, Wall};
use greenroom_model::document::{PathStep, Value};
use greenroom_model::schema::{self, Shape};
use greenroom_model::units::EXTENT;
use greenroom_model::{Address, Kind, ProjectFile};
use greenroom_ops as ops;
use greenroom_ops::DraftEnd;
use greenroom_ops::{ChangeSet, IdAllocator, player, point_value};

use super::Canvas;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{font, size};
use crate::editor::widgets::{self, Draft};

/// The grid that things snap to, in metres.
pub const SNAP: f64 = 0.5;

/// What a tool places, the list of a map that it goes in, and the tool's icon.
pub type Placed = (Kind, &'static str, &'static str);

const MARKER: Placed = (Kind::Marker, Map::MARKERS, icons::MAP_PIN);
pub const TOOLS: [Tool; 9] = [
    Tool::Place(MARKER),
    Tool::Place((Kind::Actor, Map::ACTORS, icons::PERSON_SIMPLE)),
    Tool::Patrol,
    Tool::Place((Kind::Wall, Map::WALLS, icons::WALL)),
    Tool::Room,
    Tool::Place((Kind::Door, Map::DOORS, icons::DOOR_OPEN)),
    Tool::Place((Kind::Light, Map::LIGHTS, icons::FLAME)),
    Tool::Place((Kind::Water, Map::WATER, icons::WAVES)),
    Tool::Place((Kind::Region, Map::REGIONS, icons::POLYGON)),
];

/// What a click on the map does, if it does not select.
#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Place(Placed),
    Room,
    Patrol,
    StartHere,
}

impl Tool {
    pub fn label(self) -> String {
        match self {
            Self::Place((kind, ..)) => format!("Place: {}", kind.noun()),
            Self::Room => "Place: room".to_owned(),
            Self::Patrol => "Place: patrol".to_owned(),
            Self::StartHere => "Choose where to start the player".to_owned(),
        }
    }

    pub fn icon(self) -> &'static str {
        match self {
            Self::Place((.., icon)) => icon,
            Self::Room => icons::RECTANGLE,
            Self::Patrol => icons::PATH,
            Self::StartHere => icons::CROSSHAIR,
        }
    }
}

/// The chosen map tool, and the object that it is placing.
#[derive(Default)]
pub struct Tools {
    /// The chosen tool. With `None`, clicks select.
    tool: Option<Tool>,
    pub is_free: bool,
    /// The corners of the shape that is being drawn, or where the new thing will stand.
    points: Vec<DVec2>,
    /// The name of the new thing, from which its id is made.
    naming: Option<(Placed, Draft)>,
    /// The door that is being placed is a doorway.
    is_in_a_wall: bool,
    /// Where the menu of the ground was opened.
    menu_at: Option<DVec2>,
}

impl Tools {
    pub fn is_selecting(&self) -> bool {
        self.tool.is_none()
    }

    pub fn tool(&self) -> Option<Tool> {
        self.tool
    }

    pub fn choose_tool(&mut self, tool: Option<Tool>) {
        (self.tool, self.points) = (tool, Vec::new());
    }

    pub fn snaps(&self) -> bool {
        !self.is_free
    }

    pub fn snap(&self, at: DVec2) -> DVec2 {
        let at = at.clamp(DVec2::splat(-EXTENT), DVec2::splat(EXTENT));
        if self.is_free { at } else { (at / SNAP).round() * SNAP }
    }

    /// `notice` is shown where the tools have nothing to say.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        notice: Option<&str>,
    ) {
        let Some((file, _)) = canvas.source else { return };
        let wants_marker = panel.picking.and_then(|field| panel.project.shape_at(field));
        let wants_marker = wants_marker
            .map(|shape| matches!(shape, Shape::Reference(kinds) if kinds.contains(&Kind::Marker)));
        let is_put_down = wants_marker.is_some()
            || (widgets::may_use_keys(ui) && ui.input(|input| input.key_pressed(Key::Escape)));
        if is_put_down && self.naming.is_none() {
            self.choose_tool(None);
        }
        let hint = match (wants_marker, self.tool) {
            _ if self.naming.is_some() => "Type its name, and press Enter.",
            (Some(true), _) => "Click a marker or an actor, or click the ground for a new marker.",
            (Some(false), _) => "Click an actor.",
            (None, Some(Tool::Room)) => "Drag from one corner to the opposite one, or click both.",
            (None, Some(Tool::Patrol)) if level::patroller(panel, canvas).is_none() => {
                "Click the actor who will patrol."
            }
            (None, Some(Tool::Patrol)) => {
                "Click each stop. To finish, click the first stop again or press Enter."
            }
            (None, Some(Tool::StartHere)) => {
                "Click where the player starts. The project does not change."
            }
            (None, Some(Tool::Place((Kind::Door, ..)))) => {
                "Click a wall for a doorway, or the ground for a door that leads elsewhere."
            }
            (None, Some(Tool::Place((Kind::Wall, ..)))) => {
                "Click each corner. Press Enter to finish the wall, or click the first corner to close it."
            }
            (None, Some(Tool::Place((Kind::Water | Kind::Region, ..)))) => {
                "Click each corner. To finish, click the first corner again or press Enter."
            }
            (None, Some(Tool::Place(_))) => "Click where it goes.",
            (None, None) => notice.unwrap_or_default(),
        };
        match self.tool.or((wants_marker == Some(true)).then_some(Tool::Place(MARKER))) {
            _ if self.naming.is_some() => self.name(ui, panel, canvas, file),
            Some(Tool::Place(placed)) => self.place(ui, panel, canvas, file, placed),
            Some(Tool::Room) => self.draw_room(ui, panel, canvas, file),
            Some(Tool::Patrol) => self.draw_patrol(ui, panel, canvas),
            Some(Tool::StartHere) => self.start_at_click(panel, canvas, file),
            None => {}
        }

        if !hint.is_empty() {
            let text = widgets::fitted(
                ui,
                hint,
                font::small(),
                panel.colours.on_bubble,
                canvas.transform.rect.width() - 4.0 * size::PADDING,
                2,
            );
            let rect = Align2::LEFT_BOTTOM.align_size_within_rect(
                text.size(),
                canvas.transform.rect.shrink(size::PADDING + 4.0),
            );
            canvas.painter.rect_filled(rect.expand(size::GAP), size::RADIUS, panel.colours.bubble);
            canvas.painter.galley(rect.min, text, panel.colours.on_bubble);
            canvas.labels.reserve(rect.expand(size::GAP));
            super::labels::announce(ui, rect, usize::MAX, || hint.to_owned());
        }
    }

    fn place(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        file: &ProjectFile,
        tool: Placed,
    ) {
        let (ground, kind) = (&canvas.background, tool.0);
        let pointer = ground.hover_pos().map(|pointer| canvas.transform.to_world(pointer));
        let doorway = pointer
            .filter(|_| kind == Kind::Door)
            .and_then(|at| self.preview_doorway(panel, canvas, at));
        let pointer = doorway.or(pointer.map(|at| self.snap(at)));
        self.is_in_a_wall = doorway.is_some();
        let outline: Vec<_> =
            self.points.iter().chain(&pointer).map(|at| canvas.transform.to_screen(*at)).collect();
        outline.iter().for_each(|corner| {
            _ = canvas.painter.circle_filled(*corner, 3.0, panel.colours.accent)
        });
        let is_at_start = outline.len() > 3
            && pointer.is_some()
            && outline[0].distance(outline[outline.len() - 1]) < size::PADDING;
        canvas.painter.line(outline, (1.5, panel.colours.accent));
        ground.clone().on_hover_cursor(CursorIcon::Crosshair);
        let clicked = pointer.filter(|_| canvas.is_ground_clicked());
        let is_repeat = clicked.is_some() && clicked.as_ref() == self.points.last();
        self.points.extend(clicked.filter(|_| !is_repeat && !is_at_start));
        let fewest = match kind {
            Kind::Wall => 2,
            Kind::Water | Kind::Region => 3,
            _ => 1,
        };
        let is_closed = clicked.is_some() && is_at_start;
        let is_ended = || {
            fewest == 1
                || is_closed
                || is_repeat
                || (widgets::may_use_keys(ui)
                    && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter)))
        };
        match kind {
            _ if self.points.len() < fewest || !is_ended() => {}
            Kind::Wall => self.add(panel, file, tool, None, vec![(Wall::CLOSED, is_closed.into())]),
            Kind::Water => self.add(panel, file, tool, None, Vec::new()),
            _ => self.naming = Some((tool, Draft::default())),
        }
    }

    fn name(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        file: &ProjectFile,
    ) {
        let (Some((tool, draft)), Some(at)) = (&mut self.naming, self.points.first()) else {
            return self.naming = None;
        };
        let at = canvas.transform.to_screen(*at);
        canvas.painter.circle_filled(at, size::MARKER, panel.colours.accent);
        let size = vec2(size::ROLE_COLUMN, size::ROW);
        let rect = Rect::from_center_size(
            widgets::within(canvas.transform.rect.shrink2(size / 2.0), at + vec2(0.0, size::ROW)),
            size,
        );
        let label = format!("Name of the new {}", tool.0.noun());
        let ending = draft.show(
            &mut ui.new_child(UiBuilder::new().max_rect(rect)),
            ui.id().with("name"),
            &label,
            |text| TextEdit::singleline(text).hint_text("Name"),
        );
        match self.naming.take_if(|_| ending.is_some()).zip(ending) {
            Some((_, DraftEnd::Abandoned)) => self.points.clear(),
            Some(((tool, draft), ending)) => {
                self.add(panel, file, tool, Some((&draft.text, ending)), Vec::new())
            }
            None => {}
        }
    }

    fn move_player(
        &mut self,
        panel: &mut PanelContext<'_>,
        file: &ProjectFile,
        placed: &Address,
        ending: DraftEnd,
    ) {
        let at = self.points.pop().map(point_value);
        if let Some(change) =
            at.and_then(|at| player::move_to(panel.project, placed, file.path(), at))
        {
            let left = panel.project.file(&placed.file).filter(|old| old.path() != file.path());
            let left =
                left.map(|old| format!(" and no longer on {}", old.name())).unwrap_or_default();
            panel.change(change.typed(ending));
            panel.request(Request::Explain(format!(
                "There is only one player, who now starts here{left}."
            )));
        }
        self.choose_tool(None);
    }

    fn add(
        &mut self,
        panel: &mut PanelContext<'_>,
        file: &ProjectFile,
        (kind, list, _): Placed,
        naming: Option<(&str, DraftEnd)>,
        mut fields: Vec<(&str, Value)>,
    ) {
        let (name, ending) = naming.unwrap_or(("", DraftEnd::Entered));
        if kind == Kind::Actor
            && player::is_name(name)
            && let Some(placed) = player::placement(panel.project)
        {
            return self.move_player(panel, file, &placed, ending);
        }
        let list = Address::root(file.path()).field(list);
        let Some(form) =
            panel.project.shape_at(&list.then(PathStep::Index(0))).and_then(|shape| shape.form(""))
        else {
            return;
        };
        let id =
            IdAllocator::new(panel.project, file.path(), panel.id_suffixes).for_name(kind, name);
        fields.extend(if name.is_empty() {
            vec![(schema::ID, id.as_str().into())]
        } else {
            ops::id_and_name_fields(&id, name)
        });
        let mut points: Vec<_> = self.points.drain(..).map(point_value).collect();
        fields.push(if form.field(Wall::POINTS).is_some() {
            (Wall::POINTS, Value::List(points))
        } else {
            (Marker::AT, points.remove(0))
        });
        let leads_elsewhere = kind == Kind::Door && !self.is_in_a_wall;
        let (mut edits, mut to_fill_in) = (Vec::new(), leads_elsewhere.then_some(Door::TO));
        if kind == Kind::Actor {
            let character = ops::actors::character_for(panel.project, name);
            fields.push((Actor::CHARACTER, character.id.into()));
            to_fill_in = character.is_a_guess.then_some(Actor::CHARACTER);
            edits = character.edits;
        }
        let (edit, added) = ops::new_item(panel.project, &list, form, fields, panel.id_suffixes);
        edits.push(edit);
        let change = ChangeSet::new(format!("Add {}", kind.noun()), edits);
        if let Some(field) = panel.picking {
            let picked =
                ops::set_field(panel.project, field, Some(format!("{}.{id}", file.id()).into()));
            panel.change(
                ChangeSet { edits: [change.edits, picked].concat(), ..change }.typed(ending),
            );
            return panel.request(Request::PickOnMap(None));
        }
        panel.change(change.selecting(vec![added.clone()]).typed(ending));
        if let Some(field) = to_fill_in.filter(|_| ending == DraftEnd::Entered) {
            panel.request(Request::Focus(FocusRequest::Choose(added.field(field))));
        }
        // The wall tool stays chosen, since walls are drawn many at a time. Other tools place one
        // object.
        self.tool.take_if(|_| kind != Kind::Wall && ending != DraftEnd::Cancelled);
    }
}
