//! Turns a text of one of Yarn Spinner's sheets into a translation.

use greenroom_model::text;

/// What Yarn Spinner puts before each line's id.
pub(super) const ID_PREFIX: &str = "line:";
/// What Yarn Spinner puts before a translation whose line has changed.
pub(super) const OUTDATED: &str = "(NEEDS UPDATE)";

/// Yarn numbers a line's variables, as in `{0}`. This gives each the name that it has in `source`.
pub(super) fn convert(text: &str, source: &str) -> Result<String, String> {
    if let Some(markup) =
        ["[plural ", "[select ", "[ordinal "].iter().find(|it| text.contains(**it))
    {
        return Err(format!(
            "it has Yarn's markup {markup}…]; write that as {{gold, plural, one {{# coin}} other {{# coins}}}}"
        ));
    }
    let mut variables = Vec::from_iter(text::variable_uses(source));
    variables.sort_by_key(|(_, span)| *span);
    let (mut converted, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('{') {
        converted.extend([before, "{"]);
        rest = after;
        let Some((digits, _)) = after.split_once(|c: char| !c.is_ascii_digit()) else { continue };
        if let Ok(number) = digits.parse::<usize>()
            && after[digits.len()..].starts_with('}')
        {
            let missing = || format!("the line has no variable for {{{number}}}");
            converted.push_str(variables.get(number).ok_or_else(missing)?.0);
            rest = &after[digits.len()..];
        }
    }
    Ok((converted + rest).replace("\\:", ":"))
}
