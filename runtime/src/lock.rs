//! A mutex for a program that aborts on a panic, and may fork.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub type Guard<'a, T> = MutexGuard<'a, T>;

/// Raising runs no destructor, so nothing may raise while it holds a guard.
#[derive(Default)]
pub struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub const fn new(contents: T) -> Self {
        Self(Mutex::new(contents))
    }

    #[inline]
    pub fn lock(&self) -> Guard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn try_lock(&self) -> Option<Guard<'_, T>> {
        self.0.try_lock().ok()
    }

    /// Frees a lock whose holder was left behind by a fork.
    ///
    /// # Safety
    /// `lock` is valid, and the process has one thread, which has no reference to it.
    pub unsafe fn break_open(lock: *mut Self) {
        // SAFETY: the caller's promise. The contents move out and back in.
        unsafe { lock.write(Self::new(lock.read().0.into_inner().unwrap_or_else(PoisonError::into_inner))) }
    }
}

pub fn wait<'a, T>(condition: &Condvar, guard: Guard<'a, T>) -> Guard<'a, T> {
    condition.wait(guard).unwrap_or_else(PoisonError::into_inner)
}

pub fn wait_at_most<'a, T>(condition: &Condvar, guard: Guard<'a, T>, time: Duration) -> Guard<'a, T> {
    condition.wait_timeout(guard, time).unwrap_or_else(PoisonError::into_inner).0
}
