//! The names under which a player sees those who speak.

use greenroom_model::{Kind, Project, Symbol};

use super::Program;

impl Program {
    /// An actor's name, in the language that is played. A stand-in goes by the name of its role in
    /// `scene`, or else of the first role that it plays.
    pub fn speaker_name(&self, project: &Project, actor: &str, scene: Option<&str>) -> String {
        let handle = self.names.actors.find(actor);
        let roles = || {
            let own = self.stand_in_roles.iter().filter(|(own, _)| Some(*own) == handle);
            own.map(|(_, role)| role)
        };
        let role = roles().find(|role| role.split().0 == scene).or_else(|| roles().next());
        let symbol = role.cloned().unwrap_or_else(|| Symbol::new(Kind::Actor, actor));
        project.name_in(&symbol, self.language.as_deref())
    }
}
