//! Works out each constructor's arity, and whether it is the prelude's.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Span, count};
use crate::syntax::ast;

/// What a module says about its constructors.
#[derive(Default)]
pub struct Uses<'a> {
    pub declarations: Vec<Vec<ast::Constructor<'a>>>,
    /// With the number of fields that the pattern gives.
    pub patterns: Vec<(&'a str, usize, Span)>,
    /// With the number of arguments.
    pub applications: Vec<(&'a str, usize, Span)>,
}

/// What a declaration says of one constructor, or what its uses imply.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// For each field, whether it is strict.
    pub strict: Vec<bool>,
    /// It is declared between its two fields, and so it is shown there.
    pub infix: bool,
    /// Which of the module's `data` declarations it is in, and its position there.
    pub declared: Option<(usize, usize)>,
    /// As in [`crate::ir::Constructor`].
    pub is_large_number: bool,
}

impl Signature {
    /// Its place in its declaration, which is what orders it.
    pub fn position(&self) -> Option<usize> {
        self.declared.map(|(_, position)| position)
    }
}

/// A module's own constructors. Any other name that it uses is the prelude's.
#[derive(Debug, Default)]
pub struct Constructors<'a> {
    pub own: FxHashMap<&'a str, Signature>,
    /// The prelude's constructors that this module declares again in another order.
    pub reordered: FxHashMap<&'a str, Signature>,
}

impl<'a> Constructors<'a> {
    /// The constructors that are declared together with `name`.
    fn family(&self, name: &str) -> impl Iterator<Item = &'a str> {
        let declaration = |signature: &Signature| signature.declared.map(|(index, _)| index);
        let wanted = self.own.get(name).and_then(declaration);
        self.own
            .iter()
            .filter(move |(_, signature)| declaration(signature) == wanted)
            .map(|(name, _)| *name)
    }

    fn has(&self, name: &str, arity: usize) -> bool {
        self.own
            .get(name)
            .is_some_and(|signature| signature.strict.len() == arity)
    }

    /// A declaration that repeats one of these, in any order, makes no new constructors, so that a
    /// program with its own `Maybe` can still use `lookup`.
    fn is_repeated_by(&self, declaration: &[ast::Constructor<'a>]) -> bool {
        declaration.iter().all(|constructor| {
            let ast::Constructor { name, strict, .. } = constructor;
            self.own
                .get(name.text)
                .is_some_and(|signature| signature.strict == *strict)
                && self.family(name.text).count() == declaration.len()
        })
    }
}

impl<'a> Uses<'a> {
    /// An arity comes from a declaration, or else from the first pattern, or else from the use with
    /// the most arguments. Uses that disagree with it are errors.
    pub fn infer_signatures(
        self,
        prelude: &Constructors<'a>,
        errors: &mut Vec<Diagnostic>,
    ) -> Constructors<'a> {
        let mut constructors = Constructors::default();
        let mut arities: FxHashMap<&str, (usize, Span, &str)> = FxHashMap::default();
        for (index, declaration) in self.declarations.iter().enumerate() {
            let repeated = prelude.is_repeated_by(declaration);
            let position_of = |it: &ast::Constructor<'a>| prelude.own[it.name.text].position();
            let reordered = repeated && !declaration.is_sorted_by_key(position_of);
            for (
                position,
                ast::Constructor {
                    name,
                    strict,
                    infix,
                    ..
                },
            ) in declaration.iter().enumerate()
            {
                if let Some((_, first, label)) =
                    arities.insert(name.text, (strict.len(), name.span, "declared here"))
                {
                    let message = format!("the constructor `{}` is declared twice", name.text);
                    errors.push(Diagnostic::new(name.span, message).related(first, label));
                }
                let signature = Signature {
                    strict: strict.clone(),
                    infix: *infix,
                    declared: Some((index, position)),
                    is_large_number: false,
                };
                if !repeated {
                    constructors.own.insert(name.text, signature);
                } else if reordered {
                    constructors.reordered.insert(name.text, signature);
                }
            }
        }
        let declared: FxHashSet<&str> = arities.keys().copied().collect();
        let mut mismatch = |name: &str, (arity, origin, label), user: &str, given: usize, span| {
            let message = format!(
                "the constructor `{name}` has {}, but this {user} gives it {given}",
                count(arity, "field")
            );
            errors.push(Diagnostic::new(span, message).related(origin, label));
        };
        for &(name, given, span) in &self.patterns {
            let known = *arities
                .entry(name)
                .or_insert((given, span, "its first pattern"));
            if known.0 != given {
                mismatch(name, known, "pattern", given, span);
            }
        }
        let mut most_arguments = FxHashMap::default();
        for &(name, given, span) in &self.applications {
            match arities.get(name) {
                Some(&known) if known.0 < given => mismatch(name, known, "use", given, span),
                Some(_) => {}
                None => {
                    let arguments = most_arguments.entry(name).or_insert(0);
                    *arguments = given.max(*arguments);
                }
            }
        }
        let matched = arities.iter().filter(|(name, _)| !declared.contains(*name));
        let matched = matched.map(|(name, known)| (*name, known.0, prelude.has(name, known.0)));
        let fits = |name, arguments| match name {
            // A bare `Done` is far more often a program's own state than the strategies' constructor.
            "Done" => prelude.has(name, arguments),
            _ => (prelude.own.get(name)).is_some_and(|it| arguments <= it.strict.len()),
        };
        let undeclared: Vec<_> = matched
            .chain(
                most_arguments
                    .into_iter()
                    .map(|(name, arguments)| (name, arguments, fits(name, arguments))),
            )
            .collect();
        // A program that uses `Left` without a field has a type of its own, such as a direction.
        // So the prelude's `Right`, which has a field, is hidden too.
        let redefined = undeclared
            .iter()
            .filter(|(name, _, fits)| !fits && prelude.own.contains_key(name));
        let hidden: FxHashSet<&str> = redefined
            .flat_map(|(name, ..)| prelude.family(name))
            .filter(|name| !prelude.has(name, 0))
            .collect();
        for (name, arity, fits) in undeclared {
            if !fits || hidden.contains(name) {
                constructors.own.insert(
                    name,
                    Signature {
                        strict: vec![false; arity],
                        ..Signature::default()
                    },
                );
            }
        }
        constructors
    }
}
