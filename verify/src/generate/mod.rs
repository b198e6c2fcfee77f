//! Random programs. Each seed gives one, which is well typed and which the reference has run to
//! its end.
//!
//! A program grows by one group of definitions at a time. A group stays only with a probe, an
//! integer that depends on it and that the reference can work out. `main` combines the probes.
//! Last, some of what was never evaluated is replaced by code that would fail, loop or print.

mod call;
mod digest;
mod expression;
mod numeric;
mod pattern;
mod recursion;
mod sparks;
mod types;

use fastrand::Rng;
use reduceron_formats::Config;

use crate::program::{Definition, Expr, Form, Library, Name, Pattern, Program, Type};
use crate::reference::{End, interpret};
use call::Known;
pub use sparks::with_sparks;

/// About how much text each unit of a group's size becomes.
const BYTES_FOR_SIZE: usize = 42;
const PROBE_FUEL: u64 = 6_000;
/// No generated program takes the reference more steps.
pub const FUEL: u64 = 40_000;

/// Each program leans its own way, which reaches further than one mixture for all would.
struct Leaning {
    effects: bool,
    floats: bool,
    arrays: bool,
    /// Many fields, parameters and bindings.
    wide: bool,
    /// Comparisons may meet data.
    compares_data: bool,
    /// Lazy patterns and selectors, which the collector evaluates.
    lazy_patterns: bool,
    may_fault: bool,
    numeric_loops: bool,
    /// Out of 100 types, how many are plain integers.
    integers: u32,
}

struct Generator {
    random: Rng,
    leaning: Leaning,
    /// Indices of the library functions that suit the leaning.
    allowed: Vec<usize>,
    program: Program,
    /// The program's own data types.
    families: Vec<Type>,
    /// The innermost comes last.
    scope: Vec<Known>,
    names: usize,
    /// How many more expressions the present group may have that are not leaves.
    budget: usize,
}

/// The program uses floats and arrays only if the machine has them.
pub fn generate(seed: u64, machine: &Config) -> Program {
    let mut random = Rng::with_seed(seed);
    let numeric_loops = seed % 4 == 3;
    // Compiling is what takes the time, so most programs are short.
    let most_bytes = match random.u32(..100) {
        0..45 if !numeric_loops => 700,
        0..80 => 1_500,
        80..97 => 4_000,
        _ => 20_000,
    };
    loop {
        if let Some(program) =
            Generator::new(random.fork(), machine, numeric_loops).finish(most_bytes)
            && program.to_string().len() <= most_bytes
        {
            return program;
        }
    }
}

/// Puts a value of any type, or a failure, in a few places that are evaluated. Nothing says what
/// the result does, but it must not crash the compiler, break the heap, or part the RTL from the model.
pub fn spoil(program: &Program, seed: u64, machine: &Config) -> Program {
    let mut generator = Generator::new(Rng::with_seed(seed), machine, false);
    generator.leaning.floats = machine.has_floats();
    let mut whole = program.as_expression();
    let places = whole.descendants().len();
    whole.rewrite(&mut |expr| {
        let replace = expr.reached.get() && generator.random.usize(..places) < 3;
        if replace {
            let ty = generator.any_type(1);
            *expr = match generator.chance(15) {
                true => generator.poison(&ty),
                false => generator.leaf(&ty),
            };
        }
        !replace
    });
    Program {
        spoiled: true,
        ..program.with_expression(whole)
    }
}

impl Generator {
    fn new(mut random: Rng, machine: &Config, numeric_loops: bool) -> Self {
        let mut chance = |percent| random.u32(..100) < percent;
        let hides_prelude = chance(30);
        let leaning = Leaning {
            effects: chance(35),
            floats: chance(if numeric_loops { 70 } else { 20 }) && machine.has_floats(),
            arrays: chance(if numeric_loops { 40 } else { 12 }) && machine.arrays.words > 0,
            wide: chance(30),
            compares_data: chance(10),
            lazy_patterns: chance(35),
            may_fault: chance(10),
            numeric_loops,
            integers: random.u32(25..75),
        };
        let library = Library::shared();
        let functions = library.functions.iter().enumerate();
        let allowed =
            functions.filter(|(_, (function, weight))| *weight > 0 && leaning.allows(function));
        let allowed = allowed.map(|(index, _)| index).collect();
        let program = Program {
            constructors: library.constructors.clone(),
            library,
            hides_prelude,
            spoiled: false,
            definitions: Vec::new(),
            main: Expr::int(0),
            input: (0..random.usize(..60)).map(|_| random.u8(..)).collect(),
        };
        Self {
            random,
            leaning,
            allowed,
            program,
            families: Vec::new(),
            scope: Vec::new(),
            names: 0,
            budget: 0,
        }
    }

    fn finish(mut self, most_bytes: usize) -> Option<Program> {
        for _ in 0..self.random.usize(..3) {
            self.declare_family();
        }
        let (mut probes, mut room) = (Vec::new(), most_bytes / BYTES_FOR_SIZE);
        for _ in 0..6 {
            let size = self.weighted(&[(3, 8), (4, 16), (2, 32), (1, 60)]);
            if size <= room
                && let Some(probe) = self.add_group(size)
            {
                probes.push(probe);
                room -= size;
            }
        }
        let mut main = probes.into_iter().reduce(|a, b| self.mix(a, b))?;
        if self.chance(8) && !self.leaning.arrays {
            self.budget = 20;
            let ty = self.any_type(2);
            let shown = self.expression(&ty, 12);
            main = Expr::call(
                &Type::data("Pair", [ty, Type::Int]),
                "Pair",
                vec![shown, main],
            );
        }
        self.program.main = main;
        self.runs(FUEL).then_some(())?;

        let mut whole = self.program.as_expression();
        whole.reached.set(true);
        self.scope.clear();
        let percent = self.weighted(&[(2, 0), (2, 15), (1, 60)]);
        whole.rewrite(&mut |expr| {
            let replace = !expr.reached.get() && self.chance(percent);
            if replace {
                *expr = self.poison(&expr.ty);
            }
            expr.reached.get()
        });
        Some(self.program.with_expression(whole))
    }

    fn runs(&self, fuel: u64) -> bool {
        interpret(&self.program, fuel).is_some_and(|(behaviour, _)| {
            self.leaning.may_fault || matches!(behaviour.end, End::Value(_))
        })
    }

    /// Returns the group's probe.
    fn add_group(&mut self, size: usize) -> Option<Expr> {
        let (scope, definitions) = (self.scope.len(), self.program.definitions.len());
        self.budget = 3 * size;
        let group = self.group(size);
        self.program.definitions.extend(group);
        for _ in 0..3 {
            self.budget = 20;
            self.program.main = match self.random.usize(..3) {
                0 => self.probe(scope),
                1 => self.repeated_probe(scope),
                _ => {
                    let (first, second) = (self.probe(scope), self.probe(scope));
                    self.mix(first, second)
                }
            };
            if self.runs(PROBE_FUEL) {
                return Some(self.program.main.clone());
            }
        }
        self.scope.truncate(scope);
        self.program.definitions.truncate(definitions);
        None
    }

    /// Something of this type that had better not be evaluated.
    fn poison(&mut self, ty: &Type) -> Expr {
        let harmless = self.leaf(ty);
        match self
            .random
            .usize(..if self.leaning.effects { 8 } else { 5 })
        {
            0 => Expr::name(ty, "undefined"),
            1 => {
                let empty = self.program.simplest(&Type::list(ty.clone()));
                Expr::call(ty, "head", vec![empty])
            }
            2 => {
                let name = self.fresh("x");
                let itself = Expr::name(ty, &name);
                (itself.clone()).within(vec![Definition::value(name, itself)])
            }
            3 => {
                let never = Expr::name(&Type::boolean(), "False");
                let done = Expr::lambda(ty, Pattern::Wildcard, never);
                let step = Expr::name(&Type::function(std::slice::from_ref(ty), ty.clone()), "id");
                Expr::call(ty, "until", vec![done, step, harmless])
            }
            4 => {
                let operands = vec![self.leaf(&Type::Int), Expr::int(0)];
                let division = Expr::call(&Type::Int, "div", operands);
                match ty {
                    Type::Int => division,
                    _ => Expr::call(ty, "seq", vec![division, harmless]),
                }
            }
            _ => Expr::call(ty, "emit", vec![Expr::int('!' as i32), harmless]),
        }
    }

    fn literal(&mut self) -> i32 {
        match self.random.u32(..20) {
            0 => self.pick(&[i32::MAX, i32::MIN, i32::MIN + 1, -1, 31, 32, 65536]),
            1 | 2 => self.random.i32(..),
            3..=6 => self.random.i32(-300..300),
            _ => self.random.i32(-1..8),
        }
    }

    fn float_literal(&mut self) -> Expr {
        let value = match self.random.u32(..8) {
            0 => self.pick(&[0.0, 1e-42, 1.2e-38, 3e38, 16777216.0, 2147483648.0]),
            1 | 2 => self.random.f32() * 200.0 - 100.0,
            _ => self.random.i32(-6..20) as f32 / 4.0,
        };
        Expr::new(&Type::Float, Form::Float(value))
    }

    fn fresh(&mut self, stem: &str) -> Name {
        self.names += 1;
        format!("{stem}{}", self.names).into()
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn weighted<T: Clone>(&mut self, options: &[(usize, T)]) -> T {
        let mut left = (self.random).usize(..options.iter().map(|each| each.0).sum::<usize>());
        let chosen = options.iter().find(|(weight, _)| {
            let here = left < *weight;
            left = left.saturating_sub(*weight);
            here
        });
        chosen.expect("the draw is below the total").1.clone()
    }

    /// How many fields, parameters or bindings to make.
    fn width(&mut self) -> usize {
        match self.leaning.wide && self.chance(50) {
            true => self.random.usize(4..=14),
            false => self.random.usize(1..=3),
        }
    }

    /// What `inside` adds to the scope ends with it.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let result = inside(self);
        self.scope.truncate(outer);
        result
    }
}
