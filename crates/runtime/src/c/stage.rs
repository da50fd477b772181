//! A stage that is made of C functions.

use std::ffi::{CStr, c_char, c_void};
use std::mem::offset_of;

use greenroom_director::stage::{AnswerKind, NO_PERFORM};

use super::boundary::{Failure, Fallible, borrow, c_string, text};
use super::data::GreenroomData;
use super::json::to_json;
use crate::{
    AlertLevel, Answer, Awareness, Directive, Engagement, Order, Pose, Query, Situation, Stage,
    Status, Ticket,
};

/// The facts about an actor that may pause or end its scene. Your function gets this with all
/// fields false.
#[repr(C)]
#[derive(Default)]
pub struct GreenroomSituation {
    pub dead: bool,
    /// The actor is absent from the world, or has not been spawned.
    pub disabled: bool,
    /// The actor attacks or is attacked.
    pub fighting: bool,
    /// The player is talking to the actor.
    pub talking: bool,
    pub sees_fight: bool,
    /// The actor's alert level is above `free`.
    pub alerted: bool,
}

/// The answer to a query. Your function gets this zeroed, and sets the fields that the query needs.
/// A text must stay valid until the stage is next called, or until the call into greenroom returns.
#[repr(C)]
#[derive(Default)]
pub struct GreenroomAnswer {
    pub flag: bool,
    pub number: f64,
    /// An alert level or a state of awareness, such as `light_alert`. For one of your own
    /// questions, this is the text, or the id of the actor or the marker.
    pub word: *const c_char,
    /// With `x`, `y`, `facing` and `z`, a pose. NULL is nowhere.
    pub map: *const c_char,
    pub x: f64,
    pub y: f64,
    pub facing: f64,
    /// The height of the floor.
    pub z: f64,
}

impl GreenroomAnswer {
    /// # Safety
    /// `map` is null, or a string.
    unsafe fn pose(&self) -> Option<Pose> {
        // SAFETY: the caller's promise.
        let map = unsafe { text(self.map, "map") }.ok()?;
        Some(Pose::new(map, self.x, self.y, self.facing).with_z(self.z))
    }
}

/// The progress of a package. Your function gets this zeroed, which means that the package is under
/// way.
#[repr(C)]
#[derive(Default)]
pub struct GreenroomStatus {
    pub done: bool,
    /// The package cannot go on for now.
    pub blocked: bool,
    /// What is left of the package. Its scene is `stalled` once neither figure has fallen for long.
    pub metres: f64,
    pub seconds: f64,
}

/// Your game's world. Each function gets `user`. Its other arguments last only until it returns. A
/// function must return, and must not throw or jump. `order` and `status` are required, and the
/// others may be NULL.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GreenroomStage {
    /// `sizeof(GreenroomStage)`, by which a later release tells what you were compiled with. It
    /// grows whenever one of the structs that a stage fills in does, and an earlier release refuses it.
    pub size: usize,
    pub user: *mut c_void,
    /// Reports the situation of an actor in a scene.
    pub situation: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            actor: *const c_char,
            situation: *mut GreenroomSituation,
        ),
    >,
    /// Answers a condition's question, or declines with false.
    pub ask: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            query: *const GreenroomData,
            answer: *mut GreenroomAnswer,
        ) -> bool,
    >,
    /// Does something at once and returns NULL, or returns why it cannot, in a text that lasts as an
    /// answer's does.
    pub perform: Option<
        unsafe extern "C" fn(user: *mut c_void, directive: *const GreenroomData) -> *const c_char,
    >,
    /// Begins something that lasts until it is released, and returns a ticket of your choice for it.
    pub order: Option<unsafe extern "C" fn(user: *mut c_void, order: *const GreenroomData) -> u64>,
    /// Says how far a package has come, or a line after `greenroom_let_stage_end_lines`. The director
    /// times all other orders itself.
    pub status:
        Option<unsafe extern "C" fn(user: *mut c_void, ticket: u64, status: *mut GreenroomStatus)>,
    /// Freezes an order while its scene is paused, or lets it go on.
    pub hold: Option<unsafe extern "C" fn(user: *mut c_void, ticket: u64, held: bool)>,
    /// Ends an order, done or not.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void, ticket: u64)>,
    /// A scene has taken an actor, or with NULL has let it go.
    pub engage: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            actor: *const c_char,
            engagement: *const GreenroomData,
        ),
    >,
    /// Says where a marker is in your own level, as a pose. With false, the marker is where its map
    /// has it. A cutscene asks about each of its markers as it starts.
    pub marker: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            marker: *const c_char,
            answer: *mut GreenroomAnswer,
        ) -> bool,
    >,
}

/// A stage whose functions may be called with its `user`.
pub struct Callbacks(GreenroomStage);

impl Callbacks {
    /// # Safety
    /// `stage` is null, or has at least the `size` that it begins with. Its functions keep to their
    /// declarations for as long as the result is used.
    pub unsafe fn copy(stage: *const GreenroomStage) -> Fallible<Self> {
        // SAFETY: a stage of any release begins with its size.
        let size = *unsafe { borrow(stage.cast::<usize>(), "stage") }?;
        if ![offset_of!(GreenroomStage, marker), size_of::<GreenroomStage>()].contains(&size) {
            return Err(Failure::misuse(
                "the stage's `size` is not `sizeof(GreenroomStage)`".into(),
            ));
        }
        // A stage from an earlier header lacks the last functions, which stay NULL.
        let (given, mut stage) = (stage.cast::<u8>(), GreenroomStage::default());
        // SAFETY: both have at least `size` bytes, and those end where a field does.
        unsafe { given.copy_to_nonoverlapping((&raw mut stage).cast(), size) };
        if stage.order.is_none() || stage.status.is_none() {
            return Err(Failure::misuse("a stage needs `order` and `status`".into()));
        }
        Ok(Self(stage))
    }
}

impl Stage for Callbacks {
    fn situation(&self, actor: &str) -> Situation {
        let mut told = GreenroomSituation::default();
        if let Some(situation) = self.0.situation {
            // SAFETY: the promise to `copy`; the arguments outlive the call.
            unsafe { situation(self.0.user, c_string(actor).as_ptr(), &raw mut told) };
        }
        let mut situation = Situation::default();
        situation.dead = told.dead;
        situation.disabled = told.disabled;
        situation.fighting = told.fighting;
        situation.talking = told.talking;
        situation.sees_fight = told.sees_fight;
        situation.alerted = told.alerted;
        situation
    }

    fn ask(&self, query: Query<'_>) -> Option<Answer> {
        let (data, mut told) = (GreenroomData::of(to_json(&query)), GreenroomAnswer::default());
        // SAFETY: the promise to `copy`; the arguments outlive the call.
        unsafe { self.0.ask?(self.0.user, &raw const data, &raw mut told) }.then_some(())?;
        // SAFETY: an answer's texts last until the stage is next called, as `data` does.
        let read = |pointer| unsafe { text(pointer, "") }.ok();
        Some(match AnswerKind::of(query) {
            AnswerKind::Flag => Answer::Flag(told.flag),
            AnswerKind::Number => Answer::Number(told.number),
            AnswerKind::Level => Answer::Level(AlertLevel::from_word(read(told.word)?)?),
            AnswerKind::Awareness => Answer::Awareness(Awareness::from_word(read(told.word)?)?),
            AnswerKind::Text => Answer::Text(read(told.word)?.to_owned()),
            AnswerKind::Pose if told.map.is_null() => Answer::Pose(None),
            // SAFETY: as for `read`.
            AnswerKind::Pose => Answer::Pose(Some(unsafe { told.pose() }?)),
        })
    }

    fn perform(&mut self, directive: Directive<'_>) -> Result<(), String> {
        let perform = self.0.perform.ok_or(NO_PERFORM)?;
        let data = GreenroomData::of(to_json(&directive));
        // SAFETY: the promise to `copy`; the arguments outlive the call.
        let refusal = unsafe { perform(self.0.user, &raw const data) };
        if refusal.is_null() {
            return Ok(());
        }
        // SAFETY: it is a string that lasts until the stage is next called.
        Err(unsafe { CStr::from_ptr(refusal) }.to_string_lossy().into_owned())
    }

    fn order(&mut self, order: Order<'_>) -> Ticket {
        let data = GreenroomData::of(to_json(&order));
        // SAFETY: the promise to `copy`; the arguments outlive the call.
        Ticket(self.0.order.map_or(0, |order| unsafe { order(self.0.user, &raw const data) }))
    }

    fn status(&self, ticket: Ticket) -> Status {
        let mut told = GreenroomStatus::default();
        if let Some(status) = self.0.status {
            // SAFETY: the promise to `copy`; the arguments outlive the call.
            unsafe { status(self.0.user, ticket.0, &raw mut told) };
        }
        match told {
            GreenroomStatus { done: true, .. } => Status::Done,
            GreenroomStatus { blocked: true, .. } => Status::Blocked,
            GreenroomStatus { metres, seconds, .. } => Status::Running { metres, seconds },
        }
    }

    fn hold(&mut self, ticket: Ticket, held: bool) {
        if let Some(hold) = self.0.hold {
            // SAFETY: the promise to `copy`.
            unsafe { hold(self.0.user, ticket.0, held) };
        }
    }

    fn release(&mut self, ticket: Ticket) {
        if let Some(release) = self.0.release {
            // SAFETY: the promise to `copy`.
            unsafe { release(self.0.user, ticket.0) };
        }
    }

    fn engage(&mut self, actor: &str, engagement: Option<Engagement>) {
        let Some(engage) = self.0.engage else { return };
        let data = engagement.map(|engagement| GreenroomData::of(to_json(&engagement)));
        let data = data.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
        // SAFETY: the promise to `copy`; the arguments outlive the call.
        unsafe { engage(self.0.user, c_string(actor).as_ptr(), data) };
    }

    fn marker(&self, marker: &str) -> Option<Pose> {
        let (id, mut told) = (c_string(marker), GreenroomAnswer::default());
        // SAFETY: the promise to `copy`; the arguments outlive the call and the answer's texts.
        unsafe {
            self.0.marker?(self.0.user, id.as_ptr(), &raw mut told).then_some(())?;
            told.pose()
        }
    }
}
