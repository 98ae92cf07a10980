#pragma once

#include "analysis/formula/facts.h"
#include "analysis/ir/vocabulary.h"

namespace scevd {

/// Something unproved that a result rests on. It becomes an Assumption.
struct Premise {
  enum class Kind : std::uint8_t {
    /// A test on the inputs, which a correct program may fail.
    Condition,
    // These fail only in a program with undefined behaviour.
    NoSignedOverflow,
    NoUnsignedOverflow,
    InBounds,
    ShiftInRange,
    StrictAliasing,
    /// A pointer lies whole elements from those that it meets, as in one array.
    WholeElements,
    /// No call exits, throws or jumps out of the loop.
    CallsReturn,
    // Only a hopeful copy has these.
    /// The subject does not change what `reader` reads.
    Unchanged,
    /// The list whose link is the subject has an end.
    Acyclic,
  };

  Kind kind = Kind::Condition;
  /// The value that it is about.
  const llvm::Value *subject = nullptr;
  /// The premise as `holds >= 0`, if it can be put so. It may mention the trip.
  std::optional<Expr> holds;
  /// For a condition, what the subject does otherwise: "wraps around".
  std::string_view otherwise;
  const llvm::Instruction *reader = nullptr;

  /// The same premise, with no inequality to test or to conclude from.
  [[nodiscard]] Premise untested() const { return holds ? Premise{kind, subject} : *this; }

  bool operator==(const Premise &) const = default;
};

/// A likely count names no more writers than this.
constexpr std::size_t mostDoubts = 3;

class Premises {
public:
  void add(Premise premise);
  void add(const Premises &others);
  /// Adds that `value` lies in `range`, as far as the facts do not show it.
  void addWithin(const Expr &value, const Interval &range, const Facts &facts, Premise premise);

  [[nodiscard]] Premises without(Premise::Kind kind) const;
  /// The same, with an inequality for conditions alone. Nothing is concluded from the others then,
  /// so they may be about code that some entries do not run.
  [[nodiscard]] Premises stated() const;
  [[nodiscard]] bool hasCondition() const;
  /// Whether one is left that the facts do not prove.
  [[nodiscard]] bool hasOpenCondition(const Facts &facts) const;
  /// Whether a reader could test each condition on entry.
  [[nodiscard]] bool areCheckable() const;
  [[nodiscard]] std::size_t size() const { return list_.size(); }
  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }

  /// The facts, together with those premises that are inequalities.
  [[nodiscard]] Facts assumedIn(Facts facts) const;

private:
  std::vector<Premise> list_;
};

/// A value, and what it rests on.
struct Derived {
  Expr value;
  Premises premises;
};

/// Whether a condition holds as long as no 64-bit name comes near the end of its type.
bool failsOnlyNearLimit(const Expr &holds);

/// Adds the premises to `assumptions`, each once, noting the claim that rests on them.
void listAssumptions(const Premises &premises, const Vocabulary &words, std::string_view claim,
                     std::vector<Assumption> &assumptions);

/// The value as a formula, if there is one to show. Its premises are then listed for `name`.
std::optional<Formula> claim(const std::optional<Derived> &derived, std::string_view name,
                             const Vocabulary &words, std::vector<Assumption> &assumptions);

/// Why there is no result, when the premise is false.
Reason explainBroken(const Premise &premise, const Vocabulary &words);

} // namespace scevd
