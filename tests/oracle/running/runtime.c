// Calls probed programs as standard input orders, and prints a line for entries into their loops:
//   program run site ending trips-of-each-site... | values before... | values after...
// A run that traps also prints `trap program run`.
#include "probes.h"

#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_SITES = 6, MOST_VALUES = 32, ARENAS = SPARE_ARENA + 1, GUARD_PAGES = 256 };
enum Ending { LEFT, OVER_BUDGET, TRAPPED, COUNTER_OVERFLOWED };

typedef struct {
  int site, beforeCount, afterCount;
  long trips[MOST_SITES];
  Word before[MOST_VALUES], after[MOST_VALUES];
} Entry;

volatile int counting;

static int program, run, depth;
static long spent, trips[MOST_SITES], entries[MOST_SITES];
static Entry nest[MOST_SITES], latest[MOST_SITES];
static char *arenas[ARENAS];
static sigjmp_buf stop;

void *arena(int index, int size) {
  assert(index < ARENAS);
  const int page = getpagesize();
  if (!arenas[index]) {
    char *guarded = mmap(0, 2 * GUARD_PAGES * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    arenas[index] = guarded + GUARD_PAGES * page;
    const int failed = mprotect(arenas[index], page, PROT_READ | PROT_WRITE);
    assert(!failed);
  }
  memset(arenas[index], 0, page);
  unsigned state = run * ARENAS + index;
  for (int at = 0; at < page; at += size) {
    state = state * 1664525 + 1013904223;
    arenas[index][at] = state >> 29;
  }
  return arenas[index];
}

static void printWords(const Word *words, int count) {
  putchar('|');
  for (int i = 0; i < count; i++)
    printf(" %lx%016lx", (unsigned long)(words[i] >> 64), (unsigned long)words[i]);
}

static void print(const Entry *entry, enum Ending ending) {
  printf("%d %d %d %d", program, run, entry->site, ending);
  for (int site = 0; site < MOST_SITES; site++)
    printf(" %ld", entry->trips[site]);
  printWords(entry->before, entry->beforeCount);
  printWords(entry->after, entry->afterCount);
  putchar('\n');
}

int enter(int site, const Word *values, int count) {
  assert(site < MOST_SITES && depth < MOST_SITES && count <= MOST_VALUES);
  Entry *entry = &nest[depth++];
  entry->site = site;
  entry->beforeCount = count;
  entry->afterCount = 0;
  memcpy(entry->before, values, count * sizeof *values);
  memcpy(entry->trips, trips, sizeof trips);
  return 0;
}

void trip(void) {
  trips[nest[depth - 1].site]++;
  if (++spent > BUDGET)
    siglongjmp(stop, OVER_BUDGET);
}

void after(const Word *values, int count) {
  nest[depth - 1].afterCount = count;
  memcpy(nest[depth - 1].after, values, count * sizeof *values);
}

static Entry *pop(void) {
  Entry *entry = &nest[--depth];
  for (int site = 0; site < MOST_SITES; site++)
    entry->trips[site] = trips[site] - entry->trips[site];
  return entry;
}

/// An inner loop may be entered thousands of times. These are printed, and so is the last.
static int isSampled(long ordinal) { return ordinal <= 3 || ordinal == 7 || ordinal == 130; }

void leave(int *entered) {
  const Entry *entry = pop();
  if (isSampled(++entries[entry->site]))
    print(entry, LEFT);
  else
    latest[entry->site] = *entry;
}

static void trap(int signal) { siglongjmp(stop, counting ? COUNTER_OVERFLOWED : TRAPPED); }

static void call(const Word *inputs) {
  spent = counting = 0;
  memset(entries, 0, sizeof entries);
  enum Ending ending = sigsetjmp(stop, 1);
  if (ending == LEFT)
    calls[program](inputs);
  if (ending >= TRAPPED)
    printf("trap %d %d\n", program, run);
  for (int site = 0; site < MOST_SITES; site++)
    if (!isSampled(entries[site]))
      print(&latest[site], LEFT);
  while (depth > 0) {
    print(pop(), ending);
    if (ending == COUNTER_OVERFLOWED)
      ending = TRAPPED; // The counter was the innermost loop's alone.
  }
}

int main(void) {
  const int traps[] = {SIGILL, SIGTRAP, SIGFPE, SIGSEGV};
  for (int i = 0; i < sizeof traps / sizeof *traps; i++)
    signal(traps[i], trap);
  for (int count; scanf("%d %d %d", &program, &run, &count) == 3;) {
    Word inputs[MOST_VALUES];
    assert(count <= MOST_VALUES);
    for (int i = 0; i < count; i++) {
      unsigned long high, low;
      if (scanf("%lx %lx", &high, &low) != 2)
        return 1;
      inputs[i] = (Word)high << 64 | low;
    }
    call(inputs);
  }
}
