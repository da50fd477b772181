//! What a file keeps, besides its text, when a command rewrites it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::{Demo, TOLL};

const ACCESS: &str = "system.posix_acl_access";

/// An access control list as Linux stores it, which lets user 1234 read and write.
fn list() -> Vec<u8> {
    let entries: [[u32; 2]; 5] =
        [[0x6_0001, !0], [0x6_0002, 1234], [0x4_0004, !0], [0x6_0010, !0], [0x20, !0]];
    [2].iter().chain(entries.as_flattened()).flat_map(|word: &u32| word.to_le_bytes()).collect()
}

#[test]
fn a_saved_or_renamed_file_keeps_its_access_control_list_and_extended_attributes() {
    let demo = Demo::new();
    demo.write("audio/halt.wav", "sound");
    for file in [TOLL, "audio/halt.wav"] {
        xattr::set(demo.at(file), ACCESS, &list()).unwrap();
        xattr::set(demo.at(file), "user.reviewer", b"Ada").unwrap();
    }
    for (line, file) in [
        ("set scenes/the_toll.ron name Other", TOLL),
        ("rename . variable gold coins", TOLL),
        ("rename . scene the_toll fee", "scenes/fee.ron"),
        ("rename . audio halt.wav stop.wav", "audio/stop.wav"),
    ] {
        assert_eq!(demo.run(line).status, Some(0), "{line}");
        let attributes = [ACCESS, "user.reviewer"].map(|it| xattr::get(demo.at(file), it).unwrap());
        assert_eq!(attributes, [Some(list()), Some(b"Ada".to_vec())], "{line}");
        assert_eq!(fs::metadata(demo.at(file)).unwrap().permissions().mode() & 0o777, 0o660);
    }
}

#[test]
fn a_saved_file_does_not_gain_the_default_list_of_its_folder() {
    let demo = Demo::new();
    xattr::set(demo.at("scenes"), "system.posix_acl_default", &list()).unwrap();
    demo.check("set scenes/the_toll.ron name Other", 0, "", "");
    assert_eq!(xattr::get(demo.at(TOLL), ACCESS).unwrap(), None);
}
