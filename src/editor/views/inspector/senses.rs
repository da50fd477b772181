//! The selected actor's detection of the player: each term of the score, and the score over time.

use egui::{Align, Align2, Frame, Layout, Panel, Rect, RichText, Sense, Ui, pos2, vec2};
use egui_plot::{HLine, Line, LineStyle, Plot, PlotPoint, Text};
use greenroom_director::handles::ActorIx;
use greenroom_model::definitions::DetectionSettings;
use greenroom_model::ids::display_name;
use greenroom_model::language::AlertLevel;
use greenroom_world::{Body, Terms, Undetectable};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::Playback;
use crate::editor::state::score_history::WINDOW;
use crate::editor::theme::{Colours, font, size};

const PLOT_HEIGHT: f32 = 110.0;
const BAR: f32 = 18.0;
/// The score that fills half the width.
const WIDEST_TERM: f64 = 60.0;

/// Formats a score with a true minus sign, and at most one decimal.
pub fn signed(score: f64) -> String {
    let rounded = (score * 10.0).round() / 10.0;
    let sign = if rounded < 0.0 {
        "−"
    } else if rounded > 0.0 {
        "+"
    } else {
        ""
    };
    format!("{sign}{}", rounded.abs())
}

/// Fills the bottom of the Inspector while an actor other than the player is selected in play.
pub fn show(ui: &mut Ui, panel: &PanelContext<'_>) {
    let Some((playback, observer)) = panel
        .playback
        .and_then(|playback| Some((playback, playback.selected_actor(panel.selection)?)))
    else {
        return;
    };
    let world = playback.run().simulation().world();
    let Some(((player, _), body)) =
        world.player().filter(|(player, _)| *player != observer).zip(world.body(observer))
    else {
        return;
    };
    let frame = Frame::NONE.fill(panel.colours.panel).inner_margin(size::PADDING);
    Panel::bottom("senses").resizable(false).frame(frame).show(ui, |ui| {
        let (score, awareness) = (world.score(observer, player), body.awareness(player));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let state = format!("{}, {}", awareness.word(), signed(score.total));
                ui.label(
                    RichText::new(state)
                        .font(font::strong())
                        .color(panel.colours.of_awareness(awareness)),
                );
                let title = format!(
                    "{} → Player",
                    panel.actor_name(playback.run().program().names.actors.id(observer))
                );
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(RichText::new(title).font(font::strong())).truncate())
                });
            });
        });
        ui.add(
            egui::Label::new(
                RichText::new(state(body, score.terms, score.line_of_sight)).small().weak(),
            )
            .truncate(),
        );
        terms(ui, panel.colours, score.terms.ok());
        plot(ui, panel.colours, playback, observer, &world.settings().detection);
    });
}

fn state(body: &Body, terms: Result<Terms, Undetectable>, line_of_sight: bool) -> String {
    let sight = match terms {
        _ if body.is_shrunk() => "Shrunk: too far away to run its AI",
        Ok(_) if line_of_sight => "In its line of sight",
        Ok(_) => "Not in its line of sight",
        Err(Undetectable::OutOfRange) => "Out of its range",
        Err(Undetectable::Invisible) => "The player is invisible, or a cutscene is playing",
        Err(Undetectable::Absent) => "One of the two is dead or absent",
    };
    match body.alertness.level {
        AlertLevel::Free => sight.to_owned(),
        level => format!(
            "{sight} · {}{}",
            display_name(level.word()),
            if body.alertness.searching { ", searching" } else { "" }
        ),
    }
}

/// The four usual terms always have a row, so that the panel does not jump.
fn terms(ui: &mut Ui, colours: &Colours, terms: Option<Terms>) {
    let term = |part: fn(&Terms) -> f64| terms.as_ref().map(part);
    let usual = [
        ("Base", term(|t| t.base)),
        ("Sight", term(|t| t.sight)),
        ("Sound", term(|t| t.sound)),
        ("Skill", term(|t| t.skill)),
    ];
    let rare = [("Sleep", term(|t| t.sleep)), ("Combat", term(|t| t.combat))];
    ui.spacing_mut().item_spacing.y = 0.0;
    for (name, value) in usual
        .into_iter()
        .chain(rare.into_iter().filter(|(_, value)| value.is_some_and(|value| value != 0.0)))
    {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), BAR), Sense::hover());
        let text = value.map_or("–".to_owned(), signed);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("{name} {text}"))
        });
        let (painter, value) = (ui.painter(), value.unwrap_or_default());
        let reach =
            (rect.width() / 2.0 - 2.0 * size::ROW) * (value / WIDEST_TERM).clamp(-1.0, 1.0) as f32;
        let bar = Rect::from_two_pos(
            pos2(rect.center().x, rect.top() + 3.0),
            pos2(rect.center().x + reach, rect.bottom() - 3.0),
        );
        painter.rect_filled(bar, 2.0, if value > 0.0 { colours.error } else { colours.accent });
        painter.vline(rect.center().x, rect.y_range(), (1.0, colours.faint));
        painter.text(rect.left_center(), Align2::LEFT_CENTER, name, font::small(), colours.muted);
        painter.text(rect.right_center(), Align2::RIGHT_CENTER, text, font::small(), colours.text);
    }
    ui.add_space(size::GAP);
}

fn plot(
    ui: &mut Ui,
    colours: &Colours,
    playback: &Playback,
    observer: ActorIx,
    settings: &DetectionSettings,
) {
    let (low, high) = (
        settings.noticed_min.min(settings.unseen_min) - 25.0,
        settings.noticed_min.max(settings.unseen_min) + 25.0,
    );
    let points: Vec<_> = playback
        .score_history
        .of(observer, playback.now())
        .map(|(at, score)| [at.seconds().0, score.max(low)])
        .collect();
    let now = playback.now().seconds().0;
    let start = points.first().map_or(now, |first| first[0]).min(now - WINDOW.seconds().0 / 6.0);
    let plot = Plot::new("score")
        .height(PLOT_HEIGHT)
        .show_axes(false)
        .show_grid(false)
        .set_margin_fraction(vec2(0.0, 0.05));
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_crosshair(false);
    let shown = plot
        .include_x(start)
        .include_x(now)
        .include_y(low)
        .include_y(high)
        .show_x(false)
        .show_y(false)
        .show(ui, |plot| {
            for (name, level, colour) in [
                ("seen", settings.unseen_min, colours.error),
                ("noticed", settings.noticed_min, colours.warning),
            ] {
                plot.hline(
                    HLine::new(name, level)
                        .color(colour)
                        .style(LineStyle::dashed_dense())
                        .allow_hover(false),
                );
                let label = RichText::new(format!(" {name}")).font(font::small());
                plot.text(
                    Text::new(name, PlotPoint::new(start, level), label)
                        .color(colour)
                        .anchor(Align2::LEFT_BOTTOM)
                        .allow_hover(false),
                );
            }
            plot.line(Line::new("score", points).color(colours.text).width(1.5).allow_hover(false));
        });
    crate::editor::widgets::name(&shown.response, || {
        "The detection score over the last minute".to_owned()
    });
}
