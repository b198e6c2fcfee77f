//! Gives each block RAM, or each multiplier, a site of its own while it floats.

use crate::clusters::Cluster;
use crate::die::{Die, Resource, Vector, vector};

pub struct Moorings {
    sites: Vec<Vector>,
    /// The cluster that has each site.
    owners: Vec<Option<usize>>,
}

impl Moorings {
    /// If there are too few sites, the last clusters get none.
    pub fn new(die: &Die, clusters: &[Cluster], resource: Resource) -> Self {
        let sites: Vec<_> = die.tiles_of(resource).map(vector).collect();
        let mut wanting = (0..clusters.len()).filter(|&one| clusters[one].resource == resource);
        let owners = sites.iter().map(|_| wanting.next()).collect();
        Self { sites, owners }
    }

    /// Swaps the owners of any two sites, if that brings them nearer to their sites.
    pub fn follow(&mut self, places: &[Vector]) {
        let strain = |owner: Option<usize>, [x, y]: Vector| {
            let place = owner.map_or([x, y], |owner| places[owner]);
            (place[0] - x).powi(2) + (place[1] - y).powi(2)
        };
        for (a, b) in (0..self.sites.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let both = |first, second| strain(first, self.sites[a]) + strain(second, self.sites[b]);
            if both(self.owners[b], self.owners[a]) < both(self.owners[a], self.owners[b]) {
                self.owners.swap(a, b);
            }
        }
    }

    /// Each cluster, with its site.
    pub fn taken(&self) -> impl Iterator<Item = (usize, Vector)> {
        let pairs = self.owners.iter().zip(&self.sites);
        pairs.filter_map(|(&owner, &site)| Some((owner?, site)))
    }
}
