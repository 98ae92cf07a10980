// Calls probed programs as standard input orders: program, run, count and inputs, each a Word.
// Writes a record of 64-bit words for entries into their loops: an Entry, with only the values
// used. Each run ends with one for site -1. Its counts are those of the whole run, and its values
// are the result and the entries into each loop.
#include "probes.h"

#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOST_SITES = 6, MOST_VALUES = 128 };
enum { MOST_RECORDS = 16 * MOST_SITES, MOST_DEPTH = 2 * MOST_SITES, NO_WAY = -1 };
enum { TEXT_ARENA = SPARE_ARENA + 1, ARENAS, PAGE = 4096, GUARD = 1 << 20, TEXT = 64 };
enum Ending { LEFT, OVER_BUDGET, ABORTED, ESCAPED, TRAPPED, COUNTER_OVERFLOWED };

typedef struct {
  long beforeCount, afterCount, run, program, site, ending, way;
  long trips[MOST_SITES];
  long values[2 * MOST_VALUES];
} Entry;

volatile int counting;
int escaping, way;
void (*meddler)(int);
unsigned long returned;

static int program, run, depth, recorded, overruns;
static volatile int running, ticks;
static unsigned long trips[MOST_SITES];
static long fuel;
static unsigned state;
static long entries[MOST_SITES];
static int waysBefore[MOST_DEPTH];
static Entry nest[MOST_DEPTH], latest[MOST_SITES], records[MOST_RECORDS];
static char *arenas[ARENAS];
static sigjmp_buf stop;

static unsigned draw(void) { return (state = state * 1664525 + 1013904223) >> 29; }

/// Some runs see nothing but the least or the greatest number, which makes for the worst cases.
static int datum(void) { return run % 6 == 1 ? 0 : run % 6 == 2 ? 7 : draw(); }

int sample(void) {
  if (meddler && draw() == 0)
    meddler(draw() * 17);
  return datum();
}

/// The last PAGE bytes before a guard.
static char *page(int index) {
  assert(index < ARENAS);
  if (!arenas[index]) {
    const int size = getpagesize();
    char *guarded = mmap(0, 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const int failed = mprotect(guarded + GUARD, size, PROT_READ | PROT_WRITE);
    assert(!failed);
    arenas[index] = guarded + GUARD + size - PAGE;
  }
  return arenas[index];
}

void *arena(int index, int size) {
  char *bytes = memset(page(index), 0, PAGE);
  for (int at = 0; at < PAGE; at += size)
    bytes[at] = datum();
  return bytes;
}

long textStart(void) { return (long)(page(TEXT_ARENA) + PAGE - TEXT); }

char *text(int length) {
  char *bytes = (char *)textStart();
  for (int at = 0; at < TEXT; at++)
    bytes[at] = at > length && draw() == 0 ? 0 : " a7\\,Z\xe9z"[datum()];
  bytes[length] = bytes[TEXT - 1] = 0;
  return bytes;
}

long textZeros(void) {
  const char *bytes = (char *)textStart();
  unsigned long zeros = 0;
  for (int at = 0; at < TEXT; at++)
    zeros |= (unsigned long)!bytes[at] << at;
  return zeros;
}

static size_t sizeOf(const Entry *entry) {
  return offsetof(Entry, values) + (entry->beforeCount + entry->afterCount) * sizeof(long);
}

static void record(const Entry *entry, enum Ending ending) {
  assert(recorded < MOST_RECORDS);
  Entry *copy = memcpy(&records[recorded++], entry, sizeOf(entry));
  copy->program = program;
  copy->run = run;
  copy->ending = ending;
}

int enter(int site, const long *values, int count) {
  assert(site < MOST_SITES && depth < MOST_DEPTH && count <= MOST_VALUES);
  waysBefore[depth] = way;
  way = 0;
  Entry *entry = &nest[depth++];
  entry->way = NO_WAY;
  entry->site = site;
  entry->beforeCount = count;
  entry->afterCount = 0;
  memcpy(entry->values, values, count * sizeof *values);
  memcpy(entry->trips, trips, sizeof trips);
  return 0;
}

void burnFuel(int amount) {
  if ((fuel -= amount) < 0)
    siglongjmp(stop, OVER_BUDGET);
}

void countTrip(int site) {
  trips[site]++;
  burnFuel(1);
}

void noteElement(int index, long value) {
  if (nest[0].values[index] < value)
    nest[0].values[index] = value;
}

/// The programs' `assert` calls this.
void failAssertion(const char *test, const char *file, unsigned line, const char *function) {
  siglongjmp(stop, ABORTED);
}

void after(const long *values, int count) {
  nest[depth - 1].way = way;
  way = waysBefore[depth - 1];
  nest[depth - 1].afterCount = count;
  memcpy(nest[depth - 1].values + count, values, count * sizeof *values);
}

static Entry *pop(void) {
  Entry *entry = &nest[--depth];
  if (entry->way == NO_WAY && way)
    entry->way = way;
  for (int site = 0; site < MOST_SITES; site++)
    entry->trips[site] = trips[site] - entry->trips[site];
  return entry;
}

/// An inner loop may be entered thousands of times. These are recorded, and so is the last.
static int isSampled(long ordinal) { return ordinal <= 3 || ordinal == 7 || ordinal == 130; }

void leave(int *entered) {
  Entry *entry = pop();
  entry->ending = escaping ? ESCAPED : LEFT;
  if (isSampled(++entries[entry->site]))
    record(entry, entry->ending);
  else
    memcpy(&latest[entry->site], entry, sizeOf(entry));
}

int nesting(void) { return depth; }

void leaveTo(int kept) {
  while (depth > kept)
    leave(0);
}

void header(int site, int around, int first, const long *values, int count) {
  leaveTo(around + !first);
  if (first)
    enter(site, values, count);
  countTrip(site);
}

/// Stops a run that spins where no probe is.
static void tick(int signal) {
  if (running && ticks++)
    siglongjmp(stop, TRAPPED);
}

static void trap(int signal) { siglongjmp(stop, counting ? COUNTER_OVERFLOWED : TRAPPED); }

/// Of a run that traps, only a counter's overflow is written.
static void call(const Word *inputs) {
  recorded = counting = escaping = way = ticks = returned = 0;
  meddler = 0;
  state = run * 2654435761u;
  fuel = overruns < FULL_OVERRUNS ? BUDGET : SHORT_BUDGET;
  memset(entries, 0, sizeof entries);
  memset(trips, 0, sizeof trips);
  const enum Ending ending = sigsetjmp(stop, 0);
  if ((running = ending == LEFT))
    invoke(program, inputs);
  running = 0;
  overruns += ending == OVER_BUDGET;
  if (ending >= TRAPPED) {
    recorded = 0;
    if (ending == COUNTER_OVERFLOWED && depth > 0)
      record(pop(), ending);
    depth = 0;
  } else {
    for (int site = 0; site < MOST_SITES; site++)
      if (!isSampled(entries[site]))
        record(&latest[site], latest[site].ending);
    while (depth > 0)
      record(pop(), ending);
  }
  Entry whole = {.site = -1, .beforeCount = 1 + MOST_SITES, .values = {returned}};
  memcpy(whole.trips, trips, sizeof trips);
  memcpy(whole.values + 1, entries, sizeof entries);
  record(&whole, ending);
  for (int i = 0; i < recorded; i++)
    fwrite(&records[i], sizeOf(&records[i]), 1, stdout);
}

int main(void) {
  const int traps[] = {SIGILL, SIGTRAP, SIGFPE, SIGSEGV, SIGBUS};
  for (int i = 0; i < sizeof traps / sizeof *traps; i++)
    sigaction(traps[i], &(struct sigaction){.sa_handler = trap, .sa_flags = SA_NODEFER}, 0);
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_NODEFER | SA_RESTART},
            0);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, 200000}, {0, 200000}}, 0);
  for (Word order[3], inputs[MOST_VALUES]; fread(order, sizeof order, 1, stdin);) {
    program = order[0];
    run = order[1];
    if (order[2] > MOST_VALUES || fread(inputs, sizeof(Word), order[2], stdin) != order[2])
      return 1;
    if (run == 0)
      overruns = 0;
    call(inputs);
  }
}
