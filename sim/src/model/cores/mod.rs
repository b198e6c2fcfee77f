//! Several cores over one far memory. The first is the [`Machine`] itself, and it owns the others.
//!
//! They all take the same clock. What one does to the hub in a clock, the others see in the next.

mod cache;
mod hub;
mod sharing;
mod step;

use reduceron_microcode::{Event, Task};

use super::{Activity, Devices, FarAccess, Machine};
pub use hub::Hub;
pub use sharing::Sharing;

/// What the first core has that the others lack.
#[derive(Debug)]
pub struct Crew {
    hub: Hub,
    others: Vec<Machine>,
    /// The clock in which far memory will answer the access that it has been given.
    answer_due: Option<u64>,
    /// The wait of the access that it was given in the last clock.
    new_wait: Option<u64>,
}

impl Crew {
    pub fn new(others: Vec<Machine>) -> Self {
        Self {
            hub: Hub::default(),
            others,
            answer_due: None,
            new_wait: None,
        }
    }

    /// What the core whose turn it is asks of the memory port.
    fn request(&self, first: &Machine) -> Option<FarAccess> {
        match self.hub.port.turn.checked_sub(1) {
            None => first.port_request(),
            Some(other) => self.others[other].port_request(),
        }
    }
}

/// What a core spent a clock on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occupation {
    Reducing,
    Collecting,
    /// Moving nodes, frames or templates to or from far memory.
    Paging,
    /// Passing work on, or looking for some.
    Scheduling,
    Idle,
}

impl Occupation {
    pub const ALL: [Self; 5] = [
        Self::Reducing,
        Self::Collecting,
        Self::Paging,
        Self::Scheduling,
        Self::Idle,
    ];
}

impl Machine {
    /// One clock of every core. It gives the first one's activity.
    pub(super) fn step_cores(&mut self, devices: &mut dyn Devices) -> Activity {
        let Some(mut crew) = self.crew.take() else {
            unreachable!("only the first of several cores comes here");
        };
        let (now, memory) = (self.counters.cycles, crew.request(self));
        crew.new_wait = None;
        let answer = memory.and_then(|access| {
            let due = *crew.answer_due.get_or_insert_with(|| {
                now + *crew.new_wait.insert(self.pager.memory.access(access, now))
            });
            (due == now).then(|| self.pager.memory.peek(access.line as usize))
        });
        if answer.is_some() {
            crew.answer_due = None;
        }
        crew.hub.answer = answer;

        let activity = self.clock(&mut crew.hub, devices);
        for core in &mut crew.others {
            core.clock(&mut crew.hub, devices);
        }
        crew.hub.end_clock();
        self.crew = Some(crew);
        activity
    }

    /// This core, and then any others. Those only show their own chips.
    pub fn cores(&self) -> impl Iterator<Item = &Self> {
        let others = self.crew.iter().flat_map(|crew| &crew.others);
        std::iter::once(self).chain(others)
    }

    /// What the next step asks of the memory port.
    pub fn far_access(&self) -> Option<FarAccess> {
        match &self.crew {
            Some(crew) => crew.request(self),
            None => self.pager.far_access(),
        }
    }

    /// With several cores: the clocks for which far memory holds up the access that it was given in
    /// the last step, if it was given one.
    pub fn new_far_wait(&self) -> Option<u64> {
        self.crew.as_ref()?.new_wait
    }

    /// For one of several cores: that of its last step. A clock of waiting for memory is no step.
    pub fn last_activity(&self) -> Option<Activity> {
        self.sharing.last_activity
    }

    /// For one of several cores: what the last clock went to, in broad terms and as a step's activity.
    pub fn occupation(&self) -> (Occupation, Activity) {
        let (activity, task) = self.sharing.last_clock;
        let occupation = match (task, activity) {
            _ if self.sharing.is_asleep => Occupation::Idle,
            (Some(Task::Scheduling), _) => Occupation::Scheduling,
            (Some(Task::Decision | Task::MajorCollection), _) | (None, Activity::Collection) => {
                Occupation::Collecting
            }
            (Some(_), _) | (None, Activity::Paging) => Occupation::Paging,
            (None, _) => Occupation::Reducing,
        };
        (occupation, activity)
    }

    /// How often it has happened on this one of several cores.
    pub fn events(&self, event: Event) -> u64 {
        self.sharing.events[event as usize]
    }

    /// A spark has just stopped on this core, whose operands and mode mean nothing for a few steps.
    pub fn is_dropping_spark(&self) -> bool {
        self.sharing.drops_spark
    }
}
