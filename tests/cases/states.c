// Variables with few values, and walks through the objects that callers pass.

int busy(void);

static const unsigned char next[8] = {0, 3, 0, 5, 2, 2, 1, 4};
static const unsigned char ring[4] = {0, 2, 3, 1};

int chain(unsigned start, int sum) {
  for (int i = start & 7; i > 0; i = next[i]) //? max 5
    sum += i;
  return sum;
}

int chain_with_a_cycle(unsigned start, int sum) {
  for (int i = start & 3; i > 0; i = ring[i]) //? runs 1000
    sum += i;
  return sum;
}

unsigned char changing[8] = {0, 3, 0, 5, 2, 2, 1, 4};
int chain_that_may_change(unsigned start, int sum) {
  for (int i = start & 7; i > 0; i = changing[i]) //? runs 1000
    sum += i;
  return sum;
}

enum phase { Reset, Probe, Configure, Retry, Ready };

void starts_up(void) {
  for (enum phase now = Reset; now != Ready;) //? max 4
    switch (now) {
    case Reset: now = Probe; break;
    case Probe: now = busy() ? Retry : Configure; break;
    case Retry: now = Configure; break;
    default: now = Ready;
    }
}

void starts_over(void) {
  for (enum phase now = Reset; now != Ready;) //? runs 1000
    switch (now) {
    case Reset: now = Probe; break;
    case Probe: now = busy() ? Retry : Configure; break;
    case Retry: now = Reset; break;
    default: now = Ready;
    }
}

void waits_in_a_phase(void) {
  for (enum phase now = Reset; now != Ready;) //? runs 1000
    if (now == Reset) now = Probe;
    else if (!busy()) now = Ready;
}

static int up_to_a_mark(const int *p) {
  int sum = 0;
  while (*p != -1) //? max 12..13 | assumes in-bounds
    sum += *p++;
  return sum;
}
int few[4], many[12];
int marks(void) { return up_to_a_mark(few) + up_to_a_mark(many + 2); }

static int back_to_a_mark(const int *p) {
  int sum = 0;
  while (*p != -1) //? runs 11 | max 11..13
    sum += *p--;
  return sum;
}
int from_the_end(void) { return back_to_a_mark(many + 11); }

static int in_any_memory(const int *p) {
  int sum = 0;
  while (*p != -1) //? runs 1000
    sum += *p++;
  return sum;
}
int some(int *other) { return in_any_memory(few) + in_any_memory(other); }
