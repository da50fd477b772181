//! Takes the marks of `*italics*`, `**bold**` and `_underlining_` out of one row.

const MARKS: [char; 2] = ['*', '_'];
/// `***` is bold and italic. A longer run of marks is text.
const LONGEST_RUN: usize = 3;

/// A row without its marks and escapes.
pub struct Plain {
    pub text: String,
    /// The stretches of the row that were emphasised.
    pub emphasised: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Text,
    Escape,
    Opens,
    Closes,
}

/// A mark that waits for its partner.
struct Opener {
    at: usize,
    /// The mark is inside a word, as in `f**k`, and must be closed in the same word.
    is_in_a_word: bool,
}

/// A mark with no partner stays text.
pub fn plain(row: &str) -> Plain {
    let characters = Vec::from_iter(row.chars());
    let (mut plain, mut depth) = (Plain { text: String::new(), emphasised: Vec::new() }, 0_usize);
    for (character, used) in characters.iter().zip(uses(&characters)) {
        match used {
            Use::Escape => {}
            Use::Opens => {
                plain.emphasised.extend((depth == 0).then(String::new));
                depth += 1;
            }
            Use::Closes => depth -= 1,
            Use::Text => {
                plain.text.push(*character);
                if let Some(stretch) = plain.emphasised.last_mut().filter(|_| depth > 0) {
                    stretch.push(*character);
                }
            }
        }
    }
    plain
}

fn uses(characters: &[char]) -> Vec<Use> {
    let mut uses = vec![Use::Text; characters.len()];
    let (mut stars, mut underscores, mut at) = (Vec::<Opener>::new(), Vec::new(), 0);
    while let Some(&character) = characters.get(at) {
        let escapes = |next: &char| MARKS.contains(next) || *next == '\\';
        if character == '\\' && characters.get(at + 1).is_some_and(escapes) {
            uses[at] = Use::Escape;
            at += 2;
            continue;
        } else if !MARKS.contains(&character) {
            while character.is_whitespace() && stars.pop_if(|own| own.is_in_a_word).is_some() {}
            at += 1;
            continue;
        }
        let run = at..at + characters[at..].iter().take_while(|own| **own == character).count();
        let before = at.checked_sub(1).map_or(' ', |before| characters[before]);
        let after = characters.get(run.end).copied().unwrap_or(' ');
        at = run.end;
        let is_in_a_word = before.is_alphanumeric() && after.is_alphanumeric();
        // An underscore between ASCII letters belongs to a name such as `player_name`.
        let is_in_a_name = character == '_' && is_in_a_word && before.is_ascii();
        if run.len() > LONGEST_RUN || is_in_a_name {
            continue;
        }
        let open = if character == '*' { &mut stars } else { &mut underscores };
        for mark in run.clone() {
            let closes = |own: &mut Opener| own.at < run.start && !before.is_whitespace();
            if let Some(opener) = open.pop_if(closes) {
                (uses[opener.at], uses[mark]) = (Use::Opens, Use::Closes);
            } else if !after.is_whitespace() {
                open.push(Opener { at: mark, is_in_a_word: before.is_alphanumeric() });
            }
        }
    }
    uses
}
