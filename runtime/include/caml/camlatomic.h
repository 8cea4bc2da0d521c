/* Atomic words, for both C and C++. */

#ifndef CAML_CAMLATOMIC_H
#define CAML_CAMLATOMIC_H

#include "config.h"

#ifdef __cplusplus
extern "C++" {
#include <atomic>
}
#define PANNIER_ATOMIC(type) std::atomic<type>
#define PANNIER_ORDER(order) std::memory_order_##order
#else
#include <stdatomic.h>
#define PANNIER_ATOMIC(type) _Atomic(type)
#define PANNIER_ORDER(order) memory_order_##order
#endif

typedef PANNIER_ATOMIC(intnat) atomic_intnat;
typedef PANNIER_ATOMIC(uintnat) atomic_uintnat;

#define atomic_load_relaxed(place) atomic_load_explicit(place, PANNIER_ORDER(relaxed))
#define atomic_load_acquire(place) atomic_load_explicit(place, PANNIER_ORDER(acquire))
#define atomic_store_relaxed(place, x) atomic_store_explicit(place, x, PANNIER_ORDER(relaxed))
#define atomic_store_release(place, x) atomic_store_explicit(place, x, PANNIER_ORDER(release))

#endif
