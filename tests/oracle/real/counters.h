// What counted code calls. That code holds the C library's declarations, so none is included here.
#pragma once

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

#define COUNTED_IS_POINTER(x) (__builtin_classify_type(x) == __builtin_classify_type((char *)0))
#define COUNTED_VALUE(x)                                                                           \
  __builtin_choose_expr(                                                                           \
      COUNTED_IS_POINTER(x),                                                                       \
      (unsigned long)(x) / sizeof *__builtin_choose_expr(COUNTED_IS_POINTER(x), (x), ""), (x))
#define COUNTED_STRLEN(s) __builtin_strlen((const char *)(s))
// `x` is a sum, and stands without parentheses so that it is added up in 128 bits.
#define COUNTED_WIDE(x) ((__int128)0 + x)
#define COUNTED_MOD(x, m) ((COUNTED_WIDE(x) % (m) + (m)) % (m))
#define COUNTED_MIN(x, y) __builtin_elementwise_min(COUNTED_WIDE(x), COUNTED_WIDE(y))
#define COUNTED_MAX(x, y) __builtin_elementwise_max(COUNTED_WIDE(x), COUNTED_WIDE(y))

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
