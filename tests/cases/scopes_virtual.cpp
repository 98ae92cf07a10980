// Virtual calls whose targets are all in sight, and exceptions between a write and its use.

void use(int);

struct Grid {
  int rows;
  int visited;
};

struct Visitor {
  virtual void visit(Grid &grid) = 0;
};

namespace {

struct Counter : Visitor {
  void visit(Grid &grid) override { grid.visited++; }
};
struct Grower : Visitor {
  void visit(Grid &grid) override { grid.rows++; }
};

void all_in_sight(Grid &grid, Visitor &visitor) {
  for (int i = 0; i < grid.rows; i++) visitor.visit(grid); //? reads max(grid.rows, 0)
}
void one_writes(Grid &grid, Visitor &visitor) {
  for (int i = 0; i < grid.rows; i++) visitor.visit(grid); //? reason call-may-change-bound
}
void one_is_foreign(Grid &grid, Visitor &visitor) {
  for (int i = 0; i < grid.rows; i++) visitor.visit(grid); //? reason call-may-change-bound
}

void may_throw(Grid &grid, int fails) {
  for (int i = 0; i < fails; i++) use(i);
  grid.rows = 8;
}
void after_a_throw(const Grid &grid) {
  for (int i = 0, n = grid.rows; i < n; i++) use(i); //? runs 500
}

} // namespace

void visits(Grid &grid, Visitor &foreign) {
  Counter counter, second, third;
  Grower grower;
  all_in_sight(grid, counter);
  one_writes(grid, second), one_writes(grid, grower);
  one_is_foreign(grid, third), one_is_foreign(grid, foreign);
}

void catches(int fails) {
  Grid grid;
  grid.rows = 500;
  try {
    may_throw(grid, fails);
  } catch (...) {
  }
  after_a_throw(grid);
}
