// A formula has a value wherever the program has one, and rests on every premise.

int second_test(unsigned m, unsigned k) {
  int c = 0;
  for (unsigned i = 0; i < m && i <= k % m; i++) c++; //? reads min(m, mod(k, max(m, 1)) + 1) or min(mod(k, max(m, 1)) + 1, m) | m=5,k=7 -> 3
  return c;
}

int first_test(unsigned m, unsigned k) {
  int c = 0;
  for (unsigned i = 0; i < k / m; i++) c++; //? reads floor(k / m)
  return c;
}

int remainders(unsigned n, unsigned m) {
  int c = 0;
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < 100 % m; j++) c++; //? reads mod(100, m) | total-reads n * mod(100, max(m, 1))
  return c;
}

int logarithms(int n) {
  int c = 0;
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j *= 2) c++; //? total-reads max(n, 0) * ceil(log(max(n, 1), 2))
  return c;
}

void long_chain(int a) {
  for (int i = 0; i +1+1+1+1+1+1+1+1+1+1+1+1+1+1 + a - a < 20; i++) {} //? a=0 -> 6 | a=2147483647 -> reason overflow
}

void wide_chain(int a, int b) {
  for (int i = 0; i+b-b+2*b-2*b+3*b-3*b+4*b-4*b+5*b-5*b+6*b-6*b+7*b-7*b + a - a < 20; i++) {} //? a=2147483647 -> reason overflow
}

void step_on_the_way(int a) {
  for (int i = 0; i < 20; i = i + a - a + 1) {} //? 20 | assumes no-signed-overflow
}
