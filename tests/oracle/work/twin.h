// What a twin needs to count its work, and to make its arguments.

#include <stdio.h>
#include <unistd.h>

struct box shared;
int data[64];
char *buffer;

static unsigned long work, budget;
static const char *stackTop;
// 0 and 1 fill all data with that value. Any other is the seed of random data.
static unsigned long filling, state;

// A run that is stopped ends the process, which leaves nothing to unwind.
static void charge(unsigned long amount) {
  work = amount > budget - work ? budget + 1 : work + amount;
  if (work > budget || stackTop - (const char *)__builtin_frame_address(0) > (1 << 22)) {
    printf("%lu stopped\n", work);
    fflush(stdout);
    _exit(0);
  }
}

static unsigned long lg(unsigned long n) { return n ? 64 - __builtin_clzl(n) : 0; }
static unsigned long nlg(unsigned long n) { return n * lg(n); }
#define LESSER(a, b) ((size_t)(a) < (size_t)(b) ? (size_t)(a) : (size_t)(b))
// A sort runs its comparison once for each step of its charge, however often a real one would.
#define EACH_STEP(steps, call)                                                                     \
  for (unsigned long left = steps; left > 0; left--)                                               \
  call

static int bit(void) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (int)(filling < 2 ? filling : state >> 63);
}

static const char *makeString(int slot, long size) {
  static char texts[2][4096];
  for (long at = 0; at < size; at++)
    texts[slot][at] = (char)('a' + bit());
  texts[slot][size] = 0;
  return texts[slot];
}

// Where the two counts agree, the box may be the shared one.
static struct box *makeBox(long count) {
  static struct box own;
  own.count = (int)count;
  return count == shared.count && bit() ? &shared : &own;
}

#ifdef __cplusplus
template <class Container, char name> Container &make(long size) {
  static Container made;
  made = Container();
  for (long at = 0; at < size; at++)
    made.insert(made.end(), (int)(2 * at + bit()));
  return made;
}
#endif

static void call(long function, const long *inputs);

// Each line of input is a function's number, a budget, a filling, a count and that many inputs.
int main(void) {
  long function, count, inputs[16];
  stackTop = (const char *)__builtin_frame_address(0);
  buffer = (char *)calloc(1 << 24, 1); // More than any budget.
  while (scanf("%ld %lu %lu %ld", &function, &budget, &filling, &count) == 4) {
    for (long at = 0; at < count; at++)
      if (scanf("%ld", &inputs[at]) != 1)
        return 1;
    state = filling;
    for (int at = 0; at < 64; at++)
      data[at] = bit();
    shared.count = (int)inputs[0];
    work = 0;
    call(function, inputs);
    printf("%lu returned\n", work);
    fflush(stdout);
  }
  return 0;
}
