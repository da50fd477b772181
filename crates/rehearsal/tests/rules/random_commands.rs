//! Random commands and questions from the whole vocabulary. `benches/soak` uses this file too.

use greenroom_director::{Dice, RandomStream};
use greenroom_model::language::{self, AlertLevel, Command, Question, Signature, Type};
use greenroom_model::schema::CodeKind;
use greenroom_model::units::{EXTENT, Ticks};
use greenroom_model::{Kind, Project, Scope};
use greenroom_rehearsal::Cue;

/// Five minutes.
pub const END: Ticks = Ticks(6000);

struct Generator<'a> {
    project: &'a Project,
    stream: RandomStream,
}

impl Generator<'_> {
    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        self.stream.dice().pick(among).expect("there are some").clone()
    }

    fn call(&mut self, signature: &Signature) -> String {
        let arguments = signature.parameters.iter().map(|(_, kind)| self.value(*kind));
        format!("{}({})", signature.name, arguments.collect::<Vec<_>>().join(", "))
    }

    fn id(&mut self, kind: Kind) -> String {
        let symbols = self.project.symbols(kind, None);
        self.stream.dice().pick(&symbols).map_or("nothing".to_owned(), |it| it.id.to_string())
    }

    fn value(&mut self, kind: Type) -> String {
        match kind {
            Type::Number => {
                self.pick(&[0.0, -1.0, 0.5, 9.0, 23.99, 45.0, 400.0, EXTENT]).to_string()
            }
            Type::Stage => self.pick(&["10", "20", "rumours"]).into(),
            Type::Flag => self.pick(&["true", "false"]).into(),
            Type::Text => "'smugglers'".into(),
            Type::Name => "ping".into(),
            Type::Level => self.pick(AlertLevel::ALL).word().into(),
            Type::Actor if self.pick(&[true, false, false]) => "player".into(),
            Type::Actor | Type::NewActor => self.id(Kind::Actor),
            Type::Place => {
                let kind = self.pick(&[Type::Actor, Type::Marker, Type::Point]);
                self.value(kind)
            }
            Type::Point => {
                let question = self.pick(&[Question::Point, Question::Interest, Question::Ghost]);
                self.call(question.signature())
            }
            Type::Any | Type::Rest | Type::Awareness => {
                let question = self.pick(Question::ALL);
                self.call(question.signature())
            }
            Type::Interactable => {
                let kind = self.pick(&[Kind::Actor, Kind::Door, Kind::Marker]);
                self.id(kind)
            }
            _ => self.id(kind.kinds()[0]),
        }
    }
}

/// A command every quarter of a second. Invalid commands, such as setting a stage that the quest
/// lacks, are left out.
pub fn random_commands(project: &Project, seed: u64) -> Vec<(Command, Cue)> {
    let mut generator = Generator { project, stream: Dice::new(seed).stream() };
    let cues = (0..END.0).step_by(5).map(|tick| {
        let command = generator.pick(Command::ALL);
        let text = match command {
            Command::SetAnswer => {
                let [actor, answer] = [Type::Actor, Type::Flag].map(|kind| generator.value(kind));
                format!("set_answer(has_item({actor}, 'ring'), {answer})")
            }
            _ => generator.call(command.signature()),
        };
        (command, Cue { at: Ticks(tick), text: text.into() })
    });
    let scope = Scope::global(project);
    cues.filter(|(_, cue)| language::check(CodeKind::Fragment, &cue.text, &scope).result.is_ok())
        .collect()
}
