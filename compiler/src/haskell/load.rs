//! Finds and parses the modules of a program: beside its main file, or else in the library.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::program::{Module, ModuleId, Program};
use super::{Hardware, library, wired};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::syntax::ast::{self, Import, Language, Name};
use crate::syntax::{self, unliterate};

/// Their syntax is accepted with or without the pragma, unless that could change a meaning.
const EXTENSIONS: [&str; 23] = [
    "BangPatterns",
    "BinaryLiterals",
    "CPP",
    "DeriveFoldable",
    "DeriveFunctor",
    "DeriveTraversable",
    "FlexibleContexts",
    "FlexibleInstances",
    "FunctionalDependencies",
    "GeneralisedNewtypeDeriving",
    "GeneralizedNewtypeDeriving",
    "Haskell2010",
    "InstanceSigs",
    "LambdaCase",
    "MultiParamTypeClasses",
    "MultiWayIf",
    "NamedFieldPuns",
    "NoImplicitPrelude",
    "NumericUnderscores",
    "RecordWildCards",
    "ScopedTypeVariables",
    "TupleSections",
    "TypeSynonymInstances",
];
const LIBRARY_EXTENSIONS: [&str; 2] = ["RankNTypes", "UndecidableInstances"];

/// A parsed module.
pub struct Loaded<'a> {
    pub id: ModuleId,
    pub syntax: ast::Module<'a>,
    /// The module that each import names.
    pub imported: Vec<ModuleId>,
}

struct Loader<'p, 'a> {
    program: &'p mut Program<'a>,
    /// The file beside which the user's modules are found, if any are wanted.
    main: Option<&'p Path>,
    /// By name, and by whether it is the library's.
    known: FxHashMap<(&'a str, bool), ModuleId>,
    /// The modules whose imports are being loaded.
    open: Vec<ModuleId>,
    loaded: Vec<Loaded<'a>>,
}

/// Each module comes after those that it imports, unless they import one another. Only the
/// library's modules may. A main module without a `path` can import only those.
pub fn load<'a>(program: &mut Program<'a>, path: Option<&str>, source: &[u8]) -> Vec<Loaded<'a>> {
    let mut loader = Loader {
        program,
        main: path.map(Path::new),
        known: FxHashMap::default(),
        open: Vec::new(),
        loaded: Vec::new(),
    };
    let main = loader.parse_file(path.unwrap_or_default().to_owned(), source);
    let wired = loader.library_module(wired::MODULE_NAME);
    debug_assert_eq!(wired, Some(wired::MODULE));
    loader.follow_imports(main);
    loader.loaded
}

impl<'a> Loader<'_, 'a> {
    fn parse_file(&mut self, path: String, bytes: &[u8]) -> Loaded<'a> {
        let (text, error) = match syntax::decode(bytes, self.program.modules.len() as u16) {
            Ok(text) => (text, None),
            Err((text, error)) => (text, Some(*error)),
        };
        let text: &str = self.program.arena.alloc(text.to_owned());
        let code = match error {
            Some(_) => "",
            None if path.ends_with(".lhs") => self.program.arena.alloc(unliterate(text)),
            None => text,
        };
        self.program.errors.extend(error);
        self.parse(path, text, code, false)
    }

    fn parse(
        &mut self,
        path: String,
        mut text: &'a str,
        mut code: &'a str,
        is_library: bool,
    ) -> Loaded<'a> {
        let file = self.program.modules.len() as u16;
        let extensions = syntax::extensions(code, file);
        let has = |wanted| extensions.iter().any(|name| name.text == wanted);
        for name in &extensions {
            if !(EXTENSIONS.contains(&name.text)
                || is_library && LIBRARY_EXTENSIONS.contains(&name.text))
            {
                let error = Diagnostic::new(
                    name.span,
                    format!("the extension {} is not supported", name.text),
                );
                self.program
                    .errors
                    .push(error.suggest(name.text, EXTENSIONS.into_iter()));
            }
        }
        if has("CPP") {
            match syntax::preprocess(code, file) {
                Ok(expanded) => [text, code] = [&**self.program.arena.alloc(expanded); 2],
                Err(error) => {
                    self.program.errors.push(*error);
                    code = "";
                }
            }
        }
        let mut syntax = syntax::parse(code, file, Language::Haskell).unwrap_or_else(|errors| {
            self.program.errors.extend(errors);
            ast::Module::default()
        });
        if !has("NoImplicitPrelude")
            && syntax
                .imports
                .iter()
                .all(|import| import.module.text != "Prelude")
        {
            let module = Name {
                text: "Prelude",
                span: Span {
                    file,
                    ..Span::START
                },
            };
            syntax.imports.insert(
                0,
                Import {
                    module,
                    qualified: false,
                    alias: None,
                    hiding: false,
                    items: None,
                },
            );
        }
        let id = self.program.add(Module {
            name: syntax.name.map_or("Main", |name| name.text),
            path: self.program.arena.alloc(path),
            text,
            is_library,
            has_scoped_type_variables: has("ScopedTypeVariables"),
            out_of_line: syntax.out_of_line.iter().map(|name| name.text).collect(),
            ..Module::default()
        });
        self.known.insert((self.program[id].name, is_library), id);
        Loaded {
            id,
            syntax,
            imported: Vec::new(),
        }
    }

    fn follow_imports(&mut self, mut module: Loaded<'a>) -> ModuleId {
        let id = module.id;
        self.open.push(id);
        for import in &module.syntax.imports {
            let found = match self.program[id].is_library {
                true => self
                    .library_module(import.module.text)
                    .ok_or_else(|| not_found(import.module)),
                false => self.find(import.module),
            };
            match found {
                Ok(found) => module.imported.push(found),
                Err(error) => self.program.errors.push(*error),
            }
        }
        self.open.pop();
        self.loaded.push(module);
        id
    }

    fn library_module(&mut self, name: &'a str) -> Option<ModuleId> {
        let name = match (name, self.program.hardware) {
            ("Reduceron.Single", Hardware::Floats | Hardware::Wide) => "Reduceron.SingleUnit",
            ("Reduceron.Wide", Hardware::Wide) => "Reduceron.WideUnit",
            _ => name,
        };
        if let Some(&id) = self.known.get(&(name, true)) {
            return Some(id);
        }
        let text = library::source(name)?;
        let module = self.parse(library::stem(name) + ".hs", text, text, true);
        self.known.insert((name, true), module.id);
        Some(self.follow_imports(module))
    }

    /// The module that one of the user's own imports.
    fn find(&mut self, name: Name<'a>) -> Result<ModuleId, Box<Diagnostic>> {
        let fail = |message: String| Err(Box::new(Diagnostic::new(name.span, message)));
        if let Some(id) = self.known.get(&(name.text, false)) {
            return match self.open.contains(id) {
                true => fail(format!(
                    "`{}` imports itself, directly or through other modules",
                    name.text
                )),
                false => Ok(*id),
            };
        }
        let beside = self
            .main
            .map(|main| main.with_file_name(library::stem(name.text)));
        let mut paths = beside
            .iter()
            .flat_map(|stem| ["hs", "lhs"].map(|extension| stem.with_extension(extension)));
        let Some(path) = paths.find(|path| path.is_file()) else {
            let found = library::is_public(name.text).then(|| self.library_module(name.text));
            return found.flatten().ok_or_else(|| not_found(name));
        };
        if self.program.modules.len() >= limits::MODULES {
            return fail(format!(
                "the program has more than {} modules, which is the limit",
                limits::MODULES
            ));
        }
        let shown = path.display().to_string();
        let module = match std::fs::read(path) {
            Ok(bytes) => self.parse_file(shown.clone(), &bytes),
            Err(error) => return fail(format!("cannot read {shown}: {error}")),
        };
        self.known.insert((name.text, false), module.id);
        let declared = self.program[module.id].name;
        if declared != name.text && self.program.errors.is_empty() {
            return fail(format!(
                "{shown} holds the module `{declared}`, and not `{}`",
                name.text
            ));
        }
        Ok(self.follow_imports(module))
    }
}

fn not_found(name: Name<'_>) -> Box<Diagnostic> {
    let message = format!(
        "the module `{}` is not supported, and there is no {}.hs beside the main file",
        name.text,
        library::stem(name.text)
    );
    let modules = library::modules();
    let public = modules
        .iter()
        .map(String::as_str)
        .filter(|name| library::is_public(name));
    let error =
        Diagnostic::new(name.span, message).help("docs/haskell-libraries.md lists the libraries");
    Box::new(error.suggest(name.text, public))
}
