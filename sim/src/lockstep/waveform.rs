//! Writes the RTL's signals as a VCD file, with a GTKWave layout beside it.

use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::PathBuf;

use reduceron_files::Output;
use reduceron_formats::{Atom, Config, Image, TemplateId};
use reduceron_hdl::{InnerSignal, Meaning};
use vcd::{IdCode, TimescaleUnit, Value, VarType, Writer};

use super::selection::CORE;
use super::signals::{Port, Sample, atom_names};
use super::template_name;

#[derive(Clone, Debug)]
pub struct Waveform {
    pub path: PathBuf,
    /// The clock cycles to record.
    pub cycles: Range<u64>,
}

impl Waveform {
    /// Where GTKWave's layout goes: the same path, with the extension `gtkw`. A waveform that goes
    /// to a pipe, a device or a standard stream has none.
    pub fn layout_path(&self) -> Option<PathBuf> {
        let path = &self.path;
        let layout = path.with_extension("gtkw");
        // `/dev/stdout` looks like a plain file when the shell redirects it to one.
        let is_descriptor = path.parent() == Some("/dev".as_ref())
            || path.starts_with("/dev/fd")
            || path.starts_with("/proc");
        let is_stream = is_descriptor || (path.exists() && !path.is_file());
        (!is_stream && layout != *path).then_some(layout)
    }
}

/// Cycle 123 starts at 1230 ns, so a cycle can be read off the time axis.
const CYCLE_NS: u64 = 10;

/// How one word of a sample is shown.
#[derive(Clone, Copy)]
enum View<'a> {
    Bits(u32),
    Code(Port),
    Enum(&'a [String]),
    TemplateName,
    Atom,
}

/// A word of a [`Sample`].
#[derive(Clone, Copy)]
enum Source {
    Port(usize),
    Inner(usize),
}

struct Track<'a> {
    /// Those inside the core's.
    scopes: &'a [String],
    name: String,
    source: Source,
    view: View<'a>,
    id: IdCode,
    shown: Option<u64>,
}

fn tracks<'a>(config: &Config, inner: &'a [InnerSignal]) -> Vec<Track<'a>> {
    let mut tracks = Vec::new();
    let mut add = |scopes, name: String, source, view| {
        let bits = matches!(view, View::Atom)
            .then(|| (format!("{name}_bits"), View::Bits(Atom::BITS as u32)));
        for (name, view) in bits.into_iter().chain([(name, view)]) {
            tracks.push(Track {
                scopes,
                name,
                source,
                view,
                id: IdCode::FIRST,
                shown: None,
            });
        }
    };
    add(
        &[][..],
        "template".into(),
        Source::Port(Port::Template as usize),
        View::TemplateName,
    );
    for &port in Port::ALL {
        let view = match port {
            Port::LastActivity | Port::Mode | Port::Code => View::Code(port),
            _ => View::Bits(port.width()),
        };
        let name = port.name().replace("trace$", "").replace('$', "_");
        add(&[], name, Source::Port(port as usize), view);
    }
    for (word, name) in (Port::ALL.len()..).zip(atom_names(&config.geometry)) {
        add(&[], name, Source::Port(word), View::Atom);
    }
    for (word, signal) in inner.iter().enumerate() {
        let view = match &signal.meaning {
            Meaning::Number => View::Bits(signal.width as u32),
            Meaning::Atom => View::Atom,
            Meaning::Enum(names) => View::Enum(names),
        };
        add(
            &signal.scopes,
            signal.name.clone(),
            Source::Inner(word),
            view,
        );
    }
    tracks
}

/// A VCD string ends at white space, and GTKWave reads a backslash as an escape.
fn vcd_text(text: &str) -> String {
    let safe = |c: char| {
        if c.is_ascii_graphic() && c != '\\' {
            c
        } else {
            '_'
        }
    };
    text.chars().map(safe).collect()
}

impl Track<'_> {
    fn show(
        &mut self,
        word: u64,
        image: &Image,
        writer: &mut Writer<impl Write>,
    ) -> io::Result<()> {
        if self.shown.replace(word) == Some(word) {
            return Ok(());
        }
        let text = match self.view {
            View::Bits(1) => return writer.change_scalar(self.id, word != 0),
            View::Bits(width) => {
                let bit = |bit| Value::from(word >> bit & 1 != 0);
                return writer.change_vector(self.id, (0..width).rev().map(bit));
            }
            View::Code(port) => port.show(word),
            View::Enum(names) => names
                .get(word as usize)
                .cloned()
                .unwrap_or(word.to_string()),
            View::TemplateName => template_name(image, TemplateId(word as u16)),
            View::Atom => image.atom_name(Atom::from_bits(word)),
        };
        writer.change_string(self.id, &vcd_text(&text))
    }
}

pub struct Recorder<'a> {
    waveform: &'a Waveform,
    image: &'a Image,
    file: BufWriter<Output>,
    step: IdCode,
    is_narrow: bool,
    tracks: Vec<Track<'a>>,
}

impl<'a> Recorder<'a> {
    pub fn new(
        waveform: &'a Waveform,
        config: &Config,
        image: &'a Image,
        inner: &'a [InnerSignal],
    ) -> io::Result<Self> {
        let mut file = BufWriter::new(Output::create(&waveform.path)?);
        let mut writer = Writer::new(&mut file);
        writer.timescale(1, TimescaleUnit::NS)?;
        writer.add_module(CORE)?;
        let step = writer.add_wire(1, "step")?;
        let (mut tracks, mut open) = (tracks(config, inner), &[][..]);
        for track in &mut tracks {
            let kept = (track.scopes.iter().zip(open))
                .take_while(|(new, old)| new == old)
                .count();
            open[kept..].iter().try_for_each(|_| writer.upscope())?;
            (track.scopes[kept..].iter()).try_for_each(|name| writer.add_module(name))?;
            open = track.scopes;
            track.id = match track.view {
                View::Bits(width) => writer.add_wire(width, &track.name)?,
                _ => writer.add_var(VarType::String, 1, &track.name, None)?,
            };
        }
        (0..=open.len()).try_for_each(|_| writer.upscope())?;
        writer.enddefinitions()?;
        Ok(Self {
            waveform,
            image,
            file,
            step,
            is_narrow: config.is_narrow(),
            tracks,
        })
    }

    pub fn covers(&self, cycle: u64) -> bool {
        self.waveform.cycles.contains(&cycle)
    }

    /// The ports change once in a step, and the inner signals in each of its clocks. `step` is high
    /// for the first half of its first clock.
    pub fn record(&mut self, cycle: u64, sample: &Sample) -> io::Result<()> {
        let mut writer = Writer::new(&mut self.file);
        // A parallel core's other clocks were spent waiting for the bench, whose timing is not the model's.
        let inner = match self.is_narrow {
            true => &sample.inner[..],
            false => &sample.inner[sample.inner.len().saturating_sub(1)..],
        };
        for half in [0, 1].into_iter().chain((2..2 * inner.len()).step_by(2)) {
            writer.timestamp(cycle * CYCLE_NS + half as u64 * CYCLE_NS / 2)?;
            if half < 2 {
                writer.change_scalar(self.step, half == 0)?;
            }
            for track in &mut self.tracks {
                let word = match (track.source, inner.get(half / 2)) {
                    (Source::Port(word), _) => sample.words[word],
                    (Source::Inner(word), Some(words)) => words[word],
                    (Source::Inner(_), None) => continue,
                };
                track.show(word, self.image, &mut writer)?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        let layout = self.layout();
        self.file.into_inner()?.commit()?;
        let path = self.waveform.layout_path();
        path.map_or(Ok(()), |path| reduceron_files::write(&path, layout))
    }

    /// For `gtkwave FILE.vcd FILE.gtkw`. A line that starts with `@` has the flags for those after it.
    fn layout(&self) -> String {
        const RIGHT_JUSTIFIED: &str = "@20";
        const DECIMAL: &str = "@24";
        let start = self.waveform.cycles.start.saturating_mul(CYCLE_NS);
        let mut text = format!("[timestart] {start}\n{RIGHT_JUSTIFIED}\n{CORE}.step\n");
        for track in self
            .tracks
            .iter()
            .filter(|track| !track.name.ends_with("_bits"))
        {
            let (flags, range) = match track.view {
                View::Bits(width @ 2..) => (DECIMAL, format!("[{}:0]", width - 1)),
                _ => (RIGHT_JUSTIFIED, String::new()),
            };
            let path: String = track.scopes.iter().map(|it| format!("{it}.")).collect();
            text += &format!("{flags}\n{CORE}.{path}{}{range}\n", track.name);
        }
        text
    }
}
