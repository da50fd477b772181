//! Go to anything, and every command: one list that narrows as one types.

use std::collections::HashMap;

use egui::{Id, Ui};
use greenroom_model::{Address, FileKind, Kind, Project, ProjectFile, Symbol};
use greenroom_ops::order;

use crate::editor::command::Command;
use crate::editor::session::Session;
use crate::editor::state::playback::RunSource;
use crate::editor::state::request::Request;
use crate::editor::widgets::{Picked, Picker, PickerEntry};

const ITEMS: [Kind; 11] = [
    Kind::Actor,
    Kind::Marker,
    Kind::Door,
    Kind::Region,
    Kind::Phase,
    Kind::Role,
    Kind::Alias,
    Kind::Variable,
    Kind::Stage,
    Kind::Trigger,
    Kind::Function,
];

/// A searchable list of things or commands. The entries are gathered once, when the palette opens.
pub struct Palette {
    hint: &'static str,
    choices: Vec<PickerEntry<Request>>,
}

impl Palette {
    pub fn of_things(project: &Project) -> Self {
        let choice =
            |label, detail, address| PickerEntry { label, detail, value: Request::Reveal(address) };
        let mut files = order::files(project.files().filter(|file| !file.path().kind().is_asset()));
        // A quest often has the name of its scene, and a project that of its map.
        files.sort_by_key(|file| match file.path().kind() {
            FileKind::Scene => 0,
            FileKind::Project => 2,
            _ => 1,
        });
        let mut choices: Vec<_> = files
            .iter()
            .map(|file| {
                choice(
                    file.name(),
                    file.path().kind().noun().to_owned(),
                    Address::root(file.path()),
                )
            })
            .collect();
        for symbol in ITEMS.into_iter().flat_map(|kind| order::symbols(project, kind)) {
            let detail = project
                .declaring_file(&symbol)
                .map(|file| format!("{} in {}", symbol.kind.noun(), file.name()));
            choices.extend(
                project
                    .address_of(&symbol)
                    .zip(detail)
                    .map(|(address, detail)| choice(label(project, &symbol), detail, address)),
            );
        }
        let places = HashMap::<_, _>::from_iter(files.iter().map(|file| file.path()).zip(0..));
        let mut texts = project.localizable_texts();
        texts.retain(|text| !text.is_name());
        texts.sort_by_key(|text| places.get(&text.item.file).copied().unwrap_or(usize::MAX));
        for text in texts {
            let file = project.file(&text.item.file).map(ProjectFile::name).unwrap_or_default();
            let detail = format!("{} in {file}", text.kind.noun());
            choices.push(choice(text.text.as_str().replace('\n', " "), detail, text.item));
        }
        Self { hint: "Go to a scene, a line, an actor…", choices }
    }

    pub fn of_commands(session: &Session, ctx: &egui::Context) -> Self {
        let commands =
            Command::all().filter(|command| session.is_enabled(*command)).map(|command| {
                PickerEntry {
                    label: command.label().to_owned(),
                    detail: command
                        .shortcut()
                        .map(|keys| ctx.format_shortcut(&keys))
                        .unwrap_or_default(),
                    value: Request::Command(command),
                }
            });
        let scenes =
            order::files(session.project().files_of(FileKind::Scene)).into_iter().map(|file| {
                PickerEntry {
                    label: format!("Play {}", file.name()),
                    detail: "scene".to_owned(),
                    value: Request::Play(RunSource::Scene(file.id().into())),
                }
            });
        Self { hint: "Type a command", choices: commands.chain(scenes).collect() }
    }

    pub fn show(&self, ui: &mut Ui) -> Option<Request> {
        match (Picker { id: Id::new("palette"), hint: self.hint, new: None })
            .show(ui, &self.choices)?
        {
            Picked::Existing(request) => Some(request),
            Picked::New(_) => None,
        }
    }
}

/// A stage is found by its number as well as by its name.
fn label(project: &Project, symbol: &Symbol) -> String {
    let (name, number) = (project.name_of(symbol), symbol.split().1);
    match (symbol.kind == Kind::Stage, name == number) {
        (true, true) => format!("Stage {number}"),
        (true, false) => format!("Stage {number}: {name}"),
        (false, _) => name,
    }
}
