//! What a node of the flow graph shows.

use egui::{Align2, Color32, FontId, RichText, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::Ending;
use greenroom_rehearsal::flow::{EdgeKind, FlowNode, NodeKind, Visit};

use super::{Canvas, picture};
use crate::editor::theme::{Colours, font, size};
use crate::editor::widgets;

/// Below this zoom, nodes are plain boxes.
pub const LEAST_ZOOM_FOR_TEXT: f32 = 0.4;
const MARGIN: f32 = 5.0;
/// The room for the icon, to the left of a node's first row.
const INDENT: f32 = 18.0;
const TEXT_WIDTH: f32 = size::FLOW_NODE - 2.0 * size::GAP;

/// What a row of a node says.
#[derive(Clone, Copy, PartialEq)]
enum RowKind {
    Caption,
    Title,
    /// The title of an option, which has no caption.
    OptionText,
    Words,
    Condition,
    Commands,
    Notes,
    Problem,
}

/// A text in a node.
struct Row {
    kind: RowKind,
    text: String,
}

impl Row {
    /// The most lines that the row takes, guessed from the length of its text.
    fn lines(&self) -> usize {
        let (letters_in_a_line, most) = match self.kind {
            RowKind::Caption | RowKind::Commands => return 1,
            RowKind::Title => (21, 2),
            RowKind::OptionText => (20, 3),
            RowKind::Condition => (22, 3),
            RowKind::Words | RowKind::Notes | RowKind::Problem => (26, 2),
        };
        self.text.chars().count().div_ceil(letters_in_a_line).clamp(1, most)
    }

    fn height(&self) -> f32 {
        let is_large = matches!(self.kind, RowKind::Caption | RowKind::Title | RowKind::OptionText);
        self.lines() as f32 * if is_large { size::CARD_LINE } else { size::CARD_LINE - 2.0 }
    }
}

/// What kind of thing a node is, in words, and its icon.
fn kind(kind: NodeKind) -> (&'static str, &'static str) {
    match kind {
        NodeKind::Quest => ("Quest starts", icons::PLAY_CIRCLE),
        NodeKind::Meeting => ("Meeting", icons::USERS),
        NodeKind::Trigger => ("Trigger", icons::LIGHTNING),
        NodeKind::Scene => ("Scene", icons::CHATS),
        NodeKind::Phase => ("Phase", icons::CHAT_TEXT),
        NodeKind::Choice => ("Choice", icons::SIGNPOST),
        NodeKind::Option => ("Option", icons::ARROW_BEND_DOWN_RIGHT),
        NodeKind::SceneEnd => ("End of scene", icons::STOP_CIRCLE),
        NodeKind::Cutscene => ("Cutscene", icons::FILM_SLATE),
        NodeKind::Stage => ("Stage", icons::BOOKMARK_SIMPLE),
        NodeKind::Ending(None) => ("Last stage", icons::FLAG_CHECKERED),
        NodeKind::Ending(Some(Ending::Success)) => ("Ending: success", icons::TROPHY),
        NodeKind::Ending(Some(Ending::Failure)) => ("Ending: failure", icons::SKULL),
    }
}

fn colour(colours: &Colours, kind: NodeKind) -> Color32 {
    match kind {
        NodeKind::Quest | NodeKind::Stage | NodeKind::Ending(None) => colours.movement,
        NodeKind::Meeting | NodeKind::Trigger => colours.warning,
        NodeKind::Scene | NodeKind::SceneEnd | NodeKind::Cutscene => colours.speech,
        NodeKind::Choice | NodeKind::Option => colours.gesture,
        NodeKind::Phase => colours.muted,
        NodeKind::Ending(Some(Ending::Success)) => colours.accent,
        NodeKind::Ending(Some(Ending::Failure)) => colours.error,
    }
}

fn rows(node: &FlowNode) -> Vec<Row> {
    let row = |kind, text: &str| Row { kind, text: text.to_owned() };
    let mut rows = match node.kind == NodeKind::Option {
        true => vec![row(RowKind::OptionText, &node.title)],
        false => vec![row(RowKind::Caption, kind(node.kind).0), row(RowKind::Title, &node.title)],
    };
    rows.extend(node.words.iter().map(|words| row(RowKind::Words, words)));
    rows.extend(node.conditions.iter().map(|own| row(RowKind::Condition, own)));
    rows.extend(node.commands.iter().map(|own| row(RowKind::Commands, own)));
    let home = node.home.iter().map(|home| format!("in {home}"));
    let notes = Vec::from_iter(home.chain(node.notes.iter().cloned()));
    rows.extend((!notes.is_empty()).then(|| row(RowKind::Notes, &notes.join(" · "))));
    rows.extend(node.problems.first().map(|worst| row(RowKind::Problem, &worst.message)));
    rows
}

pub fn height(node: &FlowNode) -> f32 {
    rows(node).iter().map(Row::height).sum::<f32>() + 2.0 * MARGIN
}

/// A font at a zoom. Sizes go in steps, so that zooming does not fill the font atlas.
pub fn scaled(font: FontId, zoom: f32) -> FontId {
    FontId { size: (font.size * zoom * 4.0).floor() / 4.0, ..font }
}

fn visit(canvas: &Canvas<'_>, position: usize) -> Visit {
    canvas.trail.map_or(Visit::NotReached, |trail| trail.visits[position])
}

/// A visit's icon and its words.
fn visit_mark(visit: Visit) -> Option<(&'static str, &'static str)> {
    match visit {
        Visit::NotReached => None,
        Visit::Skipped => Some((icons::SKIP_FORWARD, "skipped")),
        Visit::Reached => Some((icons::CHECK, "reached")),
        Visit::Live => Some((icons::PLAY, "now")),
    }
}

/// `is_at_hand` says that the pointer or the keyboard's focus is on the node.
pub fn paint(ui: &Ui, colours: &Colours, canvas: &Canvas<'_>, position: usize, is_at_hand: bool) {
    let (node, rect) = (&canvas.picture.graph.nodes[position], canvas.rect_of(position));
    let (zoom, painter, visit) = (canvas.camera.zoom, ui.painter(), visit(canvas, position));
    let (own, is_selected) = (colour(colours, node.kind), canvas.selected.contains(&position));
    let problem = node.problems.first().map(|worst| widgets::severity(colours, worst));
    let fill = match visit {
        Visit::Live => colours.live,
        Visit::NotReached | Visit::Skipped | Visit::Reached if is_selected => colours.selected,
        Visit::NotReached | Visit::Skipped | Visit::Reached => colours.card,
    };
    let outline = match (visit, problem) {
        _ if is_selected => (2.0, colours.text),
        (_, Some((_, colour))) => (1.5, colour),
        (Visit::Live, None) => (3.0, colours.accent),
        (Visit::Reached, None) => (1.5, colours.accent),
        // In its own colour, a success would look reached and a failure would look faulty.
        _ if matches!(node.kind, NodeKind::Ending(_)) => (2.0, colours.faint),
        _ => (1.0, if is_at_hand { colours.muted } else { colours.line }),
    };
    if zoom < LEAST_ZOOM_FOR_TEXT {
        let fill = if visit >= Visit::Reached { colours.accent } else { own };
        painter.rect_filled(rect, 0.0, fill.gamma_multiply(0.6));
        if is_selected || problem.is_some() {
            painter.rect_stroke(rect, 0.0, outline, StrokeKind::Outside);
        }
        return;
    }
    let is_round = matches!(node.kind, NodeKind::Option | NodeKind::Ending(_));
    let radius = f32::from(size::RADIUS) * zoom * if is_round { 2.2 } else { 1.0 };
    painter.rect(rect, radius, fill, outline, StrokeKind::Inside);
    let mut corner = rect.min + vec2(size::GAP, MARGIN) * zoom;
    let icon = |at, glyph: &str, colour| {
        let middle = at + vec2(7.0, size::CARD_LINE / 2.0) * zoom;
        painter.text(middle, Align2::CENTER_CENTER, glyph, scaled(font::icon(), zoom), colour);
    };
    for row in rows(node) {
        let (font, ink, glyph) = match row.kind {
            RowKind::Caption => (font::caption(), own, Some((kind(node.kind).1, own))),
            RowKind::Title => (font::strong(), colours.text, None),
            RowKind::OptionText => (font::body(), colours.text, Some((kind(node.kind).1, own))),
            RowKind::Words | RowKind::Notes => (font::small(), colours.muted, None),
            RowKind::Condition => (font::code(), colours.code, None),
            RowKind::Commands => (font::code(), colours.muted, None),
            RowKind::Problem => (font::small(), problem.map_or(own, |(_, ink)| ink), problem),
        };
        let (lines, height) = (row.lines(), row.height());
        let indent = glyph.map_or(0.0, |_| INDENT);
        glyph.into_iter().for_each(|(glyph, colour)| icon(corner, glyph, colour));
        let (text, drop) = if row.kind == RowKind::Caption {
            (row.text.to_uppercase(), 2.0)
        } else {
            (row.text, 0.0)
        };
        let width = (TEXT_WIDTH - indent) * zoom;
        let text = widgets::fitted(ui, text, scaled(font, zoom), ink, width, lines);
        painter.galley(corner + vec2(indent, drop) * zoom, text, ink);
        corner.y += height * zoom;
    }
    if let Some((glyph, _)) = visit_mark(visit) {
        let centre = rect.right_top() - vec2(14.0, 0.0) * zoom;
        let fill = if visit == Visit::Skipped { colours.muted } else { colours.accent };
        painter.circle_filled(centre, 7.0 * zoom, fill);
        let font = scaled(font::icon(), 0.7 * zoom);
        painter.text(centre, Align2::CENTER_CENTER, glyph, font, colours.on_accent);
    }
    if is_at_hand || is_selected {
        let port = canvas.camera.to_screen() * picture::output(canvas.picture.rects[position]);
        painter.circle(port, 4.5 * zoom, colours.card, (1.5, colours.text));
    }
}

/// Everything that a node and its edges show, for a screen reader.
pub fn description(canvas: &Canvas<'_>, position: usize) -> String {
    let graph = &canvas.picture.graph;
    let rows = rows(&graph.nodes[position]).into_iter().map(|row| row.text);
    let visit = visit_mark(visit(canvas, position)).map(|(_, words)| format!("In play: {words}"));
    let edges = graph.edges_from(position).map(|edge| {
        let verb = match edge.kind {
            EdgeKind::Continues => "Goes to",
            EdgeKind::Offers => "Offers",
            EdgeKind::Starts => "Starts",
            EdgeKind::SetsStage => "Sets",
            EdgeKind::Signals => "Signals",
            EdgeKind::Enables => "Enables",
        };
        let condition = edge.condition.as_ref().map(|own| format!(" {own}")).unwrap_or_default();
        format!("{verb} {}{condition}", graph.nodes[edge.to].title)
    });
    Vec::from_iter(rows.chain(visit).chain(edges)).join("\n")
}

/// A node's texts in full.
pub fn tooltip(ui: &mut Ui, colours: &Colours, node: &FlowNode) {
    ui.set_max_width(size::DIALOG * 0.75);
    for Row { kind, text } in rows(node) {
        match kind {
            RowKind::Caption => _ = ui.label(widgets::caption(&text)),
            RowKind::Title | RowKind::OptionText | RowKind::Words => _ = ui.label(text),
            RowKind::Condition | RowKind::Commands => {
                ui.label(RichText::new(text).font(font::code()).color(colours.code));
            }
            RowKind::Notes => _ = ui.weak(text),
            RowKind::Problem => {
                node.problems.iter().for_each(|it| widgets::problem(ui, colours, it))
            }
        }
    }
}
