// Counts that only an unseen write, or a cycle, could make wrong; and loops that show that write.
#include <cstdio>
#include <cstring>
#include <functional>
#include <iterator>
#include <vector>

using Ints = std::vector<int>;
void use(int);
void read_number(int *);

struct Table {
  int rows, cols;
  char name[8];
  Table *parent;
};
void show(Table *);

void called(Table *t) {
  for (int i = 0; i < t->rows; i++) //? unknown | likely-reads max(t->rows, 0) | unless show changes t->rows
    for (int j = 0; j < t->cols; j++) //? likely-total max(t->rows, 0) * max(t->cols, 0)
      show(t);
}

void stored(int *a, const int *n) {
  for (int i = 0; i < *n; i++) //? *n=5 -> likely 5 | unless the store to a[i] changes *n
    a[i] = 0;
}

void left_early(Table *t, int *a) {
  for (int i = 0; i < t->rows && a[i] != 0; i++) //? likely-reads ≤ max(t->rows, 0)
    show(t);
}

void narrow(Table *t) {
  for (unsigned char i = 0; i < t->rows; i++) //? unless t->rows ≤ 255 is false
    show(t);
}

void copied(const char *s, char *out) {
  for (std::size_t i = 0; i < strlen(s); i++) //? likely-reads strlen(s)
    out[i] = s[i];
}

void escaped(char *s) {
  for (unsigned i = 0; i <= strlen(s); i++) { //? likely-reads ≤ strlen(s) + 1
    if (s[i] == '\\')
      i++;
    use(i);
  }
}

void squared(char *s) {
  for (long i = 0; i * i < (long)strlen(s); i++) //? likely-reads min(strlen(s), floor(sqrt(max(strlen(s) - 1, 0))) + 1)
    use(i);
}

void other_object(Ints &out, const Ints &v) {
  for (std::size_t i = 0; i < v.size(); i++) //? likely-reads v.size() | unless push_back changes v
    out.push_back(v[i]);
}

// Each of these callees has a loop, so that none is inlined.
static void set_cols(Table *t) {
  while (t->cols % 4 != 0)
    t->cols++;
}
static void set_rows(Table *t) {
  while (t->rows % 4 != 0)
    t->rows++;
}
static void set_parent(Table *t, int times) {
  while (times-- > 0)
    set_rows(t->parent);
}

void other_member(Table *t) {
  for (int i = 0; i < t->rows; i++) { //? likely-reads max(t->rows, 0)
    show(t);
    set_cols(t);
    set_parent(t, 2);
  }
}

void by_callee(Table *t) {
  for (int i = 0; i < t->rows; i++) //? no-likely
    set_rows(t);
  for (int i = 0; i < t->parent->rows; i++) //? no-likely
    set_parent(t, 2);
}

Table *current;
static void set_current(int times) {
  while (times-- > 0)
    set_rows(current);
}
void by_global() {
  for (int i = 0; i < current->rows; i++) //? no-likely
    set_current(2);
}

void by_alias(Table *t, Table *other, bool which) {
  Table *chosen = which ? t : other;
  for (int i = 0; i < t->rows; i++) { //? no-likely
    show(t);
    chosen->rows = i;
  }
}

void by_library(Table *t, int n) {
  for (int i = 0; i < t->rows; i++) //? no-likely
    memset(t, i, sizeof *t);
  for (int i = 0; i < n; i++) //? no-likely
    read_number(&n);
  for (int i = 0; i < t->rows; i++) //? t->rows=3 -> likely 3
    snprintf(t->name, sizeof t->name, "%d", i);
}

void by_lambda(Ints &v) {
  auto trim = [&] {
    while (v.size() % 4 != 0)
      v.pop_back();
  };
  for (std::size_t i = 0; i < v.size(); i++) //? no-likely
    trim();
  std::function<void()> erased = trim;
  for (std::size_t i = 0; i < v.size(); i++) //? no-likely
    erased();
}

void by_inserter(Ints &v, const Ints &more) {
  for (std::size_t i = 0; i < v.size(); i++) //? no-likely
    std::copy(more.begin(), more.end(), std::back_inserter(v));
}

struct Shape {
  int sides = 3;
  virtual void refine();
};
void Shape::refine() { sides *= 2; }
void by_override(Shape &s) {
  for (int i = 0; i < s.sides; i++) //? no-likely
    s.refine();
}

// A test of a flag shows that something sets it.
void flagged(Table *t, int n) {
  t->cols = 0;
  for (int i = 0; i < n && t->cols == 0; i++) //? no-likely
    show(t);
  t->cols = 0;
  do //? no-likely
    show(t);
  while (t->cols != 0);
}

struct Node {
  int value;
  Node *next, *left, *right;
};
void visit(Node *);

void walks(Node *p, Node *q, Node *r, Node *ring, Node **link) {
  for (; p != nullptr; p = p->next) //? unknown | length(p, next)=4 -> likely 4 | unless the list is a cycle
    visit(p);
  while (q->next != nullptr) //? likely-reads length(q, next) - 1
    q = q->next;
  while (r->value > 0) //? likely-reads ≤ length(r, left)
    r = r->left;
  Node *at = ring;
  do //? likely-reads length(ring, next)
    at = at->next;
  while (at != ring);
  for (; *link != nullptr; link = &(*link)->next) //? likely-reads length(*link, next)
    use(0);
}

Node *reversed(Node *p) {
  Node *done = nullptr;
  while (p != nullptr) { //? likely-reads length(p, next)
    Node *next = p->next;
    p->next = done;
    done = p;
    p = next;
  }
  return done;
}

int by_index(const int *next, int k) {
  int nodes = 0;
  for (; k != -1; k = next[k]) //? likely-reads length(k, next)
    nodes++;
  return nodes;
}

void changed_lists(Node *p, Node *q, Node *r, Node *s, Node *spare) {
  for (; p != nullptr; p = p->next) //? no-likely
    if (p->value != 0)
      p->next = spare;
  while (q != nullptr) { //? no-likely
    Node *next = q->next;
    if (next != nullptr)
      next->next = nullptr;
    q = next;
  }
  while (r != nullptr) //? no-likely
    r = r->value > 0 ? r->left : r->right;
  while (s != nullptr) //? no-likely
    if (s->value-- == 0)
      s = s->next;
}

void refill(Table *);

void refilled(int rounds) {
  for (int round = 0; round < rounds; round++) {
    Table t;
    t.rows = 0;
    refill(&t);
    for (int i = 0; i < t.rows; i++) //? likely-reads max(t.rows, 0)
      use(i);
  }
}

void unnamed_links(void **p) {
  while (p != nullptr) //? no-likely
    p = static_cast<void **>(*p);
}
