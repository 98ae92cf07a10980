// What a call is given, where that is not simply an argument.
#include <string.h>

struct Table { int count; int *cells; };
int sum, limit;
void unseen(void);

static void row(int n) {
  for (int i = 0; i < n; i++) sum++;
}
static void square(int n) {
  for (int i = 0; i < n; i++) row(n);
}
static int total(const struct Table *t) {
  int all = 0;
  for (int i = 0; i < t->count; i++) all += t->cells[i];
  return all;
}

int both(const struct Table *a, const struct Table *b) { //? a->count=3 b->count=4 -> work 7
  return total(a) + total(b);
}

int widened(struct Table *t) { //? t->count=3 -> work 13
  t->count += 10;
  return total(t);
}

void changed_first(int n) { //? n=5 -> work 12
  n += 7;
  row(n);
}

static void (*const steps[])(int) = {row, square};
void through_table(int which, int n) { //? n=4 -> work 20 | degree 2
  steps[which & 1](n);
}

void through_pointer(void (*step)(int)) { //? unseen a call through step
  step(3);
}

void with_unseen(void) { //? work 3 | unseen unseen
  unseen();
  row(3);
}

__attribute__((weak)) void hook(void) { row(1); }
void with_hook(void) { hook(); } //? unseen hook

void clears(char *p, int n) { //? n=6 -> work 24 | reads max(4 * n, 0)
  memset(p, 0, n * sizeof(int));
}

long bpf_loop(unsigned count, int (*callback)(unsigned, void *), void *context, unsigned long flags);
static int visit(unsigned index, void *context) {
  row(2);
  return 0;
}
void filter(void) { bpf_loop(10, visit, 0, 0); } //? work 30

struct Size { int rows, columns; };
void by_value(struct Size size) { //? size.rows=5 size.columns=7 -> work 40
  for (int i = 0; i < size.rows; i++) row(size.columns);
}
void gives_value(void) { by_value((struct Size){5, 7}); } //? work-runs 40

void qsort(void *, unsigned long, unsigned long, int (*)(const void *, const void *));
int again(const void *a, const void *b) { //? reason recursion
  qsort(&sum, 2, 2, again);
  return 0;
}

int keys[100];
static int by_first_key(const void *a, const void *b) {
  row(keys[0]);
  return *(const int *)b - *(const int *)a;
}
void sorts_its_bound(void) { qsort(keys, 100, sizeof *keys, by_first_key); } //? work-unknown

void exit(int);
void leaves(void) { exit(0); } //? unseen exit

void roots(int n) { //? order n^1.5
  for (int i = 0; i < n; i++)
    for (long j = 0; j * j < i; j++) sum++;
}
void thirds(short n) { //? degree 2
  for (short i = 0; i < n; i++)
    for (short j = 0; j < i / 3; j++) sum++;
}
void narrowed(int n) { row((short)n); } //? degree 1
