//! The envelope of a save: `greenroom-save VERSION KIND CRC32 JSON`, separated by single spaces.
//! The checksum covers the JSON, so that damaged JSON is never decoded.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, ErrorKind};

const MAGIC: &str = "greenroom-save";
/// The version of the save format. Raise it when an earlier release could misread a save, and keep
/// reading the earlier versions. Version 2 leaves out what play has not changed.
const VERSION: u32 = 2;

/// What a save is of.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Director,
    Simulation,
}

impl Kind {
    fn word(self) -> &'static str {
        match self {
            Self::Director => "director",
            Self::Simulation => "simulation",
        }
    }
}

fn checksum(json: &str) -> String {
    format!("{:08x}", crc32fast::hash(json.as_bytes()))
}

pub(crate) fn seal(kind: Kind, contents: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_string(contents).expect("a state is plain data");
    format!("{MAGIC} {VERSION} {} {} {json}", kind.word(), checksum(&json)).into_bytes()
}

pub(crate) fn unseal<T: DeserializeOwned>(kind: Kind, save: &[u8]) -> Result<T, Error> {
    let damaged = || ErrorKind::DamagedSave.because("the save is damaged or cut short");
    let mut parts = save.splitn(5, |byte| *byte == b' ');
    let mut next = || parts.next().and_then(|part| str::from_utf8(part).ok()).ok_or_else(damaged);
    if next() != Ok(MAGIC) {
        return Err(ErrorKind::DamagedSave.because("this is not a greenroom save"));
    }
    match next()?.parse::<u32>() {
        Ok(1..=VERSION) => {}
        Ok(version) if version > VERSION => {
            return Err(ErrorKind::NewerSave.because(format_args!(
                "the save is of version {version}, but this release reads versions up to {VERSION}"
            )));
        }
        _ => return Err(damaged()),
    }
    let (word, sum, json) = (next()?, next()?, next()?);
    let is_known = [Kind::Director, Kind::Simulation].map(Kind::word).contains(&word);
    if !is_known || sum != checksum(json) {
        return Err(damaged());
    }
    if word != kind.word() {
        let message = format_args!("this is the save of a {word}, not of a {}", kind.word());
        return Err(ErrorKind::ForeignSave.because(message));
    }
    serde_json::from_str(json).map_err(|_| damaged())
}
