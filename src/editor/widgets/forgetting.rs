//! egui keeps the state of every widget that it has ever shown. That of widgets which come and go
//! with the project's items is dropped once many others have been shown since.

use std::collections::{HashMap, HashSet};

use egui::collapsing_header::CollapsingState;
use egui::text_edit::TextEditState;
use egui::util::id_type_map::RawKey;
use egui::{AsIdSalt, CollapsingResponse, Context, Id, Panel, PanelState, Ui, scroll_area};

/// Far more than are in sight at once.
const KEPT: usize = 500;

type Forget = fn(&Context, Id);

#[derive(Clone, Default)]
struct Shown {
    lately: HashMap<Id, Forget>,
    before: HashMap<Id, Forget>,
}

/// Says that a widget is in sight, and has a state of this type.
pub fn keep_for_a_while<State: 'static>(ctx: &Context, id: Id) {
    keep(ctx, id, |ctx, id| ctx.data_mut(|data| data.remove::<State>(id)));
}

/// The same for a fold, whose state's type egui does not name.
pub fn keep_fold_for_a_while<R>(fold: &CollapsingResponse<R>) {
    keep(&fold.header_response.ctx, fold.header_response.id, |ctx, id| {
        CollapsingState::load_with_default_open(ctx, id, false).remove(ctx);
    });
}

/// All the room that is left, scrolled as it was when it last showed the same subject.
pub fn scrolled_for<R>(
    ui: &mut Ui,
    subject: impl AsIdSalt,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let shown = super::rest_of_the_room().id_salt(subject).show(ui, contents);
    keep_for_a_while::<scroll_area::State>(ui.ctx(), shown.id);
    shown.inner
}

/// A panel at the bottom, of which each file has its own.
pub fn footer(ui: &Ui, id: Id) -> Panel {
    keep_for_a_while::<PanelState>(ui.ctx(), id);
    Panel::bottom(id)
}

/// A library's widget that hides the ids and types of its state. That is taken to be whatever egui
/// gains while the widget is first shown.
pub struct Newcomer {
    id: Id,
    others: HashSet<RawKey>,
}

impl Newcomer {
    /// Says that such a widget is about to be shown. `None` if its state is known already.
    pub fn keep_for_a_while(ctx: &Context, id: Id) -> Option<Self> {
        keep(ctx, id, |ctx, id| {
            ctx.data_mut(|data| {
                for key in data.remove_temp::<Vec<RawKey>>(id).unwrap_or_default() {
                    data.remove_temp_raw(key);
                }
            });
        });
        ctx.data(|data| {
            let is_new = data.get_temp_raw(RawKey::new::<Vec<RawKey>>(id)).is_none();
            is_new.then(|| Self { id, others: data.temp_keys().collect() })
        })
    }

    pub fn has_been_shown(self, ctx: &Context) {
        ctx.data_mut(|data| {
            let own = Vec::from_iter(data.temp_keys().filter(|key| !self.others.contains(key)));
            data.insert_temp(self.id, own);
        });
    }
}

fn keep(ctx: &Context, id: Id, forget: Forget) {
    shown(ctx, |shown| {
        shown.before.remove(&id);
        shown.lately.insert(id, forget);
    });
}

fn shown<R>(ctx: &Context, with: impl FnOnce(&mut Shown) -> R) -> R {
    ctx.data_mut(|data| with(data.get_temp_mut_or_default(Id::NULL)))
}

/// Comes last in a frame, when all that is in sight has been kept.
pub fn forget_old_widgets(ctx: &Context) {
    let old = shown(ctx, |Shown { lately, before }| {
        (lately.len() > KEPT).then(|| std::mem::replace(before, std::mem::take(lately)))
    });
    if let Some(old) = old {
        old.into_iter().for_each(|(id, forget)| forget(ctx, id));
        // They can only be dropped together. One that is under way jumps to its end.
        ctx.clear_animations();
    }
    forget_old_fields(ctx);
}

/// A cursor and its undo steps matter only to a field that is being typed in.
fn forget_old_fields(ctx: &Context) {
    const FRAMES_BETWEEN_LOOKS: u64 = 100;
    if ctx.cumulative_pass_nr().is_multiple_of(FRAMES_BETWEEN_LOOKS)
        && !ctx.text_edit_focused()
        && ctx.data(|data| data.count::<TextEditState>()) > KEPT
    {
        ctx.data_mut(|data| data.remove_by_type::<TextEditState>());
    }
}

#[cfg(test)]
mod tests {
    use egui::{CollapsingHeader, RawInput};

    use super::*;

    /// Says whether it is open.
    fn fold(ui: &mut Ui, subject: usize, opens: bool) -> bool {
        let shown = CollapsingHeader::new(subject.to_string()).default_open(opens).show(ui, |_| {});
        keep_fold_for_a_while(&shown);
        shown.fully_open()
    }

    #[test]
    fn what_is_long_gone_is_forgotten_and_what_stays_in_sight_is_not() {
        let ctx = Context::default();
        for subject in 1..4 * KEPT {
            let mut output = ctx.run_ui(RawInput::default(), |ui| {
                assert!(fold(ui, 0, subject == 1), "the first fold has closed at {subject}");
                scrolled_for(ui, subject, |ui| _ = fold(ui, subject, false));
                forget_old_widgets(ui.ctx());
            });
            output.textures_delta.clear();
            assert!(ctx.data(|data| data.len()) < 2 * KEPT + 20, "at {subject}");
        }
    }

    #[test]
    fn a_newcomer_takes_its_own_state_with_it_and_no_other() {
        let (ctx, bystander) = (Context::default(), Id::new("bystander"));
        ctx.data_mut(|data| data.insert_temp(bystander, 0_usize));
        let state = |subject| ctx.data(|data| data.get_temp::<usize>(Id::new((subject, "hidden"))));
        for subject in 1..4 * KEPT {
            for subject in [0, subject] {
                let newcomer = Newcomer::keep_for_a_while(&ctx, Id::new(subject));
                let hidden = Id::new((subject, "hidden"));
                ctx.data_mut(|data| *data.get_temp_mut_or_default::<usize>(hidden) += 1);
                newcomer.into_iter().for_each(|newcomer| newcomer.has_been_shown(&ctx));
            }
            forget_old_widgets(&ctx);
        }
        assert_eq!([0, 1, 4 * KEPT - 1].map(state), [Some(4 * KEPT - 1), None, Some(1)]);
        assert_eq!(ctx.data(|data| data.get_temp(bystander)), Some(0_usize));
    }
}
