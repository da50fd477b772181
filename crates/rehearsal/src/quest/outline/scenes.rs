//! Adds the steps of scenes.

use greenroom_model::definitions::{
    Action, ActionSpeech, Actor, Choice, Ends, Line, Next, Package, Phase, Reaction, Scene,
};
use greenroom_model::ids::Someone;
use greenroom_model::language::Question;
use greenroom_model::{Destination, FileKind, Kind, ProjectFile, Scope, Symbol};

use super::builder::Builder;
use super::{Guard, Id, Label, Need, StepIx, StepKind};
use crate::quest::facts::{Change, FactIx, Test};

/// The scene whose steps are being added.
#[derive(Clone, Copy)]
struct SceneFile<'a> {
    id: &'a Id,
    file: &'a ProjectFile,
    scene: &'a Scene,
}

impl SceneFile<'_> {
    fn item(self, kind: Kind, id: &str) -> Symbol {
        Symbol::item(kind, self.id, id)
    }

    /// Whether the scene may keep its actors until something outside it happens.
    fn may_linger(self) -> bool {
        let Scene { repeat_while, pause_while, phases, interruptible, .. } = self.scene;
        let waits = |phase: &Phase| {
            let never_ends = |action: &Action| action.holds_phase() && !action.can_complete();
            matches!(phase.ends, Ends::When(_))
                || phase.actions.iter().any(never_ends)
                || (phase.choice().is_none() && matches!(phase.next, Next::Goto(_)))
                    && phases.iter().all(|other| other.choice().is_none())
        };
        !interruptible
            && (repeat_while.is_some() || pause_while.is_some() || phases.iter().any(waits))
    }
}

impl Builder<'_> {
    pub fn cast_of(&mut self, scene: &str) -> Vec<Id> {
        let cast = self.project.definition::<Scene>(scene).into_iter().flat_map(|own| &own.cast);
        let roles = cast.map(|role| Symbol::item(Kind::Role, scene, role.id.as_str()));
        roles.filter_map(|role| self.actor_of(&role)).collect()
    }

    pub fn add_scenes(&mut self) {
        for file in self.project.files_of(FileKind::Scene) {
            let Some(scene) = file.valid_definition::<Scene>() else { continue };
            let own = SceneFile { id: &file.id().into(), file, scene };
            let quest = scene.quest.as_ref().map(|quest| quest.as_str());
            self.begin_owner(Symbol::file(FileKind::Scene, file.id()), quest);
            self.add_beginning(own);
            self.add_ending(own);
            self.note_interruptions(own);
            let mut spanning = vec![Vec::new(); scene.phases.len()];
            for (action, span) in scene.spans() {
                span.for_each(|position| spanning[position].push(action));
            }
            for (position, actions) in spanning.iter().enumerate() {
                self.add_phase(own, position, actions);
            }
        }
    }

    fn add_beginning(&mut self, own: SceneFile<'_>) {
        let (SceneFile { id, file, scene }, cast) = (own, self.cast_of(own.id));
        let symbol = Symbol::file(FileKind::Scene, id);
        let mut start = self.define(Label::StartScene(id.clone()), StepKind::Plain);
        self.note(start, "progress", id);
        if let Some(quest) = &scene.quest {
            start = self.guard_running(start, quest.as_str());
        }
        for actor in cast.iter().filter(|actor| &***actor != Actor::PLAYER) {
            self.note(start, "wanted", actor);
        }
        let holders = cast.iter().map(|actor| self.link_fact("held", actor)).collect();
        let free = self.guard(start, Test::Unknown(holders), Need::Other);
        let begins = self.after(free, StepKind::Reach(symbol.clone()));
        let finished = self.asked(Question::Finished, symbol);
        self.write(start, finished, Change::To(0.0));
        self.fragment(begins, file, scene.on_begin.as_ref());
        self.lead_to(begins, Label::Ended(id.clone()));
        let mut begun = self.define(Label::Begun(id.clone()), StepKind::Plain);
        self.link(begins, begun);
        for role in scene.cast.iter().filter(|role| role.on_death != Reaction::Ignore) {
            if let Some(actor) = self.actor_of(&own.item(Kind::Role, role.id.as_str())) {
                let dead = self.dead(&actor);
                let test = self.is_zero(dead);
                begun = self.guard(begun, test, Need::Actor(actor));
            }
        }
        let has_phases = !scene.phases.is_empty();
        let first =
            if has_phases { Label::Before(id.clone(), 0) } else { Label::AfterLast(id.clone()) };
        self.lead_to(begun, first);
    }

    fn add_ending(&mut self, own: SceneFile<'_>) {
        let (SceneFile { id, file, scene }, symbol) = (own, Symbol::file(FileKind::Scene, own.id));
        let mut after_last = self.define(Label::AfterLast(id.clone()), StepKind::Plain);
        if let Some(again) = &scene.repeat_while {
            let guard = self.guard_if(after_last, file, &symbol, again);
            self.lead_to(guard, Label::Begun(id.clone()));
            after_last = self.or_else(guard);
        }
        let completed = self.define(Label::Completed(id.clone()), StepKind::Plain);
        self.link(after_last, completed);
        let finished = self.asked(Question::Finished, symbol.clone());
        self.write(completed, finished, Change::To(1.0));
        let played = self.asked(Question::TimesPlayed, symbol);
        self.write(completed, played, Change::Up);
        let ended = self.define(Label::Ended(id.clone()), StepKind::Plain);
        self.link(completed, ended);
        self.note(ended, "progress", id);
        self.fragment(ended, file, scene.on_end.as_ref());
        if let Some(quest) = scene.quest.as_ref().filter(|_| scene.end_quest_on_end) {
            self.stop_quest(ended, quest.as_str());
        }
        for actor in self.cast_of(id).iter().filter(|_| own.may_linger()) {
            self.note(ended, "held", actor);
        }
    }

    fn note_interruptions(&mut self, own: SceneFile<'_>) {
        let SceneFile { id, file, scene } = own;
        let mut facts = vec![self.link_fact("stopped", id)];
        for role in &scene.cast {
            let Some(actor) = self.actor_of(&own.item(Kind::Role, role.id.as_str())) else {
                continue;
            };
            facts.extend((role.on_death != Reaction::Ignore).then(|| self.dead(&actor)));
            facts.extend(scene.interruptible.then(|| self.link_fact("wanted", &actor)));
            facts.push(self.link_fact("disturbed", &actor));
        }
        if let Some(quest) = &scene.quest {
            facts
                .push(self.asked(Question::Running, Symbol::file(FileKind::Quest, quest.as_str())));
        }
        if let Some(condition) = &scene.pause_while {
            facts.extend(self.condition(file, condition).facts());
        }
        self.owner_mut().interruptions = facts;
    }

    fn go(&mut self, from: StepIx, own: SceneFile<'_>, position: usize, next: &Next) {
        let id = own.id.clone();
        match own.scene.destination(position, next) {
            Some(Destination::Phase(phase)) => self.lead_to(from, Label::Before(id, phase)),
            Some(Destination::AfterLast) => self.lead_to(from, Label::AfterLast(id)),
            Some(Destination::End) | None => self.lead_to(from, Label::Completed(id)),
            Some(Destination::Scene(sequel)) => {
                self.lead_to(from, Label::Completed(id));
                self.lead_to(from, Label::StartScene(sequel.as_str().into()));
            }
        }
    }

    /// `actions` are those that begin in the phase or last through it.
    fn add_phase(&mut self, own: SceneFile<'_>, position: usize, actions: &[&Action]) {
        let (SceneFile { id, file, scene }, phase) = (own, &own.scene.phases[position]);
        let symbol = own.item(Kind::Phase, phase.id.as_str());
        let mut before = self.define(Label::Before(id.clone(), position), StepKind::Plain);
        if let Some(condition) = &phase.start_if {
            before = self.guard_if(before, file, &symbol, condition);
            let skipped = self.or_else(before);
            self.go(skipped, own, position, &Next::Following);
        }
        let entered = self.define(Label::Entered(id.clone(), position), StepKind::Reach(symbol));
        self.link(before, entered);
        self.note(entered, "progress", id);
        self.fragment(entered, file, phase.on_start.as_ref());
        let during = self.define(Label::During(id.clone(), position), StepKind::Plain);
        self.link(entered, during);
        let on_complete = self.define(Label::OnComplete(id.clone(), position), StepKind::Plain);
        self.fragment(on_complete, file, phase.on_complete.as_ref());
        let mut walkers = Vec::new();
        for action in actions {
            let actor =
                action.role().and_then(|it| self.actor_of(&own.item(Kind::Role, it.as_str())));
            let item = own.item(Kind::Action, action.id().as_str());
            let mut begins = during;
            if let Some(condition) = action.when().as_ref().filter(|_| action.choice().is_none()) {
                begins = self.guard_if(during, file, &item, condition);
            }
            if let Some(speech) = action.speech() {
                self.add_speech(begins, own, &speech, actor);
            } else if let Action::Cutscene { cutscene, .. } = action {
                self.lead_to(begins, Label::StartCutscene(cutscene.as_str().into()));
            } else if let Some(actor) = actor.filter(|_| action.package().is_some()) {
                self.note(begins, "orders", &actor);
                if action.holds_phase() {
                    walkers.extend([self.dead(&actor), self.disabled(&actor), self.area(&actor)]);
                    let condition = action.when().as_ref();
                    walkers.extend(
                        condition.into_iter().flat_map(|it| self.condition(file, it).facts()),
                    );
                    walkers.extend(self.facts_of_companions(own, action));
                }
            }
        }
        let packages = (!walkers.is_empty()).then_some(Test::Unknown(walkers));
        let exit = PhaseExit { own, position, packages };
        match phase.choice() {
            Some(choice) => self.add_choice(during, &exit, choice),
            None => self.finish_phase(during, &exit, &scene.phases[position].next, true),
        }
    }

    /// The lives of the actors whom a package leads, follows or goes to.
    fn facts_of_companions(&mut self, own: SceneFile<'_>, action: &Action) -> Vec<FactIx> {
        use Package::{Escort, Flee, Follow, Travel};
        let written = match action.package() {
            Some(Escort { who, to, .. }) => vec![who.as_str(), to.as_str()],
            Some(Follow { who, .. }) => vec![who.as_str()],
            Some(Travel { to: place, .. } | Flee { from: place, .. }) => vec![place.as_str()],
            _ => Vec::new(),
        };
        let scope = Scope::of_file(self.project, own.file.path());
        let symbols = written.iter().filter_map(|id| scope.resolve(Someone::KINDS, id));
        let actors = Vec::from_iter(symbols.filter_map(|symbol| self.actor_of(&symbol)));
        actors.iter().flat_map(|it| [self.dead(it), self.disabled(it), self.area(it)]).collect()
    }

    /// Adds the ways in which a phase completes. Unless `are_actions_done`, only its condition can.
    fn finish_phase(
        &mut self,
        from: StepIx,
        exit: &PhaseExit<'_>,
        next: &Next,
        are_actions_done: bool,
    ) {
        let PhaseExit { own, position, ref packages } = *exit;
        let phase = &own.scene.phases[position];
        let (symbol, done) = (own.item(Kind::Phase, phase.id.as_str()), self.step(StepKind::Plain));
        self.lead_to(done, Label::OnComplete(own.id.clone(), position));
        self.go(done, own, position, next);
        if let Ends::When(condition) | Ends::ActionsDoneOr(condition) = &phase.ends {
            let guard = self.guard_if(from, own.file, &symbol, condition);
            self.link(guard, done);
        }
        if are_actions_done && !matches!(phase.ends, Ends::When(_)) {
            let arrived =
                packages.clone().map(|test| self.guard(from, test, Need::Packages(symbol)));
            self.link(arrived.unwrap_or(from), done);
        }
    }

    fn add_speech(
        &mut self,
        from: StepIx,
        own: SceneFile<'_>,
        speech: &ActionSpeech<'_>,
        actor: Option<Id>,
    ) {
        let Some(actor) = actor else { return };
        let test = self.is_present(&actor);
        let mut unsaid = self.guard(from, test, Need::Actor(actor));
        for variant in speech.variants {
            let luck = variant.random_group.as_ref().map(|_| Test::Unknown(vec![self.chance()]));
            let drawn = luck.map(|test| self.guard(unsaid, test, Need::Other));
            let guard = self.add_line(drawn.unwrap_or(unsaid), own, variant);
            unsaid = self.or_else(guard);
            drawn.into_iter().for_each(|drawn| self.outline.steps[drawn].otherwise.push(unsaid));
        }
        let said = self.after(unsaid, StepKind::Reach(own.item(Kind::Action, speech.id.as_str())));
        speech.follow_ups.iter().for_each(|line| _ = self.add_line(said, own, line));
    }

    /// Adds a line and its follow-ups, and returns the guard for its condition.
    fn add_line(&mut self, from: StepIx, own: SceneFile<'_>, line: &Line) -> StepIx {
        let symbol = own.item(Kind::Line, line.id.as_str());
        let guard = match &line.when {
            Some(condition) => self.guard_if(from, own.file, &symbol, condition),
            None => self.guard(from, Test::Constant(true), Need::Other),
        };
        let said = self.after(guard, StepKind::Reach(symbol));
        line.then.iter().for_each(|next| _ = self.add_line(said, own, next));
        guard
    }

    fn add_choice(&mut self, during: StepIx, exit: &PhaseExit<'_>, choice: Choice<'_>) {
        let (own, phase) = (exit.own, &exit.own.scene.phases[exit.position]);
        self.finish_phase(during, exit, &phase.next, false);
        let unpicked = self.step(StepKind::Plain);
        self.finish_phase(unpicked, exit, &phase.next, true);
        let mut needs = Vec::from_iter(choice.when.map(|when| self.condition(own.file, when)));
        if let Some(role) = choice.role {
            let actor = self.actor_of(&own.item(Kind::Role, role.as_str()));
            needs.push(actor.map_or(Test::Unknown(Vec::new()), |actor| self.is_present(&actor)));
        }
        let symbol = own.item(Kind::Action, choice.id.as_str());
        let need =
            choice.when.map_or(Need::Other, |it| Need::Condition(symbol, it.as_str().into()));
        let offered = self.guard(during, Test::All(needs), need);
        self.outline.steps[offered].otherwise.push(unpicked);
        let step = self.after(offered, StepKind::Choice);
        let (mut is_any_certain, mut is_default_certain) = (false, false);
        for option in choice.options {
            let (id, symbol) =
                (Id::from(option.id.as_str()), own.item(Kind::Option, option.id.as_str()));
            let is_default = choice.default_option().is_some_and(|default| default.id == option.id);
            let shown =
                self.after(step, StepKind::Option { choice: step, id: id.clone(), is_default });
            let times = self.asked(Question::TimesChosen, symbol.clone());
            let mut tests = Vec::from_iter(option.once.then(|| self.is_zero(times)));
            tests.extend(option.when.as_ref().map(|when| self.condition(own.file, when)));
            is_any_certain |= tests.is_empty();
            is_default_certain |= tests.is_empty() && is_default;
            let need = match &option.when {
                Some(when) => Need::Condition(symbol.clone(), when.as_str().into()),
                None => Need::Unused(symbol.clone()),
            };
            self.outline.steps[shown].guard = (!tests.is_empty()).then_some(Guard {
                test: Test::All(tests),
                need,
                is_immediate: false,
            });
            let picked =
                self.define(Label::Pick(own.id.clone(), id.clone()), StepKind::Reach(symbol));
            self.link(shown, picked);
            self.write(picked, times, Change::Up);
            self.note(picked, "progress", own.id);
            self.fragment(picked, own.file, option.on_pick.as_ref());
            let after = self.define(Label::AfterPick(own.id.clone(), id), StepKind::Plain);
            self.link(picked, after);
            self.finish_phase(after, exit, option.next.as_ref().unwrap_or(&phase.next), true);
        }
        if !is_any_certain || (choice.seconds.is_some() && !is_default_certain) {
            self.outline.steps[step].otherwise.push(unpicked);
        }
    }
}

/// A phase, and the test that its packages finish, if it waits for any.
struct PhaseExit<'a> {
    own: SceneFile<'a>,
    position: usize,
    packages: Option<Test>,
}
