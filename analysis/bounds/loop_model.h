#pragma once

#include "analysis/bounds/caps/caps.h"
#include "analysis/bounds/rules/rules.h"

namespace scevd {

class FunctionModel;
class GeneralMethods;
struct Count;

/// What the rules made of one exit test.
struct Exit {
  ExitTest test;
  std::vector<Limit> limits;

  [[nodiscard]] const Limit *find(Limit::Kind kind) const;
};

/// Everything known of one loop.
class LoopModel {
public:
  LoopModel(FunctionModel &function, const llvm::Loop &loop);

  [[nodiscard]] const llvm::Loop &loop() const { return loop_; }
  [[nodiscard]] FunctionModel &function() const { return function_; }
  [[nodiscard]] Lifter &lifter() { return lifter_; }
  [[nodiscard]] Recurrences &recurrences() { return recurrences_; }
  [[nodiscard]] const Facts &facts() { return lifter_.facts(); }
  [[nodiscard]] const std::vector<Exit> &exits() const { return exits_; }
  [[nodiscard]] const llvm::Instruction *callThatMayNotReturn() const { return call_; }
  [[nodiscard]] bool hasOneWayOut() const { return hasOneWayOut_; }

  /// What those facts rest on that the general methods gave.
  [[nodiscard]] const Premises &premisesOfFacts() const { return premisesOfFacts_; }

  /// Found on first use.
  const std::vector<Cap> &caps();

  /// A value as a function of the trip, if it has a closed form.
  std::optional<Derived> onTrip(llvm::Value &value, Sign sign);

  /// The result with a value, and its premises with a truth, on every input that can enter the
  /// loop. A division on a path that some entries do not take has none by itself.
  Derived withValues(const Derived &result);
  /// An expression over another loop's entry values, in this loop's terms. That loop must lie
  /// around this one or in it.
  std::optional<Derived> translate(const Derived &foreign, const Lifter &from);

  /// What countRuns has found, by its arguments.
  std::map<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>,
           std::shared_ptr<const Count>>
      counts;

private:
  std::vector<Limit> limitsOf(const ExitTest &test);
  std::optional<Limit> limitByRules(const ExitTest &test, const Comparison &stay, bool isExit);
  [[nodiscard]] Facts withDivisors(Facts known);
  void learnOfOuterCounters();
  void learnOfOuterCounter(const Meaning &counter, const llvm::Loop &outer);

  FunctionModel &function_;
  const llvm::Loop &loop_;
  Lifter lifter_;
  Recurrences recurrences_;
  const llvm::Instruction *call_;
  Premises premisesOfFacts_;
  bool hasOneWayOut_ = false;
  std::vector<Exit> exits_;
  std::optional<std::vector<Cap>> caps_;
  std::size_t symbolsSeen_ = 0;
};

/// What a question asks of all counts.
struct Wishes {
  BoundValues bindings;
  bool explain = false;
};

/// The loops of one working copy under one set of bindings, each modelled on first use.
class FunctionModel {
public:
  FunctionModel(WorkingCopy &copy, const Vocabulary &words, Wishes wishes,
                GeneralMethods *general = nullptr)
      : copy(copy), words(words), bindings(std::move(wishes.bindings)), explains(wishes.explain),
        general(general) {}

  LoopModel &of(const llvm::Loop &loop);
  /// The same function with nothing bound. A name may mean another value at an outer loop's
  /// entry, so what an inner loop learns from the outer comes from here.
  FunctionModel &unbound();

  WorkingCopy &copy;
  const Vocabulary &words;
  const BoundValues bindings;
  /// Whether counts come with their proofs.
  const bool explains;
  /// Null if the rules are on their own.
  GeneralMethods *const general;

private:
  std::map<const llvm::Loop *, std::unique_ptr<LoopModel>> loops_;
  std::unique_ptr<FunctionModel> unbound_;
};

} // namespace scevd
