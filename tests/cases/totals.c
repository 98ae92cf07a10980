// Totals of nests whose inner count is no polynomial in the outer trip.
#include <stddef.h>
#include <stdint.h>

int coin(void);

void tiles(float *m, int n) {
  for (int r0 = 0; r0 < n; r0 += 32)
    for (int c0 = 0; c0 < n; c0 += 32)
      for (int r = r0; r < r0 + 32 && r < n; r++)
        for (int c = c0; c < c0 + 32 && c < n; c++) //? n=100 -> total 10000 | n=-3 -> total 0
          m[c] = 0;
}

void tiles_of_any_size(float *m, int n, int size) {
  for (int at = 0; at < n; at += size) {
    int end = at + size < n ? at + size : n;
    for (int k = at; k < end; k++) //? total-reads max(n, 0) | n=1000,size=7 -> total 1000
      m[k] = 0;
  }
}

void tiles_that_overlap(float *m, int n) {
  for (int at = 0; at < n; at += 8)
    for (int k = at; k < at + 10 && k < n; k++) //? n=1001 -> total 1250
      m[k] = 0;
}

void tiles_that_stop_short(float *m, int n, int stop) {
  for (int at = 0; at < stop; at += 8)
    for (int k = at; k < at + 8 && k < n; k++) //? n=999,stop=17 -> total 24 | n=9,stop=999 -> total 9
      m[k] = 0;
}

void doubling(int *a, int n) {
  for (int width = 1; width <= n; width *= 2)
    for (int b = 0; b < width; b++) //? n=1000 -> total 1023 | total-max-reads max(2 * n - 1, 0)
      a[b] = 0;
}

void halving(int *a, unsigned n) {
  for (unsigned width = n; width > 0; width /= 2)
    for (unsigned b = 0; b < width; b++) //? n=1000 -> total 1994 | total-max-reads 2 * n
      a[b] = 0;
}

void doubling_on_some_trips(int *a) {
  int width = 1;
  for (int i = 0; i < 10; i++) {
    for (int b = 0; b < width; b++) //? total-at-least 1023
      a[b] = 0;
    if (width < 512 && coin())
      width *= 2;
  }
}

void butterflies(float *x, int n) {
  for (int half = 1; half < n; half *= 2)
    for (int at = 0; at < n; at += 2 * half)
      for (int k = 0; k < half; k++) //? n=256 -> total 1024 | has-total
        x[at + k] += x[at + k + half];
}

void stages(float *x) {
  for (int s = 0; s < 10; s++) {
    int size = 1 << s;
    for (int k = 0; k < size; k++) //? total 1023
      x[k] = 0;
  }
}

void shrinking(int *a, int n, int m) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) //? n=100,m=7 -> total-max 700
      a[j] = 0;
    if (coin())
      m--;
  }
}

void growing(int *a, int n) {
  int used = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < used; j++) //? n=100 -> total-max 4950..9900
      a[j] = 0;
    if (coin())
      used++;
  }
}

void growing_by_any_step(int *a, int n) {
  int used = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < used; j++) //? n=100 -> no-total
      a[j] = 0;
    used += coin();
  }
}

void wrapping_below_zero(int *a, unsigned n, unsigned m) {
  for (unsigned i = 0; i < n; i++) {
    for (unsigned j = 0; j < m; j++) //? n=2,m=0 -> total-at-least 4294967295
      a[j] = 0;
    if (coin())
      m--;
  }
}

void guarded(int *a, int n, int most) {
  for (int i = 0; i < n; i++) {
    int length = coin();
    if (length > most)
      continue;
    for (int j = 0; j < length; j++) //? n=10,most=7 -> total-max 70
      a[j] = 0;
  }
}

void guarded_too_late(int *a, int n, int most) {
  for (int i = 0; i < n; i++) {
    int length = coin();
    for (int j = 0; j < length; j++) //? n=10,most=7 -> no-total
      a[j] = 0;
    if (length > most)
      break;
  }
}

void one_of_two(int *a, int n, int p, int q) {
  for (int i = 0; i < n; i++) {
    int length = coin() ? p : q;
    for (int j = 0; j < length; j++) //? n=10,p=3,q=8 -> total-max 80
      a[j] = 0;
  }
}

void after_a_search(int *a, int n, int m) {
  for (int i = 0; i < n; i++) {
    int j = 0;
    while (j < m && a[j] != i)
      j++;
    for (; j < m; j++) //? n=10,m=8 -> total-max 80
      a[j] = 0;
  }
}

struct row { int len; float *at; };

void rows_by_index(const struct row *rows, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < rows[i].len; j++) //? n=10,rows[*].len=7 -> total-max 70
      rows[i].at[j] = 0;
}

void rows_by_pointer(const struct row *p, int n) {
  for (int i = 0; i < n; i++, p++)
    for (int j = 0; j < p->len; j++) //? n=10,p[*].len=7 -> total-max 70
      p->at[j] = 0;
}

void rows_of_a_table(int lengths[][8], int n, float *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++)
      for (int k = 0; k < lengths[i][j]; k++) //? n=10,lengths[*][*]=7 -> total-max 560
        out[k] = 0;
}

struct row *some_rows(void);

void rows_of_other_arrays(int n) {
  for (int i = 0; i < n; i++) {
    struct row *rows = some_rows();
    for (int j = 0; j < rows[i].len; j++) //? no-total
      rows[i].at[j] = 0;
  }
}

int one_string(const char *s, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    for (const char *p = s; *p; p++) //? n=10,strlen(s)=7 -> total 70
      sum += *p;
  return sum;
}

int a_string_that_grows(char *s, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    for (const char *p = s; *p; p++) //? no-total
      sum += *p;
    s[i] = 'x';
  }
  return sum;
}

int arguments(int argc, char **argv) {
  int sum = 0;
  for (int i = 0; i < argc; i++)
    for (const char *p = argv[i]; *p; p++) //? argc=3,strlen(argv[*])=7 -> total-max 21
      sum += *p;
  return sum;
}

void clears_the_rest(int *a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] < 0) {
      for (int j = i + 1; j < n; j++) //? n=10 -> total-max 9..10
        a[j] = 0;
      return;
    }
}

void copies_the_one_found(int **rows, int width, int *into) {
  for (; *rows; rows++)
    if (**rows == 7) {
      for (int j = 0; j < width; j++) //? width=6 -> total-max 6
        into[j] = (*rows)[j];
      break;
    }
}

void leaves_with_a_new_bound(int *a, int *n) {
  for (int i = 0; i < *n; i++)
    if (a[i] < 0) {
      *n = a[i + 1];
      for (int j = 0, m = *n; j < m; j++) //? no-total
        a[j] = 0;
      return;
    }
}

void pads_each_group(char *out, unsigned long bits) {
  for (; bits; bits /= 100000000) {
    char *end = out - 8;
    for (unsigned n = bits % 100000000; n; n /= 100) out -= 2;
    while (out != end) *--out = '0'; //? omits out +
  }
}

struct list { struct list *next; int key; };
struct table { int count, *cells; };

int one_match_of_a_list(struct list *p, struct table *t, int key) {
  for (; p; p = p->next)
    if (p->key == key) {
      for (int j = 0; j < t->count; j++) //? t->count=6 -> total-max 6
        key += t->cells[j];
      break;
    }
  return key;
}

int one_match_after_changes(struct list *p, struct table *t, int key) {
  for (; p; p = p->next) {
    if (p->key == key) {
      for (int j = 0; j < t->count; j++) //? no-total
        key += t->cells[j];
      break;
    }
    t->count = p->key;
  }
  return key;
}

int leaves_the_middle_loop(const int *a, int n, int m, int sum) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 1000; j++)
      if (a[j] == i) {
        for (int k = 0; k < m; k++) //? n=4,m=5 -> total-max 20
          sum += k;
        break;
      }
  return sum;
}

int element_behind_a_name(int n, int sum) {
  extern int ends[64], step(int);
  for (int i = n; i > 0; i--) {
    int last = ends[i - 1] - 1;
    for (; last >= 0; last--) //? n=3,ends[*]=5 -> total-max 15
      sum += last;
  }
  return sum;
}

int frontier(int rounds, int most, int (*wanted)(int)) {
  int size = 1, sum = 0;
  for (int round = 0; round < rounds; round++) {
    int next = 0;
    for (int i = 0; i < size; i++) //? rounds=3,most=10 -> total-max 21..30
      while (wanted(i))
        if (next < most) next++;
    size = next;
  }
  return sum;
}

int frontier_without_a_limit(int rounds, int (*wanted)(int)) {
  int size = 1, sum = 0;
  for (int round = 0; round < rounds; round++) {
    int next = 0;
    for (int i = 0; i < size; i++) //? no-total
      while (wanted(i)) next++;
    size = next;
  }
  return sum;
}

struct plan { int terms, levels; long level[]; };

void drops_levels(struct plan *p, const int *wanted, unsigned long bytes) {
  for (int i = p->levels - 1; i >= 1; i--) {
    for (int j = 0; j < p->terms; j++) //? p->levels=4,p->terms=5 -> total-max 15
      if (wanted[j]) break;
    __builtin_memmove(&p->level[i], &p->level[i + 1], bytes);
  }
}

void fills_the_whole_plan(struct plan *p, const int *wanted, unsigned long bytes) {
  for (int i = p->levels - 1; i >= 1; i--) {
    for (int j = 0; j < p->terms; j++) //? no-total
      if (wanted[j]) break;
    __builtin_memset(p, 7, bytes);
  }
}

struct options { struct table *table; char mode; };
struct shelf { long id; struct table table; };
void apply(struct options *);

struct aisle { long id; struct shelf *shelf; };

void copies_options(struct aisle *rows, int n, const struct options *given) {
  struct options own;
  for (int i = 0; i < n; i++) {
    struct shelf *s = rows[i].shelf;
    int *end = &s->table.cells[s->table.count];
    own = *given;
    for (int *cell = s->table.cells; cell < end; cell++) //? has-total
      apply(&own);
  }
}

void fill(struct shelf *);

void copies_a_shelf(struct shelf **all, int n, const struct shelf *given) {
  struct shelf own;
  for (int i = 0; i < n; i++) {
    struct shelf *s = all[i];
    int *end = &s->table.cells[s->table.count];
    own = *given;
    for (int *cell = s->table.cells; cell < end; cell++) //? no-total
      fill(&own);
  }
}
