#pragma once

#include "analysis/bounds/premise.h"
#include "analysis/ir/conditions.h"
#include "analysis/ir/working_copy.h"

#include <deque>
#include <functional>
#include <map>

namespace scevd {

/// Values for names, parsed.
using BoundValues = std::map<std::string, Int>;

/// What a symbol stands for, seen from one loop.
enum class Role : std::uint8_t {
  /// A value that is fixed on entry.
  Entry,
  /// A phi of the header, at the start of a trip.
  State,
  /// Any other value that the loop computes and that arithmetic does not explain.
  Varying,
  /// The number of the trip, from 0.
  Trip,
};

struct Meaning {
  Role role;
  /// Null for the trip, a string's length, greatestElement() and anyValueIn().
  llvm::Value *value;
  Sign sign;
  Expr symbol;
  /// The value in terms of the symbol, by the `scale` and `origin` of its Name.
  Expr whole = symbol;
  Int scale{1};
  llvm::Value *origin = nullptr;
  /// For a string's length, the string's address.
  std::optional<Expr> string;
  bool isGreatest = false;
  /// For a list's length: the value that leads to its first node, and the last step of its link.
  llvm::Value *list = nullptr;
  const llvm::Instruction *link = nullptr;
};

/// A comparison in integers: `difference` is at least 0, is 0, or is not 0.
struct Relation {
  enum class Kind : std::uint8_t { NonNegative, Zero, NonZero };
  Kind kind;
  Expr difference;

  [[nodiscard]] std::optional<bool> decidedBy(const Facts &facts) const;
  void addTo(Facts &facts) const;
};

/// Lifts machine integers to unbounded ones, as seen from one loop.
///
/// A wrap that cannot be ruled out is written as `mod`. One that would be undefined behaviour is
/// left out, and becomes a premise.
class Lifter {
public:
  /// What a phi of an earlier loop's header is once that loop has ended, as a lifter sees it.
  using LastValues = std::function<std::optional<Derived>(llvm::PHINode &, Sign, Lifter &)>;

  /// `loop` is null for the code outside all loops.
  Lifter(WorkingCopy &copy, const Vocabulary &words, const BoundValues &bindings,
         const llvm::Loop *loop, LastValues lastValues = nullptr);

  /// The value of an integer or a pointer, read with the given sign. Throws BadQuestion if it
  /// meets a binding outside its name's type.
  Expr lift(llvm::Value &value, Sign sign, Premises &premises);
  std::optional<Expr> lift(const llvm::SCEV &expression, Sign sign, Premises &premises);
  Relation lift(const Comparison &comparison, Premises &premises);

  /// An expression over another loop's entry values, in this loop's terms. Each symbol for which
  /// `inPlaceOf` gives nothing must stand for a value of the function.
  std::optional<Derived>
  translate(const Derived &foreign, const Lifter &from,
            llvm::function_ref<std::optional<Expr>(const Meaning &)> inPlaceOf = nullptr);

  /// The comparison with each sign that it can be read with: for equality of integers, unsigned and
  /// then signed.
  llvm::SmallVector<Relation, 2> readingsOf(const Comparison &comparison, Premises &premises);

  /// `strlen` of the string at this address on entry, if the address has a name.
  std::optional<Expr> stringLength(const Expr &address);
  /// The number of a list's nodes, by its name: `length(p, next)`.
  Expr listLength(const std::string &name, llvm::Value &start, const llvm::Instruction &link);
  /// The greatest of the elements that a nest reads, by its name: `rows[*].len`.
  Expr greatestElement(const Variable &variable, const Interval &range);
  /// A new symbol for some value that a trip computes.
  Expr anyValueIn(const Interval &range);
  [[nodiscard]] const llvm::Loop *loop() const { return loop_; }

  /// Adds to `facts` that the comparison was evaluated and held.
  void assume(const Comparison &comparison, Facts &facts);

  /// What holds on entry to the loop.
  [[nodiscard]] Facts &facts() { return facts_; }
  [[nodiscard]] const Expr &trip() const { return meanings_.front().symbol; }
  [[nodiscard]] const std::deque<Meaning> &meanings() const { return meanings_; }
  [[nodiscard]] const Meaning &meaningOf(const Atom &symbol) const;
  [[nodiscard]] bool mentions(const Expr &value, Role role) const;
  /// Whether the expression is the same on every trip.
  [[nodiscard]] bool isFixed(const Expr &value) const;
  /// Whether the value, or one that it is computed from, was too large to write out.
  [[nodiscard]] bool wasCutShort(const llvm::Value &value) const { return cut_.contains(&value); }

  /// Whether the value follows the counter of a loop around this one that tests `i != n`.
  /// ScalarEvolution takes it that n is hit, since i would overflow otherwise; but i may be far
  /// from doing so when this loop is entered.
  [[nodiscard]] bool isForeseen(llvm::Value &value) const;
  /// The range that ScalarEvolution proves.
  [[nodiscard]] Interval knownRange(llvm::Value &value, Sign sign) const;
  [[nodiscard]] bool canLift(const llvm::Value &value) const;
  [[nodiscard]] unsigned bitsOf(const llvm::Value &value) const;
  [[nodiscard]] const Vocabulary &words() const { return words_; }
  [[nodiscard]] WorkingCopy &copy() const { return copy_; }

private:
  Derived derive(llvm::Value &value, Sign sign);
  [[nodiscard]] bool readsBetterThan(const Name &name, const Expr &expansion) const;
  std::optional<Expr> boundValue(const llvm::Value &value);
  Expr inUnitsOf(const Name &name, const Expr &count);
  std::optional<Expr> foldedValue(llvm::Value &value, Sign sign, Premises &premises);
  std::optional<Expr> lastValue(llvm::PHINode &counter, Sign sign, Premises &premises);
  Expr quantity(const Variable &variable, const Interval &range);
  Derived opaque(llvm::Value &value, Sign sign, const std::vector<Name> &names);
  unsigned addNamed(llvm::Value &value, const Name &name);
  void learnOfShift(const Meaning &shift);
  Expr addSymbol(Role role, llvm::Value *value, Sign sign, Variable variable, Interval range);
  Relation lift(const Comparison &comparison, Sign sign, Premises &premises);
  std::optional<Expr> liftRecurrence(const llvm::SCEVAddRecExpr &recurrence, Sign sign,
                                     Premises &premises);
  std::optional<Expr> liftOuterRecurrence(const llvm::SCEVAddRecExpr &recurrence, Sign sign,
                                          Premises &premises);
  [[nodiscard]] bool isInLoop(const llvm::Value &value) const;

  WorkingCopy &copy_;
  const Vocabulary &words_;
  const BoundValues &bindings_;
  const llvm::Loop *loop_;
  LastValues lastValues_;
  Facts facts_;
  /// By symbol id.
  std::deque<Meaning> meanings_;
  std::map<std::pair<const llvm::Value *, Sign>, Derived> lifted_;
  llvm::DenseMap<const llvm::Value *, unsigned> opaque_;
  std::map<std::string, unsigned> byIdentity_;
  llvm::SmallPtrSet<const llvm::Value *, 16> inProgress_;
  llvm::SmallPtrSet<const llvm::Value *, 4> cut_;
};

/// The value in terms of its operands, if it is arithmetic.
std::optional<Expr> expand(Lifter &lifter, llvm::Value &value, Sign sign, Premises &premises);

} // namespace scevd
