//! What each of several cores did over time, and what became of the sparks.

use reduceron_sim::model::{Event, Machine, Occupation};

use super::count;
use crate::figures::table::{Table, percent};

/// When there are this many periods, each two become one.
const MOST_PERIODS: usize = 256;
const TEXT_COLUMNS: usize = 64;

/// The clocks that went to each of [`Occupation::ALL`].
pub type Clocks = [u64; Occupation::ALL.len()];

/// The name of each of [`Occupation::ALL`], and its mark in a line of text.
pub const OCCUPATIONS: [(&str, char); Occupation::ALL.len()] = [
    ("reducing", '#'),
    ("collecting", 'c'),
    ("paging", 'p'),
    ("scheduling", 's'),
    ("idle", '.'),
];

#[derive(Clone, Debug)]
pub struct Timeline {
    /// For each core, its periods. The last may be cut short.
    pub cores: Vec<Vec<Clocks>>,
    /// In clocks.
    pub period: u64,
    /// What is left of the last period.
    left: u64,
}

fn sum(periods: &[Clocks]) -> Clocks {
    std::array::from_fn(|index| periods.iter().map(|period| period[index]).sum())
}

impl Timeline {
    pub fn new(cores: usize) -> Self {
        Self {
            cores: vec![Vec::new(); cores],
            period: 1,
            left: 0,
        }
    }

    /// Adds the clock that the machine has just taken.
    pub fn record(&mut self, machine: &Machine) {
        if self.left == 0 {
            self.start_period();
        }
        self.left -= 1;
        for (periods, core) in self.cores.iter_mut().zip(machine.cores()) {
            if let Some(period) = periods.last_mut() {
                period[core.occupation().0 as usize] += 1;
            }
        }
    }

    fn start_period(&mut self) {
        if self.cores[0].len() == MOST_PERIODS {
            self.period *= 2;
            for periods in &mut self.cores {
                *periods = periods.chunks(2).map(sum).collect();
            }
        }
        self.left = self.period;
        (self.cores.iter_mut()).for_each(|periods| periods.push(Clocks::default()));
    }

    /// A line for each core, whose marks say what took most of each stretch of time.
    pub fn text(&self) -> String {
        let periods = self.cores[0].len().div_ceil(TEXT_COLUMNS).max(1);
        let mark = |stretch: &[Clocks]| {
            let marks = sum(stretch).into_iter().zip(OCCUPATIONS);
            marks
                .max_by_key(|it| it.0)
                .map_or(' ', |(_, (_, mark))| mark)
        };
        let line = |(number, core): (usize, &Vec<Clocks>)| {
            format!(
                "core {number:<2} {}\n",
                String::from_iter(core.chunks(periods).map(mark))
            )
        };
        let lines: String = self.cores.iter().enumerate().map(line).collect();
        let key = OCCUPATIONS.map(|(name, mark)| format!("{mark} {name}"));
        let cycles = count(self.period * periods as u64);
        format!("{lines}{}; each mark is {cycles} cycles\n", key.join(", "))
    }

    pub fn table(&self, machine: &Machine) -> Table {
        let events = [
            ("Sparks made", Event::SparkMade),
            ("Sparks run", Event::SparkRun),
            ("Waits", Event::ThreadSuspended),
            ("Evictions", Event::Eviction),
        ];
        let shares = [
            "Core",
            "Reducing",
            "Collecting",
            "Paging",
            "Scheduling",
            "Idle",
        ];
        let mut table = Table::new(shares.into_iter().chain(events.map(|it| it.0)));
        for (number, (periods, core)) in self.cores.iter().zip(machine.cores()).enumerate() {
            let shares = sum(periods).map(|clocks| percent(clocks, machine.counters().cycles));
            let counts = events.map(|(_, event)| count(core.events(event)));
            let cells = [number.to_string()].into_iter().chain(shares).chain(counts);
            table.rows.push(cells.collect());
        }
        table
    }
}

pub fn spark_summary(machine: &Machine) -> String {
    let total = |event| machine.cores().map(|core| core.events(event)).sum::<u64>();
    let [made, offered, run, faulted] = [
        Event::SparkMade,
        Event::SparkOffered,
        Event::SparkRun,
        Event::SparkFaulted,
    ]
    .map(total);
    format!(
        "{} sparks made, {} run ({} to a fault), {} wasted ({} before they were offered, {} in the queue)",
        count(made),
        count(run),
        count(faulted),
        count(made - run),
        count(made - offered),
        count(offered - run),
    )
}
