//! Any run of edits, saved and reloaded, is the same project; undone, it is the same bytes.

use greenroom_model::document::{Document, Node, NodeKind, Path, PathStep, Snippet, Value};
use greenroom_model::schema::{Brackets, CodeKind, Shape, TextKind};
use greenroom_model::{Address, Edit, FilePath, GestureId, History, Project, ProjectFile, Scope};
use proptest::prelude::*;

use crate::support::{Disk, load, save, seeded, tollgate, typed_value};

/// Makes one edit that suits the project, as the schema describes it, from a list of random numbers.
struct Author<'a> {
    project: &'a Project,
    throws: std::slice::Iter<'a, u16>,
}

impl<'a> Author<'a> {
    fn below(&mut self, count: usize) -> usize {
        usize::from(*self.throws.next().unwrap_or(&0)) % count.max(1)
    }

    fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices = Vec::from_iter(choices);
        let position = self.below(choices.len());
        choices.into_iter().nth(position)
    }

    fn word(&mut self, words: &[&str]) -> Value {
        words[self.below(words.len())].into()
    }

    fn value(&mut self, shape: Shape, file: &FilePath) -> Value {
        match shape {
            Shape::Flag => (self.below(2) == 0).into(),
            Shape::Number(scale) => {
                let number = self.below(100) as f64 / if scale.whole { 1.0 } else { 4.0 };
                number.clamp(scale.min, scale.max).into()
            }
            Shape::Text(TextKind::Plain | TextKind::Note | TextKind::Speech) => {
                self.word(&["", "en", "de", "{gold} \"é\"\r\n// \\", &"Long. ".repeat(25)])
            }
            Shape::Text(_) => shape.blank(),
            Shape::Code(CodeKind::Condition | CodeKind::Value) => self.word(&[
                "gold > 1",
                "dead(cleo)",
                "done(the_toll.halt)",
                "false",
                "dead(teller)",
            ]),
            Shape::Code(CodeKind::Fragment) => self.word(&[
                "spawn(guard, tollgate.gate, cleo)",
                "set_stage(toll, 20)\nprint(seen)",
                "cleo = (",
            ]),
            Shape::Id(_) => {
                self.word(&["cleo", "bram", "seen", "new_1", "new_2", "new_3", "new_4"])
            }
            Shape::Reference(kinds) => {
                let known = Scope::of_file(self.project, file).candidates(kinds);
                let names = known.into_iter().map(|(name, _)| name);
                self.pick(names.chain(["cleo".into(), "seen".into()])).unwrap_or_default().into()
            }
            Shape::Point => Value::point(self.below(9) as f64 - 4.5, self.below(9) as f64),
            Shape::Pair(item) => Value::Tuple(String::new(), vec![self.value(item(), file); 2]),
            Shape::List(item) => {
                Value::List((0..self.below(3)).map(|_| self.value(item(), file)).collect())
            }
            Shape::Table { value, .. } => {
                Value::Map(vec![("seen".into(), self.value(value(), file))])
            }
            Shape::Record(_) | Shape::Enum(_) => {
                let form = self.pick(shape.forms()).expect("a form");
                let mut fields = Vec::new();
                for field in form.fields {
                    if field.is_required() || self.below(6) == 1 {
                        fields.push((field.name, self.value((field.shape)(), file)));
                    }
                }
                match form.brackets {
                    Brackets::None => form.blank(),
                    Brackets::Named => Value::record(form.name, fields),
                    Brackets::Positional => {
                        Value::Tuple(form.name.into(), fields.into_iter().map(|(_, v)| v).collect())
                    }
                }
            }
        }
    }

    /// Every place of a file where a value stands or may stand.
    fn places(file: &ProjectFile) -> Vec<(Path, Shape)> {
        let (Some(root), Some(shape)) = (root(file), file.path().kind().shape()) else {
            return Vec::new();
        };
        let mut places = Vec::new();
        shape.walk(root, &mut |node, shape| {
            let path = Path::of(node);
            if let Shape::Table { value, .. } = shape {
                places.push((path.field("seen"), value()));
            }
            let form = shape.form(node.name()).filter(|form| form.brackets == Brackets::Named);
            let fields = form.into_iter().flat_map(|form| form.fields);
            let absent = fields.filter(|field| node.field(field.name).is_none());
            places.extend(absent.map(|field| (path.field(field.name), (field.shape)())));
            places.push((path, shape));
        });
        places
    }

    fn edit(&mut self) -> Option<Edit> {
        // This uses two random numbers, so that the large files get their share.
        let files = [self.pick(self.project.files())?, self.pick(self.project.files())?];
        let source =
            files.into_iter().max_by_key(|file| file.document().map(|d| d.text().len()))?;
        let (file, places) = (source.path().clone(), Self::places(source));
        let address = |path: Path| Address { file: file.clone(), path };
        let lists = places.iter().filter_map(|(path, shape)| match shape {
            Shape::List(item) => Some((path.clone(), item())),
            _ => None,
        });
        let elsewhere = |id: &str| FilePath::new(file.kind(), id);
        Some(match self.below(16) {
            0..=4 => {
                let (path, shape) = self.pick(places.clone())?;
                Edit::set(address(path), self.value(shape, &file))
            }
            5 => Edit::unset(address(self.pick(places.clone())?.0)),
            6..=8 => {
                let (list, shape) = self.pick(lists)?;
                let (before, item) = (self.before(source, &list), self.value(shape, &file));
                Edit::Insert { list: address(list), before, item: Snippet::from(item) }
            }
            9 => Edit::Remove { item: address(Path::of(self.entry(source)?)) },
            10..=12 => {
                let entry = self.entry(source)?;
                let kind = file.kind().shape()?.at(entry)?.item_kind();
                let own = Path::of(entry.parent()?);
                let fits = |(list, shape): &(Path, Shape)| {
                    *list == own || (kind.is_some() && shape.item_kind() == kind)
                };
                let (list, _) = self.pick(lists.filter(fits))?;
                let before = self.before(source, &list);
                Edit::Move { item: address(Path::of(entry)), list, before }
            }
            13 => {
                let text = source.document()?.text();
                let cut = &text[..text.floor_char_boundary(self.below(text.len()))];
                let document =
                    Document::new(self.pick([text, cut, &text.replacen("s:", "z:", 1)])?);
                let is_project = file == FilePath::project();
                let file = if is_project { file } else { self.pick([elsewhere("cleo"), file])? };
                Edit::Write { file, document }
            }
            14 => Edit::Delete { file },
            _ => {
                let to =
                    self.pick(["cleo".to_owned(), "guard".to_owned(), format!("a/{}", file.id())])?;
                Edit::Rename { to: FilePath::parse(elsewhere(&to).as_str())?, file }
            }
        })
    }

    fn entry(&mut self, file: &'a ProjectFile) -> Option<Node<'a>> {
        let is_entry =
            |node: &Node<'_>| node.parent().is_some_and(|up| up.kind() == NodeKind::List);
        self.pick(root(file)?.descendants().filter(is_entry))
    }

    fn before(&mut self, file: &ProjectFile, list: &Path) -> Option<String> {
        let position = PathStep::Index(self.below(4));
        Some(file.document()?.find(&list.then(position))?.item_key()?.into_owned())
    }
}

fn root(file: &ProjectFile) -> Option<Node<'_>> {
    file.document()?.root().ok()
}

#[track_caller]
fn assert_same(edited: &Project, reloaded: &Project) {
    assert_eq!(Vec::from_iter(edited.problems()), Vec::from_iter(reloaded.problems()));
    assert_eq!(edited.files().count(), reloaded.files().count());
    for (edited, reloaded) in edited.files().zip(reloaded.files()) {
        assert_eq!(typed_value(edited), typed_value(reloaded));
        assert_eq!(edited.uses(), reloaded.uses(), "{}", edited.path());
    }
}

fn comments(disk: &Disk, file: &FilePath) -> usize {
    let text = String::from_utf8_lossy(&disk[file]);
    text.matches("/*").count() + text.matches("// ").count() - text.matches("\\n// ").count()
}

fn check(disk: &Disk, run: &[Vec<u16>]) {
    let mut history = History::new(load(disk));
    let mut saves = vec![disk.clone()];
    let mut previous = None;
    for throws in run {
        let mut author = Author { project: history.project(), throws: throws.iter() };
        let gesture = author.pick([None, None, Some(GestureId(1))]).flatten();
        let Some(edit) = author.edit() else { continue };
        let outcome = history.apply("Edit", std::slice::from_ref(&edit), gesture);
        let (saved, last) = (save(history.project()), saves.last().expect("the first"));
        if saved == *last {
            continue;
        }
        assert_eq!(outcome, Ok(()), "a refused edit changed something");
        if let Edit::Move { item, .. } = &edit {
            assert_eq!(comments(&saved, &item.file), comments(last, &item.file), "{edit:?}");
        }
        assert_same(history.project(), &load(&saved));
        if gesture.is_some() && gesture == previous {
            saves.pop();
        }
        saves.push(saved);
        previous = gesture;
    }
    for earlier in saves.iter().rev().skip(1) {
        history.undo().expect("a step");
        assert!(save(history.project()) == *earlier, "undoing gave other bytes");
    }
    assert_eq!((history.undo(), history.unsaved().len()), (None, 0));
    assert_same(history.project(), &load(disk));
    for later in &saves[1..] {
        history.redo().expect("a step");
        assert!(save(history.project()) == *later, "redoing gave other bytes");
    }
    assert_same(history.project(), &load(&save(history.project())));
}

/// An edit that suits the project, if the random numbers give one.
pub fn thrown_edit(project: &Project, throws: &[u16]) -> Option<Edit> {
    Author { project, throws: throws.iter() }.edit()
}

fn runs() -> impl Strategy<Value = Vec<Vec<u16>>> {
    prop::collection::vec(prop::collection::vec(any::<u16>(), 60).no_shrink(), 1..24)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn on_the_demo(run in runs()) {
        check(&tollgate(), &run);
    }

    #[test]
    fn on_the_demo_as_windows_saves_it(run in runs()) {
        let mut disk = tollgate();
        for bytes in disk.values_mut() {
            *bytes = format!("\u{feff}{}", String::from_utf8_lossy(bytes).replace('\n', "\r\n")).into();
        }
        check(&disk, &run.iter().map(|throws| throws[1..].to_vec()).collect::<Vec<_>>());
    }
}
