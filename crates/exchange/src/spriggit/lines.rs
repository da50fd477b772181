//! Translates a topic into a line with its variants. Skyrim says the first info whose conditions
//! hold, or draws one from that info's random group.

use std::collections::HashSet;

use greenroom_model::definitions::{self as ours, Emotion, Line};
use greenroom_model::document::Value;
use greenroom_model::text::literal;

use super::conditions::{ConditionContext, joined};
use super::records::{Action, FormKey, Info, Response};
use super::scenes::SceneTranslator;
use super::variants::Variants;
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
        let variants = Variants::of(infos, &conditions);
        let own = variants.as_ref().map(|variants| variants.main);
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
        if let Some(variants) = variants {
            if self.importer.source.unrepeated_topics.contains(topic) {
                let line =
                    format!("{id}: the game says every random variant before it repeats one");
                self.note(ReportSection::LeftOut, line);
            }
            fields.extend(self.variants(action, id, (infos, &conditions), &variants, emotion));
        }
        if conditions.iter().all(Option::is_some) {
            let mut alternatives = Vec::from_iter(conditions.into_iter().flatten());
            alternatives.dedup();
            fields.extend(text_field(Line::WHEN, &joined(alternatives, "or")));
        }
        if is_looping {
            let pauses = [least, most].map(|pause| self.seconds(pause, id));
            fields.push((ours::Action::REPEAT, Value::Tuple(String::new(), pauses.into())));
        }
        fields
    }

    /// The fields that give a `Dialogue` its variants. `emotion` is the main line's.
    fn variants(
        &mut self,
        action: &Action,
        id: &str,
        (infos, conditions): (&[Info], &[Option<String>]),
        variants: &Variants,
        emotion: Emotion,
    ) -> Fields {
        let (mut fields, mut instead) = (Fields::new(), Vec::new());
        for (position, (info, condition)) in infos.iter().zip(conditions).enumerate() {
            let mut condition = condition.clone();
            if position >= variants.first_hidden {
                let cause = "since one before it always is";
                let line = format!("{id}: the variant {} is never said, {cause}", info.key);
                self.note(ReportSection::LeftOut, line);
                condition =
                    Some(condition.map_or("false".into(), |code| format!("false and ({code})")));
            } else if infos.len() > 1 && info.fragments.iter().any(Option::is_some) {
                let cause = "is sent if its conditions hold, even when another variant is said";
                self.note(
                    ReportSection::LeftOut,
                    format!("{id}: the signal of {} {cause}", info.key),
                );
            }
            self.line_fragments(action, id, info, condition.as_deref());
            let group = variants.groups[position];
            let group = group.map(|number| (Line::RANDOM_GROUP, format!("group_{number}").into()));
            if position == variants.main && !variants.main_is_a_copy {
                fields.extend(group);
                continue;
            }
            let (line, responses) =
                (self.free_id(&format!("{id}_variant_{}", position + 1)), self.responses(id, info));
            if position == variants.main {
                let cause = "since each of its random variants has a condition";
                self.note(
                    ReportSection::StandIn,
                    format!("{id} repeats the words of {line}, {cause}"),
                );
            }
            let mut variant =
                self.line(&line, &responses, vec![("form_key", info.key.to_string())], emotion);
            variant.push((Line::ID, line.into()));
            variant.extend(condition.map(|code| (Line::WHEN, code.into())));
            variant.extend(group.into_iter().chain(differing(&responses[0], [emotion; 2])));
            instead.push(Value::record(Line::FORM.name, variant));
        }
        fields.push((ours::Action::INSTEAD, Value::List(instead)));
        fields
    }

    /// The condition under which each info qualifies. `None` means always.
    fn variant_conditions(
        &mut self,
        action: &Action,
        id: &str,
        infos: &[Info],
    ) -> Vec<Option<String>> {
        let context =
            ConditionContext { speaker: Some(action.alias), ..ConditionContext::default() };
        let is_silent = infos.iter().all(|info| self.fail_initially(&info.conditions, context));
        let possible = infos.iter().position(|info| !self.always_fail(&info.conditions, context));
        let present: HashSet<_> = infos.iter().map(|info| &info.key).collect();
        let mut conditions = Vec::new();
        for (position, info) in infos.iter().enumerate() {
            let must_hold = is_silent && Some(position) == possible;
            let code = self.conditions(&info.conditions, ConditionContext { must_hold, ..context });
            conditions.push(code.filter(|code| code != "true"));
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
                && !present.contains(previous)
            {
                self.note(
                    ReportSection::LeftOut,
                    format!("{id}: the variant {previous}, which is not in this mod"),
                );
            }
        }
        if possible.is_none() && !infos.is_empty() {
            let line = format!("{id} is never said, since its conditions fail for this cast");
            self.note(ReportSection::LeftOut, line);
        } else if is_silent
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
        let source = self.importer.source;
        let said = info.shared.as_ref().map_or(Some(info), |shared| source.info(shared));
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
            other_languages: Vec::new(),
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
