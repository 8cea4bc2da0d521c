#include <string.h>
#include <caml/mlvalues.h>
#include <caml/address_class.h>
#include <caml/alloc.h>
#include <caml/bigarray.h>
#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/intext.h>
#include <caml/memory.h>
#include <caml/minor_gc.h>
#include <caml/threads.h>

value formatted(value text) {
  return caml_alloc_sprintf("%s %d %d %d %d %d %d %.1f %ld", String_val(text), 1, 2, 3, 4, 5, 6, 7.5, 8L);
}

value joined(value unit) {
  char *text = caml_stat_strconcat(7, "a", "b", "c", "d", "e", "f", "g");
  value result = caml_copy_string(text);
  caml_stat_free(text);
  return result;
}

value shaped(value unit) {
  return caml_ba_alloc_dims(CAML_BA_UINT8, 5, NULL, (intnat)1, (intnat)2, (intnat)3, (intnat)4, (intnat)5);
}

value nine(value a, value b) { return caml_alloc_9(0, a, b, a, b, a, b, a, b, a); }

value attempt(value f, value x) {
  CAMLparam0();
  CAMLlocalresult(result);
  result = caml_callback_res(f, x);
  caml_minor_collection();
  CAMLreturn(caml_alloc_1(caml_result_is_exception(result), result.data));
}

value send(value object, value name) {
  value method = caml_get_public_method(object, caml_hash_variant(String_val(name)));
  return method ? caml_alloc_some(caml_callback(method, object)) : Val_none;
}

value through_malloc(value v) {
  char *message;
  intnat length;
  caml_output_value_to_malloc(v, Val_emptylist, &message, &length);
  return caml_input_value_from_malloc(message, 0);
}

value too_small(value v) {
  char room[24];
  return Val_long(caml_output_value_to_block(v, Val_emptylist, room, sizeof room));
}

value table(value unit) {
  struct ext_table names;
  value result;
  caml_ext_table_init(&names, 1);
  for (const char *name = "abcde"; *name; name++) caml_ext_table_add(&names, caml_stat_strdup(name));
  caml_ext_table_remove(&names, names.contents[1]);
  result = caml_alloc_sprintf("%d %s", names.size, (char *)names.contents[1]);
  caml_ext_table_free(&names, 1);
  return result;
}

value is_aligned(value unit) {
  caml_stat_block whole;
  char *start = caml_stat_alloc_aligned(100, 8, &whole);
  int holds = (uintnat)(start + 8) % Page_size == 0;
  caml_stat_free(whole);
  return Val_bool(holds);
}

value grows_old(value unit) {
  value block = caml_copy_string("young");
  int was_young = Is_young(block);
  Begin_roots1(block);
  caml_minor_collection();
  End_roots();
  return Val_bool(was_young && !Is_young(block) && !strcmp(String_val(block), "young"));
}

value knows_its_lock(value unit) {
  int before = Caml_state_opt != NULL, during;
  caml_release_runtime_system();
  during = Caml_state_opt != NULL;
  caml_acquire_runtime_system();
  return Val_bool(before && !during);
}

static int begun, ended;
static void count_begun(void) { begun++; }
static void count_ended(void) { ended++; }

value hooks_run(value unit) {
  caml_minor_gc_begin_hook = count_begun;
  caml_minor_gc_end_hook = count_ended;
  caml_alloc_tuple(1);
  caml_minor_collection();
  return Val_bool(begun > 0 && begun == ended);
}

static value found;
static void look(const value *place, char *name) {
  if (!strcmp(name, "wanted")) found = *place;
}

value find_named(value unit) {
  caml_iterate_named_values(look);
  return found;
}

value swap(value cell, value expected, value v) { return Val_bool(caml_atomic_cas_field(cell, 0, expected, v)); }
