//! egui never frees a layer, and would make one for the tooltip and the menu of every widget that
//! has had one. Here they take turns on a few.

use egui::{Context, Id};

#[derive(Clone, Copy, Debug, Hash)]
pub enum Layers {
    Tooltips,
    Menus,
    Suggestions,
}

#[derive(Clone, Copy)]
struct Loan {
    widget: Id,
    layer: Id,
}

impl Layers {
    /// More than are wanted at once, so that what opens is never taken for what has just closed.
    fn count(self) -> usize {
        match self {
            Self::Tooltips => 8,
            Self::Menus | Self::Suggestions => 2,
        }
    }

    /// The layer that a widget has, or else the one that has been idle longest.
    pub fn lend(self, ctx: &Context, widget: Id) -> Id {
        self.loans(ctx, |loans| {
            let own = loans.iter().position(|loan| loan.widget == widget);
            let layer = match own.or((loans.len() == self.count()).then_some(0)) {
                Some(position) => loans.remove(position).layer,
                None => Id::new((self, loans.len())),
            };
            loans.push(Loan { widget, layer });
            layer
        })
    }

    pub fn lent_to(self, ctx: &Context, widget: Id) -> Option<Id> {
        self.loans(ctx, |loans| Some(loans.iter().find(|loan| loan.widget == widget)?.layer))
    }

    /// The latest comes last.
    fn loans<R>(self, ctx: &Context, with: impl FnOnce(&mut Vec<Loan>) -> R) -> R {
        ctx.data_mut(|data| with(data.get_temp_mut_or_default(Id::new(self))))
    }
}
