//! Carries out each request of the views and the bars.

use egui::Context;

use super::Editor;
use crate::editor::notice::Notice;
use crate::editor::pane::Pane;
use crate::editor::state::playback::RunSource;
use crate::editor::state::request::{FocusRequest, Request, Work};

impl Editor {
    pub(super) fn handle(&mut self, ctx: &Context, request: Request) {
        let session = &mut self.session;
        match request {
            Request::Command(command) => self.execute(ctx, command),

            Request::Apply(change) => session.apply_gesture(ctx, change),
            Request::Delete(items) => self.delete(items),
            Request::Paste(text) => session.paste(&text, self.views.cut_lines()),
            Request::AttachRecording(line, sound) => session.attach_recording(&line, sound),
            Request::ImportRecordings(recordings) => session.import_recordings(&recordings),
            Request::SetMapBackground { map, picture, at, width } => {
                session.set_map_background(&map, &picture, at, width)
            }

            Request::Select(selection) => session.workspace.selection = selection,
            Request::Reveal(address) => session.reveal(&address),
            Request::Focus(request) => session.workspace.focus_request = Some(request),
            Request::ShowLinesOf(id, name) => {
                session.workspace.activate_with(Pane::Lines, FocusRequest::Speaker(id, name))
            }
            Request::SetAuthor(name) => self.change_preferences(ctx, |own| own.author = name),
            Request::SetPicture(picture) => {
                self.change_preferences(ctx, |own| own.picture = picture)
            }
            Request::SetTimeUnit(unit) => self.change_preferences(ctx, |own| own.time_unit = unit),
            Request::PickOnMap(field) => session.workspace.picking = field,
            Request::ToggleOverlay(overlay) => session.workspace.overlays.toggle(overlay),

            Request::Play(source) => session.play(source),
            Request::StartPlayerAt(map, at) => {
                ctx.memory_mut(|memory| memory.stop_text_input());
                session.start_player_at(&map, at);
            }
            Request::PlayTo(take, tick) => {
                session.transport.play_to(ctx, session.store.project(), RunSource::Take(take), tick)
            }
            Request::StartDemoExample(example) => session.start_demo_example(example),
            Request::Seek(tick) => session.transport.seek(|_| tick),
            Request::FollowActor(actor) => session.follow_actor(actor),
            Request::RunCommand(text) => session.run_command(&text),
            Request::Answer(answer) => session.answer(&answer),
            Request::Interact(command) => session.interact(&command),
            Request::LetTimePass(passes) => {
                session.transport.playback.iter_mut().for_each(|run| run.lets_time_pass = passes)
            }
            Request::Console(text) => {
                let reply = session.run_console_line(&text);
                self.views.console.record(text, reply);
            }
            Request::SetClock(time) => session.set_clock(time),
            Request::SetLanguage(language) => session.set_language(language),
            Request::SetSpeed(speed) => session.transport.speed = speed,
            Request::SetSeed(seed) => session.transport.seed = seed,
            Request::Cutscene(file, control) => session.control_cutscene(file, control),

            Request::SaveTake(name) => session.save_take(Some(name), Vec::new()),
            Request::Expect(event) => session.add_expectation(event),
            Request::OpenFinding(finding) => session.open_finding(ctx, &finding),
            Request::ToggleBreakpoint(point) => session.toggle_breakpoint(point),
            Request::PlayThrough(playthrough) => session.play_through(ctx, *playthrough),
            Request::SavePlaythrough(playthrough) => session.save_playthrough(&playthrough),
            Request::RehearseQuest(quest) => session.rehearse_quest(ctx, &quest),
            Request::SetRouteGoal(marker) => session.set_route_goal(marker),
            Request::SetRouteTake(take) => session.analyses.routes.take = take,
            Request::WatchRoute(position) => session.watch_route(position),
            Request::ClearRoutes => session.analyses.routes.last = None,
            Request::ToggleCoverage => session.analyses.rehearsals.hides_coverage ^= true,
            Request::Begin(work) => session.start_work(ctx, work),
            Request::Cancel(work) => {
                session.analyses.cancel(&work);
                let words = match work {
                    Work::Routes { .. } => "Cancelled. The routes that were found so far stay.",
                    Work::Rehearsal(_) | Work::Comparison => {
                        "Cancelled. Any results that you see are from an earlier run."
                    }
                };
                session.notice = Some(Notice::Caveat(words.to_owned()));
            }

            Request::Refuse(reason) => session.notice = Some(Notice::Refused(reason)),
            Request::Explain(caveat) => {
                if !matches!(session.notice, Some(Notice::Refused(_))) {
                    session.notice = Some(Notice::Caveat(caveat));
                }
            }
            Request::DismissInterruption => session.store.interrupted = None,
        }
    }
}
