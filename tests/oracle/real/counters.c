// Writes a line for each distinct entry into a loop to the file that $ENTRIES names:
//   loop trips values...
// The last line is `-1` and the number of all entries.
#include "counters.h"

#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 1 << 18 };

long countedEscape[sizeof(jmp_buf) / sizeof(long) + 1];
volatile int countedReading;

static FILE *out;
static long entries;
// Entries already written. One that is pushed out is merely written again.
static CountedFrame written[SLOTS];

static int isNew(const CountedFrame *frame) {
  unsigned long hash = frame->loop * 1000003 + frame->trips;
  for (int i = 0; i < frame->count; i++)
    hash = hash * 1000003 + frame->values[i];
  CountedFrame *slot = &written[(hash * 0x9e3779b97f4a7c15 >> 32) % SLOTS];
  if (slot->open && slot->loop == frame->loop && slot->trips == frame->trips &&
      slot->count == frame->count &&
      !memcmp(slot->values, frame->values, frame->count * sizeof *frame->values))
    return 0;
  *slot = *frame;
  return 1;
}

void countedClose(CountedFrame *frame) {
  entries += frame->open;
  if (frame->open && isNew(frame)) {
    fprintf(out, "%ld %ld", frame->loop, frame->trips);
    for (int i = 0; i < frame->count; i++)
      fprintf(out, frame->values[i] < 0 ? " %ld" : " %lu", (long)frame->values[i]);
    fputc('\n', out);
  }
  frame->open = 0;
}

void countedOpen(CountedFrame *frame, long loop) {
  countedClose(frame);
  frame->open = 1;
  frame->loop = loop;
  frame->starting = frame->count = frame->trips = 0;
}

void countedKeep(CountedFrame *frame, const __int128 *values, int count) {
  assert(count * sizeof *values <= sizeof frame->values);
  memcpy(frame->values, values, count * sizeof *values);
  frame->count = count;
}

static void fault(int signal) {
  if (!countedReading)
    abort();
  _longjmp(*(jmp_buf *)countedEscape, 1);
}

__attribute__((constructor(101))) static void start(void) {
  out = fopen(getenv("ENTRIES"), "w");
  assert(out);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = fault, .sa_flags = SA_NODEFER}, 0);
}

__attribute__((destructor)) static void finish(void) { fprintf(out, "-1 %ld\n", entries); }
