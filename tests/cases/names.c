// A name in a formula means its value on entry to the loop, and is written as the source would.
#include <stddef.h>
#include <stdint.h>

struct buffer { short kind; unsigned len; float *data; struct buffer *next; int dims[3]; };
union either { struct { int count; } a; struct { int total; } b; };
int limit;
struct { int width, height; } screen;
int pick(void);
void fill(int *);

void member(struct buffer *p) {
  for (unsigned i = 0; i < p->len; i++) //? reads p->len | p->len=7 -> 7 | assumes strict-aliasing
    p->data[i] = 0;
}

void chain(struct buffer *p, float *a) {
  for (unsigned i = 0; i < p->next->len; i++) //? reads p->next->len
    a[i] = 0;
}

void element(struct buffer *p, float *a, int k) {
  for (int i = 0; i < p->dims[2]; i++) //? reads max(p->dims[2], 0)
    a[i] = 0;
  for (unsigned i = 0; i < p[k + 1].len; i++) //? reads p[k + 1].len
    a[i] = 0;
}

void by_value(struct buffer b, float *a) {
  for (unsigned i = 0; i < b.len; i++) //? reads b.len
    a[i] = 0;
}

void of_union(union either *u, const float *a, float sum) {
  for (int i = 0; i < u->b.total; i++) //? reads max(u->b.total, 0)
    sum += a[i];
}

void globals(float *a) {
  for (int i = 0; i < limit; i++) //? reads max(limit, 0) | limit=3 -> 3
    a[i] = 0;
  for (int i = 0; i < screen.height; i++) //? reads max(screen.height, 0)
    a[i] = 0;
}

void escaped(float *a) {
  int n;
  fill(&n);
  for (int i = 0; i < n; i++) //? reads max(n, 0)
    a[i] = 0;
}

void from_a_call(float *a) {
  int n = pick();
  for (int i = 0; i < n; i++) //? reads max(n, 0) | n=4 -> 4
    a[i] = 0;
}

void memory_changed_since(int *len, float *a) {
  int n = *len;
  *len = 0;
  for (int i = 0; i < n; i++) //? reads max(n, 0)
    a[i] = 0;
}

void pointer_moved_since(struct buffer *p, float *a) {
  unsigned n = p->len + 1u;
  p = p->next;
  for (unsigned i = 0; i < n; i++) //? reads n
    a[i] = p->len;
}

void parameter_changed_since(float *a, unsigned n) {
  n /= 4;
  for (unsigned i = 0; i < n; i++) //? reads n | n=8 -> 8
    a[i] = 0;
}

void computed_from_parameters(float *a, unsigned short w, unsigned char h) {
  int n = w * h;
  for (int i = 0; i < n; i++) //? reads w * h or h * w | w=3,h=4 -> 12 | n=5 -> 5
    a[i] = 0;
}

void shadowed(float *a, int n) {
  int m = n;
  {
    int n = 3;
    for (int i = 0; i < m; i++) //? reads max(m, 0)
      a[i] = n;
  }
}

void pointers_count_elements(int *p, int *end) {
  for (int i = 0; i < end - p; i++) //? p=0,end=6 -> 6
    limit ^= 1;
  for (; p < end; p++) //? reads max(end - p, 0)
    *p = 0;
}

void countdown(float *a, size_t n) {
  while (n--) //? reads n | n=5 -> 5
    *a++ = 0;
}

void rows_of_their_own(struct buffer *rows, int n, float *a) {
  for (int r = 0; r < n; r++)
    for (unsigned c = 0; c < rows[r].len; c++) //? reads rows[r].len
      a[c] = 0;
}

void nest(struct buffer *p, float *a) {
  for (int r = 0; r < 4; r++)
    for (unsigned c = 0; c < p->len; c++) //? p->len=5 -> total 20
      a[c] = 0;
}

static inline unsigned length(const struct buffer *p) { return p->len; }
void through_a_getter(struct buffer *p, float *a) {
  for (unsigned i = 0; i < length(p); i++) //? reads p->len
    a[i] = 0;
}

uint8_t left_behind(int n) {
  uint8_t byte = 250;
  for (int i = 0; i < n; i++) //? n=10 -> exit byte 4 | n=10 -> exit i 10
    byte++;
  return byte;
}

void counter_in_memory(struct buffer *p) {
  if (p->kind)
    pick();
  while (p->dims[0] > 0) //? reads max(ceil(p->dims[0] / 8), 0)
    p->dims[0] -= 8;
}

void copy_of_a_member(struct buffer *p, float *a) {
  if (p->kind > 9)
    return;
  int kind = p->kind;
  for (int i = 0; i < kind; i++) //? reads max(kind, 0) | max 9
    a[i] = 0;
}
