// What counted code calls. That code holds the C library's declarations, so none is included here.
#pragma once

#include "../running/formulas.h"

/// One loop in one call of its function. An entry ends at the next one, or with the call.
typedef struct {
  int open, starting, count;
  long loop, trips;
  __int128 values[12];
} CountedFrame;

extern long countedEscape[];
extern volatile int countedReading;

__attribute__((returns_twice)) int countedMark(long *escape) __asm__("_setjmp");
void countedClose(CountedFrame *frame);
void countedOpen(CountedFrame *frame, long loop);
void countedKeep(CountedFrame *frame, const __int128 *values, int count);

#define COUNTED_FRAME(frame)                                                                       \
  __attribute__((cleanup(countedClose))) CountedFrame frame;                                       \
  frame.open = frame.starting = 0

#define COUNTED_VALUE(x) __builtin_choose_expr(IS_POINTER(x), (unsigned long)(x) / STRIDE(x), (x))

// A name such as `p->n` may have no value where the loop would not read it. That fault is caught.
#define COUNTED_ENTER(frame, loop, ...)                                                            \
  ({                                                                                               \
    countedOpen(&frame, loop);                                                                     \
    if (!countedMark(countedEscape)) {                                                             \
      countedReading = 1;                                                                          \
      const __int128 countedValues[] = {__VA_ARGS__};                                              \
      countedKeep(&frame, countedValues, sizeof countedValues / sizeof(__int128));                 \
    }                                                                                              \
    countedReading = 0;                                                                            \
  })
