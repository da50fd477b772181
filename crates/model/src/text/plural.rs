//! The plural forms of each language, from the Unicode CLDR.
//!
//! The rules come from `intl_pluralrules`, which Project Fluent uses. ICU4X would add 22 packages
//! to the smallest runtime, and this crate adds five.

use std::collections::BTreeSet;
use std::fmt;

use intl_pluralrules::{PluralCategory, PluralRuleType};
use unic_langid::LanguageIdentifier;

use super::{Branch, Selection, SelectionKind, language_fallbacks};

/// Every form that whole numbers take in any language turns up among the numbers up to this one.
const HIGHEST_SAMPLE: u32 = 200;

/// The rules that give the plural form of a number in one language.
#[derive(Clone)]
pub struct PluralRules(intl_pluralrules::PluralRules);

impl PluralRules {
    /// The names of all the forms that any language has.
    pub const FORMS: [&str; 6] = ["zero", "one", "two", "few", "many", Branch::OTHER];

    /// The rules for a code such as `pl` or `pt-BR`, if the language is known.
    pub fn of(code: &str, kind: SelectionKind) -> Option<Self> {
        let whole: LanguageIdentifier = language_fallbacks(code).find_map(|it| it.parse().ok())?;
        let exactly = |region| {
            let language = LanguageIdentifier::from_parts(whole.language, None, region, &[]);
            let rules = match kind {
                SelectionKind::Ordinal => PluralRuleType::ORDINAL,
                SelectionKind::Plural | SelectionKind::Select => PluralRuleType::CARDINAL,
            };
            intl_pluralrules::PluralRules::create(language, rules).ok().map(Self)
        };
        exactly(whole.region).or_else(|| exactly(None))
    }

    /// The rules for a code, or those of English if the language is not known.
    pub fn of_or_english(code: &str, kind: SelectionKind) -> Self {
        Self::of(code, kind).or_else(|| Self::of("en", kind)).expect("the CLDR has English")
    }

    /// The form for a number as it is shown, such as `1` or `1.5`.
    pub fn form(&self, number: &str) -> &'static str {
        match self.0.select(number) {
            Ok(PluralCategory::ZERO) => "zero",
            Ok(PluralCategory::ONE) => "one",
            Ok(PluralCategory::TWO) => "two",
            Ok(PluralCategory::FEW) => "few",
            Ok(PluralCategory::MANY) => "many",
            Ok(PluralCategory::OTHER) | Err(_) => Branch::OTHER,
        }
    }

    /// The forms that some whole number needs and that a plural lacks, each with such a number.
    pub fn missing_forms(&self, plural: &Selection<'_>) -> Vec<(&'static str, u32)> {
        let mut covered = BTreeSet::from_iter(plural.branches.iter().map(|branch| branch.key));
        let exact = Vec::from_iter(covered.iter().filter_map(|key| Branch::exact_number(key)));
        let numbers = (1..=HIGHEST_SAMPLE).chain([0]).filter(|it| !exact.contains(&f64::from(*it)));
        let forms = numbers.map(|number| (self.form(&number.to_string()), number));
        forms.filter(|(form, _)| covered.insert(form)).collect()
    }
}

impl fmt::Debug for PluralRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PluralRules({})", self.0.get_locale())
    }
}
