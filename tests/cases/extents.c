// Bounds from the end of a string and the size of an array, each with its near misses.
#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <string.h>

void work(int);

void by_pointer(const char *s, int sum) {
  while (*s) //? reads strlen(s) | strlen(s)=5 -> 5
    sum += *s++;
}

void in_place(char *s) {
  for (int i = 0; s[i] != '\0'; i++) //? reads strlen(s)
    s[i] ^= 32;
}

void writes_ahead(char *s) {
  for (int i = 0; s[i]; i++) //? strlen(s)=1 -> runs 9
    s[i + 1] = i < 8;
}

void copy(char *restrict to, const char *from) {
  while ((*to++ = *from++)) { //? reads strlen(from)
  }
}

void copy_may_overlap(char *to, const char *from) {
  while ((*to++ = *from++)) { //? strlen(from)=1 -> runs 9
  }
}

const char *blanks(const char *s) {
  while (*s == ' ' || *s == '\t') //? strlen(s)=5 -> max 5
    s++;
  while (isdigit((unsigned char)*s)) //? strlen(s)=5 -> max 5
    s++;
  return s;
}

const char *passes_the_end(const char *s) {
  while (*s != ',') //? strlen(s)=1 -> runs 9
    s++;
  return s;
}

const char *jumps_the_end(const char *s) {
  while (*s) //? strlen(s)=1 -> runs 9
    s += *s == '\\' ? 2 : 1;
  return s;
}

int measured_each_time(const char *s, int sum) {
  for (size_t i = 0; i < strlen(s); i++) //? reads strlen(s)
    sum += s[i];
  return sum;
}

void literal(void) {
  for (const char *s = "hello"; *s; s++) //? 5
    work(*s);
}

struct device { int count; int queue[8]; int grid[3][5]; int tail[2]; };
extern int symbol_from_the_linker;
int table[16];
uint8_t bytes[256];

void member(struct device *d) {
  for (int i = 0; i < d->count; i++) //? max 8 | assumes in-bounds
    work(d->queue[i]);
}

void last_member(struct device *d, int n) {
  for (int i = 0; i < n; i++) //? n=50 -> runs 50
    d->tail[i] = 0;
}

void matrix(struct device *d, int rows, int columns) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++) //? max 5
      d->grid[r][c] = 0;
}

void flattened(struct device *d, int n) {
  for (int i = 0; i < n; i++) //? n=15 -> runs 15
    d->grid[0][i] = 0;
}

void pointer_over_a_table(void) {
  for (int *p = table; *p; p += 2) { //? max 8
  }
}

void leaves_before_the_access(int n) {
  for (int i = 0;; i++) { //? max 17 | n=16 -> runs 17
    if (i == n)
      break;
    table[i] = 0;
  }
}

void index_wraps(void) {
  for (uint8_t i = 0; bytes[i]; i++) { //? hangs
  }
}

void between_marks(int *end) {
  for (int *p = &symbol_from_the_linker; p < end; p++) //? p=0,end=50 -> runs 50
    *p = 0;
}

void one_too_many(void) {
  for (int i = 0; i <= 16; i++) //? 17 | max 17
    table[i] = 0;
}

void asserted(int *a, int n) {
  assert(n >= 0 && n <= 32);
  for (int i = 0; i < n; i++) //? max 32 | reads n
    a[i] = 0;
}

void bound_read_sometimes(int n, int m) {
  for (int i = 0; i < n; i++) //? runs 500
    for (int j = 0; j < m; j++)
      if (j > table[i])
        break;
}

__attribute__((weak)) int replaceable[4];
void weak_array(int n) {
  for (int i = 0; i < n; i++) //? runs 10
    replaceable[i] = 0;
}
