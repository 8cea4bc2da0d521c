//! `Mutex` and `Condition`, which are those of POSIX threads. Each is a custom block that points at one.

use std::ffi::c_int;
use std::ptr;

use super::errors;
use crate::custom::{self, Operations};
use crate::value::Value;
use crate::{roots, world};

/// Room for a `pthread_mutex_t` or a `pthread_cond_t`, which need not be destroyed on Linux.
#[repr(C, align(16))]
#[derive(Default)]
struct Object([usize; 8]);

/// Such a mutex reports a second lock by its holder, and an unlock by any other thread.
const ERROR_CHECKING: c_int = 2;

unsafe extern "C" {
    fn pthread_mutexattr_init(attributes: *mut Object) -> c_int;
    fn pthread_mutexattr_settype(attributes: *mut Object, kind: c_int) -> c_int;
    fn pthread_mutex_init(mutex: *mut Object, attributes: *const Object) -> c_int;
    fn pthread_mutex_lock(mutex: *mut Object) -> c_int;
    fn pthread_mutex_trylock(mutex: *mut Object) -> c_int;
    fn pthread_mutex_unlock(mutex: *mut Object) -> c_int;
    fn pthread_cond_init(condition: *mut Object, attributes: *const Object) -> c_int;
    fn pthread_cond_wait(condition: *mut Object, mutex: *mut Object) -> c_int;
    fn pthread_cond_signal(condition: *mut Object) -> c_int;
    fn pthread_cond_broadcast(condition: *mut Object) -> c_int;
}

const fn operations(identifier: &'static std::ffi::CStr) -> Operations {
    Operations { finalize: Some(finalise), compare: Some(order), hash: Some(hash), ..Operations::named(identifier) }
}

static MUTEX: Operations = operations(c"_mutex");
static CONDITION: Operations = operations(c"_condition");

unsafe fn object(value: Value) -> *mut Object {
    value.custom_data()
}

unsafe extern "C" fn finalise(value: Value) {
    // SAFETY: `create` made the box, and a thread that waits on it keeps the block alive.
    drop(unsafe { Box::from_raw(object(value)) });
}

unsafe extern "C" fn order(a: Value, b: Value) -> c_int {
    object(a).cmp(&object(b)) as c_int
}

unsafe extern "C" fn hash(value: Value) -> isize {
    object(value) as isize >> 4
}

unsafe fn create(operations: &'static Operations, initialise: impl FnOnce(*mut Object) -> c_int) -> Value {
    let object = Box::into_raw(Box::default());
    initialise(object);
    custom::new(operations, object, size_of::<Object>())
}

unsafe fn checked(function: &str, code: c_int) -> Value {
    if code == 0 { Value::UNIT } else { errors::raise_about(function, code) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_mutex_new(_: Value) -> Value {
    let attributes = &mut Object::default();
    // SAFETY: both objects have room, and each is initialised before its use.
    create(&MUTEX, |mutex| unsafe {
        pthread_mutexattr_init(attributes);
        pthread_mutexattr_settype(attributes, ERROR_CHECKING);
        pthread_mutex_init(mutex, attributes)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_mutex_try_lock(mutex: Value) -> Value {
    // SAFETY: the block points at a mutex.
    Value::bool(unsafe { pthread_mutex_trylock(object(mutex)) } == 0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_mutex_lock(mutex: Value) -> Value {
    if caml_ml_mutex_try_lock(mutex).as_bool() {
        return Value::UNIT;
    }
    let object = object(mutex);
    // SAFETY: the root keeps the mutex.
    checked("Mutex.lock", roots::protect(&mut [mutex], || world::blocking(|| unsafe { pthread_mutex_lock(object) })))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_mutex_unlock(mutex: Value) -> Value {
    // SAFETY: the block points at a mutex.
    checked("Mutex.unlock", unsafe { pthread_mutex_unlock(object(mutex)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_condition_new(_: Value) -> Value {
    // SAFETY: the object has room.
    create(&CONDITION, |condition| unsafe { pthread_cond_init(condition, ptr::null()) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_condition_wait(condition: Value, mutex: Value) -> Value {
    let objects = (object(condition), object(mutex));
    // SAFETY: the roots keep both objects.
    let wait = || unsafe { pthread_cond_wait(objects.0, objects.1) };
    checked("Condition.wait", roots::protect(&mut [condition, mutex], || world::blocking(wait)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_condition_signal(condition: Value) -> Value {
    // SAFETY: the block points at a condition variable.
    checked("Condition.signal", unsafe { pthread_cond_signal(object(condition)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_condition_broadcast(condition: Value) -> Value {
    // SAFETY: the block points at a condition variable.
    checked("Condition.broadcast", unsafe { pthread_cond_broadcast(object(condition)) })
}
