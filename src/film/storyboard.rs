//! A cutscene as one HTML page: a picture for each camera move and each shot, beside its lines.

use std::collections::HashSet;
use std::fmt::{self, Write};
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use greenroom_director::cutscene::{Frame, Subtitle};
use greenroom_exchange::screenplay::Escaped;
use greenroom_model::definitions::{Cutscene, Map, SceneStep, VisualStep};
use greenroom_model::ids::RoleId;
use greenroom_model::units::Ticks;
use greenroom_model::{Kind, Symbol};
use greenroom_rehearsal::Progress;

use super::{FilmError, Reel, heading};

/// How many moments of a panel are tried, to find one that is not faded.
const TRIES: u32 = 9;

/// A camera move or a shot.
struct Panel {
    /// A camera move has no title of its own, and is described by its picture.
    title: Option<String>,
    /// The words that name the markers of a camera move.
    route: String,
    span: Range<Ticks>,
    is_shot: bool,
    /// The stretches of time in which the panel is on screen.
    on_screen: Vec<Range<Ticks>>,
    /// The subtitles that show in those stretches. The flag marks one that began earlier.
    lines: Vec<(Subtitle, bool)>,
}

impl Panel {
    fn new(title: Option<String>, start: Ticks, length: Ticks, is_shot: bool) -> Self {
        Self {
            title,
            route: String::new(),
            span: start..start + length,
            is_shot,
            on_screen: Vec::new(),
            lines: Vec::new(),
        }
    }
}

pub fn make(reel: &mut Reel, progress: Progress<'_>) -> Result<String, FilmError> {
    let cutscene = reel.project.definition::<Cutscene>(reel.sampler.instance().id());
    let panels = cutscene.map(|cutscene| panels(reel, cutscene)).unwrap_or_default();
    let (name, seconds) = (Escaped(&reel.name), reel.duration().seconds().0);
    let mut page = format!(
        "<!DOCTYPE html>\n<html>\n<meta charset=utf-8>\n<meta name=viewport content=\"width=device-width\">\n\
         <title>{name}</title>\n<style>\n{}</style>\n<h1>{name}</h1>\n<p class=aside>Storyboard · {seconds} seconds</p>\n",
        include_str!("storyboard.css"),
    );
    for (index, panel) in panels.iter().enumerate() {
        progress(index as f32 / panels.len() as f32).ok_or(FilmError::Cancelled)?;
        let frame = reel.frame(best_moment(reel, panel));
        let mut scene = reel.scene(&frame);
        // The words are beside the picture, and a black picture would say nothing.
        (scene.subtitles, scene.fade) = (Vec::new(), 0.0);
        let png = reel.draw(&scene).to_png().map_err(FilmError::encoding)?;
        write_panel(&mut page, reel, (index + 1, panel), &png, &frame)
            .map_err(FilmError::encoding)?;
    }
    Ok(page + "</html>\n")
}

fn write_panel(
    page: &mut String,
    reel: &Reel,
    (number, panel): (usize, &Panel),
    png: &[u8],
    frame: &Frame,
) -> fmt::Result {
    let title = panel.title.clone().unwrap_or_else(|| heading::of_move(reel, frame, &panel.span));
    let (title, route) = (Escaped(&title), Escaped(&panel.route));
    let (Range { start, end }, lens) = (&panel.span, frame.camera.view.lens());
    writeln!(
        page,
        "<section>\n<img alt=\"{title}\" src=\"data:image/png;base64,{}\">",
        BASE64_STANDARD.encode(png)
    )?;
    let hidden = if panel.on_screen.is_empty() { " · never on screen" } else { "" };
    writeln!(
        page,
        "<div>\n<h2>{number}. {title}</h2>\n<p class=aside>{start} to {end} · {lens:.0} mm{route}{hidden}</p>"
    )?;
    let program = reel.sampler.instance().program();
    for (line, is_continued) in &panel.lines {
        page.push_str(if *is_continued { "<p class=continued>" } else { "<p>" });
        if let Some(actor) = line.actor {
            let speaker = program.speaker_name(&reel.project, program.names.actors.id(actor), None);
            write!(
                page,
                "<b>{}{}</b>",
                Escaped(&speaker),
                if *is_continued { " (continued)" } else { "" }
            )?;
        }
        writeln!(page, "{}</p>", Escaped(&line.text))?;
    }
    writeln!(page, "</div>\n</section>")
}

/// The panels in order of time, each with the lines that are said while it is on screen.
fn panels(reel: &Reel, cutscene: &Cutscene) -> Vec<Panel> {
    // The markers that the editor makes for keys have names that say nothing.
    let marker = |id: &str| {
        let (map, own) = id.split_once('.')?;
        let markers = &reel.project.definition::<Map>(map)?.markers;
        markers.iter().find(|marker| marker.id.as_str() == own && !marker.for_cutscene)?;
        Some(reel.project.name_of(&Symbol::new(Kind::Marker, id)))
    };
    let moves = cutscene.timeline.iter().filter_map(|step| {
        let VisualStep::Camera { from, to, at_ticks, duration_ticks, .. } = step else {
            return None;
        };
        let route = match (marker(from.as_str()), marker(to.as_str())) {
            (Some(start), _) if from == to => format!(" · at {start}"),
            (Some(start), Some(end)) => format!(" · from {start} to {end}"),
            (Some(start), None) => format!(" · from {start}"),
            (None, Some(end)) => format!(" · to {end}"),
            (None, None) => String::new(),
        };
        Some(Panel { route, ..Panel::new(None, *at_ticks, *duration_ticks, false) })
    });
    let mut panels = Vec::from_iter(moves);
    let has_moves = !panels.is_empty();
    if !has_moves {
        let title = "The camera follows the player".to_owned();
        panels.push(Panel::new(Some(title), Ticks::ZERO, reel.duration(), false));
    }
    panels.extend(cutscene.staging.iter().filter_map(|step| {
        let SceneStep::Shot { at_ticks, duration_ticks, role, other, framing, .. } = step else {
            return None;
        };
        let name = |role: &RoleId| {
            let member = cutscene.cast.iter().find(|member| member.id == *role)?;
            Some(reel.sampler.instance().program().speaker_name(
                &reel.project,
                member.actor.as_str(),
                None,
            ))
        };
        let title = heading::of_shot(*framing, &name(role)?, other.as_ref().and_then(name));
        Some(Panel::new(Some(title), *at_ticks, *duration_ticks, true))
    }));
    panels.sort_by_key(|panel| (panel.span.start, panel.is_shot));

    let spans = cutscene.timeline.iter().map(|step| (*step.at_ticks(), *step.duration_ticks()));
    let edges = spans.flat_map(|(start, length)| [start, start + length]);
    let edges = edges.chain(panels.iter().flat_map(|panel| [panel.span.start, panel.span.end]));
    let mut edges = Vec::from_iter(
        edges.chain([Ticks::ZERO, reel.duration()]).map(|edge| edge.min(reel.duration())),
    );
    edges.sort();
    edges.dedup();
    let mut begun = HashSet::new();
    for &[start, end] in edges.array_windows() {
        let subtitles = reel.sampler.instance().frame(start.0.into()).subtitles;
        let Some(panel) = on_screen(&panels, start).map(|index| &mut panels[index]) else {
            continue;
        };
        panel.on_screen.push(start..end);
        for subtitle in subtitles {
            if panel.lines.iter().all(|(own, _)| own.step != subtitle.step) {
                let is_continued = !begun.insert(subtitle.step.clone());
                panel.lines.push((subtitle, is_continued));
            }
        }
    }
    // The camera that follows the player has a panel only if a line or the page would lack a picture.
    if !has_moves && panels.len() > 1 {
        panels.retain(|panel| {
            panel.is_shot || panel.lines.iter().any(|(_, is_continued)| !is_continued)
        });
    }
    panels
}

/// The panel that has the camera at a tick: a running shot, or else the move that is in force.
fn on_screen(panels: &[Panel], tick: Ticks) -> Option<usize> {
    let of_kind =
        |is_shot| panels.iter().enumerate().filter(move |(_, panel)| panel.is_shot == is_shot);
    let running = |is_shot| of_kind(is_shot).rfind(|(_, panel)| panel.span.contains(&tick));
    let ended = of_kind(false)
        .filter(|(_, panel)| panel.span.start <= tick)
        .max_by_key(|(_, panel)| panel.span.end);
    running(true).or(running(false)).or(ended).or(of_kind(false).next()).map(|(index, _)| index)
}

/// The tick that shows a panel best: the least faded, then one with a line, and then the nearest to
/// the middle.
fn best_moment(reel: &Reel, panel: &Panel) -> f64 {
    let during = Vec::from_iter(
        panel.on_screen.iter().filter(|stretch| panel.span.contains(&stretch.start)),
    );
    let stretches = if during.is_empty() { Vec::from_iter(&panel.on_screen) } else { during };
    let length: u32 = stretches.iter().map(|stretch| (stretch.end - stretch.start).0).sum();
    let moment = |number: u32| {
        let mut ticks = stretches.iter().flat_map(|stretch| stretch.start.0..stretch.end.0);
        let skipped = u64::from(length) * u64::from(2 * number + 1) / u64::from(2 * TRIES);
        f64::from(ticks.nth(skipped as usize).unwrap_or(panel.span.start.0))
    };
    let flaws = |tick| {
        let frame = reel.sampler.instance().frame(tick);
        (frame.fade_permille as u32, frame.subtitles.is_empty())
    };
    moment(
        (0..TRIES)
            .min_by_key(|number| (flaws(moment(*number)), number.abs_diff(TRIES / 2)))
            .unwrap_or(0),
    )
}
