//! Runs the long checks. The tests run a quick share of each.

use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};
use reduceron_formats::Config;
use reduceron_verify::campaign::{Finding, Levels, against_cores, against_model, on_deep_stack};
use reduceron_verify::generate::generate;
use reduceron_verify::mutate::{self, Verdict};
use reduceron_verify::proofs::PROOFS;
use reduceron_verify::rtl::{MACHINES, against_verilator, machine};
use reduceron_verify::trial::Tally;

#[derive(Parser)]
#[command(about = "Checks the Reduceron with random programs, proofs and mutants")]
enum Command {
    /// Compares the compiler and the model with the reference interpreter.
    Model {
        #[command(flatten)]
        seeds: Seeds,
        /// The optimiser levels for each program.
        #[arg(long, default_value = "all")]
        levels: Levels,
        /// One machine in N has far memory.
        #[arg(long, value_name = "N", default_value_t = 2)]
        far_every: u64,
    },
    /// The same for programs with `par` scattered through them, on 2 to 24 cores.
    Cores {
        #[command(flatten)]
        seeds: Seeds,
    },
    /// Compares the Verilog with the model, and both with the reference.
    Verilator {
        #[command(flatten)]
        seeds: Seeds,
        /// The machines that share the programs.
        #[arg(long, value_delimiter = ',', default_values = MACHINES)]
        machines: Vec<String>,
    },
    /// Runs the formal proofs, and then again with each unit broken.
    Prove {
        /// Run only this proof.
        #[arg(value_parser = PROOFS.map(|proof| proof.name))]
        only: Option<String>,
        /// Leave the solver's files in this directory.
        #[arg(long)]
        keep: Option<PathBuf>,
    },
    /// Runs the Verilator test against mutants of the core's Verilog.
    MutateRtl {
        count: usize,
        #[command(flatten)]
        sample: Sample,
    },
    /// Runs the tests against mutants of the optimiser and of the model's collector.
    MutateRust {
        optimiser: usize,
        collector: usize,
        #[command(flatten)]
        sample: Sample,
    },
    /// Prints one seed's program for the default machine.
    Show { seed: u64 },
}

#[derive(Args)]
struct Seeds {
    /// How many programs to try.
    count: u32,
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    from: u32,
    /// Stop after this many disagreements.
    #[arg(long, default_value_t = 1)]
    findings: usize,
    /// Print each failing program whole.
    #[arg(long)]
    no_shrink: bool,
}

#[derive(Args)]
struct Sample {
    /// Chooses the sample.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Judge only the mutants with these numbers.
    #[arg(long, value_delimiter = ',')]
    only: Vec<usize>,
}

impl Seeds {
    /// One of `shares` equal parts.
    fn share(&self, index: usize, shares: usize) -> Range<u64> {
        let at =
            |index| u64::from(self.from) + u64::from(self.count) * index as u64 / shares as u64;
        at(index)..at(index + 1)
    }
}

impl Sample {
    /// Survivors need reading, so they do not fail the command.
    fn judge(
        &self,
        run: impl FnOnce(&dyn Fn(usize) -> bool, &mut dyn FnMut(Verdict)) -> Result<()>,
    ) -> Result<bool> {
        let (mut caught, mut judged) = (0, 0);
        let wanted = |number| self.only.is_empty() || self.only.contains(&number);
        run(&wanted, &mut |verdict| {
            println!("{verdict}");
            caught += usize::from(verdict.caught_by.is_some());
            judged += 1;
        })?;
        println!("caught {caught} of {judged}");
        Ok(true)
    }
}

fn report((tally, findings): (Tally, Vec<Finding>)) -> bool {
    println!("{tally}{:>12}  disagreements", findings.len());
    findings.is_empty()
}

fn prove(only: Option<&str>, keep: Option<PathBuf>) -> Result<bool> {
    let scratch = tempfile::tempdir()?;
    let directory = keep.unwrap_or_else(|| scratch.path().into());
    std::fs::create_dir_all(&directory)?;
    for proof in PROOFS
        .iter()
        .filter(|proof| only.is_none_or(|name| name == proof.name))
    {
        for fault in [None].into_iter().chain(proof.faults.iter().map(Some)) {
            let holds = proof.holds(fault, &directory)?;
            let broken = fault.map_or(String::new(), |fault| format!(" when it {}", fault.name));
            println!(
                "{}: {}{broken}",
                proof.name,
                if holds { "proved" } else { "refuted" }
            );
            if holds == fault.is_some() {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn main() -> Result<ExitCode> {
    let passed = match Command::parse() {
        Command::Model {
            seeds,
            levels,
            far_every,
        } => report(against_model(
            seeds.share(0, 1),
            levels,
            far_every,
            seeds.findings,
            !seeds.no_shrink,
        )),
        Command::Cores { seeds } => report(against_cores(
            seeds.share(0, 1),
            seeds.findings,
            !seeds.no_shrink,
        )),
        Command::Verilator { seeds, machines } => {
            let mut passed = true;
            for (index, name) in machines.iter().enumerate() {
                println!("{name}");
                let (config, share) = (machine(name)?, seeds.share(index, machines.len()));
                passed &= report(against_verilator(
                    &config,
                    share,
                    seeds.findings,
                    !seeds.no_shrink,
                )?);
            }
            passed
        }
        Command::Prove { only, keep } => prove(only.as_deref(), keep)?,
        Command::MutateRtl { count, sample } => sample.judge(|wanted, report| {
            mutate::verilog::judge_mutants(count, sample.seed, wanted, report)
        })?,
        Command::MutateRust {
            optimiser,
            collector,
            sample,
        } => {
            let subjects = [
                (&mutate::rust::OPTIMISER, optimiser),
                (&mutate::rust::COLLECTOR, collector),
            ];
            sample.judge(|wanted, report| {
                mutate::rust::judge_mutants(&subjects, sample.seed, wanted, report)
            })?
        }
        Command::Show { seed } => {
            on_deep_stack(|| print!("{}", generate(seed, &Config::default())));
            true
        }
    };
    Ok(ExitCode::from(u8::from(!passed)))
}
