int steps(unsigned n);

int main() { return steps(27) + steps(6) + steps(7) != 135; }
