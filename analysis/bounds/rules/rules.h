#pragma once

#include "analysis/bounds/recurrences.h"
#include "analysis/ir/exit_tests.h"

namespace scevd {

/// The rule behind a result, for its proof.
struct RuleName {
  std::string_view name;
  /// What it saw, as a clause.
  std::string_view cause;
};

/// How often an exit test passes before it fails. The premises may mention the trip; the limit
/// holds if they do on every trip that runs.
struct Limit {
  enum class Kind : std::uint8_t {
    Exactly,
    AtMost,
    /// At most, but perhaps only because a type's range is finite.
    WithinRange,
    /// The test always passes; `passes` means nothing.
    Never,
  };
  Kind kind;
  Expr passes;
  Premises premises;
  RuleName rule;
  /// What else it would rest on, were the loop's other exits never taken.
  Premises alone;
  /// Whether it counts the trips that pass the test or turn off on the approach to it.
  bool isOfApproach = false;
};

/// What a rule is given: one test of one loop.
struct TestFacts {
  const llvm::Loop &loop;
  const ExitTest &test;
  Lifter &lifter;
  Recurrences &recurrences;
  /// What must hold to stay, in terms of the loop's state.
  Relation stay;
  Premises stayPremises;
  /// The difference of `stay` in terms of the trip, if it has a closed form.
  std::optional<Derived> onTrip;
  /// The counter that the test is about, for messages.
  const llvm::Value &subject;
  /// Whether the loop cannot end in any other way.
  bool onlyWayOut;

  [[nodiscard]] const Facts &facts() const { return lifter.facts(); }
  [[nodiscard]] const Expr &trip() const { return lifter.trip(); }
};

// Each rule is in the file of its name, with its proof.
std::optional<Limit> limitByFixedOutcome(const TestFacts &test);
std::optional<Limit> limitByLinearApproach(const TestFacts &test);
std::optional<Limit> limitByLinearHit(const TestFacts &test);
std::optional<Limit> limitBySquare(const TestFacts &test);
std::optional<Limit> limitByFloatingPoint(const TestFacts &test);
std::optional<Limit> limitByGap(const TestFacts &test);
std::optional<Limit> limitByDividingOut(const TestFacts &test);
std::optional<Limit> limitByEither(const TestFacts &test);
std::optional<Limit> limitByNormalising(const TestFacts &test);
std::optional<Limit> limitByBitScan(const TestFacts &test);
std::optional<Limit> limitByEuclid(const TestFacts &test);
/// In division.cpp.
std::optional<Limit> limitBySignedDivision(const TestFacts &test);
/// In caps/list_walk.cpp.
std::optional<Limit> limitByListEnd(const TestFacts &test);
/// In caps/string_end.cpp.
std::optional<Limit> limitByStringEnd(const TestFacts &test);

/// Comparisons in the loop that each make this test fail one trip after they do. In flag.cpp.
std::vector<ExitTest> testsBehindFlag(const TestFacts &test);

/// ScalarEvolution's own count and bounds for the test.
std::vector<Limit> limitsByScalarEvolution(const llvm::Loop &loop, const ExitTest &test,
                                           Lifter &lifter);

} // namespace scevd
