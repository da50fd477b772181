//! Keeps what Skyrim has no place for when a scene is imported again: where each phase leads, and
//! the recording and the review of each line.

use greenroom_model::definitions::{Line, Next, Phase};
use greenroom_model::document::{Document, Path, Value};
use greenroom_model::schema::ID;

use crate::kept_fields::visit;

pub const KEPT: [&str; 4] = [Phase::NEXT, Line::AUDIO, Line::STATUS, Line::COMMENTS];

/// Copies the kept fields of the old scene's items to the new scene's. Returns the ids of the
/// phases that lose their `next`, because it leads to a phase that is gone.
pub fn copy(old: &Document, new: &mut Value) -> Vec<String> {
    let imported = Document::of(new);
    let leads_nowhere = |value: &Value| {
        let target = value.items().first().and_then(Value::as_text);
        let phase = target.and_then(|target| target.rsplit('.').next());
        value.name() == Next::GOTO_FORM.name
            && phase.is_none_or(|phase| imported.find(&Path::item(phase)).is_none())
    };
    let mut lost = Vec::new();
    visit(new, &mut |name, fields| {
        let id = fields.iter().find(|(field, _)| field == ID).and_then(|(_, id)| id.as_text());
        let Some(id) = id.map(str::to_owned) else { return };
        let Some(item) = old.find(&Path::item(&id)).filter(|item| item.name() == name) else {
            return;
        };
        for field in KEPT {
            match item.field(field).map(|node| node.value()) {
                Some(value) if leads_nowhere(&value) => lost.push(id.clone()),
                Some(value) => fields.push((field.to_owned(), value)),
                None => {}
            }
        }
    });
    lost
}
