//! Lets the user choose the encoding of a translator's sheet.

use egui::{ComboBox, Ui};
use greenroom_exchange::lines::SheetEncoding;

/// Shows the list, and returns whether the choice has changed. `None` leaves it to a guess.
pub(super) fn show(ui: &mut Ui, chosen: &mut Option<SheetEncoding>) -> bool {
    let name = |own: Option<SheetEncoding>| own.map_or("Automatic".into(), |it| it.to_string());
    let before = *chosen;
    ui.horizontal(|ui| {
        let label = ui.label("Encoding");
        let list = ComboBox::from_id_salt("encoding").selected_text(name(before));
        let list = list.show_ui(ui, |ui| {
            for encoding in [None].into_iter().chain(SheetEncoding::common().map(Some)) {
                ui.selectable_value(chosen, encoding, name(encoding));
            }
        });
        list.response.labelled_by(label.id);
    });
    *chosen != before
}
