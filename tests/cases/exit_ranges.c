// The ranges of exit values that have no closed form.
#include <stdint.h>

int coin(void);

unsigned search(const char *s, unsigned len) {
  unsigned k;
  for (k = 0; k != len; k++) //? no-exit-value k | len=9 -> exit-range k 0..9
    if (s[k] == ':') break;
  return k;
}

int tally(int n) {
  int hits = 0;
  for (int i = 0; i < n; i++) //? n=100 -> exit-range hits 0..100 | n=-5 -> exit-range hits 0..0
    if (coin()) hits++;
  return hits;
}

int walk(void) {
  int at = 0;
  for (int i = 0; i < 10; i++) //? exit-range at -20..30
    at += coin() ? 3 : -2;
  return at;
}

int overshoot(const uint8_t *b, int n) {
  int at = 0;
  while (at < n) //? n=1000 -> exit-range at 1000..1255
    at += 1 + b[at];
  return at;
}

int found(const int *a, int n) {
  int where = -1;
  for (int i = 0; i < n; i++) //? n=10 -> exit-range where -1..9
    if (a[i] == 0) {
      where = i;
      break;
    }
  return where;
}

unsigned wraps(int n) {
  unsigned left = 3;
  for (int i = 0; i < n; i++) //? n=10 -> exit-may-be left 4294967295
    if (coin()) left--;
  return left;
}

int anything(int n) {
  int last = 0;
  for (int i = 0; i < n; i++) //? n=10 -> exit-may-be last -2147483648 | n=10 -> exit-may-be last 2147483647
    last = coin();
  return last;
}
