//! The front end as a whole: source text in, the intermediate language out.

mod language;

use crate::diagnostic::Diagnostics;
pub(crate) use crate::haskell::Hardware;
pub use crate::syntax::ast::Language;
use crate::{haskell, ir, lower, resolve, syntax};

/// The main file of a program.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// Its path. Messages use it, and the modules of a Haskell program are read from beside it.
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// With `None`, the file's name and contents decide.
    pub language: Option<Language>,
}

/// What the front end makes of a program.
pub struct Lowered {
    pub program: ir::Program,
    pub warnings: Diagnostics,
    /// The paths of the user's other modules.
    pub imported: Vec<String>,
}

/// Parses, checks and lowers a program. The passes recurse over the source, so the deepest nesting
/// that [`limits`](crate::limits) allows needs a thread with a stack of 64 MB.
pub fn front_end(file_name: &str, source: &[u8]) -> Result<ir::Program, Diagnostics> {
    Source::new(file_name, source)
        .lower(Hardware::Integers)
        .map(|lowered| lowered.program)
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self {
            name,
            bytes,
            language: None,
        }
    }

    pub(crate) fn lower(self, hardware: Hardware) -> Result<Lowered, Diagnostics> {
        match self
            .language
            .unwrap_or_else(|| language::of(self.name, self.bytes))
        {
            Language::Flite => flite(self.name, self.bytes),
            Language::Haskell => {
                let (program, imported) = haskell::front_end(self.name, self.bytes, hardware)?;
                Ok(Lowered {
                    program,
                    warnings: Diagnostics::warnings(self.name, "", Vec::new()),
                    imported,
                })
            }
        }
    }
}

fn flite(file_name: &str, source: &[u8]) -> Result<Lowered, Diagnostics> {
    let source = syntax::decode(source, 0)
        .map_err(|(text, error)| Diagnostics::new(file_name, text, vec![*error]))?;
    let prelude = resolve::prelude()
        .map_err(|errors| Diagnostics::new("prelude.fl", resolve::PRELUDE_SOURCE, errors))?;
    let report = |errors| Diagnostics::new(file_name, source, errors);
    let module = resolve::resolve(source, Some(prelude)).map_err(report)?;
    let program = lower::lower(&module, prelude).map_err(|error| report(vec![*error]))?;
    Ok(Lowered {
        program,
        warnings: Diagnostics::warnings(file_name, source, module.warnings),
        imported: Vec::new(),
    })
}

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
