//! Choices, triggers, the journal and the game's own functions, in a game that has its own world.

use std::collections::BTreeSet;

use greenroom_runtime::{
    Answer, Directive, Director, Ending, ErrorKind, Event, EventKind, Order, Project, Query,
    Simulation, Stage, Status, Ticket, Value,
};

const FILES: [(&str, &str); 6] = [
    (
        "greenroom.ron",
        r#"Project(format: 1, name: "Inn", variables: {"rats": Number(1), "has_key": Flag(false)}, functions: [
            Question(id: "has_item", params: [("who", Actor), ("item", Text)], returns: Flag, preview: "has_key"),
            Question(id: "rival", returns: Actor, preview: "ann"),
            Command(id: "give", params: [("item", Text)], preview: "has_key = true")])"#,
    ),
    ("characters/person.ron", "Character()"),
    (
        "maps/inn.ron",
        r#"Map(regions: [Region(id: "cellar", points: [(5, -1), (9, -1), (9, 1), (5, 1)])], actors: [
            Actor(id: "ann", character: "person", at: (1, 0)), Actor(id: "player", character: "person", at: (0, 0))])"#,
    ),
    (
        "quests/rats.ron",
        r#"Quest(starts_running: true, stages: [
            Stage(number: 10, journal: "{rats, plural, one {A rat} other {# rats}} to go.", on_set: "rats = 3"),
            Stage(number: 20, journal: "Done.", ending: Success)], triggers: [
            Trigger(id: "ask", on: Talk("ann"), run: "start_scene(job)"),
            Trigger(id: "down", on: Enter("inn.cellar"), when: "has_item(player, 'key')", once: true, run: "set_stage(rats, 20)"),
            Trigger(id: "many", on: When("rats > 2"), run: "print('many')")])"#,
    ),
    (
        "scenes/job.ron",
        r#"Scene(quest: "rats", cast: [Role(id: "ann", actor: "ann"), Role(id: "me", actor: "player")], phases: [
            Phase(id: "hub", actions: [Choice(id: "c", role: "me", seconds: 5, default: "bye", options: [
                Option(id: "yes", text: "I will.", once: true, spoken: true, seconds: 0.5, next: Goto("hub"),
                    on_pick: "give('key'); set_stage(rats, 10)"),
                Option(id: "bye", text: "Bye.")])])])"#,
    ),
    (
        "text/de.csv",
        "id,text\nrats.10,\"Noch {rats, plural, one {eine Ratte} other {# Ratten}}.\"\n",
    ),
];

fn inn() -> Project {
    Project::from_files(FILES).expect("a project")
}

/// A game with an inventory, which knows nothing of talks.
#[derive(Clone, Default)]
struct Game {
    items: BTreeSet<String>,
    is_in_cellar: bool,
    rival: Option<Answer>,
}

impl Stage for Game {
    fn ask(&self, query: Query<'_>) -> Option<Answer> {
        match query {
            Query::Inside { .. } => Some(Answer::Flag(self.is_in_cellar)),
            Query::Custom { name: "has_item", values: [_, Value::Text(item)], .. } => {
                Some(Answer::Flag(self.items.contains(item)))
            }
            Query::Custom { name: "rival", .. } => self.rival.clone(),
            _ => None,
        }
    }

    fn perform(&mut self, directive: Directive<'_>) -> Result<(), String> {
        let Directive::Custom { name: "give", values: [Value::Text(item)], .. } = directive else {
            return Err("this game cannot do that".into());
        };
        self.items.insert(item.clone());
        Ok(())
    }

    fn order(&mut self, _: Order<'_>) -> Ticket {
        Ticket(0)
    }

    fn status(&self, _: Ticket) -> Status {
        Status::Done
    }
}

fn has_errors(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event.kind, EventKind::Error { .. }))
}

#[test]
fn a_game_offers_the_choice_answers_its_own_questions_and_shows_the_journal() {
    let (mut director, mut game) = (Director::new(&inn(), 0), Game::default());
    director.command("interact(ann)").unwrap();
    let mut events = director.step(&mut game);
    let [offer] = &director.offers()[..] else { panic!("one choice is on offer") };
    assert_eq!((&*offer.options[0].text, offer.seconds_left), ("I will.", Some(5.0)));
    assert_eq!(director.choose("job", "yes); kill(ann").unwrap_err().kind(), ErrorKind::Argument);
    director.choose(&offer.scene, &offer.options[0].id).unwrap();
    events.extend(director.step(&mut game));
    assert!(director.offers().is_empty() && game.items.contains("key"));
    assert_eq!(director.ask("has_key", &game), Ok(Value::Flag(false)));
    game.is_in_cellar = true;
    events.extend(director.step(&mut game));
    assert!(!has_errors(&events), "{events:?}");
    let journal = Vec::from_iter(director.journal().into_iter().map(|it| (it.text, it.ending)));
    assert_eq!(journal, [("A rat to go.".into(), None), ("Done.".into(), Some(Ending::Success))]);
    let german = Director::restore(&inn().in_language("de").unwrap(), &director.save()).unwrap();
    assert_eq!(german.journal()[0].text, "Noch eine Ratte.");
}

#[test]
fn a_declined_question_takes_its_preview_and_a_wrong_answer_is_an_error() {
    let director = Director::new(&inn(), 0);
    let answer = |rival| {
        director.ask("rival()", &Game { rival, ..Game::default() }).map_err(|it| it.to_string())
    };
    assert_eq!(answer(None), Ok(Value::Text("ann".into())));
    assert_eq!(answer(Some(Answer::Text("player".into()))), Ok(Value::Text("player".into())));
    assert!(
        answer(Some(Answer::Text("zed".into())))
            .unwrap_err()
            .contains("`zed`, which is not the id of an actor")
    );
    assert!(answer(Some(Answer::Number(1.0))).unwrap_err().contains("did not answer with a text"));
}

#[test]
fn a_simulation_that_is_saved_at_every_tick_or_loaded_from_json_goes_on_identically() {
    let project = inn();
    let files =
        FILES.map(|(path, text)| (greenroom_model::FilePath::parse(path).unwrap(), text.into()));
    let json = greenroom_json::export(&greenroom_model::Project::new(files).unwrap()).unwrap();
    let exported = Project::from_json(&json).unwrap();
    let [mut original, mut restored] =
        [&project, &exported].map(|it| Simulation::new(it, 3, 8.0).unwrap());
    let cues = [
        (1, "interact(ann)"),
        (5, "choose(job.yes)"),
        (130, "interact(ann)"),
        (140, "run(player, point(8.5, 0))"),
        (300, "teleport(player, point(0, 0))"),
        (310, "teleport(player, point(7, 0))"),
    ];
    let mut kinds = Vec::new();
    for tick in 0..320 {
        for (_, cue) in cues.iter().filter(|(at, _)| *at == tick) {
            original.command(cue).and(restored.command(cue)).unwrap();
        }
        restored = Simulation::restore(&exported, &restored.save()).unwrap();
        assert_eq!(
            (original.offers(), original.journal()),
            (restored.offers(), restored.journal())
        );
        let events = original.step();
        assert_eq!(events, restored.step());
        kinds.extend(events.into_iter().filter_map(|event| match event.kind {
            EventKind::Trigger { trigger, .. } => Some(trigger),
            EventKind::Chosen { option, .. } => Some(option),
            EventKind::SceneEnded { reason, .. } => Some(reason.word().to_owned()),
            EventKind::Error { message, .. } => Some(message),
            _ => None,
        }));
    }
    assert_eq!(
        kinds,
        [
            "rats.ask",
            "yes",
            "rats.many",
            "bye",
            "completed",
            "rats.ask",
            "rats.down",
            "player_left"
        ]
    );
    assert_eq!(restored.ask("times_chosen(job.yes) + times_played(job)"), Ok(Value::Number(2.0)));
}
