#include <caml/alloc.h>
#include <caml/bigarray.h>
#include <caml/callback.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/intext.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <caml/unixsupport.h>

static value kept = Val_unit;

value keep(value v) {
  static int registered;
  if (!registered++) caml_register_generational_global_root(&kept);
  caml_modify_generational_global_root(&kept, v);
  return Val_unit;
}

value recall(value unit) { return kept; }

value gather(value a, value b, value c, value d, value e, value f, value g, value h) {
  CAMLparam5(a, b, c, d, e);
  CAMLxparam3(f, g, h);
  CAMLlocal1(array);
  array = caml_alloc(8, 0);
  value items[] = {a, b, c, d, e, f, g, h};
  for (int i = 0; i < 8; i++) Store_field(array, i, items[i]);
  CAMLreturn(array);
}

double weigh(intnat n, double a, double b, double c, double d, double e, double f, double g, double h, double i,
             int32_t m) {
  return n + a + b + c + d + e + f + g + h + 100 * i + 1000 * m;
}

value attempt(value f) {
  CAMLparam1(f);
  CAMLlocalN(arguments, 7);
  for (int i = 0; i < 7; i++) arguments[i] = caml_alloc_sprintf("<%d>", i);
  value result = caml_callbackN_exn(f, 7, arguments);
  if (Is_exception_result(result)) caml_raise_with_arg(*caml_named_value("wrapped"), Extract_exception(result));
  CAMLreturn(result);
}

value variant(value name) { return caml_hash_variant(String_val(name)); }

value squares(value length) {
  value array = caml_ba_alloc_dims(CAML_BA_INT32 | CAML_BA_C_LAYOUT, 1, NULL, Long_val(length));
  int32_t *data = Caml_ba_data_val(array);
  for (intnat i = 0; i < Caml_ba_array_val(array)->dim[0]; i++) data[i] = i * i;
  return array;
}

static void write_ticket(value ticket, uintnat *bytes_32, uintnat *bytes_64) {
  caml_serialize_int_4(Int32_val(ticket));
  *bytes_32 = *bytes_64 = 4;
}

static uintnat read_ticket(void *data) {
  *(int32_t *)data = caml_deserialize_sint_4();
  return 4;
}

static struct custom_operations ticket_operations = {
    .identifier = "test.ticket", .serialize = write_ticket, .deserialize = read_ticket};

value ticket(value number) {
  caml_register_custom_operations(&ticket_operations);
  value block = caml_alloc_custom_mem(&ticket_operations, 4, 0);
  Int32_val(block) = Int_val(number);
  return block;
}

value ticket_number(value ticket) { return Val_int(Int32_val(ticket)); }

value enter(value folder) {
  if (chdir(String_val(folder)) != 0) caml_uerror("chdir", folder);
  return Val_unit;
}
