/* Channels, for stubs that work on their buffers. */

#ifndef CAML_IO_H
#define CAML_IO_H

#ifdef CAML_INTERNALS
#include <sys/types.h>
#include "mlvalues.h"

#define IO_BUFFER_SIZE 65536

typedef off_t file_offset;
PANNIER_EXTERN value caml_copy_int64(int64_t n);
#define Val_file_offset(offset) caml_copy_int64(offset)
#define File_offset_val(v) ((file_offset)Int64_val(v))

/* The start of a channel. Its buffer lies from buff to end. Input that is yet to be read lies from curr to max, and
   output that is yet to be sent from buff to curr. offset is the descriptor's, in its file. */
struct channel {
  int fd;
  file_offset offset;
  char *end;
  char *curr;
  char *max;
  char *buff;
  int flags;
};
enum { CHANNEL_FLAG_UNBUFFERED = 16 };

#define Channel(v) (*(struct channel **)Data_custom_val(v))

/* Other threads may run, and blocks move, while it waits. An exception from the stub unlocks the channel. */
PANNIER_EXTERN void caml_channel_lock(struct channel *channel);
PANNIER_EXTERN void caml_channel_unlock(struct channel *channel);
#define Lock(channel) caml_channel_lock(channel)
#define Unlock(channel) caml_channel_unlock(channel)

PANNIER_EXTERN value caml_ml_open_descriptor_in(value descriptor);
PANNIER_EXTERN value caml_ml_open_descriptor_out(value descriptor);

/* A channel that has no value yet. It ends with caml_close_channel, or with the value that caml_alloc_channel makes. */
PANNIER_EXTERN struct channel *caml_open_descriptor_in(int descriptor);
PANNIER_EXTERN struct channel *caml_open_descriptor_out(int descriptor);
PANNIER_EXTERN value caml_alloc_channel(struct channel *channel);
PANNIER_EXTERN void caml_close_channel(struct channel *channel);

/* For the rest, the caller locks a channel that other threads may use.
   Blocks may move, so the bytes must lie outside the heap. */
PANNIER_EXTERN int caml_channel_binary_mode(struct channel *channel);
PANNIER_EXTERN file_offset caml_channel_size(struct channel *channel);
PANNIER_EXTERN file_offset caml_pos_in(struct channel *channel);
PANNIER_EXTERN file_offset caml_pos_out(struct channel *channel);
PANNIER_EXTERN void caml_seek_in(struct channel *channel, file_offset offset);
PANNIER_EXTERN void caml_seek_out(struct channel *channel, file_offset offset);

PANNIER_EXTERN void caml_flush(struct channel *channel);
PANNIER_EXTERN void caml_flush_if_unbuffered(struct channel *channel);
PANNIER_EXTERN void caml_putch(struct channel *channel, int byte);
PANNIER_EXTERN void caml_putword(struct channel *channel, uint32_t word);
PANNIER_EXTERN unsigned char caml_getch(struct channel *channel);
PANNIER_EXTERN uint32_t caml_getword(struct channel *channel);

/* These move some of the bytes, and count them. */
PANNIER_EXTERN int caml_putblock(struct channel *channel, const char *bytes, intnat length);
PANNIER_EXTERN int caml_getblock(struct channel *channel, char *bytes, intnat length);

/* These move them all, as far as there is input. */
PANNIER_EXTERN void caml_really_putblock(struct channel *channel, const char *bytes, intnat length);
PANNIER_EXTERN intnat caml_really_getblock(struct channel *channel, char *bytes, intnat length);
#endif

#endif
