//! Why two actors do not talk.

use greenroom_director::handles::ActorIx;
use greenroom_director::{NodeOutcome, Pair};
use greenroom_model::definitions::{Settings, SocialSettings, Story, StoryEvent};
use greenroom_model::units::Ticks;
use greenroom_model::{Address, FileKind};
use greenroom_world::{Body, ConversationBlocker, GlobalConversationBlocker};

use super::{Explainer, Explanation};
use crate::format::{metres, rounded, seconds};

impl Explainer<'_> {
    /// Says what keeps two actors from a random conversation, or when they may next have one.
    pub fn talk(self, one: &str, other: &str) -> Option<Explanation> {
        let (world, director) = (self.world(), self.0.simulation().director());
        let both = [self.find(one)?, self.find(other).filter(|_| one != other)?];
        let [(first, _), (second, _)] = both;
        let names = format!("{} and {}", self.name(first), self.name(second));
        let run = director.holder(first, world);
        if run.is_some_and(|run| run.cast().any(|actor| actor == second)) {
            return Some(
                Explanation::new(format!("{names} are in a scene together"))
                    .because(self.role_in_scene(first)),
            );
        }
        for [(actor, body), (target, _)] in [both, [both[1], both[0]]] {
            if body.sociability.approach.is_some_and(|approach| approach.target == target) {
                let why =
                    self.about_actor(actor, &format!("is on the way to {}", self.name(target)));
                return Some(why.because(self.stories(Pair { initiator: actor, target }).1));
            }
        }
        let pairs = [(first, second), (second, first)]
            .map(|(initiator, target)| Pair { initiator, target });
        let mut obstacles: Vec<_> = world
            .global_talk_blocker(director)
            .map(|hush| self.global_talk_blocker(hush))
            .into_iter()
            .collect();
        obstacles.extend(both.iter().filter_map(|(actor, body)| self.talk_blocker(*actor, body)));
        let radius =
            both.iter().filter_map(|(_, body)| Some(world.social_radius(body)?.0)).reduce(f64::max);
        match (self.gap(first, second), radius) {
            (None, _) => obstacles.push(self.on_different_maps(first, second)),
            (Some(gap), Some(radius)) if gap > radius => obstacles.push(
                Explanation::new(format!("{names} are too far apart")).detail(format!(
                    "{}, and the limit is {}",
                    metres(gap),
                    metres(radius)
                )),
            ),
            _ => {}
        }
        let rest = world.cooldown_left(StoryEvent::Dialogue, pairs[0]);
        obstacles.extend((rest > Ticks::ZERO).then(|| {
            let why = Explanation::new(format!("{names} talked too recently"))
                .detail(format!("{} left", seconds(rest)));
            why.link(self.setting(Settings::SOCIAL, SocialSettings::SAME_ACTOR_SECONDS))
        }));
        let answers = pairs.map(|pair| (pair, self.stories(pair)));
        if answers.iter().all(|(_, (is_answered, _))| !is_answered) {
            obstacles.extend(answers.iter().map(|(pair, (_, nodes))| {
                let text = format!(
                    "No story node passes if {} starts the conversation",
                    self.name(pair.initiator)
                );
                Explanation::new(text).because(nodes.clone())
            }));
        }
        if !obstacles.is_empty() {
            return Some(Explanation::new(format!("{names} do not talk")).because(obstacles));
        }
        let tries = both.iter().map(|(actor, body)| {
            let (wait, chance) =
                (body.sociability.next_try - world.now(), world.social_chance(body));
            let why = self.about_actor(*actor, "will next try to start a conversation");
            why.detail(format!("in {}, with a chance of {}%", seconds(wait), rounded(chance.0)))
        });
        Some(Explanation::new(format!("{names} are free to talk")).because(tries))
    }

    fn global_talk_blocker(self, hush: GlobalConversationBlocker) -> Explanation {
        Explanation::new(match hush {
            GlobalConversationBlocker::PlayerTalksTo(actor) => {
                format!("Nobody starts talking while the player talks to {}", self.name(actor))
            }
            GlobalConversationBlocker::ComplexScene => {
                "Nobody starts talking while `complex_scene` is on".to_owned()
            }
        })
    }

    fn talk_blocker(self, actor: ActorIx, body: &Body) -> Option<Explanation> {
        let is = |rest: &str| self.about_actor(actor, rest);
        Some(match self.world().talk_blocker(actor, body)? {
            ConversationBlocker::Absent => self.absence(actor)?,
            ConversationBlocker::Task => {
                is("is not on a task that allows conversations").because(self.routine(actor, body))
            }
            ConversationBlocker::Asleep => is("is asleep").because(self.routine(actor, body)),
            ConversationBlocker::Alerted => is("is alerted").because(self.alertness(actor)),
            ConversationBlocker::Shrunk => {
                is("is shrunk").because([self.distance_from_player(actor)])
            }
            ConversationBlocker::HasAPart => {
                is("is busy").because(self.role_in_scene(actor).or_else(|| self.doing(actor)))
            }
            ConversationBlocker::Fleeing => is("is running away"),
            ConversationBlocker::Fighting => is("is in a fight"),
            ConversationBlocker::Meeting(other) => {
                is(&format!("is about to talk to {}", self.name(other)))
            }
        })
    }

    /// Whether a story would answer this pair now, and the result of each node that would be tried.
    fn stories(self, pair: Pair) -> (bool, Vec<Explanation>) {
        let director = self.0.simulation().try_event(StoryEvent::Dialogue, pair);
        let (mut is_answered, mut nodes) = (false, Vec::new());
        for (story, file) in self.project().files_of(FileKind::Story).enumerate() {
            let listens =
                file.definition::<Story>().is_some_and(|own| own.event == StoryEvent::Dialogue);
            let path = director.story_path(story.into()).filter(|_| listens);
            for (node, result) in path.into_iter().flat_map(|path| &path.tried) {
                is_answered |= *result == NodeOutcome::Passed;
                let why = Explanation::new(file.item_name(node))
                    .detail(self.narrator().node_result(result));
                nodes.push(why.link(Some(Address::item(file.path(), node))));
            }
        }
        (is_answered, nodes)
    }
}
