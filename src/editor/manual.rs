//! The manual, which is built into the program, as blocks that a panel can lay out.

use include_dir::{Dir, include_dir};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

static PAGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs");

/// The page that lists the others.
pub const CONTENTS: &str = "README.md";

/// A stretch of text in one style.
#[derive(Clone, Debug, Default)]
pub struct TextSpan {
    pub text: String,
    pub is_strong: bool,
    pub is_code: bool,
    pub link: Option<String>,
}

/// The text of a paragraph or a table cell.
pub type Text = Vec<TextSpan>;

/// A heading, paragraph, code sample or table of a page.
#[derive(Debug)]
pub enum Block {
    Heading {
        is_title: bool,
        words: String,
    },
    /// A paragraph. An item of a list has a bullet or a number as its marker.
    Paragraph {
        marker: Option<String>,
        text: Text,
    },
    Code(String),
    Table(Vec<Vec<Text>>),
}

impl Block {
    /// The name by which a link refers to this heading.
    pub fn anchor(&self) -> Option<String> {
        let Self::Heading { words, .. } = self else { return None };
        Some(
            words
                .to_lowercase()
                .replace(' ', "-")
                .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""),
        )
    }
}

/// The blocks of a page. Pictures are left out, since the reader has the editor to look at.
pub fn page(name: &str) -> Option<Vec<Block>> {
    let (mut blocks, mut text, mut style) = (Vec::new(), Text::new(), TextSpan::default());
    let (mut number, mut marker, mut rows) = (None, None, Vec::<Vec<Text>>::new());
    let plain = |text: &mut Text| text.drain(..).map(|piece| piece.text).collect();
    for event in Parser::new_ext(PAGES.get_file(name)?.contents_utf8()?, Options::ENABLE_TABLES) {
        match event {
            Event::Text(words) => {
                text.push(TextSpan { text: words.into_string(), ..style.clone() })
            }
            Event::Code(code) => {
                text.push(TextSpan { text: code.into_string(), is_code: true, ..style.clone() })
            }
            Event::SoftBreak => text.push(TextSpan { text: " ".to_owned(), ..TextSpan::default() }),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => style.is_strong ^= true,
            Event::Start(Tag::Link { dest_url, .. }) => style.link = Some(dest_url.into_string()),
            Event::End(TagEnd::Link) => style.link = None,
            Event::End(TagEnd::Image) => text.clear(),
            Event::Start(Tag::List(first)) => number = first,
            Event::Start(Tag::Item) => {
                marker = Some(number.map_or("•".to_owned(), |number| format!("{number}.")));
                number = number.map(|number| number + 1);
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item) if !text.is_empty() => {
                blocks.push(Block::Paragraph {
                    marker: marker.take(),
                    text: std::mem::take(&mut text),
                });
            }
            Event::End(TagEnd::Heading(level)) => {
                blocks.push(Block::Heading { is_title: level as u8 == 1, words: plain(&mut text) });
            }
            Event::End(TagEnd::CodeBlock) => blocks.push(Block::Code(plain(&mut text))),
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => rows.last_mut()?.push(std::mem::take(&mut text)),
            Event::End(TagEnd::Table) => blocks.push(Block::Table(std::mem::take(&mut rows))),
            _ => {}
        }
    }
    Some(blocks)
}

#[cfg(test)]
mod tests {
    use egui::ModifierNames;
    use greenroom_model::{FileKind, FilePath};

    use super::*;
    use crate::editor::command::Command;
    use crate::editor::pane::Pane;

    fn links(name: &str) -> Vec<String> {
        let texts = page(name).unwrap().into_iter().flat_map(|block| match block {
            Block::Paragraph { text, .. } => text,
            Block::Table(rows) => rows.concat().concat(),
            _ => Vec::new(),
        });
        texts.filter_map(|piece| piece.link).filter(|link| !link.starts_with("https:")).collect()
    }

    #[track_caller]
    fn check_link(from: &str, link: &str) {
        let (name, anchor) = link.split_once('#').unwrap_or((link, ""));
        let blocks = page(if name.is_empty() { from } else { name });
        let blocks = blocks.unwrap_or_else(|| panic!("{from} links to {link}"));
        assert!(
            anchor.is_empty() || blocks.iter().any(|own| own.anchor().as_deref() == Some(anchor)),
            "{from}: {link}"
        );
    }

    #[test]
    fn every_page_of_the_manual_is_listed_and_every_link_leads_somewhere() {
        let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
        for name in PAGES.files().map(|file| file.path().to_str().unwrap()) {
            assert!(name == CONTENTS || links(CONTENTS).iter().any(|link| link == name), "{name}");
            for link in links(name) {
                match link.starts_with("../") {
                    true => assert!(docs.join(&link).exists(), "{name}: {link}"),
                    false => check_link(name, &link),
                }
            }
        }
        let files = Vec::from_iter(
            FileKind::in_folders().map(|kind| Pane::File(FilePath::new(kind, "any"))),
        );
        let in_menus = Command::all().filter_map(|command| {
            if let Command::Show(pane) = command { Some(pane) } else { None }
        });
        let others = [Pane::Project, Pane::Uses, Pane::Console, Pane::Script, Pane::Search];
        for pane in in_menus.chain(&files).chain(&others) {
            check_link("the editor", pane.help());
        }
    }

    #[test]
    fn the_manual_lists_the_keys() {
        let mut table = String::new();
        for (menu, groups) in Command::MENUS {
            table += &format!("\n### {menu}\n\n| Command | Keys |\n|---|---|\n");
            for command in groups.iter().flat_map(|group| group.commands) {
                let keys = command.shortcut().map(|keys| keys.format(&ModifierNames::NAMES, false));
                table += &format!("| {} | {} |\n", command.label(), keys.unwrap_or_default());
            }
        }
        const MARK: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test manual -->\n";
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
        let present = std::fs::read_to_string(path).unwrap();
        let wanted = format!("{}{MARK}{table}", present.split_once(MARK).unwrap().0);
        match std::env::var_os("UPDATE_DOCS") {
            Some(_) => std::fs::write(path, wanted).unwrap(),
            None => assert!(
                present == wanted,
                "docs/keys.md is stale: run this test with UPDATE_DOCS=1"
            ),
        }
    }
}
