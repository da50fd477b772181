//! The rows of the Conversation view: lines, picks, journal entries, and scenes that start or end.

use egui::text::LayoutJob;
use egui::{Align2, Color32, CursorIcon, FontId, Sense, TextFormat, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_director::Reason;
use greenroom_model::{FileKind, Symbol};
use greenroom_rehearsal::{ConversationRow, Narrator, OfferedChoice, RowKind};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::Playback;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::views::common::ending_mark;
use crate::editor::widgets;

/// The room for the icon of a row that is not a line.
const ICON: f32 = 20.0;
const MARGIN: egui::Vec2 = vec2(size::GAP, 3.0);

/// What a row shows, and what a click on it does.
#[derive(Default)]
struct Look {
    icon: Option<(&'static str, Color32)>,
    text: LayoutJob,
    /// The words before the text in the row's accessible name.
    lead: &'static str,
    /// The request, and the tooltip that explains it.
    click: Option<(Request, &'static str)>,
}

impl Look {
    fn with_icon(glyph: &'static str, colour: Color32) -> Self {
        Self { icon: Some((glyph, colour)), ..Self::default() }
    }

    fn words(mut self, words: &str, font: FontId, colour: Color32) -> Self {
        self.text.append(words, 0.0, TextFormat::simple(font, colour));
        self
    }

    fn speaker(self, panel: &PanelContext<'_>, actor: &str, scene: &str) -> Self {
        let name = format!("{}: ", panel.speaker_name(actor, Some(scene)));
        self.words(&name, font::strong(), panel.actor_colour(actor))
    }
}

/// Shows a row, and returns its height.
pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    playback: &Playback,
    (position, row): (usize, &ConversationRow),
    is_current: bool,
) -> f32 {
    let Some(Look { icon, mut text, lead, click }) = look(panel, playback, row) else { return 0.0 };
    let indent = MARGIN.x + icon.map_or(0.0, |_| ICON);
    text.wrap.max_width = (ui.available_width() - indent - size::PADDING).max(size::ROW);
    let text = ui.painter().layout_job(text);
    let rect = ui.allocate_space(vec2(ui.available_width(), text.size().y + 2.0 * MARGIN.y)).1;
    let response = ui.interact(rect, ui.id().with(position), Sense::click());
    widgets::name(&response, || format!("{lead}{}", text.text()));
    let (painter, colours) = (ui.painter(), panel.colours);
    if click.is_some() && (response.hovered() || response.has_focus()) {
        painter.rect_filled(rect, size::RADIUS, colours.hover);
    } else if is_current {
        painter.rect_filled(rect, size::RADIUS, colours.live);
    }
    if is_current {
        painter.vline(rect.left() + 1.0, rect.y_range().shrink(2.0), (2.0, colours.accent));
    }
    if let Some((glyph, colour)) = icon {
        let first_row = text.rows.first().map_or(0.0, |row| row.rect().center().y);
        let at = rect.min + MARGIN + vec2(0.0, first_row);
        painter.text(at, Align2::LEFT_CENTER, glyph, font::icon(), colour);
    }
    painter.galley(rect.min + vec2(indent, MARGIN.y), text, colours.text);
    widgets::context_menu(&response, |ui| {
        if ui.button("Rewind to here").clicked() {
            panel.request(Request::Seek(row.at));
        }
    });
    if let Some((request, help)) = click
        && response.on_hover_text(help).on_hover_cursor(CursorIcon::PointingHand).clicked()
    {
        panel.request(request);
    }
    rect.height()
}

/// Returns `None` for a choice that is still on offer, and for a line that repeats a pick.
fn look(panel: &PanelContext<'_>, playback: &Playback, row: &ConversationRow) -> Option<Look> {
    let (colours, project) = (panel.colours, panel.project);
    let reveal = |symbol: &Symbol, help| Some((Request::Reveal(project.address_of(symbol)?), help));
    Some(match &row.kind {
        RowKind::Line(line) if line.is_option => return None,
        RowKind::Line(line) => {
            let kind = project.file_with_id(FileKind::Scene, &line.scene);
            let kind = kind.and_then(|file| file.item_kind(&line.id));
            let symbol = kind.map(|kind| Symbol::item(kind, &line.scene, &line.id));
            let click = symbol.and_then(|symbol| reveal(&symbol, "Click to edit this line"));
            let look = Look { click, ..Look::default() };
            look.speaker(panel, &line.actor, &line.scene).words(
                &line.text,
                font::body(),
                colours.text,
            )
        }
        RowKind::Choice(choice) if !choice.is_closed_by(playback.now()) => return None,
        RowKind::Choice(choice) => {
            let help = "Click to go back to this choice, and pick again";
            let click = Some((Request::Seek(row.rewind_point()), help));
            Look { click, lead: "Go back to: ", ..pick(panel, choice) }
        }
        RowKind::Journal { quest, text, ending } => {
            let quest = Symbol::file(FileKind::Quest, quest);
            let (glyph, word, colour) = ending
                .map_or((icons::BOOK_OPEN, "Journal", colours.code), |it| ending_mark(colours, it));
            let title = format!("{word}: {}", project.name_of(&quest));
            let entry = text.as_ref().map(|text| format!("\n{text}")).unwrap_or_default();
            Look {
                click: reveal(&quest, "Click to open the quest"),
                ..Look::with_icon(glyph, colour)
            }
            .words(&title, font::small(), colour)
            .words(&entry, font::body(), colours.muted)
        }
        RowKind::SceneStarted { scene } => {
            let scene = Symbol::file(FileKind::Scene, scene);
            Look { click: reveal(&scene, "Click to open the scene"), ..Look::default() }.words(
                &project.name_of(&scene).to_uppercase(),
                font::caption(),
                colours.muted,
            )
        }
        RowKind::SceneEnded { scene, reason, actor } => {
            let name = project.name_of(&Symbol::file(FileKind::Scene, scene));
            let (words, colour) = if *reason == Reason::Completed {
                (format!("“{name}” ends."), colours.muted)
            } else {
                let cause = Narrator(project).cause(*reason, actor.as_deref());
                (format!("“{name}” ends early: {cause}."), colours.warning)
            };
            Look::with_icon(icons::FLAG_CHECKERED, colour).words(&words, font::small(), colour)
        }
        RowKind::Error { message } => Look::with_icon(icons::X_CIRCLE, colours.error).words(
            &format!("Error: {message}"),
            font::small(),
            colours.error,
        ),
    })
}

fn pick(panel: &PanelContext<'_>, choice: &OfferedChoice) -> Look {
    let (colours, mut look) =
        (panel.colours, Look::with_icon(icons::ARROW_BEND_DOWN_RIGHT, panel.colours.accent));
    let Some(picked) = &choice.picked else {
        return look.words("Nothing was picked.", font::body(), colours.muted);
    };
    if let Some(speaker) = &picked.speaker {
        look = look.speaker(panel, speaker, &choice.scene);
    }
    let remark = if picked.timed_out { " (time was up)" } else { "" };
    look.words(&picked.text, font::body(), colours.accent).words(
        remark,
        font::body(),
        colours.muted,
    )
}
