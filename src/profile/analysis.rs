//! A recording, summed by source function, by reason and by template.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use reduceron_formats::{Alu, Image, Template, TemplateId};
use reduceron_sim::model::{Activity, Machine, Task};

use super::count;
use super::recorder::{Recorder, Sample};
use crate::figures::table::{Table, percent};
use crate::inspect::names;

/// Work in a template that ends early only because the rest did not fit.
const SPLIT: &str = "split template";

/// What one function, one template or the whole program cost.
#[derive(Clone, Debug, Default)]
pub struct Account {
    pub name: String,
    pub by_reason: BTreeMap<&'static str, u64>,
    pub cycles: u64,
    /// Cycles in which no template ran.
    stalls: u64,
    allocations: u64,
}

impl Account {
    fn charge(&mut self, activity: Activity, split: bool, cycles: u64) {
        let works = activity == Activity::Work;
        let reason = if works && split {
            SPLIT
        } else {
            names::activity(activity)
        };
        *self.by_reason.entry(reason).or_default() += cycles;
        self.cycles += cycles;
        self.stalls += if works { 0 } else { cycles };
    }
}

pub struct Analysis<'a> {
    pub recording: Recorder<'a>,
    pub machine: &'a Machine,
    pub total: Account,
    /// The costliest first, as are the templates.
    pub functions: Vec<Account>,
    templates: Vec<Account>,
}

impl<'a> Analysis<'a> {
    pub fn new(mut recording: Recorder<'a>, machine: &'a Machine) -> Self {
        recording.sample(machine);
        let image = recording.image;
        let (mut total, mut collector) = (Account::default(), Account::default());
        let (mut functions, mut templates) = (BTreeMap::new(), BTreeMap::new());
        for (template, cost) in (0..).map(TemplateId).zip(&recording.costs) {
            let symbol = image.symbols.templates.get(template.index());
            let split = symbol.is_some_and(|symbol| symbol.split);
            let function: &mut Account =
                (functions.entry(names::function(image, template))).or_default();
            let own: &mut Account = templates.entry(template_name(image, template)).or_default();
            for (activity, cycles) in Activity::ALL.into_iter().zip(cost.cycles) {
                total.charge(activity, split, cycles);
                if activity == Activity::Collection {
                    collector.charge(activity, split, cycles);
                } else {
                    function.charge(activity, split, cycles);
                    own.charge(activity, split, cycles);
                }
            }
            for account in [&mut total, function, own] {
                account.allocations += cost.allocations;
            }
        }
        functions.insert("(collector)".into(), collector);
        Self {
            recording,
            machine,
            total,
            functions: ranked(functions),
            templates: ranked(templates),
        }
    }

    /// Those on which cycles were spent, the costliest first.
    pub fn reasons(&self) -> Vec<(&'static str, u64)> {
        let mut reasons: Vec<_> = self.total.by_reason.clone().into_iter().collect();
        reasons.retain(|reason| reason.1 > 0);
        reasons.sort_by_key(|reason| Reverse(reason.1));
        reasons
    }

    pub fn reason_table(&self) -> Table {
        let mut table = Table::new(["Reason", "Cycles", "Share"]);
        for (reason, cycles) in self.reasons() {
            let share = percent(cycles, self.total.cycles);
            table.rows.push(vec![reason.into(), count(cycles), share]);
        }
        table
    }

    pub fn function_table(&self, top: usize) -> Table {
        self.account_table("Function", &self.functions, top)
    }

    pub fn template_table(&self, top: usize) -> Table {
        self.account_table("Template", &self.templates, top)
    }

    fn account_table(&self, heading: &str, accounts: &[Account], top: usize) -> Table {
        let mut table = Table::new([heading, "Cycles", "Share", "Stalls", "Allocations"]);
        let (shown, others) = accounts.split_at(top.min(accounts.len()));
        let sum = |part: fn(&Account) -> u64| others.iter().map(part).sum();
        let rest = (!others.is_empty()).then(|| Account {
            name: format!("({} more)", others.len()),
            cycles: sum(|account| account.cycles),
            stalls: sum(|account| account.stalls),
            allocations: sum(|account| account.allocations),
            ..Account::default()
        });
        for account in shown.iter().chain(&rest) {
            table.rows.push(vec![
                account.name.clone(),
                count(account.cycles),
                percent(account.cycles, self.total.cycles),
                count(account.stalls),
                count(account.allocations),
            ]);
        }
        table
    }

    /// How many lanes and ALUs the templates that ran kept busy.
    pub fn lane_table(&self) -> Table {
        let image = self.recording.image;
        let work = || {
            let costs = self.recording.costs.iter();
            (image.templates.iter()).zip(costs.map(|cost| cost.cycles[Activity::Work as usize]))
        };
        let cell = |busy: usize, fitted: usize, used: fn(&Template) -> usize| {
            let cycles = work()
                .filter(|work| used(work.0) == busy)
                .map(|work| work.1);
            let share = percent(cycles.sum(), work().map(|work| work.1).sum());
            if busy <= fitted { share } else { String::new() }
        };
        let (lanes, alus) = (image.geometry.lanes, image.geometry.alus);
        let mut table = Table::new(["Busy in a working cycle", "Allocation lanes", "ALUs"]);
        for busy in 0..=lanes.max(alus) {
            table.rows.push(vec![
                busy.to_string(),
                cell(busy, lanes, |it| it.lanes.iter().flatten().count()),
                cell(busy, alus, |it| {
                    it.alus.iter().filter(|&&alu| alu != Alu::default()).count()
                }),
            ]);
        }
        table
    }

    /// What the pager spent its cycles on. It has no rows for a program that stayed on the chip.
    pub fn paging_table(&self) -> Table {
        let mut table = Table::new(["Far memory", "Cycles", "Share"]);
        for (name, task) in [
            ("fetching nodes", Task::Fetch),
            ("fetching templates", Task::TemplateMiss),
            ("refilling the stacks", Task::Refill),
            ("evicting and spilling", Task::Eviction),
            ("major collection", Task::MajorCollection),
        ] {
            let cycles = self
                .machine
                .cores()
                .map(|core| core.paging_cycles(task))
                .sum();
            let row = vec![
                name.into(),
                count(cycles),
                percent(cycles, self.total.cycles),
            ];
            table.rows.extend((cycles > 0).then_some(row));
        }
        table
    }

    pub fn memory_summary(&self) -> String {
        let (memories, recording) = (self.machine.config().memories, &self.recording);
        let most =
            |value: fn(&Sample) -> u64| recording.samples.iter().map(value).max().unwrap_or(0);
        let spilled = match most(|sample| sample.spilled_lines) {
            0 => String::new(),
            lines => format!(", and {} lines spilled", count(lines)),
        };
        format!(
            "{} nodes allocated, {} collections, longest pause {} cycles; live heap at most {} nodes \
             when sampled, with {} cells on the chip; stack at most {} of {} frames{spilled}",
            count(self.total.allocations),
            count(self.machine.collections().0),
            count(recording.longest_pause),
            count(most(|sample| sample.live_nodes)),
            count(memories.heap_nodes as u64),
            count(recording.deepest_stack as u64),
            count(memories.stack_frames as u64),
        )
    }
}

/// As the listing has it, and the place in the source that its work comes from.
fn template_name(image: &Image, template: TemplateId) -> String {
    let symbol = image.symbols.templates.get(template.index());
    let compiled = symbol.map_or("", |symbol| &symbol.name);
    format!("t{template} {compiled} ({})", names::place(image, template))
}

fn ranked(accounts: BTreeMap<String, Account>) -> Vec<Account> {
    let named = (accounts.into_iter()).map(|(name, account)| Account { name, ..account });
    let mut accounts: Vec<Account> = named.filter(|account| account.cycles > 0).collect();
    accounts.sort_by_key(|account| Reverse(account.cycles));
    accounts
}
