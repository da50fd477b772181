//! Tooltips, on the [`Layers`] that they share.

use egui::{Label, Response, Tooltip, Ui, WidgetText};

use super::Layers;

/// Clear of the pointer's arrow.
const POINTER_GAP: f32 = 12.0;

pub trait Tip: Sized {
    fn tip_ui(self, contents: impl FnOnce(&mut Ui)) -> Self;

    /// For a widget whose words depend on where it is pointed at.
    fn tip_at_pointer(self, text: impl Into<WidgetText>) -> Self;

    /// Says why a widget is greyed out.
    fn tip_if_disabled(self, text: impl Into<WidgetText>) -> Self;

    fn tip(self, text: impl Into<WidgetText>) -> Self {
        self.tip_ui(words(text))
    }
}

impl Tip for Response {
    fn tip_ui(self, contents: impl FnOnce(&mut Ui)) -> Self {
        if self.hovered() {
            Tooltip::for_enabled(&stand_in(&self)).show(contents);
        }
        self
    }

    fn tip_at_pointer(self, text: impl Into<WidgetText>) -> Self {
        if self.hovered() {
            Tooltip::for_enabled(&stand_in(&self)).at_pointer().gap(POINTER_GAP).show(words(text));
        }
        self
    }

    fn tip_if_disabled(self, text: impl Into<WidgetText>) -> Self {
        if !self.enabled() && self.contains_pointer() {
            Tooltip::for_disabled(&stand_in(&self)).show(words(text));
        }
        self
    }
}

/// A label on one line. If it has to be cut, its tooltip has all of it.
pub fn cut_label(ui: &mut Ui, label: Label) -> Response {
    let text = label.text().to_owned();
    let response = ui.add(label.truncate().show_tooltip_when_elided(false));
    let is_cut =
        response.intrinsic_size().is_some_and(|whole| whole.x > response.rect.width() + 1.0);
    if is_cut { response.tip(text) } else { response }
}

/// egui names a tooltip's layer after its widget.
fn stand_in(response: &Response) -> Response {
    let mut stand_in = response.clone();
    stand_in.id = Layers::Tooltips.lend(&response.ctx, response.id);
    stand_in
}

fn words(text: impl Into<WidgetText>) -> impl FnOnce(&mut Ui) {
    |ui| {
        // Or words that change would be wrapped to the width of the earlier ones.
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.label(text);
    }
}
