//! Runs one tool, with a log and signs of progress.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::tools::Tool;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
const STATUS_CHARACTERS: usize = 60;

pub enum Event {
    /// Worth keeping on the screen.
    Note(String),
    /// Soon out of date.
    Status(String),
}

/// A directory in which tools run. They get only bare file names: YoWASP sees nothing outside it.
pub struct Workshop<'a> {
    directory: PathBuf,
    observer: &'a mut dyn FnMut(Event),
}

impl<'a> Workshop<'a> {
    pub fn new(directory: &Path, observer: &'a mut dyn FnMut(Event)) -> Result<Self> {
        (fs::create_dir_all(directory))
            .with_context(|| format!("cannot create {}", directory.display()))?;
        Ok(Self {
            directory: directory.to_owned(),
            observer,
        })
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn note(&mut self, text: String) {
        (self.observer)(Event::Note(text));
    }

    pub fn status(&mut self, text: String) {
        (self.observer)(Event::Status(text));
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.directory.join(name);
        fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.directory.join(name);
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))
    }

    /// The path of a tool, which is set up first if need be.
    pub fn require(&mut self, tool: Tool) -> Result<PathBuf> {
        tool.find_or_install(&mut |text| self.note(text))
    }

    /// Keeps what the tool prints in `<label>.log`.
    pub fn run(&mut self, tool: Tool, label: &str, arguments: &[&str]) -> Result<()> {
        self.run_with(tool, label, arguments, None)
    }

    /// Runs a tool that reads standard input and writes standard output.
    pub fn filter(
        &mut self,
        tool: Tool,
        label: &str,
        arguments: &[&str],
        input: &str,
        output: &str,
    ) -> Result<()> {
        let input = File::open(self.directory.join(input))?;
        let output = File::create(self.directory.join(output))?;
        self.run_with(tool, label, arguments, Some((input, output)))
    }

    fn run_with(
        &mut self,
        tool: Tool,
        label: &str,
        arguments: &[&str],
        streams: Option<(File, File)>,
    ) -> Result<()> {
        let program = self.require(tool)?;
        let log_name = format!("{label}.log");
        let log_path = self.directory.join(&log_name);
        let log = File::create(&log_path)
            .with_context(|| format!("cannot write {}", log_path.display()))?;
        let (input, output) = match streams {
            Some((input, output)) => (input.into(), output),
            None => (Stdio::null(), log.try_clone()?),
        };
        let mut child = Command::new(&program)
            .args(arguments)
            .envs(tool.environment(&self.directory)?)
            .current_dir(&self.directory)
            .stdin(input)
            .stdout(output)
            .stderr(log)
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let (started, mut shown) = (Instant::now(), Instant::now());
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            thread::sleep(Duration::from_millis(20));
            if shown.elapsed() > PROGRESS_INTERVAL {
                shown = Instant::now();
                let line = latest_line(&log_path).unwrap_or_default();
                let seconds = started.elapsed().as_secs();
                self.status(format!("{label}, {seconds} s: {line}"));
            }
        };
        if !status.success() {
            let log = self.read(&log_name)?;
            let log = String::from_utf8_lossy(&log);
            let error = log.lines().find(|line| line.contains("ERROR"));
            let cause = error.or(log.lines().last()).unwrap_or_default();
            let (name, log_path) = (tool.name, log_path.display());
            bail!("{name} failed ({status}): {cause}\nIts log is {log_path}");
        }
        Ok(())
    }
}

/// The last whole line that says anything. Only the log's end is read, for it can be long.
fn latest_line(log: &Path) -> Option<String> {
    let (mut file, mut tail) = (File::open(log).ok()?, Vec::new());
    let start = file.metadata().ok()?.len().saturating_sub(1024);
    file.seek(SeekFrom::Start(start)).ok()?;
    file.read_to_end(&mut tail).ok()?;
    let tail = String::from_utf8_lossy(&tail);
    let lines = tail.rsplit_once('\n')?.0.lines();
    let mut lines = lines.map(|line| line.trim_start_matches("Info:").trim());
    let line = lines.rfind(|line| !line.is_empty())?;
    Some(line.chars().take(STATUS_CHARACTERS).collect())
}
