//! One branching story, written for each of the three runtimes.
//!
//! A scene has ten lines, a choice between two branches of five lines, and five closing lines. The
//! first branch earns gold, and one closing line needs some. The second branch skips a scene.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::common::{Files, each};

const OPENING: Range<usize> = 0..10;
const HELPING: Range<usize> = 10..15;
const LEAVING: Range<usize> = 15..20;
const IF_RICH: Range<usize> = 20..21;
const CLOSING: Range<usize> = 21..25;
pub const LINES_A_SCENE: usize = CLOSING.end;

const WORDS: &str = "the a of and to in you it that was for on are with they be at one have this \
    from had by word but what some we can out other were all there when up use your how said each \
    river gate toll cart ford night market bread ring marsh fire guard captain harvest winter coin \
    never always before after under over home road north south cold dark quiet old young lost found";

/// A number that looks random, and is the same in every run.
pub fn scrambled(key: impl Hash) -> usize {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish() as usize
}

/// Each line has its own words, since lines that repeat would flatter a compressed file.
fn lines(scene: usize, range: Range<usize>, write: impl Fn(usize, &str, &str) -> String) -> String {
    let words = Vec::from_iter(WORDS.split_whitespace());
    let line = |line: usize| {
        let length = 5 + scrambled((scene, line)) % 12;
        let text = (0..length).map(|at| words[scrambled((scene, line, at)) % words.len()]);
        write(line, ["ada", "ben"][line % 2], &format!("{}.", Vec::from_iter(text).join(" ")))
    };
    range.map(line).collect()
}

/// The gold that the conditional line of a scene needs. Some visits have it, and some do not.
fn price(scene: usize) -> usize {
    scrambled(scene) % (scene * 2 / 3 + 1)
}

pub fn greenroom(scenes: usize) -> Files {
    let scene = |scene: usize| {
        let [next, skip] = [scene + 1, scene + 2].map(|next| match next < scenes {
            true => format!("Play(\"scene_{next}\")"),
            false => "End".to_owned(),
        });
        // The speakers take turns, so each line is a phase.
        let say = |range| {
            lines(scene, range, |line, speaker, text| {
                let flow = match line + 1 {
                    end if end == IF_RICH.end => format!("start_if: \"gold > {}\",", price(scene)),
                    end if end == CLOSING.end => format!("next: {next},"),
                    end if end == LEAVING.end => format!("next: {skip},"),
                    _ => String::new(),
                };
                format!(
                    r#"Phase(id: "say_{line}", {flow} actions: [
                        Dialogue(id: "line_{line}", role: "{speaker}", text: "{text}")]),"#
                )
            })
        };
        let [opening, helping, leaving, if_rich, closing] =
            [OPENING, HELPING, LEAVING, IF_RICH, CLOSING].map(say);
        let text = format!(
            r#"Scene(
                quest: "quest_0",
                cast: [Role(id: "ada", actor: "ada"), Role(id: "ben", actor: "ben")],
                phases: [
                    {opening}
                    Phase(id: "asking", actions: [Choice(id: "answer", options: [
                        Option(id: "help", text: "Help", on_pick: "gold = gold + 1"),
                        Option(id: "leave", text: "Leave", next: Goto("say_{}")),
                    ])]),
                    {helping} {if_rich} {closing} {leaving}
                ],
            )"#,
            LEAVING.start
        );
        (format!("scenes/scene_{scene}.ron"), text)
    };
    // The peers do not time their lines, so these last as short a time as the settings allow.
    let manifest = r#"Project(format: 1, name: "Story", variables: {"gold": Number(0)},
        settings: (speech: (min_seconds: 0.05, characters_per_second: 1000)))"#;
    let map = r#"Map(actors: [Actor(id: "ada", character: "villager", at: (0, 0)),
        Actor(id: "ben", character: "villager", at: (1, 0))])"#;
    let others = [
        ("greenroom.ron", manifest),
        ("maps/road.ron", map),
        ("quests/quest_0.ron", "Quest()"),
        ("characters/villager.ron", "Character()"),
    ];
    let others = others.map(|(path, text)| (path.to_owned(), text.to_owned()));
    (0..scenes).map(scene).chain(others).collect()
}

pub fn yarn(scenes: usize) -> Files {
    let node = |scene: usize| {
        let say = |range, indent: &str| {
            lines(scene, range, |line, speaker, text| {
                format!("{indent}{speaker}: {text} #line:{scene}_{line}\n")
            })
        };
        let [opening, leaving] = [say(OPENING, ""), say(LEAVING, "    ")];
        let [helping, if_rich, closing] =
            [say(HELPING, "    "), say(IF_RICH, ""), say(CLOSING, "")];
        let [next, skip] = [scene + 1, scene + 2].map(|next| match next < scenes {
            true => format!("<<jump scene_{next}>>"),
            false => "<<stop>>".to_owned(),
        });
        let text = format!(
            "title: scene_{scene}\n---\n{opening}\
             -> Help #line:{scene}_help\n    <<set $gold to $gold + 1>>\n{helping}\
             -> Leave #line:{scene}_leave\n{leaving}    {skip}\n\
             <<if $gold > {}>>\n{if_rich}<<endif>>\n{closing}{next}\n===\n",
            price(scene)
        );
        (format!("scene_{scene}.yarn"), text)
    };
    (0..scenes).map(node).collect()
}

pub fn ink(scenes: usize) -> String {
    let knots = each(scenes, |scene| {
        let say = |range| lines(scene, range, |_, speaker, text| format!("{speaker}: {text}\n"));
        let [opening, helping, leaving, if_rich, closing] =
            [OPENING, HELPING, LEAVING, IF_RICH, CLOSING].map(say);
        let [next, skip] = [scene + 1, scene + 2].map(|next| match next < scenes {
            true => format!("-> scene_{next}"),
            false => "-> END".to_owned(),
        });
        format!(
            "=== scene_{scene} ===\n{opening}+ [Help]\n~ gold = gold + 1\n{helping}\
             + [Leave]\n{leaving}{skip}\n-\n{{ gold > {}:\n{if_rich}}}\n{closing}{next}\n",
            price(scene)
        )
    });
    format!("VAR gold = 0\n-> scene_0\n{knots}")
}
