//! Presents a game's stage to the director, and lets through only answers that it can keep.

use std::ops::{Deref, DerefMut};

use glam::DVec2;
use greenroom_director::handles::{ActorIx, Names};
use greenroom_director::stage::{self, FAR, Obstacle, Remaining};
use greenroom_director::{EvalError, cutscene};
use greenroom_model::language;
use greenroom_model::units::{Degrees, Metres, Seconds};

use crate::query::Wanted;
use crate::{Answer, Directive, Engagement, Order, Pose, Query, Situation, Stage, Status, Ticket};

pub(crate) struct Adapter<'a> {
    pub names: &'a Names,
    pub stage: Lent<'a>,
}

/// The director takes one kind of stage, also for its questions, which change nothing.
pub(crate) enum Lent<'a> {
    ToAsk(&'a dyn Stage),
    ToDirect(&'a mut dyn Stage),
}

impl<'a> Deref for Lent<'a> {
    type Target = dyn Stage + 'a;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::ToAsk(stage) => *stage,
            Self::ToDirect(stage) => *stage,
        }
    }
}

impl DerefMut for Lent<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::ToAsk(_) => unreachable!("it is lent so only behind a shared reference"),
            Self::ToDirect(stage) => *stage,
        }
    }
}

impl Adapter<'_> {
    fn pose(&self, Pose { map, x, y, facing }: Pose) -> Result<cutscene::Pose, EvalError> {
        let unknown = || EvalError::new(format!("the stage named `{map}`, which is no map"));
        let map = self.names.maps.find(&map).ok_or_else(unknown)?;
        Ok(cutscene::Pose {
            map,
            at: DVec2::new(sane(x)?, sane(y)?),
            facing: Degrees(sane(facing)?),
        })
    }
}

/// A save could not hold an infinity, and sums of poses must not make one.
fn sane(number: f64) -> Result<f64, EvalError> {
    let beyond = || EvalError::new("the stage answered with a pose that is out of range");
    Some(number).filter(|number| number.abs() <= FAR).ok_or_else(beyond)
}

impl greenroom_director::Stage for Adapter<'_> {
    fn situation(&self, actor: ActorIx) -> stage::Situation {
        let Situation { dead, disabled, fighting, talking, sees_fight, alerted } =
            self.stage.situation(self.names.actors.id(actor));
        stage::Situation { dead, disabled, fighting, talking, sees_fight, alerted }
    }

    fn ask(&self, query: &stage::Query) -> Result<stage::Answer, EvalError> {
        use stage::Answer as Inner;
        let query = Query::of(query, self.names);
        let answer =
            self.stage.ask(query).ok_or_else(|| EvalError::new("the stage gave no answer"))?;
        Ok(match (query.wants(), answer) {
            (Wanted::Flag, Answer::Flag(flag)) => Inner::Flag(flag),
            (Wanted::Number, Answer::Number(number)) if number.is_finite() => Inner::Number(number),
            (Wanted::Level, Answer::Level(level)) => {
                Inner::Level(language::AlertLevel::named(level.word()).unwrap_or_default())
            }
            (Wanted::Awareness, Answer::Awareness(state)) => {
                Inner::Awareness(language::Awareness::named(state.word()).unwrap_or_default())
            }
            (Wanted::Pose, Answer::Pose(pose)) => {
                let pose = pose.map(|pose| self.pose(pose)).transpose()?;
                let point =
                    |pose: cutscene::Pose| stage::Place::Point { map: Some(pose.map), at: pose.at };
                match query {
                    Query::Pose { .. } => Inner::Pose(pose),
                    _ => Inner::Place(pose.map(point)),
                }
            }
            (wanted, _) => {
                let wanted = match wanted {
                    Wanted::Flag => "true or false",
                    Wanted::Number => "a finite number",
                    Wanted::Level => "an alert level",
                    Wanted::Awareness => "a state of awareness",
                    Wanted::Pose => "a pose",
                };
                return Err(EvalError::new(format!("the stage did not answer with {wanted}")));
            }
        })
    }

    fn perform(&mut self, directive: &stage::Directive) -> Result<(), EvalError> {
        self.stage.perform(Directive::of(directive, self.names)).map_err(EvalError::new)
    }

    fn order(&mut self, order: stage::Order) -> stage::Ticket {
        stage::Ticket(self.stage.order(Order::of(&order, self.names)).0)
    }

    fn status(&self, ticket: stage::Ticket) -> stage::Status {
        match self.stage.status(Ticket(ticket.0)) {
            Status::Running { metres, seconds } => stage::Status::Running(Remaining {
                distance: Metres(sane(metres).unwrap_or(FAR)),
                time: Seconds(seconds).ticks(),
            }),
            // Only the editor shows which obstacle it is.
            Status::Blocked => stage::Status::Blocked(Obstacle::NoPath),
            Status::Done => stage::Status::Done,
        }
    }

    fn hold(&mut self, ticket: stage::Ticket, held: bool) {
        self.stage.hold(Ticket(ticket.0), held);
    }

    fn release(&mut self, ticket: stage::Ticket) {
        self.stage.release(Ticket(ticket.0));
    }

    fn engage(&mut self, actor: ActorIx, engagement: Option<stage::Engagement>) {
        let engagement = engagement.map(|own| Engagement { ignores_alerts: own.ignores_alerts });
        self.stage.engage(self.names.actors.id(actor), engagement);
    }
}
