use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use greenroom_model::definitions::{Character, Cutscene, Manifest, Map, Quest, Scene, Story, Take};
use greenroom_model::document::{Document, PathStep, Value};
use greenroom_model::schema::value_of;
use greenroom_model::{Address, Content, Edit, FileKind, FilePath, History, Project, ProjectFile};
use proptest::test_runner::{Config, RngSeed};

/// What a project's folder holds.
pub type Disk = BTreeMap<FilePath, Vec<u8>>;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The text files of the demo.
pub fn tollgate() -> Disk {
    fn gather(root: &Path, folder: &str, disk: &mut Disk) {
        for entry in root.join(folder).read_dir().expect("a folder").flatten() {
            let relative = format!("{folder}{}", entry.file_name().display());
            if entry.path().is_dir() {
                gather(root, &format!("{relative}/"), disk);
            } else if let Some(file) = FilePath::parse(&relative).filter(|f| !f.kind().is_asset()) {
                disk.insert(file, std::fs::read(entry.path()).expect("a readable file"));
            }
        }
    }
    let mut disk = Disk::new();
    gather(&repository().join("projects/tollgate"), "", &mut disk);
    disk
}

pub fn load(disk: &Disk) -> Project {
    let files = disk.iter().map(|(path, bytes)| (path.clone(), Content::from_bytes(bytes)));
    Project::new(files).expect("a format that we read")
}

pub fn save(project: &Project) -> Disk {
    let bytes = |file: &ProjectFile| Some((file.path().clone(), file.document()?.to_bytes()));
    project.files().filter_map(bytes).collect()
}

/// A valid project with one of everything that can be named.
const VILLAGE: [(&str, &str); 9] = [
    (
        "greenroom.ron",
        r#"Project(format: 1, name: "Village",
            variables: {"gold": Number(1), "paid": Flag(false), "word": Text("")})"#,
    ),
    ("characters/person.ron", "Character()"),
    (
        "maps/town.ron",
        r#"Map(regions: [Region(id: "square", points: [(0, 0), (1, 0), (1, 1)])],
            markers: [Marker(id: "gate", at: (0, 0)), Marker(id: "well", at: (5, 0))],
            lights: [Light(id: "lamp", at: (2, 2), radius: 4, level: 50)],
            doors: [Door(id: "hatch", at: (1, 1), to: "town.well")],
            actors: [Actor(id: "ada", character: "person", at: (0, 0)),
                     Actor(id: "ben", character: "person", at: (1, 0))])"#,
    ),
    (
        "quests/errand.ron",
        r#"Quest(stages: [Stage(number: 10)],
            aliases: [Alias(id: "hero", fill: Actor("ada")), Alias(id: "caller", fill: Initiator)])"#,
    ),
    (
        "scenes/chat.ron",
        r#"Scene(quest: "errand", on_end: "set_stage(errand, 10); gold = 2",
            cast: [Role(id: "host", actor: "ben"), Role(id: "guest", alias: "hero")],
            phases: [Phase(id: "opening", actions: [
                Dialogue(id: "hello", role: "host", text: "Hello.", look_at: "town.gate")])])"#,
    ),
    ("cutscenes/intro.ron", r#"Cutscene(name: "Intro", duration_ticks: 20)"#),
    ("story/meetings.ron", "Story(event: Hello)"),
    ("takes/quiet.ron", r#"Take(language: "en", seconds: 1)"#),
    ("text/de.csv", "id,source,text\nchat.hello,Hello.,Hallo.\n"),
];

/// The village, with these files added or replaced.
pub fn village(files: &[(&str, &str)]) -> Project {
    let all = VILLAGE.iter().chain(files);
    load(&all.map(|(file, text)| (path(file), text.as_bytes().to_vec())).collect())
}

pub fn village_text(file: &str) -> &'static str {
    VILLAGE.iter().find(|(other, _)| *other == file).expect("a file of the village").1
}

pub fn path(text: &str) -> FilePath {
    FilePath::parse(text).expect("a project's path")
}

/// `item.field.0`, or `.field` for one of the definition itself.
pub fn at(file: &str, way: &str) -> Address {
    let (file, mut parts) = (path(file), way.split('.'));
    let owner = match parts.next() {
        None | Some("") => Address::root(&file),
        Some(id) => Address::item(&file, id),
    };
    parts.fold(owner, |address, part| match part.parse() {
        Ok(position) => address.then(PathStep::Index(position)),
        Err(_) => address.field(part),
    })
}

pub fn value(text: &str) -> Value {
    Document::new(text).root().expect("valid RON").value()
}

pub fn set(file: &str, way: &str, ron: &str) -> Edit {
    Edit::set(at(file, way), value(ron))
}

pub fn insert(file: &str, list: &str, ron: &str) -> Edit {
    Edit::Insert { list: at(file, list), before: None, item: value(ron).into() }
}

#[track_caller]
pub fn apply(history: &mut History, edit: Edit) {
    history.apply("Edit", &[edit], None).expect("a valid edit");
}

pub fn text_of<'a>(project: &'a Project, file: &str) -> &'a str {
    project.file(&path(file)).and_then(ProjectFile::document).expect("a text file").text()
}

/// A file's typed definition, as it would be written.
pub fn typed_value(file: &ProjectFile) -> Option<Value> {
    Some(match file.path().kind() {
        FileKind::Project => value_of::<Manifest>(file.definition()?),
        FileKind::Scene => value_of::<Scene>(file.definition()?),
        FileKind::Cutscene => value_of::<Cutscene>(file.definition()?),
        FileKind::Map => value_of::<Map>(file.definition()?),
        FileKind::Quest => value_of::<Quest>(file.definition()?),
        FileKind::Story => value_of::<Story>(file.definition()?),
        FileKind::Take => value_of::<Take>(file.definition()?),
        FileKind::Character => value_of::<Character>(file.definition()?),
        _ => return None,
    })
}

/// Checks that the village with this file has one problem for each `¦`, in that place, and
/// that each `code: message` holds the words expected of it.
#[track_caller]
pub fn check_problems(file: &str, marked: &str, expected: &[&str]) {
    let project = village(&[(file, &marked.replace('¦', ""))]);
    let place = |(offset, _)| {
        let before = marked[..offset].replace('¦', "");
        let line = before.rsplit('\n').next().unwrap_or_default();
        format!("{file}:{}:{}", before.matches('\n').count() + 1, line.chars().count() + 1)
    };
    let (places, told): (Vec<_>, Vec<_>) = (project.problems())
        .map(|problem| {
            let at = problem.position;
            let told = format!("{}: {}", problem.code.as_str(), problem.message);
            (format!("{}:{}:{}", problem.file, at.line, at.column), told)
        })
        .unzip();
    assert_eq!(places, Vec::from_iter(marked.match_indices('¦').map(place)), "{marked}\n{told:#?}");
    assert_eq!(told.len(), expected.len(), "{told:#?}");
    for (told, expected) in told.iter().zip(expected) {
        assert!(expected.split('…').all(|words| told.contains(words)), "{told}\nlacks {expected}");
    }
}

/// `PROPTEST_CASES` asks for a longer search.
pub fn seeded(cases: u32) -> Config {
    let asked = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok());
    let (cases, rng_seed) = (asked.unwrap_or(cases), RngSeed::Fixed(1));
    Config { cases, rng_seed, failure_persistence: None, ..Config::default() }
}
