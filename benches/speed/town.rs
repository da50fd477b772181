//! A crowded town, and a countryside of shrunk actors beside it.
//!
//! There is an actor to 25 m² and a wall for every two. Half of them patrol around the walls and
//! the rest idle; all chat, and one in twenty is hostile to a player who sneaks through.

use greenroom_director::Dice;
use greenroom_model::{Content, FilePath, Project};

use crate::common::{Files, each};

/// The side of each actor's plot, in metres.
const PLOT: usize = 5;

const FIXTURES: [(&str, &str); 8] = [
    (
        FilePath::PROJECT,
        r#"Project(format: 1, name: "Crowd", variables: {"fair": Flag(false), "fired": Number(0)},
            settings: (shrinking: (shrink_distance: 2000, unshrink_distance: 1900)))"#,
    ),
    ("characters/villager.ron", "Character()"),
    ("characters/guard.ron", "Character(hostile: true)"),
    ("characters/thief.ron", "Character(sneak: 80, chameleon: 70)"),
    (
        "characters/farmer.ron",
        r#"Character(routine: [Task(id: "lie_in", hours: ("22:00", "08:15"), package: Sleep()),
            Task(id: "work", package: Stand())])"#,
    ),
    (
        "quests/chat.ron",
        r#"Quest(instances: 10000, aliases: [Alias(id: "a", fill: Initiator), Alias(id: "b", fill: Target)])"#,
    ),
    ("story/chats.ron", r#"Story(event: Dialogue, nodes: [Quest(id: "any", quest: "chat")])"#),
    (
        "scenes/weather.ron",
        r#"Scene(quest: "chat", begin_on_quest_start: true, end_quest_on_end: true,
            cast: [Role(id: "first", alias: "a"), Role(id: "second", alias: "b")], phases: [
                Phase(id: "ask", actions: [Dialogue(id: "rain", role: "first", text: "Will it rain?")]),
                Phase(id: "tell", actions: [Dialogue(id: "sure", role: "second", text: "It always does.")])])"#,
    ),
];

/// A region on each actor's plot, and five triggers for each actor. For 1,000 actors, 200 triggers
/// are conditions on the world, and 200 watch an actor other than the player.
fn triggers(count: usize) -> String {
    let region = |n: usize| {
        let (x, y) = (n % count.isqrt() * PLOT, n / count.isqrt() * PLOT);
        let (right, bottom) = (x + PLOT, y + PLOT);
        format!(
            r#"Region(id: "r{n}", points: [({x}, {y}), ({right}, {y}), ({right}, {bottom}), ({x}, {bottom})]),"#
        )
    };
    let of_actor = |n: usize| {
        let last = match n % 20 {
            0 => format!(r#"When("awareness(a{n}, player) != unaware")"#),
            5 => format!(r#"When("distance(a{n}, player) < 10 and not dead(a{n})")"#),
            10 => format!(r#"When("inside(a{n}, town.r{n}) and hour() > 8")"#),
            15 => format!(r#"When("alert_level(a{n}) > free or speaking(a{n})")"#),
            _ => format!(r#"Signal("s{n}")"#),
        };
        let who = if n % 5 == 1 { format!("a{n}") } else { "player".to_owned() };
        let events = [
            format!(r#"Talk("a{n}")"#),
            format!(r#"Use("town.m{n}")"#),
            format!(r#"Enter("town.r{n}")"#),
            format!(r#"Leave("town.r{n}"), who: "{who}""#),
            last,
        ];
        each(events.len(), |kind| {
            format!(
                r#"Trigger(id: "g{n}_{kind}", on: {}, run: "fired = fired + 1"),"#,
                events[kind]
            )
        })
    };
    format!("regions: [{}], triggers: [{}],", each(count, region), each(count, of_actor))
}

/// `more` holds further fields of the map.
fn town(count: usize, more: &str) -> String {
    let (across, mut stream) = (count.isqrt(), Dice::new(1).stream());
    let (mut walls, mut markers, mut actors) = (String::new(), String::new(), String::new());
    for n in 0..count {
        let (x, y) = (n % across * PLOT, n / across * PLOT);
        markers += &format!(r#"Marker(id: "m{n}", at: ({x}, {y})),"#);
        let package = if n % 2 == 0 {
            let slant = stream.between(-1.5, 1.5);
            let (left, right, y) = (x + 1, x + 4, y as f64 + 2.5);
            walls += &format!(
                r#"Wall(id: "w{n}", points: [({left}, {}), ({right}, {})]),"#,
                y - slant,
                y + slant
            );
            let rows = stream.between(2.0, 6.0) as usize * across;
            let far = if n + rows + 3 < count { n + rows + 3 } else { n - rows };
            format!(r#"Patrol(route: ["town.m{far}", "town.m{n}"], pause: 1)"#)
        } else {
            "Sandbox(radius: 6)".to_owned()
        };
        let character = if n % 20 == 0 { "guard" } else { "villager" };
        actors += &format!(
            r#"Actor(id: "a{n}", character: "{character}", at: ({x}, {y}),
                routine: [Task(id: "t{n}", package: {package}, conversations: true)]),"#
        );
    }
    format!(
        r#"Map({more} walls: [{walls}], markers: [{markers}],
            actors: [{actors} Actor(id: "player", character: "thief", at: (40, 40))])"#
    )
}

/// A tenth change their task when `fair` is set, and the rest at 08:15.
fn countryside(count: usize) -> String {
    let farmer = |n: usize| {
        let (x, y) = (n % 300 * PLOT, n / 300 * PLOT);
        let own = format!(r#"routine: [Task(id: "t{n}", when: "fair", package: Sit())]"#);
        let routine = if n.is_multiple_of(10) { &own } else { "" };
        format!(r#"Actor(id: "f{n}", character: "farmer", at: ({x}, {y}), {routine}),"#)
    };
    format!("Map(actors: [{}])", each(count, farmer))
}

/// The project's files. The town's map is the last one.
pub fn files(unshrunk: usize, shrunk: usize) -> Files {
    let maps =
        [("maps/countryside.ron", countryside(shrunk)), ("maps/town.ron", town(unshrunk, ""))];
    let fixtures = FIXTURES.into_iter().map(|(path, text)| (path, text.to_owned()));
    fixtures.chain(maps).map(|(path, text)| (path.to_owned(), text)).collect()
}

pub fn project(unshrunk: usize, shrunk: usize) -> Project {
    project_of(files(unshrunk, shrunk))
}

/// The town alone, with five triggers for each actor.
pub fn project_with_triggers(unshrunk: usize) -> Project {
    let mut files = files(unshrunk, 0);
    files.last_mut().expect("the town's map").1 = town(unshrunk, &triggers(unshrunk));
    project_of(files)
}

pub fn project_of(files: Files) -> Project {
    let file = |(path, text): (String, String)| {
        (FilePath::parse(&path).expect("a path"), Content::from(text.as_str()))
    };
    let project = Project::new(files.into_iter().map(file)).expect("its format");
    assert_eq!(project.problems().next(), None);
    project
}
