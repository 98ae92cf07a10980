// What the probed form of a program calls. runtime.c defines it.
#pragma once

typedef unsigned __int128 Word;
typedef void Call(const Word *inputs);

enum { SPARE_ARENA = 7 };

extern Call *const calls[];
extern volatile int counting;

/// A page of numbers from 0 to 7, each `size` bytes wide. Stepping off it traps.
void *arena(int index, int size);
int enter(int site, const Word *values, int count);
void trip(void);
void after(const Word *values, int count);
void leave(int *entered);

#define WORDS(...) (Word[]){__VA_ARGS__}, sizeof((Word[]){__VA_ARGS__}) / sizeof(Word)
#define ADDRESS(pointer) ((unsigned long)(pointer) / sizeof *(pointer))

// The cleanup sees every way out of the block, `return` and `goto` too.
#define ENTER(site, ...)                                                                           \
  __attribute__((cleanup(leave))) int entered = enter(site, WORDS(__VA_ARGS__))
#define AFTER(...) after(WORDS(__VA_ARGS__))

#define COUNTING(step)                                                                             \
  ({                                                                                               \
    counting = 1;                                                                                  \
    __auto_type stepped = (step);                                                                  \
    counting = 0;                                                                                  \
    stepped;                                                                                       \
  })
