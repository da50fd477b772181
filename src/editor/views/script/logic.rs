//! Conditions and fragments, shown between the rows of a script. They are no part of its text.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, CursorIcon, Galley, Rect, Sense, Ui, pos2};
use greenroom_model::definitions::{Ends, Phase, Scene};
use greenroom_model::ids::LineId;
use greenroom_model::{Address, ProjectFile};
use greenroom_ops::script::SceneLine;

use super::ScriptFrame;
use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// The room below each annotation, in points.
const SPACING: f32 = 4.0;
/// The room for a rule, which sets off a phase that has logic.
const RULE: f32 = 7.0;

struct Annotation {
    /// The row that the annotation stands above, which may be one past the last.
    row: usize,
    /// The phase that begins at this annotation.
    opens: Option<usize>,
    subject: Address,
    /// The annotation's text, or `None` for a dividing line.
    words: Option<Arc<Galley>>,
}

impl Annotation {
    fn height(&self) -> f32 {
        self.words.as_ref().map_or(RULE, |words| words.size().y + SPACING)
    }
}

/// The annotations of a script, in the order of their rows.
pub struct Logic(Vec<Annotation>);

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

fn before_line(own: &SceneLine) -> Vec<Option<String>> {
    let is_action = own.line.id == own.action;
    vec![
        labelled("only if", own.line.when.as_ref()),
        (is_action && own.delay.0 > 0.0).then(|| format!("after {}", labels::seconds(own.delay))),
        (is_action && own.repeats).then(|| "repeats".to_owned()),
    ]
}

/// Builds the annotations of one script, from the top down.
struct LogicBuilder<'a> {
    ui: &'a Ui,
    ink: Color32,
    width: f32,
    /// The row that the next annotation stands above.
    row: usize,
    annotations: Vec<Annotation>,
}

impl LogicBuilder<'_> {
    fn go_to(&mut self, row: usize) {
        self.row = self.row.max(row);
    }

    fn add(&mut self, subject: &Address, mut opens: Option<usize>, texts: Vec<Option<String>>) {
        for text in texts.into_iter().flatten() {
            let words = Some(self.ui.painter().layout(text, font::code(), self.ink, self.width));
            let (row, opens, subject) = (self.row, opens.take(), subject.clone());
            self.annotations.push(Annotation { row, opens, subject, words });
        }
    }

    /// Adds a dividing line, except at the very top or straight after another.
    fn rule(&mut self, subject: &Address) {
        let last = self.annotations.last().filter(|last| last.row == self.row);
        if last.map_or(self.row > 0, |last| last.words.is_some()) {
            let (row, subject) = (self.row, subject.clone());
            self.annotations.push(Annotation { row, opens: None, subject, words: None });
        }
    }
}

impl Logic {
    /// `ids` has the line of each row.
    pub fn of(
        ui: &Ui,
        panel: &PanelContext<'_>,
        (file, scene): (&ProjectFile, &Scene),
        lines: &[SceneLine],
        ids: &[Option<LineId>],
        width: f32,
    ) -> Self {
        // An empty script still has a row to type in, which comes first.
        let (row, root) = (usize::from(ids.is_empty()), Address::root(file.path()));
        let mut all =
            LogicBuilder { ui, ink: panel.colours.code, width, row, annotations: Vec::new() };
        let rows = HashMap::<_, _>::from_iter(
            ids.iter().enumerate().filter_map(|(row, id)| Some((id.as_ref()?, row))),
        );
        let mut lines =
            lines.iter().filter_map(|own| Some((*rows.get(&own.line.id)?, own))).peekable();
        let opening = vec![
            labelled("on begin:", scene.on_begin.as_ref()),
            labelled("pause while", scene.pause_while.as_ref()),
        ];
        all.add(&root, None, opening);
        all.rule(&root);
        for (position, phase) in scene.phases.iter().enumerate() {
            let (subject, before, after) =
                (Address::item(file.path(), &phase.id), before_phase(phase), after_phase(phase));
            let has_logic = before.iter().chain(&after).any(Option::is_some);
            let has_lines = lines.peek().is_some_and(|(_, own)| own.phase == position);
            all.go_to(lines.peek().map_or(ids.len(), |(row, _)| *row));
            if has_logic {
                all.rule(&subject);
            }
            let heading = (has_logic && !has_lines).then(|| "(a phase with no lines)".to_owned());
            all.add(&subject, Some(position), [vec![heading], before].concat());
            while let Some((row, own)) = lines.next_if(|(_, own)| own.phase == position) {
                all.go_to(row);
                all.add(&Address::item(file.path(), &own.line.id), None, before_line(own));
                all.go_to(row + 1);
            }
            all.add(&subject, None, after);
            if has_logic {
                all.rule(&subject);
            }
        }
        let closing = vec![
            labelled("repeat while", scene.repeat_while.as_ref()),
            labelled("on end:", scene.on_end.as_ref()),
        ];
        all.go_to(ids.len());
        if closing.iter().any(Option::is_some) {
            all.rule(&root);
        }
        all.add(&root, None, closing);
        all.annotations.retain(|annotation| annotation.words.is_some() || !ids.is_empty());
        Self(all.annotations)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Moves the rows of the text apart, to make room for the annotations.
    pub fn make_room(&self, mut text: Arc<Galley>) -> Arc<Galley> {
        if self.is_empty() {
            return text;
        }
        let (galley, mut annotations) = (Arc::make_mut(&mut text), self.0.iter().peekable());
        let (mut row, mut shift) = (0, 0.0);
        for part in &mut galley.rows {
            while let Some(annotation) = annotations.next_if(|annotation| annotation.row <= row) {
                shift += annotation.height();
            }
            part.pos.y += shift;
            row += usize::from(part.ends_with_newline);
        }
        galley.mesh_bounds.max.y += shift;
        galley.rect.max.y += shift + annotations.map(Annotation::height).sum::<f32>();
        text
    }

    /// Shows the annotations. A click on one selects its item. Returns the phases that were titled.
    pub fn show(
        &self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        page: &ScriptFrame<'_>,
    ) -> Vec<usize> {
        let (rows, corner) = (page.rows(), page.shown.galley_pos);
        for group in self.0.chunk_by(|one, other| one.row == other.row) {
            let above = group[0].row.min(rows.len()).checked_sub(1);
            let mut top = above.map_or(corner.y, |above| rows[above].bottom());
            for (position, annotation) in group.iter().enumerate() {
                let corner = pos2(corner.x, top);
                top += annotation.height();
                let Some(words) = &annotation.words else {
                    let across = page.shown.response.rect.x_range().shrink(size::PADDING);
                    ui.painter().hline(across, corner.y + 1.0, (1.0, panel.colours.line));
                    continue;
                };
                let rect = Rect::from_min_size(corner, words.size());
                if !ui.is_rect_visible(rect) {
                    continue;
                }
                if let Some(phase) = annotation.opens {
                    page.paint_title(ui, panel, phase, rect.top());
                }
                ui.painter().galley(rect.min, words.clone(), panel.colours.code);
                let id = page.shown.response.id.with((annotation.row, position));
                let response = ui.interact(rect, id, Sense::CLICK);
                widgets::name(&response, || words.text().to_owned());
                let response = response.on_hover_cursor(CursorIcon::PointingHand);
                if response.on_hover_text("Click to change it in the inspector").clicked() {
                    panel.select(annotation.subject.clone());
                    panel.request(Request::Focus(FocusRequest::Show));
                }
            }
        }
        self.0.iter().filter_map(|annotation| annotation.opens).collect()
    }
}
