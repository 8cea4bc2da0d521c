/* Tracing. This runtime records no events. */

#ifndef CAML_RUNTIME_EVENTS_H
#define CAML_RUNTIME_EVENTS_H

#include "mlvalues.h"

/* Raises Failure. */
PANNIER_EXTERN void caml_runtime_events_start(void);
PANNIER_EXTERN void caml_runtime_events_pause(void);
PANNIER_EXTERN void caml_runtime_events_resume(void);
PANNIER_EXTERN int caml_runtime_events_are_active(void);

#endif
