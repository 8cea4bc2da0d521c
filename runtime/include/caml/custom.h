/* Blocks of foreign data with their own operations. */

#ifndef CAML_CUSTOM_H
#define CAML_CUSTOM_H

#include "mlvalues.h"

struct custom_fixed_length {
  intnat bsize_32;
  intnat bsize_64;
};

struct custom_operations {
  const char *identifier;
  void (*finalize)(value block);
  int (*compare)(value a, value b);
  intnat (*hash)(value block);
  void (*serialize)(value block, uintnat *bytes_32, uintnat *bytes_64);
  uintnat (*deserialize)(void *data);
  int (*compare_ext)(value a, value b);
  const struct custom_fixed_length *fixed_length;
};

#define custom_finalize_default NULL
#define custom_compare_default NULL
#define custom_hash_default NULL
#define custom_serialize_default NULL
#define custom_deserialize_default NULL
#define custom_compare_ext_default NULL
#define custom_fixed_length_default NULL

#define Custom_ops_val(v) (*(const struct custom_operations **)(v))

/* The block holds used / allowance of some resource, which hastens the next collection. */
CAMLextern value caml_alloc_custom(const struct custom_operations *operations, uintnat bytes, mlsize_t used,
                                   mlsize_t allowance);
/* The block holds outside_bytes of other memory. */
CAMLextern value caml_alloc_custom_mem(const struct custom_operations *operations, uintnat bytes,
                                       mlsize_t outside_bytes);

/* Lets Marshal read blocks of this kind. */
CAMLextern void caml_register_custom_operations(const struct custom_operations *operations);
CAMLextern const struct custom_operations *caml_find_custom_operations(const char *identifier);

#endif
