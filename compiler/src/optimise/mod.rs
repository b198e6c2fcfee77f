//! The optimiser. `docs/optimiser.md` describes its passes and levels.

mod accumulate;
mod append;
mod arity;
mod call_graph;
mod constants;
mod continuations;
mod division;
mod edit;
mod evaluated;
mod flow;
mod hoist;
mod lift;
mod maps;
mod occurrences;
mod options;
mod parameters;
mod prune;
mod simplify;
mod sink;
mod specialise;
mod speculate;
mod strictness;
mod summary;
#[cfg(test)]
mod tests;
mod unpack;

pub(crate) use flow::{Application, Certainty, Survey};
pub use options::{ArityRaising, Inlining, Level, Options, Pass};

use crate::ir::{self, Atom, Program, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use simplify::{Phase, simplify};
use specialise::{SpecialiseTo, specialise};

const MOST_CLEAN_UP_ROUNDS: usize = 4;

/// At every level, the result has no lambdas and no unreachable functions.
pub fn optimise(program: Program, options: &Options) -> Program {
    optimise_watched(program, options, &mut |_, _| {})
}

/// The size of the reachable code, in the units of [`Options::size_budget`].
pub(crate) fn size(program: &Program) -> usize {
    call_graph::CallGraph::new(program).total_size()
}

/// As [`optimise`]. After each pass, `watch` is given its name and the program.
pub fn optimise_watched(
    program: Program,
    options: &Options,
    watch: &mut dyn FnMut(&str, &Program),
) -> Program {
    let mut pipeline = Pipeline {
        program,
        options,
        watch,
        is_late: false,
    };
    pipeline.run("lambda lifting", |program, _| {
        prune::remove_unreachable(program);
        lift::lift_lambdas(program);
        prune::remove_unreachable(program);
    });
    pipeline.run("releasing constants", |program, _| {
        constants::release_constants(program);
    });
    if options.level > Level::O0 {
        edit::renumber(&mut pipeline.program);
        pipeline.early_passes();
        pipeline.late_passes();
    }
    pipeline.run("localising constants", constants::localise_constants);
    pipeline.last_passes();
    number_namesakes(&mut pipeline.program);
    pipeline.program
}

struct Pipeline<'a> {
    program: Program,
    options: &'a Options,
    watch: &'a mut dyn FnMut(&str, &Program),
    /// Specialisation is over.
    is_late: bool,
}

impl Pipeline<'_> {
    /// The passes that reshape functions and their calls.
    fn early_passes(&mut self) {
        self.clean_up();
        if self.options.level == Level::O2 {
            self.run("specialising to closures", |program, options| {
                // This is worth the most, and the budget is a cautious estimate, so it may go over.
                let generous = Options {
                    size_budget: options.size_budget + options.size_budget / 2,
                    ..options.clone()
                };
                specialise(program, &generous, SpecialiseTo::Closures);
            });
            self.clean_up();
            self.pass(Pass::Maps, maps::carry_maps_down);
            self.run("specialising to data and thunks", |program, options| {
                specialise(program, options, SpecialiseTo::Thunks);
            });
        }
        self.bare_pass(Pass::Hoisting, hoist::hoist_invariant_calls);
        if self.options.runs(Pass::Unrolling) {
            self.clean_up();
            self.run(Pass::Unrolling.name(), |program, options| {
                specialise(program, options, SpecialiseTo::OwnThunks);
            });
        }
    }

    /// The passes that remove thunks, evaluations and nodes.
    fn late_passes(&mut self) {
        self.is_late = true;
        self.clean_up();
        self.pass(Pass::Strictness, strictness::evaluate_needed_bindings);
        self.pass(Pass::Speculation, speculate::speculate);
        self.pass(Pass::Evaluatedness, evaluated::remove_needless_cases);
        if self.program.has_sparks() {
            self.pass(Pass::Evaluatedness, evaluated::remove_needless_sparks);
        }
        if self.options.level == Level::O2 {
            // Some thunks have become constructors and closures by now.
            self.run("specialising again", |program, options| {
                specialise(program, options, SpecialiseTo::Thunks);
            });
            self.clean_up();
        }
        self.pass(Pass::Accumulators, accumulate::add_accumulators);
        self.pass(Pass::Unpacking, unpack::unpack_fields);
        self.pass(
            Pass::Continuations,
            continuations::specialise_to_continuations,
        );
        self.pass(Pass::Strictness, strictness::evaluate_needed_bindings);
        self.pass(Pass::Speculation, speculate::speculate);
        self.pass(Pass::Evaluatedness, evaluated::also_spell_out_defaults);
    }

    /// The passes that turn one primitive into a choice between the machine's operations. They come
    /// last, so that the others see plain arithmetic.
    fn last_passes(&mut self) {
        self.bare_pass(Pass::Division, division::share_divisions);
        if ir::has_whole_arithmetic(&self.program) {
            self.run("expanding arithmetic", expand_whole_arithmetic);
        }
        self.bare_pass(Pass::Division, division::shift_and_mask);
    }

    fn bare_pass(&mut self, pass: Pass, rewrite: fn(&mut Program, &Options)) {
        if self.options.runs(pass) {
            self.run(pass.name(), rewrite);
        }
    }

    /// Runs a pass unless it is switched off, and tidies up after it.
    fn pass(&mut self, pass: Pass, rewrite: fn(&mut Program, &Options)) {
        if self.options.runs(pass) {
            self.run(pass.name(), rewrite);
            self.clean_up();
        }
    }

    fn clean_up(&mut self) {
        let is_late = self.is_late;
        self.run("simplifying", |program, options| {
            clean_up(program, options, is_late)
        });
    }

    fn run(&mut self, name: &str, rewrite: impl FnOnce(&mut Program, &Options)) {
        rewrite(&mut self.program, self.options);
        debug_assert_eq!(ir::check(&self.program), Ok(()), "after {name}");
        (self.watch)(name, &self.program);
    }
}

/// The cheap passes, which clear up after the others.
fn clean_up(program: &mut Program, options: &Options, is_late: bool) {
    for round in 0..MOST_CLEAN_UP_ROUNDS {
        let raised = arity::raise_arities(program, options);
        if round > 0 {
            prune::remove_unreachable(program);
            parameters::remove_parameters(program);
        }
        let simplified = simplify(
            program,
            options,
            Phase {
                is_late,
                ..Phase::default()
            },
        );
        prune::remove_unreachable(program);
        if round > 0 && !raised && !simplified {
            break;
        }
    }
}

fn expand_whole_arithmetic(program: &mut Program, _: &Options) {
    flow::prepare(program);
    let flow = flow::Flow::new(program, &FxHashSet::default());
    let vars = (0..program.next_var).map(|var| Atom::Var(Var(var)));
    let integers: Vec<_> = vars.map(|var| flow.is_number(var, false)).collect();
    ir::expand_whole_arithmetic(program, &|var| integers[var.0 as usize]);
    prune::remove_unreachable(program);
}

/// Copies can share a name, which would make a listing ambiguous.
fn number_namesakes(program: &mut Program) {
    let mut counts = FxHashMap::<String, usize>::default();
    for function in &mut program.functions {
        let count = counts.entry(function.name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            function.name = format!("{}~{count}", function.name);
        }
    }
}
