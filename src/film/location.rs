//! Turns a cutscene's frame into the scene that the renderer draws.

use std::sync::Arc;

use greenroom_director::cutscene::{CameraPose, CutsceneInstance, Frame};
use greenroom_director::handles::ActorIx;
use greenroom_files::Folder;
use greenroom_model::definitions::{Door, Map};
use greenroom_model::units::TICKS_PER_SECOND;
use greenroom_model::{FileKind, Project, ProjectFile};
use greenroom_render::{Backdrop, Camera, Figure, Scene, Set, Subtitle, Texture};
use greenroom_world::World;

use super::{cast, walls};

/// The latest subtitles are shown, up to this many.
const MOST_SUBTITLES: usize = 4;

/// One map, made ready for filming.
pub struct Location {
    project: Project,
    map: Option<String>,
    set: Arc<Set>,
    /// Each actor that the map places, with its id.
    placed: Vec<(String, Figure)>,
}

/// The renderer's camera for a pose.
pub fn camera(view: CameraPose) -> Camera {
    Camera::new(view.eye, view.yaw.0, -view.pitch.0, view.fov.0)
}

/// The file of the picture that lies on a map's ground, and the work of decoding it.
pub fn ground_picture<'a>(
    project: &'a Project,
    folder: Option<&Folder>,
    map: Option<&str>,
) -> Option<(&'a ProjectFile, impl FnOnce() -> Result<Texture, String> + Send + use<>)> {
    let background = project.definition::<Map>(map?)?.background.as_ref()?;
    let file = project.file_with_id(FileKind::Image, background.image.as_str())?;
    let (folder, path) = (folder?.clone(), file.path().clone());
    let decode = move || {
        let bytes = folder.read_asset(&path).map_err(|error| error.to_string())?;
        Texture::decode(&bytes).map_err(|error| format!("{path} cannot be shown: {error}"))
    };
    Some((file, decode))
}

impl Location {
    /// With no map, the location is bare ground.
    pub fn new(
        project: &Project,
        map: Option<&str>,
        ground: Option<Texture>,
        is_locked: impl Fn(&Door) -> bool,
    ) -> Self {
        let definition = map.and_then(|id| project.definition::<Map>(id));
        let set = definition.map(|map| Set {
            is_indoors: map.interior,
            backdrop: map.background.as_ref().zip(ground).map(|(own, texture)| Backdrop {
                texture,
                at: own.at.0,
                width: own.metres_wide.0,
            }),
            walls: walls::blocks(map, is_locked),
            water: map.water.iter().map(|own| own.points.iter().map(|at| at.0).collect()).collect(),
        });
        let actors = definition.into_iter().flat_map(|map| &map.actors);
        let placed = actors.filter(|actor| !actor.disabled).map(|actor| {
            let (id, character) = (actor.id.as_str(), Some(actor.character.as_str()));
            (id.to_owned(), cast::standing(project, id, character, (actor.at.0, actor.facing)))
        });
        Self {
            project: project.clone(),
            map: map.map(str::to_owned),
            set: set.unwrap_or_default().into(),
            placed: placed.collect(),
        }
    }

    pub fn is_of(&self, project: &Project, map: Option<&str>) -> bool {
        self.project.is_same(project) && self.map.as_deref() == map
    }

    /// The scene of a frame whose camera is on this map. Those who are not in the cast are where
    /// `world` has them or, with no world, where the map places them.
    pub fn scene(
        &self,
        instance: &CutsceneInstance,
        frame: &Frame,
        world: Option<&World>,
    ) -> Scene {
        let (project, program) = (&self.project, instance.program());
        let id = |actor: ActorIx| &**program.names.actors.id(actor);
        let seconds = frame.tick / f64::from(TICKS_PER_SECOND);
        let look = |actor: ActorIx, place| {
            let body = world.and_then(|world| world.body(actor));
            let spawned =
                body.and_then(|body| body.character).map(|own| &**program.names.characters.id(own));
            cast::standing(
                project,
                id(actor),
                spawned.or_else(|| cast::character_of(project, id(actor))),
                place,
            )
        };
        let map = frame.camera.pose.map;
        let present = frame.cast.iter().filter(|member| member.visible && member.pose.map == map);
        let mut figures = Vec::from_iter(present.map(|member| {
            let is_speaking = frame.subtitles.iter().any(|own| own.actor == Some(member.actor));
            let figure = look(member.actor, (member.pose.at, member.pose.facing));
            cast::acting(figure, cast::stance_in_cast(member), is_speaking, seconds)
        }));
        let is_bystander = |actor: &str| frame.cast.iter().all(|member| id(member.actor) != actor);
        match world {
            Some(world) => {
                let here =
                    world.unshrunk().filter(|(_, body)| body.spot.map == map && !body.disabled);
                figures.extend(here.filter(|(actor, _)| is_bystander(id(*actor))).map(
                    |(actor, body)| {
                        let figure = look(actor, (body.spot.at, body.facing));
                        cast::acting(figure, cast::stance_in_world(body), false, seconds)
                    },
                ));
            }
            None => {
                let others = self.placed.iter().filter(|(actor, _)| is_bystander(actor));
                figures.extend(others.map(|(_, figure)| *figure));
            }
        }
        let latest = &frame.subtitles[frame.subtitles.len().saturating_sub(MOST_SUBTITLES)..];
        let subtitles = latest.iter().map(|subtitle| Subtitle {
            speaker: subtitle.actor.map(|actor| {
                (
                    program.speaker_name(project, id(actor), None),
                    look(actor, Default::default()).colour,
                )
            }),
            text: subtitle.text.to_string(),
        });
        Scene {
            camera: camera(frame.camera.view),
            set: self.set.clone(),
            figures,
            fade: frame.fade_permille as f32 / 1000.0,
            subtitles: subtitles.collect(),
            shows_thirds: false,
        }
    }
}
