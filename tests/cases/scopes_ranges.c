// Ranges from callers, results and stores. A function that is to stay a call has a loop.
#include <string.h>

void use(int);

static void two_callers(int n) {
  for (int i = 0; i < n; i++) use(i); //? max 12 | n=9 -> 9
}
void calls_twice(void) { two_callers(8), two_callers(12); }

static void end_of_chain(int n) {
  for (int i = 0; i < n; i++) use(i); //? max 41
}
static void middle_of_chain(int n) {
  for (int i = 0; i < 2; i++) end_of_chain(2 * n + 1);
}
void start_of_chain(int n) {
  if (n >= 0 && n <= 20) middle_of_chain(n);
}

static void given_a_counter(unsigned n) {
  while (n--) use(0); //? max 29
}
void counts_up(void) {
  for (int i = 0; i < 30; i++) given_a_counter(i);
}

int first_set(const char *flags) {
  for (int i = 0; i < 24; i++)
    if (flags[i]) return i;
  return 24;
}
void up_to_a_result(const char *flags) {
  int n = first_set(flags);
  for (int i = 0; i < n; i++) use(i); //? max 24
}

static int level = 3;
void set_level(int wanted) { level = wanted > 9 ? 9 : wanted; }
void up_to_a_global(void) {
  int n = level;
  for (int i = 0; i < n; i++) use(i); //? max 9
}

static const struct { const char *name; short size; int weight; } kinds[] = {
    {"a", 4, 1000}, {"b", 70, 2000}, {"c", 16, 3000}};
void up_to_a_table(int kind) {
  for (int i = 0; i < kinds[kind].size; i++) use(i); //? max 70
}

struct queue { char bytes[32]; int length; int other; };
static struct queue queue;
static void fill(struct queue *q, int length) {
  for (int i = 0; i < length; i++) q->bytes[i] = 1;
  q->length = length;
}
void refill(int other) { fill(&queue, 20), queue.other = other; }
void clear(void) { memset(&queue, 0, sizeof queue); }
void up_to_a_field(void) {
  int n = queue.length;
  for (int i = 0; i < n; i++) use(i); //? max 20
}

struct shape { int rows, columns, depth; };
static void through_a_pointer(const struct shape *s) {
  for (int i = 0; i < s->columns; i++) use(i); //? max 6 | reads s->columns
}
void with_local_structs(void) {
  struct shape small = {100, 2, 300}, large = {100, 6, 300};
  through_a_pointer(&small);
  through_a_pointer(&large);
}

static struct { char items[16]; int depth; } stack;
void push(char item) {
  if (stack.depth >= 16) return;
  stack.items[stack.depth] = item;
  stack.depth++;
}
void pop(void) { stack.depth--; }
void up_to_a_guarded_counter(void) {
  int n = stack.depth;
  for (int i = 0; i < n; i++) use(i); //? max 16
}

static unsigned char waiting;
void arrive(void) { if (waiting < 10) waiting++; }
void leave(void) { if (waiting > 0) waiting--; }
void up_to_a_small_counter(void) {
  int n = waiting;
  for (int i = 0; i < n; i++) use(i); //? max 10
}
