// Every way to write a loop in C, and what only looks like one.
#include <stdlib.h>

#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
#define TIMES(n, body) for (int k = 0; k < (n); k++) body
void work(int);

void macro_in_a_loop(int *a) {
  for (int i = 0; i < 6; i++) //? 6
    SWAP(a[i], a[i + 1]);
}

void body_in_a_macro(int *a) {
  TIMES(5, { a[k]++; }); //? 5
}

void loop_as_a_body(int *a) {
  for (int i = 0; i < 3; i++) //? 3
    while (a[9]) //? reason aliased-bound
      a[i]--;
}

void made_of_goto(int *a) {
  int i = 0;
again: //? 10
  a[i]++;
  if (++i < 10)
    goto again;
}

void around_a_loop(int *a) {
  int tries = 0;
retry: //? 3
  for (int i = 0; i < 4; i++) //? 4 | total 12
    a[i]++;
  if (++tries < 3)
    goto retry;
}

void duff(int *a, int n) {
  switch (n & 1) {
  case 0:
    do { //? reason irreducible
      a[0]++;
    case 1:
      a[1]++;
    } while ((n -= 2) > 0);
  }
}

int never_repeats(int *a, int n) {
  while (n > 0) //? max 1 | n=0 -> runs 0
    return a[0];
  for (;;) //? 1
    break;
  return 0;
}

void after_return(int *a) {
  return;
  for (int i = 0; i < 8; i++) //? 0
    a[i]++;
}

void on_the_way_out(int *a) {
  for (int i = 0; i < 100; i++) //? max 100
    if (a[i]) {
      for (int j = 0; j < 7; j++) //? 7
        a[j] = 0;
      break;
    }
}

static void check(int ok) {
  if (!ok)
    abort();
}
void callee_may_abort(int *a) {
  for (int i = 0; i < 12; i++) //? 12 | assumes calls-return
    check(a[i]);
}

void for_ever(void) {
  for (;;) //? endless
    work(0);
}

int in_an_expression(int *a) {
  return ({
    int sum = 0;
    for (int i = 0; i < 4; i++) //? 4
      sum += a[i];
    sum;
  });
}

inline void inline_only(int *a) {
  for (int i = 0; i < 2; i++) //? 2
    a[i]++;
}

void unrolled(int *a) {
#pragma unroll
  for (int i = 0; i < 4; i++) //? 4
    a[i]++;
}

void variable_length(int n) {
  for (int i = 0; i < 5; i++) { //? 5
    int scratch[n];
    if (i & 1)
      continue;
    work(sizeof scratch);
  }
}

void left_before_the_overflow(unsigned char n, int stop) {
  for (int i = 1; i != n / 2; i++) //? n=0,stop=7 -> runs 1
    if (i != stop)
      break;
}

void negative_is_large(unsigned long i, int j) {
  do { //? i=18446744073709551614,j=0 -> runs 2
    i++, j--;
  } while (i > 158 && j >= 93ul);
}

void stops_at_once(void) {
  for (;;) //? 1
    __builtin_trap();
}
