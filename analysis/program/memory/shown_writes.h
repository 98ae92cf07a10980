#pragma once

#include "analysis/ir/access_path.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

#include <unordered_set>

namespace llvm {
class CallBase;
class Function;
class Module;
class Type;
} // namespace llvm

namespace scevd {

/// Follows a piece of memory into callees, by the arguments and globals that lead to it, and looks
/// for a write that names it. See ir/evidence.h.
class ShownWrites {
public:
  explicit ShownWrites(const llvm::Module &module);

  bool isShown(const llvm::CallBase &call, const AccessPath &target);

  PathFinder paths;

private:
  /// Where an argument points, or a pointer that is held `offset` bytes on from there.
  struct Way {
    unsigned argument;
    AccessPath start;
    std::optional<std::int64_t> offset;
  };

  using Ways = std::vector<Way>;

  /// What a body does with the memory that one argument or global leads to.
  struct Uses {
    AccessPaths writes;
    std::vector<std::pair<const llvm::Function *, const Way *>> passed;
  };

  struct Body {
    llvm::SmallDenseMap<const llvm::Value *, Uses, 2> byRoot;
    llvm::SmallSetVector<const llvm::Function *, 8> callees;
  };

  /// A function, and memory by way of its arguments or of a global.
  using Goal = std::pair<const llvm::Function *, AccessPath>;

  struct GoalHash {
    std::size_t operator()(const Goal &goal) const;
  };
  using Goals = std::unordered_set<Goal, GoalHash>;

  const Body &bodyOf(const llvm::Function &function);
  const Ways &waysOf(const llvm::CallBase &call);
  void addWays(unsigned argument, const AccessPath &pointer, Ways &ways);
  static void addGoal(const Way &way, const llvm::Function &callee, const AccessPath &target,
                      std::vector<Goal> &goals);
  static void addGoals(const Ways &ways, const llvm::Function &callee, const AccessPath &target,
                       std::vector<Goal> &goals);
  /// Adds the goals of the function's calls, and tells whether it writes the memory itself.
  bool follow(const Goal &goal, std::vector<Goal> &goals);
  void addLambdas(const llvm::Function &around, const AccessPath &target, std::vector<Goal> &goals);

  std::unordered_map<const llvm::Function *, Body> bodies_;
  std::unordered_map<const llvm::CallBase *, Ways> ways_;
  /// The functions whose address is taken, by their type.
  llvm::DenseMap<const llvm::Type *, std::vector<const llvm::Function *>> indirect_;
  /// The bodies of lambdas, by their closure's type.
  llvm::DenseMap<const llvm::Type *, std::vector<const llvm::Function *>> lambdas_;
  /// Those that lead to no write.
  Goals idle_;
};

} // namespace scevd
