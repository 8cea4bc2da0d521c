#include <pthread.h>
#include <caml/mlvalues.h>
#include <caml/callback.h>
#include <caml/threads.h>

static void *visit(void *unused) {
  caml_c_thread_register();
  caml_acquire_runtime_system();
  caml_callback(*caml_named_value("visit"), Val_unit);
  caml_release_runtime_system();
  caml_c_thread_unregister();
  return NULL;
}

value start_visitor(value unit) {
  pthread_t thread;
  pthread_create(&thread, NULL, visit, NULL);
  pthread_detach(thread);
  return Val_unit;
}
