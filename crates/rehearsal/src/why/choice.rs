//! Which options of an open choice the player can pick, and why not the others.

use greenroom_model::Address;
use greenroom_model::definitions::{Choice, ChoiceOption};

use super::scene::ExplainedScene;
use super::{Explainer, Explanation};

impl Explainer<'_> {
    /// One sentence for each option, hidden ones included. There are none unless the choice is open.
    pub(super) fn options(
        self,
        subject: ExplainedScene<'_>,
        choice: Choice<'_>,
    ) -> Vec<Explanation> {
        let report = subject.report;
        let Some(offer) = report.offer().filter(|offer| *offer.action == *choice.id.as_str())
        else {
            return Vec::new();
        };
        let explain = |option: &ChoiceOption| {
            let id = option.id.as_str();
            let (link, shown) =
                (Address::item(subject.file, id), offer.options.iter().find(|it| *it.id == *id));
            let state = match shown {
                Some(shown) if shown.available => "available",
                Some(_) => "greyed out",
                None => "hidden",
            };
            let is_default = choice.seconds.and(choice.default_option()) == Some(option);
            let remark = if is_default { ", and the default when time is up" } else { "" };
            let used_up = (option.once && report.times_chosen(id) > 0).then(|| {
                Explanation::new("The option has been picked, and can be picked only once")
                    .link(Some(link.field(ChoiceOption::ONCE)))
            });
            let when =
                report.option_when(id).filter(|it| used_up.is_none() || !it.reading.is_true());
            let text = shown.map_or(option.text.as_str(), |shown| &shown.text);
            Explanation::new(format!("Option “{text}”"))
                .detail(format!("{state}{remark}"))
                .because(used_up)
                .because(when.map(|test| self.test(&test, link.field(ChoiceOption::WHEN))))
                .link(Some(link))
        };
        choice.options.iter().map(explain).collect()
    }
}
