//! Suggests the nearest name for a misspelt one.

/// The end of a message about an unknown name: the nearest candidate, or nothing if none is near.
pub fn did_you_mean<T: AsRef<str>>(
    written: &str,
    candidates: impl IntoIterator<Item = T>,
) -> String {
    let written = written.to_lowercase();
    let limit = (written.chars().count() / 3).clamp(1, 4);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        // `gate` is near `tollgate.gate`, though a little further than its own spelling.
        let item = candidate.rsplit('.').next().unwrap_or_default();
        let near = |other: &str| {
            let edits = (other.len().abs_diff(written.len()) <= limit)
                .then(|| edits_between(&written, other));
            edits.filter(|edits| *edits <= limit)
        };
        near(&candidate).map(|edits| 2 * edits).or_else(|| near(item).map(|edits| 2 * edits + 1))
    };
    let ranked = candidates.into_iter().filter_map(|candidate| {
        Some((distance(candidate.as_ref())?, candidate.as_ref().to_owned()))
    });
    ranked.min().map(|(_, nearest)| format!("; did you mean `{nearest}`?")).unwrap_or_default()
}

/// Ids often begin or end alike, and that part need not be compared letter by letter.
fn edits_between(one: &str, other: &str) -> usize {
    let (mut one, mut other) = (one.chars(), other.chars());
    while one.clone().next().is_some_and(|first| other.as_str().starts_with(first)) {
        _ = (one.next(), other.next());
    }
    while one.clone().next_back().is_some_and(|last| other.as_str().ends_with(last)) {
        _ = (one.next_back(), other.next_back());
    }
    strsim::osa_distance(one.as_str(), other.as_str())
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn one_of<T: AsRef<str>>(choices: impl IntoIterator<Item = T>) -> String {
    let mut choices: Vec<String> =
        choices.into_iter().map(|choice| choice.as_ref().into()).collect();
    match choices.pop() {
        Some(last) if !choices.is_empty() => format!("{} or {last}", choices.join(", ")),
        last => last.unwrap_or_default(),
    }
}
