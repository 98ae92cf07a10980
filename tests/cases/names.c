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

int may_be_unset(int keep, int sum) {
  int k = pick(), saved;
  struct { int count; } last;
  if (keep)
    last.count = saved = k;
  while (k-- > 0) //? reads max(k, 0)
    sum += keep ? saved + last.count : 0;
  return sum;
}

int set_where_it_is_read(int wanted, int sum) {
  int n;
  if (wanted)
    n = pick();
  if (wanted)
    for (int i = 0; i < n; i++) //? reads max(n, 0)
      sum++;
  return sum;
}

static inline int get_limit(void) { return limit; }
int hidden_global(int sum) {
  for (int i = 0; i < get_limit(); i++) //? reads max(limit, 0)
    sum++;
  enum { limit = 1 };
  for (int i = 0; i < get_limit(); i++) //? reason unnamed-value
    sum += limit;
  return sum;
}

int hidden_by_a_macro(int rows, int sum) {
  int m = rows + 1;
#define rows 1
  for (int i = 0; i < m; i++) //? reads max(m, 0)
    sum += rows;
#undef rows
  return sum;
}

struct value { int tag; union { int *p; long n; float f; int i; _Bool b; unsigned char c; }; };
long members_of_other_types(struct value *v, long sum) {
  if (v->tag)
    return *v->p + v->f + v->b;
  for (long k = 0; k < v->n; k++) //? reads max(v->n, 0)
    sum++;
  for (int k = 0; k < v->i; k++) //? reads max(v->i, 0)
    sum++;
  for (int k = 0; k < v->c; k++) //? reads v->c
    sum++;
  return sum;
}

int bits_of_a_double(double *d, int sum) {
  unsigned long n;
  __builtin_memcpy(&n, d, sizeof n);
  for (; n; n &= n - 1) //? reads popcount(n)
    sum++;
  return sum;
}

int before_an_unsigned_index(int *p, unsigned k, int sum) {
  for (int i = 0; i < (p + k)[-1]; i++) //? reads max(p[k - 1LL], 0)
    sum++;
  return sum;
}

int second_element(struct buffer *p, int sum) {
  for (unsigned i = 0; i < p[1].len; i++) //? reads p[1].len
    sum++;
  return sum;
}

struct rgb { char r, g, b; };
void elements_of_one_array(struct rgb *p, struct rgb *end) {
  for (; p < end; p++) //? reads max(end - p, 0) | assumes in-bounds | p=2,end=6 -> 4
    p->r = 0;
}

void steps_from_one_pointer(struct rgb *p, int n) {
  for (struct rgb *q = p; q < p + n; q++)
    for (struct rgb *r = q + 1; r < p + n; r++) //? reads p + n - q - 1 | n=5 -> total 10
      r->r = q->r;
}

void guarded_order(struct rgb *p, struct rgb *end) {
  if (p <= end)
    for (; p != end; p++) //? assumes-no condition | assumes in-bounds
      if (p->r)
        break;
}

void elements_of_two_sizes(struct rgb *p, char *end) {
  for (; (char *)p < end; p++) //? reads max(ceil((end - (uintptr_t)p) / 3), 0)
    p->r = 0;
}

void up_to_a_number(struct rgb *p, uintptr_t end) {
  for (; p < (struct rgb *)end; p++) //? reads max(ceil((end - (uintptr_t)p) / 3), 0)
    p->r = 0;
}

int less_than_an_element_apart(struct rgb *p, struct rgb *q, int sum) {
  if (p < q && q < p + 1)
    for (int i = 0; i < 5; i++) //? 5
      sum++;
  return sum;
}

int guarded_distance(struct rgb *p, struct rgb *end, int sum) {
  if (end - p <= 100)
    for (long i = 0; i < end - p; i++) //? max 100
      sum++;
  return sum;
}

struct id { char bytes[8]; };
void address_in_memory(struct id *p, uintptr_t *at) {
  *at = (uintptr_t)p;
  while (*at % 8) //? runs 7 | (uintptr_t)p=1 -> 7
    ++*at;
}

int rows_of_any_length(int n, int (*p)[n], int (*end)[n], int sum) {
  for (; p < end; p++) //? n=5,(uintptr_t)p=0,(uintptr_t)end=200 -> 10 | lacks end
    sum++;
  return sum;
}

union cursor { struct rgb *pixel; char *byte; };
int pointers_in_a_union(union cursor *from, union cursor *to, int sum) {
  sum += from->pixel->r;
  for (char *p = from->byte; p < to->byte; p++) //? lacks from->pixel
    sum++;
  return sum;
}

void bound_after_an_earlier_loop(char *out, unsigned v) {
  unsigned char k = 0;
  for (; v; v /= 10) //? v=4294967295 -> 10 | v=4294967295 -> assumes-no value-at-loop
    out[k++] = v % 10;
  for (; k > 0; k--) //? v=4294967295 -> runs 10
    out[k] += '0';
}

void bound_after_a_change(int lo, int hi, int *out) {
  for (--hi; lo < hi; ++lo, --hi) //? lo=0,hi=5 -> 3 | lo=0,hi=5 -> assumes value-at-loop
    out[lo] = hi;
}

void bound_as_the_argument(float *a, int n) {
  int m = n + 1;
  n = pick();
  if (n < 0)
    for (int i = 0; i < m; i++) //? n=3 -> 4 | n=3 -> assumes-no value-at-loop
      a[i] = 0;
}

void bound_in_a_total(float *a, unsigned n) {
  n /= 2;
  for (int r = 0; r < 4; r++)
    for (unsigned c = 0; c < n; c++) //? n=8 -> 8 | n=8 -> total 32
      a[c] = 0;
}

int one_before(const int *p, unsigned u, int sum) {
  for (int i = 0; i < p[u - 1L]; i++) //? reads max(p[u - 1LL], 0)
    sum++;
  return sum;
}

int in_a_later_member(int k, int sum) {
  extern struct { int first[4], second[4]; } both;
  for (int i = 0; i < both.second[k - 1]; i++) //? reads max(both.second[k - 1], 0)
    sum++;
  return sum;
}

struct opaque;
static int length_of(const struct opaque *), later_limit(void);

int before_the_declarations(const struct opaque *p, int n, int sum) {
  for (int i = 0; i < length_of(p); i++) //? lacks p->length
    sum++;
  for (int i = 0; i < later_limit(); i++) //? lacks late
    sum++;
  for (int i = 0; i < n; i++) {
    extern int inside;
    for (int j = 0; j < inside; j++) //? reads max(inside, 0) | no-total
      sum++;
  }
  return sum;
}

struct opaque { int length; };
int late;
static int length_of(const struct opaque *p) { return p->length; }
static int later_limit(void) { return late; }
