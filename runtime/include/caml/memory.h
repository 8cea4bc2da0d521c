/* The write barrier, and keeping values alive from C. */

#ifndef CAML_MEMORY_H
#define CAML_MEMORY_H

#include <string.h>
#include "fail.h"
#include "mlvalues.h"
#include "signals.h"

/* Stores through the write barrier. The value is computed first, since that may move the block. */
#define Store_field(block, index, v)                           \
  do {                                                         \
    mlsize_t pannier_index = (index);                          \
    value pannier_stored = (v);                                \
    caml_modify(&Field(block, pannier_index), pannier_stored); \
  } while (0)

PANNIER_EXTERN void caml_modify(volatile value *field, value v);
PANNIER_EXTERN void caml_initialize(volatile value *field, value v);
PANNIER_EXTERN int caml_atomic_cas_field(value block, intnat index, value expected, value v);

/* A block of the major heap, which only Gc.compact moves. Allocating it moves nothing. */
PANNIER_EXTERN value caml_alloc_shr(mlsize_t size, tag_t tag);
PANNIER_EXTERN value caml_alloc_shr_reserved(mlsize_t size, tag_t tag, reserved_t reserved);
/* Gives 0 when memory has run out. */
PANNIER_EXTERN value caml_alloc_shr_noexc(mlsize_t size, tag_t tag);
PANNIER_EXTERN value caml_check_urgent_gc(value root);
PANNIER_EXTERN void caml_minor_collection(void);

/* These tell the collector of resources outside the heap: used / allowance of one, or so many bytes. */
PANNIER_EXTERN void caml_adjust_gc_speed(mlsize_t used, mlsize_t allowance);
PANNIER_EXTERN void caml_adjust_minor_gc_speed(mlsize_t used, mlsize_t allowance);
PANNIER_EXTERN void caml_alloc_dependent_memory(mlsize_t bytes);
PANNIER_EXTERN void caml_free_dependent_memory(mlsize_t bytes);

PANNIER_EXTERN void caml_register_global_root(value *root);
PANNIER_EXTERN void caml_remove_global_root(value *root);
PANNIER_EXTERN void caml_register_generational_global_root(value *root);
PANNIER_EXTERN void caml_remove_generational_global_root(value *root);
PANNIER_EXTERN void caml_modify_generational_global_root(value *root, value v);

/* Memory from malloc. Unless their names end in _noexc, these raise Out_of_memory rather than give a null. */
typedef void *caml_stat_block;
typedef char *caml_stat_string;
PANNIER_EXTERN void *caml_stat_alloc(asize_t bytes);
PANNIER_EXTERN void *caml_stat_alloc_noexc(asize_t bytes);
PANNIER_EXTERN void *caml_stat_calloc_noexc(asize_t count, asize_t bytes);
PANNIER_EXTERN void *caml_stat_resize(void *memory, asize_t bytes);
PANNIER_EXTERN void *caml_stat_resize_noexc(void *memory, asize_t bytes);
PANNIER_EXTERN void caml_stat_free(void *memory);
PANNIER_EXTERN char *caml_stat_strdup(const char *string);
PANNIER_EXTERN char *caml_stat_strdup_noexc(const char *string);
PANNIER_EXTERN char *caml_stat_strconcat(int count, ...);
/* A page starts offset bytes after the result. What to free is stored in *whole. */
PANNIER_EXTERN void *caml_stat_alloc_aligned(asize_t bytes, int offset, void **whole);
PANNIER_EXTERN void *caml_stat_alloc_aligned_noexc(asize_t bytes, int offset, void **whole);

/* Local roots: a chain of links on the stack, each pointing at up to five arrays of one length. */
struct caml__roots_block {
  struct caml__roots_block *next;
  intnat ntables;
  intnat nitems;
  value *tables[5];
};
#define CAML_LOCAL_ROOTS (caml_state.local_roots)

Caml_inline int pannier_link_roots(struct caml__roots_block *link) {
  CAML_LOCAL_ROOTS = link;
  return 0;
}

/* It expands to declarations only, so that more may follow in any dialect of C. */
#define PANNIER_ROOTS(name, count, length, ...)                                                               \
  struct caml__roots_block pannier_roots_##name = {CAML_LOCAL_ROOTS, count, (intnat)(length), {__VA_ARGS__}}; \
  CAMLunused int pannier_linked_##name = pannier_link_roots(&pannier_roots_##name)

#define CAMLparam0() CAMLunused struct caml__roots_block *pannier_outer_roots = CAML_LOCAL_ROOTS
#define CAMLxparam1(a) PANNIER_ROOTS(a, 1, 1, &a)
#define CAMLxparam2(a, b) PANNIER_ROOTS(a, 2, 1, &a, &b)
#define CAMLxparam3(a, b, c) PANNIER_ROOTS(a, 3, 1, &a, &b, &c)
#define CAMLxparam4(a, b, c, d) PANNIER_ROOTS(a, 4, 1, &a, &b, &c, &d)
#define CAMLxparam5(a, b, c, d, e) PANNIER_ROOTS(a, 5, 1, &a, &b, &c, &d, &e)
#define CAMLxparamN(array, length) PANNIER_ROOTS(array, 1, length, array)
#define CAMLxparamresult(result) PANNIER_ROOTS(result, 1, 1, &result.data)

#define CAMLparam1(a) CAMLparam0(); CAMLxparam1(a)
#define CAMLparam2(a, b) CAMLparam0(); CAMLxparam2(a, b)
#define CAMLparam3(a, b, c) CAMLparam0(); CAMLxparam3(a, b, c)
#define CAMLparam4(a, b, c, d) CAMLparam0(); CAMLxparam4(a, b, c, d)
#define CAMLparam5(a, b, c, d, e) CAMLparam0(); CAMLxparam5(a, b, c, d, e)
#define CAMLparamN(array, length) CAMLparam0(); CAMLxparamN(array, length)

#define CAMLlocal1(a) value a = Val_unit; CAMLxparam1(a)
#define CAMLlocal2(a, b) CAMLlocal1(a); CAMLlocal1(b)
#define CAMLlocal3(a, b, c) CAMLlocal2(a, b); CAMLlocal1(c)
#define CAMLlocal4(a, b, c, d) CAMLlocal3(a, b, c); CAMLlocal1(d)
#define CAMLlocal5(a, b, c, d, e) CAMLlocal4(a, b, c, d); CAMLlocal1(e)
#define CAMLlocalresult(result) caml_result result = Result_unit; CAMLxparamresult(result)

Caml_inline value *pannier_cleared(value *array, size_t length) {
  while (length > 0) array[--length] = Val_unit;
  return array;
}

#define CAMLlocalN(array, length) value array[length]; PANNIER_ROOTS(array, 1, length, pannier_cleared(array, length))

#define CAMLdrop (CAML_LOCAL_ROOTS = pannier_outer_roots)
#define CAMLnoreturn ((void)0)
#define CAMLreturn0 do { CAMLdrop; return; } while (0)
#define CAMLreturnT(type, result) do { type pannier_returned = (result); CAMLdrop; return pannier_returned; } while (0)
#define CAMLreturn(result) CAMLreturnT(value, result)

/* An older way to keep variables alive, from a Begin_roots to its End_roots. */
#define PANNIER_BEGIN_ROOTS(count, length, ...) { PANNIER_ROOTS(of_section, count, length, __VA_ARGS__);
#define Begin_roots1(a) PANNIER_BEGIN_ROOTS(1, 1, &(a))
#define Begin_roots2(a, b) PANNIER_BEGIN_ROOTS(2, 1, &(a), &(b))
#define Begin_roots3(a, b, c) PANNIER_BEGIN_ROOTS(3, 1, &(a), &(b), &(c))
#define Begin_roots4(a, b, c, d) PANNIER_BEGIN_ROOTS(4, 1, &(a), &(b), &(c), &(d))
#define Begin_roots5(a, b, c, d, e) PANNIER_BEGIN_ROOTS(5, 1, &(a), &(b), &(c), &(d), &(e))
#define Begin_roots_block(array, length) PANNIER_BEGIN_ROOTS(1, length, array)
#define Begin_root Begin_roots1
#define End_roots() CAML_LOCAL_ROOTS = pannier_roots_of_section.next; }

#endif
