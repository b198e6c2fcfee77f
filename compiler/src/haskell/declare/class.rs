//! Classes: their superclasses, their methods' types, and their default methods.

use crate::components::components;
use crate::diagnostic::Diagnostic;
use crate::haskell::convert::Converter;
use crate::haskell::gather::{Gathered, check_distinct, undefined};
use crate::haskell::program::{ModuleId, Program, Role, Unchecked};
use crate::haskell::term::Var;
use crate::haskell::types::{ClassId, Predicate, Scheme};
use crate::syntax::ast::{self, Name};

/// Gives a class its superclasses, and its methods their types.
pub fn convert<'a>(
    program: &mut Program<'a>,
    class: ClassId,
    head: &ast::Type<'a>,
    body: &Gathered<'a>,
) {
    let parameters = program[class].parameters.clone();
    program[class].superclasses = Converter::within(program, &parameters).context(head.context().0);
    for (method, (_, written)) in program[class]
        .methods
        .clone()
        .into_iter()
        .zip(&body.signatures)
    {
        let mut scheme = Converter::within(program, &parameters).scheme(written);
        scheme.variables.splice(0..0, parameters.iter().copied());
        scheme.context.insert(
            0,
            Predicate {
                class,
                args: parameters.clone(),
            },
        );
        program.declare_type_of(
            method,
            Scheme {
                scoped: 0,
                ..scheme
            },
            written.span,
        );
    }
}

/// Reports each circle of superclasses.
pub fn check_superclasses(program: &mut Program<'_>) {
    let superclasses = program.classes.iter().map(|class| {
        class
            .superclasses
            .iter()
            .map(|each| each.class.0 as usize)
            .collect()
    });
    let edges: Vec<Vec<usize>> = superclasses.collect();
    for members in components(&edges) {
        if members.len() > 1 || edges[members[0]].contains(&members[0]) {
            let name = program.classes[members[0]].name;
            program.error(
                name.span,
                format!("the class `{}` is among its own superclasses", name.text),
            );
        }
    }
}

pub fn declare_defaults<'a>(program: &mut Program<'a>, class: ClassId, mut body: Gathered<'a>) {
    body.signatures.clear();
    let scoped = program[class].parameters.len();
    let defaults = declare_methods(program, class, body, scoped, |_, scheme| scheme.clone());
    program[class].defaults = defaults.into_iter().collect();
}

/// Declares the definitions in the body of a class or an instance, and pairs each with its method.
/// `scheme_of` makes a definition's type from its method's, and its first `scoped` variables are
/// those of the declaration's head.
pub fn declare_methods<'a>(
    program: &mut Program<'a>,
    class: ClassId,
    body: Gathered<'a>,
    scoped: usize,
    scheme_of: impl Fn(&mut Program<'a>, &Scheme) -> Scheme,
) -> Vec<(Var, Var)> {
    check_distinct(
        body.functions.iter().map(|(name, _)| *name),
        "is defined twice",
        &mut program.errors,
    );
    for (pattern, _) in &body.patterns {
        program.error(pattern.span, "only methods can be defined here");
    }
    let defined = body.functions.iter().map(|(name, _)| name.text);
    for (signed, _) in &body.signatures {
        if !defined.clone().any(|name| name == signed.text) {
            let error = undefined(*signed, "signature", defined.clone());
            program.errors.push(error);
        }
    }
    let mut definitions = Vec::new();
    for (name, equations) in body.functions {
        let Some(method) = find_method(program, class, name) else {
            continue;
        };
        let (Some(scheme), Some(signature)) =
            (program[method].scheme.clone(), program[method].signature)
        else {
            continue;
        };
        let is_scoped = program[ModuleId::of(name.span)].has_scoped_type_variables;
        let scheme = Scheme {
            scoped: if is_scoped { scoped } else { 0 },
            ..scheme_of(program, &scheme)
        };
        let var = program.variable(name, Role::Global);
        program.declare_type_of(var, scheme, signature);
        let annotation = body
            .signatures
            .iter()
            .find(|(signed, _)| signed.text == name.text);
        let annotation = annotation.map(|(_, written)| written.clone());
        program.unchecked.insert(
            var,
            Unchecked {
                equations,
                annotation,
                generated_for: None,
            },
        );
        definitions.push((method, var));
    }
    definitions
}

fn find_method(program: &mut Program<'_>, class: ClassId, name: Name<'_>) -> Option<Var> {
    let methods = &program[class].methods;
    let found = methods
        .iter()
        .copied()
        .find(|&method| program[method].name.text == name.text);
    if found.is_none() {
        let message = format!(
            "`{}` is not a method of the class `{}`",
            name.text, program[class].name.text
        );
        let names = methods.iter().map(|&method| program[method].name.text);
        let error = Diagnostic::new(name.span, message).suggest(name.text, names);
        program.errors.push(error);
    }
    found
}
