//! Which cluster is in which slot, and the rules of a tile.

use std::ops::Range;

use crate::clusters::{Cluster, Controls};
use crate::die::{Die, Resource, SLOTS, Site};

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub cluster: usize,
    pub from: Site,
    pub to: Site,
}

impl Move {
    pub fn reversed(self) -> Self {
        let (from, to) = (self.to, self.from);
        Self { from, to, ..self }
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The cluster's number plus one, or zero if the slot is free.
    owner: u32,
    controls: Controls,
}

pub struct Grid<'a> {
    pub clusters: &'a [Cluster],
    pub sites: Vec<Site>,
    resources: Vec<Resource>,
    slots: Vec<Slot>,
}

impl<'a> Grid<'a> {
    /// With only the fixed clusters in place.
    pub fn new(die: &Die, clusters: &'a [Cluster]) -> Self {
        let resources = die.resources();
        let site = |cluster: &Cluster| cluster.fixed_tile.map_or(0, |(x, y)| die.site(x, y));
        Self {
            clusters,
            sites: clusters.iter().map(site).collect(),
            slots: vec![Slot::default(); resources.len() * SLOTS],
            resources,
        }
    }

    pub fn movable(&self) -> Vec<usize> {
        let is_movable = |&cluster: &usize| self.clusters[cluster].fixed_tile.is_none();
        (0..self.clusters.len()).filter(is_movable).collect()
    }

    fn span(&self, cluster: usize, site: Site) -> Range<Site> {
        site..site + self.clusters[cluster].controls.len()
    }

    /// Whether the die has the right things there, whoever holds them now.
    pub fn suits(&self, cluster: usize, site: Site) -> bool {
        let (span, cluster) = (self.span(cluster, site), &self.clusters[cluster]);
        let mut tiles = site / SLOTS..span.end.div_ceil(SLOTS);
        site & (cluster.alignment - 1) == 0
            && tiles.all(|tile| self.resources.get(tile) == Some(&cluster.resource))
    }

    /// Puts a cluster that is not on the grid there, unless that would break a rule.
    pub fn put(&mut self, cluster: usize, site: Site) -> bool {
        let wanted = &self.clusters[cluster].controls;
        let fits = |(site, &controls)| self.admits(site, controls);
        if !self.suits(cluster, site) || !(site..).zip(wanted).all(fits) {
            return false;
        }
        let owner = cluster as u32 + 1;
        for (slot, &controls) in self.slots[site..].iter_mut().zip(wanted) {
            *slot = Slot { owner, controls };
        }
        self.sites[cluster] = site;
        true
    }

    fn admits(&self, site: Site, wanted: Controls) -> bool {
        let agree = |there: u16, wanted: u16| there == 0 || there == wanted;
        let tile = &self.slots[site - site % SLOTS..][..SLOTS];
        let shares_controls = || {
            agree(self.slots[site ^ 1].controls.of_slice, wanted.of_slice)
                && (tile.iter()).all(|slot| agree(slot.controls.of_tile, wanted.of_tile))
        };
        self.slots[site].owner == 0 && (wanted == Controls::default() || shares_controls())
    }

    fn lift(&mut self, cluster: usize) {
        let span = self.span(cluster, self.sites[cluster]);
        self.slots[span].fill(Slot::default());
    }

    /// The moves that take a cluster to a site, and whatever is there to the slots that it leaves.
    pub fn exchange(&self, cluster: usize, to: Site, moves: &mut Vec<Move>) {
        let (from, target) = (self.sites[cluster], self.span(cluster, to));
        // A carry chain that slides along its row still covers most of its old slots, so what it
        // displaces must move by at least the length of the chain.
        let shift = from.abs_diff(to).max(
            target
                .len()
                .next_multiple_of(self.clusters[cluster].alignment),
        );
        moves.clear();
        moves.push(Move { cluster, from, to });
        let owners = self.slots[target].iter();
        for other in owners.filter_map(|slot| (slot.owner as usize).checked_sub(1)) {
            if moves.iter().all(|known| known.cluster != other) {
                let site = self.sites[other];
                moves.push(Move {
                    cluster: other,
                    from: site,
                    to: match from < to {
                        true => site.saturating_sub(shift),
                        false => site + shift,
                    },
                });
            }
        }
    }

    /// Makes all the moves, or none.
    pub fn apply(&mut self, moves: &[Move]) -> bool {
        moves.iter().for_each(|one| self.lift(one.cluster));
        let Some(failed) = (moves.iter()).position(|one| !self.put(one.cluster, one.to)) else {
            return true;
        };
        (moves[..failed].iter()).for_each(|one| self.lift(one.cluster));
        for one in moves {
            self.put(one.cluster, one.from);
        }
        false
    }
}
