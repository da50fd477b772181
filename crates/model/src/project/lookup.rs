//! Finds things by symbol, and the uses of them.

use std::collections::BTreeSet;

use greenroom_document::Path;

use super::{Project, ProjectFile};
use crate::definitions::{Cutscene, Manifest, Scene};
use crate::{Address, FileKind, FilePath, Kind, Symbol, Use, ids};

impl Project {
    /// The file that is, or that declares, `symbol`.
    pub fn declaring_file(&self, symbol: &Symbol) -> Option<&ProjectFile> {
        let declares = |file: &&ProjectFile| file.may_declare(symbol.kind, symbol.split().1);
        match (symbol.kind, symbol.split().0) {
            (Kind::File(_), _) => self.declarers_of(symbol).next(),
            (Kind::Variable | Kind::Function, _) => {
                self.file(&FilePath::project()).filter(declares)
            }
            (Kind::Actor, _) => (self.declarers_of(symbol).find(declares))
                .or_else(|| self.declarers_of(symbol).next())
                .or_else(|| {
                    (self.broken_maps > 0).then(|| self.files_of(FileKind::Map).find(declares))?
                }),
            (kind, file) => {
                let file = file?;
                let named = kind
                    .declaring_file_kinds()
                    .iter()
                    .filter_map(|kind| self.file_with_id(*kind, file));
                named.into_iter().find(declares)
            }
        }
    }

    pub fn declares(&self, symbol: &Symbol) -> bool {
        self.declaring_file(symbol).is_some()
    }

    /// Every symbol of a kind, or only those of the file with the id `file`.
    pub fn symbols(&self, kind: Kind, file: Option<&str>) -> Vec<Symbol> {
        let declaring_file_kinds = match kind {
            Kind::File(_) | Kind::Actor => {
                return self.declared(kind).map(|(symbol, _)| symbol.clone()).collect();
            }
            Kind::Variable | Kind::Function => &[FileKind::Project],
            _ => kind.declaring_file_kinds(),
        };
        let files = declaring_file_kinds.iter().flat_map(|holder| {
            let all = file.is_none().then(|| self.files_of(*holder)).into_iter().flatten();
            all.chain(file.and_then(|file| self.file_with_id(*holder, file)))
        });
        files
            .flat_map(|holder| holder.item_ids(kind).map(|id| Symbol::item(kind, holder.id(), id)))
            .collect()
    }

    /// What the editor calls a thing.
    pub fn name_of(&self, symbol: &Symbol) -> String {
        let id = symbol.split().1;
        match (symbol.kind, self.declaring_file(symbol)) {
            (Kind::Variable | Kind::Function, _) => id.to_owned(),
            (Kind::File(_), Some(file)) => file.name(),
            (Kind::Place, Some(file)) => {
                self.marker_name_of_place(file, id).unwrap_or_else(|| file.item_name(id))
            }
            (_, Some(file)) => file.item_name(id),
            (Kind::Actor, None) => {
                self.name_of_stand_in(id).unwrap_or_else(|| ids::display_name(id))
            }
            (_, None) => ids::display_name(id),
        }
    }

    /// A stand-in has the id of its role, and goes by the role's name. If roles with that id differ,
    /// it goes by the name from which the id was made, as `tian_zhong` is from 田中.
    fn name_of_stand_in(&self, id: &str) -> Option<String> {
        let scenes = self.files_of(FileKind::Scene).filter_map(ProjectFile::definition::<Scene>);
        let roles = scenes.flat_map(|scene| &scene.cast).filter(|role| role.id.as_str() == id);
        let roles = Vec::from_iter(roles);
        let mut unplayed = roles.iter().filter(|role| role.actor.is_none()).map(|role| &role.name);
        let shared = unplayed.next().filter(|first| unplayed.all(|other| other == *first));
        let mut names = roles.iter().filter_map(|role| role.name.as_ref());
        let origin = || names.find(|name| id.starts_with(&ids::make(name, "role", |_| false)));
        shared.and_then(Option::as_ref).or_else(origin).cloned()
    }

    /// A cutscene's place without a name is shown by its marker's name. Its own id is no use as a name
    /// if the editor made that id up, or if it is the id of some marker, perhaps a different one.
    fn marker_name_of_place(&self, cutscene: &ProjectFile, id: &str) -> Option<String> {
        let places = &cutscene.definition::<Cutscene>()?.places;
        let place = places.iter().find(|place| place.id.as_str() == id)?;
        let marker = Symbol::new(Kind::Marker, place.marker.as_str());
        let mut maps = self.files_of(FileKind::Map);
        let is_nameless = !cutscene.has_name(id)
            && (ids::without_suffix(id) != id
                || maps.any(|map| map.item_kind(id) == Some(Kind::Marker)));
        (is_nameless && self.declares(&marker)).then(|| self.name_of(&marker))
    }

    /// Where a thing is declared.
    pub fn address_of(&self, symbol: &Symbol) -> Option<Address> {
        let (file, id) = (self.declaring_file(symbol)?, symbol.split().1);
        let path = match symbol.kind {
            Kind::Variable => Path::root().field(Manifest::VARIABLES).field(id),
            Kind::Function => Path::item(id),
            kind if file.item_kind(id) == Some(kind) => Path::item(id),
            _ => Path::root(),
        };
        Some(Address { file: file.path().clone(), path })
    }

    /// The symbols that are declared at an address or inside it.
    pub fn symbols_within(&self, address: &Address) -> BTreeSet<Symbol> {
        let Some(file) = self.file(&address.file) else { return BTreeSet::new() };
        let is_whole = address.path == Path::root();
        let node = file.document().and_then(|document| document.find(&address.path));
        let range = node.map(|node| node.key_span().to(node.span()).range()).unwrap_or_default();
        let items = file.source.items.iter().chain(&file.source.functions);
        items
            .filter(|(_, item)| range.contains(&item.span.start))
            .map(|(id, item)| Symbol::item(item.kind, file.id(), id))
            .chain(is_whole.then(|| Symbol::file(file.path().kind(), file.id())))
            .collect()
    }

    /// The uses of what is declared at or inside any of `addresses`, from outside them all.
    pub fn uses_of(&self, addresses: &[Address]) -> Vec<(Address, &Use)> {
        let symbols: BTreeSet<_> =
            addresses.iter().flat_map(|at| self.symbols_within(at)).collect();
        let mut found = Vec::new();
        for file in self.files() {
            let Some(document) = file.document() else { continue };
            let own = addresses.iter().filter(|address| address.file == *file.path());
            let inside: Vec<_> = own.filter_map(|address| document.find(&address.path)).collect();
            for used in file.uses().iter().filter(|used| symbols.contains(&used.symbol)) {
                if !inside.iter().any(|node| node.span().range().contains(&used.span.start)) {
                    let path = document.path_at(used.span.start);
                    found.push((Address { file: file.path().clone(), path }, used));
                }
            }
        }
        found
    }

    /// Some files, the project file, and all that they refer to, however indirectly.
    pub fn with_dependencies(&self, starts: &[FilePath]) -> Vec<&ProjectFile> {
        let mut seen = BTreeSet::from_iter(starts.iter().cloned().chain([FilePath::project()]));
        let mut reached: Vec<_> = seen.iter().filter_map(|path| self.file(path)).collect();
        let mut next = 0;
        while let Some(&file) = reached.get(next) {
            let declaring_file_kinds =
                file.uses().iter().filter_map(|used| self.declaring_file(&used.symbol));
            reached
                .extend(declaring_file_kinds.filter(|holder| seen.insert(holder.path().clone())));
            next += 1;
        }
        reached
    }
}
