//! Compile errors and warnings, and how they are shown.

use std::fmt;

use codespan_reporting::diagnostic::{Diagnostic as Report, Label, Severity};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, termcolor::Buffer};

use crate::limits;

/// A stretch of source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// Which of the program's files. The main one is 0.
    pub file: u16,
    /// A byte offset.
    pub start: u32,
    pub end: u32,
    /// Where it starts, counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
}

impl Span {
    pub const START: Self = Self {
        file: 0,
        start: 0,
        end: 0,
        line: 1,
        column: 1,
    };

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self {
            end: last.end.max(self.end),
            ..self
        }
    }
}

/// No spelling is suggested for a longer name, since comparing long names is slow.
pub(crate) const LONGEST_MISSPELLING: usize = 40;

/// One mistake, or likely mistake, in a program.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    /// Another place that explains this one.
    pub related: Option<(Span, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            related: None,
            help: None,
        }
    }

    pub fn related(self, span: Span, label: impl Into<String>) -> Self {
        Self {
            related: Some((span, label.into())),
            ..self
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// Suggests the candidate that `name` is most likely a misspelling of.
    pub fn suggest<'a>(self, name: &str, candidates: impl Iterator<Item = &'a str>) -> Self {
        if name.len() > LONGEST_MISSPELLING {
            return self;
        }
        let allowed = (name.chars().count() + 1) / 3;
        let nearest = candidates
            .filter(|candidate| candidate.len().abs_diff(name.len()) <= allowed)
            .map(|candidate| (strsim::osa_distance(name, candidate), candidate))
            .min();
        match nearest {
            Some((distance, candidate)) if distance <= allowed => {
                self.help(format!("did you mean `{candidate}`?"))
            }
            _ => self,
        }
    }
}

/// The errors of one program, or its warnings, in source order. `Display` shows it without colour.
#[derive(Clone, Debug)]
pub struct Diagnostics {
    /// The name and text of each file.
    files: SimpleFiles<String, String>,
    errors: Vec<Diagnostic>,
    severity: Severity,
    /// Some were left out, because of [`limits::ERRORS`].
    more: bool,
}

/// A longer line is not quoted: it would fill the screen.
const LONGEST_QUOTED_LINE: usize = 400;

impl Diagnostics {
    pub fn new(file_name: &str, source: &str, errors: Vec<Diagnostic>) -> Self {
        Self::in_files([(file_name, source)], errors)
    }

    /// `sources` has the name and text of each file, in the order that spans number them.
    pub fn in_files<'s>(
        sources: impl IntoIterator<Item = (&'s str, &'s str)>,
        mut errors: Vec<Diagnostic>,
    ) -> Self {
        let mut files = SimpleFiles::new();
        for (name, text) in sources {
            files.add(name.to_owned(), printable(text));
        }
        errors.sort_by_key(|error| (error.span.file, error.span.start));
        errors.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        let more = errors.len() > limits::ERRORS;
        errors.truncate(limits::ERRORS);
        Self {
            files,
            errors,
            severity: Severity::Error,
            more,
        }
    }

    pub fn warnings(file_name: &str, source: &str, warnings: Vec<Diagnostic>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::new(file_name, source, warnings)
        }
    }

    /// Adds one that is about the whole program.
    pub fn add_first(&mut self, diagnostic: Diagnostic) {
        self.errors.insert(0, diagnostic);
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// The messages with their source lines, with ANSI colours if asked.
    pub fn render(&self, colour: bool) -> String {
        let config = term::Config::default();
        let mut buffer = if colour {
            Buffer::ansi()
        } else {
            Buffer::no_color()
        };
        for error in &self.errors {
            if term::emit(&mut buffer, &config, &self.files, &self.report(error)).is_err() {
                return error.message.clone();
            }
        }
        let mut text = String::from_utf8_lossy(buffer.as_slice())
            .trim_end()
            .to_owned();
        if self.more {
            let kind = match self.severity {
                Severity::Warning => "warnings",
                _ => "errors",
            };
            text += &format!("\n\nonly the first {} {kind} are shown", limits::ERRORS);
        }
        text
    }

    fn report(&self, error: &Diagnostic) -> Report<usize> {
        let mut report = Report::new(self.severity).with_message(&error.message);
        let Span {
            file, line, column, ..
        } = error.span;
        match self.quotable(error.span) {
            Some(range) => {
                report.labels.push(Label::primary(file.into(), range));
                let related = error.related.as_ref().and_then(|(span, label)| {
                    Some(
                        Label::secondary(span.file.into(), self.quotable(*span)?)
                            .with_message(label),
                    )
                });
                report.labels.extend(related);
            }
            None => {
                let name = self.files.get(file.into()).map_or("", |file| file.name());
                report.notes.push(format!("at {name}:{line}:{column}"));
            }
        }
        report.notes.extend(error.help.clone());
        report
    }

    /// The part of `span` on its first line, unless that line is too long to show.
    fn quotable(&self, span: Span) -> Option<std::ops::Range<usize>> {
        let (start, file) = (span.start as usize, self.files.get(span.file.into()).ok()?);
        let (before, after) = file.source().split_at_checked(start)?;
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = start + after.find('\n').unwrap_or(after.len());
        (line_end - line_start <= LONGEST_QUOTED_LINE)
            .then(|| start..line_end.min(span.end as usize))
    }
}

/// Replaces control characters, which a terminal would obey, and keeps every byte offset.
fn printable(source: &str) -> String {
    let replace = |c: char| match c {
        '\r' => '\n',
        '\n' | '\t' => c,
        _ if c.is_ascii_control() => '?',
        _ if c.is_control() => '¿',
        _ => c,
    };
    source.replace("\r\n", " \n").chars().map(replace).collect()
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostics {}

/// "1 field", "2 fields".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
