//! The logic that a script's text does not hold, and its problems, shown between its rows.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, CursorIcon, Galley, Rect, Sense, Ui, pos2};
use greenroom_model::definitions::{Action, Ends, Phase, Scene};
use greenroom_model::{Address, ProjectFile, Severity};
use greenroom_ops::script::{
    self, Keyword, Part, RowId, RowSyntax, SceneLine, ScreenplayBuffer, indentation,
};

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
    /// What a click selects. A problem has nothing, since it is fixed in its row.
    subject: Option<Address>,
    /// How far the annotation is indented, in points.
    indent: f32,
    /// The annotation's text, or `None` for a dividing line.
    words: Option<Arc<Galley>>,
}

impl Annotation {
    fn height(&self) -> f32 {
        self.words.as_ref().map_or(RULE, |words| words.size().y + SPACING)
    }
}

/// The annotations of a script, in the order of their rows.
pub struct ScriptAnnotations(Vec<Annotation>);

fn labelled(label: &str, code: Option<&impl std::fmt::Display>) -> Option<String> {
    code.map(|code| format!("{label} {code}"))
}

/// A row of the script, with the item that it shows.
#[derive(Clone, Copy)]
struct ItemRow<'a> {
    position: usize,
    id: &'a RowId,
    text: &'a str,
}

fn before_phase(phase: &Phase, rows: &[ItemRow<'_>]) -> Vec<Option<String>> {
    let start_if =
        phase.start_if.as_ref().filter(|_| rows.iter().all(|row| row.id.part != Part::If));
    vec![labelled("if", start_if), labelled("on start:", phase.on_start.as_ref())]
}

/// The actions of a phase that have no row.
fn other_actions(file: &ProjectFile, phase: &Phase) -> Vec<Option<String>> {
    let describe = |action: &Action| {
        if action.choice().is_some() {
            let delay = *action.delay();
            return (delay.0 > 0.0).then(|| format!("options after {}", labels::seconds(delay)));
        }
        let actor = action.role().map(|role| file.item_name(role.as_str())).unwrap_or_default();
        let what = action.describe(&actor, &file.item_name(action.id().as_str()));
        Some(format!("action: {what}"))
    };
    phase.actions.iter().filter(|action| action.speech().is_none()).map(describe).collect()
}

fn after_phase(phase: &Phase, rows: &[ItemRow<'_>]) -> Vec<Option<String>> {
    let is_typed = rows.iter().any(|row| row.id.of(Part::Command(0)) == Some(phase.id.as_str()));
    let label = if phase.choice().is_some() { "after the pick:" } else { "on complete:" };
    let ends = match &phase.ends {
        Ends::ActionsDone => None,
        Ends::ActionsDoneOr(condition) => Some(format!("until done, or {condition}")),
        Ends::When(condition) => Some(format!("until {condition}")),
    };
    vec![ends, labelled(label, phase.on_complete.as_ref().filter(|_| !is_typed))]
}

fn before_line(own: &SceneLine, row: &str, names: &[String]) -> Vec<Option<String>> {
    let is_typed = || RowSyntax::of(row, names).tagged().is_some_and(|own| own.has(Keyword::If));
    let is_action = own.line.id == own.action;
    vec![
        labelled("only if", own.line.when.as_ref().filter(|_| !is_typed())),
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
    indent: f32,
    /// The width of one space of indentation.
    space: f32,
    annotations: Vec<Annotation>,
}

impl LogicBuilder<'_> {
    fn go_to(&mut self, row: usize) {
        self.row = self.row.max(row);
    }

    fn indent_like(&mut self, row: &str) {
        self.indent = (indentation::width(row) as f32 * self.space).min(self.width / 2.0);
    }

    fn add(&mut self, subject: &Address, mut opens: Option<usize>, texts: Vec<Option<String>>) {
        let (row, indent) = (self.row, self.indent);
        for text in texts.into_iter().flatten() {
            let words =
                Some(self.ui.painter().layout(text, font::code(), self.ink, self.width - indent));
            let (opens, subject) = (opens.take(), Some(subject.clone()));
            self.annotations.push(Annotation { row, opens, subject, indent, words });
        }
    }

    fn add_option_notes(
        &mut self,
        file: &ProjectFile,
        scene: &Scene,
        screenplay: &ScreenplayBuffer,
    ) {
        let options = scene.phases.iter().filter_map(Phase::choice).flat_map(|own| own.options);
        for option in options.filter(|option| option.note.is_some()) {
            let id = Some(RowId::new(&option.id, Part::Option));
            let Some(row) = screenplay.ids.iter().position(|own| *own == id) else { continue };
            self.row = row;
            self.indent_like(screenplay.rows.get(row).map_or("", |own| &own.text));
            let note = labelled("note:", option.note.as_ref());
            self.add(&Address::item(file.path(), &option.id), None, vec![note]);
        }
    }

    /// Puts each problem straight below its row, unless a tag is still being typed in that row.
    fn add_problems(
        &mut self,
        panel: &PanelContext<'_>,
        screenplay: &ScreenplayBuffer,
        open_row: Option<usize>,
    ) {
        for problem in screenplay.problems.iter().rev().filter(|own| Some(own.row) != open_row) {
            let Some(own) = screenplay.rows.get(problem.row) else { continue };
            let (kind, ink) = match problem.severity {
                Severity::Error => ("Error", panel.colours.error),
                Severity::Warning => ("Warning", panel.colours.warning),
            };
            self.indent_like(&own.text);
            let (text, row, indent) =
                (format!("{kind}: {}", problem.message), problem.row + 1, self.indent);
            let mut job =
                widgets::prose(self.ui, &text, |words| words.font(font::small()).color(ink));
            job.wrap.max_width = self.width - indent;
            let words = Some(self.ui.painter().layout_job(job));
            let at = self.annotations.partition_point(|other| other.row < row);
            self.annotations
                .insert(at, Annotation { row, opens: None, subject: None, indent, words });
        }
    }

    /// Adds a dividing line, except at the very top or straight after another.
    fn rule(&mut self) {
        let last = self.annotations.last().filter(|last| last.row == self.row);
        if last.map_or(self.row > 0, |last| last.words.is_some()) {
            let (row, indent) = (self.row, self.indent);
            self.annotations.push(Annotation {
                row,
                opens: None,
                subject: None,
                indent,
                words: None,
            });
        }
    }
}

/// The rows of each phase.
fn rows_by_phase<'a>(
    scene: &Scene,
    lines: &[SceneLine],
    screenplay: &'a ScreenplayBuffer,
) -> Vec<Vec<ItemRow<'a>>> {
    let mut homes = script::phase_positions(scene);
    homes.extend(lines.iter().map(|own| (own.line.id.as_str(), own.phase)));
    let mut by_phase = vec![Vec::new(); scene.phases.len()];
    for (position, (id, row)) in screenplay.ids.iter().zip(&screenplay.rows).enumerate() {
        if let Some((id, home)) =
            id.as_ref().and_then(|id| Some((id, homes.get(id.item.as_str())?)))
        {
            by_phase[*home].push(ItemRow { position, id, text: &row.text });
        }
    }
    by_phase
}

impl ScriptAnnotations {
    pub fn of(
        ui: &Ui,
        panel: &PanelContext<'_>,
        (file, scene): (&ProjectFile, &Scene),
        lines: &[SceneLine],
        screenplay: &ScreenplayBuffer,
        (width, open_row): (f32, Option<usize>),
    ) -> Self {
        let (ids, names) = (&screenplay.ids, script::role_names(file));
        // An empty script still has a row to type in, which comes first.
        let (row, root) = (usize::from(ids.is_empty()), Address::root(file.path()));
        let space = ui.fonts_mut(|fonts| fonts.glyph_width(&font::code(), ' '));
        let (ink, annotations) = (panel.colours.code, Vec::new());
        let mut all = LogicBuilder { ui, ink, width, row, indent: 0.0, space, annotations };
        let by_phase = rows_by_phase(scene, lines, screenplay);
        let lines = HashMap::<_, _>::from_iter(lines.iter().map(|own| (own.line.id.as_str(), own)));
        let has_markup = script::has_markup(scene);
        let opening = vec![
            labelled("on begin:", scene.on_begin.as_ref()),
            labelled("pause while", scene.pause_while.as_ref()),
        ];
        all.add(&root, None, opening);
        all.rule();
        for (position, phase) in scene.phases.iter().enumerate() {
            let (subject, rows) = (Address::item(file.path(), &phase.id), &by_phase[position]);
            let (mut before, after) = (before_phase(phase, rows), after_phase(phase, rows));
            let has_logic = before.iter().chain(&after).any(Option::is_some);
            before.extend(has_markup.then(|| other_actions(file, phase)).into_iter().flatten());
            let first = by_phase[position..].iter().flatten().next();
            all.go_to(first.map_or(ids.len(), |row| row.position));
            all.indent_like(first.map_or("", |row| row.text));
            if has_logic {
                all.rule();
            }
            let label = rows.first().filter(|row| row.id.part == Part::Label);
            all.go_to(label.map_or(0, |row| row.position + 1));
            let heading =
                (has_logic && rows.is_empty()).then(|| "(a phase with no lines)".to_owned());
            all.add(&subject, Some(position), [vec![heading], before].concat());
            for (row, own) in
                rows.iter().filter_map(|row| Some((row, lines.get(row.id.of(Part::Line)?)?)))
            {
                all.go_to(row.position);
                all.add(
                    &Address::item(file.path(), &own.line.id),
                    None,
                    before_line(own, row.text, &names),
                );
                all.go_to(row.position + 1);
            }
            all.add(&subject, None, after);
            if has_logic && phase.choice().is_none() {
                all.go_to(
                    rows.iter()
                        .find(|row| row.id.part == Part::Jump)
                        .map_or(0, |row| row.position + 1),
                );
                all.rule();
            }
        }
        all.indent = 0.0;
        let closing = vec![
            labelled("repeat while", scene.repeat_while.as_ref()),
            labelled("on end:", scene.on_end.as_ref()),
        ];
        all.go_to(ids.len());
        if closing.iter().any(Option::is_some) {
            all.rule();
        }
        all.add(&root, None, closing);
        all.annotations.retain(|annotation| annotation.words.is_some() || !ids.is_empty());
        all.add_option_notes(file, scene, screenplay);
        all.annotations.sort_by_key(|annotation| annotation.row);
        all.add_problems(panel, screenplay, open_row);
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
                let corner = pos2(corner.x + annotation.indent, top);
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
                    page.paint_title(ui, panel, phase, rect.top(), 0.0);
                }
                ui.painter().galley(rect.min, words.clone(), panel.colours.code);
                let id = page.shown.response.id.with((annotation.row, position));
                let sense =
                    if annotation.subject.is_some() { Sense::CLICK } else { Sense::hover() };
                let response = ui.interact(rect, id, sense);
                widgets::name(&response, || words.text().to_owned());
                let Some(subject) = &annotation.subject else { continue };
                let response = response.on_hover_cursor(CursorIcon::PointingHand);
                if response.on_hover_text("Click to change it in the inspector").clicked() {
                    panel.select(subject.clone());
                    panel.request(Request::Focus(FocusRequest::Show));
                }
            }
        }
        self.0.iter().filter_map(|annotation| annotation.opens).collect()
    }
}
