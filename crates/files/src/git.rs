//! Tells git to compare and to merge a project's files with this program.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::atomic::{is_read_only, write_atomically};
use crate::{Folder, FolderError, Result, at, read_source, resolve};

const ATTRIBUTES: &str = ".gitattributes";
const PATTERNS: [&str; 3] = ["*.ron", "*.RON", "text/**/*.csv"];

impl Folder {
    /// Registers `program` as git's diff and merge driver. `.gitattributes` is committed with the
    /// project, but git keeps the commands in each clone's own configuration.
    pub fn set_up_git(&self, program: &Path) -> Result<()> {
        let attributes = self.confine_write(ATTRIBUTES)?;
        let mut text = if attributes.exists() { read_source(&attributes)? } else { Vec::new() };
        // Git passes these commands to a shell on every system, and expands `%` in a merge driver
        // itself.
        let program = format!("'{}'", program.display().to_string().replace('\'', r"'\''"));
        self.configure("diff.greenroom.command", &diff_command(&program))?;
        self.configure("merge.greenroom.name", "greenroom: by id and field")?;
        self.configure("merge.greenroom.driver", &merge_driver(&program.replace('%', "%%")))?;
        // Where histories cross, a base with conflict markers in it could be merged only by lines.
        self.configure("merge.greenroom.recursive", "binary")?;
        let present = String::from_utf8_lossy(&text).into_owned();
        let newline = if present.contains("\r\n") { "\r\n" } else { "\n" };
        let rules = PATTERNS.map(|pattern| format!("{pattern} diff=greenroom merge=greenroom"));
        let missing = rules.iter().filter(|rule| present.lines().all(|line| line.trim() != *rule));
        let added: String = missing.flat_map(|rule| [rule, newline]).collect();
        if added.is_empty() {
            return Ok(());
        } else if !text.is_empty() && !text.ends_with(b"\n") {
            text.extend(newline.bytes());
        }
        text.extend(added.bytes());
        write_atomically(&attributes, &text).map_err(at(&attributes))
    }

    fn configure(&self, key: &str, value: &str) -> Result<()> {
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.root).args(["config", "--local", "--replace-all", key, value]);
        let refusal = |reason| FolderError::Io(self.root.clone(), io::Error::other(reason));
        let output = git.stdin(Stdio::null()).output();
        let output = output.map_err(|error| refusal(format!("git could not be run: {error}")))?;
        if output.status.success() {
            Ok(())
        } else if self.root.ancestors().any(|folder| folder.join(".git").exists()) {
            Err(refusal(String::from_utf8_lossy(&output.stderr).trim().to_owned()))
        } else {
            Err(refusal(
                "this folder is not in a git repository; make one with `git init`".to_owned(),
            ))
        }
    }
}

/// Git gives up when this command fails. So if the program is gone or fails, the command has git
/// compare by lines. Git appends the arguments: the path, the old file second, and the new fifth.
fn diff_command(program: &str) -> String {
    let body = [
        &format!(r#"test -s {program} && {program} git-diff -- "$@" && return"#),
        r#"printf 'greenroom is missing or failed, so git compares %s by lines.\n' "$1" >&2"#,
        r#"test $# -lt 7 && printf '* Unmerged path %s\n' "$1" && return"#,
        r#"printf '%s\n' "--- a/$1" "+++ b/${8:-$1}""#,
        r#"git diff --no-index --no-ext-diff --no-color -- "$2" "$5" | sed -n '/^Binary/p;/^@@/,$p'"#,
    ];
    format!("compare() {{ {}; }}; compare", body.join("; "))
}

/// When a driver fails, git reports a conflict but leaves our version in the file, where it looks
/// merged. So if the program is gone, or fails without having written anything, this command has
/// git merge by lines. If git takes the file for binary, the command marks both versions whole.
fn merge_driver(program: &str) -> String {
    let hash = "$(git hash-object --no-filters %A)";
    [
        &format!("before={hash}"),
        &format!("test -s {program} && {program} merge %O %A %B && exit 0"),
        &format!(r#"test "$before" = "{hash}" || exit 1"#),
        "echo greenroom is missing or failed, so git merges %P by lines. >&2",
        "git merge-file -L ours -L base -L theirs %A %O %B && exit 0",
        "test $? -lt 128 && exit 1",
        "{ echo '<<<<<<< ours' && cat %A && echo && echo ======= && cat %B && echo && \
         echo '>>>>>>> theirs'; } >%O && cat %O >%A && exit 1",
        // Git abandons the whole merge at a status above 128.
        "exit 255",
    ]
    .join("; ")
}

/// Writes the result of a merge over one of its input files.
pub fn write_merged(path: &Path, bytes: &[u8]) -> Result<()> {
    let real = resolve(path)?;
    if !real.is_file() || is_read_only(&real) {
        return Err(at(path)(io::Error::other("this is not a file that can be written")));
    }
    write_atomically(&real, bytes).map_err(at(path))
}
