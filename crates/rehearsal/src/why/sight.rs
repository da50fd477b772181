//! Why an observer has not seen someone.

use greenroom_director::handles::ActorIx;
use greenroom_model::definitions::{Character, DetectionSettings, Settings};
use greenroom_model::language::Awareness;
use greenroom_model::{Address, FileKind};
use greenroom_world::{Body, Gait, SightBlocker, Terms, Undetectable};

use super::{Explainer, Explanation};
use crate::format::{away, metres, rounded};

type Actor<'a> = (ActorIx, &'a Body);

impl Explainer<'_> {
    /// Says what an observer knows of a target, such as `player`, and gives the detection score
    /// behind that.
    pub fn sight(self, observer: &str, target: &str) -> Option<Explanation> {
        let (observer, target) =
            (self.find(observer)?, self.find(target).filter(|_| target != observer)?);
        let state = self.world().awareness(observer.0, target.0);
        let why = self
            .awareness(observer.0, target.0, state)
            .because([self.detection(observer, target)?]);
        let is_mild = state != Awareness::Unaware && !self.world().character_of(observer.1).hostile;
        Some(why.because(is_mild.then(|| {
            let id = observer.1.character.map(|own| self.program().names.characters.id(own));
            let file = id.and_then(|id| self.project().file_with_id(FileKind::Character, id));
            let link = file.map(|file| Address::root(file.path()).field(Character::HOSTILE));
            self.about_actor(observer.0, "is not hostile, and so neither warns nor attacks")
                .link(link)
        })))
    }

    pub(super) fn awareness(
        self,
        observer: ActorIx,
        target: ActorIx,
        state: Awareness,
    ) -> Explanation {
        let name = self.name(target);
        let rest = match state {
            Awareness::Unaware => format!("has not seen {name}"),
            Awareness::Noticed => format!("has noticed {name}, but not clearly"),
            Awareness::Seen => format!("sees {name}"),
            Awareness::Lost => format!("has lost track of {name}"),
        };
        self.about_actor(observer, &rest)
    }

    /// The detection score term by term, or the reason why there is none.
    fn detection(self, observer: Actor<'_>, target: Actor<'_>) -> Option<Explanation> {
        let world = self.world();
        let score = world.score(observer.0, target.0);
        Some(match score.terms {
            Err(Undetectable::Absent) => {
                self.absence(observer.0).or_else(|| self.absence(target.0))?
            }
            _ if observer.1.is_shrunk() && self.program().player == Some(target.0) => self
                .about_actor(observer.0, "is shrunk")
                .because([self.distance_from_player(observer.0)]),
            _ if let Some(why) = self.absence(target.0) => why,
            Err(Undetectable::Invisible) => {
                self.about_actor(target.0, "is invisible").because(self.cutscene())
            }
            Err(Undetectable::OutOfRange) => match self.gap(observer.0, target.0) {
                None => self.on_different_maps(observer.0, target.0),
                Some(gap) => {
                    let range = world.static_world().detection_range(world.spot_of(observer.1).map);
                    self.about_actor(target.0, "is out of range").detail(format!(
                        "{}, and the range is {}",
                        away(gap),
                        metres(range.0)
                    ))
                }
            },
            Ok(terms) => {
                let (noticed, seen) = (
                    world.settings().detection.noticed_min,
                    world.seen_above(observer.0, target.0),
                );
                let detail = format!(
                    "{} (noticed above {}, seen above {})",
                    rounded(score.total),
                    rounded(noticed),
                    rounded(seen)
                );
                let due = (score.total > seen
                    && world.awareness(observer.0, target.0) != Awareness::Seen)
                    .then(|| {
                        self.about_actor(observer.0, "has not looked again yet")
                            .link(self.setting(Settings::DETECTION, DetectionSettings::INTERVAL))
                    });
                Explanation::new("Detection score")
                    .detail(detail)
                    .because(self.terms(terms, observer, target))
                    .because(due)
            }
        })
    }

    fn terms(
        self,
        terms: Terms,
        (observer, eyes): Actor<'_>,
        (target, body): Actor<'_>,
    ) -> Vec<Explanation> {
        let (world, is) = (self.world(), |rest: &str| self.about_actor(target, rest));
        let term = |name: &str, value: f64| {
            Explanation::new(name).detail(format!(
                "{}{}",
                if value >= 0.05 { "+" } else { "" },
                rounded(value)
            ))
        };
        let view = match world.sight_blocker(
            eyes,
            world.character_of(eyes).view_degrees,
            body.spot,
            body.sneaking,
        ) {
            Some(SightBlocker::EyesShut) => self.about_actor(observer, "is asleep"),
            Some(SightBlocker::OtherMap) => self.on_different_maps(observer, target),
            Some(SightBlocker::OutsideCone) => {
                is(&format!("is outside {}'s field of view", self.name(observer)))
            }
            Some(SightBlocker::BehindWall) => is("is behind a wall"),
            None => is(&format!("is in {}'s line of sight", self.name(observer))).detail(format!(
                "{}, at light level {}",
                away(eyes.spot.distance(body.spot)),
                rounded(world.static_world().light_at(body.spot))
            )),
        };
        let gait = match body.gait {
            Gait::Still => "stands still",
            Gait::Walking => "walks",
            Gait::Running => "runs",
        };
        let usual = [
            term("Base", terms.base),
            term("Sight", terms.sight).because([view]),
            term("Sound", terms.sound).because([is(gait)]),
            term("Skill", terms.skill).because(body.sneaking.then(|| is("sneaks"))),
        ];
        let rare = [("Sleep", terms.sleep), ("Combat", terms.combat)].into_iter();
        usual
            .into_iter()
            .chain(rare.filter(|(_, value)| *value != 0.0).map(|(name, value)| term(name, value)))
            .collect()
    }
}
