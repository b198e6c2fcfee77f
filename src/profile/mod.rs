//! Where a program's cycles and heap go. A [`Recorder`] runs the machine, an [`Analysis`] sums what
//! it recorded into tables, and [`page`] shows those as HTML.

mod analysis;
mod census;
mod page;
mod recorder;
mod timeline;

pub use analysis::{Account, Analysis};
pub use census::Census;
pub use page::page;
pub use recorder::{Cost, Recorder, Sample};
pub use timeline::{Timeline, spark_summary};

fn count(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}
