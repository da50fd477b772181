//! Recordings: attaching them, and what is heard, by mixing into a buffer.

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex};

use egui::Key;
use greenroom::editor::{Editor, Mixer, SoundDevice};

use crate::designer::Designer;
use crate::inn::{self, SUPPER, SUPPER_TEXT};

const RATE: u32 = 8000;
/// A ramp is this much louder after each second, so its level tells how far it has played.
const SLOPE: f32 = 0.2;

fn write_ramp(path: &Path, seconds: u32) {
    let level = |frame: u32| (frame as f32 / RATE as f32 * SLOPE * 32_768.0) as i16;
    let samples = Vec::from_iter((0..seconds * RATE).flat_map(|frame| level(frame).to_le_bytes()));
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let size = samples.len() as u32;
    let format = words(&[16, 0x1_0001, RATE, 2 * RATE, 0x10_0002]);
    let wav = [
        &b"RIFF"[..],
        &words(&[size + 36]),
        b"WAVEfmt ",
        &format,
        b"data",
        &words(&[size]),
        &samples,
    ];
    std::fs::create_dir_all(path.parent().expect("a folder")).expect("a folder");
    std::fs::write(path, wav.concat()).expect("a file");
}

/// Lets some ticks pass with a device listening, and says how far the ramp had played at the end.
fn listen(designer: &mut Designer, ticks: usize) -> f32 {
    let mut buffer = vec![[0.0; 2]; Editor::SOUND_FRAMES_PER_SECOND as usize / 20];
    for _ in 0..ticks {
        designer.frame([]);
        designer.harness.state().mix(&mut buffer);
    }
    buffer[buffer.len() - 1][1] / SLOPE
}

/// A recording is decoded on another thread, for which a run would not wait.
fn wait_for_the_waveform(designer: &mut Designer) {
    designer.wait_until(|designer| designer.harness.state().has_decoded_all());
}

#[track_caller]
fn check_near(heard: f32, seconds: f32) {
    assert!((heard - seconds).abs() < 0.25, "{heard} s were heard, not {seconds}");
}

fn now(designer: &Designer) -> f32 {
    designer.harness.state().run().expect("a run").simulation().now().seconds().0 as f32
}

#[test]
fn a_dropped_recording_times_its_line_and_follows_pause_and_seek() {
    let ((mut designer, folder), away) = (inn::open(), tempfile::tempdir().unwrap());
    let take = away.path().join("Take 3.WAV");
    write_ramp(&take, 4);
    designer.harness.hover_at(designer.rect("Says Welcome.").center());
    designer.settle();
    designer.drop_files(&[&take]);
    designer.check_holds(SUPPER, r#"text: "Welcome.", audio: "Take 3.WAV""#);
    assert!(folder.path().join("audio/Take 3.WAV").exists());
    wait_for_the_waveform(&mut designer);

    designer.press(Key::Space);
    check_near(listen(&mut designer, 60), now(&designer));
    assert!(now(&designer) > 3.0 && !designer.sees_part("Ben: Soup."));
    designer.press(Key::Space);
    assert_eq!(listen(&mut designer, 2), 0.0);
    (0..40).for_each(|_| designer.press(Key::Comma));
    designer.press(Key::Space);
    check_near(listen(&mut designer, 4), now(&designer));
    assert!(now(&designer) < 2.0);
    assert_eq!(listen(&mut designer, 60), 0.0);
    designer.check_undo("Attach 1 recording", SUPPER, SUPPER_TEXT);
}

#[test]
fn a_sound_action_and_a_sound_step_are_heard() {
    let folder = inn::folder();
    write_ramp(&folder.path().join("audio/bell.wav"), 2);
    let action = r#"Sound(id: "bell", audio: "bell.wav", delay: 1), // Warmly."#;
    inn::write(folder.path(), SUPPER, &SUPPER_TEXT.replace("// Warmly.", action));
    let step = r#"Cutscene(name: "Dawn", duration_ticks: 100, staging: [Sound(id: "bell", at_ticks: 20, audio: "bell.wav")])"#;
    inn::write(folder.path(), "cutscenes/dawn.ron", step);
    let mut designer = Designer::opening(folder.path());
    wait_for_the_waveform(&mut designer);
    designer.press(Key::Space);
    assert_eq!(listen(&mut designer, 5), 0.0);
    check_near(listen(&mut designer, 35), now(&designer) - 1.0);

    designer.command("Stop");
    designer.go_to("Dawn");
    designer.wait_until(|designer| designer.sees("Picture"));
    designer.press(Key::Space);
    check_near(listen(&mut designer, 37), 1.0);
}

#[test]
fn a_folder_is_attached_by_name_after_a_preview() {
    let ((mut designer, _folder), away) = (inn::open(), tempfile::tempdir().unwrap());
    for name in ["day 1/Supper_Welcome.wav", "supper.soup.wav", "supper.stew.wav"] {
        write_ramp(&away.path().join(name), 1);
    }
    std::fs::write(away.path().join("supper.thanks.mp3"), "not a sound").unwrap();
    designer.with_path("Attach recordings", away.path());
    designer.find("supper.stew.wav is left out: no line has that name.");
    designer
        .find("supper.thanks.mp3 is left out: it cannot be read as WAV, FLAC, Ogg Vorbis or MP3.");
    designer.click("Attach");
    designer.check_holds(SUPPER, r#"audio: "Supper_Welcome.wav""#);
    designer.check_undo("Attach 2 recordings", SUPPER, SUPPER_TEXT);

    let script = away.path().join("script.html");
    designer.with_path("Export a recording script", &script);
    assert!(std::fs::read_to_string(script).unwrap().contains("supper.soup.wav"));
}

#[derive(Default)]
struct Socket {
    is_unplugged: bool,
    playing: Option<Mixer>,
}

/// A sound device that the test plugs in and out.
#[derive(Clone, Default)]
struct Headphones(Arc<(Mutex<Socket>, Condvar)>);

impl Headphones {
    fn plug_in(&self, is_in: bool) {
        self.0.0.lock().expect("the socket").is_unplugged = !is_in;
        self.0.1.notify_all();
    }

    fn are_sounding(&self) -> bool {
        let mut frames = [[0.0; 2]; 64];
        self.0
            .0
            .lock()
            .expect("the socket")
            .playing
            .iter()
            .for_each(|mixer| mixer.mix(&mut frames));
        frames[63][0] > 0.0
    }
}

impl SoundDevice for Headphones {
    fn play(&self, mixer: Mixer, is_wanted: &dyn Fn() -> bool) -> Result<(), String> {
        let mut socket = self.0.0.lock().expect("the socket");
        if socket.is_unplugged {
            return Err("There is no sound: unplugged".to_owned());
        }
        socket.playing = Some(mixer);
        let waited = self.0.1.wait_while(socket, |socket| is_wanted() && !socket.is_unplugged);
        waited.expect("the socket").playing = None;
        Ok(())
    }
}

#[test]
fn sound_comes_back_with_its_device() {
    let (folder, headphones) = (inn::folder(), Headphones::default());
    write_ramp(&folder.path().join("audio/bell.wav"), 300);
    let action = r#"Sound(id: "bell", audio: "bell.wav"), // Warmly."#;
    inn::write(folder.path(), SUPPER, &SUPPER_TEXT.replace("// Warmly.", action));
    let mut designer = Designer::opening(folder.path());
    designer.harness.state_mut().play_on(headphones.clone());
    wait_for_the_waveform(&mut designer);
    designer.press(Key::Space);
    designer.wait_until(|_| headphones.are_sounding());
    for _ in 0..2 {
        headphones.plug_in(false);
        designer.wait_until(|designer| designer.sees("There is no sound: unplugged"));
        headphones.plug_in(true);
        designer.wait_until(|designer| {
            designer.sees("Sound is working again") && headphones.are_sounding()
        });
    }
    headphones.plug_in(false);
}
