// Calls and stores that leave a bound alone, and some that only seem to.

void use(int);

struct list { int length; int sum; float mean; };

void add_up(struct list *l) {
  for (int i = 0; i < 4; i++) l->sum += i;
}
void other_field(struct list *l) {
  for (int i = 0; i < l->length; i++) add_up(l); //? reads max(l->length, 0)
}

void scale(float *values) {
  for (int i = 0; i < 4; i++) values[i] *= 2;
}
void other_type(struct list *l, float *values) {
  for (int i = 0; i < l->length; i++) scale(values); //? reads max(l->length, 0) | assumes strict-aliasing
}

static int private_bound;
void stores_cannot_reach(int *a) {
  for (int i = 0; i < private_bound; i++) a[i]++; //? reads max(private_bound, 0)
}
void set_private_bound(int n) { private_bound = n; }
void unknown_code_may_call_back(void) {
  for (int i = 0; i < private_bound; i++) use(i); //? reason call-may-change-bound
}

static char text[64];
void clear_text(void) {
  for (int i = 0; i < 64; i++) text[i] = 0;
}
void writes_private_bytes(struct list *l) {
  for (int i = 0; i < l->length; i++) clear_text(), text[i & 63] = 1; //? reads max(l->length, 0)
}

static struct list shared;
void shorten_shared(void) {
  for (int i = 0; i < 4; i++) shared.length--;
}
void may_be_given_the_global(struct list *l) {
  for (int i = 0; i < l->length; i++) shorten_shared(); //? reason call-may-change-bound
}
void gives_the_global(void) { may_be_given_the_global(&shared); }

struct row { int length; int cells[]; };
void flexible_struct(struct row *r, struct list *l) {
  for (int i = 0; i < r->length; i++) add_up(l); //? reads max(r->length, 0) | assumes strict-aliasing
}
void count_into(int *total) {
  for (int i = 0; i < 4; i++) if (total) *total += i;
}
void plain_int_may_be_the_member(struct row *r, int *total) {
  for (int i = 0; i < r->length; i++) count_into(total); //? reason call-may-change-bound
}
void result_not_wanted(struct row *r) {
  for (int i = 0; i < r->length; i++) count_into(0); //? reads max(r->length, 0)
}
void lengthen(struct row *r) {
  for (int i = 0; i < 4; i++) r->length++;
}
void same_flexible_struct(struct row *r, struct row *s) {
  for (int i = 0; i < r->length; i++) lengthen(s); //? reason call-may-change-bound
}

void grow(struct list *l) {
  for (int i = 0; i < 4; i++) l->length += i;
}
void grow_twice(struct list *l) {
  for (int i = 0; i < 2; i++) grow(l);
}
void same_field_two_calls_down(struct list *l, struct list *m) {
  for (int i = 0; i < l->length; i++) grow_twice(m); //? reason call-may-change-bound
}

void same_bytes_as_another_type(struct list *l);
void set_float(float *value) {
  for (int i = 0; i < 4; i++) *value = i;
}
void same_bytes_as_another_type(struct list *l) {
  for (int i = 0; i < l->length; i++) set_float((float *)&l->length); //? reason call-may-change-bound
}

void wipe(char *bytes) {
  for (int i = 0; i < 4; i++) bytes[i] = 1;
}
void bytes_alias_all(struct list *l, char *bytes) {
  for (int i = 0; i < l->length; i++) wipe(bytes); //? reason call-may-change-bound
}

void odd(struct list *l, int n);
void even(struct list *l, int n) {
  for (int i = 0; i < n; i++) odd(l, n - 1);
}
void odd(struct list *l, int n) {
  for (int i = 0; i < n; i++) even(l, n - 1);
  l->length++;
}
void written_in_a_recursion(struct list *l) {
  for (int i = 0; i < l->length; i++) even(l, 3); //? reason call-may-change-bound
}

void run(void (*action)(void)) {
  for (int i = 0; i < 2; i++) action();
}
void through_a_function_pointer(struct list *l, void (*action)(void)) {
  for (int i = 0; i < l->length; i++) run(action); //? reason call-may-change-bound
}

__attribute__((weak)) void hook(struct list *l) {
  for (int i = 0; i < 4; i++) l->sum += i;
}
void may_be_replaced(struct list *l) {
  for (int i = 0; i < l->length; i++) hook(l); //? reason call-may-change-bound
}

static int set_by_a_handler;
static void on_signal(int number) { set_by_a_handler = number; }
void (*handler)(int) = on_signal;
void handler_runs_at_any_time(struct list *l) {
  for (int i = 0; i < set_by_a_handler; i++) add_up(l); //? reason call-may-change-bound
}
