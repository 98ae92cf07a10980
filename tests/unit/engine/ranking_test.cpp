// Seeded loops go through the system, its invariants and their ranking. Z3, which shares nothing
// with them, then proves each invariant and each ranking function again.

#include "analysis/bounds/ranking/ranking.h"
#include "analysis/formula/cone.h"
#include "analysis/ir/working_copy.h"

#include <doctest/doctest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SourceMgr.h>
#include <z3++.h>

#include <random>

namespace scevd {
namespace {

using Transition = System::Transition;

struct Picker {
  std::mt19937 &random;

  const char *operator()(std::initializer_list<const char *> choices) const {
    return *std::next(choices.begin(), static_cast<std::ptrdiff_t>(random() % choices.size()));
  }
};

/// `for (i = 0; i < n; i += a) { d += b; while (d > c && coin()) d -= e; d = f; }`
std::string randomNest(const Picker &pick) {
  const std::array parts{pick({"1", "2"}),
                         pick({"1", "3", "0"}),
                         pick({"0", "0", "%m"}),
                         pick({"1", "2"}),
                         pick({"%left", "%left", "0", "%m", "%i"}),
                         pick({"0", "%m"})};
  return llvm::formatv(R"(
declare i1 @coin()
define void @f(i32 %n, i32 %m) {{
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %d = phi i32 [ {5}, %entry ], [ {4}, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %push, label %exit
push:
  %pushed = add nsw i32 %d, {1}
  br label %inner
inner:
  %left = phi i32 [ %pushed, %push ], [ %popped, %pop ]
  %has = icmp sgt i32 %left, {2}
  br i1 %has, label %pop, label %latch
pop:
  %popped = sub nsw i32 %left, {3}
  %again = call i1 @coin()
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, {0}
  br label %outer
exit:
  ret void
})",
                       parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
}

/// `while (x < n) if (y OP m) x += a, y += b; else x += c, y = d;`
std::string randomLoop(const Picker &pick) {
  const std::array parts{pick({"slt", "sle", "sgt"}), pick({"0", "0", "1", "-1"}),
                         pick({"1", "2", "-1"}),      pick({"1", "3", "0"}),
                         pick({"%y", "0", "%n"}),     pick({"0", "%start"})};
  return llvm::formatv(R"(
define void @f(i32 %n, i32 %m, i32 %start) {{
entry:
  br label %loop
loop:
  %x = phi i32 [ {5}, %entry ], [ %x.next, %body ]
  %y = phi i32 [ 0, %entry ], [ %y.next, %body ]
  %more = icmp slt i32 %x, %n
  br i1 %more, label %body, label %exit
body:
  %first = icmp {0} i32 %y, %m
  %x.step = select i1 %first, i32 {1}, i32 {3}
  %x.next = add nsw i32 %x, %x.step
  %y.moved = add nsw i32 %y, {2}
  %y.next = select i1 %first, i32 %y.moved, i32 {4}
  br label %loop
exit:
  ret void
})",
                       parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
}

class Checker {
public:
  explicit Checker(const System &system) : system_(system) {}

  /// Whether the value is at least 0 whenever the transition is taken.
  bool holds(const Transition &transition, const Expr &value) {
    solver_.push();
    for (const auto *known : {&transition.guards, &system_.places[transition.from].invariants})
      for (const Expr &constraint : *known)
        solver_.add(termOf(constraint) >= 0);
    solver_.add(termOf(value) < 0);
    const bool isProved = solver_.check() == z3::unsat;
    solver_.pop();
    return isProved;
  }

  bool holds(const Ranking &ranking) {
    return llvm::all_of(ranking.earlier, [&](std::size_t index) {
      const Transition &each = system_.transitions[index];
      if (!ranking.function.contains(each.to))
        return true;
      const Expr after = each.after(ranking.function.at(each.to));
      const auto rise = std::ranges::find(ranking.rises, index, &Ranking::Rise::transition);
      if (rise != ranking.rises.end() && rise->resets)
        return holds(each, rise->amount - after);
      if (!ranking.function.contains(each.from))
        return holds(each, -after);
      const Expr &before = ranking.function.at(each.from);
      if (const std::optional<Expr> &phase = ranking.firstPhase)
        return holds(each, *phase - each.after(*phase) - 1) &&
               holds(each, before + *phase - 1 - after) && holds(each, before);
      if (llvm::is_contained(ranking.ranked, index))
        return holds(each, before - after - ranking.step) && holds(each, before - 1);
      // A reset to 0 or less is not listed.
      if (rise == ranking.rises.end())
        return holds(each, before - after) || holds(each, -after);
      return holds(each, before + rise->amount - after);
    });
  }

private:
  z3::expr numberOf(const Int &number) { return context_.int_val(decimal(number).c_str()); }

  z3::expr termOf(const Expr &value) {
    z3::expr sum = numberOf(value.offset());
    for (const auto &[factor, atom] : value.terms()) {
      const z3::expr symbol = context_.int_const(std::to_string(atom->symbol->id).c_str());
      solver_.add(symbol >= numberOf(atom->range.lo) && symbol <= numberOf(atom->range.hi));
      sum = sum + numberOf(factor) * symbol;
    }
    return sum;
  }

  const System &system_;
  z3::context context_;
  z3::solver solver_{context_};
};

/// The number of ranking functions that were checked.
std::size_t checkLoop(const std::string &text) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, problem, context);
  REQUIRE(module != nullptr);
  WorkingCopy copy(*module->getFunction("f"));
  const llvm::Loop &loop = *copy.analyses().loops.getLoopsInPreorder().back();
  Budget budget(100'000);
  System system =
      buildSystem(
          copy, loop, nullptr, [](const llvm::Loop &) { return std::optional<Int>(); }, budget)
          .value_or(System());
  REQUIRE(system.places.size() == loop.getLoopDepth() + 1);
  findInvariants(system, budget);
  std::string printed;
  llvm::raw_string_ostream out(printed);
  system.print(out);
  INFO(text, printed);

  Checker checker(system);
  for (const Transition &transition : system.transitions)
    for (const Expr &invariant : system.places[transition.to].invariants)
      CHECK(checker.holds(transition, transition.after(invariant)));
  RankedBound bound =
      rankLoop(system, {{loop.getOutermostLoop()}}, loop, true, budget).value_or(RankedBound());
  for (Ranking &ranking : bound.proof) {
    CHECK(checker.holds(ranking));
    ranking.step += 1; // It was the greatest that holds.
    CHECK((ranking.firstPhase || !checker.holds(ranking)) == true);
  }
  return bound.proof.size();
}

TEST_CASE("Z3 proves the invariants and ranking functions again") {
  std::mt19937 random(11); // NOLINT(bugprone-random-generator-seed): runs must repeat.
  std::size_t rankings = 0;
  for (int round = 0; round < 80; ++round)
    rankings += checkLoop(randomLoop({random}));
  CHECK(rankings > 30);
}

TEST_CASE("Z3 proves the totals of nests again") {
  std::mt19937 random(12); // NOLINT(bugprone-random-generator-seed): runs must repeat.
  std::size_t rankings = 0;
  for (int round = 0; round < 60; ++round)
    rankings += checkLoop(randomNest({random}));
  CHECK(rankings > 60);
}

TEST_CASE("a square prism has four corners and one line") {
  const auto row = [](std::initializer_list<std::int64_t> numbers) {
    return Cone::Vector(llvm::map_range(numbers, [](std::int64_t each) { return Int(each); }));
  };
  const std::vector sides{row({0, 1, 0, 0}), row({3, -1, 0, 0}), row({0, 0, 1, 0}),
                          row({3, 0, -1, 0}), row({9, -1, -1, 0})};
  const Cone cone = coneOf(sides, 8).value_or(Cone());
  CHECK((cone.lines == std::vector{row({0, 0, 0, 1})}) == true);
  CHECK(std::ranges::is_permutation(cone.rays, std::vector{row({1, 0, 0, 0}), row({1, 3, 0, 0}),
                                                           row({1, 0, 3, 0}), row({1, 3, 3, 0})}));
  CHECK(!coneOf(sides, 3));
}

} // namespace
} // namespace scevd
