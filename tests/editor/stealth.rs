//! From an empty room to slipping past its guard. The screenshots follow the same steps.

use egui::{Key, Modifiers};

use crate::designer::Designer;
use crate::ground::{self, Ground, holds, wait_for};

/// A walled yard with a lamp, and a hostile guard who watches its gate.
pub fn draw_a_guarded_room(folder: &std::path::Path) -> (Designer, Ground) {
    let (mut designer, ground) = ground::new_project(folder);
    designer.harness.hover_at(ground.at(5.0, 5.0));
    designer.harness.event(egui::Event::Zoom(0.7));
    designer.settle();
    let ground = Ground::of_the_square(&designer);
    ground::set_number(&mut designer, "Light", "10");
    ground.place(
        &mut designer,
        "wall",
        &[(16.0, 12.0), (16.0, 9.0), (25.0, 9.0), (25.0, 17.0), (16.0, 17.0), (16.0, 14.5)],
    );
    designer.press(Key::Enter);
    ground.place(&mut designer, "light", &[(23.0, 11.0)]);
    designer.enter("Lamp");

    designer.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
    designer.enter("New character");
    designer.enter("Guard");
    designer.click("Hostile");
    ground::set_number(&mut designer, "Sneak", "0");
    designer.click("Enlarge or restore the map");
    let ground = Ground::of_the_square(&designer);
    ground.place(&mut designer, "actor", &[(17.5, 13.0)]);
    designer.enter("Sentry");
    designer.enter("Guard");
    designer.drag(designer.rect("Turn").center(), ground.at(12.0, 13.0));
    (designer, ground)
}

/// `look` is called at each moment that is worth a picture.
pub fn slip_past_the_guard(designer: &mut Designer, mut look: impl FnMut(&mut Designer, &str)) {
    designer.click("Take or release control of the player");
    designer.click("Actor Sentry");
    designer.press(Key::C);
    assert!(
        designer.sees("Sentry → Player") && holds(designer, "awareness(sentry, player) == unaware")
    );

    designer.click_at(Ground::of_the_square(designer).at(13.5, 19.0));
    wait_for(designer, "light alert", 5.0);
    assert!(holds(
        designer,
        "awareness(sentry, player) == noticed and score(sentry, player) > -20"
    ));
    designer.wait(1.0);
    look(designer, "sneaking");

    designer.wait(6.0);
    designer.click("Throw a can (Q)");
    designer.click_at(Ground::of_the_square(designer).at(4.0, 15.0));
    designer.wait(1.0);
    assert!(holds(
        designer,
        "alert_level(sentry) == alert and distance(interest(sentry), point(4, 15)) < 0.1"
    ));
    look(designer, "decoy");

    designer.wait(4.0);
    designer.click_at(Ground::of_the_square(designer).at(19.0, 15.5));
    designer.wait(8.0);
    assert!(holds(
        designer,
        "distance(player, point(19, 15.5)) < 1 and distance(sentry, point(4, 15)) < 2"
    ));
    assert!(holds(designer, "searching(sentry) and awareness(sentry, player) != seen"));
    look(designer, "slipped_past");
}
