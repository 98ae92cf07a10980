#pragma once

// The directives of a function, read back from the markers in its code (see
// frontend/extensions/markers.h).

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Instructions.h>

#include <list>

namespace scevd {

/// A directive with its statement, which for some is empty.
struct Region {
  /// A variable in a clause.
  struct Item {
    std::string clause;
    llvm::Value *address;
  };

  /// The first word of its name.
  std::string name;
  /// Every word of its name and every clause, each with its argument if that is one token.
  llvm::StringMap<std::string> words;
  std::vector<Item> items;
  bool hasStatement = false;
  unsigned line = 0;
  const Region *parent = nullptr;

  /// Leads to the statement or, by its first successor, past it.
  llvm::BranchInst *test = nullptr;
  llvm::SmallPtrSet<llvm::BasicBlock *, 16> blocks;
  /// Code before `entry` runs first. Code before `exit` runs last, yet before the end of a loop
  /// that is the last statement, where exit values are read. There is no exit if the statement
  /// never ends.
  llvm::Instruction *entry = nullptr;
  llvm::Instruction *exit = nullptr;

  [[nodiscard]] bool has(std::initializer_list<llvm::StringRef> names) const;
  [[nodiscard]] bool lists(const llvm::Value &variable,
                           std::initializer_list<llvm::StringRef> clauses) const;
  [[nodiscard]] bool contains(const llvm::Instruction &instruction) const {
    return blocks.contains(instruction.getParent());
  }

  /// Every thread of a new team runs the statement.
  [[nodiscard]] bool makesTeam() const { return has({"parallel", "teams"}); }
  /// The statement may run beside the code that follows it.
  [[nodiscard]] bool makesTasks() const {
    return has({"task", "taskloop"}) || (hasStatement && name == "target" && has({"nowait"}));
  }
  /// The statement is a loop whose trips may run in any order, or on different threads.
  [[nodiscard]] bool dealsTrips() const {
    return has({"for", "distribute", "taskloop", "loop", "tile"}) ||
           (has({"simd"}) && name != "ordered");
  }
  /// The statement may run in other threads, in another order, or on copies that no clause lists.
  [[nodiscard]] bool runsApart() const {
    return makesTeam() || makesTasks() || dealsTrips() || has({"target", "sections", "single"});
  }
  /// Only one thread of the team runs the statement.
  [[nodiscard]] bool picksThread() const { return has({"single", "master", "masked"}); }
};

struct Directives {
  /// Parents come before their children.
  std::list<Region> regions;
  /// How the first directive that cannot be followed begins, such as `omp cancel`.
  std::string unknown;
};

/// Removes the markers, and leaves each region's `test` to the caller.
Directives takeDirectives(llvm::Function &function);

} // namespace scevd
