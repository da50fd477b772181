//! The compact export, which must play exactly like its folder.

use greenroom_director::Dice;
use greenroom_model::definitions::{Scene, Take};
use greenroom_model::{Content, FileKind, FilePath};
use greenroom_rehearsal::Run;
use greenroom_runtime::{Director, ErrorKind, Project, Simulation};

use crate::{Files, MockStage, TOLL, lines, loaded};

const SCRIPT: &str = "scripts/push_in.rhai";

fn export(files: &Files) -> Vec<u8> {
    let files = files.0.iter().map(|(path, bytes)| {
        let path = FilePath::parse(path).expect("a project's file");
        let is_sound = path.kind() == FileKind::Audio;
        (
            path,
            if is_sound {
                greenroom_files::sound_content(bytes)
            } else {
                Content::from_bytes(bytes)
            },
        )
    });
    let project = greenroom_model::Project::new(files).expect("a known format");
    greenroom_compact::export(&project).expect("no errors")
}

fn folder_and_export(files: &Files) -> [Project; 2] {
    [files.project(), Project::from_compact(&export(files)).expect("an export")]
}

/// Plays both in step, and returns the lines of the toll scene.
fn play_alike([folder, export]: &[Project; 2], commands: &str, ticks: u32) -> Vec<String> {
    let [mut one, mut other] =
        [folder, export].map(|project| Simulation::new(project, 3, 8.0).expect("an hour"));
    one.command(commands).and(other.command(commands)).expect("commands");
    let mut events = Vec::new();
    for tick in 0..ticks {
        if tick % 97 == 50 {
            let saves = [one.save(), other.save()];
            assert!(saves[0] == saves[1]);
            one = Simulation::restore(folder, &saves[1]).expect("the export's save");
            other = Simulation::restore(export, &saves[0]).expect("the folder's save");
        }
        let step = one.step();
        assert_eq!(step, other.step());
        assert_eq!((one.frame(0.5), one.offers()), (other.frame(0.5), other.offers()));
        assert!(one.actors().eq(other.actors()) && one.sounds().eq(other.sounds()));
        events.extend(step);
    }
    lines(&events).into_iter().map(str::to_owned).collect()
}

#[test]
fn each_take_gives_the_trace_that_it_gives_in_the_folder() {
    let folder = loaded();
    let mut export = greenroom_compact::read(&export(&Files::of_demo())).unwrap();
    let takes = Vec::from_iter(folder.files_of(FileKind::Take));
    export.update(takes.iter().map(|file| (file.path().clone(), Some(file.content().clone()))));
    assert!(export.file_with_id(FileKind::Scene, "the_toll").unwrap().packed().is_some());
    for file in takes {
        let take = file.definition::<Take>().unwrap();
        let [expected, found] = [&folder, &export].map(|project| {
            let mut run = Run::of_take(project, take).unwrap();
            (0..take.seconds.ticks().0).for_each(|_| run.step());
            Vec::from_iter(run.trace().iter().map(|entry| serde_json::to_string(entry).unwrap()))
        });
        assert_eq!(found, expected, "{}", file.id());
    }
}

#[test]
fn an_export_has_the_languages_voices_names_places_and_cameras_of_its_folder() {
    let both = folder_and_export(&Files::of_demo().voiced());
    for (language, plea) in [("en", "I have 3 coins"), ("de_CH", "Ich besitze ganze 3")] {
        let both = both.each_ref().map(|project| project.in_language(language).unwrap());
        assert!(play_alike(&both, "gold = 3; start_quest(toll)", 300)[1].starts_with(plea));
        play_alike(&both, "play_cutscene(gate_opens)", 150);
        let [expected, found] = both.each_ref().map(|it| {
            let names = [it.actor_name("osk"), it.role_name("the_toll.guard"), it.role_name("a.b")];
            (it.languages(), it.errors(), names, it.marker("tollgate.gate"), it.placement("osk"))
        });
        assert!(found == expected && found.2[1].is_some());
    }
    assert_eq!(both[1].in_language("tlh").unwrap_err(), both[0].in_language("tlh").unwrap_err());
}

#[test]
fn commands_and_questions_are_checked_against_scenes_that_have_not_played() {
    let [expected, found] = folder_and_export(&Files::of_demo()).map(|project| {
        let mut director = Director::new(&project, 0);
        let commands = ["jump_to(the_toll.pays)", "jump_to(the_toll.pay)", "start_scene(the_tol)"];
        let questions = ["dead(the_toll.guard)", "dead(the_toll.gard)", "playing(yara_asks)"];
        let answers = questions.map(|question| director.ask(question, &MockStage::default()));
        (commands.map(|command| director.command(command)), answers)
    });
    assert_eq!(found, expected);
    assert_eq!(found.0.each_ref().map(Result::is_ok), [true, false, false]);
    assert_eq!(found.1.each_ref().map(Result::is_ok), [true, false, true]);
}

#[test]
fn actors_that_only_a_scene_or_a_take_spawns_are_kept() {
    let take = r#"Take(seconds: 1, cues: [Cue(at: 0, run: "spawn(beast, tollgate.well, wolf)")])"#;
    let scene = r#"Scene(on_begin: "spawn(beast, tollgate.well, bear); disable(wolf)")"#;
    let files = Files::of_demo().with("takes/hunt.ron", take).with("scenes/hunt.ron", scene);
    let both = folder_and_export(&files);
    assert_eq!(["wolf", "bear"].map(|id| both[1].actor_name(id).unwrap()), ["Wolf", "Bear"]);
    play_alike(&both, "spawn(beast, tollgate.well, wolf); start_scene(hunt)", 60);
}

#[test]
fn an_awareness_that_a_scene_asks_about_is_tracked_before_the_scene_plays() {
    let scene = r#"Scene(pause_while: "awareness(bram, osk) == unaware")"#;
    let files = Files::of_demo().with("scenes/watch.ron", scene);
    let [expected, found] = folder_and_export(&files).map(|project| {
        let mut simulation = Simulation::new(&project, 0, 12.0).unwrap();
        simulation.command("teleport(osk, bram)").unwrap();
        let events = Vec::from_iter((0..100).flat_map(|_| simulation.step()));
        (events, simulation.ask("awareness(bram, osk)").unwrap())
    });
    assert_eq!(found, expected);
}

#[test]
fn notes_comments_reviews_and_takes_change_no_byte() {
    let review = r#"id: "halt", // Too rude?
        note: Some("Gruffly."), status: NeedsWork, /* ask Jo */ comments: [Comment(text: "Shorter")],"#;
    let sheet = |header: &str, row: &str| format!("{header}\nthe_toll.halt,{row}\n");
    let plain = Files::of_demo().with("text/fr.csv", sheet("id,text", "Halte!"));
    let annotated = Files::of_demo()
        .replacing(TOLL, r#"id: "halt","#, review)
        .replacing(SCRIPT, "// Sinks", "// Secretly sinks")
        .with("takes/another.ron", "Take(seconds: 1)")
        .with("text/fr.csv", sheet("id,source,text,note", "Hold.,Halte!,Ask Jo"));
    assert!(export(&plain) == export(&annotated));
}

#[test]
fn only_the_comments_go_from_a_text_that_looks_like_one() {
    let script = "/* a /* b\n */ c */ fn camera(frame) { // d\n  let e = \"// \\\" /*\" + '\"' + #\"\" //\"#;\n  \
                  throw `// ${ #{ f: e /* g */ }.f } \\${ /* é */`; }";
    let files = Files::of_demo().with(SCRIPT, script).replacing(
        TOLL,
        "Hold there.",
        "Hold // there, /* you */",
    );
    let project = greenroom_compact::read(&export(&files)).unwrap();
    let stripped = project.file_with_id(FileKind::Script, "push_in").unwrap().document().unwrap();
    let expected =
        script.replace("/* a /* b\n */ c */", " \n").replace("// d", " ").replace("/* g */", " ");
    assert_eq!(stripped.text(), expected);
    assert!(project.definition::<Scene>("the_toll").is_some());
    let said =
        play_alike(&folder_and_export(&files), "start_quest(toll); play_cutscene(gate_opens)", 300);
    assert!(said[0].starts_with("Hold // there, /* you */"));
}

/// Anything that visits every scene or every translation makes a large game slow to start.
#[test]
fn starting_saving_and_restoring_a_game_read_no_scene_or_language_that_is_not_played() {
    let [short, long] = [1, 200].map(|count| {
        let roles = String::from_iter((0..count).map(|n| format!(r#"Role(id: "role_{n}"),"#)));
        let rows = String::from_iter((0..count).map(|n| format!("idle.line_{n},Oui\n")));
        let files = Files::of_demo()
            .with("scenes/idle.ron", format!(r#"Scene(quest: "toll", cast: [{roles}])"#))
            .with("text/fr.csv", format!("id,text\n{rows}"));
        let bytes = export(&files);
        let play = || {
            let project = Project::from_compact(&bytes).unwrap().in_language("de").unwrap();
            assert!(project.errors().is_empty() && project.languages().contains(&"fr"));
            let mut simulation = Simulation::new(&project, 0, 8.0).unwrap();
            simulation.command("start_quest(toll)").unwrap();
            (0..20).for_each(|_| _ = simulation.step());
            Simulation::restore(&project, &simulation.save()).unwrap().step();
        };
        // The first run fills the program's own tables.
        play();
        allocation_counter::measure(play).count_total
    });
    assert!(long < short + 100, "{long} allocations against {short}");
}

fn refusal(bytes: &[u8]) -> String {
    let error = Project::from_compact(bytes).expect_err("a refusal");
    assert_eq!(error.kind(), ErrorKind::Project);
    error.to_string()
}

/// An export with other blocks, and with the checksum that fits them.
fn sealed(blocks: &[u8]) -> Vec<u8> {
    [format!("greenroom-compact 1 {:08x} ", crc32fast::hash(blocks)).as_bytes(), blocks].concat()
}

#[test]
fn an_export_that_is_cut_short_or_has_any_byte_changed_is_refused() {
    let bytes = export(&Files::of_demo());
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        let [cut, changed] = [&bytes[..at], &changed].map(refusal);
        assert!(at < 20 || (cut == changed && cut.contains("damaged or cut short")), "at {at}");
    }
    assert!(refusal(b"{}").contains("not a compact export"));
}

#[test]
fn an_export_of_a_later_version_or_release_is_refused() {
    assert!(refusal(b"greenroom-compact 2 anything").contains("is of version 2"));
    let index = br#"{"release":"99.0.0","texts":[],"sounds":[],"spawned":[]}"#;
    // This is an LZ4 block that holds the index as it is.
    let length = index.len() as u8;
    let block = [&[length + 6, 0, 0, 0, length, 0, 0, 0, 0xf0, length - 15], &index[..]].concat();
    assert!(refusal(&sealed(&block)).contains("made by greenroom 99.0.0"));
}

#[test]
fn damage_that_the_checksum_misses_neither_panics_nor_takes_much_memory() {
    let bytes = export(&Files::of_demo().voiced());
    let blocks = &bytes[sealed(&[]).len()..];
    let mut outcomes = [0; 2];
    for seed in 0..150 {
        let pick =
            |what, count: usize| (Dice::new(seed).named(what).fraction() * count as f64) as usize;
        let (mut blocks, at) = (blocks.to_vec(), pick("place", blocks.len()));
        match pick("kind", 5) {
            0 => blocks.truncate(at),
            1 => blocks[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
            _ => blocks[at] = pick("byte", 128) as u8,
        }
        let used = allocation_counter::measure(|| {
            let project = Project::from_compact(&sealed(&blocks));
            outcomes[usize::from(project.is_ok())] += 1;
            let Ok(project) = project else { return };
            let mut game = Director::new(&project.in_language("de").unwrap_or(project), 0);
            let mut stage = MockStage::default();
            for scene in ["the_toll", "yara_asks", "yara_hopes", "yara_remembers", "rumour"] {
                _ = game.command(&format!(
                    "start_quest(toll); start_quest(keepsake); force_scene({scene})"
                ));
                game.step(&mut stage);
            }
        });
        assert!(used.bytes_max < 8_000_000, "seed {seed} took {} bytes", used.bytes_max);
    }
    assert!(outcomes.iter().all(|count| *count > 10), "{outcomes:?}");
    assert!(refusal(&sealed(&[5, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0])).contains("damaged"));
}

/// This file stands for what games have shipped. It is never made again.
#[test]
fn the_first_compact_export_still_plays() {
    let project = Project::from_compact(include_bytes!("kept/demo.greenroom")).unwrap();
    let mut simulation = Simulation::new(&project.in_language("de").unwrap(), 3, 8.0).unwrap();
    simulation.command("gold = 3; start_quest(toll)").unwrap();
    let events = Vec::from_iter((0..300).flat_map(|_| simulation.step()));
    assert_eq!(lines(&events)[1], "Ich besitze ganze 3 Münzen.");
}
