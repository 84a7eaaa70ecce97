//! Draws `docs/speedups.svg` from copies of `target/ratios.csv`, one for each whole `HEAVY`
//! benchmark run. A bar is the median over the runs.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// The contests to draw, and their labels.
const BARS: [(&str, &str); 10] = [
    ("Knights, 1,000 boards, bound 15", "Knights, depth first"),
    ("8-puzzle, 1,000 boards, depth first", "8-puzzle, depth first"),
    ("15-puzzle, Manhattan, a million nodes", "15-puzzle, nodes a second"),
    ("Rush Hour, three levels", "Rush Hour, breadth first"),
    ("8-puzzle, 1,000 boards, from the table", "8-puzzle, solved from the table"),
    ("8-puzzle table", "8-puzzle table"),
    ("2x5 table", "2x5 table"),
    ("Knights table", "Knights table"),
    ("Ten pancakes", "Ten pancakes, counted"),
    ("Pocket cube", "Pocket cube, counted"),
];

/// Draws docs/speedups.svg from the ratios that the `targets` benchmark writes.
#[derive(Parser)]
struct Args {
    /// A file for each run
    #[arg(default_value = "target/ratios.csv")]
    files: Vec<PathBuf>,
}

/// A contest's peer, and its median ratio.
fn median<'a>(csv: &'a str, contest: &str) -> Result<(&'a str, f64)> {
    let mut runs = Vec::new();
    for row in csv.lines().map(|line| Vec::from_iter(line.split(';'))) {
        if let [name, peer, _, _, ratio] = row[..]
            && name == contest
        {
            runs.push((peer, ratio.parse::<f64>()?));
        }
    }
    runs.sort_by(|a, b| a.1.total_cmp(&b.1));
    runs.get(runs.len() / 2).copied().with_context(|| format!("no figure for {contest}"))
}

fn main() -> Result<()> {
    let mut csv = String::new();
    for path in Args::parse().files {
        csv += &fs::read_to_string(&path).with_context(|| path.display().to_string())?;
    }
    let mut bars = Vec::new();
    for (contest, label) in BARS {
        let (peer, ratio) = median(&csv, contest)?;
        bars.push((format!("{label} ({peer})"), ratio));
    }

    let page = SVGBackend::new("docs/speedups.svg", (760, 360)).into_drawing_area();
    page.fill(&WHITE)?;
    let title = "Times faster than pathfinding 4.17, on two cores (logarithmic)";
    let plot = page.titled(title, ("sans-serif", 20))?;
    let longest = bars.iter().map(|bar| bar.1).fold(1.0, f64::max);
    let mut chart = ChartBuilder::on(&plot)
        .margin(12)
        .margin_left(290)
        .build_cartesian_2d((1.0..1.8 * longest).log_scale(), bars.len() as f64..0.0)?;
    let text = |side| TextStyle::from(("sans-serif", 17)).pos(Pos::new(side, VPos::Center));
    for ((label, ratio), top) in bars.into_iter().zip((0..).map(f64::from)) {
        chart.draw_series([Rectangle::new(
            [(1.0, top + 0.15), (ratio, top + 0.85)],
            RGBColor(46, 110, 170).filled(),
        )])?;
        let [(left, middle), (right, _)] =
            [1.0, ratio].map(|x| chart.backend_coord(&(x, top + 0.5)));
        let figure = format!("{ratio:.*}x", usize::from(ratio < 10.0));
        page.draw_text(&label, &text(HPos::Right), (left - 8, middle))?;
        page.draw_text(&figure, &text(HPos::Left), (right + 6, middle))?;
    }
    Ok(page.present()?)
}
