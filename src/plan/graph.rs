//! Depth-first order, in which both libraries and members initialise.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// The nodes that some roots reach, each after those that it needs.
pub struct Walk<Node> {
    pub order: Vec<Node>,
    /// The first cycle met: each node needs the next, and the last the first.
    pub cycle: Option<Vec<Node>>,
}

pub fn depth_first<Node: Copy + Eq + Hash, Needs: IntoIterator<Item = Node>>(
    roots: impl IntoIterator<Item = Node>,
    needs: impl Fn(Node) -> Needs,
) -> Walk<Node> {
    let mut walk = Walk { order: Vec::new(), cycle: None };
    let (mut entered, mut left) = (FxHashSet::default(), FxHashSet::default());
    for root in roots {
        let mut path = Vec::from_iter(entered.insert(root).then(|| (root, needs(root).into_iter())));
        while let Some((node, remaining)) = path.last_mut() {
            match remaining.next() {
                Some(next) if entered.insert(next) => path.push((next, needs(next).into_iter())),
                Some(next) if walk.cycle.is_none() && !left.contains(&next) => {
                    walk.cycle = Some(path.iter().map(|step| step.0).skip_while(|node| *node != next).collect());
                }
                Some(_) => {}
                None => {
                    left.insert(*node);
                    walk.order.push(*node);
                    path.pop();
                }
            }
        }
    }
    walk
}
