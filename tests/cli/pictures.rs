//! `export still`, `export storyboard` and `export video`.

use std::fs;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;

use crate::{Demo, Output};

/// Ada, in red, stands six metres in front of the camera. `{more}` is the rest of the map.
const YARD: &str = r#"Map(
    markers: [Marker(id: "eye", at: (0, 0), pitch: 0, elevation: 1.5, lens: 35), Marker(id: "above", at: (3, 0))],
    actors: [Actor(id: "ada", name: "Ada <i>", character: "red", at: (6, 0), facing: 180)],
    {more}
)"#;
const FILM: &str = r#"Cutscene(
    name: "</title><script>x</script>",
    duration_ticks: 20,
    cast: [Role(id: "lead", actor: "ada")],
    staging: [Shot(id: "near", at_ticks: 16, duration_ticks: 4, role: "lead", framing: Close, angle: EyeLevel)],
    timeline: [
        Fade(id: "dawn", at_ticks: 0, duration_ticks: 4, from_permille: 1000, to_permille: 0),
        Camera(id: "still", at_ticks: 0, duration_ticks: 10, from: "yard.eye", to: "yard.eye"),
        Camera(id: "rise", at_ticks: 10, duration_ticks: 6, from: "yard.eye", to: "yard.above"),
        Subtitle(id: "line", at_ticks: 12, duration_ticks: 8, role: "lead", text: "<b>\"$(rm)\" & co"),
    ],
)"#;
const WALL: &str = r#"walls: [Wall(id: "w", points: [(5, -4), (5, 4)])],"#;

fn yard(more: &str) -> Demo {
    let project = Demo(tempfile::TempDir::new().expect("a folder"));
    project.write("greenroom.ron", r#"Project(format: 1, name: "Yard")"#);
    project.write("characters/red.ron", r##"Character(colour: "#ff0000")"##);
    project.write("maps/yard.ron", YARD.replace("{more}", more));
    project.write("cutscenes/film.ron", FILM);
    project
}

fn still(project: &Demo, options: &str) -> RgbImage {
    project.check(
        &format!("export still . film --out s.png --height 90 {options}"),
        0,
        "",
        "s.png.",
    );
    image::open(project.at("s.png")).expect("a PNG").into_rgb8()
}

fn red_pixels(picture: &RgbImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0] > 110 && pixel[1] < 30 && pixel[2] < 30).count()
}

fn files(project: &Demo) -> Vec<String> {
    let entries = project.at("").read_dir().expect("a folder").flatten();
    let mut names = Vec::from_iter(entries.map(|entry| entry.file_name().display().to_string()));
    names.sort();
    names
}

#[test]
fn a_still_shows_what_walls_and_doors_let_through() {
    let red = |more: &str| red_pixels(&still(&yard(more), "--tick 8"));
    let whole = red("");
    assert!(whole > 60);
    assert_eq!(red(WALL), 0);
    assert!((whole / 2..whole).contains(&red(&WALL.replace("])]", "], low: true)]"))));
    assert_eq!(red(&format!(r#"{WALL} doors: [Door(id: "d", at: (5, 0))]"#)), whole);
    assert_eq!(red(&format!(r#"{WALL} doors: [Door(id: "d", at: (5, 0), locked: true)]"#)), 0);
}

#[test]
fn a_still_has_its_moment_its_shape_and_the_maps_picture() {
    let project = yard(r#"background: (image: "floor.png", at: (-20, -20), metres_wide: 40)"#);
    fs::create_dir(project.at("images")).unwrap();
    RgbImage::from_pixel(4, 4, [0, 0, 255].into()).save(project.at("images/floor.png")).unwrap();
    assert!(still(&project, "--tick 0").pixels().all(|pixel| pixel.0 == [0; 3]));
    let (wide, close) = (still(&project, "--tick 8"), still(&project, "--tick 17"));
    assert_eq!(wide.dimensions(), (160, 90));
    assert!(wide[(10, 85)][2] > 200 && wide[(10, 85)][1] < 20, "{:?}", wide[(10, 85)]);
    assert!(
        red_pixels(&wide) > 60 && close[(80, 30)][0] > close[(80, 30)][2],
        "the face is in the middle"
    );
    assert_eq!(still(&project, "--tick 8 --aspect 2.39:1").dimensions(), (216, 90));
    assert_ne!(still(&project, "--tick 8 --thirds")[(10, 60)], wide[(10, 60)]);

    project.write("images/floor.png", "not a picture");
    project.check(
        "export still . film --tick 8 --out s.png",
        0,
        "",
        "warning: images/floor.png cannot be shown…Replaced",
    );
}

#[test]
fn a_storyboard_has_a_picture_for_each_move_and_shot_and_keeps_text_as_text() {
    let project = yard("");
    project.check("export storyboard . film --out b.html --height 90", 0, "", "Wrote b.html.");
    let page = project.read("b.html");
    assert!(!page.contains("<script") && !page.contains("<i>") && !page.contains("http"), "{page}");
    let panels = Vec::from_iter(page.split("<section>").skip(1));
    let titles = ["at Eye", "from Eye to Above", "Close-up of Ada &lt;i&gt;"];
    assert_eq!(panels.len(), titles.len());
    for (number, (panel, title)) in panels.iter().zip(titles).enumerate() {
        assert!(panel.contains(title), "{title}");
        assert_eq!(panel.contains("&lt;b&gt;&quot;$(rm)&quot; &amp; co"), number > 0);
        let encoded = panel.split("base64,").nth(1).unwrap().split('"').next().unwrap();
        let picture = image::load_from_memory(&BASE64_STANDARD.decode(encoded).unwrap()).unwrap();
        assert!(
            picture.width() == 160 && (number == 1 || red_pixels(&picture.into_rgb8()) > 5),
            "{title}"
        );
    }
}

#[test]
fn a_scene_is_exported_with_its_automatic_cut_and_nothing_is_saved() {
    let demo = Demo::new();
    let saved =
        || (demo.at("cutscenes").read_dir().unwrap().count(), demo.read("maps/tollgate.ron"));
    let before = saved();
    demo.check("export storyboard . the_toll --out b.html --height 90", 0, "", "Wrote");
    let page = demo.read("b.html");
    assert!(page.contains("1. Wide shot") && page.matches("<img").count() > 2);
    assert!(page.contains("<b>Bram</b>Hold there. Nobody crosses for free."));
    assert_eq!(saved(), before);
    demo.check(
        "export storyboard . the_toll --out b.html --height 90 --language de",
        0,
        "",
        "Replaced",
    );
    assert!(!demo.read("b.html").contains("Hold there."));
}

#[test]
fn a_gif_lasts_as_long_as_its_cutscene_and_needs_no_other_program() {
    let project = yard("");
    without_programs(&project, "export video . film --out v.GIF --height 90").check(
        0,
        "",
        "Wrote v.GIF.",
    );
    let mut gif =
        gif::DecodeOptions::new().read_info(fs::File::open(project.at("v.GIF")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height()), (160, 90));
    let delays = Vec::from_iter(std::iter::from_fn(|| Some(gif.read_next_frame().unwrap()?.delay)));
    assert!(delays.len() > 10 && delays.iter().sum::<u16>() == 100, "{delays:?}");
}

/// Runs a command that finds programs only in the project's folder `bin`.
fn without_programs(project: &Demo, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_greenroom"));
    Output::of(
        command.args(line.split(' ')).current_dir(project.at("")).env("PATH", project.at("bin")),
    )
}

#[test]
fn a_failed_export_says_why_and_leaves_the_folder_as_it_was() {
    let project = yard("");
    project.write("old.mp4", "old");
    let before = files(&project);
    for (line, reason) in [
        ("video . film --out old.mp4", "needs the program ffmpeg…export a .gif"),
        ("video . film --out v.webm", "needs the program ffmpeg…export a .gif"),
        ("video . film --out v.avi", ".gif, .mp4 or .webm"),
        ("video . film --out nowhere/v.gif", "v.gif: there is no folder “nowhere”"),
        ("video . flim --out v.gif", "`flim`…did you mean `film`"),
        ("video . film --scene --out v.gif", "no scene"),
        ("storyboard . film --out maps/yard.ron", "reserved for a project's own file"),
        ("storyboard . film --out maps", "is a folder"),
        ("still . film --tick 21 --out s.png", "after the end…1 s (tick 20)"),
        ("storyboard . film --out s.pdf", "end its name in .html"),
        ("still . film --tick 1 --out s.jpg", "end its name in .png"),
        ("still . film --tick 1 --out s.png --height 5", "90..=2160"),
        ("still . film --tick 1 --out s.png --language xx", "xx"),
    ] {
        without_programs(&project, &format!("export {line}")).check(2, "", reason);
    }
    project
        .write("cutscenes/film.ron", FILM.replace("duration_ticks: 20,", "duration_ticks: 99999,"));
    project.check("export video . film --out v.gif", 2, "", "more than 10 minutes");
    project.write("cutscenes/film.ron", FILM.replace("yard.above", "yard.gone"));
    project.check("export video . film --out v.gif", 1, "", "yard.gone…Nothing was exported.");
    assert_eq!((files(&project), project.read("old.mp4")), (before, "old".to_owned()));
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_fails_halfway_is_quoted_and_replaces_nothing() {
    use std::os::unix::fs::PermissionsExt;
    let project = yard("");
    project.write("old.mp4", "old");
    project
        .write("bin/ffmpeg", "#!/bin/sh\necho half > video\necho 'Unknown encoder.' >&2\nexit 1\n");
    fs::set_permissions(project.at("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    let before = files(&project);
    without_programs(&project, "export video . film --out old.mp4 --height 90").check(
        2,
        "",
        "Unknown encoder. A .gif",
    );
    assert_eq!((files(&project), project.read("old.mp4")), (before, "old".to_owned()));
}

#[cfg(unix)]
#[test]
fn an_interrupted_video_leaves_no_temporary_folder() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::ExitStatusExt;
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let project = yard("");
        // This ffmpeg interrupts the export that has started it, and then takes its pictures.
        let ffmpeg = format!("#!/bin/sh\nkill -{name} $PPID\nwhile read -r _; do :; done\n");
        project.write("bin/ffmpeg", ffmpeg);
        fs::set_permissions(project.at("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
        let before = files(&project);
        let mut command = Command::new(env!("CARGO_BIN_EXE_greenroom"));
        command.args("export video . film --out v.mp4 --height 90".split(' '));
        command.current_dir(project.at("")).env("PATH", project.at("bin"));
        let status = command.env("TMPDIR", project.at("")).status().unwrap();
        assert_eq!((status.signal(), files(&project)), (Some(number), before));
    }
}

#[test]
fn a_storyboard_says_what_a_camera_move_shows_and_how_it_moves() {
    let heading = |more: &str, from: &str, to: &str| {
        let project = yard(more);
        let keys = format!(
            r#"Marker(id: "key_1", pitch: 0, for_cutscene: true, {from}),
            Marker(id: "key_2", pitch: 0, for_cutscene: true, {to}), Marker(id: "above""#
        );
        let map = project.read("maps/yard.ron").replace(r#"Marker(id: "above""#, &keys);
        project.write("maps/yard.ron", map);
        let ends = r#"from: "yard.key_1", to: "yard.key_2""#;
        project
            .write("cutscenes/film.ron", FILM.replace(r#"from: "yard.eye", to: "yard.eye""#, ends));
        project.check("export storyboard . film --out b.html --height 90", 0, "", "Wrote");
        let page = project.read("b.html").replace(" &lt;i&gt;", "");
        assert!(!page.contains("Key 1"));
        page.split("<h2>1. ").nth(1).unwrap().split('<').next().unwrap().to_owned()
    };
    for (more, from, to, wanted) in [
        ("", "at: (4.5, 0)", "at: (4.5, 0)", "Close-up of Ada"),
        ("", "at: (2, 0)", "at: (4, 0)", "Medium shot of Ada, moving in"),
        ("", "at: (0, 0)", "at: (-4, 0)", "Wide shot of Ada, pulling back"),
        ("", "at: (0, -1)", "at: (0, 1)", "Wide shot of Ada, tracking right"),
        ("", "at: (0, 0), facing: 10", "at: (0, 0), facing: 350", "Wide shot of Ada, panning left"),
        ("", "at: (0, 0), lens: 20", "at: (0, 0), lens: 40", "Wide shot of Ada, zooming in"),
        (WALL, "at: (0, 0), elevation: 1", "at: (0, 0), elevation: 2", "View of Yard, rising"),
    ] {
        assert_eq!(heading(more, from, to), wanted);
    }
}

#[test]
fn an_upright_picture_has_both_roles_of_a_two_shot() {
    let project = yard("");
    let ben = r#"actors: [Actor(id: "ben", character: "red", at: (2, 0)), "#;
    project.write("maps/yard.ron", project.read("maps/yard.ron").replace("actors: [", ben));
    let film = FILM.replace("cast: [", r#"cast: [Role(id: "ben", actor: "ben"), "#);
    let film = film.replace("at_ticks: 16", "at_ticks: 4");
    project.write("cutscenes/film.ron", film.replace("Close", r#"TwoShot, other: "ben""#));
    let picture = still(&project, "--tick 5 --aspect 9:16");
    for left in [0, 25] {
        assert!(red_pixels(&image::imageops::crop_imm(&picture, left, 0, 25, 90).to_image()) > 5);
    }
}
