// Recursion, and the near misses that must not get a bound.
extern volatile int busy;
int sum;

static void row(int n) {
  for (int i = 0; i < n; i++) sum++;
}

int odd(unsigned n);
int even(unsigned n) { return n == 0 ? 1 : odd(n - 1); } //? n=9 -> work 9..10 | degree 1
int odd(unsigned n) { return n == 0 ? 0 : even(n - 1); }

int search(const int *a, int lo, int hi, int key) { //? degree 0 | lo=0 hi=1024 -> work 10..13
  if (lo >= hi) return -1;
  int mid = lo + (hi - lo) / 2;
  if (a[mid] == key) return mid;
  return a[mid] < key ? search(a, mid + 1, hi, key) : search(a, lo, mid, key);
}

void merge_sort(int lo, int hi) { //? degree 1 | lo=0 hi=8 -> work-runs 38
  if (hi - lo < 2) return;
  int mid = lo + (hi - lo) / 2;
  merge_sort(lo, mid);
  merge_sort(mid, hi);
  row(hi - lo);
}

void stairs(int n) { //? degree 2 | n=4 -> work-runs 14
  if (n <= 0) return;
  row(n);
  stairs(n - 1);
}

void hanoi(int n) { //? n=5 -> work-runs 62
  if (n <= 0) return;
  hanoi(n - 1);
  hanoi(n - 1);
}

void overshoots(unsigned n) { //? n=3 -> work-unknown
  if (n != 0) overshoots(n - 2);
}

void stalls(int n) { //? work-unknown | reason recursion
  if (n > 0) stalls(busy ? n : n - 1);
}

int collatz(unsigned n) { //? work-unknown
  return n <= 1 ? 0 : 1 + collatz(n % 2 ? 3 * n + 1 : n / 2);
}

void textbook_sort(int lo, int hi) { //? degree 1 | lo=0 hi=7 -> work-runs 38 | lo=-1 hi=0 -> work-unknown
  if (lo >= hi) return;
  int mid = (lo + hi) / 2;
  textbook_sort(lo, mid);
  textbook_sort(mid + 1, hi);
  row(hi - lo + 1);
}

void paths(int a, int b) { //? a=2 b=2 -> work 10..64
  if (a <= 0 || b <= 0) return;
  paths(a - 1, b);
  paths(a, b - 1);
}

int reach;
void second(int n);
void first(int n) { //? n=4 reach=0 -> work-runs 1004
  if (n <= 0) return;
  second(n - 1);
  for (int i = 0; i < reach; i++) sum++;
  reach = 1000;
}
void second(int n) {
  if (n <= 0) return;
  for (int i = 0; i < reach; i++) sum++;
  first(n - 1);
}
