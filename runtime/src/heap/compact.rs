//! `Gc.compact`: the small blocks of each size move into as few pages as will hold them.

use std::cmp::Reverse;

use super::allocator::CLASS_COUNT;
use super::pages::{self, Bitmap, slots};
use super::{customs, ephemerons, finalisers, large, minor};
use crate::value::Value;
use crate::world::Stopped;

/// Runs just after a whole cycle has been swept, so that the bitmap tells exactly which blocks there are.
pub unsafe fn run(stopped: Stopped) {
    let mut pages = pages::lock();
    let live = pages.live();
    let mut by_class = [const { Vec::new() }; CLASS_COUNT];
    pages.in_use().for_each(|(page, class)| by_class[class].push(page));
    by_class.into_iter().enumerate().for_each(|(class, pages)| evacuate(pages, class, live));

    let moved = |value: Value| {
        let is_small = value.is_block() && live.covers(value);
        is_small.then(|| minor::survivor(value)).flatten().unwrap_or(value)
    };
    let small = pages.in_use().flat_map(|(page, class)| slots(page, class)).filter(|&block| live.is_marked(block));
    for block in small.chain(large::all()) {
        // SAFETY: the slot lies in a live block, and only the collector runs.
        block.for_each_slot(|slot| unsafe { *slot = moved(*slot) });
    }
    super::for_each_root(stopped, &mut |root| *root = moved(*root));
    ephemerons::relocate(moved);
    finalisers::relocate(moved);
    customs::relocate(moved);

    pages.sweep_again(0);
    pages.sweep(usize::MAX);
}

/// Moves the blocks of the emptiest pages to the holes in the fullest, and leaves their new addresses in their headers.
unsafe fn evacuate(mut pages: Vec<usize>, class: usize, live: Bitmap) {
    let blocks: usize = pages.iter().map(|&page| live.count_in(page)).sum();
    pages.sort_by_cached_key(|&page| Reverse(live.count_in(page)));
    let (kept, emptied) = pages.split_at(blocks.div_ceil(slots(0, class).count()));
    let mut holes = kept.iter().flat_map(|&page| slots(page, class)).filter(|&slot| !live.is_marked(slot));
    for &page in emptied {
        for (block, copy) in slots(page, class).filter(|&block| live.is_marked(block)).zip(&mut holes) {
            copy.set_header(block.header());
            copy.initialise(0, block.fields());
            live.mark(copy);
            block.set_header(minor::forwarding_to(copy));
        }
        live.clear(page);
    }
}
