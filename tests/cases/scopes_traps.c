// A small value is in plain sight, and 500 gets there some other way.
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

void use(int);
void take(void *);
#define UP_TO(bound) for (int i = 0, n = (bound); i < n; i++) use(i)

static int passed_out = 8;
void escapes_to_a_call(void) {
  take(&passed_out);
  UP_TO(passed_out); //? runs 500
}

static int pointed_at = 8;
int *pointer = &pointed_at;
void escapes_in_an_initialiser(void) {
  UP_TO(pointed_at); //? runs 500
}

static int returned = 8;
int *address(void) { return &returned; }
void escapes_as_a_result(void) {
  UP_TO(returned); //? runs 500
}

static int as_number = 8;
uintptr_t number(void) { return (uintptr_t)&as_number; }
void escapes_as_a_number(void) {
  UP_TO(as_number); //? runs 500
}

static struct { int first, second; } pair = {1, 8};
void neighbour_escapes(void) {
  take(&pair.first);
  UP_TO(pair.second); //? runs 500
}

int exported = 8;
void other_files_store(void) {
  UP_TO(exported); //? runs 500
}

static volatile int changing = 8;
void is_volatile(void) {
  UP_TO(changing); //? runs 500
}

__attribute__((section(".noinit"))) static int placed;
void has_a_section(void) {
  UP_TO(placed); //? runs 500
}

static int in_assembly = 8;
void assembly_stores(void) {
  __asm__ volatile("# in_assembly" ::: "memory");
  UP_TO(in_assembly); //? runs 500
}

static int aliased = 8;
extern int other_name __attribute__((alias("aliased")));
void has_an_alias(void) {
  UP_TO(aliased); //? runs 500
}

static union { int whole; unsigned char bytes[4]; } punned = {244};
void set_a_byte(void) { punned.bytes[1] = 1; }
void union_member(void) {
  UP_TO(punned.whole); //? runs 500
}

static struct { int a, b; } copied = {1, 8};
void copy_in(const void *from) { memcpy(&copied, from, sizeof copied); }
void copied_over(void) {
  UP_TO(copied.b); //? runs 500
}

static int half_set = 256;
void set_half(void) { memset(&half_set, 244, 1); }
void partly_filled(void) {
  UP_TO(half_set); //? runs 500
}

static int sizes[4] = {8, 8, 8, 8};
void set_any(int k) { sizes[k] = 500; }
void any_element(void) {
  UP_TO(sizes[2]); //? runs 500
}

static struct { int a, b, c; } walked = {8, 8, 8};
void walk(void) {
  for (int *p = &walked.a; p != &walked.c + 1; p++) *p = 500;
}
void walked_over(void) {
  UP_TO(walked.c); //? runs 500
}

struct packet { int kind; int words[2]; };
static struct { struct packet head; int more[6]; } padded;
void set_word(int k) { padded.head.words[k] = 500; }
void last_member_overrun(void) {
  UP_TO(padded.more[3]); //? runs 500
}

static int left = 8, right = 8;
void set_either(int which) { *(which ? &left : &right) = 500; }
void chosen_pointer(void) {
  UP_TO(right); //? runs 500
}

static int counted;
void count(void) { counted++; }
void grows_from_itself(void) {
  UP_TO(counted); //? runs 500
}

static int raced;
static void on_tick(void) { if (raced < 8) raced++; }
void (*tick)(void) = on_tick;
void handler_between_test_and_step(void) {
  UP_TO(raced); //? runs 500
}

static int reentered;
void step_after_a_call(void) { if (reentered < 8) use(0), reentered++; }
void call_between_test_and_step(void) {
  UP_TO(reentered); //? runs 500
}

static unsigned short wraps = 8;
void lower(void) { wraps--; }
void falls_below_zero(void) {
  UP_TO(wraps); //? runs 500
}

static int high = 501, low = 8;
void lower_from_another(void) { low = high - 1; }
void not_its_own_value(void) {
  UP_TO(low); //? runs 500
}

static int exchanged = 8;
void exchange(void) { __atomic_exchange_n(&exchanged, 500, __ATOMIC_RELAXED); }
void atomic_store(void) {
  UP_TO(exchanged); //? runs 500
}

static int in_varargs = 8;
static void set_all(int count, ...) {
  va_list list;
  va_start(list, count);
  while (count--) *va_arg(list, int *) = 500;
  va_end(list);
}
void through_varargs(void) {
  set_all(1, &in_varargs);
  UP_TO(in_varargs); //? runs 500
}

static void recurses(int depth) {
  UP_TO(depth); //? runs 500
  if (depth < 500) recurses(depth + 1);
}
void starts_small(void) { recurses(1); }

static void called_back(int size) {
  UP_TO(size); //? runs 500
}
void hands_it_out(void) { called_back(8), take((void *)called_back); }

__attribute__((used)) static void kept(int size) {
  UP_TO(size); //? runs 500
}
void calls_the_kept(void) { kept(8); }

__attribute__((weak)) int default_size(void) { return 8; }
void weak_result(void) {
  UP_TO(default_size()); //? runs 500
}

static int own = 8;
void own_or_foreign(const int *size) {
  UP_TO(*size); //? runs 500
}
void passes_its_own(void) { own_or_foreign(&own); }

static void after_a_jump(int size) {
  UP_TO(size); //? runs 500
}
void jumps_back(jmp_buf place) {
  int size = 8;
  if (setjmp(place)) {
    after_a_jump(size);
    return;
  }
  size = 500;
  take(place);
}

static void given_a_runaway(unsigned size) {
  for (unsigned i = 0; i < size; i++) use(i); //? runs 500
}
void misses_its_limit(void) {
  for (unsigned i = 0; i != 7; i += 2) given_a_runaway(i);
}

struct limits { long n, a, b, c; };
static const struct limits usual_limits = {8, 0, 0, 0};
static void changes_its_copy(struct limits own) {
  take(&own.n);
  UP_TO(own.n); //? runs 500
}
static void keeps_its_copy(struct limits own) {
  UP_TO(own.n); //? max 8
}
void passes_a_constant_by_value(void) {
  changes_its_copy(usual_limits);
  keeps_its_copy(usual_limits);
}

char *ctermid(char *);
static char terminal[64];
void returned_by_the_library(void) {
  char *same = ctermid(terminal);
  terminal[20] = 8;
  for (int i = 0; i < terminal[20]; i++) //? runs 100
    same[20] = 100;
}

struct keyed { int key[2]; int values[4]; };
static int *kept_key;
static void put(int *key, int k) {
  for (int j = 0; j < 1; j++) ((struct keyed *)key)->values[k] = 500;
}
void first_member_cast_back(int k) {
  struct keyed s;
  s.values[2] = 8;
  kept_key = s.key;
  for (int i = 0; i < s.values[2]; i++) put(kept_key, k); //? runs 500
}
