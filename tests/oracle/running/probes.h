// What the probed form of a program calls. runtime.c defines it.
#pragma once

#include "formulas.h"

typedef unsigned __int128 Word;
typedef void Call(const Word *inputs);

enum { SPARE_ARENA = 6 };

// NAMED gives a name's value and its shape: for a pointer, the size of its element. For an integer
// of up to 64 bits, it is minus its width, and one less if it is signed once promoted. Anything
// else has 0.
#define INTEGER_SHAPE(x)                                                                           \
  (__builtin_classify_type(x) > 4 || sizeof(x) > 8 ? 0 : -8L * sizeof(x) - IS_SIGNED(x))
#define IS_SIGNED(x) ((__typeof__((x) + 0))-1 < (__typeof__((x) + 0))0)

#ifdef __cplusplus
extern "C" {
#endif

/// Calls one of the batch's programs. CALLS defines it.
void invoke(int program, const Word *inputs);

extern volatile int counting;
/// Set while an exception or a `longjmp` is on its way out of the loops' function.
extern int escaping;
/// The line of the jump that is leaving a loop, or in IR the number of its block.
extern int way;
extern unsigned long returned;

/// A page of numbers from 0 to 7, each `size` bytes wide. Stepping off it traps.
void *arena(int index, int size);
/// 64 bytes that hold a string of this length, and more strings after it. Stepping past them traps.
char *text(int length);
long textStart(void);
long textZeros(void);
/// A number from 0 to 7.
int sample(void);
/// If set, `sample` calls it now and then, as code in another file may call back into this one.
extern void (*meddler)(int);

// A call that cannot throw compiles faster.
#define PROBE __attribute__((nothrow))
PROBE int enter(int site, const long *values, int count);
PROBE void countTrip(int site);
/// Counts toward the run's budget, as this many trips do.
PROBE void burnFuel(int amount);
/// Raises one of the values recorded on entry to the outermost loop, if it is less than this.
PROBE void noteElement(int index, long value);
PROBE void after(const long *values, int count);
PROBE void leave(int *entered);
/// How many loops are under way. `leaveTo` ends those past that many, where no cleanup does.
int nesting(void);
void leaveTo(int kept);
/// A run of an IR loop's header. `around` loops are under way outside it.
void header(int site, int around, int first, const long *values, int count);

#ifdef __cplusplus
}

// An iterator counts as the pointer that it wraps.
template <class T> auto unwrapped(T x, int) noexcept -> decltype(+x.base()) { return x.base(); }
template <class T> T unwrapped(T x, long) noexcept { return x; }
template <class T> constexpr long shape = INTEGER_SHAPE(T{});
template <class T> constexpr long shape<T *> = sizeof(T);
template <> inline constexpr long shape<void *> = 1;
#define NAMED(...) (long)unwrapped(__VA_ARGS__, 0), shape<decltype(unwrapped(__VA_ARGS__, 0))>
#define AUTO auto
#else
#define NAMED(x) (long)(x), IS_POINTER(x) ? STRIDE(x) : INTEGER_SHAPE(x)
#define AUTO __auto_type
#endif

#define ADDRESS(pointer) ((unsigned long)(pointer) / sizeof *(pointer))
#define HALVES(wide) (wide), (Word)(wide) >> 64

#define OPEN_LOOP(site, ...)                                                                       \
  ({                                                                                               \
    const long probed[] = {__VA_ARGS__ 0};                                                         \
    enter(site, probed, sizeof probed / sizeof(long) - 1);                                         \
  })
// The cleanup sees every way out of the block: `return`, `goto` and exceptions too.
#define ENTER(...) __attribute__((cleanup(leave))) int entered = OPEN_LOOP(__VA_ARGS__)
#define AFTER(...)                                                                                 \
  ({                                                                                               \
    const long probed[] = {__VA_ARGS__ 0};                                                         \
    after(probed, sizeof probed / sizeof(long) - 1);                                               \
  })

#if defined(__OPTIMIZE__) || !defined(__clang__) // These builds move their traps about.
#define COUNTING(step) (step)
#else
#define COUNTING(step)                                                                             \
  ({                                                                                               \
    counting = 1;                                                                                  \
    AUTO stepped = (step);                                                                         \
    counting = 0;                                                                                  \
    stepped;                                                                                       \
  })
#endif

// A caller stands for another file, so nothing is inlined into it.
#ifdef __clang__
#define CALLER(name)                                                                               \
  __attribute__((optnone, noinline, no_sanitize("undefined"))) static void name(const Word *in)
#else
#define CALLER(name)                                                                               \
  __attribute__((optimize(0), no_sanitize_undefined)) static void name(const Word *in)
#endif
// One handler for all the callers compiles faster than one in each.
#ifdef __cplusplus
#define CATCHING(call)                                                                             \
  try {                                                                                            \
    call;                                                                                          \
  } catch (int) {                                                                                  \
    returned = -1;                                                                                 \
  }
#else
#define CATCHING(call) call;
#endif
#define CALLS(...)                                                                                 \
  void invoke(int program, const Word *inputs) {                                                   \
    static Call *const calls[] = {__VA_ARGS__};                                                    \
    CATCHING(calls[program](inputs))                                                               \
  }
