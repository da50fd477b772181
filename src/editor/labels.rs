//! The project's things in a designer's words.

use greenroom_model::definitions::{
    Action, Cutscene, Framing, Manifest, Map, Next, Package, Quest, Scene, SceneStep, TriggerEvent,
    VisualStep,
};
use greenroom_model::document::PathStep;
use greenroom_model::ids::{self, MarkerId, PhaseId, Place, RegionId, SceneId, Someone};
pub use greenroom_model::text::counted;
use greenroom_model::units::Seconds;
use greenroom_model::{Address, Kind, Project, ProjectFile, Scope, Symbol};
use greenroom_ops::cutscene;
use greenroom_ops::rounded;
use greenroom_rehearsal::Breakpoint;

/// An age in words, such as "3 minutes ago".
pub fn ago(age: std::time::Duration) -> String {
    let units = [(24 * 3600, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|(length, _)| age.as_secs() >= *length) {
        Some((length, unit)) => format!("{} ago", counted((age.as_secs() / length) as usize, unit)),
        None => "moments ago".to_owned(),
    }
}

pub fn seconds(length: Seconds) -> String {
    format!("{} s", rounded(length.0))
}

/// The name of what a reference means, or the reference itself if it dangles.
pub fn reference(scope: &Scope<'_>, kinds: &[Kind], written: &str) -> String {
    match scope.resolve(kinds, written) {
        Some(symbol) => scope.project().name_of(&symbol),
        None if written.is_empty() => "…?".to_owned(),
        None => format!("{written}?"),
    }
}

/// What a list calls a thing. An option is known by its words.
pub fn name(project: &Project, symbol: &Symbol) -> String {
    let file = project.declaring_file(symbol).filter(|_| symbol.kind == Kind::Option);
    let phases =
        file.and_then(ProjectFile::definition::<Scene>).into_iter().flat_map(|it| &it.phases);
    let choices = phases.flat_map(|phase| &phase.actions).filter_map(Action::choice);
    let option = choices.flat_map(|it| it.options).find(|it| it.id.as_str() == symbol.split().1);
    let words = option.map(|option| option.text.to_string()).filter(|words| !words.is_empty());
    words.unwrap_or_else(|| project.name_of(symbol))
}

/// Where a `next` leads, such as "go to Hub".
pub fn next(scope: &Scope<'_>, next: &Next) -> String {
    match next {
        Next::Following => "go on".to_owned(),
        Next::Goto(phase) => format!("go to {}", reference(scope, PhaseId::KINDS, phase.as_str())),
        Next::Play(scene) => format!("play {}", reference(scope, SceneId::KINDS, scene.as_str())),
        Next::End => "end the scene".to_owned(),
    }
}

/// What sets off a trigger of a quest or a map, such as "The player talks to Ada".
pub fn trigger(project: &Project, file: &ProjectFile, id: &str) -> String {
    let of_a_map = || Some(&file.definition::<Map>()?.triggers);
    let triggers = file.definition::<Quest>().map(|quest| &quest.triggers).or_else(of_a_map);
    let Some(trigger) = triggers.into_iter().flatten().find(|it| it.id.as_str() == id) else {
        return String::new();
    };
    let scope = Scope::of_file(project, file.path());
    let someone = |who: &Someone| reference(&scope, Someone::KINDS, who.as_str());
    let region = |region: &RegionId| reference(&scope, RegionId::KINDS, region.as_str());
    match &trigger.on {
        TriggerEvent::Talk(who) => format!("The player talks to {}", someone(who)),
        TriggerEvent::Enter(area) => format!("{} enters {}", someone(&trigger.who), region(area)),
        TriggerEvent::Leave(area) => format!("{} leaves {}", someone(&trigger.who), region(area)),
        TriggerEvent::Use(marker) => {
            format!("The player uses {}", reference(&scope, MarkerId::KINDS, marker.as_str()))
        }
        TriggerEvent::Signal(name) => format!("The signal “{name}” is sent"),
        TriggerEvent::When(condition) => format!("“{condition}” turns true"),
    }
}

/// Where a value is: "The toll › Halt › Looks at".
pub fn location(project: &Project, address: &Address) -> String {
    let Some(file) = project.file(&address.file) else { return address.file.to_string() };
    let item = address.path.item.as_deref().map(|id| match file.item_kind(id) {
        Some(Kind::Stage) => format!("Stage {id}"),
        _ => file.item_name(id),
    });
    let field = address.path.steps.first().map(|step| {
        let owner = greenroom_ops::node(project, &address.owner());
        let form = owner
            .zip(project.shape_at(&address.owner()))
            .and_then(|(node, shape)| shape.form(node.name()));
        let field = if let PathStep::Field(name) = step {
            form.and_then(|form| form.field(name))
        } else {
            None
        };
        field.map_or_else(|| ids::display_name(&step.to_string()), |field| field.label.to_owned())
    });
    let variable = match &address.path.steps[..] {
        [PathStep::Field(table), PathStep::Field(id), ..] if table == Manifest::VARIABLES => {
            Some(id.clone())
        }
        _ => None,
    };
    [file.name()]
        .into_iter()
        .chain(item)
        .chain(field)
        .chain(variable)
        .collect::<Vec<_>>()
        .join(" › ")
}

/// What a package's card says: a verb, and the rest of the sentence.
pub fn package(scope: &Scope<'_>, package: &Package) -> (&'static str, String) {
    let place = |place: &Place| reference(scope, Place::KINDS, place.as_str());
    let someone = |who: &Someone| reference(scope, Someone::KINDS, who.as_str());
    let marker = |marker: &MarkerId| reference(scope, MarkerId::KINDS, marker.as_str());
    let at = |at: &Option<MarkerId>| {
        at.as_ref().map_or("on the spot".to_owned(), |at| format!("at {}", marker(at)))
    };
    match package {
        Package::Travel { to, run } => {
            (if *run { "RUNS" } else { "WALKS" }, format!("to {}", place(to)))
        }
        Package::Patrol { route, .. } => {
            ("PATROLS", route.iter().map(marker).collect::<Vec<_>>().join(", "))
        }
        Package::Escort { who, to, .. } => {
            ("ESCORTS", format!("{} to {}", someone(who), place(to)))
        }
        Package::Follow { who, .. } => ("FOLLOWS", someone(who)),
        Package::Flee { from, .. } => ("FLEES", format!("from {}", place(from))),
        Package::Wait { seconds: length } => ("WAITS", seconds(*length)),
        Package::Stand { at: spot } => ("STANDS", at(spot)),
        Package::Sandbox { at: spot, .. } => ("IDLES", at(spot)),
        Package::Sit { at: spot } => ("SITS", at(spot)),
        Package::Sleep { at: spot } => ("SLEEPS", at(spot)),
        Package::Custom { name, .. } => ("DOES", name.clone()),
    }
}

/// What a clip of the timeline says.
pub fn clip(scope: &Scope<'_>, step: cutscene::ClipStep<'_>) -> String {
    use cutscene::ClipStep::{Staging, Visual};
    let marker = |marker: &MarkerId| reference(scope, MarkerId::KINDS, marker.as_str());
    let own = |id: &str| reference(scope, ids::Toward::KINDS, id);
    match step {
        Visual(VisualStep::Camera { from, to, .. }) if from == to => format!("At {}", marker(to)),
        Visual(VisualStep::Camera { from, to, .. }) => format!("{} → {}", marker(from), marker(to)),
        Visual(VisualStep::Fade { from_permille, to_permille, .. }) => {
            match (from_permille, to_permille) {
                (1000, 0) => "Fade in".to_owned(),
                (0, 1000) => "Fade out".to_owned(),
                (from, to) => {
                    format!("Fade {}% → {}%", f64::from(*from) / 10.0, f64::from(*to) / 10.0)
                }
            }
        }
        Visual(VisualStep::Subtitle { text, role: None, .. }) => text.to_string(),
        Visual(VisualStep::Subtitle { text, role: Some(role), .. }) => {
            format!("{}: {text}", own(role.as_str()))
        }
        Staging(SceneStep::Shot { role, framing, other, .. }) => {
            let role = own(role.as_str());
            match (framing, other.as_ref().map(|other| own(other.as_str()))) {
                (Framing::TwoShot, Some(other)) => format!("Two-shot of {role} and {other}"),
                (Framing::OverTheShoulder, Some(other)) => {
                    format!("{role} over the shoulder of {other}")
                }
                _ => format!("{} on {role}", framing.form().label),
            }
        }
        Staging(SceneStep::Put { place, .. }) => format!("Put at {}", own(place.as_str())),
        Staging(SceneStep::Walk { place, .. }) => format!("Walk to {}", own(place.as_str())),
        Staging(SceneStep::Face { toward, .. }) => format!("Face {}", own(toward.as_str())),
        Staging(SceneStep::Animate { clip, .. }) => format!("Animate {clip}"),
        Staging(SceneStep::Show { visible: true, .. }) => "Show".to_owned(),
        Staging(SceneStep::Show { visible: false, .. }) => "Hide".to_owned(),
        Staging(SceneStep::Sound { audio, .. }) => {
            format!("Sound {}", reference(scope, ids::AudioPath::KINDS, audio.as_str()))
        }
        Staging(SceneStep::Signal { signal, .. }) => format!("Signal {signal}"),
    }
}

/// The name of one end of a clip or a loop.
pub fn edge(edge: cutscene::Edge) -> &'static str {
    match edge {
        cutscene::Edge::Start => "Start",
        cutscene::Edge::End => "End",
    }
}

/// The marker behind a clip's place, where the place has another name.
pub fn marker_of_clip(
    scope: &Scope<'_>,
    cutscene: &Cutscene,
    step: cutscene::ClipStep<'_>,
) -> Option<String> {
    let id = match step {
        cutscene::ClipStep::Staging(
            SceneStep::Put { place, .. } | SceneStep::Walk { place, .. },
        ) => place.as_str(),
        cutscene::ClipStep::Staging(SceneStep::Face { toward, .. }) => toward.as_str(),
        _ => return None,
    };
    let place = cutscene.places.iter().find(|place| place.id.as_str() == id)?;
    let marker = reference(scope, MarkerId::KINDS, place.marker.as_str());
    (marker != reference(scope, &[Kind::Place], id)).then_some(marker)
}

pub fn breakpoint(project: &Project, point: &Breakpoint) -> String {
    match point {
        Breakpoint::Item(item) => match project.address_of(item) {
            Some(address) => location(project, &address),
            None => format!("{} (deleted)", item.id),
        },
        Breakpoint::Condition(condition) => condition.to_string(),
    }
}
