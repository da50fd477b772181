//! Copy, paste and duplicate. Items travel as RON text, with their comments.

mod id_mapper;

use std::collections::HashSet;

use greenroom_model::definitions::{Action, Actor, Line, Map, Role, Scene, Stage};
use greenroom_model::document::{Document, Node, NodeKind, Path, PathStep, Snippet, Value};
use greenroom_model::localizable::{LocalizableKind, LocalizableText};
use greenroom_model::schema::{Describe, ID, NAME, Shape};
use greenroom_model::{
    Address, Edit, FileKind, History, Kind, Project, ProjectFile, Scope, Symbol,
};

use crate::copies::refer_to_copies;
use crate::create::unused_file_path;
use crate::scene::{Cell, SceneOps, role_for};
use crate::selection::Selection;
use crate::{ChangeSet, IdAllocator, IdSuffixes, kind_at, node, outermost, script, undo_step_name};
use id_mapper::IdMapper;

pub fn copy(project: &Project, items: &[Address]) -> String {
    let nodes = outermost(project, items).into_iter().filter_map(|item| node(project, &item));
    nodes.map(|node| Snippet::of(node).to_string()).collect()
}

/// Like [`copy`], but each line, option and journal entry keeps the id that it has in translation sheets.
pub fn cut(project: &Project, items: &[Address]) -> String {
    let lines =
        items.first().map(|item| project.localizable_texts_in(&item.file)).unwrap_or_default();
    let spans =
        Vec::from_iter(items.iter().filter_map(|item| Some(node(project, item)?.span().range())));
    let is_cut = |line: &&LocalizableText| {
        let start = node(project, &line.item).map(|own| own.span().start);
        line.kind != LocalizableKind::Name
            && start.is_some_and(|start| spans.iter().any(|span| span.contains(&start)))
    };
    let keys =
        lines.iter().filter(is_cut).map(|line| Edit::set(line.item.field(Line::KEY), &*line.id));
    let mut keyed = History::new(project.clone());
    // A file that takes no edits is copied as it is.
    let _ = keyed.apply("", &Vec::from_iter(keys), None);
    copy(keyed.project(), items)
}

/// A pasted or duplicated item, and the place where it will be inserted.
struct Insertion {
    snippet: Snippet,
    list: Address,
    shape: Shape,
    before: Option<String>,
}

/// What the editor knows about the clipboard besides its text.
pub struct PasteSource<'a> {
    /// The file that the items were copied from. Missing roles are taken from there.
    pub cards_from: Option<&'a ProjectFile>,
    pub rows: &'a script::CutLines,
}

pub fn paste(
    project: &Project,
    selection: &Selection,
    text: &str,
    source: &PasteSource<'_>,
    id_suffixes: IdSuffixes,
) -> Result<ChangeSet, String> {
    let is_item = |snippet: &Snippet| matches!(snippet.value(), Value::Record(..));
    let snippets = Snippet::parse_all(text).ok().filter(|all| all.first().is_some_and(is_item));
    let cell = selection.cell.as_ref().and_then(|(holder, role)| {
        let scene = project.file(&holder.file)?.definition::<Scene>()?;
        let phase = holder.path.item.as_deref().and_then(|id| scene.phase_index(id));
        let cell = Cell { phase: phase.unwrap_or(scene.phases.len()), role: role.clone() };
        Some((SceneOps { project, file: &holder.file, scene, id_suffixes }, cell))
    });
    let Some(snippets) = snippets else {
        let as_script = |file| script::paste(project, file, text, source.rows, id_suffixes);
        if let Some(pasted) = selection.file().and_then(as_script) {
            return pasted;
        }
        let cell = cell.filter(|(_, cell)| cell.role.is_some() && !text.trim().is_empty());
        let (scene_ops, cell) = cell.ok_or("The clipboard holds no cards or other items.")?;
        return Ok(scene_ops.add_line(&cell, &text.trim().replace("\r\n", "\n")));
    };
    // Cards need a phase, so the column after the last gets one, as does a scene that has none.
    let needs_phase = |file| {
        let scene = project.file(file)?.definition::<Scene>()?;
        let phase = cell.as_ref().map_or(0, |(_, cell)| cell.phase);
        let is_card = Action::shape().form(snippets[0].value().name()).is_some();
        (is_card && phase == scene.phases.len()).then_some(SceneOps {
            project,
            file,
            scene,
            id_suffixes,
        })
    };
    let Some(scene_ops) = selection.file().and_then(needs_phase) else {
        return paste_items(project, selection, snippets, source.cards_from, id_suffixes);
    };
    let (phase, added) = scene_ops.new_phase("");
    let mut trial = History::new(project.clone());
    trial.apply("", std::slice::from_ref(&added), None).map_err(|error| error.to_string())?;
    let mut inside = Selection::nothing_in(scene_ops.file);
    inside.cell =
        Some((Address::item(scene_ops.file, phase), cell.and_then(|(_, cell)| cell.role)));
    let mut change =
        paste_items(trial.project(), &inside, snippets, source.cards_from, id_suffixes)?;
    change.edits.insert(0, added);
    Ok(change)
}

fn paste_items(
    project: &Project,
    selection: &Selection,
    snippets: Vec<Snippet>,
    from: Option<&ProjectFile>,
    id_suffixes: IdSuffixes,
) -> Result<ChangeSet, String> {
    let anchor =
        selection.cell.as_ref().map(|(phase, _)| phase.clone()).or_else(|| selection.subject());
    let anchor = anchor.ok_or("Click where it should go, and paste again.")?;
    let insertions = snippets.into_iter().map(|snippet| {
        let name = snippet.value().name().to_owned();
        let refusal = || {
            format!(
                "{} cannot be pasted here. Select a cell, or an item of the same kind, and paste again.",
                if name.is_empty() { "That" } else { &name }
            )
        };
        find_insertion(project, &anchor, snippet).ok_or_else(refusal)
    });
    let insertions = insertions.collect::<Result<Vec<_>, _>>()?;
    let role = |insertion: &Insertion| insertion.snippet.value().field(Action::ROLE).cloned();
    let is_one_row = insertions.iter().all(|insertion| role(insertion) == role(&insertions[0]));
    let row = selection.cell.as_ref().and_then(|(_, role)| role.as_ref()).filter(|_| is_one_row);
    insert_items(
        project,
        "Paste".to_owned(),
        insertions,
        row.map(|role| role.as_str()),
        from,
        id_suffixes,
    )
}

pub fn duplicate(
    project: &Project,
    items: &[Address],
    id_suffixes: IdSuffixes,
) -> Result<ChangeSet, String> {
    let items = outermost(project, items);
    let name = undo_step_name("Duplicate", project, &items);
    if let [only] = &items[..]
        && only.path == Path::root()
    {
        return duplicate_file(project, only, name, id_suffixes)
            .ok_or_else(|| "This file cannot be duplicated.".to_owned());
    }
    // Copies of phases stay together, so that they play in order and split no branch.
    let is_phase = |item: &&Address| kind_at(project, item) == Some(Kind::Phase);
    let last_phase = items.iter().rfind(is_phase);
    let insertions = items.iter().filter_map(|item| {
        let anchor = last_phase.filter(|_| is_phase(&item)).unwrap_or(item);
        find_insertion(project, anchor, Snippet::of(node(project, item)?))
    });
    let source = items.first().and_then(|item| project.file(&item.file));
    insert_items(project, name, insertions.collect(), None, source, id_suffixes)
}

/// Duplicates a file. The copy refers to its own contents. The copy leaves out the player, and the
/// markers that were made for cutscenes, since those cutscenes still use the original map.
fn duplicate_file(
    project: &Project,
    original: &Address,
    name: String,
    id_suffixes: IdSuffixes,
) -> Option<ChangeSet> {
    let source = project.file(&original.file)?;
    let (kind, title) = (original.file.kind(), format!("{} copy", source.name()));
    let file = unused_file_path(project, kind, &title);
    let file = crate::folders::FileFolder::of(&original.file).path_for(&file).unwrap_or(file);
    let mut document: Document = source.document()?.clone();
    let player = (source.item_kind(Actor::PLAYER) == Some(Kind::Actor)).then_some(Actor::PLAYER);
    let markers = source.definition::<Map>().into_iter().flat_map(|map| &map.markers);
    let markers = markers.filter(|own| own.for_cutscene).map(|own| own.id.as_str());
    let is_unused = |id: &&str| {
        let marker = Symbol::item(Kind::Marker, source.id(), id);
        source.uses().iter().all(|used| used.symbol != marker)
    };
    for id in markers.filter(is_unused).chain(player) {
        let mut draft = document.draft().ok()?;
        draft.take(&Path::item(id)).ok()?;
        document = draft.finish().0;
    }
    if let (Some(shape), Ok(root)) = (kind.shape(), document.root()) {
        let (mut value, mut mapper) = (
            root.value(),
            IdMapper::new(IdAllocator::new(project, &file, id_suffixes), Some(source)),
        );
        mapper.assign_ids(&mut value, shape);
        let own = project.symbols_within(original);
        refer_to_copies(&mut value, shape, &Scope::of_file(project, &original.file), |symbol| {
            let id = own.get(symbol)?.split().1;
            Some(match symbol.kind {
                Kind::File(kind) => Symbol::file(kind, file.id()),
                kind => Symbol::item(kind, file.id(), mapper.renamed.get(id)?),
            })
        });
        let mut draft = document.draft().ok()?;
        draft.set(&Path::root(), &value).ok()?;
        document = draft.finish().0;
    }
    let copy = Address::root(&file);
    let renaming = kind.shape().map(|_| Edit::set(copy.field(NAME), title));
    Some(
        ChangeSet::new(
            name,
            [Edit::Write { file, document }].into_iter().chain(renaming).collect(),
        )
        .selecting(vec![copy]),
    )
}

/// Finds the list for an item. The item goes inside `anchor` or after it, or else likewise for the
/// nearest parent that can take it.
fn find_insertion(project: &Project, anchor: &Address, snippet: Snippet) -> Option<Insertion> {
    let (root, value) = (anchor.file.kind().shape()?, snippet.value());
    let item_of = |list: Shape| match list {
        Shape::List(item)
            if item().item_kind().is_some()
                && item().forms().iter().any(|form| form.name == value.name()) =>
        {
            Some(item())
        }
        _ => None,
    };
    let address = |node: Node<'_>| Address { file: anchor.file.clone(), path: Path::of(node) };
    let beside = |node: Node<'_>| {
        let list = node.parent().filter(|list| list.kind() == NodeKind::List)?;
        let next =
            list.children().find(|other| other.span() > node.span()).and_then(Node::item_key);
        Some((address(list), item_of(root.at(list)?)?, next.map(String::from)))
    };
    let inside = |node: Node<'_>| {
        let mut fields = root.at(node)?.form(node.name())?.fields.iter().rev();
        fields.find_map(|field| {
            Some((address(node).field(field.name), item_of((field.shape)())?, None))
        })
    };
    let start = node(project, anchor)?;
    let last_phase = start.field(Scene::PHASES).and_then(|phases| phases.children().last());
    let mut outward = std::iter::successors(Some(start), |node| node.parent()).chain(last_phase);
    let (list, shape, before) = outward.find_map(|node| beside(node).or_else(|| inside(node)))?;
    Some(Insertion { snippet, list, shape, before })
}

fn adds_a_second_choice(scene: &Scene, insertions: &[Insertion]) -> bool {
    let choosing = scene.phases.iter().filter(|phase| phase.choice().is_some());
    let mut full: HashSet<_> = choosing.map(|phase| phase.id.as_str()).collect();
    let choices =
        insertions.iter().filter(|it| it.snippet.value().name() == Action::CHOICE_FORM.name);
    choices.filter_map(|it| it.list.path.item.as_deref()).any(|phase| !full.insert(phase))
}

/// Inserts items under unused ids, and updates their references to one another and to their scene.
fn insert_items(
    project: &Project,
    name: String,
    insertions: Vec<Insertion>,
    row: Option<&str>,
    from: Option<&ProjectFile>,
    id_suffixes: IdSuffixes,
) -> Result<ChangeSet, String> {
    let file = insertions.first().ok_or("Nothing is selected.")?.list.file.clone();
    let scene = project.file(&file).and_then(|file| file.definition::<Scene>());
    if scene.is_some_and(|scene| adds_a_second_choice(scene, &insertions)) {
        return Err("A phase can have only one choice. Copy the whole phase, or paste the choice into another."
            .to_owned());
    }
    let mut mapper = IdMapper::new(IdAllocator::new(project, &file, id_suffixes), from);
    let mut values: Vec<_> = insertions.iter().map(|insertion| insertion.snippet.value()).collect();
    values
        .iter_mut()
        .zip(&insertions)
        .for_each(|(value, insertion)| mapper.assign_ids(value, insertion.shape));
    if file.kind() == FileKind::Map {
        // The clipboard does not say which map it is from, so an original is known by its value.
        let originals =
            Vec::from_iter(insertions.iter().map(|insertion| insertion.snippet.value()));
        let copy_of = |symbol: &Symbol| {
            let id = mapper.renamed.get(symbol.split().1)?;
            let original = project.value_at(&project.address_of(symbol)?)?;
            originals.contains(&original).then(|| Symbol::item(symbol.kind, file.id(), id))
        };
        for (value, insertion) in values.iter_mut().zip(&insertions) {
            refer_to_copies(value, insertion.shape, &Scope::global(project), copy_of);
        }
    }
    let (mut edits, mut added) = (Vec::new(), Vec::new());
    for (mut value, Insertion { snippet, list, shape, before }) in
        values.into_iter().zip(insertions)
    {
        let is_copy = snippet.value().field(ID) != value.field(ID);
        mapper.update_references(&mut value, shape, is_copy && file.kind() == FileKind::Map);
        if let Some(scene) = scene {
            let phase = list
                .path
                .item
                .as_deref()
                .or(before.as_deref())
                .and_then(|id| scene.phase_index(id));
            for role in mapper.fit_into(scene, phase, row, &mut value, shape) {
                let cast = from.and_then(|from| role_for(project, from, &role, scene));
                let item = cast
                    .unwrap_or_else(|| Value::record(Role::FORM.name, [(ID, role.into())]))
                    .into();
                edits.push(Edit::Insert {
                    list: Address::root(&file).field(Scene::CAST),
                    before: None,
                    item,
                });
            }
        }
        let key = value.field(ID).and_then(Value::as_text).map(str::to_owned);
        added.extend(
            key.or(value.field(Stage::NUMBER).map(Value::to_string))
                .map(|id| Address::item(&file, id)),
        );
        edits.push(Edit::Insert {
            list,
            before,
            item: snippet.with_value(&value).map_err(|error| error.to_string())?,
        });
    }
    Ok(ChangeSet::new(name, edits).selecting(added))
}

/// Visits a value and then every part of it that the schema knows.
pub(super) fn visit(value: &mut Value, shape: Shape, visitor: &mut impl FnMut(&mut Value, Shape)) {
    visitor(value, shape);
    let name = value.name().to_owned();
    let parts: Vec<(PathStep, &mut Value)> = match value {
        Value::Record(_, fields) | Value::Map(fields) => {
            fields.iter_mut().map(|(key, part)| (PathStep::Field(key.clone()), part)).collect()
        }
        Value::List(items) | Value::Tuple(_, items) => {
            items.iter_mut().enumerate().map(|(at, part)| (PathStep::Index(at), part)).collect()
        }
        _ => Vec::new(),
    };
    for (step, part) in parts {
        if let Some(shape) = shape.step(&name, &step) {
            visit(part, shape, visitor);
        }
    }
}
