// What a call's context says of the callee's loops. A function that is to stay a call has a loop.
#include <setjmp.h>
#include <stddef.h>
#include <string.h>

void use(int);
void take(void *);
#define STAY for (volatile int stay = 0; stay < 1; stay++)

// Relations between arguments.

static void span(int from, int to) {
  for (int i = from; i < to; i++) use(i); //? max 8
}
void spans(int x) {
  span(1000, 1008);
  if (x < 1000000) span(x, x + 8);
}

static void end_of_chain(int from, int to) {
  for (int i = from; i < to; i++) use(i); //? max 13
}
static void middle_of_chain(int from, int to) { STAY end_of_chain(from - 1, to); }
void start_of_chain(int x, unsigned char n) { middle_of_chain(x, x + (n & 7) + 5); }

static void unsigned_span(size_t from, size_t to) {
  for (size_t i = from; i < to; i++) use(i); //? max 16
}
void unsigned_spans(size_t x) { unsigned_span(x, x + 16), unsigned_span(x - 4, x); }

static void tested_span(int from, int to) {
  for (int i = from; i < to; i++) use(i); //? max 31
}
void tests_first(int a, int b) {
  if (b - a < 32) tested_span(a, b);
}

static void between(const int *begin, const int *end) {
  for (const int *p = begin; p < end; p++) use(*p); //? max 6 | reads end - begin
}
void pointer_pairs(const int *a, const int *b) { between(a, a + 6), between(b + 1, b + 3); }

static void one_caller_differs(int from, int to) {
  for (int i = from; i < to; i++) use(i); //? runs 500
}
void differ(int x, int y) { one_caller_differs(x, x + 8), one_caller_differs(x, y); }

static void start_wraps(unsigned from, unsigned to) {
  for (unsigned i = from; i < to; i++) use(i); //? runs 500
}
void wraps(unsigned x) { start_wraps(x + 8, x); }

static void end_wraps(unsigned from, unsigned to) {
  for (unsigned i = from; i < to; i++) use(i); //? runs 500
}
void wraps_back(unsigned x) { end_wraps(x, x - 8); }

static void other_sign(int from, int to) {
  for (int i = from; i < to; i++) use(i); //? runs 500
}
void tests_unsigned(unsigned a, unsigned b) {
  if (b <= a) other_sign(a, b);
}

static void read_twice(int from, int to) {
  for (int i = from; i < to; i++) use(i); //? runs 500
}
void changes_between(int *at, int *other) {
  int from = *at;
  *other = 492;
  read_twice(from, *at + 8);
}

static void drifts(int from, int to) {
  for (int i = from; i < to; i++) use(i); //? runs 500
  if (to < 1000) drifts(from, to + 1);
}
void starts_close(int x) { drifts(x, x + 1); }

// The last write before a call.

struct image { int width, height; };
static void set_up(struct image *im, int width) { STAY {} im->width = width, im->height = 5; }
static void shade(const struct image *im, float *px) {
  for (int i = 0; i < im->width * im->height; i++) px[i] = 0; //? max 380
}
static void draw(const struct image *im, float *px) { STAY shade(im, px); }
void picture(float *px) {
  struct image im, other;
  set_up(&im, 9000);
  set_up(&im, 76);
  set_up(&other, 9000);
  draw(&im, px);
}

static void of_a_parameter(const struct image *im) {
  for (int i = 0, n = im->width; i < n; i++) use(i); //? max 12
}
void sets_and_calls(struct image *im) {
  im->width = 12;
  im->height = 500;
  of_a_parameter(im);
}

int exported;
static void initialise(void) { STAY {} exported = 24; }
static void up_to_a_global(void) {
  for (int i = 0, n = exported; i < n; i++) use(i); //? max 24
}
void sets_once(void) { initialise(), up_to_a_global(); }

int raced;
static void on_tick(void) { raced = 500; }
void (*tick)(void) = on_tick;
static void up_to_the_raced(void) {
  for (int i = 0, n = raced; i < n; i++) use(i); //? runs 500
}
void handler_comes_between(void) { raced = 8, up_to_the_raced(); }

static void set_on_one_path(const struct image *im) {
  for (int i = 0, n = im->width; i < n; i++) use(i); //? runs 500
}
static void may_set(struct image *im, int wanted) { STAY {} if (wanted) im->width = 8; }
void sometimes(struct image *im, int wanted) { may_set(im, wanted), set_on_one_path(im); }

static void set_through_an_alias(const struct image *im) {
  for (int i = 0, n = im->width; i < n; i++) use(i); //? runs 500
}
void aliases(struct image *im, struct image *other) {
  im->width = 8, other->width = 500;
  set_through_an_alias(im);
}

static void after_unknown_code(const struct image *im) {
  for (int i = 0, n = im->width; i < n; i++) use(i); //? runs 500
}
void hands_it_out(void) {
  struct image im;
  take(&im);
  im.width = 8;
  use(0);
  after_unknown_code(&im);
}

static void on_a_later_trip(const struct image *im) {
  for (int i = 0, n = im->width; i < n; i++) use(i); //? runs 500
}
void sets_after_the_call(void) {
  struct image im = {8, 8};
  for (int i = 0; i < 2; i++) on_a_later_trip(&im), im.width = 500;
}

static void next_element(const struct image *im) {
  for (int i = 0, n = im->width; i < n; i++) use(i); //? runs 500
}
void sets_the_first(struct image *im) { im->width = 8, next_element(im + 1); }

struct large { int length; int rest[15]; };
static void sets_its_copy(struct large copy) { STAY {} copy.length = 8, take(&copy); }
static void of_the_original(const struct large *l) {
  for (int i = 0, n = l->length; i < n; i++) use(i); //? runs 500
}
void passes_a_copy(void) {
  struct large l;
  l.length = 500;
  sets_its_copy(l), of_the_original(&l);
}

static int left;
void set_left(int n) { left = n; }
void stored_in_the_loop(int *out) {
  for (int i = 0; i < left; i++) { //? runs 2
    if (out[i]) continue;
    left = 0;
    if (left) break;
  }
}

static void after_a_jump(const struct image *im) {
  for (int i = 0, n = im->width; i < n; i++) use(i); //? runs 500
}
void jumps_back(jmp_buf place) {
  static struct image im;
  im.width = 8;
  if (setjmp(place)) return after_a_jump(&im);
  im.width = 500;
  take(place);
}

// Literal strings.

static int number(const char *s) {
  int v = 0;
  for (; *s >= '0' && *s <= '9'; s++) v = v * 10 + *s - '0'; //? max 7
  return v;
}
int numbers(void) { return number("1234567") + number("12"); }

static void print(const char *s) {
  while (*s) use(*s++); //? max 5 | reads strlen(s)
}
static const char *const names[] = {"one", "three", "four"};
void print_name(int k) { print(names[k]); }

static void measured(const char *s) {
  for (size_t i = 0, n = strlen(s); i < n; i++) use(s[i]); //? max 4 | assumes library
}
void measures(void) { measured("four"); }

static int any_string(const char *s) {
  int n = 0;
  while (s[n]) n++; //? runs 500
  return n;
}
int literal_or_not(const char *s) { return any_string("ab") + any_string(s); }

static int past_a_zero(const char *s) {
  int n = 0;
  while (s[n]) n++; //? runs 9
  return n;
}
int second_part(void) { return past_a_zero(&"a\0bcdefghij"[2]); }

static char buffer[512] = "ab";
static int of_a_buffer(const char *s) {
  int n = 0;
  while (s[n]) n++; //? runs 500
  return n;
}
int fills_the_buffer(void) { return memset(buffer, 'a', 500), of_a_buffer(buffer); }

// Results in terms of arguments.

int find(const int *a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] == 0) return i;
  return n;
}
void up_to_what_is_found(const int *a) {
  for (int i = 0, n = find(a, 20); i < n; i++) use(i); //? max 20
}

unsigned prefix(const char *a, unsigned n) {
  unsigned i = 0;
  while (i < n && a[i]) i++;
  return i / 2;
}
void up_to_half(const char *a, unsigned char n) {
  for (unsigned i = 0, half = prefix(a, n); i < half; i++) use(i); //? max 127
}

int overshoots(const int *a, int n) {
  int i = 0;
  while (i < n) i += a[i];
  return i;
}
void up_to_more(const int *a) {
  for (int i = 0, n = overshoots(a, 20); i < n; i++) use(i); //? runs 500
}

static void *again[5];
static int limit;
static void set_after_setjmp(int to) {
  __builtin_setjmp(again);
  limit = to;
}
static void set_far(int unused) {
  for (int i = 0; i < unused; i++) use(i);
  set_after_setjmp(1000);
}
static void up_to_the_limit(void) {
  for (int i = 0, n = limit; i < n; i++) use(i); //? runs 1000
}
void sets_through_two_calls(void) {
  set_far(3);
  up_to_the_limit();
}

int marks[16];
void after_an_array(int n, const int *p) {
  int k = 0;
  for (int i = 0; i < n; i++) {
    marks[i] = 0;
    if (p[i]) k++;
  }
  while (k > 0) use(k--); //? max 16 | assumes in-bounds
}
