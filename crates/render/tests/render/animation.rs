//! A GIF is decoded again, and compared with the pictures that went into it.

use greenroom_render::{GifWriter, Scene};

use crate::{draw, figure, scene, wall};

#[test]
fn a_gif_shows_its_pictures_and_leaves_still_pixels_alone() {
    let at = |y| scene(vec![wall((8.0, -3.0), (8.0, 1.0), 2.5)], vec![figure(6.0, y)]);
    let scenes = [Scene { fade: 0.6, ..at(0.0) }, at(0.0), at(0.0), at(0.1)];
    let mut writer = GifWriter::new([320, 180]).unwrap();
    scenes.iter().for_each(|scene| writer.add(&draw(scene), 5).unwrap());
    let bytes = writer.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut decoder, mut shown) =
        (options.read_info(&bytes[..]).unwrap(), vec![[0; 4]; 320 * 180]);
    for (scene, delay, most_changes) in [(0, 5, 57_600), (1, 10, 57_600), (3, 5, 2500)] {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        let pixels =
            shown[usize::from(frame.top) * 320..].iter_mut().zip(frame.buffer.as_chunks().0);
        let changes = pixels.filter(|(_, new)| new[3] > 0).map(|(old, new)| *old = *new).count();
        assert!(frame.delay == delay && changes <= most_changes, "{changes} pixels changed");
        let wanted = draw(&scenes[scene]);
        let pairs = shown.as_flattened().iter().zip(wanted.pixels.as_flattened());
        let error: usize = pairs.map(|(one, other)| usize::from(one.abs_diff(*other))).sum();
        assert!(error < 2 * 3 * shown.len(), "the error is {error}");
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
}

#[test]
fn a_small_figure_that_enters_a_still_picture_gets_its_own_colour() {
    let mut writer = GifWriter::new([320, 180]).unwrap();
    for figures in [Vec::new(), vec![figure(40.0, 0.0)]] {
        writer.add(&draw(&scene(Vec::new(), figures)), 5).unwrap();
    }
    let bytes = writer.finish().unwrap();
    let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter();
    let palette = frames.last().unwrap().unwrap().palette.unwrap();
    let is_red = |[red, green, _]: &[u8; 3]| *red > 150 && *green < 80;
    assert!(palette.as_chunks().0.iter().any(is_red));
}
