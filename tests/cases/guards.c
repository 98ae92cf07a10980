// Counts that rest on a guard, on another exit, or on an earlier loop.
#include <stddef.h>
#include <stdint.h>

int coin(void);

void options(const uint8_t *b, uint16_t n) {
  for (unsigned at = 0; at < n;) { //? unconditional | n=100 -> max 50
    if (b[at + 1] < 2) break;
    at += b[at + 1];
  }
}

void options_written_between(uint8_t *b, uint8_t *out, uint16_t n) {
  for (unsigned at = 0; at < n;) { //? n=100 -> hangs
    if (b[at + 1] < 2) break;
    *out = 0;
    at += b[at + 1];
  }
}

void options_at_another_place(const uint8_t *b, uint16_t n) {
  for (unsigned at = 0; at < n;) { //? n=100 -> hangs
    if (b[at + 1] < 2) break;
    at += b[at + 2];
  }
}

void options_in_a_register(const volatile uint8_t *b, uint16_t n) {
  for (unsigned at = 0; at < n;) { //? n=100 -> hangs
    if (b[at + 1] < 2) break;
    at += b[at + 1];
  }
}

void aligned(int *a, unsigned n) {
  if (n % 4) return;
  for (unsigned k = 0; k < n; k++) a[k] = 0; //? multiple 4
  for (unsigned k = 0; k < n; k += 4) a[k] = 1; //? unconditional | n=40 -> 10
  for (unsigned k = 0; k < n; k += 8) a[k] = 2; //? assumes condition | n=4294967292 -> hangs
}

void aligned_and_never_entered(unsigned n) {
  if (n & 3) return;
  for (int k = 0; k > n; k += 5) coin(); //? 0
}

void aligned_and_signed(int *a, int from, int to) {
  if ((to - from) % 8 != 0) return;
  for (int k = from; k < to; k++) a[k] = 0; //? multiple 8
}

void words(uint32_t left) {
  while (left) { //? unconditional | left=10 -> 3 | left=8 -> 2
    if (left < 4) break;
    left -= 4;
  }
}

void words_with_a_gap(uint32_t left) {
  while (left) { //? left=7 -> hangs
    if (left < 3) break;
    left -= 4;
  }
}

struct stream { unsigned at, size; };

void take(float *out, const struct stream *s, unsigned want) {
  if (s->at > s->size) return;
  unsigned left = s->size - s->at, n = want < left ? want : left;
  for (unsigned i = s->at; i < s->at + n; i++) //? omits 2^32 | want=16 -> max 16
    out[i & 63] = 0;
}

void remainder_of(float *a, size_t n) {
  size_t i = 0;
  for (; i + 4 <= n; i += 4)
    a[i & 63] = 0;
  for (; i < n; i++) //? n=1003 -> 3 | n=1000 -> 0
    a[i & 63] = 1;
}

void remainder_after_a_break(float *a, size_t n) {
  size_t i = 0;
  for (; i + 4 <= n; i += 4)
    if (coin()) break;
  for (; i < n; i++) //? n=1003 -> runs 1003
    a[i & 63] = 1;
}

void euclid(int a, int b) {
  while (b > 0) { //? max 45..64 | a=1134903170,b=1836311903 -> runs 45
    int r = a % b;
    a = b;
    b = r;
  }
}

void euclid_on_the_remainder(uint64_t a, uint64_t b) {
  for (uint64_t r; (r = a % b) != 0;) { //? max 91..128
    a = b;
    b = r;
  }
}

void euclid_without_the_swap(unsigned a, unsigned b) {
  while (b != 0) //? a=1000,b=501 -> runs 3
    b = a % b;
}

void either(int n, int m) {
  for (int i = 0; i < n || i < m; i++) //? n=3,m=8 -> 8 | n=5,m=-1 -> 5
    coin();
}

void both_to_leave(int n, int m) {
  for (int i = 0, j = 0;; i++, j += 2) { //? n=3,m=9 -> 6
    if (i >= n && j >= m) break;
  }
}

void either_with_a_side_that_comes_back(int n) {
  for (int i = 0; i < n || i > 2; i++) //? n=5 -> unknown
    coin();
}

void normalise(uint32_t bits) {
  if (bits == 0 || bits >= 1u << 23) return;
  while (!(bits & 1u << 23)) //? unconditional | max 23 | bits=1 -> 23 | bits=5 -> 21
    bits <<= 1;
}

void normalise_by_bytes(uint32_t bits) {
  while (!(bits & 0xff000000)) //? bits=256 -> 2 | bits=0 -> hangs
    bits <<= 8;
}

void normalise_past_the_bit(uint32_t bits) {
  while (!(bits & 1u << 23)) //? bits=1 -> hangs
    bits <<= 2;
}
