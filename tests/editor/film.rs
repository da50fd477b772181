//! A cutscene at the inn, and the ways to point at its timeline.

use egui::{Modifiers, Pos2};
use greenroom_model::definitions::Cutscene;
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn;

pub const TOAST: &str = "cutscenes/toast.ron";
pub const TOAST_TEXT: &str = r#"Cutscene(
    name: "Toast",
    duration_ticks: 200,
    cast: [
        Role(id: "host", actor: "ada"),
        Role(id: "guest", actor: "ben"),
    ],
    places: [
        Place(id: "seat", marker: "inn.table"),
    ],
    staging: [
        Walk(id: "cross", at_ticks: 20, duration_ticks: 40, role: "guest", place: "seat"),
        Face(id: "turn", at_ticks: 80, role: "guest", toward: "host"),
    ],
    timeline: [
        Fade(id: "dawn", at_ticks: 0, duration_ticks: 20, from_permille: 1000, to_permille: 0),
        // Slowly.
        Camera(id: "there", at_ticks: 0, duration_ticks: 80, from: "inn.table", to: "inn.hearth"),
        Camera(id: "back", at_ticks: 100, duration_ticks: 60, from: "inn.hearth", to: "inn.table"),
        Subtitle(id: "cheers", at_ticks: 120, duration_ticks: 40, text: "Cheers!", role: "host"),
    ],
)
"#;
pub const THERE: &str = "Table → Hearth";
pub const BACK: &str = "Hearth → Table";
pub const CHEERS: &str = "Host: Cheers!";
pub const WALK: &str = "Walk to Seat";

pub fn open() -> (Designer, TempDir) {
    open_with(&[])
}

/// With more files, or with other texts in place of the usual ones.
pub fn open_with(files: &[(&str, &str)]) -> (Designer, TempDir) {
    let folder = inn::folder();
    for (path, text) in [(TOAST, TOAST_TEXT)].iter().chain(files) {
        inn::write(folder.path(), path, text);
    }
    let mut designer = Designer::opening(&folder.path().join(TOAST));
    designer.wait_until(|designer| designer.sees("Picture"));
    designer.settle();
    (designer, folder)
}

fn steps(designer: &Designer) -> (u32, Vec<String>) {
    let file = designer.project().files_of(greenroom_model::FileKind::Cutscene).next();
    let cutscene = file.and_then(|file| file.definition::<Cutscene>()).expect("it decodes");
    let staging = cutscene.staging.iter().map(|own| (own.id(), own.at_ticks(), own.duration()));
    let timeline = (cutscene.timeline.iter())
        .map(|own| (own.id(), own.at_ticks(), Some(*own.duration_ticks())));
    let steps = staging.chain(timeline).map(|(id, at, length)| match length {
        Some(length) => format!("{id} {}..{}", at.0, at.0 + length.0),
        None => format!("{id} {}", at.0),
    });
    (cutscene.duration_ticks.0, steps.collect())
}

/// The cutscene in brief: `200: cross 20..60, turn 80`.
pub fn outline(designer: &Designer) -> String {
    let (duration, steps) = steps(designer);
    format!("{duration}: {}", steps.join(", "))
}

/// Checks that a gesture was one step of this name, and which clips it has added or retimed.
#[track_caller]
pub fn check_step(designer: &mut Designer, step: &str, changed: &str) {
    let (duration, after) = steps(designer);
    designer.check_undo(step, TOAST, TOAST_TEXT);
    let (old_duration, before) = steps(designer);
    let lasts = (duration != old_duration).then(|| format!("lasts {duration}"));
    let new = lasts.into_iter().chain(after.into_iter().filter(|step| !before.contains(step)));
    assert_eq!(new.collect::<Vec<_>>().join(", "), changed);
}

/// The point at a tick, at the height of a widget. The whole of a ten-second cutscene is in sight.
#[track_caller]
pub fn at(designer: &Designer, tick: f32, label: &str) -> Pos2 {
    let ruler = designer.rect("Ruler");
    Pos2::new(ruler.left() + (tick + 3.0) / 215.0 * ruler.width(), designer.rect(label).center().y)
}

#[track_caller]
pub fn drag_by(designer: &mut Designer, label: &str, ticks: f32) {
    let (from, way) =
        (designer.rect(label).center(), at(designer, ticks, label) - at(designer, 0.0, label));
    designer.drag(from, from + way);
}

pub fn select(designer: &mut Designer, clips: &[&str]) {
    designer.click(clips[0]);
    designer.holding(Modifiers::COMMAND, |designer| {
        clips[1..].iter().for_each(|clip| designer.click(clip))
    });
}

pub fn seek(designer: &mut Designer, tick: f32) {
    designer.click_at(at(designer, tick, "Ruler"));
}
