// What pointers point to: on the heap, through stored addresses, and for indirect calls.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void use(int);
void take(void *);
void *give(void);
#define STAY for (volatile int stay = 0; stay < 1; stay++)

struct job { int count; int done; char name[8]; void (*step)(struct job *); char *out; };
static void *allocate(size_t size) { STAY {} return malloc(size); }

// The heap.

static void fill(struct job *j) {
  for (int i = 0; i < j->count; i++) j->out[i] = 1; //? reads max(j->count, 0) | assumes library
}
void two_allocations(int n) {
  struct job *j = allocate(sizeof *j);
  j->count = n, j->out = allocate(n);
  fill(j);
  free(j->out), free(j);
}

static void report(struct job *j) {
  for (int i = 0; i < j->count; i++) use(i), j->name[i & 7] = 0; //? max 9 | assumes library
}
void unknown_code_cannot_reach_it(void) {
  struct job *j = calloc(1, sizeof *j);
  j->count = 9;
  report(j);
  free(j);
}

static void fill_itself(struct job *j) {
  for (int i = 0; i < j->count; i++) j->out[i] = 1; //? reason aliased-bound
}
void one_allocation(int n) {
  struct job *j = allocate(sizeof *j);
  j->count = n, j->out = (char *)j;
  fill_itself(j);
}

static void report_escaped(struct job *j) {
  for (int i = 0; i < j->count; i++) use(i); //? reason call-may-change-bound | runs 500
}
void escapes_inside_another(void) {
  struct job *j = calloc(1, sizeof *j), *box[1] = {j};
  take(box);
  j->count = 9;
  report_escaped(j);
}

static void report_copied(struct job *j) {
  for (int i = 0; i < j->count; i++) use(i); //? reason call-may-change-bound | runs 500
}
void escapes_byte_by_byte(char *out) {
  struct job *j = calloc(1, sizeof *j);
  for (size_t i = 0; i < sizeof j; i++) out[i] = ((char *)&j)[i];
  j->count = 9;
  report_copied(j);
}

static struct job *current;
void lengthen_current(void) { current->count = 500; }
static void report_shared(struct job *j) {
  for (int i = 0; i < j->count; i++) use(i); //? reason call-may-change-bound | runs 500
}
void an_entry_point_reaches_it(void) {
  current = calloc(1, sizeof *current);
  report_shared(current);
}

static void *remembered;
static void *allocate_and_keep(size_t size) { STAY {} return remembered = malloc(size); }
static void fill_kept(struct job *j) {
  for (int i = 0; i < j->count; i++) ((char *)remembered)[i] = 1; //? reason aliased-bound
}
void no_mere_wrapper(int n) {
  struct job *j = allocate_and_keep(sizeof *j);
  j->count = n;
  fill_kept(j);
}

static void after_moving(struct job *j) {
  for (int i = 0, n = j->count; i < n; i++) use(i); //? runs 500
}
void contents_move(int grows) {
  struct job *j = malloc(sizeof *j);
  j->count = 500;
  j = realloc(j, 2 * sizeof *j);
  if (grows) j->count = 8;
  after_moving(j);
}

// Addresses that are stored.

struct settings { int channels; int gain; };
struct device { const struct settings *settings; int *level; };
static const struct settings stereo = {2, 900}, surround = {6, 900};
static int level;
static struct device devices[2] = {{&stereo, &level}, {&surround, &level}};
void each_channel(int k) {
  for (int i = 0, n = devices[k].settings->channels; i < n; i++) use(i); //? max 6
}
void set_level(int k) { *devices[k].level = 40; }
void up_to_the_level(void) {
  for (int i = 0, n = level; i < n; i++) use(i); //? max 40
}

static int hidden = 8;
static union { int *pointer; uintptr_t number; } both = {&hidden};
void set_through_a_number(void) { *(int *)both.number = 500; }
void up_to_the_hidden(void) {
  for (int i = 0, n = hidden; i < n; i++) use(i); //? runs 500
}

static int copied = 8;
static struct { int tag; int *at; } original = {1, &copied}, copy;
void set_through_a_copy(void) { copy = original, *copy.at = 500; }
void up_to_the_copied(void) {
  for (int i = 0, n = copied; i < n; i++) use(i); //? runs 500
}

struct node { int size; char tag[4]; int more; };
static struct node node = {8};
static char *tag_of_node;
static void note_tag(struct node *n) { STAY tag_of_node = n->tag; }
void set_through_the_container(void) {
  note_tag(&node);
  ((struct node *)(tag_of_node - 4))->size = 500;
}
void up_to_the_container(void) {
  for (int i = 0, n = node.size; i < n; i++) use(i); //? runs 500
}

// Indirect calls.

static void count_one(struct job *j) { j->done++; }
static void count_two(struct job *j) { j->done += 2; }
static void (*const steps[])(struct job *) = {count_one, count_two};
void through_a_table(struct job *j, int k) {
  for (int i = 0; i < j->count; i++) steps[k](j); //? reads max(j->count, 0)
}

static void one_more(struct job *j) { j->count++; }
static void (*const mixed[])(struct job *) = {count_one, one_more};
void one_target_writes(struct job *j, int k) {
  for (int i = 0; i < j->count; i++) mixed[k](j); //? reason call-may-change-bound
}

static void (*hook)(struct job *) = count_one;
void set_hook(void (*given)(struct job *)) { hook = given; }
void one_target_is_unknown(struct job *j) {
  for (int i = 0; i < j->count; i++) hook(j); //? reason call-may-change-bound
}

static void set_count(struct job *j) { j->count = 500; }
void argument_of_an_indirect_call(void) {
  struct job j = {.count = 8, .step = set_count};
  STAY j.step(&j);
  for (int i = 0, n = j.count; i < n; i++) use(i); //? runs 500
}

// A null argument, which turns a part of the callee off.

static int compare(struct job *log, const int *a, int depth) {
  STAY if (log) take(log);
  return depth > 0 ? compare(log, a + 1, depth - 1) : *a;
}
void without_a_log(struct job *j, const int *a) {
  for (int i = 0; i < j->count; i++) compare(0, a, i); //? reads max(j->count, 0)
}
void with_a_log(struct job *j, const int *a) {
  for (int i = 0; i < j->count; i++) compare(j, a, i); //? reason call-may-change-bound
}

// Members that have no struct in their type tags.

struct item { long key; unsigned seen : 1; union { int index; float weight; } u; int counts[4]; int last; };
struct list { int length, room; struct item items[]; };
void bit_field(struct list *l, struct item *it) {
  for (int i = 0; i < l->length; i++) it[i].seen = 1; //? reads max(l->length, 0) | assumes strict-aliasing
}
void union_member(struct list *l, struct item *it) {
  for (int i = 0; i < l->length; i++) it[i].u.index = 1; //? reads max(l->length, 0) | assumes strict-aliasing
}
void array_member(struct list *l, struct item *it) {
  for (int i = 0; i < l->length; i++) it->counts[i & 3] = 1; //? reads max(l->length, 0) | assumes strict-aliasing
}

struct header { int length; };
struct message { int kind; union { struct header header; int word; } u; char bytes[8]; int last; };
void union_may_hold_it(struct header *h, struct message *m) {
  for (int i = 0; i < h->length; i++) m->u.word = i + 2; //? reason aliased-bound
}
void bytes_may_hold_it(struct header *h, struct message *m) {
  for (int i = 0; i < h->length; i++) m->bytes[i & 7] = 1; //? reason aliased-bound
}

struct tree { int flags; union { struct list *list; long number; } x; union { int a, b; } w; };
static void mark(struct tree *t) { STAY t->flags = 1, t->w.a = 2; }
void read_through_a_union(struct tree *t, struct tree *other) {
  for (int i = 0; i < t->x.list->length; i++) mark(other); //? reads max(t->x.list->length, 0) | assumes strict-aliasing
}
