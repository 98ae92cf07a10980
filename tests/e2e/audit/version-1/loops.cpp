// baseline.json was written for this file. Neither may change: users keep such files.
int more();
void use(int);

namespace io {
void poll(int n) {
  while (more())
    use(0);
  while (more())
    use(1);
  do
    use(2);
  while (more() > n);
  for (unsigned char i = 0; i < n; i++)
    use(i);
  // scevd: bound 3
  for (int i = 0; i < 4; i++)
    use(i);
  // scevd: accept
  for (;;)
    use(3);
}
} // namespace io

template <int N> void fill() {
  for (int i = 0; i < N; i++)
    use(i);
}
template void fill<1000>();

template <class T> void unused(T n) {
  while (n--)
    use(0);
}
