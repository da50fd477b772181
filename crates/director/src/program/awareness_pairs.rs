//! The pairs of actors whose awareness the project's code asks about.

use greenroom_model::FileKind;
use greenroom_model::language::{Code, Question};

use super::{ActorRef, Expression, Instruction, Linker};
use crate::Director;
use crate::handles::{ActorIx, QuestIx, SceneIx};

/// The arguments of one `awareness` question, and the scene or quest that asks it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedPair {
    scene: Option<SceneIx>,
    quest: Option<QuestIx>,
    /// The observer, and then the target.
    who: [ActorRef; 2],
}

impl NamedPair {
    /// The pairs in the file that is being linked. A take has none here, since its questions
    /// concern only its own run.
    pub(super) fn all_in(linker: &Linker<'_>) -> Vec<Self> {
        let Some(file) = linker.file.filter(|file| file.path().kind() != FileKind::Take) else {
            return Vec::new();
        };
        let (names, name) = (&linker.program.names, Question::Awareness.signature().name);
        let id_as = |kind| Some(file.id()).filter(|_| file.path().kind() == kind);
        let pairs =
            file.code().filter(|(text, _)| text.contains(name)).flat_map(
                |(text, code)| match code {
                    Code::Condition(term) => linker.term(term, text).awareness_pairs(),
                    Code::Fragment(block) => {
                        Instruction::awareness_pairs(&linker.statements(block, text))
                    }
                },
            );
        let pair = |who| Self {
            scene: id_as(FileKind::Scene).and_then(|id| names.scenes.find(id)),
            quest: id_as(FileKind::Quest).and_then(|id| names.quests.find(id)),
            who,
        };
        pairs.map(pair).collect()
    }
}

impl Expression {
    /// The observer and the target of each `awareness` question in the expression.
    pub fn awareness_pairs(&self) -> Vec<[ActorRef; 2]> {
        match self {
            Self::Ask(Question::Awareness, arguments)
                if let [Self::Actor(observer), Self::Actor(target)] = **arguments =>
            {
                vec![[observer, target]]
            }
            _ => self.parts().iter().flat_map(Self::awareness_pairs).collect(),
        }
    }
}

impl Instruction {
    /// The observer and the target of each `awareness` question in a block.
    pub fn awareness_pairs(block: &[Self]) -> Vec<[ActorRef; 2]> {
        let pairs = |instruction: &Self| match instruction {
            Self::Do(_, values) | Self::DoInGame(_, values) => {
                values.iter().flat_map(Expression::awareness_pairs).collect()
            }
            Self::Assign(_, value) => value.awareness_pairs(),
            Self::If(test, then, otherwise) => [
                test.awareness_pairs(),
                Self::awareness_pairs(then),
                Self::awareness_pairs(otherwise),
            ]
            .concat(),
            Self::StartQuestWith(..) | Self::FillAlias(..) | Self::Broken(_) => Vec::new(),
        };
        block.iter().flat_map(pairs).collect()
    }
}

impl Director {
    /// Each observer and target that the project's code names. An alias means its usual actor, and
    /// its actor in each running instance.
    pub fn named_pairs(&self) -> impl Iterator<Item = [ActorIx; 2]> {
        self.program.named_pairs.iter().flat_map(move |&NamedPair { scene, quest, who }| {
            let scene = scene.map(|scene| &self.program.scenes[scene]);
            let quest = quest.or(scene.and_then(|scene| scene.quest));
            let instances = quest.into_iter().flat_map(|quest| self.state.instances_of(quest));
            let running =
                instances.map(|(_, instance)| instance).filter(|own| own.progress.running);
            running.map(Some).chain([None]).filter_map(move |instance| {
                let actor = |who| {
                    let who = match who {
                        ActorRef::Role(role) => scene?.cast.get(role)?.player?,
                        other => other,
                    };
                    match (who, instance) {
                        (ActorRef::Actor(actor), _) => Some(actor),
                        (ActorRef::Alias(alias), Some(instance)) => *instance.aliases.get(alias)?,
                        (ActorRef::Alias(alias), None) => {
                            self.program.quests[quest?].aliases.get(alias)?.usual
                        }
                        (ActorRef::Role(_) | ActorRef::Initiator | ActorRef::Target, _) => None,
                    }
                };
                Some([actor(who[0])?, actor(who[1])?])
            })
        })
    }
}
