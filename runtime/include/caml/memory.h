/* The write barrier, and keeping values alive from C. */

#ifndef CAML_MEMORY_H
#define CAML_MEMORY_H

#include <string.h>
#include "fail.h"
#include "mlvalues.h"

/* Stores through the write barrier. The value is computed first, since that may move the block. */
#define Store_field(block, index, v)                   \
  do {                                                 \
    value pannier_stored = (v);                        \
    caml_modify(&Field(block, index), pannier_stored); \
  } while (0)

CAMLextern void caml_modify(volatile value *field, value v);
CAMLextern void caml_initialize(volatile value *field, value v);

/* A block of the major heap, which only Gc.compact moves. Allocating it moves nothing. */
CAMLextern value caml_alloc_shr(mlsize_t size, tag_t tag);
CAMLextern value caml_check_urgent_gc(value root);
CAMLextern void caml_minor_collection(void);

CAMLextern void caml_register_global_root(value *root);
CAMLextern void caml_remove_global_root(value *root);
CAMLextern void caml_register_generational_global_root(value *root);
CAMLextern void caml_remove_generational_global_root(value *root);
CAMLextern void caml_modify_generational_global_root(value *root, value v);

/* Memory outside the heap. Unless their names end in _noexc, these raise Out_of_memory rather than give a null. */
Caml_inline void *pannier_allocated(void *memory, size_t bytes) {
  if (!memory && bytes > 0) caml_raise_out_of_memory();
  return memory;
}

Caml_inline void *caml_stat_alloc(size_t bytes) { return pannier_allocated(malloc(bytes), bytes); }
Caml_inline void *caml_stat_resize(void *memory, size_t bytes) {
  return pannier_allocated(realloc(memory, bytes), bytes);
}
Caml_inline char *caml_stat_strdup(const char *string) {
  return strcpy((char *)caml_stat_alloc(strlen(string) + 1), string);
}
#define caml_stat_alloc_noexc malloc
#define caml_stat_calloc_noexc calloc
#define caml_stat_resize_noexc realloc
#define caml_stat_free free

/* Local roots: a chain of links on the stack, each pointing at up to five arrays of one length. */
struct pannier_roots {
  struct pannier_roots *next;
  size_t table_count;
  size_t table_length;
  value *tables[5];
};

/* The start of the runtime's record for each thread. */
struct pannier_state {
  void *handler;
  struct pannier_roots *roots;
  int compare_unordered;
};
CAMLextern __thread struct pannier_state caml_state __attribute__((tls_model("initial-exec")));

/* The comparison of a custom block sets this when it meets a NaN. */
#define caml_compare_unordered (caml_state.compare_unordered)

Caml_inline int pannier_link_roots(struct pannier_roots *link) {
  caml_state.roots = link;
  return 0;
}

/* It expands to declarations only, so that more may follow in any dialect of C. */
#define PANNIER_ROOTS(name, count, length, ...)                                                         \
  struct pannier_roots pannier_roots_##name = {caml_state.roots, count, (size_t)(length), {__VA_ARGS__}}; \
  CAMLunused int pannier_linked_##name = pannier_link_roots(&pannier_roots_##name)

#define CAMLparam0() CAMLunused struct pannier_roots *pannier_outer_roots = caml_state.roots
#define CAMLxparam1(a) PANNIER_ROOTS(a, 1, 1, &a)
#define CAMLxparam2(a, b) PANNIER_ROOTS(a, 2, 1, &a, &b)
#define CAMLxparam3(a, b, c) PANNIER_ROOTS(a, 3, 1, &a, &b, &c)
#define CAMLxparam4(a, b, c, d) PANNIER_ROOTS(a, 4, 1, &a, &b, &c, &d)
#define CAMLxparam5(a, b, c, d, e) PANNIER_ROOTS(a, 5, 1, &a, &b, &c, &d, &e)
#define CAMLxparamN(array, length) PANNIER_ROOTS(array, 1, length, array)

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
#define CAMLlocalresult(result) caml_result result = Result_unit; PANNIER_ROOTS(result, 1, 1, &result.data)

Caml_inline value *pannier_cleared(value *array, size_t length) {
  while (length > 0) array[--length] = Val_unit;
  return array;
}

#define CAMLlocalN(array, length) value array[length]; PANNIER_ROOTS(array, 1, length, pannier_cleared(array, length))

#define CAMLdrop (caml_state.roots = pannier_outer_roots)
#define CAMLnoreturn ((void)0)
#define CAMLreturn0 do { CAMLdrop; return; } while (0)
#define CAMLreturnT(type, result) do { type pannier_returned = (result); CAMLdrop; return pannier_returned; } while (0)
#define CAMLreturn(result) CAMLreturnT(value, result)

#endif
