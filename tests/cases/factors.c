// Values that shrink or grow by a factor, each with its near misses.
#include <stdint.h>

void signed_digits(int x) {
  while (x != 0) //? max 10 | x=-1000 -> 4 | x=0 -> 0 | x=-2147483648 -> 10
    x /= 10;
}

void at_least_one_digit(uint64_t x) {
  do //? max 20 | x=0 -> 1 | x=9 -> 1 | x=10 -> 2
    x /= 10;
  while (x);
}

void signed_at_least_one_digit(long x) {
  do //? x=-10 -> 2 | x=0 -> 1
    x /= 10;
  while (x);
}

void any_base(unsigned x, unsigned base) {
  while (x > 0) //? x=255,base=16 -> 2 | x=5,base=1 -> hangs | assumes condition
    x /= base;
}

void down_to_a_byte(uint32_t x) {
  while (x >= 128) //? max 4 | x=127 -> 0 | x=16384 -> 2
    x >>= 7;
}

void narrow_shift(uint8_t x) {
  for (; x; x >>= 1) { //? max 8 | x=16 -> 5
  }
}

void shift_in_the_test(unsigned x) {
  while (x >>= 1) { //? max 31 | x=1 -> 0 | x=8 -> 3
  }
}

void positive_half(int n) {
  for (int gap = n / 2; gap > 0; gap /= 2) { //? max 30 | n=16 -> 4 | n=-5 -> 0
  }
}

void by_a_counter(unsigned x) {
  for (int k = 0; x >> k; k++) { //? x=255 -> 8 | assumes shift-in-range
  }
}

void power_by_a_counter(unsigned n) {
  for (int k = 0; (1u << k) < n; k++) { //? n=1024 -> 10 | n=1025 -> 11 | assumes condition
  }
}

void rounding_up(unsigned short n) {
  while (n > 1) //? max 16 | n=5 -> runs 3
    n = (n + 1) / 2;
}

void rounding_up_sticks(unsigned short n) {
  while (n > 0) //? n=5 -> hangs
    n = (n + 1) / 2;
}

void shell_gaps(int n) {
  for (int h = 1; h < n; h = 3 * h + 1) { //? n=40 -> 3 | n=41 -> 4
  }
}

void signed_left_shift(int n) {
  for (int i = 1; i < n; i <<= 1) { //? n=9 -> 4 | n=2147483647 -> hangs
  }
}

void capacity(uint64_t size, uint64_t wanted) {
  do //? size=4,wanted=100 -> 5 | size=4,wanted=0 -> 1 | size=0,wanted=5 -> hangs
    size *= 2;
  while (size < wanted);
}

void mask_walks_out(void) {
  for (uint8_t mask = 1; mask; mask <<= 1) { //? 8
  }
}

void shifted_out(uint16_t x) {
  while (x) //? max 4 | x=1 -> runs 4
    x <<= 4;
}

void odd_factor_never_ends(uint16_t x) {
  while (x) //? x=1 -> hangs
    x *= 3;
}

void normalise(uint16_t x) {
  while (!(x & 0x8000)) //? x=1 -> 15 | x=0 -> hangs
    x <<= 1;
}

void fenwick(int i) {
  for (; i > 0; i -= i & -i) { //? max 31 | i=7 -> 3 | i=-7 -> 0
  }
}

void by_trailing_zeros(uint64_t x) {
  while (x) //? max 64 | x=10 -> 2
    x &= ~(1ull << __builtin_ctzll(x));
}

void narrow_bits(uint8_t x) {
  while (x) //? max 8 | x=255 -> 8
    x &= x - 1;
}

void not_the_lowest_bit(unsigned x) {
  while (x) //? x=2 -> hangs
    x &= x + 1;
}

int closed_interval(const int *a, int n, int key) {
  int lo = 0, hi = n - 1;
  while (lo <= hi) { //? max 31 | n=1000 -> max 10
    int mid = (lo + hi) / 2;
    if (a[mid] == key)
      return mid;
    if (a[mid] < key)
      lo = mid + 1;
    else
      hi = mid - 1;
  }
  return -1;
}

int neighbours(const int *a, unsigned short n, int key) {
  unsigned lo = 0, hi = n;
  while (hi - lo > 1) { //? max 16 | n=8 -> max 3
    unsigned mid = (lo + hi) >> 1;
    if (a[mid] <= key)
      lo = mid;
    else
      hi = mid;
  }
  return lo;
}

int rounds_toward_zero(const int *a, int lo, int hi) {
  while (lo < hi) { //? lo=-2,hi=-1 -> hangs
    int mid = (lo + hi) / 2;
    if (a[0])
      lo = mid + 1;
    else
      hi = mid;
  }
  return lo;
}

unsigned euclid(unsigned a, unsigned char small) {
  unsigned b = small;
  while (b) { //? max 13..16
    unsigned rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

void may_end_at_once(const int *a, unsigned x) {
  do //? x=255 -> runs 1 | x=255 -> runs 8
    x = *a ? x / 2 : 0;
  while (x);
}

void trailing_zeros(uint32_t x) {
  while (!(x & 1)) //? max 31 | x=8 -> runs 3 | x=0 -> hangs
    x >>= 1;
}

void trailing_ones(uint32_t x) {
  while (x & 1) //? max 32 | x=7 -> runs 3
    x >>= 1;
}

void signed_trailing_ones(int x) {
  while (x & 1) //? x=-1 -> hangs
    x >>= 1;
}

void fenwick_upwards(int i, int n) {
  for (; i <= n; i += i & -i) { //? i=1,n=8 -> max 4 | i=0,n=8 -> hangs
  }
}

void down_a_heap(const int *a, int n) {
  for (int i = 0; 2 * i + 1 < n;) //? max 30 | n=8 -> max 3
    i = a[i] ? 2 * i + 1 : 2 * i + 2;
}
