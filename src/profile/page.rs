//! The HTML report. It has no scripts and fetches nothing.

use anyhow::Result;
use maud::{DOCTYPE, PreEscaped, html};

use super::analysis::{Account, Analysis};
use super::recorder::Sample;
use super::timeline::{OCCUPATIONS, Timeline, spark_summary};
use crate::Outcome;
use crate::figures::chart::{self, Bars, Series};
use crate::figures::table::share;

const CHARTED_FUNCTIONS: usize = 15;
const LISTED_TEMPLATES: usize = 25;
const STYLE: &str = "
body { font: 15px/1.5 sans-serif; color: #222; max-width: 900px; margin: 2em auto; padding: 0 1em }
h1, p { overflow-wrap: anywhere }
h1 { font-size: 1.5em }
h2 { font-size: 1.2em; margin-top: 1.8em }
svg { max-width: 100%; height: auto }
section { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1em 0 }
th, td { padding: .15em .8em; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
.fault { color: #a00 }
";

/// One self-contained HTML page.
pub fn page(analysis: &Analysis<'_>, outcome: &Outcome) -> Result<String> {
    let title = format!("Profile of {}", analysis.recording.image.symbols.file);
    let timeline = |axis, value: fn(&Sample) -> u64| {
        let samples = analysis.recording.samples.iter();
        let points: Vec<_> = samples
            .map(|sample| (sample.cycle, value(sample)))
            .collect();
        chart::timeline(axis, &points).map(PreEscaped)
    };
    let paging = analysis.paging_table();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (title) }
                @if let Some(result) = &outcome.result { p { "Result: " code { (format!("{result:.300}")) } } }
                @if let Some(fault) = &outcome.fault { p.fault { "Fault: " (fault) } }
                p { (outcome.summary(analysis.machine.config())) "." }
                @if let Some(cores) = &analysis.recording.timeline {
                    h2 { "The cores" }
                    p { (spark_summary(analysis.machine)) "." }
                    (PreEscaped(core_chart(cores)?))
                    section { (cores.table(analysis.machine)) }
                    p { "The rest of this page adds up the cores' cycles, but for those spent scheduling or idle." }
                }
                h2 { "Where the cycles go" }
                (PreEscaped(function_chart(analysis)?))
                section { (analysis.reason_table()) }
                @if analysis.recording.timeline.is_none() {
                    h2 { "Memory over time" }
                    p { (analysis.memory_summary()) "." }
                    (timeline("Live nodes", |sample| sample.live_nodes)?)
                    (timeline("Stack frames", |sample| sample.stack_frames)?)
                    @for table in analysis.recording.census.tables(LISTED_TEMPLATES) { section { (table) } }
                }
                @if !paging.rows.is_empty() { section { (paging) } }
                h2 { "Lane use" }
                section { (analysis.lane_table()) }
                h2 { "Functions" }
                p { "Inlined work counts toward the function that it was written in. A stall is a cycle in which no template ran." }
                section { (analysis.function_table(usize::MAX)) }
                h2 { "Templates" }
                p { "The numbers are those of " code { "reduceron compile --listing" } "." }
                section { (analysis.template_table(LISTED_TEMPLATES)) }
            }
        }
    };
    Ok(page.into_string())
}

fn core_chart(timeline: &Timeline) -> Result<String> {
    let names = (0..).map(|number| format!("Core {number}"));
    let lanes: Vec<_> = names
        .zip(timeline.cores.iter().map(Vec::as_slice))
        .collect();
    chart::lanes(&lanes, timeline.period, OCCUPATIONS.map(|it| it.0))
}

fn function_chart(analysis: &Analysis<'_>) -> Result<String> {
    let functions = || analysis.functions.iter().take(CHARTED_FUNCTIONS);
    let series = |(reason, _): (&str, u64)| -> Series {
        let part = |function: &Account| {
            (function.by_reason.get(reason)).map(|&cycles| share(cycles, analysis.total.cycles))
        };
        (reason.into(), functions().map(part).collect())
    };
    let series: Vec<Series> = analysis.reasons().into_iter().map(series).collect();
    let names: Vec<String> = functions().map(|function| function.name.clone()).collect();
    chart::bars("Share of all cycles (%)", &names, &series, Bars::Stacked)
}
