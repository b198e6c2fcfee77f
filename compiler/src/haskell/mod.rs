//! The front end for Haskell. `docs/haskell.md` says what it accepts.
//!
//! | Pass | Does |
//! |---|---|
//! | `load` | Finds and parses the modules. |
//! | `declare` | Works out imports and exports, and the types, classes and instances. `derive` helps. |
//! | `rename` | Turns a definition into a [`term::Term`], with its names bound. |
//! | `infer` | Checks the term's types, and finds its dictionaries. |
//! | `specialise` | Copies each definition for its dictionaries, as the tree that F-lite also has. |
//!
//! The user's modules are checked whole. A definition of the library is renamed and checked only
//! when specialisation reaches it, which keeps small programs quick to compile.

mod convert;
mod declare;
mod derive;
mod gather;
mod hints;
mod infer;
mod library;
mod load;
mod print;
mod program;
mod rename;
mod scope;
mod specialise;
mod term;
mod types;
mod wired;

use typed_arena::Arena;

use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::{ir, lower};
use program::{Entity, Module, ModuleId, Namespace, Program};
use term::Var;

const MAIN: ModuleId = ModuleId(0);

/// Which arithmetic the machine has in hardware. Library code does the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hardware {
    #[default]
    Integers,
    /// A `Float` is one of the machine's floats.
    Floats,
    /// The wide unit as well, for `Double` and long `Integer`s.
    Wide,
}

/// Compiles the program whose main file is at `path` and holds `source`. Also gives the paths of
/// the user's other modules.
pub fn front_end(
    path: &str,
    source: &[u8],
    hardware: Hardware,
) -> Result<(ir::Program, Vec<String>), Diagnostics> {
    let arena = Arena::new();
    let mut program = Program::new(&arena);
    program.hardware = hardware;
    let entry = check(&mut program, path, source, |module| !module.is_library);
    let Some(lowered) = entry.and_then(|entry| compile(&mut program, entry)) else {
        return Err(diagnostics(program));
    };
    let imported = program.modules[1..]
        .iter()
        .filter(|module| !module.is_library);
    Ok((
        lowered,
        imported.map(|module| module.path.to_owned()).collect(),
    ))
}

fn diagnostics(mut program: Program<'_>) -> Diagnostics {
    hints::add_hints(&mut program);
    Diagnostics::in_files(
        program
            .modules
            .iter()
            .map(|module| (module.path, module.text)),
        program.errors,
    )
}

/// Declares every module, and checks those that `is_checked_whole`. Gives the definition that runs
/// the program, or `None` after an error.
fn check(
    program: &mut Program<'_>,
    path: &str,
    source: &[u8],
    is_checked_whole: fn(&Module<'_>) -> bool,
) -> Option<Var> {
    let modules = load::load(program, Some(path), source);
    program.is_sound()?;
    let modules = declare::declare_names(program, modules);
    let main = find_main(program);
    program.is_sound()?;
    let mut entry = None;
    for mut contents in declare::declare_types(program, modules)? {
        if !is_checked_whole(&program[contents.module]) {
            contents.signed.clear();
            contents.instances.clear();
        }
        let main = main.filter(|_| contents.module == MAIN);
        entry = infer::module(program, contents, main).or(entry);
    }
    program.is_sound().and(entry)
}

fn find_main(program: &mut Program<'_>) -> Option<Var> {
    if let Some((Entity::Variable(main), _)) =
        program.meanings(MAIN, Namespace::Value, "", "main").next()
    {
        return Some(main);
    }
    let error = Diagnostic::new(Span::START, "the program does not define `main`");
    program
        .errors
        .push(error.help("`main` is the action to run: try `main = putStrLn \"Hello\"`"));
    None
}

fn compile(program: &mut Program<'_>, entry: Var) -> Option<ir::Program> {
    let specialised = specialise::specialise(program, entry);
    program.is_sound()?;
    let files: Vec<_> = program.modules.iter().map(|module| module.path).collect();
    let lowered = lower::lower_typed(
        &specialised.user,
        &specialised.library,
        specialised.entry,
        &files,
    );
    lowered.map_err(|error| program.errors.push(*error)).ok()
}

#[cfg(test)]
mod tests;
