#pragma once

#include "analysis/model/remark.h"
#include "analysis/remarks/stage_costs.h"

namespace llvm {
class DiagnosticInfoIROptimization;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace scevd {

/// Watches one run of the optimiser on a module, and tells what became of its loops.
class Observer {
public:
  /// Takes the diagnostics of the module's context for as long as it lives.
  Observer(llvm::Module &module, const std::function<bool(const llvm::DIFile &)> &isSubject,
           const OptimiserTask &task);
  Observer(const Observer &) = delete;
  Observer &operator=(const Observer &) = delete;
  ~Observer();

  void watch(llvm::PassInstrumentationCallbacks &callbacks);
  void note(const llvm::DiagnosticInfoIROptimization &remark);

  /// After the run. A loop that stays scalar with no word from the vectoriser gets `silence` as its
  /// cause. Throws BadQuestion.
  std::vector<OptimisedFunction> conclude(const std::string &silence);

private:
  /// A loop in one function.
  struct Copy {
    Fate fate;
    std::vector<Missed> missed;
    std::string whyRolled;
    std::vector<Reload> reloads;
    bool survives = false;
    bool holdsLoop = false;
  };

  void noteVectoriser(const llvm::DiagnosticInfoIROptimization &remark,
                      std::optional<std::size_t> loop);
  void noteSurvivors();
  static std::vector<Missed> missedIn(const Copy &copy, const std::string &silence);
  /// Whether a loop of the same nest or of a callee is left, which may now do this one's trips too.
  /// One made with `goto` is too easily lost from sight to be called removed without a remark.
  [[nodiscard]] bool mayHaveMerged(std::size_t loop) const;
  OptimisedLoop conclude(std::size_t loop, const std::string &silence);

  llvm::Module &module_;
  const OptimiserTask &task_;
  TracedLoops loops_;
  StageCosts costs_;
  /// For each loop, by the name of the function that holds the copy.
  std::vector<std::map<std::string, Copy>> copies_;
  /// Those with a call from which a loop that is left was inlined.
  llvm::DenseSet<std::size_t> holdSurvivor_;
  /// The one that a loop pass is at.
  std::optional<std::size_t> current_;
  /// The vectoriser gives its causes before it names the loop.
  std::vector<Missed> causes_;
};

} // namespace scevd
