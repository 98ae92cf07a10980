// Formulas as a person would write them, and what the C library's routines write and return.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void use(int);

void narrowed(size_t n) {
  for (int i = 0; i < (int)n; i++) //? reads n | max-reads n | n=4294967299 -> 3
    use(i);
}

void widened(int n) {
  for (size_t i = 0; i < n; i++) //? reads n | assumes condition | max-reads mod(n, 2^64)
    use(i);
}

void lanes(float *a, size_t n) {
  size_t i = 0;
  for (; i + 4 <= n; i += 4)
    a[i] = 0;
  for (; i < n; i++) //? reads mod(n, 4) | n=1003 -> 3
    a[i] = 0;
}

typedef struct {
  float u, v;
} Point;
typedef struct {
  Point at[8];
  int used;
} Path;

Path copied(Path p, const Point *from) {
  for (int i = 0; i < p.used; i++) //? reads max(p.used, 0)
    p.at[i] = from[i];
  return p;
}

void printed(const long *n, FILE *file, int *written) {
  for (long i = 0; i < *n; i++) //? reads max(*n, 0) | assumes library
    printf("%ld%%n\n", i);
  for (long i = 0; i < *n; i++) //? reads max(*n, 0)
    fputs("-", stderr);
  for (long i = 0; i < *n; i++) //? unknown
    fputs("-", file);
  for (long i = 0; i < *n; i++) //? unknown
    printf("%d%1$n\n", written);
}

int lines(const char *at, const char *end) {
  int found = 0;
  while (at < end) { //? at=100,end=130 -> max 30
    const char *stop = memchr(at, '\n', end - at);
    if (stop == NULL)
      break;
    at = stop + 1;
    found++;
  }
  return found;
}

void chunk(FILE *file) {
  char buffer[64];
  size_t got = fread(buffer, 1, sizeof buffer, file);
  if (got > 0)
    for (size_t i = 0; i < got; i++) //? max 64
      use(0);
}

void counted_by_an_extension(void) {
  size_t n = 3;
  printf("seven..%Zn", &n);
  for (size_t i = 0; i < n; i++) //? runs 7
    use(0);
}
