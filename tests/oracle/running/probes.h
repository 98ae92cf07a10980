// What the probed form of a program calls. runtime.c defines it.
#pragma once

typedef unsigned __int128 Word;
typedef void Call(const Word *inputs);

enum { SPARE_ARENA = 6 };

extern Call *const calls[];
extern volatile int counting;
extern unsigned long trips[6], fuel;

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

int enter(int site, const long *values, int count);
void outOfFuel(void);
void after(const long *values, int count);
void leave(int *entered);

#define WORDS(...) (long[]){__VA_ARGS__}, sizeof((long[]){__VA_ARGS__}) / sizeof(long)
#define ADDRESS(pointer) ((unsigned long)(pointer) / sizeof *(pointer))
#define HALVES(wide) (wide), (Word)(wide) >> 64

// The cleanup sees every way out of the block, `return` and `goto` too.
#define ENTER(site, ...)                                                                           \
  __attribute__((cleanup(leave))) int entered = enter(site, WORDS(__VA_ARGS__))
#define AFTER(...) after(WORDS(__VA_ARGS__))
#define TRIP(site) (trips[site]++, fuel-- ? (void)0 : outOfFuel())

#define COUNTING(step)                                                                             \
  ({                                                                                               \
    counting = 1;                                                                                  \
    __auto_type stepped = (step);                                                                  \
    counting = 0;                                                                                  \
    stepped;                                                                                       \
  })
