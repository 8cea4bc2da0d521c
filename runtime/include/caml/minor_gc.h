/* The nursery. */

#ifndef CAML_MINOR_GC_H
#define CAML_MINOR_GC_H

#include "address_class.h"

PANNIER_EXTERN void caml_minor_collection(void);
PANNIER_EXTERN atomic_uintnat caml_minor_collections_count;

#define caml_young_start (caml_state.young_start)
#define caml_young_end (caml_state.young_end)
#define caml_young_ptr (caml_state.young_ptr)
#define caml_young_limit (caml_state.young_limit)
#define caml_young_alloc_start caml_young_start
#define caml_young_alloc_end caml_young_end
#define caml_minor_heap_wsz ((asize_t)(caml_young_end - caml_young_start))

#endif
