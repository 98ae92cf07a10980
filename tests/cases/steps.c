// Steps that vary, rings, squares and floating point, each with its near misses.
#include <stddef.h>
#include <stdint.h>

void records(const uint8_t *p, int n) {
  for (int i = 0; i < n; i += 2 + p[i]) { //? n=9 -> max 5
  }
}

void records_may_be_empty(const uint8_t *p, int n) {
  for (int i = 0; i < n; i += p[i]) { //? n=9 -> hangs
  }
}

void unsigned_may_wrap(const uint8_t *p, unsigned n) {
  for (unsigned i = 0; i < n; i += p[0] ? 2 : 1) { //? n=10 -> max 10 | n=4294967295 -> hangs
  }
}

void words(const char *s, int n) {
  for (int i = 0; i < n; i++) //? n=10 -> max 10
    while (i < n && s[i] != ' ')
      i++;
}

void steps_back(const char *s, int n) {
  for (int i = 0; i < n; i++) //? n=10 -> hangs
    while (i > 0 && s[i] != ' ')
      i--;
}

void merge(const int *a, const int *b, int n, int m) {
  int i = 0, j = 0;
  while (i < n && j < m) //? n=3,m=4 -> max 6..7
    if (a[i] < b[j])
      i++;
    else
      j++;
}

void either_end(const int *a, int lo, int hi) {
  while (lo < hi) //? lo=2,hi=9 -> 7
    if (a[lo])
      lo++;
    else
      hi--;
}

void tested_after_the_step(const uint8_t *p, int n) {
  int i = 0;
  do //? n=10 -> max 5
    if (p[i])
      i += 2;
    else
      i += 3;
  while (i < n);
}

void chunks_of_any_size(size_t left, size_t most) {
  while (left > 0) { //? left=10,most=4 -> 3 | left=10,most=0 -> hangs
    size_t take = left;
    if (take > most)
      take = most;
    left -= take;
  }
}

void signed_chunks(int left) {
  while (left) //? left=33 -> 3 | left=0 -> 0
    left -= left < 16 ? left : 16;
}

void chunks_by_position(size_t size) {
  for (size_t done = 0; done < size;) //? size=1025 -> 3
    done += size - done < 512 ? size - done : 512;
}

int receive(char *, int);
void short_reads(char *p, int left) {
  while (left > 0) { //? left=10 -> max 10
    int got = receive(p, left);
    if (got <= 0)
      break;
    left -= got;
  }
}

void empty_reads(char *p, int left) {
  while (left > 0) { //? left=10 -> hangs
    int got = receive(p, left);
    if (got < 0)
      break;
    left -= got;
  }
}

void ring_by_test(unsigned tail, unsigned head) {
  while (tail != head) //? max 9 | tail=8,head=2 -> 4 | tail=0,head=10 -> hangs
    if (++tail == 10)
      tail = 0;
}

void ring_by_remainder(int tail, int head, int size) {
  if (size < 1)
    return;
  while (tail != head) //? tail=8,head=2,size=10 -> 4 | tail=0,head=-1,size=10 -> hangs
    tail = (tail + 1) % size;
}

void ring_downwards(int i, int stop) {
  while (i != stop) //? i=1,stop=6 -> 3
    i = i == 0 ? 7 : i - 1;
}

void ring_that_skips(unsigned tail, unsigned head) {
  while (tail != head) //? tail=8,head=0 -> hangs
    if (++tail == 10)
      tail = 1;
}

void odd_divisors(unsigned n) {
  for (unsigned i = 3; i * i <= n; i += 2) { //? n=100 -> 4 | n=4294967295 -> hangs
  }
}

void root_by_division(unsigned n) {
  for (unsigned i = 2; i <= n / i; i++) { //? max 65534 | n=100 -> 9
  }
}

void root_from_zero(int n) {
  for (int i = 0; i * i < n; i++) { //? n=0 -> 0 | n=1 -> 1 | n=10 -> 4
  }
}

void trial_division(unsigned short small) {
  int n = small;
  for (int i = 2; i * i <= n; i++) //? max 254
    if (n % i == 0)
      n /= i;
}

void tenths(void) {
  for (double x = 0; x <= 1; x += 0.1) { //? 11
  }
  for (double x = 0; x != 1; x += 0.1) { //? hangs
  }
  for (float x = 1; x > 1e-3; x /= 2) { //? 10
  }
  for (int i = 0; i < 1e6; i++) { //? 1000000
  }
}

void up_to_an_integer(int n) {
  for (float x = 0; x < n; x += 0.25f) { //? n=3 -> 12
  }
}

void poll_first(volatile int *status) {
  unsigned tries = 50;
  while (tries-- && !*status) { //? max 50
  }
}

void flag_in_place_of_break(const int *a) {
  _Bool done = 0;
  for (int i = 0; !done;) { //? max 10
    if (++i >= 10)
      done = 1;
    else if (a[i])
      done = 1;
  }
}

void flag_from_a_comparison(int n) {
  int more = 1;
  for (int i = 0; more; i++) //? n=4 -> max 5
    more = i < n;
}

void flag_that_is_cleared_again(const int *a) {
  _Bool done = 0;
  for (int i = 0; !done;) { //? runs 500
    if (++i >= 10)
      done = 1;
    if (a[i])
      done = 0;
  }
}

void tested_before_the_end(const int *a) {
  for (int i = 0;;) { //? max 20 | runs 10
    if (a[i])
      i += 2;
    else
      i++;
    if (i >= 20)
      break;
  }
}

void root_of_the_next(int n) {
  int i = 0;
  while ((i + 1) * (i + 1) <= n) //? n=15 -> 3 | n=16 -> 4
    i++;
}

void step_is_a_power(unsigned char bits) {
  if (bits > 9)
    return;
  for (int i = 0; i < 512; i += 1 << bits) { //? max 512 | bits=3 -> 64
  }
}

void power_may_be_negative(unsigned char bits) {
  if (bits > 31)
    return;
  for (int i = 0; i < 512; i = (unsigned)i + (1u << bits)) { //? bits=31 -> hangs
  }
}
