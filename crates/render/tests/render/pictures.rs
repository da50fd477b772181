//! Depth, clipping, edges, figures and what lies over the picture.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use greenroom_render::{
    Backdrop, Camera, Figure, Picture, Renderer, Scene, Stance, Subtitle, Texture,
};

use crate::{RED, SIZE, changes, draw, figure, scene, wall};

fn is_red([red, green, blue, _]: &[u8; 4]) -> bool {
    *red > 110 && *green < 30 && *blue < 30
}

fn red_pixels(scene: &Scene) -> usize {
    draw(scene).pixels.iter().filter(|pixel| is_red(pixel)).count()
}

fn saying(text: &str) -> Scene {
    let subtitle = Subtitle { speaker: Some(("Ada".to_owned(), RED)), text: text.to_owned() };
    Scene { subtitles: vec![subtitle], fade: 1.0, ..scene(Vec::new(), Vec::new()) }
}

#[test]
fn a_wall_hides_what_is_behind_it_up_to_its_height() {
    let behind =
        |x, top| red_pixels(&scene(vec![wall((x, -3.0), (x, 3.0), top)], vec![figure(6.0, 0.0)]));
    let whole = red_pixels(&scene(Vec::new(), vec![figure(6.0, 0.0)]));
    assert!(whole > 200);
    assert_eq!(behind(7.0, 2.5), whole);
    assert_eq!(behind(5.0, 2.5), 0);
    assert!((whole / 3..whole).contains(&behind(5.5, 1.0)));
}

#[test]
fn the_nearer_figure_hides_the_farther_in_either_order() {
    let (near, far) = (Figure { colour: [0, 0, 255], ..figure(4.0, 0.0) }, figure(7.0, 0.2));
    let (one, other) = (scene(Vec::new(), vec![near, far]), scene(Vec::new(), vec![far, near]));
    assert!(draw(&one) == draw(&other));
    assert!(red_pixels(&one) < red_pixels(&scene(Vec::new(), vec![far])) / 2);
}

#[test]
fn a_wall_that_runs_past_the_camera_fills_its_own_side_alone() {
    let empty = draw(&scene(Vec::new(), Vec::new()));
    let changed =
        changes(&empty, &draw(&scene(vec![wall((-50.0, 0.5), (50.0, 0.5), 2.5)], Vec::new())));
    let above_the_ground = Vec::from_iter(changed.into_iter().filter(|(_, row)| *row < 90));
    assert!(above_the_ground.iter().all(|(column, _)| *column > 160));
    assert!((0..90).all(|row| above_the_ground.contains(&(319, row))));
    let behind = scene(vec![wall((-4.0, -5.0), (-4.0, 5.0), 2.5)], vec![figure(-2.0, 0.0)]);
    assert!(draw(&behind) == empty);
}

#[test]
fn a_figure_is_where_the_camera_projects_it_even_far_from_the_origin() {
    for (at, pitch) in
        [(DVec2::ZERO, -20.0), (DVec2::splat(900_000.0), -20.0), (DVec2::ZERO, -90.0)]
    {
        let eye = at.extend(0.0)
            + if pitch == -90.0 { DVec3::new(7.5, 1.5, 6.0) } else { DVec3::Z * 4.0 };
        let camera = Camera::new(eye, 0.0, pitch, 40.0);
        let picture =
            draw(&Scene { camera, ..scene(Vec::new(), vec![figure(at.x + 8.0, at.y + 2.0)]) });
        let chest = (at + DVec2::new(8.0, 2.0)).extend(1.25);
        let pixel = camera.project(chest, DVec2::new(320.0, 180.0)).unwrap();
        let red = (0_u32..).zip(&picture.pixels).filter(|(_, pixel)| is_red(pixel));
        let red = Vec::from_iter(red.map(|(n, _)| DVec2::new((n % 320).into(), (n / 320).into())));
        let middle = red.iter().sum::<DVec2>() / red.len() as f64;
        assert!(pixel.x > 180.0, "a larger y is to the right");
        assert!(middle.distance(pixel) < 6.0, "{middle} is not {pixel} at {at}, {pitch}");
    }
}

#[test]
fn facing_stance_and_speech_each_change_a_figure() {
    let plain = figure(5.0, 0.0);
    let stances =
        [Stance::Walking, Stance::Gesturing, Stance::Crouching, Stance::Sitting, Stance::Lying];
    let mut figures =
        vec![plain, Figure { facing: DVec2::X, ..plain }, Figure { is_speaking: true, ..plain }];
    figures.extend(stances.map(|stance| Figure { stance, seconds: 0.2, ..plain }));
    let pictures = Vec::from_iter(figures.iter().map(|own| draw(&scene(Vec::new(), vec![*own]))));
    for (n, one) in pictures.iter().enumerate() {
        assert!(
            pictures[..n].iter().all(|other| changes(one, other).len() > 50),
            "{:?}",
            figures[n]
        );
    }
}

#[test]
fn an_edge_creeps_into_a_pixel_by_steps() {
    let shades = (0..20).map(|step| {
        let end = f64::from(step) * 0.002;
        draw(&scene(vec![wall((5.0, -3.0), (5.0, end), 2.5)], Vec::new())).pixels[60 * 320 + 160]
    });
    assert!(HashSet::<[u8; 4]>::from_iter(shades).len() >= 5);
}

#[test]
fn a_fine_picture_on_the_ground_does_not_flicker_as_the_camera_creeps() {
    let squares =
        (0..256 * 256).map(|n| if (n + n / 256) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let png = Picture { width: 256, height: 256, pixels: squares.collect() }.to_png().unwrap();
    let mut scene = scene(Vec::new(), Vec::new());
    let (bare, texture) = (draw(&scene), Texture::decode(&png).unwrap());
    Arc::make_mut(&mut scene.set).backdrop =
        Some(Backdrop { texture, at: DVec2::new(8.0, -2.0), width: 4.0 });
    let first = draw(&scene);
    assert!(changes(&bare, &first).len() > 1000);
    scene.camera = Camera::new(DVec3::new(0.016, 0.0, 1.6), 0.0, 0.0, 40.0);
    let second = draw(&scene);
    let pairs = first.pixels.as_flattened().iter().zip(second.pixels.as_flattened());
    assert!(pairs.map(|(one, other)| one.abs_diff(*other)).max() < Some(12));
}

#[test]
fn a_fade_darkens_all_but_the_subtitles_which_wrap_within_the_picture() {
    let empty = scene(Vec::new(), Vec::new());
    let (clear, half) = (draw(&empty), draw(&Scene { fade: 0.5, ..empty.clone() }));
    assert!(clear.pixels[0][2].abs_diff(2 * half.pixels[0][2]) <= 1);
    let black = draw(&Scene { fade: 1.0, ..empty });
    assert!(black.pixels.iter().all(|pixel| *pixel == [0, 0, 0, 255]));
    let (short, long) = (draw(&saying("Halt!")), draw(&saying(&"Who goes there? ".repeat(9))));
    assert!(short.pixels.iter().any(|pixel| pixel[2] > 230));
    let (short, long) = (changes(&black, &short), changes(&black, &long));
    assert!(
        long[0].1 + 20 < short[0].1 && long.iter().all(|(column, _)| (10..310).contains(column))
    );
}

#[test]
fn odd_texts_cameras_and_sizes_are_drawn_without_a_panic() {
    let mut renderer = Renderer::default();
    let long = "x".repeat(50_000);
    for text in [
        "",
        "\n\n",
        "a\u{0}\tb\r\nc\u{2029}d",
        "שלום abc مرحبا",
        "日本語",
        "e\u{301}\u{301}\u{301}Ǻ",
        &long,
    ] {
        for size in [[0, 0], [1, 700], [700, 1], SIZE] {
            renderer.draw(&saying(text), size);
        }
    }
    assert_eq!(String::from_iter(renderer.fonts.lacking("Grüße, Привет, 日")), "日");
    let walls = vec![wall((0.0, -1e6), (0.0, 1e6), 2.5), wall((1.0, 1.0), (1.0, 1.0), 2.5)];
    let crowded = scene(walls, vec![figure(0.0, 0.0), figure(0.1, 0.0)]);
    for (height, pitch, field) in
        [(-1.0, 0.0, 0.0), (1.6, 90.0, 500.0), (1e6, -90.0, 40.0), (1.0, -90.0, 170.0)]
    {
        let camera = Camera::new(DVec3::Z * height, 45.0, pitch, field);
        assert_eq!(
            renderer.draw(&Scene { camera, ..crowded.clone() }, SIZE).pixels.len(),
            320 * 180
        );
    }
}
