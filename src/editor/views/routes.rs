//! The Routes view: the goal and the set-up of a search, and the routes that it found.

use egui::{Frame, Label, Popup, PopupCloseBehavior, RichText, ScrollArea, Sense, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::{FileKind, FilePath, Kind, Symbol};
use greenroom_rehearsal::route::{NoRoute, Route, RouteReport};

use crate::editor::labels::counted;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{Request, Work};
use crate::editor::state::routes::RouteOutcome;
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Picked, Picker, PickerEntry};

const INVITATION: &str = "Choose a marker, or right-click one on the map. greenroom then looks \
    for ways to it on which no hostile actor sees the player.";
const FRESH_WORLD: &str = "The start of the game";
const USUAL_SEARCH: Work = Work::Routes { is_thorough: false };

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let routes = panel.routes;
    ui.horizontal_wrapped(|ui| toolbar(ui, panel));
    if let Some(job) = &routes.job {
        common::progress(ui, panel, "Finding routes", job.fraction(), USUAL_SEARCH);
    }
    if let Some(last) = &routes.last {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| outcome(ui, panel, last));
    } else if routes.job.is_none() {
        widgets::hint(ui, INVITATION);
    }
}

fn toolbar(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (routes, project) = (panel.routes, panel.project);
    let goal = routes.goal.as_ref().map(|id| Symbol::new(Kind::Marker, id.as_str()));
    let goal = goal.filter(|goal| project.declares(goal)).map(|goal| project.name_of(&goal));
    let markers = || {
        let entry = |marker: Symbol| PickerEntry {
            label: project.name_of(&marker),
            detail: project.declaring_file(&marker).map(|map| map.name()).unwrap_or_default(),
            value: Request::SetRouteGoal((*marker.id).into()),
        };
        project.symbols(Kind::Marker, None).into_iter().map(entry).collect()
    };
    ui.weak("To");
    choice(ui, panel, "Goal", goal.as_deref().unwrap_or("Choose a marker"), markers);
    let take = routes.take.as_ref().and_then(|take| project.file(take)).map(|file| file.name());
    let takes = || {
        let takes = project.files_of(FileKind::Take).map(|file| (file.name(), Some(file.path())));
        let entry = |(label, take): (String, Option<&FilePath>)| PickerEntry {
            label,
            detail: take.map(|_| "after its last cue".to_owned()).unwrap_or_default(),
            value: Request::SetRouteTake(take.cloned()),
        };
        [(FRESH_WORLD.to_owned(), None)].into_iter().chain(takes).map(entry).collect()
    };
    ui.weak("from");
    choice(ui, panel, "Start from", take.as_deref().unwrap_or(FRESH_WORLD), takes);
    if ui.add_enabled(goal.is_some(), egui::Button::new("Find routes")).clicked() {
        panel.request(Request::Begin(USUAL_SEARCH));
    }
    if routes.last.is_some() && routes.job.is_none() {
        if ui.button("Clear").on_hover_text("Takes the routes off the map").clicked() {
            panel.request(Request::ClearRoutes);
        }
        if routes.is_outdated(project) {
            let warning = RichText::new("Out of date").small().color(panel.colours.warning);
            ui.add(Label::new(warning).extend());
        }
    }
}

/// A button that shows what is chosen, and opens a list of what could be.
fn choice(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    name: &str,
    chosen: &str,
    entries: impl FnOnce() -> Vec<PickerEntry<Request>>,
) {
    let button = ui.button((chosen, widgets::icon(icons::CARET_DOWN)));
    widgets::name(&button, || format!("{name}: {chosen}"));
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(size::POPUP);
        let picker = Picker { id: button.id.with("picker"), hint: "Search", new: None };
        if let Some(Picked::Existing(request)) = picker.show(ui, &entries()) {
            panel.request(request);
            ui.close();
        }
    });
}

fn outcome(ui: &mut Ui, panel: &mut PanelContext<'_>, last: &RouteOutcome) {
    let goal = last.project.name_of(&Symbol::new(Kind::Marker, last.goal.as_str()));
    match &last.result {
        Ok(RouteReport::Found(routes)) => {
            let so_far = if panel.routes.job.is_some() { " so far" } else { "" };
            let title = format!("{} to {goal}{so_far}", counted(routes.len(), "unseen route"));
            ui.label(RichText::new(title).font(font::strong()));
            for (position, own) in routes.iter().enumerate() {
                ui.push_id(position, |ui| route(ui, panel, last, position, own));
            }
        }
        Ok(report @ RouteReport::NotFound(failure)) => {
            let title = RichText::new(format!("No unseen route to {goal} was found"));
            ui.label(title.font(font::strong()).color(panel.colours.error));
            no_route(ui, panel, failure, report.may_gain_from_more_search() && !last.was_thorough);
        }
        Err(error) => {
            let words = format!("The search could not begin: {error}.");
            let words = widgets::prose(ui, &words, |text| text.color(panel.colours.error));
            ui.add(Label::new(words).wrap());
        }
    }
}

fn route(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    last: &RouteOutcome,
    position: usize,
    own: &Route,
) {
    let name = format!("Route {}", position + 1);
    let is_playing = panel.playback.is_some_and(|playback| playback.plays_route(own));
    let fill = if is_playing { panel.colours.live } else { panel.colours.inset };
    Frame::NONE.fill(fill).corner_radius(size::RADIUS).inner_margin(size::GAP).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_wrapped(|ui| {
            let title = RichText::new(&name).color(panel.colours.of_route(position));
            let title = ui.add(Label::new(title.font(font::strong())).sense(Sense::click()));
            ui.label(own.summary());
            let watch =
                ui.button((widgets::icon(icons::PLAY).color(panel.colours.accent), "Watch"));
            widgets::name(&watch, || format!("Watch: {name}"));
            if watch.clicked() || title.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                panel.request(Request::WatchRoute(position));
            }
            let save = ui.button("Save as a take");
            widgets::name(&save, || format!("Save as a take: {name}"));
            if save.on_hover_text("Keeps the route as a test that fails if it is closed").clicked()
            {
                panel.request(Request::SavePlaythrough(own.playthrough.clone().into()));
            }
        });
        ui.add(Label::new(own.risk(&last.project)).wrap());
        if !own.playthrough.steps.is_empty() {
            ui.add(Label::new(RichText::new(own.playthrough.steps.join(" ")).weak()).wrap());
        }
    });
}

fn no_route(ui: &mut Ui, panel: &mut PanelContext<'_>, failure: &NoRoute, offers_more: bool) {
    for sentence in &failure.explanation {
        ui.add(Label::new(widgets::prose(ui, sentence, |text| text)).wrap());
    }
    ui.horizontal_wrapped(|ui| {
        if failure.best_attempt.is_some() && ui.button("Watch the best try").clicked() {
            panel.request(Request::WatchRoute(0));
        }
        let help = "Searches again, and tries much longer before it gives up";
        if offers_more && ui.button("Search harder").on_hover_text(help).clicked() {
            panel.request(Request::Begin(Work::Routes { is_thorough: true }));
        }
        for symbol in failure.blockers.iter().chain(&failure.locked_doors) {
            if let Some(address) = panel.project.address_of(symbol)
                && ui.button(format!("Show {}", panel.project.name_of(symbol))).clicked()
            {
                panel.request(Request::Reveal(address));
            }
        }
    });
}
