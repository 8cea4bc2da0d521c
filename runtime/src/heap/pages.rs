//! The pages of the major heap's small blocks, their mark bits, and sweeping.
//!
//! There are two bitmaps. One holds what the last marking found alive, and guides allocation, while the next marking
//! fills the other. Sweeping a page only counts its bits in the first and clears those in the second.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::allocator::{CLASS_COUNT, SLOT_WORDS};
use super::supply::{self, Supply};
use super::verify::POISON;
use crate::layout::{Header, WORD};
use crate::lock::{Guard, Lock};
use crate::os::{self, Space};
use crate::value::Value;

pub const PAGE: usize = 32 << 10;
const ARENA: usize = 1 << 38;
/// The bytes of the arena that a byte of a bitmap covers.
const COVERED: usize = 8 * WORD;
/// How much of the arena is mapped at a time.
const STEP: usize = 4 << 20;
/// How many pages a domain sweeps at a time when it needs one, and at most before it takes a fresh one.
const SWEEP_BATCH: usize = 32;
const SWEEP_BEFORE_GROWING: usize = 512;

/// A bit for each word of the arena. A block's is that of its header. One thread at a time may change a bitmap.
#[derive(Clone, Copy)]
pub struct Bitmap {
    arena: usize,
    words: usize,
}

impl Bitmap {
    /// Whether a block lies in the arena.
    #[inline(always)]
    pub fn covers(self, block: Value) -> bool {
        block.0.wrapping_sub(self.arena) < ARENA
    }

    /// The word of the bitmap for an address in a page, and the position in that word.
    #[inline(always)]
    fn locate(self, address: usize) -> (*mut u64, usize) {
        let bit = (address - self.arena) / WORD;
        ((self.words as *mut u64).wrapping_add(bit / 64), bit % 64)
    }

    /// The bits from that of an address to the end of their word.
    #[inline(always)]
    unsafe fn bits_from(self, address: usize) -> u64 {
        let (word, position) = self.locate(address);
        // SAFETY: the bitmaps are mapped as far as the arena is.
        unsafe { *word >> position }
    }

    #[inline(always)]
    pub unsafe fn is_marked(self, block: Value) -> bool {
        self.bits_from(block.0 - WORD) & 1 != 0
    }

    /// Marks a block, and tells whether it was unmarked.
    #[inline(always)]
    pub unsafe fn mark(self, block: Value) -> bool {
        let (word, position) = self.locate(block.0 - WORD);
        // SAFETY: the bitmaps are mapped as far as the arena is.
        unsafe { word.replace(*word | 1 << position) >> position & 1 == 0 }
    }

    /// The first marked slot in `range`, or else its end.
    pub unsafe fn next_marked(self, range: Range<usize>) -> usize {
        let mut address = range.start;
        while address < range.end {
            match self.bits_from(address) {
                0 => address = (address + 1).next_multiple_of(64 * WORD),
                later => return address + later.trailing_zeros() as usize * WORD,
            }
        }
        range.end
    }

    pub unsafe fn count_in(self, page: usize) -> usize {
        (page..page + PAGE).step_by(64 * WORD).map(|address| self.bits_from(address).count_ones() as usize).sum()
    }

    pub unsafe fn clear(self, page: usize) {
        // SAFETY: these are the bits of a page, which is mapped.
        unsafe { self.locate(page).0.write_bytes(0, PAGE / WORD / 64) }
    }
}

/// The blocks that would fill a page of this class.
pub fn slots(page: usize, class: usize) -> impl Iterator<Item = Value> {
    let slot = SLOT_WORDS[class] * WORD;
    (0..PAGE / slot).map(move |position| Value(page + position * slot + WORD))
}

/// A page is known by its address.
pub struct Pages {
    space: Space,
    mapped: usize,
    supply: Supply,
    live: Bitmap,
    marks: Bitmap,
    /// The class of each page that is in use.
    classes: Vec<Option<u8>>,
    /// The pages that have free slots and that no domain has taken since marking ended, by class.
    partly_free: [Vec<usize>; CLASS_COUNT],
    /// The pages that are not in use: those that take memory, and those whose memory went back to the system.
    empty: Vec<usize>,
    released: Vec<usize>,
    /// The numbers of the pages that are still to be swept, and the bytes of empty pages to keep when all are.
    unswept: Range<usize>,
    wanted: usize,
    poisons: bool,
}

static PAGES: OnceLock<Lock<Pages>> = OnceLock::new();
static IS_SWEEPING: AtomicBool = AtomicBool::new(false);

/// With `poisons`, sweeping overwrites the first two words of each free slot.
pub fn create(poisons: bool) {
    let space = Space::claim(ARENA + 2 * ARENA / COVERED, os::HUGE_PAGE);
    let arena = space.range().start;
    let [live, marks] = [0, 1].map(|index| Bitmap { arena, words: arena + ARENA + index * ARENA / COVERED });
    PAGES.get_or_init(|| {
        let (classes, partly_free) = (Vec::new(), [const { Vec::new() }; CLASS_COUNT]);
        let (empty, released) = (Vec::new(), Vec::new());
        Lock::new(Pages {
            space,
            mapped: 0,
            supply: Supply::default(),
            live,
            marks,
            classes,
            partly_free,
            empty,
            released,
            unswept: 0..0,
            wanted: 0,
            poisons,
        })
    });
}

pub fn lock() -> Guard<'static, Pages> {
    PAGES.get().expect("the heap exists before OCaml code runs").lock()
}

/// Whether some pages are still to be swept.
pub fn is_sweeping() -> bool {
    IS_SWEEPING.load(Relaxed)
}

impl Pages {
    pub fn live(&self) -> Bitmap {
        self.live
    }

    /// It is clear once every page has been swept.
    pub fn marks(&self) -> Bitmap {
        self.marks
    }

    fn address(&self, number: usize) -> usize {
        self.live.arena + number * PAGE
    }

    fn number(&self, address: usize) -> usize {
        (address - self.live.arena) / PAGE
    }

    /// Free slots count too.
    pub fn bytes_in_use(&self) -> usize {
        (self.classes.len() - self.empty.len() - self.released.len()) * PAGE
    }

    /// The pages in use, with their classes, once all have been swept.
    pub fn in_use(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..).zip(&self.classes).filter_map(|(number, class)| Some((self.address(number), usize::from((*class)?))))
    }

    /// A page with free slots of this class, unless memory has run out.
    pub unsafe fn take(&mut self, class: usize) -> Option<usize> {
        for _ in 0..SWEEP_BEFORE_GROWING / SWEEP_BATCH {
            if !self.partly_free[class].is_empty() {
                break;
            }
            self.sweep(SWEEP_BATCH);
            if !self.empty.is_empty() {
                break;
            }
        }
        if let Some(page) = self.partly_free[class].pop() {
            return Some(page);
        }
        let page = self.empty.pop().or_else(|| self.released.pop()).or_else(|| self.fresh_page())?;
        let number = self.number(page);
        self.classes[number] = Some(class as u8 | if self.unswept.contains(&number) { Self::NEW } else { 0 });
        Some(page)
    }

    /// Marks the class of a page that came into use ahead of the sweep, which must pass it by.
    const NEW: u8 = 0x80;

    fn fresh_page(&mut self) -> Option<usize> {
        // A call of an unknown closure reads its third field, which for the last block lies past its page.
        self.map_past((self.classes.len() + 1) * PAGE)?;
        self.classes.push(None);
        Some(self.address(self.classes.len() - 1))
    }

    /// The addresses of a part of the arena, and those of its bits in each bitmap.
    fn addresses(&self, part: Range<usize>) -> [Range<usize>; 3] {
        [(self.live.arena, 1), (self.live.words, COVERED), (self.marks.words, COVERED)]
            .map(|(start, scale)| start + part.start / scale..start + part.end / scale)
    }

    fn map_past(&mut self, offset: usize) -> Option<()> {
        while self.mapped <= offset {
            let [arena, bitmaps @ ..] = self.addresses(self.mapped..self.mapped + STEP);
            if self.mapped == ARENA || !self.space.commit(arena.clone()) {
                return None;
            }
            if !bitmaps.into_iter().all(|bitmap| self.space.commit(bitmap)) {
                crate::fail::fatal("out of memory")
            }
            // A small program should not pay for zeroing a huge page.
            os::prefer_huge_pages(arena.start.max(self.live.arena + os::HUGE_PAGE)..arena.end);
            self.mapped += STEP;
        }
        Some(())
    }

    /// Prepares for the growth of the coming stops, unless addresses are scarce.
    pub fn supply(&mut self) {
        if self.space.is_reserved
            && let Some(part) = self.supply.wanted(self.classes.len() * PAGE)
            && self.map_past(part.end).is_some()
        {
            self.supply.end = part.end;
            // SAFETY: nothing unmaps the arena or the bitmaps.
            unsafe { supply::take(self.addresses(part)) }
        }
    }

    /// Undoes a marking.
    pub unsafe fn clear_marks(&self) {
        self.in_use().for_each(|(page, _)| self.marks.clear(page));
    }

    /// Makes what is unmarked free. Once it is swept, empty pages beyond `wanted` bytes go back to the system.
    pub fn end_marking(&mut self, wanted: usize) {
        std::mem::swap(&mut self.live, &mut self.marks);
        self.sweep_again(wanted);
    }

    /// Forgets which pages have free slots.
    pub fn sweep_again(&mut self, wanted: usize) {
        self.partly_free.iter_mut().for_each(Vec::clear);
        (self.unswept, self.wanted) = (0..self.classes.len(), wanted);
        IS_SWEEPING.store(!self.unswept.is_empty(), Relaxed);
    }

    /// Sweeps up to `count` pages.
    pub unsafe fn sweep(&mut self, count: usize) {
        if self.unswept.is_empty() {
            return;
        }
        let end = self.unswept.start.saturating_add(count).min(self.unswept.end);
        (std::mem::replace(&mut self.unswept.start, end)..end).rev().for_each(|number| self.sweep_page(number));
        if self.unswept.is_empty() {
            IS_SWEEPING.store(false, Relaxed);
            self.release_surplus();
        }
    }

    unsafe fn sweep_page(&mut self, number: usize) {
        let Some(class) = &mut self.classes[number] else { return };
        if *class & Self::NEW != 0 {
            return *class &= !Self::NEW;
        }
        let (class, page) = (usize::from(*class), self.address(number));
        self.marks.clear(page);
        if self.poisons {
            for block in slots(page, class).filter(|&block| !self.live.is_marked(block)) {
                block.set_header(Header(POISON.0));
                block.set_field_unrecorded(0, POISON);
            }
        }
        match self.live.count_in(page) * SLOT_WORDS[class] * WORD {
            0 => {
                self.classes[number] = None;
                self.empty.push(page);
            }
            // The few holes of a nearly full page would cost more to find than they are worth.
            bytes if bytes < PAGE / 8 * 7 => self.partly_free[class].push(page),
            _ => {}
        }
    }

    /// Puts the lowest empty pages first in line, and releases the highest, in runs that are worth a system call.
    fn release_surplus(&mut self) {
        self.empty.sort_unstable_by(|a, b| b.cmp(a));
        let kept = self.empty.split_off(self.empty.len().saturating_sub(self.wanted.div_ceil(PAGE)));
        let shortest = if self.wanted == 0 { PAGE } else { os::HUGE_PAGE };
        for run in std::mem::take(&mut self.empty).chunk_by(|higher, lower| *higher == lower + PAGE) {
            if run.len() * PAGE < shortest {
                self.empty.extend(run);
                continue;
            }
            // SAFETY: the pages hold no live block.
            unsafe { os::release(run[run.len() - 1]..run[0] + PAGE) };
            self.released.extend(run);
        }
        self.empty.extend(kept);
        if self.wanted == 0 {
            let end = std::mem::take(&mut self.supply.end);
            // SAFETY: no page lies there yet.
            unsafe { os::release(self.address(self.classes.len())..self.live.arena + end) };
        }
    }

    /// For the verifier: the fields that fit at this address of the arena, which is 0 if no slot starts there.
    pub fn room_at(&self, block: Value) -> usize {
        let Some(&Some(class)) = self.classes.get(self.number(block.0)) else { return 0 };
        let words = SLOT_WORDS[usize::from(class & !Self::NEW)];
        if (block.0 % PAGE).wrapping_sub(WORD).is_multiple_of(words * WORD) { words - 1 } else { 0 }
    }
}
