//! What the optimiser is asked to do.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Only what the code generator needs.
    O0,
    /// The passes that keep a program about the same size.
    O1,
    /// Also the passes that copy functions.
    #[default]
    O2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    Off,
    /// Memo 10's rule: every saturated call of a function that is not directly recursive.
    Memo,
    /// Weighs the size of the function against what is known at the call.
    #[default]
    Default,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ArityRaising {
    Off,
    /// Can repeat work, and so the effects in that work. For experiments only.
    Unrestricted,
    /// Only where no work can be repeated.
    #[default]
    Default,
}

/// A pass that can be switched off, to measure its worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    CaseOfCase,
    Sinking,
    Strictness,
    Speculation,
    Evaluatedness,
    FunctionSpecialisation,
    ConstructorSpecialisation,
    Fusion,
    Appends,
    Maps,
    Unrolling,
    Hoisting,
    Accumulators,
    Unpacking,
    Continuations,
    Division,
    /// The code generator runs this one.
    Pipelining,
}

impl Pass {
    pub const ALL: [Self; 17] = [
        Self::CaseOfCase,
        Self::Sinking,
        Self::Strictness,
        Self::Speculation,
        Self::Evaluatedness,
        Self::FunctionSpecialisation,
        Self::ConstructorSpecialisation,
        Self::Fusion,
        Self::Appends,
        Self::Maps,
        Self::Unrolling,
        Self::Hoisting,
        Self::Accumulators,
        Self::Unpacking,
        Self::Continuations,
        Self::Division,
        Self::Pipelining,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::CaseOfCase => "case-of-case",
            Self::Sinking => "sinking",
            Self::Strictness => "strictness",
            Self::Speculation => "speculation",
            Self::Evaluatedness => "evaluatedness",
            Self::FunctionSpecialisation => "function-specialisation",
            Self::ConstructorSpecialisation => "constructor-specialisation",
            Self::Fusion => "fusion",
            Self::Appends => "appends",
            Self::Maps => "maps",
            Self::Unrolling => "unrolling",
            Self::Hoisting => "hoisting",
            Self::Accumulators => "accumulators",
            Self::Unpacking => "unpacking",
            Self::Continuations => "continuations",
            Self::Division => "division",
            Self::Pipelining => "pipelining",
        }
    }

    fn lowest_level(self) -> Level {
        match self {
            Self::FunctionSpecialisation
            | Self::ConstructorSpecialisation
            | Self::Fusion
            | Self::Appends
            | Self::Maps
            | Self::Unrolling
            | Self::Hoisting
            | Self::Accumulators
            | Self::Unpacking
            | Self::Continuations
            | Self::Pipelining => Level::O2,
            _ => Level::O1,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub level: Level,
    pub inlining: Inlining,
    pub arity_raising: ArityRaising,
    pub disabled: Vec<Pass>,
    /// Passes stop copying code when the program reaches about this many templates. On a machine
    /// with a template cache, a large program is given more.
    pub size_budget: usize,
    /// The fields in one heap node. A thunk with more free variables is slower.
    pub node_fields: usize,
    /// The variables that can be kept across an evaluation without spilling.
    pub registers: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            level: Level::default(),
            inlining: Inlining::default(),
            arity_raising: ArityRaising::default(),
            disabled: Vec::new(),
            size_budget: 2048,
            node_fields: 3,
            registers: 6,
        }
    }
}

impl Options {
    pub fn runs(&self, pass: Pass) -> bool {
        // Specialising a function to its continuation is a way of inlining it.
        let is_refused = pass == Pass::Continuations && self.inlining == Inlining::Off;
        !is_refused && self.level >= pass.lowest_level() && !self.disabled.contains(&pass)
    }

    /// How much a program of this size may still grow.
    pub(super) fn room(&self, size: usize) -> usize {
        self.size_budget.saturating_sub(size)
    }

    /// As [`Self::room`], less a share that is kept for the late passes.
    pub(super) fn early_room(&self, size: usize) -> usize {
        self.room(size + self.size_budget / 7)
    }
}
