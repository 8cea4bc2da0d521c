/* The collector's counts. */

#ifndef CAML_GC_CTRL_H
#define CAML_GC_CTRL_H

#ifdef CAML_INTERNALS
#include "minor_gc.h"

PANNIER_EXTERN value caml_gc_stat(value unit);
PANNIER_EXTERN value caml_gc_major(value unit);
PANNIER_EXTERN uintnat caml_major_cycles_completed;

/* The words that the calling thread's domain has allocated, and the size of the major heap now and at its largest. */
struct pannier_words {
  uintnat minor, promoted, major, heap, top_heap;
};
PANNIER_EXTERN void caml_count_words(struct pannier_words *words);

Caml_inline struct pannier_words pannier_count_words(void) {
  struct pannier_words words;
  caml_count_words(&words);
  return words;
}

/* The first leaves out what is in the nursery now. caml_stat_major_words leaves nothing for caml_allocated_words. */
#define caml_stat_minor_words (pannier_count_words().minor - (uintnat)(caml_young_end - caml_young_ptr))
#define caml_stat_promoted_words (pannier_count_words().promoted)
#define caml_stat_major_words (pannier_count_words().major)
#define caml_allocated_words ((uintnat)0)
#define caml_stat_heap_wsz (pannier_count_words().heap)
#define caml_stat_top_heap_wsz (pannier_count_words().top_heap)
#define caml_stat_major_collections caml_major_cycles_completed

PANNIER_EXTERN atomic_uintnat caml_compactions_count;
#define caml_stat_compactions atomic_load_relaxed(&caml_compactions_count)
#endif

#endif
