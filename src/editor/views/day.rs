//! The 24 hours of a day: the clock, and the routine of the selected actor or character.

use egui::{Align2, CursorIcon, Rangef, Rect, ScrollArea, Sense, StrokeKind, Ui, pos2, vec2};
use greenroom_model::definitions::{Actor, Character, Map, Task};
use greenroom_model::document::Value;
use greenroom_model::schema::value_of;
use greenroom_model::units::TimeOfDay;
use greenroom_model::{Address, Edit, ProjectFile, Scope};
use greenroom_ops as ops;
use greenroom_ops::ChangeSet;

use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Drag};

/// Minutes from midnight. A span's end may be past the day's, when it wraps.
type Minutes = i32;

const DAY: Minutes = TimeOfDay::MINUTES_PER_DAY as Minutes;
const SNAP: Minutes = 15;
const RULER: f32 = 40.0;

#[derive(Clone)]
enum Dragged {
    Clock,
    Task { id: String, part: Part, pressed: Minutes },
    New(Minutes),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Part {
    Start,
    End,
    Whole,
}

/// The Day view, which shows the clock and edits routines.
#[derive(Default)]
pub struct Day {
    drag: Drag<Dragged>,
}

/// The actor or character whose routine is shown.
struct Owner<'a> {
    file: &'a ProjectFile,
    /// The actor's id, or `None` for a character.
    actor: Option<&'a str>,
    tasks: &'a [Task],
}

impl<'a> Owner<'a> {
    fn selected(panel: &PanelContext<'a>) -> Option<Self> {
        let subject = panel.selection.subject()?;
        let (file, id) = (panel.project.file(&subject.file)?, subject.path.item.as_deref());
        if let Some(character) = file.definition::<Character>() {
            return Some(Self { file, actor: None, tasks: &character.routine });
        }
        let actor = file.definition::<Map>()?.actors.iter().find(|actor| {
            Some(actor.id.as_str()) == id
                || actor.routine.iter().any(|task| Some(task.id.as_str()) == id)
        })?;
        Some(Self { file, actor: Some(actor.id.as_str()), tasks: &actor.routine })
    }

    fn list(&self) -> Address {
        match self.actor {
            Some(actor) => Address::item(self.file.path(), actor).field(Actor::ROUTINE),
            None => Address::root(self.file.path()).field(Character::ROUTINE),
        }
    }
}

#[derive(Clone, Copy)]
struct Axis(Rangef);

impl Axis {
    fn x(self, minutes: Minutes) -> f32 {
        egui::lerp(self.0, minutes as f32 / DAY as f32)
    }

    fn minutes(self, x: f32) -> Minutes {
        (((x - self.0.min) / self.0.span() * (DAY / SNAP) as f32).round() as Minutes * SNAP)
            .clamp(0, DAY)
    }

    /// Where words begin: inside their bar if they fit, or else beside it.
    fn room_for_words(self, width: f32, bar: Rangef) -> f32 {
        let (before, after) = (bar.min - size::GAP - width, bar.max + size::GAP);
        let centred = (bar.center() - width / 2.0).min(self.0.max - width).max(self.0.min);
        match width + size::GAP <= bar.span() {
            false if after + width <= self.0.max => after,
            false if before >= self.0.min => before,
            _ => centred,
        }
    }

    /// A span that wraps at midnight is two pieces.
    fn pieces(self, (start, end): (Minutes, Minutes), y: Rangef) -> impl Iterator<Item = Rect> {
        let pieces =
            [(start, end.min(DAY)), (0, end - DAY)].into_iter().filter(|(from, to)| from < to);
        pieces.map(move |(from, to)| Rect::from_x_y_ranges(self.x(from)..=self.x(to), y))
    }
}

fn span(task: &Task) -> (Minutes, Minutes) {
    let (start, end) =
        task.hours.map_or((0, DAY), |(start, end)| (start.minutes().into(), end.minutes().into()));
    (start, if end < start { end + DAY } else { end })
}

fn time(minutes: Minutes) -> TimeOfDay {
    TimeOfDay::from_minutes(if minutes == DAY { DAY } else { minutes.rem_euclid(DAY) } as u16)
}

/// The value of a task's hours, or `None` for the whole day.
fn hours((start, end): (Minutes, Minutes)) -> Option<Value> {
    (end - start < DAY).then(|| value_of(&(time(start % DAY), time(end))))
}

fn dragged_span(
    (start, end): (Minutes, Minutes),
    part: Part,
    pressed: Minutes,
    pointer: Minutes,
) -> (Minutes, Minutes) {
    let length = |from: Minutes, to: Minutes| (to - from - 1).rem_euclid(DAY) + 1;
    let (start, length) = match part {
        Part::Start => (pointer % DAY, length(pointer, end)),
        Part::End => (start, length(start, pointer)),
        Part::Whole if end - start == DAY => (start, DAY),
        Part::Whole => ((start + pointer - pressed).rem_euclid(DAY), end - start),
    };
    (start, start + length)
}

impl Day {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let axis = Axis(ui.max_rect().x_range().shrink(size::PADDING + 4.0));
        let drag = self.drag.progress(ui.ctx());
        let held =
            drag.as_ref().map(|drag| (&drag.what, axis.minutes(drag.pointer.x), drag.is_dropped));
        let running =
            panel.playback.map(|playback| playback.run().simulation().world().clock().time());
        let now = match held {
            Some((Dragged::Clock, minutes, is_dropped)) => {
                if is_dropped {
                    panel.request(Request::SetClock(time(minutes % DAY)));
                }
                minutes
            }
            _ => running.unwrap_or(panel.start_clock).minutes().into(),
        };
        self.ruler(ui, panel, axis, now);
        let top = ui.cursor().top();
        match Owner::selected(panel) {
            None => widgets::hint(ui, "Select an actor or a character, and lay out its day here."),
            Some(owner) => {
                ScrollArea::vertical()
                    .auto_shrink([false, true])
                    .show(ui, |ui| self.routine(ui, panel, axis, &owner, held));
                ui.painter().vline(
                    axis.x(now),
                    top..=ui.cursor().top(),
                    (1.0, panel.colours.accent),
                );
            }
        }
    }

    fn ruler(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, axis: Axis, now: Minutes) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), RULER), Sense::click_and_drag());
        widgets::name(&response, || format!("Clock at {}", time(now)));
        self.drag.begin(&response, |_| Dragged::Clock);
        let keys = |input: &egui::InputState| {
            Minutes::from(input.key_pressed(egui::Key::PageUp))
                - Minutes::from(input.key_pressed(egui::Key::PageDown))
        };
        let stepped = (response.has_focus() && widgets::may_use_keys(ui))
            .then(|| ui.input(keys))
            .filter(|step| *step != 0)
            .map(|step| now + 60 * step);
        if let Some(minutes) = response
            .interact_pointer_pos()
            .filter(|_| response.clicked())
            .map(|at| axis.minutes(at.x))
            .or(stepped)
        {
            panel.request(Request::SetClock(time(minutes.rem_euclid(DAY))));
        }
        let (painter, colours) = (ui.painter(), panel.colours);
        for hour in 0..=24 {
            let (x, is_named) = (axis.x(hour * 60), hour % 3 == 0);
            painter.vline(
                x,
                rect.bottom() - if is_named { 6.0 } else { 3.0 }..=rect.bottom(),
                (1.0, colours.faint),
            );
            if is_named {
                painter.text(
                    pos2(x, rect.bottom() - 7.0),
                    Align2::CENTER_BOTTOM,
                    hour,
                    font::small(),
                    colours.muted,
                );
            }
        }
        let flag = Rect::from_center_size(
            widgets::within(
                rect.shrink2(vec2(size::ROW, 0.0)),
                pos2(axis.x(now), rect.top() + 9.0),
            ),
            vec2(2.0 * size::ROW, 18.0),
        );
        painter.vline(axis.x(now), flag.center().y..=rect.bottom(), (1.5, colours.accent));
        painter.rect_filled(flag, size::RADIUS, colours.accent);
        painter.text(
            flag.center(),
            Align2::CENTER_CENTER,
            time(now),
            font::strong(),
            colours.on_accent,
        );
        let what = if panel.playback.is_some() {
            "Drag to set the clock of the run"
        } else {
            "Drag to set the hour at which Play starts"
        };
        response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).on_hover_text(what);
    }

    fn routine(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        axis: Axis,
        owner: &Owner<'_>,
        held: Option<(&Dragged, Minutes, bool)>,
    ) {
        for position in 0..owner.tasks.len() {
            self.task(ui, panel, axis, (owner, position), held);
        }
        let (row, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), size::ROW), Sense::DRAG);
        let name =
            owner.actor.map_or_else(|| owner.file.name(), |actor| owner.file.item_name(actor));
        widgets::name(&response, || format!("Free hours of {name}"));
        self.drag.begin(&response, |pressed| Dragged::New(axis.minutes(pressed.x)));
        let strip = Rect::from_x_y_ranges(axis.0, row.y_range());
        ui.painter().rect_stroke(
            strip,
            size::RADIUS,
            (1.0, panel.colours.line),
            StrokeKind::Inside,
        );
        let Some((&Dragged::New(pressed), pointer, is_dropped)) = held else {
            let hint = widgets::fitted(
                ui,
                format!("Drag across some hours to give {name} a task"),
                font::small(),
                panel.colours.muted,
                strip.width(),
                1,
            );
            return ui.painter().galley(
                strip.center() - hint.size() / 2.0,
                hint,
                panel.colours.muted,
            );
        };
        let new = (pressed.min(pointer), pressed.max(pointer));
        for piece in axis.pieces(new, row.y_range()) {
            ui.painter().rect_filled(
                piece,
                size::RADIUS,
                panel.colours.movement.gamma_multiply(0.4),
            );
        }
        if is_dropped && new.0 < new.1 {
            let fields = hours(new).map(|hours| (Task::HOURS, hours)).into_iter().collect();
            let (mut edit, added) =
                ops::new_item(panel.project, &owner.list(), &Task::FORM, fields, panel.id_suffixes);
            // The new task goes before any task that always applies, or it would never be chosen.
            if let Edit::Insert { before, .. } = &mut edit {
                *before = owner
                    .tasks
                    .iter()
                    .find(|task| task.hours.is_none() && task.when.is_none())
                    .map(|task| task.id.to_string());
            }
            panel.change(ChangeSet::new("Add task", vec![edit]).selecting(vec![added]));
        }
    }

    fn task(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        axis: Axis,
        (owner, position): (&Owner<'_>, usize),
        held: Option<(&Dragged, Minutes, bool)>,
    ) {
        let (task, colours) = (&owner.tasks[position], panel.colours);
        let (id, address) = (task.id.as_str(), Address::item(owner.file.path(), &task.id));
        let y = ui.allocate_space(vec2(ui.available_width(), size::ROW)).1.y_range();
        let mut own = span(task);
        if let Some((Dragged::Task { id: dragged, part, pressed }, pointer, is_dropped)) = held
            && dragged == id
        {
            own = dragged_span(own, *part, *pressed, pointer);
            if is_dropped {
                panel.change(ChangeSet::new(
                    "Change hours",
                    vec![Edit::Set { at: address.field(Task::HOURS), value: hours(own) }],
                ));
            }
        }
        let (verb, rest) =
            labels::package(&Scope::of_file(panel.project, owner.file.path()), &task.package);
        let condition = task.when.as_ref().map(|when| format!(", if {when}")).unwrap_or_default();
        let words = format!(
            "{} {rest}{condition}",
            greenroom_model::ids::display_name(&verb.to_lowercase())
        );
        let is_live = panel.playback.zip(owner.actor).is_some_and(|(playback, actor)| {
            let actor = playback.run().program().names.actors.find(actor);
            actor
                .and_then(|actor| playback.run().simulation().world().task(actor))
                .is_some_and(|task| **task == *id)
        });
        let outline = if panel.selection.has_item(owner.file.path(), id) {
            colours.text
        } else if is_live {
            colours.accent
        } else {
            colours.movement
        };
        let pieces: Vec<_> = axis.pieces(own, y).collect();
        for (number, piece) in pieces.iter().enumerate() {
            let response =
                ui.interact(*piece, ui.id().with((id, "piece", number)), Sense::click_and_drag());
            widgets::name(&response, || format!("Task: {words}"));
            panel.select_by(&response, || address.clone());
            self.drag.begin(&response, |pressed| Dragged::Task {
                id: id.to_owned(),
                part: Part::Whole,
                pressed: axis.minutes(pressed.x),
            });
            widgets::context_menu(&response, |ui| common::item_menu(ui, panel));
            response.on_hover_text(format!("{} to {}: {words}", time(own.0), time(own.1)));
            ui.painter().rect(
                *piece,
                size::RADIUS,
                colours.movement.gamma_multiply(0.3),
                (1.0, outline),
                StrokeKind::Inside,
            );
        }
        // An earlier task with no condition overrides this one during its hours.
        for taken in owner.tasks[..position]
            .iter()
            .filter(|earlier| earlier.when.is_none())
            .flat_map(|earlier| axis.pieces(span(earlier), y))
        {
            ui.painter().rect_filled(taken, 0.0, colours.panel.gamma_multiply(0.75));
        }
        if let Some(widest) = pieces.iter().max_by(|a, b| a.width().total_cmp(&b.width())) {
            let text = widgets::fitted(
                ui,
                format!("{}{words}", if is_live { "Now: " } else { "" }),
                font::small(),
                colours.text,
                axis.0.span(),
                1,
            );
            let left = axis.room_for_words(text.size().x, widest.x_range());
            ui.painter().galley(pos2(left, y.center() - text.size().y / 2.0), text, colours.text);
        }
        for (part, minutes, name) in [
            (Part::Start, own.0, "Start"),
            (Part::End, if own.1 > DAY { own.1 - DAY } else { own.1 }, "End"),
        ] {
            let rect = Rect::from_center_size(
                pos2(axis.x(minutes), y.center()),
                vec2(size::HANDLE, y.span()),
            );
            let handle = ui
                .interact(rect, ui.id().with((id, part)), Sense::DRAG)
                .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
            widgets::name(&handle, || format!("{name} of task: {words}"));
            self.drag.begin(&handle, |_| Dragged::Task {
                id: id.to_owned(),
                part,
                pressed: minutes,
            });
        }
    }
}
