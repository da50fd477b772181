//! Each runtime behind one interface, and the files that a game would ship for it.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;

use bladeink::story::Story;
use bladeink_compiler::CompilerOptions;
use greenroom_runtime::{Director, EventKind, Order, Project, Stage, Status, Ticket};
use prost::Message;
use yarnspinner::compiler::Declaration;
use yarnspinner::core::Type;
use yarnspinner::prelude::{
    Dialogue, DialogueEvent, LineId, OptionId, YarnCompiler, YarnFile, YarnProgram,
};
use yarnspinner::runtime::{MemoryVariableStorage, StringTableTextProvider};

use crate::common::Outcome;
use crate::story;

pub const COMPACT: &str = "story.greenroom";
pub const YARN_PROGRAM: &str = "story.yarnc";
pub const YARN_LINES: &str = "story.csv";
pub const INK_JSON: &str = "story.json";
pub const INK_IMAGE: &str = "story.inkb";

/// What a story does next.
pub enum Beat {
    /// A line, as `speaker: words`.
    Line(String),
    Choice,
    End,
}

/// A runtime with a story loaded.
pub trait Player {
    fn advance(&mut self) -> Outcome<Beat>;
    /// Picks the first or the second option.
    fn choose(&mut self, position: usize) -> Outcome<()>;
    fn save(&self) -> Outcome<Vec<u8>>;
}

pub fn export_compact(project: &Path, out: &Path) -> Outcome<()> {
    let project = greenroom_files::Folder::open(project)?.load()?;
    let bytes = greenroom_compact::export(&project).map_err(|errors| format!("{errors:?}"))?;
    Ok(fs::write(out, bytes)?)
}

/// Writes the program and the table of lines, as Yarn Spinner's own compiler does.
pub fn compile_yarn(scenes: usize, folder: &Path) -> Outcome<()> {
    let (mut programs, mut table) = (Vec::new(), csv::Writer::from_path(folder.join(YARN_LINES))?);
    table.write_record(["id", "text"])?;
    // The compiler takes minutes for all the files at once.
    for batch in story::yarn(scenes).chunks(20) {
        let files = batch.iter().cloned().map(|(file_name, source)| YarnFile { file_name, source });
        let gold = Declaration::new("$gold", Type::Number).with_default_value(0);
        let compiled = YarnCompiler::new().declare_variable(gold).add_files(files).compile()?;
        programs.extend(compiled.program);
        for (id, line) in &compiled.string_table {
            table.write_record([&id.0, &line.text])?;
        }
    }
    let program = YarnProgram::combine(programs).ok_or("there is no program")?;
    fs::write(folder.join(YARN_PROGRAM), program.encode_to_vec())?;
    Ok(table.flush()?)
}

pub fn compile_ink(scenes: usize, folder: &Path) -> Outcome<()> {
    // The story reads no visit count, and counting would only enlarge the saves.
    let options = CompilerOptions { count_all_visits: false, ..CompilerOptions::default() };
    let json = bladeink_compiler::Compiler::with_options(options).compile(&story::ink(scenes))?;
    fs::write(folder.join(INK_IMAGE), bladeink::image::compile_json_to_image(json.as_bytes())?)?;
    Ok(fs::write(folder.join(INK_JSON), json)?)
}

/// A stage that shows nothing.
struct EmptyStage(u64);

impl Stage for EmptyStage {
    fn order(&mut self, _: Order<'_>) -> Ticket {
        self.0 += 1;
        Ticket(self.0)
    }

    fn status(&self, _: Ticket) -> Status {
        Status::Done
    }
}

/// greenroom's director, which is stepped until it has something to say.
pub struct Greenroom {
    director: Director,
    stage: EmptyStage,
    beats: VecDeque<Beat>,
    /// How many scenes have started and not ended.
    playing: usize,
}

impl Greenroom {
    pub fn start(project: &Project) -> Outcome<Box<dyn Player>> {
        let mut director = Director::new(project, 0);
        director.command("start_quest(quest_0); start_scene(scene_0)")?;
        Ok(Box::new(Self { director, stage: EmptyStage(0), beats: VecDeque::new(), playing: 0 }))
    }

    pub fn load(file: &Path) -> Outcome<Box<dyn Player>> {
        let project = Project::from_compact(&fs::read(file)?)?;
        Self::start(&project)
    }
}

impl Player for Greenroom {
    fn advance(&mut self) -> Outcome<Beat> {
        loop {
            if let Some(beat) = self.beats.pop_front() {
                return Ok(beat);
            }
            for event in self.director.step(&mut self.stage) {
                match event.kind {
                    EventKind::Line { actor, text, .. } => {
                        self.beats.push_back(Beat::Line(format!("{actor}: {text}")));
                    }
                    EventKind::Choice { .. } => self.beats.push_back(Beat::Choice),
                    EventKind::SceneStarted { .. } => self.playing += 1,
                    EventKind::SceneEnded { .. } => self.playing -= 1,
                    EventKind::Error { message, .. } => return Err(message.into()),
                    _ => {}
                }
            }
            if self.playing == 0 {
                self.beats.push_back(Beat::End);
            }
        }
    }

    fn choose(&mut self, position: usize) -> Outcome<()> {
        let offer = self.director.offers().pop().ok_or("no choice is on offer")?;
        Ok(self.director.choose(&offer.scene, &offer.options[position].id)?)
    }

    fn save(&self) -> Outcome<Vec<u8>> {
        Ok(self.director.save())
    }
}

/// Yarn Spinner's dialogue runner.
pub struct Yarn(Dialogue);

impl Yarn {
    pub fn load(folder: &Path) -> Outcome<Box<dyn Player>> {
        let program = YarnProgram::decode(&*fs::read(folder.join(YARN_PROGRAM))?);
        let program = program.map_err(|error| error.to_string())?;
        let mut texts = StringTableTextProvider::new();
        for row in csv::Reader::from_path(folder.join(YARN_LINES))?.deserialize() {
            let (id, text): (String, String) = row?;
            texts.extend_base_language([(LineId(id), text)]);
        }
        let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
        dialogue.replace_program(program).set_node("scene_0")?;
        Ok(Box::new(Self(dialogue)))
    }
}

impl Player for Yarn {
    fn advance(&mut self) -> Outcome<Beat> {
        loop {
            for event in self.0.continue_()? {
                match event {
                    DialogueEvent::Line(line) => return Ok(Beat::Line(line.text)),
                    DialogueEvent::Options(_) => return Ok(Beat::Choice),
                    DialogueEvent::DialogueComplete => return Ok(Beat::End),
                    _ => {}
                }
            }
        }
    }

    fn choose(&mut self, position: usize) -> Outcome<()> {
        self.0.set_selected_option(OptionId(position))?;
        Ok(())
    }

    /// The crate has no saves. A game keeps the variables and the node, and starts that node again.
    fn save(&self) -> Outcome<Vec<u8>> {
        let variables = Vec::from_iter(self.0.variable_storage().variables());
        Ok(serde_json::to_vec(&(self.0.current_node(), variables))?)
    }
}

/// An ink story.
pub struct Ink(pub Story);

impl Player for Ink {
    fn advance(&mut self) -> Outcome<Beat> {
        while self.0.can_continue() {
            let mut line = self.0.cont()?;
            line.truncate(line.trim_end().len());
            if !line.is_empty() {
                return Ok(Beat::Line(line));
            }
        }
        Ok(if self.0.get_current_choices().is_empty() { Beat::End } else { Beat::Choice })
    }

    fn choose(&mut self, position: usize) -> Outcome<()> {
        Ok(self.0.choose_choice_index(position)?)
    }

    fn save(&self) -> Outcome<Vec<u8>> {
        Ok(self.0.save_state()?.into_bytes())
    }
}
