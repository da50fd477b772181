//! Answers a run's choices from the list in `--choose`, and then from the terminal.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};

use greenroom_director::{Entry, Event, Offer};
use greenroom_model::definitions::Scene;
use greenroom_model::units::Ticks;
use greenroom_model::{Kind, Symbol, did_you_mean};
use greenroom_rehearsal::Run;

use super::printer::{Printer, option_row, printable};
use crate::cli::print_message;

/// The command that picks an option, if one is picked now, or the message for a choice that cannot
/// be answered.
type Outcome = Result<Option<String>, String>;

/// The entries of `--choose` that have not been used yet.
pub struct Answers<'a> {
    entries: VecDeque<&'a str>,
    /// The person at the terminal has let the time run, up to this tick.
    waits_until: Ticks,
}

impl<'a> Answers<'a> {
    pub fn new(list: &'a [String]) -> Self {
        let entries = list.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty());
        Self { entries: entries.collect(), waits_until: Ticks::ZERO }
    }

    /// Uses the next entry, if a choice is open. After a wrong entry, the others are dropped, since
    /// they were meant for other choices.
    pub fn for_take(&mut self, run: &Run, printer: &mut Printer<'_>) -> io::Result<Outcome> {
        let offer = self.entries.front().and_then(|_| run.simulation().director().offers().next());
        let Some((offer, entry)) = offer.and_then(|it| Some((it, self.entries.pop_front()?)))
        else {
            return Ok(Ok(None));
        };
        let message = match command(entry, &offer, run) {
            Ok(command) => return Ok(Ok(Some(command))),
            Err(cause) => format!("--choose: {cause}"),
        };
        let (at, text) = (run.simulation().now(), listing(&message, &offer, run));
        self.entries.clear();
        printer.catch_up(run)?;
        printer.print(run, &[Entry::new(at, Event::Error { message })])?;
        Ok(Err(text))
    }

    /// Like [`for_take`](Self::for_take), but once the list has run out, this asks on the terminal.
    pub fn for_scene(&mut self, run: &Run, printer: &mut Printer<'_>) -> io::Result<Outcome> {
        if !self.entries.is_empty() {
            return self.for_take(run, printer);
        }
        let is_new = || run.latest().iter().any(|it| matches!(it.event, Event::Choice { .. }));
        let offer = run.simulation().director().offers().next();
        let Some(offer) = offer.filter(|_| run.has_played(self.waits_until) || is_new()) else {
            return Ok(Ok(None));
        };
        printer.catch_up(run)?;
        if io::stdin().is_terminal()
            && let Some(command) = self.ask(&offer, run, printer)?
        {
            return Ok(Ok(command));
        }
        let cause = "a choice needs an answer; add an option's id or position to --choose";
        Ok(Err(listing(cause, &offer, run)))
    }

    /// Asks until the answer is valid. Returns `None` if the input ends.
    fn ask(
        &mut self,
        offer: &Offer,
        run: &Run,
        printer: &Printer<'_>,
    ) -> io::Result<Option<Option<String>>> {
        if !printer.shows_options() {
            print_message(option_rows(offer));
        }
        let lapse = offer.seconds_left.map_or("", |_| ", or press Enter to let the time run out");
        loop {
            write!(io::stderr(), "Type an option's number{lapse}: ")?;
            let mut typed = String::new();
            if io::stdin().read_line(&mut typed)? == 0 {
                print_message("");
                return Ok(None);
            }
            match (typed.trim(), offer.seconds_left) {
                ("", Some(left)) => {
                    self.waits_until = run.simulation().now() + left.ticks();
                    return Ok(Some(None));
                }
                ("", None) => {}
                (entry, _) => match command(entry, offer, run) {
                    Ok(command) => return Ok(Some(Some(command))),
                    Err(cause) => print_message(printable(&cause)),
                },
            }
        }
    }

    pub fn warn_of_leftovers(&self) {
        if !self.entries.is_empty() {
            let entries = Vec::from_iter(self.entries.iter().map(|entry| format!("`{entry}`")));
            print_message(format_args!(
                "warning: --choose: the run was over before a choice came up for {}",
                entries.join(", ")
            ));
        }
    }
}

/// The command that picks the option that an entry names, or why it cannot be picked.
fn command(entry: &str, offer: &Offer, run: &Run) -> Result<String, String> {
    let Offer { scene, action, options, .. } = offer;
    let id = entry.strip_prefix(&format!("{scene}.")).unwrap_or(entry);
    let shown = match entry.parse::<usize>() {
        Ok(position) => {
            let missing =
                || format!("there is no option {position}, as the choice shows {}", options.len());
            Some(position.checked_sub(1).and_then(|at| options.get(at)).ok_or_else(missing)?)
        }
        Err(_) => options.iter().find(|option| *option.id == *id),
    };
    let phases = run.project().definition::<Scene>(scene).into_iter().flat_map(|it| &it.phases);
    let choice = phases.filter_map(|it| it.choice()).find(|it| *it.id.as_str() == **action);
    let is_hidden = choice.is_some_and(|it| it.options.iter().any(|own| own.id.as_str() == id));
    Err(match shown {
        Some(option) if option.available => return Ok(format!("choose({scene}.{})", option.id)),
        Some(option) => format!("the option `{}` is unavailable", option.id),
        None if is_hidden => format!("the option `{id}` is unavailable"),
        None if run.project().declares(&Symbol::item(Kind::Option, scene, id)) => {
            format!("the option `{id}` belongs to another choice")
        }
        None => {
            let hint = did_you_mean(id, options.iter().map(|option| &*option.id));
            format!("the choice has no option `{id}`{hint}")
        }
    })
}

fn option_rows(offer: &Offer) -> String {
    let rows = (1..).zip(&offer.options).map(|(position, option)| {
        format!("  {} [{}]", printable(&option_row(position, option)), option.id)
    });
    Vec::from_iter(rows).join("\n")
}

/// An error's message, and under it the options of the choice that it is about.
fn listing(cause: &str, offer: &Offer, run: &Run) -> String {
    let (at, cause) = (run.simulation().now().seconds().0, printable(cause));
    format!("error at {at} s: {cause}\nThe scene `{}` offers:\n{}", offer.scene, option_rows(offer))
}
