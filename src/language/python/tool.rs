//! Our own scripts that examine a Python file without running it.

use super::Python;
use crate::base::fault::Result;
use crate::language::{Language, ToolCommand};
use crate::model::File;

/// The command that runs `tool` on a script, and its files. The tool writes one file.
pub fn on_file(tool: &str, script: &File) -> Result<(ToolCommand, Vec<File>)> {
    let files = vec![File::new("tool.py", tool), File::new("script.py", &*script.bytes)];
    let args = ["-I", "-S", "tool.py", "script.py", "result"];
    Ok((ToolCommand::new(Some(Python.tool()?), args), files))
}
