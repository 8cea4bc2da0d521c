/* Telling where a block lies. */

#ifndef CAML_ADDRESS_CLASS_H
#define CAML_ADDRESS_CLASS_H

#include "mlvalues.h"

/* All nurseries lie between these addresses. */
PANNIER_EXTERN uintnat caml_minor_heaps_start;
PANNIER_EXTERN uintnat caml_minor_heaps_end;

#define Is_young(block) ((uintnat)(block) - caml_minor_heaps_start < caml_minor_heaps_end - caml_minor_heaps_start)
#define Is_block_and_young(v) (Is_block(v) && Is_young(v))

/* Every pointer that is a value leads to a block with a header. */
#define Is_in_heap_or_young(address) 1
#define Is_in_value_area(address) 1

#endif
