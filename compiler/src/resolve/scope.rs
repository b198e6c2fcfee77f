//! What each name means at the current place.

use rustc_hash::FxHashMap;

use super::Module;
use super::builtin::{BUILTINS, Builtin};
use super::constructors::Uses;
use super::tree::{ConstructorName, Local, Reference};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::syntax::CHOOSE_HASKELL;
use crate::syntax::ast::Fixity;
use crate::syntax::ast::Name;

pub struct Resolver<'a> {
    /// `None` while the prelude itself is resolved.
    pub prelude: Option<&'a Module<'a>>,
    pub globals: FxHashMap<&'a str, Reference<'a>>,
    pub fixities: FxHashMap<&'a str, Fixity>,
    /// For each name, its local meanings with the innermost last.
    locals: FxHashMap<&'a str, Vec<(Local, Fixity)>>,
    /// The local names in scope, in the order of their binding.
    pub bound: Vec<&'a str>,
    /// For each local: if a `let` binds it, which block and which definition of that block.
    pub owners: Vec<Option<(usize, usize)>>,
    pub blocks: Vec<Dependencies>,
    pub uses: Uses<'a>,
    pub errors: Vec<Diagnostic>,
    /// How many expressions enclose this one.
    pub depth: usize,
    /// The top-level definition being resolved uses `error`.
    pub calls_error: bool,
}

/// Which definitions of a `let` or `where` block refer to which.
#[derive(Default)]
pub struct Dependencies {
    /// The definition being resolved.
    pub current: Option<usize>,
    pub edges: Vec<Vec<usize>>,
}

/// Operators that Haskell keeps outside its Prelude. A program that defines one is not hiding
/// anything there, so its own has the default fixity, and not our prelude's.
const LIBRARY_OPERATORS: [&str; 12] = [
    "xor", "shiftL", "shiftR", "testBit", ".&.", ".|.", "on", "&", "\\\\", "par", "pseq", "using",
];

impl<'a> Resolver<'a> {
    pub fn new(prelude: Option<&'a Module<'a>>) -> Self {
        let builtins = BUILTINS.iter().filter(|_| prelude.is_none());
        Self {
            prelude,
            globals: builtins
                .map(|&(name, builtin)| (name, Reference::Builtin(builtin)))
                .collect(),
            fixities: FxHashMap::default(),
            locals: FxHashMap::default(),
            bound: Vec::new(),
            owners: Vec::new(),
            blocks: Vec::new(),
            uses: Uses::default(),
            errors: Vec::new(),
            depth: 0,
            calls_error: false,
        }
    }

    pub fn fresh(&mut self) -> Local {
        self.owners.push(None);
        Local(self.owners.len() as u32 - 1)
    }

    pub fn bind(&mut self, name: &'a str, local: Local, fixity: Fixity) {
        self.locals.entry(name).or_default().push((local, fixity));
        self.bound.push(name);
    }

    /// Runs `inner`, and then forgets the names that it bound.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bound.len();
        let result = inner(self);
        for name in self.bound.drain(outer..) {
            self.locals.get_mut(name).and_then(Vec::pop);
        }
        result
    }

    fn local(&self, name: &str) -> Option<(Local, Fixity)> {
        self.locals.get(name)?.last().copied()
    }

    /// The prelude's `name`, even if the program hides it. Ranges and negation refer to these.
    pub fn standard(&self, name: &str) -> Reference<'a> {
        let names = self.prelude.map_or(&self.globals, |prelude| &prelude.names);
        names
            .get(name)
            .copied()
            .unwrap_or(Reference::Builtin(Builtin::Undefined))
    }

    pub fn constructor(&self, name: Name<'a>) -> ConstructorName<'a> {
        match (name.text, self.prelude) {
            (":", _) => ConstructorName::CONS,
            (text, None) => ConstructorName::Prelude(text),
            (text, Some(_)) => ConstructorName::User(text),
        }
    }

    pub fn look_up(&mut self, name: Name<'a>) -> Reference<'a> {
        if name.is_constructor() {
            return Reference::Constructor(self.constructor(name));
        }
        if let Some((local, _)) = self.local(name.text) {
            return self.refer_to(local);
        }
        let exported = self.prelude.filter(|_| !name.text.starts_with('_'));
        let found = self
            .globals
            .get(name.text)
            .or_else(|| exported?.names.get(name.text));
        self.calls_error |= found == Some(&Reference::Builtin(Builtin::Error));
        found.copied().unwrap_or_else(|| {
            self.undefined(name);
            Reference::Builtin(Builtin::Undefined)
        })
    }

    /// Notes that the definition being resolved depends on `local`.
    pub fn refer_to(&mut self, local: Local) -> Reference<'a> {
        if let Some((block, index)) = self.owners[local.0 as usize] {
            let Dependencies { current, edges } = &mut self.blocks[block];
            if let Some(current) = *current {
                edges[current].push(index);
            }
        }
        Reference::Local(local)
    }

    fn undefined(&mut self, name: Name<'a>) {
        if self.errors.len() > limits::ERRORS {
            return;
        }
        let is_word = name
            .text
            .starts_with(|c: char| c.is_alphabetic() || c == '_');
        let noun = if is_word { "variable" } else { "operator" };
        let error = Diagnostic::new(
            name.span,
            format!("the {noun} `{}` is not defined", name.text),
        );
        let exported = self.prelude.iter().flat_map(|prelude| prelude.names.keys());
        let exported = exported.filter(|name| !name.starts_with('_'));
        let candidates = self.bound.iter().chain(self.globals.keys()).chain(exported);
        self.errors.push(match name.text {
            "print" | "putStr" | "putStrLn" | "putChar" | "getLine" | "interact" | "return" | "mapM_" | ">>" | ">>=" => {
                error.help(format!("F-lite has no IO monad: main is a value, which is printed, and `emitStr text next` prints text\n{CHOOSE_HASKELL}"))
            }
            "/" => error.help("divide integers with `div`, and floats with `/.`"),
            "read" => error.help("`readInt` reads an integer"),
            "toEnum" => error.help("`chr` makes a character, and `[A, B, C] !! n` picks a constructor"),
            "fmap" | "<$>" => error.help("there are no type classes: use `map` on lists, and `maybe` on Maybe"),
            "!=" => error.help("did you mean `/=`?"),
            "%" => error.help("did you mean `mod`?"),
            _ => error.suggest(name.text, candidates.copied()),
        });
    }

    pub fn fixity(&self, name: Name<'a>) -> Fixity {
        let name = name.text;
        let inherited = || {
            let hidden = LIBRARY_OPERATORS.contains(&name) && self.globals.contains_key(name);
            self.prelude.filter(|_| !hidden)?.fixities.get(name)
        };
        match self.local(name) {
            Some((_, fixity)) => fixity,
            None if name == ":" => Fixity::CONS,
            None => *self
                .fixities
                .get(name)
                .or_else(inherited)
                .unwrap_or(&Fixity::DEFAULT),
        }
    }
}
