//! Charts as SVG text.

use anyhow::Result;
use indicatif::HumanCount;
use plotters::coord::Shift;
use plotters::prelude::*;

const WIDTH: u32 = 900;
const LEGEND_WIDTH: u32 = 200;
const FONT: (&str, u32) = ("sans-serif", 16);
/// The height of one category, in the bar chart's own units.
const BAND: i32 = 1000;
/// Paul Tol's "muted" scheme, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 10] = [
    RGBColor(0x33, 0x22, 0x88),
    RGBColor(0x88, 0xcc, 0xee),
    RGBColor(0x44, 0xaa, 0x99),
    RGBColor(0xdd, 0xcc, 0x77),
    RGBColor(0xcc, 0x66, 0x77),
    RGBColor(0x11, 0x77, 0x33),
    RGBColor(0x99, 0x99, 0x33),
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0xaa, 0x44, 0x99),
    RGBColor(0xbb, 0xbb, 0xbb),
];

/// A name, and a value for each category. A missing value has no bar.
pub type Series = (String, Vec<Option<f64>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bars {
    Stacked,
    Grouped,
}

/// Horizontal bars, with the first category at the top.
pub fn bars(axis: &str, categories: &[String], series: &[Series], style: Bars) -> Result<String> {
    let lanes = if style == Bars::Stacked {
        1
    } else {
        series.len().max(1)
    };
    let top = categories.len() as i32 * BAND;
    let (mut ends, mut bars) = (vec![0.0; categories.len()], Vec::new());
    let (mut low, mut high) = (0.0f64, 1.0f64);
    for (index, (_, values)) in series.iter().enumerate() {
        for (category, value) in values.iter().enumerate() {
            let Some(value) = value.filter(|&value| value != 0.0) else {
                continue;
            };
            let start = if style == Bars::Stacked {
                ends[category]
            } else {
                0.0
            };
            let end = start + value;
            (ends[category], low, high) = (end, low.min(end), high.max(end));
            let thickness = BAND * 8 / 10 / lanes as i32;
            let y = top - category as i32 * BAND - BAND / 10 - (index % lanes) as i32 * thickness;
            bars.push(Rectangle::new(
                [(start, y), (end, y - thickness)],
                colour(index).filled(),
            ));
        }
    }
    let height = (categories.len() * (14 + 10 * lanes)).max(series.len() * 22) as u32 + 70;
    draw(height, |area| {
        let (plot, legend) = area.split_horizontally(WIDTH - LEGEND_WIDTH);
        let middles = (0..categories.len() as i32).map(|index| index * BAND + BAND / 2);
        let rows = (0..top.max(BAND)).with_key_points(middles.collect());
        let mut chart = (ChartBuilder::on(&plot).margin(10))
            .x_label_area_size(45)
            .y_label_area_size(190)
            .build_cartesian_2d(low * 1.05..high * 1.05, rows)?;
        let name = |y: &i32| categories.get(((top - y) / BAND) as usize);
        (chart
            .configure_mesh()
            .disable_y_mesh()
            .light_line_style(TRANSPARENT)
            .max_light_lines(1))
        .y_labels(categories.len())
        .y_label_formatter(&|y| {
            name(y)
                .map(|name| format!("{name:.24}"))
                .unwrap_or_default()
        })
        .label_style(FONT)
        .x_desc(axis)
        .draw()?;
        chart.draw_series(bars)?;
        draw_legend(&legend, series.iter().map(|it| it.0.as_str()))
    })
}

/// A band for each lane, against the cycle. Each `period` of it is split by height among the `parts`,
/// of which the last is left blank.
pub fn lanes<const N: usize>(
    lanes: &[(String, &[[u64; N]])],
    period: u64,
    parts: [&str; N],
) -> Result<String> {
    let top = lanes.len() as i32 * BAND;
    let (mut boxes, mut end) = (Vec::new(), 1);
    for (lane, (_, periods)) in (1..).zip(lanes) {
        let mut start = 0;
        for cycles in *periods {
            let (length, mut below) = (cycles.iter().sum::<u64>().min(period), 0);
            let y = |cycles: u64| {
                top - lane * BAND + (cycles * BAND as u64 * 8 / 10 / length.max(1)) as i32
            };
            for (index, &cycles) in cycles[..N - 1].iter().enumerate().filter(|it| *it.1 > 0) {
                let corners = [(start, y(below + cycles)), (start + length, y(below))];
                boxes.push(Rectangle::new(corners, colour(index).filled()));
                below += cycles;
            }
            start += length;
        }
        end = end.max(start);
    }
    draw((lanes.len() * 36).max(N * 22) as u32 + 70, |area| {
        let (plot, legend) = area.split_horizontally(WIDTH - LEGEND_WIDTH * 2 / 3);
        let middles = (0..lanes.len() as i32).map(|index| index * BAND + BAND / 2);
        let mut chart = (ChartBuilder::on(&plot).margin(10).margin_right(40))
            .x_label_area_size(45)
            .y_label_area_size(75)
            .build_cartesian_2d(0..end, (0..top).with_key_points(middles.collect()))?;
        let name = |y: &i32| {
            lanes
                .get(((top - y) / BAND) as usize)
                .map(|it| it.0.clone())
        };
        (chart.configure_mesh().disable_mesh())
            .x_labels(6)
            .y_labels(lanes.len())
            .x_label_formatter(&|cycle| HumanCount(*cycle).to_string())
            .y_label_formatter(&|y| name(y).unwrap_or_default())
            .label_style(FONT)
            .x_desc("Cycle")
            .draw()?;
        chart.draw_series(boxes)?;
        draw_legend(&legend, parts[..N - 1].iter().copied())
    })
}

fn draw_legend<'a>(
    area: &DrawingArea<SVGBackend<'_>, Shift>,
    names: impl Iterator<Item = &'a str>,
) -> Result<()> {
    for (index, name) in names.enumerate() {
        let y = 12 + 22 * index as i32;
        area.draw(&Rectangle::new(
            [(0, y), (14, y + 14)],
            colour(index).filled(),
        ))?;
        area.draw(&Text::new(name, (20, y + 1), FONT))?;
    }
    Ok(())
}

/// A count against the cycle.
pub fn timeline(axis: &str, points: &[(u64, u64)]) -> Result<String> {
    let end = points.iter().map(|point| point.0).max().unwrap_or(0);
    let peak = points.iter().map(|point| point.1).max().unwrap_or(0);
    draw(260, |area| {
        let mut chart = (ChartBuilder::on(area).margin(10).margin_right(50))
            .x_label_area_size(45)
            .y_label_area_size(75)
            .build_cartesian_2d(0..end.max(1), 0..peak + peak / 10 + 1)?;
        let count = |count: &u64| HumanCount(*count).to_string();
        (chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .max_light_lines(1))
        .x_labels(7)
        .y_labels(6)
        .x_label_formatter(&count)
        .y_label_formatter(&count)
        .label_style(FONT)
        .x_desc("Cycle")
        .y_desc(axis)
        .draw()?;
        chart.draw_series(LineSeries::new(points.iter().copied(), colour(0)))?;
        Ok(())
    })
}

fn colour(index: usize) -> RGBColor {
    COLOURS[index % COLOURS.len()]
}

fn draw(
    height: u32,
    paint: impl FnOnce(&DrawingArea<SVGBackend<'_>, Shift>) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        area.fill(&WHITE)?;
        paint(&area)?;
        area.present()?;
    }
    Ok(svg)
}
