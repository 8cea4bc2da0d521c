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
PANNIER_EXTERN value caml_alloc_custom(const struct custom_operations *operations, uintnat bytes, mlsize_t used,
                                       mlsize_t allowance);
/* The block holds outside_bytes of other memory. */
PANNIER_EXTERN value caml_alloc_custom_mem(const struct custom_operations *operations, uintnat bytes,
                                           mlsize_t outside_bytes);

/* Lets Marshal read blocks of this kind. */
PANNIER_EXTERN void caml_register_custom_operations(const struct custom_operations *operations);

/* The comparison of a custom block sets this when it meets a NaN. */
#define caml_compare_unordered (caml_state.compare_unordered)

/* The field of Gc.control, and the bytes that a whole allowance counts as. */
PANNIER_EXTERN uintnat caml_custom_major_ratio;
PANNIER_EXTERN mlsize_t caml_custom_get_max_major(void);

#ifdef CAML_INTERNALS
PANNIER_EXTERN struct custom_operations *caml_find_custom_operations(const char *identifier);
PANNIER_EXTERN struct custom_operations *caml_final_custom_operations(void (*finalize)(value block));
PANNIER_EXTERN const struct custom_operations caml_int32_ops;
PANNIER_EXTERN const struct custom_operations caml_int64_ops;
PANNIER_EXTERN const struct custom_operations caml_nativeint_ops;
PANNIER_EXTERN const struct custom_operations caml_ba_ops;
#endif

#endif
