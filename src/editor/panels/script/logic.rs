//! Conditions and fragments, shown between the rows of a script. They are no part of its text.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{CursorIcon, Galley, Rect, Sense, Ui, pos2};
use greenroom_model::definitions::{Ends, Phase, Scene};
use greenroom_model::ids::LineId;
use greenroom_model::{Address, ProjectFile};

use super::Page;
use crate::editor::compose::script::Spoken;
use crate::editor::theme::font;
use crate::editor::view::{Attention, Request, View};
use crate::editor::widgets::{self, Tip};
use crate::editor::wording;

/// The room below each remark, in points.
const SPACING: f32 = 4.0;

struct Remark {
    /// The row that it stands above, which may be one past the last.
    row: usize,
    /// The phase that begins with it.
    opens: Option<usize>,
    subject: Address,
    words: Arc<Galley>,
}

impl Remark {
    fn height(&self) -> f32 {
        self.words.size().y + SPACING
    }
}

/// In the order of their rows.
pub struct Logic(Vec<Remark>);

fn labelled(label: &str, code: Option<&impl std::fmt::Display>) -> Option<String> {
    code.map(|code| format!("{label} {code}"))
}

fn before_phase(phase: &Phase) -> Vec<Option<String>> {
    vec![labelled("if", phase.start_if.as_ref()), labelled("on start:", phase.on_start.as_ref())]
}

fn after_phase(phase: &Phase) -> Vec<Option<String>> {
    let ends = match &phase.ends {
        Ends::ActionsDone => None,
        Ends::ActionsDoneOr(condition) => Some(format!("until done, or {condition}")),
        Ends::When(condition) => Some(format!("until {condition}")),
    };
    vec![ends, labelled("on complete:", phase.on_complete.as_ref())]
}

fn before_line(own: &Spoken) -> Vec<Option<String>> {
    let is_action = own.line.id == own.action;
    vec![
        labelled("only if", own.line.when.as_ref()),
        (is_action && own.delay.0 > 0.0).then(|| format!("after {}", wording::seconds(own.delay))),
        (is_action && own.repeats).then(|| "repeats".to_owned()),
    ]
}

impl Logic {
    /// `ids` has the line of each row.
    pub fn of(
        ui: &Ui,
        view: &View<'_>,
        (file, scene): (&ProjectFile, &Scene),
        lines: &[Spoken],
        ids: &[Option<LineId>],
        width: f32,
    ) -> Self {
        let mut remarks = Vec::<Remark>::new();
        let mut add = |row: usize, id: Option<&str>, mut opens, texts: Vec<Option<String>>| {
            for text in texts.into_iter().flatten() {
                let path = file.path();
                remarks.push(Remark {
                    // An empty script still has a row to type in, which comes first.
                    row: if ids.is_empty() {
                        1
                    } else {
                        row.max(remarks.last().map_or(0, |own| own.row))
                    },
                    opens: Option::take(&mut opens),
                    subject: id.map_or_else(|| Address::root(path), |id| Address::item(path, id)),
                    words: ui.painter().layout(text, font::code(), view.colours.code, width),
                });
            }
        };
        let rows = HashMap::<_, _>::from_iter(
            ids.iter().enumerate().filter_map(|(row, id)| Some((id.as_ref()?, row))),
        );
        let mut lines =
            lines.iter().filter_map(|own| Some((*rows.get(&own.line.id)?, own))).peekable();
        let opening = vec![
            labelled("on begin:", scene.on_begin.as_ref()),
            labelled("pause while", scene.pause_while.as_ref()),
        ];
        add(0, None, None, opening);
        for (position, phase) in scene.phases.iter().enumerate() {
            let (id, mut row) =
                (Some(phase.id.as_str()), lines.peek().map_or(ids.len(), |own| own.0));
            let mut before = before_phase(phase);
            if lines.peek().is_none_or(|(_, own)| own.phase != position) {
                before.extend(after_phase(phase));
                // Its condition must not seem to be that of the row below.
                let has_logic = before.iter().any(Option::is_some);
                before.insert(0, has_logic.then(|| "(a phase with no lines)".to_owned()));
                add(row, id, Some(position), before);
                continue;
            }
            add(row, id, Some(position), before);
            while let Some((own_row, own)) = lines.next_if(|(_, own)| own.phase == position) {
                add(own_row, Some(own.line.id.as_str()), None, before_line(own));
                row = own_row + 1;
            }
            add(row, id, None, after_phase(phase));
        }
        let closing = vec![
            labelled("repeat while", scene.repeat_while.as_ref()),
            labelled("on end:", scene.on_end.as_ref()),
        ];
        add(ids.len(), None, None, closing);
        Self(remarks)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Moves the rows of the text apart, for the remarks to stand between them.
    pub fn make_room(&self, mut text: Arc<Galley>) -> Arc<Galley> {
        if self.is_empty() {
            return text;
        }
        let (galley, mut remarks) = (Arc::make_mut(&mut text), self.0.iter().peekable());
        let (mut row, mut shift) = (0, 0.0);
        for part in &mut galley.rows {
            while let Some(remark) = remarks.next_if(|remark| remark.row <= row) {
                shift += remark.height();
            }
            part.pos.y += shift;
            row += usize::from(part.ends_with_newline);
        }
        galley.mesh_bounds.max.y += shift;
        galley.rect.max.y += shift + remarks.map(Remark::height).sum::<f32>();
        text
    }

    /// A click on a remark selects what it belongs to. Gives the phases that it has named.
    pub fn show(&self, ui: &Ui, view: &mut View<'_>, page: &Page<'_>) -> Vec<usize> {
        let (rows, corner) = (page.rows(), page.shown.galley_pos);
        for group in self.0.chunk_by(|one, other| one.row == other.row) {
            let above = group[0].row.min(rows.len()).checked_sub(1);
            let mut top = above.map_or(corner.y, |above| rows[above].bottom());
            for (position, remark) in group.iter().enumerate() {
                let rect = Rect::from_min_size(pos2(corner.x, top), remark.words.size());
                top += remark.height();
                if !ui.is_rect_visible(rect) {
                    continue;
                }
                if let Some(phase) = remark.opens {
                    page.paint_title(ui, view, phase, rect.top());
                }
                ui.painter().galley(rect.min, remark.words.clone(), view.colours.code);
                let id = page.shown.response.id.with((remark.row, position));
                let response = ui.interact(rect, id, Sense::CLICK);
                widgets::name(&response, || remark.words.text().to_owned());
                let response = response.on_hover_cursor(CursorIcon::PointingHand);
                if response.tip("Click to change it in the inspector").clicked() {
                    view.select(remark.subject.clone());
                    view.request(Request::Attend(Attention::Show));
                }
            }
        }
        self.0.iter().filter_map(|remark| remark.opens).collect()
    }
}
