//! Sound files as programs really write them. FFmpeg made those in `sounds/`, and measured them.

use std::path::Path;

use greenroom_files::{Samples, VoiceImport, audio_files_in};
use greenroom_model::Content;

use crate::{SCENE, Sandbox, path};

fn sound(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/sounds");
    std::fs::read(folder.join(name)).expect("a sound")
}

/// Plays a file, or says why the project cannot. It must last as long as the project says.
#[track_caller]
fn play(bytes: &[u8]) -> Result<Samples, String> {
    let (sandbox, file) = (Sandbox::new(), path("audio/a.wav"));
    sandbox.write(file.as_str(), bytes);
    let project = sandbox.folder().load().expect("a project");
    match (project.file(&file).expect("a file").content(), sandbox.folder().decode(&file)) {
        (Content::Asset { length: Some(length) }, Some(samples)) => {
            assert_eq!(
                length.0,
                samples.frames.len() as f64 / f64::from(samples.frames_per_second)
            );
            Ok(samples)
        }
        (Content::Unplayable { reason }, None) => Err(reason.clone()),
        (content, _) => panic!("the project and the player disagree: {content:?}"),
    }
}

#[track_caller]
fn frames(bytes: &[u8]) -> usize {
    play(bytes).expect("a playable sound").frames.len()
}

fn peaks(frames: &[[i16; 2]]) -> [u16; 2] {
    [0, 1].map(|side| frames.iter().map(|frame| frame[side].unsigned_abs()).max().unwrap_or(0))
}

/// A WAV file of 16 bits, with these frames.
fn wav<const N: usize>(frames: &[[i16; N]]) -> Vec<u8> {
    let (channels, size) = (N as u32, (2 * N * frames.len()) as u32);
    let format = [16, 1 | channels << 16, 8000, 16_000 * channels, (2 * channels) | 16 << 16];
    let format = format.map(u32::to_le_bytes).concat();
    let data = Vec::from_iter(frames.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
    let [whole, size] = [36 + size, size].map(u32::to_le_bytes);
    [&b"RIFF"[..], &whole, b"WAVEfmt ", &format, b"data", &size, &data].concat()
}

const PLAYABLE: [(&str, usize); 13] = [
    ("vbr.mp3", 89_856),
    ("xing.mp3", 10_000),
    ("vorbis.ogg", 10_000),
    ("flac.oga", 10_000),
    ("tone.flac", 24_000),
    ("piped.flac", 10_000),
    ("adpcm.wav", 24_492),
    ("ms_adpcm.wav", 10_180),
    ("piped.wav", 800),
    ("rf64.wav", 800),
    ("float.wav", 800),
    ("mulaw.wav", 800),
    ("centre.ogg", 2000),
];

#[test]
fn each_format_has_its_true_length_and_is_heard_to_its_end() {
    for (name, length) in PLAYABLE {
        let frames = play(&sound(name)).expect(name).frames;
        assert_eq!(frames.len(), length, "{name}");
        assert!(peaks(&frames[length * 15 / 16..])[0] > 500, "{name}");
    }
}

#[test]
fn tags_and_stray_bytes_do_not_change_a_length() {
    let tag = [&b"ID3\x03\0\0\0\0\x02\0"[..], &[0xff, 0xfb, 0x90, 0].repeat(64)].concat();
    let picture = [&b"APETAGEX"[..], &[0xff, 0xfb, 0x90, 0].repeat(900)].concat();
    assert_eq!(frames(&[&tag[..], &tag, &sound("xing.mp3"), &picture].concat()), 10_000);
    assert_eq!(frames(&[&tag[..], &[0; 3000], &sound("vbr.mp3")].concat()), 89_856);
    assert_eq!(frames(&[&tag[..], &sound("tone.flac")].concat()), 24_000);
    assert_eq!(frames(&[&wav(&[[9]; 100])[..], b"LIST\x04\0\0\0INFO"].concat()), 100);
}

#[test]
fn a_file_that_was_cut_or_joined_lasts_as_long_as_its_sound() {
    for (name, whole) in PLAYABLE.into_iter().filter(|(name, _)| *name != "centre.ogg") {
        let bytes = sound(name);
        let cut = frames(&bytes[..bytes.len() - 60]);
        assert!((whole / 2..whole + 576).contains(&cut), "{name}: {cut}");
    }
    assert!(frames(&sound("xing.mp3")[..1000]) < 6000);
    assert!(frames(&sound("tone.flac")[..6000]) < 13_000);
    assert_eq!(frames(&sound("vbr.mp3").repeat(2)), 2 * 89_856);
    assert!((20_000..22_000).contains(&frames(&sound("xing.mp3").repeat(2))));
    assert_eq!(frames(&[sound("vorbis.ogg"), sound("flac.oga")].concat()), 20_000);

    let mut unfinished = wav(&[[9]; 100]);
    unfinished[4..8].fill(0);
    unfinished[40..44].fill(0);
    assert_eq!(frames(&unfinished), 100);
}

#[test]
fn what_cannot_be_played_is_named() {
    for (name, codec) in [
        ("opus.ogg", "Opus"),
        ("speex.ogg", "Speex"),
        ("aac.aac", "AAC"),
        ("aac.m4a", "MPEG-4 audio (AAC or Apple Lossless)"),
        ("pcm.aiff", "AIFF"),
        ("gsm.wav", "GSM inside a WAV file"),
        ("layer2.mp2", "MP2"),
        ("wma.wma", "Windows Media Audio"),
    ] {
        let advice = "convert it to WAV, FLAC, Ogg Vorbis or MP3";
        let expected = format!("it is {codec}, which greenroom cannot play; {advice}");
        assert_eq!(play(&sound(name)).err(), Some(expected));
    }
    let noise = Vec::from_iter(
        (0..200_000_u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 24) as u8),
    );
    for (bytes, words) in [
        (&noise[..], "cannot be read as"),
        // This is the header of a mono frame at 384 kbit/s, which ffmpeg writes by default.
        (b"\xff\xfd\xe0\xc4", "it is MP2"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (&sound("vorbis.ogg")[..200], "damaged Ogg"),
        (&wav::<1>(&[]), "no sound"),
    ] {
        assert!(play(bytes).is_err_and(|reason| reason.contains(words)), "{words}");
    }
}

#[test]
fn the_centre_channel_is_heard_on_both_sides() {
    for name in ["centre.wav", "centre.flac", "centre.ogg"] {
        let [left, right] = peaks(&play(&sound(name)).expect(name).frames);
        assert!(left == right && (2600..3300).contains(&left), "{name}: {left}, {right}");
    }
}

#[test]
fn surround_channels_keep_their_side_and_a_loud_mix_is_not_clipped() {
    let mixed = |frames: &[[i16; 6]]| play(&wav(frames)).expect("a sound").frames;
    let apart = [[1000, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1000, 0], [0, 0, 0, 0, 0, 1000]];
    assert_eq!(mixed(&apart), [[1000, 0], [707, 0], [0, 707]]);
    let loud = mixed(&[[3000; 6], [30_000; 6]]);
    assert!((9.9..10.1).contains(&(f64::from(loud[1][0]) / f64::from(loud[0][0]))), "{loud:?}");
    assert_eq!(play(&wav(&[[i16::MIN, i16::MAX]])).unwrap().frames, [[i16::MIN, i16::MAX]]);
}

#[test]
fn a_damaged_file_plays_or_has_a_reason() {
    let mut seed = 7_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    for name in ["xing.mp3", "vorbis.ogg", "centre.flac", "ms_adpcm.wav", "rf64.wav", "float.wav"] {
        let mut outcomes = [0; 2];
        for _ in 0..40 {
            let mut bytes = sound(name);
            let reach = [60, 120, bytes.len()][below(3)];
            (0..=below(3)).for_each(|_| bytes[below(reach)] = [0, 255, below(256) as u8][below(3)]);
            bytes.truncate(1 + below(4 * bytes.len()));
            outcomes[usize::from(play(&bytes).is_ok())] += 1;
        }
        assert!(outcomes[0] > 0, "{name}: {outcomes:?}");
    }
}

#[test]
fn a_line_or_a_dub_that_would_be_silent_is_a_warning() {
    let sandbox = Sandbox::new();
    let scene = r#"Scene(phases: [Phase(id: "p", actions: [Sound(id: "x", audio: "a.ogg")])])"#;
    sandbox.write(SCENE, scene);
    sandbox.write("text/de.csv", "id,text\n");
    for file in ["audio/a.ogg", "audio/de/a.ogg", "audio/unused.ogg", "audio/de/a.pkf"] {
        sandbox.write(file, sound("opus.ogg"));
    }
    sandbox.check_problems(&[
        "audio/de/a.ogg missing_asset: this dub is silent: it is Opus",
        "scenes/s.ron missing_asset: `a.ogg` is silent: it is Opus…convert it to WAV",
    ]);
}

#[test]
fn a_delivery_is_searched_to_a_stated_depth_and_a_loop_of_links_ends() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("in/{}a.wav", "d/".repeat(32)), wav(&[[9]]));
    #[cfg(unix)]
    std::os::unix::fs::symlink(sandbox.at("in"), sandbox.at("in/d/again")).unwrap();
    let (files, project) = (audio_files_in(&sandbox.at("in")), sandbox.folder().load().unwrap());
    let report = VoiceImport::by_names(&project, files.unwrap(), None).to_string();
    assert_eq!(report, "a.wav is left out: no line has that name.\n");
    let refusal = audio_files_in(&sandbox.at("")).unwrap_err().to_string();
    assert!(refusal.contains("nested more than 32 deep"), "{refusal}");
}
