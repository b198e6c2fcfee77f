//! Puts each cluster on the nearest site to its place that the rules allow.

use std::cmp::Reverse;

use anyhow::{Result, ensure};

use crate::clusters::Cluster;
use crate::die::{Die, Vector, nearest_tile};
use crate::grid::Grid;

pub fn legalise<'a>(die: &Die, clusters: &'a [Cluster], places: &[Vector]) -> Result<Grid<'a>> {
    let span = -(die.columns as isize)..die.columns as isize;
    let mut offsets: Vec<_> =
        (span.clone().flat_map(|x| span.clone().map(move |y| (x, y)))).collect();
    offsets.sort_by_key(|(x, y)| x * x + y * y);

    let mut grid = Grid::new(die, clusters);
    let mut order = grid.movable();
    // The hardest to fit go first.
    order.sort_by_key(|&cluster| {
        let controls = &clusters[cluster].controls;
        Reverse((controls.len(), controls[0].of_tile))
    });
    for cluster in order {
        let nearest = nearest_tile(places[cluster]);
        let tiles = (offsets.iter()).filter_map(|&offset| die.beside(nearest, offset));
        let stride = clusters[cluster].stride();
        let mut sites =
            tiles.flat_map(|(x, y)| (die.site(x, y)..die.site(x + 1, y)).step_by(stride));
        ensure!(
            sites.any(|site| grid.put(cluster, site)),
            "the design does not fit the part"
        );
    }
    Ok(grid)
}
