use greenroom_model::language::{self, Code, Command, Question, Statement, Term, TermKind};
use greenroom_model::schema::CodeKind::{self, Condition, Fragment};
use greenroom_model::{Fault, Kind, Scope};
use proptest::prelude::*;

use crate::support::{path, seeded, village};

const CHAT: &str = "scenes/chat.ron";

const ASK: &str = r#"Scene(phases: [Phase(id: "p", actions: [Choice(id: "c", options: [Option(id: "yes", text: "Yes")])])])"#;

fn compile(file: &str, kind: CodeKind, text: &str) -> Result<Code, Vec<Fault>> {
    language::check(kind, text, &Scope::of_file(&village(&[("scenes/ask.ron", ASK)]), &path(file)))
        .result
}

/// With every bracket that precedence implies.
fn term(checked: &Term) -> String {
    match &checked.meaning {
        TermKind::Number(number) => number.to_string(),
        TermKind::Text(text) => format!("<{text}>"),
        TermKind::Named(symbol) if symbol.kind == Kind::Variable => symbol.id.to_string(),
        TermKind::Named(symbol) => symbol.to_string(),
        TermKind::Not(inner) => format!("(not {})", term(inner)),
        TermKind::Negate(inner) => format!("(-{})", term(inner)),
        TermKind::Binary(sign, sides) => {
            format!("({} {sign:?} {})", term(&sides[0]), term(&sides[1]))
        }
        TermKind::Ask(question, arguments) => call(question.signature().name, arguments),
        other => format!("{other:?}"),
    }
}

fn call(name: &str, arguments: &[Term]) -> String {
    format!("{name}({})", Vec::from_iter(arguments.iter().map(term)).join(", "))
}

fn block(statements: &[Statement]) -> String {
    let statement = |statement: &Statement| match statement {
        Statement::Do(command, arguments) => call(command.signature().name, arguments),
        Statement::DoInGame(function, arguments) => call(&function.id, arguments),
        Statement::Assign(variable, value) => format!("{} = {}", variable.id, term(value)),
        Statement::If(test, then, or) => {
            format!("if {} [{}] [{}]", term(test), block(then), block(or))
        }
    };
    Vec::from_iter(statements.iter().map(statement)).join("; ")
}

#[track_caller]
fn check(kind: CodeKind, text: &str, expected: &str) {
    let read = match compile(CHAT, kind, text).expect("sound code") {
        Code::Condition(condition) => term(&condition),
        Code::Fragment(statements) => block(&statements),
    };
    assert_eq!(read, expected, "{text}");
}

/// `¦` marks the place of the one fault.
#[track_caller]
fn check_fault(kind: CodeKind, marked: &str, expected: &str) {
    let faults = compile(CHAT, kind, &marked.replace('¦', "")).expect_err(marked);
    let [fault] = &faults[..] else { panic!("{marked}: {faults:#?}") };
    let told = format!("{}: {fault}", fault.code.as_str());
    assert!(expected.split('…').all(|words| told.contains(words)), "{marked}: {told}");
    assert_eq!(Some(fault.span.start), marked.find('¦'), "{marked}: {told}");
}

const QUESTIONS: &str = "playing(chat); paused(chat); waiting(chat); finished(chat); \
    in_phase(chat.opening); done(chat.hello); stalled(chat); choosing(chat); \
    times_chosen(ask.yes) > 0; times_played(chat) > 0; running(errand); stage(errand) == 10; \
    highest_stage(errand) > 0; \
    stage_done(errand, 10); showing(intro); dead(ada); disabled(ada); shrunk(ada); asleep(ada); \
    speaking(ada); fighting(ada); is(ada, person); in_group(ada, 'g'); in_map(ada, town); \
    inside(ada, town.square); distance(ada, town.gate) < 2; facing(ada, ben); score(ada, ben) > 0; \
    awareness(ada, ben) == noticed; alert_level(ada) >= light_alert; searching(ada); \
    has_interest(ada); facing(ada, interest(ada)); has_ghost(ada); facing(ada, ghost(ada)); \
    locked(town.hatch); lit(town.lamp); \
    fleeing(ada); tracking(ada); hour() > 8.5; chance(50); facing(ada, point(1, -2)); \
    random(1, 6) > 3; round(1.5) > 0; floor(1.5) > 0; ceil(1.5) > 0; truncate(1.5) > 0; \
    remainder(7, 3) > 0; min(1, 2) > 0; max(1, 2) > 0; join('a', 1) == 'a1'";

const COMMANDS: &str = "start_scene(chat); force_scene(chat); stop_scene(chat); \
    jump_to(chat.opening); choose(ask.yes); skip_line(chat); interact(town.hatch); \
    converse(ada, ben); greet(ada, ben); complex_scene(true); \
    start_quest(errand); stop_quest(errand); set_stage(errand, 10); play_cutscene(intro); \
    skip_cutscene(); kill(ada); disable(ada); enable(ada); teleport(ada, point(1, 2)); \
    spawn(person, town.gate, cleo); walk(ada, town.gate); run(ada, ben); steer(ada, 90, false); \
    halt(ada); use_door(ada, town.hatch); sneak(ada, true); talk(ada); end_talk(); \
    start_combat(ada, ben); stop_combat(ada); set_alert(ada, uber_alert); throw_decoy(ada, ben); \
    lock(town.hatch); unlock(town.hatch); set_light(town.lamp, false); investigate(ada, ben); \
    set_clock(22); signal(anything, 1, 'two', paid, ada); print(awareness(ada, ben))";

#[test]
fn every_question_and_command_is_understood() {
    for (kind, texts) in [(Condition, QUESTIONS), (Fragment, COMMANDS)] {
        for text in texts.split("; ") {
            assert_eq!(compile("takes/quiet.ron", kind, text).err(), None, "{text}");
        }
    }
    assert_eq!(QUESTIONS.split("; ").count(), Question::ALL.len());
    // `set_answer` needs one of the game's own questions, and has a test of its own.
    assert_eq!(COMMANDS.split("; ").count() + 1, Command::ALL.len());
}

#[test]
fn set_answer_takes_one_of_the_games_questions_and_an_answer_of_its_type() {
    let manifest = r#"Project(format: 1, name: "V", functions: [Question(id: "rich", returns: Flag, preview: "false")])"#;
    let project = village(&[("greenroom.ron", manifest)]);
    let is_valid = |text| language::check(Fragment, text, &Scope::global(&project)).result.is_ok();
    assert!(is_valid("set_answer(rich(), true)"));
    assert!(!is_valid("set_answer(rich(), 3)") && !is_valid("set_answer(dead(ada), true)"));
}

#[test]
fn precedence() {
    check(Condition, "paid or paid and not paid", "(paid Or (paid And (not paid)))");
    check(Condition, "paid || paid && !paid", "(paid Or (paid And (not paid)))");
    check(Condition, "not gold < 5 and paid", "((not (gold Less 5)) And paid)");
    check(Condition, "!gold != 5", "(not (gold NotEqual 5))");
    check(Condition, "(paid or paid)\n and paid", "((paid Or paid) And paid)");
    check(Fragment, "gold = 1 + 2 * -3", "gold = (1 Add (2 Multiply (-3)))");
    check(Fragment, "gold = 1-2-3", "gold = ((1 Subtract 2) Subtract 3)");
    check(Fragment, "gold = -8 / 4 / .5e1", "gold = (((-8) Divide 4) Divide 5)");
    check(Fragment, "paid = gold + 1 >= 2", "paid = ((gold Add 1) AtLeast 2)");
}

#[test]
fn statements() {
    check(Fragment, " ;\r\n", "");
    check(
        Fragment,
        "gold = 1\r\nword = 'it\\'s; ('\ngold = 2;",
        "gold = 1; word = <it's; (>; gold = 2",
    );
    check(Fragment, "print(\n1 +\n2\n)", "print((1 Add 2))");
    check(Fragment, "if paid { gold = 1 }\nelse { gold = 2 }", "if paid [gold = 1] [gold = 2]");
    check(Fragment, "if paid {} else if paid {}\ngold = 1", "if paid [] [if paid [] []]; gold = 1");
}

#[test]
fn names_depend_on_where_they_stand() {
    let actors = "walk(role `chat.host`, alias `errand.hero`); kill(actor `ada`)";
    check(Fragment, "walk(host, hero); kill(ada)", actors);
    check(Fragment, "jump_to(opening)", "jump_to(phase `chat.opening`)");
    check(Condition, "alert < alert_level(ada)", "(Level(Alert) Less alert_level(actor `ada`))");
    for private in ["dead(host)", "dead(hero)", "in_phase(opening)", "dead(initiator)"] {
        assert!(compile("takes/quiet.ron", Condition, private).is_err(), "{private}");
    }
    assert!(compile("story/meetings.ron", Condition, "distance(initiator, target) < 2").is_ok());
}

#[test]
fn a_role_hides_an_actor_of_the_same_id() {
    let project = village(&[(CHAT, r#"Scene(cast: [Role(id: "ada", actor: "ben")])"#)]);
    let checked = language::check_value("ada", &Scope::of_file(&project, &path(CHAT)));
    assert_eq!(term(&checked.result.unwrap()), "role `chat.ada`");
}

#[test]
fn faults_name_the_place_and_the_cause() {
    check_fault(Condition, "¦", "syntax: expected a value");
    check_fault(Condition, "gold ¦= 5", "syntax…write `==`");
    check_fault(Condition, "1 < gold ¦< 5", "syntax…join them with `and`");
    check_fault(Condition, "(paid¦", "syntax: expected `)`");
    check_fault(Condition, "word == ¦'open", "syntax…no closing quote");
    check_fault(Condition, "gold > ¦1.2.3", "syntax…not a number");
    check_fault(Condition, "¦gold", "invalid_type…compare it");
    check_fault(Condition, "gold == ¦'five'", "invalid_type: expected a number");
    check_fault(Condition, "¦word < 'a'", "invalid_type…use `==`");
    check_fault(Condition, "¦glod + 1 > 5", "missing_reference…did you mean `gold`?");
    check_fault(Condition, "¦playng(chat)", "did you mean `playing`?");
    check_fault(Condition, "¦hour > 5", "needs brackets");
    check_fault(Condition, "¦kill(ada)", "invalid_type…is a command");
    check_fault(Condition, "¦distance(ada) < 1", "invalid_type…takes 2 values, but has 1");
    check_fault(Condition, "dead(¦'ada')", "invalid_type: expected an actor");
    check_fault(Condition, "in_group(ada, ¦watch)", "single quotes");
    check_fault(Condition, "alert_level(ada) == ¦dangr", "did you mean `danger`?");
    check_fault(Condition, "¦alert_levl(ada) == danger", "did you mean `alert_level`?");
    check_fault(Fragment, "¦dead(ada)", "invalid_type…is a question");
    check_fault(Fragment, "paid = ¦1", "invalid_type: expected true or false");
    check_fault(Fragment, "kill(ada) ¦kill(ben)", "syntax: expected `;` or a new line");
    check_fault(Fragment, "if paid ¦kill(ada)", "syntax: expected `{`");
    check_fault(Fragment, "gold ¦+= 1", "syntax");
    check_fault(Fragment, "spawn(person, town.gate, ¦Cleo)", "out_of_range…`cleo`");
}

#[test]
fn no_depth_overflows_the_stack() {
    let mut staircase = "1".to_owned();
    for _ in 0..60 {
        staircase = format!("({staircase}{})", " + 1".repeat(60));
    }
    let nests = ["(", "-", "not ", "1 + ", "chance(", "paid and ("].map(|part| part.repeat(20_000));
    let values = nests.iter().chain([&staircase]).map(|nest| format!("print({nest})"));
    for text in values.chain(["if paid {", "if paid {} else "].map(|part| part.repeat(20_000))) {
        let faults = compile(CHAT, Fragment, &text).expect_err("too deep");
        assert!(faults[0].message.contains("inside one another"), "{faults:?}");
    }
    let deepest = format!("{}paid{}", "not (".repeat(60), ")".repeat(60));
    for text in [deepest, format!("paid{}", " or paid".repeat(120))] {
        assert!(compile(CHAT, Condition, &text).is_ok());
    }
}

#[test]
fn no_text_makes_it_panic() {
    let words = "( ) ( ) { } , ; \n = == < + - * ! not and if else ' \\ \" é 🌍 1 1e . gold paid ada \
        town.gate chat. seen kill distance set_stage errand spawn signal point";
    let word = prop::sample::select(Vec::from_iter(words.split(' ')));
    let soup = (prop::collection::vec(word, 0..12), " ?").prop_map(|(words, gap)| words.join(&gap));
    let (project, file) = (village(&[]), path(CHAT));
    proptest!(seeded(5000), |(text in prop_oneof![4 => soup, 1 => any::<String>()])| {
        for kind in [Condition, Fragment] {
            let checked = language::check(kind, &text, &Scope::of_file(&project, &file));
            for fault in checked.result.err().unwrap_or_default() {
                prop_assert!(text.get(fault.span.range()).is_some());
            }
        }
    });
}
