//! Names the format of a file that is no sheet, so that the message can say what to do.

use super::LinesError;

const CONVERT: &str =
    "convert it to a CSV file or an .xlsx workbook with the columns `id` and `text`";

/// The refusal for a file whose first bytes show that it is neither text nor an `.xlsx` workbook.
pub(super) fn of_bytes(bytes: &[u8]) -> Option<LinesError> {
    let message = match bytes {
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "this is an old .xls workbook, or a workbook with a password; save it as .xlsx, with no password"
        }
        [0xde, 0x12, 0x04, 0x95, ..] | [0x95, 0x04, 0x12, 0xde, ..] => {
            return Some(refusal("a gettext MO file"));
        }
        [b'%', b'P', b'D', b'F', b'-', ..] => return Some(refusal("a PDF file")),
        [0x1f, 0x8b, ..] => "this is a gzip archive; unpack it first",
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            "this is UTF-32 text; save the file as UTF-8"
        }
        _ => return None,
    };
    Some(LinesError::File(message.to_owned()))
}

/// The refusal for a text that could not be read as a sheet, if its format is known.
pub(super) fn of_text(text: &str) -> Option<LinesError> {
    let lines = Vec::from_iter(text.lines().map(str::trim).filter(|it| !it.is_empty()).take(500));
    let has = |start: &str| lines.iter().any(|line| line.starts_with(start));
    let is_cue =
        |[number, times]: &[&str; 2]| number.parse::<u32>().is_ok() && times.contains("-->");
    let Some(first) = lines.first() else {
        return Some(LinesError::File("this file is empty".to_owned()));
    };
    let format = if first.contains('\0') {
        let message = "this is not plain text, or is UTF-16 with no byte order mark; save it as \
                       UTF-8, or name its encoding";
        return Some(LinesError::File(message.to_owned()));
    } else if has("msgid \"") && has("msgstr") {
        "a gettext PO file"
    } else if first.starts_with("WEBVTT") {
        "a WebVTT subtitle file"
    } else if lines.array_windows().any(is_cue) {
        "an SRT subtitle file"
    } else if first.starts_with('<') {
        if lines.iter().any(|it| it.contains("<xliff")) { "an XLIFF file" } else { "XML or HTML" }
    } else if first.starts_with(['{', '['])
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
    {
        "a JSON file"
    } else {
        return None;
    };
    Some(refusal(format))
}

/// The refusal for a zip archive that has these files and is no `.xlsx` workbook.
pub(super) fn of_archive(has: impl Fn(&str) -> bool) -> Option<LinesError> {
    let format = if has("xl/workbook.xml") {
        return None;
    } else if has("content.xml") {
        "an OpenDocument file, such as .ods"
    } else if has("xl/workbook.bin") {
        "an .xlsb workbook"
    } else if has("Index/Document.iwa") {
        "a Numbers document"
    } else if has("word/document.xml") {
        "a Word document"
    } else {
        "a zip archive with no workbook in it"
    };
    Some(LinesError::File(format!("this is {format}; save the sheet as .xlsx or as CSV")))
}

fn refusal(format: &str) -> LinesError {
    LinesError::File(format!("this is {format}, which cannot be imported; {CONVERT}"))
}
