// What counted code calls. That code holds the C library's declarations, so none is included here.
#pragma once

#include "../running/formulas.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}

struct CountedScope : CountedFrame {
  ~CountedScope() { countedClose(this); }
};

template <class T> auto countedValue(T number, int) -> decltype(__int128(number * 1)) {
  return number;
}
template <class T> __int128 countedValue(T *pointer, int) {
  return reinterpret_cast<unsigned long>(pointer) / sizeof(T);
}
template <class T> auto countedValue(T iterator, long) -> decltype(__int128(iterator - iterator)) {
  return countedValue(iterator.base(), 0);
}
#define COUNTED_VALUE(x) countedValue(x, 0)
#else
#define COUNTED_VALUE(x) __builtin_choose_expr(IS_POINTER(x), (unsigned long)(x) / STRIDE(x), (x))
#endif

// A list ends in a null pointer, or comes back to its first node.
#define COUNTED_LENGTH(first, link)                                                                \
  ({                                                                                               \
    long countedNodes = 0;                                                                         \
    for (__typeof__(&*(first)) countedNode = (first);                                              \
         countedNode && countedNodes < 1 << 20 && (!countedNodes || countedNode != (first));       \
         countedNode = countedNode->link)                                                          \
      countedNodes++;                                                                              \
    countedNodes;                                                                                  \
  })

#define COUNTED_FRAME(frame)                                                                       \
  __attribute__((cleanup(countedClose))) CountedFrame frame;                                       \
  frame.open = frame.starting = 0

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
