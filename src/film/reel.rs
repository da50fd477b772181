//! A cutscene that is ready to be drawn at any tick, for an export.

use std::collections::{BTreeSet, HashMap};

use greenroom_director::cutscene::{CutsceneSampler, Frame};
use greenroom_director::handles::MapIx;
use greenroom_files::Folder;
use greenroom_model::definitions::Cutscene;
use greenroom_model::document::Path;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Project};
use greenroom_rehearsal::FirstCut;
use greenroom_render::{Picture, Renderer, Scene};

use super::{Aspect, FilmError, FilmExport, Location, fonts_with, ground_picture};

/// The pictures of one cutscene.
pub struct Reel {
    /// The project, with the automatic cut in it if the subject is a scene.
    pub(super) project: Project,
    pub(super) folder: Option<Folder>,
    pub(super) sampler: CutsceneSampler,
    /// The name of the cutscene or the scene.
    pub(super) name: String,
    pub(super) size: [u32; 2],
    pub(super) warnings: BTreeSet<String>,
    aspect: Aspect,
    shows_thirds: bool,
    renderer: Renderer,
    locations: HashMap<MapIx, Location>,
    /// The letters that were looked for among the system's fonts.
    sought: BTreeSet<char>,
}

impl Reel {
    pub fn new(
        export: &FilmExport,
        project: &Project,
        folder: Option<&Folder>,
    ) -> Result<Self, FilmError> {
        let subject = &export.subject;
        let file = project
            .file(subject)
            .ok_or_else(|| FilmError::Refused(format!("{subject} does not exist")))?;
        // A missing camera script is no obstacle, since the timeline's camera replaces it.
        let script = Path::root().field(Cutscene::CAMERA_SCRIPT);
        let errors = Vec::from_iter(file.errors().filter(|error| error.path != script).cloned());
        if !errors.is_empty() {
            return Err(FilmError::Broken(file.name(), errors));
        }
        let (project, cutscene) = if subject.kind() == FileKind::Scene {
            let cut = FirstCut::of(project, subject.id());
            let cut = cut.map_err(|error| FilmError::Refused(error.to_string()))?;
            (cut.project, cut.file)
        } else {
            (project.clone(), subject.clone())
        };
        let sampler = CutsceneSampler::new(&project, cutscene.id(), export.language.as_deref())
            .map_err(|error| FilmError::Refused(error.to_string()))?;
        let height = export.height.unwrap_or_else(|| export.product.usual_height(&export.path));
        Ok(Self {
            project,
            folder: folder.cloned(),
            sampler,
            name: file.name(),
            size: export.aspect.size(height),
            warnings: BTreeSet::new(),
            aspect: export.aspect,
            shows_thirds: export.shows_thirds,
            renderer: Renderer::default(),
            locations: HashMap::new(),
            sought: BTreeSet::new(),
        })
    }

    pub fn duration(&self) -> Ticks {
        self.sampler.duration()
    }

    pub fn picture(&mut self, tick: f64) -> Picture {
        let scene = self.scene(&self.frame(tick));
        self.draw(&scene)
    }

    pub(super) fn frame(&self, tick: f64) -> Frame {
        self.sampler.instance().fitted(self.sampler.frame(tick), self.aspect.ratio())
    }

    pub(super) fn scene(&mut self, frame: &Frame) -> Scene {
        let (instance, map) = (self.sampler.instance(), frame.camera.pose.map);
        let location = self.locations.entry(map).or_insert_with(|| {
            let map = instance.map_id(map);
            let ground = ground_picture(&self.project, self.folder.as_ref(), map);
            let ground = ground.and_then(|(_, decode)| {
                decode().map_err(|reason| self.warnings.insert(reason)).ok()
            });
            Location::new(&self.project, map, ground, |door| door.locked)
        });
        Scene { shows_thirds: self.shows_thirds, ..location.scene(instance, frame, None) }
    }

    pub(super) fn draw(&mut self, scene: &Scene) -> Picture {
        let mut lacking = self.renderer.fonts.lacking_for(scene);
        lacking.retain(|letter| self.sought.insert(*letter));
        if !lacking.is_empty() {
            fonts_with(lacking).into_iter().for_each(|(_, font)| self.renderer.fonts.add(font));
        }
        self.renderer.draw(scene, self.size)
    }

    pub(super) fn into_warnings(self) -> Vec<String> {
        let script = self.sampler.problem().map(|problem| {
            format!("{problem}. Where the script fails, the timeline's camera is used.")
        });
        let unfound =
            String::from_iter(self.renderer.fonts.lacking(&String::from_iter(&self.sought)));
        let letters = (!unfound.is_empty()).then(|| {
            format!(
                "No font on this computer has these letters, so they are drawn as boxes: {unfound}"
            )
        });
        script.into_iter().chain(letters).chain(self.warnings).collect()
    }
}
