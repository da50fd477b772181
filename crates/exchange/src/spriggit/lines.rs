//! Translates a topic into a line with its variants. Skyrim says the first info whose conditions
//! hold.

use greenroom_model::definitions::{self as ours, Emotion, Line};
use greenroom_model::document::Value;
use greenroom_model::text::literal;

use super::conditions::{ConditionContext, joined};
use super::records::{Action, FormKey, Info, Response};
use super::scenes::SceneTranslator;
use super::{Fields, extra, text_field};
use crate::plan::ReportSection;

impl SceneTranslator<'_, '_> {
    /// The fields of a `Dialogue` or, with no topic, of a `Look`.
    pub fn speech(&mut self, action: &Action, id: &str, topic: Option<&FormKey>) -> Fields {
        let is_looping = action.flags.has(Action::LOOPING);
        let [least, most] =
            [f64::min, f64::max].map(|pick| pick(action.pauses[0], action.pauses[1]));
        let strength = if action.emotion_value == 0 {
            String::new()
        } else {
            action.emotion_value.to_string()
        };
        let Some(topic) = topic else {
            let pauses = if is_looping { format!("{least} to {most} s") } else { String::new() };
            let emotion = (Line::EMOTION, Value::of(&action.emotion));
            return vec![emotion, extra([("emotion_value", strength), ("looping", pauses)])];
        };
        let infos = self.importer.source.topics.get(topic).map_or(&[][..], Vec::as_slice);
        let conditions = self.variant_conditions(action, id, infos);
        let always = conditions.iter().position(Option::is_none);
        let own = always.or(infos.len().checked_sub(1));
        let responses = match own {
            Some(own) => self.responses(id, &infos[own]),
            None => vec![self.placeholder(id, "topic", topic)],
        };
        // An action's own emotion is for its head-tracking, and shows where the line has none.
        let emotion = if responses[0].emotion == Emotion::Neutral {
            action.emotion
        } else {
            responses[0].emotion
        };
        let hidden = if [emotion, Emotion::Neutral].contains(&action.emotion) {
            ""
        } else {
            action.emotion.form().name
        };
        let mut known = vec![("topic", topic.to_string())];
        known.extend(own.map(|own| ("form_key", infos[own].key.to_string())));
        known.extend([("look_emotion", hidden.to_owned()), ("look_emotion_value", strength)]);
        let mut fields = self.line(id, &responses, known, emotion);
        fields.push((Line::EMOTION, Value::of(&emotion)));
        let mut instead = Vec::new();
        for (position, (info, condition)) in infos.iter().zip(&conditions).enumerate() {
            let mut condition = condition.clone();
            if always.is_some_and(|always| always < position) {
                self.note(
                    ReportSection::LeftOut,
                    format!(
                        "{id}: the variant {} is never said, since one before it always is",
                        info.key
                    ),
                );
                condition =
                    Some(condition.map_or("false".into(), |code| format!("false and ({code})")));
            }
            self.line_fragments(action, id, info, condition.as_deref());
            if Some(position) == own {
                continue;
            }
            let (line, responses) =
                (self.free_id(&format!("{id}_variant_{}", position + 1)), self.responses(id, info));
            let mut variant =
                self.line(&line, &responses, vec![("form_key", info.key.to_string())], emotion);
            variant.extend([
                (Line::ID, line.into()),
                (Line::WHEN, condition.unwrap_or_default().into()),
            ]);
            variant.extend(differing(&responses[0], [emotion; 2]));
            instead.push(Value::record(Line::FORM.name, variant));
        }
        fields.push((ours::Action::INSTEAD, Value::List(instead)));
        if always.is_none() {
            fields.extend(text_field(
                Line::WHEN,
                &joined(conditions.into_iter().flatten().collect(), "or"),
            ));
        }
        if is_looping {
            let pauses = [least, most].map(|pause| self.seconds(pause, id));
            fields.push((ours::Action::REPEAT, Value::Tuple(String::new(), pauses.into())));
        }
        fields
    }

    /// The condition under which each info is said, if no earlier one is. `None` means always.
    fn variant_conditions(
        &mut self,
        action: &Action,
        id: &str,
        infos: &[Info],
    ) -> Vec<Option<String>> {
        let context =
            ConditionContext { speaker: Some(action.alias), ..ConditionContext::default() };
        let is_silent = infos.iter().all(|info| self.fail_initially(&info.conditions, context));
        let mut conditions = Vec::new();
        for (position, info) in infos.iter().enumerate() {
            let context = ConditionContext { must_hold: is_silent && position == 0, ..context };
            let code = self.conditions(&info.conditions, context).filter(|code| code != "true");
            let run = infos[position..].windows(2);
            let alternatives = run
                .take_while(|pair| pair[0].is_random && !pair[0].ends_random && pair[1].is_random)
                .count();
            let chance = (alternatives > 0)
                .then(|| format!("chance({})", (1e4 / (alternatives + 1) as f64).round() / 100.0));
            if alternatives > 0 && code.is_some() {
                self.note(
                    ReportSection::LeftOut,
                    format!(
                        "{id}: its random variants are drawn one by one, whatever their conditions"
                    ),
                );
            }
            conditions.push(match (code, chance) {
                (Some(code), Some(chance)) => Some(format!("({code}) and {chance}")),
                (code, chance) => code.or(chance),
            });
            if !info.unused.is_empty() {
                self.note(
                    ReportSection::LeftOut,
                    format!("{id}: of {}, {}", info.key, info.unused.join(", ")),
                );
            }
            if info.is_said_once {
                self.note(
                    ReportSection::LeftOut,
                    format!("{id}: the game says {} only once", info.key),
                );
            }
            if let Some(previous) = &info.previous
                && infos.iter().all(|other| other.key != *previous)
            {
                self.note(
                    ReportSection::LeftOut,
                    format!("{id}: the variant {previous}, which is not in this mod"),
                );
            }
        }
        if is_silent
            && !infos.is_empty()
            && infos.iter().all(|info| self.fail_initially(&info.conditions, context))
        {
            self.note(
                ReportSection::Waits,
                format!("{id} is not said until one of its variables changes"),
            );
        }
        conditions
    }

    /// The responses of an info. An info with none gets a placeholder.
    fn responses(&mut self, id: &str, info: &Info) -> Vec<Response> {
        let mut all = self.importer.source.topics.values().flatten();
        let said = info
            .shared
            .as_ref()
            .map_or(Some(info), |shared| all.find(|other| other.key == *shared));
        match said.filter(|said| !said.responses.is_empty()) {
            Some(said) => said.responses.clone(),
            None => vec![self.placeholder(id, "info", info.shared.as_ref().unwrap_or(&info.key))],
        }
    }

    fn placeholder(&mut self, id: &str, kind: &str, key: &FormKey) -> Response {
        self.note(
            ReportSection::StandIn,
            format!("a placeholder line in {id}, since the mod has no words for the {kind} {key}"),
        );
        Response {
            text: format!("[Line {key}]"),
            note: String::new(),
            emotion: Emotion::Neutral,
            extra: Vec::new(),
        }
    }

    /// The first response, and the others as its `then`.
    fn line(
        &mut self,
        id: &str,
        responses: &[Response],
        known: Vec<(&'static str, String)>,
        usual: Emotion,
    ) -> Fields {
        let mut then = Vec::new();
        for (position, response) in responses.iter().enumerate().skip(1) {
            let mut fields = words(response, Vec::new());
            fields.push((Line::ID, self.free_id(&format!("{id}_then_{position}")).into()));
            fields.extend(differing(response, [usual, responses[0].emotion]));
            then.push(Value::record(Line::FORM.name, fields));
        }
        let mut fields = words(&responses[0], known);
        fields.push((Line::THEN, Value::List(then)));
        fields
    }

    /// Adds a line's fragments to its phase as signals, since greenroom's lines have no fragments.
    fn line_fragments(&mut self, action: &Action, id: &str, info: &Info, condition: Option<&str>) {
        for (moment, fragment) in info.fragments.iter().enumerate() {
            let Some(fragment) = fragment else { continue };
            let when = format!("the {} of the phase of {id}", ["start", "end"][moment]);
            let signal = self.signal(fragment, &when);
            let statement =
                condition.map_or(signal.clone(), |code| format!("if {code} {{ {signal} }}"));
            self.fragments.entry(self.scene.span(action)[moment]).or_default()[moment]
                .push(statement);
        }
    }
}

fn words(response: &Response, known: Vec<(&'static str, String)>) -> Fields {
    let mut fields = vec![
        (Line::TEXT, literal(&response.text).into()),
        extra(known.into_iter().chain(response.extra.clone())),
    ];
    fields.extend(text_field(Line::NOTE, &response.note));
    fields
}

/// A line's emotion field, unless the line would inherit the same emotion.
fn differing(response: &Response, around: [Emotion; 2]) -> Option<(&'static str, Value)> {
    (around != [response.emotion; 2]).then(|| (Line::EMOTION, Value::of(&response.emotion)))
}
