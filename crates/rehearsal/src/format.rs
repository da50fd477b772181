//! Numbers and values as messages show them. No stand-in value of the simulation gets past these.

use greenroom_director::PortableValue;
use greenroom_director::stage::FAR;
use greenroom_model::units::Ticks;
use greenroom_model::{Project, Symbol};

/// A number with at most one decimal.
pub(crate) fn rounded(number: f64) -> PortableValue {
    PortableValue::Number((number * 10.0).round() / 10.0)
}

/// A number with as few decimals as keep it on the same side of each of `limits`. A distance of
/// 1.04 must not read as 1 beside the condition `<= 1`.
pub(crate) fn rounded_apart_from(number: f64, limits: &[f64]) -> PortableValue {
    let keeps_its_side = |shown: &f64| {
        limits.iter().all(|limit| shown.partial_cmp(limit) == number.partial_cmp(limit))
    };
    let mut candidates = [10.0, 100.0].into_iter().map(|scale| (number * scale).round() / scale);
    PortableValue::Number(candidates.find(keeps_its_side).unwrap_or(number))
}

pub(crate) fn seconds(ticks: Ticks) -> String {
    format!("{} s", PortableValue::Number(ticks.seconds().0))
}

/// A length that lies on one map.
pub(crate) fn metres(length: f64) -> String {
    format!("{} m", rounded(length))
}

/// `12 m away`, or `on another map`.
pub(crate) fn away(distance: f64) -> String {
    if distance < FAR { format!("{} away", metres(distance)) } else { "on another map".to_owned() }
}

/// A value that was printed, signalled or kept in a variable, and may be the result of `distance`.
pub(crate) fn value(value: &PortableValue) -> String {
    if *value == PortableValue::Number(FAR) {
        "too far to measure".to_owned()
    } else {
        value.to_string()
    }
}

/// Words such as `Ann, Bob and Cat`.
pub(crate) fn listed(symbols: &[Symbol], project: &Project) -> String {
    let names = Vec::from_iter(symbols.iter().map(|own| project.name_of(own)));
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        Some(_) | None => names.concat(),
    }
}

pub(crate) fn capitalised(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
