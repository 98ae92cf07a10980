#pragma once

// The calls of a function, each with what it may run.
//
// What a callee's work depends on is loaded just before the call, as if the callee were inlined.
// The analyses of memory then treat those loads as they treat any.

#include "analysis/library/charges.h"
#include "analysis/naming/origin.h"
#include "analysis/work/routes.h"
#include "analysis/work/task.h"

namespace scevd {

struct Target {
  std::string linkageName;
  const WorkCallee *link = nullptr;
  /// Null in the first round of a cycle.
  const Draft *summary = nullptr;
  /// Null where it is not known.
  std::vector<llvm::Value *> arguments;
  /// By the id of each of its inputs that has a route: the value at the end of that.
  std::map<unsigned, llvm::Value *> values;
};

struct Call {
  llvm::CallBase *instruction = nullptr;
  std::optional<Charge> charge;
  /// It runs one of them. With a charge, each step may run them all.
  std::vector<Target> targets;
  std::vector<std::string> unseen;

  [[nodiscard]] bool isRecursive() const;
  /// The memory that a callback's work depends on, and that may change while the routine runs.
  [[nodiscard]] std::vector<const Input *> exposedInputs(const Target &target) const;
};

class Calls {
public:
  /// Adds the loads to the function, which is then still what the origin describes.
  Calls(llvm::Function &function, const Origin &origin, const WorkTask &task);

  /// Null for one that makes no trips. All values are of the written function.
  [[nodiscard]] const Call *find(const llvm::Value *instruction) const;
  [[nodiscard]] const std::vector<Call> &all() const { return calls_; }

  /// For a load that was added: its name, if the route to it has one.
  [[nodiscard]] std::optional<Name> nameOfAdded(const llvm::Value *load) const;
  /// What the call may write. In a cycle, that is what any of its functions may.
  [[nodiscard]] const Writes &writesOf(const Target &target) const;
  /// The places that the call's callees name, as the function sees them.
  [[nodiscard]] std::vector<std::pair<Trail, const Writes::Shown *>>
  shownBy(const Call &call) const;

private:
  void classify(llvm::CallBase &instruction);
  void addTarget(Call &call, const std::string &name, std::vector<llvm::Value *> arguments);
  llvm::Value *load(const Input &input, const Target &target, llvm::CallBase &before);

  const Origin &origin_;
  const WorkTask &task_;
  std::map<std::string, Draft> summaries_;
  Writes ofCycle_;
  std::vector<Call> calls_;
  llvm::DenseMap<const llvm::Value *, std::size_t> indices_;
  llvm::DenseMap<const llvm::Value *, Name> added_;
};

} // namespace scevd
