//! Builds figures from capsules. In a figure's own space, `x` is ahead, `y` is to its right, and `z` is
//! up from between its feet.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Quat, Vec3, Vec3A, vec3};

use crate::shade::{hex, rgb};
use crate::{Body, Figure, Stance};

const SKINS: [Vec3A; 4] = [hex(0xf0c8a4), hex(0xd9a77c), hex(0xe8b898), hex(0xb9825a)];
const HAIRS: [Vec3A; 5] =
    [hex(0x4a3426), hex(0xc99a48), hex(0x26232a), hex(0x9c4a2a), hex(0xb9b6b2)];
const LEATHER: Vec3A = hex(0x4b3a2e);
const EYES: Vec3A = hex(0x1d1a1f);
const MOUTH: Vec3A = hex(0x5e2424);
const STRIDES_A_SECOND: f32 = 0.95;
const SYLLABLES_A_SECOND: f32 = 3.6;
/// The length of a thigh, and of a shin.
const LEG_BONE: f32 = 0.42;
const ARM_BONE: f32 = 0.27;

/// All points within an ellipsoid's reach of a line.
pub struct Part {
    pub from: Vec3,
    pub to: Vec3,
    pub radii: Vec3,
    pub colour: Vec3A,
    pub casts_shadow: bool,
}

/// Collects parts, each placed by the current transform.
#[derive(Default)]
struct Builder {
    parts: Vec<Part>,
    place: Affine3A,
}

impl Builder {
    fn limb(&mut self, from: Vec3, to: Vec3, radii: Vec3, colour: Vec3A) {
        let [from, to] = [from, to].map(|end| self.place.transform_point3(end));
        // The radii keep to the figure's axes, so each takes the length of its turned ellipsoid.
        let turned = self.place.matrix3.transpose();
        let radii =
            Vec3::from([0, 1, 2].map(|axis| (Vec3::from(turned.col(axis)) * radii).length()));
        self.parts.push(Part { from, to, radii, colour, casts_shadow: radii.min_element() > 0.04 });
    }

    fn ball(&mut self, at: Vec3, radii: Vec3, colour: Vec3A) {
        self.limb(at, at, radii, colour);
    }
}

/// A bone that hangs down, and is swung forward by `swing` and outward by `spread`. In radians.
fn bone(length: f32, swing: f32, spread: f32) -> Vec3 {
    Quat::from_rotation_x(spread) * Quat::from_rotation_y(-swing) * Vec3::NEG_Z * length
}

fn wave(seconds: f32, hertz: f32, shift: f32) -> f32 {
    libm::sinf(TAU * (seconds * hertz + shift))
}

pub fn parts(figure: &Figure) -> Vec<Part> {
    let mut builder = Builder::default();
    match figure.body {
        Body::Human => human(figure, &mut builder),
        Body::Dog => animal(figure, &mut builder, 0.62, 0.15, 0.16),
        Body::Deer => animal(figure, &mut builder, 1.0, 0.17, 0.42),
        Body::Beast => animal(figure, &mut builder, 1.3, 0.28, 0.1),
    }
    builder.parts
}

/// The swing of a thigh and of its shin. `side` is -1 for the left, and 1 for the right.
fn leg_angles(figure: &Figure, side: f32) -> (f32, f32) {
    match figure.stance {
        Stance::Standing | Stance::Gesturing | Stance::Lying => (0.0, 0.0),
        Stance::Walking => {
            let [swing, lift] =
                [0.0, 0.25].map(|shift| side * wave(figure.seconds, STRIDES_A_SECOND, shift));
            (0.08 + 0.36 * swing, 0.36 * swing - 0.65 * lift.max(0.0))
        }
        Stance::Crouching => (1.35, -0.65),
        Stance::Sitting => (2.1, 1.0),
    }
}

/// The swing and the spread of an upper arm, and those of its forearm.
fn arm_angles(figure: &Figure, side: f32) -> [(f32, f32); 2] {
    let (seconds, is_right) = (figure.seconds, side > 0.0);
    match figure.stance {
        Stance::Gesturing if is_right => {
            [(0.25, 1.9), (0.1, 2.85 + 0.35 * wave(seconds, 1.6, 0.0))]
        }
        Stance::Walking => {
            let swing = -0.35 * side * wave(seconds, STRIDES_A_SECOND, 0.0);
            [(swing, 0.1), (swing + 0.35, 0.05)]
        }
        Stance::Standing if is_right && figure.is_speaking => {
            [(0.2, 0.2), (1.55 + 0.16 * wave(seconds, 0.7, 0.0), 0.3)]
        }
        Stance::Crouching | Stance::Sitting => [(0.6, 0.15), (1.4, 0.0)],
        Stance::Standing | Stance::Gesturing | Stance::Lying => [(-0.05, 0.13), (0.18, 0.06)],
    }
}

/// A standing human is 1.8 m tall, and has eyes at 1.68 m.
fn human(figure: &Figure, builder: &mut Builder) {
    let (clothes, skin) = (rgb(figure.colour), SKINS[figure.variety % SKINS.len()]);
    let legs = [-1.0, 1.0].map(|side| {
        let (thigh, shin) = leg_angles(figure, side);
        (side, bone(LEG_BONE, thigh, 0.03 * side), bone(LEG_BONE, shin, 0.0))
    });
    let drop = legs.iter().map(|(_, thigh, shin)| -thigh.z - shin.z).fold(0.05, f32::max);
    let (hip, tilt, lean) = match figure.stance {
        Stance::Lying => (0.13, -FRAC_PI_2, 0.0),
        Stance::Crouching => (drop + 0.08, 0.0, 0.5),
        Stance::Standing | Stance::Walking | Stance::Gesturing | Stance::Sitting => {
            (drop + 0.08, 0.0, 0.0)
        }
    };
    builder.place = Affine3A::from_rotation_translation(Quat::from_rotation_y(tilt), Vec3::Z * hip);
    let trousers = (clothes * 0.42).lerp(LEATHER, 0.3);
    for (side, thigh, shin) in legs {
        let top = Vec3::Y * 0.085 * side;
        let (knee, ankle) = (top + thigh, top + thigh + shin);
        builder.limb(top, knee, Vec3::splat(0.078), trousers);
        builder.limb(knee, ankle, Vec3::splat(0.064), trousers);
        let heel = ankle - Vec3::Z * 0.025;
        builder.limb(heel, heel + Vec3::X * 0.11, vec3(0.07, 0.064, 0.055), LEATHER);
    }
    builder.place *= Affine3A::from_rotation_y(lean);
    builder.limb(Vec3::Z * 0.04, Vec3::Z * 0.465, vec3(0.125, 0.19, 0.115), clothes);
    builder.ball(Vec3::Z * 0.1, vec3(0.138, 0.203, 0.05), LEATHER);
    for side in [-1.0, 1.0] {
        let [upper, fore] =
            arm_angles(figure, side).map(|(swing, spread)| bone(ARM_BONE, swing, spread * side));
        let shoulder = vec3(0.0, 0.19 * side, 0.475);
        let (elbow, wrist) = (shoulder + upper, shoulder + upper + fore);
        builder.limb(shoulder, elbow, Vec3::splat(0.058), clothes * 0.93);
        builder.limb(elbow, wrist - fore * 0.2, Vec3::splat(0.05), clothes * 0.93);
        builder.limb(wrist, wrist + fore * 0.12, Vec3::splat(0.043), skin);
    }
    builder.limb(Vec3::Z * 0.54, Vec3::Z * 0.64, Vec3::splat(0.05), skin * 0.9);
    builder.place *=
        Affine3A::from_rotation_translation(Quat::from_rotation_y(-lean), Vec3::Z * 0.735);
    head(figure, builder, skin);
}

fn head(figure: &Figure, builder: &mut Builder, skin: Vec3A) {
    let hair = HAIRS[figure.variety % HAIRS.len()];
    builder.ball(Vec3::ZERO, vec3(0.118, 0.108, 0.138), skin);
    builder.ball(vec3(-0.028, 0.0, 0.028), vec3(0.125, 0.119, 0.122), hair);
    builder.ball(vec3(0.116, 0.0, -0.012), vec3(0.022, 0.016, 0.022), skin * 0.96);
    for side in [-1.0, 1.0] {
        builder.ball(vec3(0.102, 0.042 * side, 0.02), vec3(0.01, 0.012, 0.016), EYES);
        let [inner, outer] = [vec3(0.106, 0.026 * side, 0.05), vec3(0.092, 0.058 * side, 0.049)];
        builder.limb(inner, outer, Vec3::splat(0.005), hair * 0.7);
        builder.ball(vec3(0.0, 0.108 * side, -0.012), vec3(0.018, 0.014, 0.028), skin * 0.96);
    }
    builder.ball(vec3(0.09, 0.0, -0.06), vec3(0.02, 0.036, 0.006 + 0.02 * mouth(figure)), MOUTH);
}

/// How far the mouth is open, from 0 to 1. A speaker's mouth never closes, so every still shows it.
fn mouth(figure: &Figure) -> f32 {
    if figure.is_speaking {
        0.65 + 0.35 * wave(figure.seconds, SYLLABLES_A_SECOND, 0.0)
    } else {
        0.0
    }
}

/// An animal on four legs. Its girth and the rise of its neck are measured before it is scaled.
fn animal(figure: &Figure, builder: &mut Builder, scale: f32, girth: f32, neck: f32) {
    let fur = rgb(figure.colour);
    let is_down = matches!(figure.stance, Stance::Lying | Stance::Sitting);
    let (back, stride) = match figure.stance {
        _ if is_down => (girth, 0.0),
        Stance::Walking => (0.72, 0.4 * wave(figure.seconds, 1.5, 0.0)),
        _ => (0.72, 0.0),
    };
    builder.place =
        Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(Vec3::Z * back);
    builder.limb(Vec3::X * -0.3, Vec3::X * 0.3, Vec3::splat(girth), fur);
    builder.limb(
        vec3(-0.3 - girth, 0.0, 0.05),
        vec3(-0.48 - girth, 0.0, 0.18),
        Vec3::splat(0.035),
        fur * 0.8,
    );
    let head = vec3(0.42 + girth, 0.0, neck + 0.1);
    builder.limb(Vec3::X * 0.34, head, Vec3::splat(0.55 * girth), fur);
    builder.ball(head, Vec3::splat(0.13), fur);
    builder.limb(head, head + vec3(0.17, 0.0, -0.04), Vec3::splat(0.07), fur);
    builder.limb(
        head,
        head + vec3(0.16, 0.0, -0.07 - 0.06 * mouth(figure)),
        Vec3::splat(0.045),
        fur * 0.8,
    );
    builder.ball(head + vec3(0.23, 0.0, -0.025), Vec3::splat(0.028), EYES);
    for side in [-1.0, 1.0] {
        builder.ball(head + vec3(0.085, 0.075 * side, 0.05), Vec3::splat(0.02), EYES);
        builder.ball(head + vec3(-0.03, 0.085 * side, 0.14), vec3(0.025, 0.04, 0.08), fur * 0.7);
        for end in [-1.0, 1.0] {
            let top = vec3(0.3 * end, 0.6 * girth * side, -0.4 * girth);
            let swing = if is_down { FRAC_PI_2 } else { stride * side * end };
            let length = if is_down { 0.3 } else { back + top.z - 0.04 };
            builder.limb(top, top + bone(length, swing, 0.0), Vec3::splat(0.3 * girth), fur * 0.85);
        }
    }
}
