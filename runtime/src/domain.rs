//! Domains: what the threads that take turns on one share, and how to interrupt the one whose turn it is.
//!
//! A domain's record lasts for good. When the domain ends its record stays in the table, where the collector goes on
//! finding its nursery, until another domain occupies it.

use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicUsize};
use std::sync::{Condvar, OnceLock};

use crate::heap::Local;
use crate::lock::{self, Lock};
use crate::roots::{self, StaticRoot};
use crate::state::{INTERRUPTED, State, state};
use crate::value::Value;
use crate::world::{self, Stopped};

/// The most that `OCAMLRUNPARAM` may allow to run at once.
pub const MAX_DOMAINS: usize = 512;
static LIMIT: AtomicUsize = AtomicUsize::new(128);
/// C stubs see the limit as the one field of a structure.
#[unsafe(export_name = "caml_params")]
static PARAMETERS: &AtomicUsize = &LIMIT;

static TABLE: [OnceLock<&'static Domain>; MAX_DOMAINS] = [const { OnceLock::new() }; MAX_DOMAINS];
pub static ANY_WAS_SPAWNED: AtomicBool = AtomicBool::new(false);
static NEXT_ID: Lock<usize> = Lock::new(0);
/// How many calls of [`Domain::interrupt`] may be looking at a thread's record.
static INTERRUPTERS: AtomicUsize = AtomicUsize::new(0);

/// Something that a domain is asked to do at its next poll.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Request {
    Collect = 1,
    Yield = 2,
    Finalise = 4,
}

pub struct Domain {
    pub index: usize,
    pub id: AtomicUsize,
    is_occupied: AtomicBool,
    /// The limit of the thread that holds the domain, if one does.
    holder: AtomicPtr<AtomicUsize>,
    requests: AtomicU8,
    /// The array behind `Domain.DLS`.
    pub storage: StaticRoot,
    pub heap: Local,
    threads: Lock<Threads>,
    thread_ended: Condvar,
}

#[derive(Default)]
struct Threads {
    /// The addresses of their records.
    attached: Vec<usize>,
    starting: usize,
}

/// Every record that has ever been used. A signal handler may call this.
pub fn all() -> impl Iterator<Item = &'static Domain> {
    TABLE.iter().map_while(|entry| entry.get().copied())
}

pub fn main() -> &'static Domain {
    all().next().expect("the main domain exists before any other code runs")
}

pub fn limit() -> usize {
    LIMIT.load(Relaxed)
}

pub fn set_limit(limit: usize) {
    LIMIT.store(limit.clamp(1, MAX_DOMAINS), Relaxed);
}

/// Whether the program has ever had a second domain.
pub fn any_was_spawned() -> bool {
    ANY_WAS_SPAWNED.load(Relaxed)
}

/// A record for a new domain, unless there are too many or memory has run out.
pub unsafe fn occupy() -> Option<&'static Domain> {
    let mut next_id = NEXT_ID.lock();
    let domain = all().find(|domain| !domain.is_occupied.load(SeqCst)).or_else(|| {
        let index = all().count();
        let (entry, domain) = (TABLE[..limit()].get(index)?, Domain::new(index)?);
        Some(*entry.get_or_init(|| Box::leak(Box::new(domain))))
    })?;
    domain.is_occupied.store(true, SeqCst);
    domain.id.store(*next_id, Relaxed);
    domain.storage.replace(crate::alloc::atom(0));
    ANY_WAS_SPAWNED.store(*next_id > 0, Relaxed);
    *next_id += 1;
    Some(domain)
}

impl Domain {
    fn new(index: usize) -> Option<Self> {
        Some(Self {
            index,
            id: AtomicUsize::default(),
            is_occupied: AtomicBool::default(),
            holder: AtomicPtr::default(),
            requests: AtomicU8::default(),
            storage: StaticRoot::new(),
            heap: Local::new(index)?,
            threads: Lock::default(),
            thread_ended: Condvar::new(),
        })
    }

    pub fn is_occupied(&self) -> bool {
        self.is_occupied.load(SeqCst)
    }

    /// Lets a new domain have this record.
    pub unsafe fn vacate(&'static self) {
        self.storage.replace(crate::alloc::atom(0));
        self.is_occupied.store(false, SeqCst);
    }

    /// Names the thread that interruptions go to.
    pub unsafe fn set_holder(&self, holder: Option<&State>) {
        self.holder.store(holder.map_or(ptr::null(), |holder| &raw const holder.limit).cast_mut(), SeqCst);
    }

    /// Makes the thread that holds the domain poll. A signal handler may call this.
    pub fn interrupt(&self) {
        INTERRUPTERS.fetch_add(1, SeqCst);
        // SAFETY: a thread does not end while we are counted, by `remove_thread`.
        if let Some(limit) = unsafe { self.holder.load(SeqCst).as_ref() } {
            limit.store(INTERRUPTED, SeqCst);
        }
        INTERRUPTERS.fetch_sub(1, SeqCst);
    }

    pub fn request(&self, request: Request) {
        self.requests.fetch_or(request as u8, SeqCst);
        self.interrupt();
    }

    pub fn has_requests(&self) -> bool {
        self.requests.load(SeqCst) != 0
    }

    pub fn is_asked_to(&self, request: Request) -> bool {
        self.requests.load(SeqCst) & request as u8 != 0
    }

    /// Withdraws a request, and tells whether there was one.
    pub fn take(&self, request: Request) -> bool {
        self.is_asked_to(request) && self.requests.fetch_and(!(request as u8), SeqCst) & request as u8 != 0
    }

    /// Counts a thread that is about to call [`Self::add_thread`].
    pub fn expect_thread(&self) {
        self.threads.lock().starting += 1;
    }

    pub fn cancel_thread(&self) {
        self.threads.lock().starting -= 1;
        self.thread_ended.notify_all();
    }

    /// Shows the calling thread, which holds the domain, to the collector.
    pub unsafe fn add_thread(&self) {
        let mut threads = self.threads.lock();
        threads.starting -= 1;
        threads.attached.push(ptr::from_ref(state()) as usize);
    }

    /// Releases the domain for the last time. Afterwards no other thread refers to the calling thread's record.
    pub unsafe fn remove_thread(&self) {
        self.threads.lock().attached.retain(|&thread| thread != ptr::from_ref(state()) as usize);
        self.thread_ended.notify_all();
        world::release();
        while INTERRUPTERS.load(SeqCst) != 0 {
            std::thread::yield_now();
        }
    }

    /// Waits until the calling thread is the domain's last.
    pub unsafe fn wait_for_other_threads(&self) {
        let has_others = |threads: &Threads| threads.attached.len() + threads.starting > 1;
        if has_others(&self.threads.lock()) {
            world::blocking(|| {
                let mut threads = self.threads.lock();
                while has_others(&threads) {
                    threads = lock::wait(&self.thread_ended, threads);
                }
            });
        }
    }

    /// Runs `fork`, which tells whether this is the child. The child keeps only the calling thread.
    pub unsafe fn across_fork(&self, fork: impl FnOnce() -> bool) -> bool {
        let mut threads = self.threads.lock();
        let is_child = fork();
        if is_child {
            *threads = Threads { attached: vec![ptr::from_ref(state()) as usize], starting: 0 };
            INTERRUPTERS.store(0, SeqCst);
        }
        is_child
    }

    /// Visits the roots of the domain's threads. Returns the depth of their stacks in bytes.
    pub unsafe fn for_each_root(&self, _: Stopped, visit: &mut impl FnMut(&mut Value)) -> usize {
        // SAFETY: an attached thread's record is in use, and its thread leaves it alone while the world is stopped.
        let record = |&thread: &usize| unsafe { &*(thread as *const State) };
        self.threads.lock().attached.iter().map(record).map(|thread| roots::for_each_of(thread, visit)).sum()
    }
}
