#pragma once

// What each pointer of a module may point to, whatever the order of the statements and whoever the
// caller. Only values of pointer type are followed. An address that becomes a number, or a part of
// a vector or an aggregate value, escapes, and a pointer that is made of one is unknown.

#include "analysis/ir/trust.h"
#include "analysis/program/pointers/flow_graph.h"
#include "analysis/program/world.h"

#include <llvm/ADT/BitVector.h>

namespace scevd {

class PointsTo {
public:
  /// Only with trust in the library is there a heap.
  PointsTo(const World &world, bool trustsLibrary);

  /// A write to some of the targets of a pointer.
  struct Write {
    llvm::Instruction *instruction = nullptr;
    const llvm::Value *pointer = nullptr;
    FlowGraph::Access access;
  };

  [[nodiscard]] const Targets &of(const llvm::Value &pointer) const;
  [[nodiscard]] const FlowGraph::Region &regionAt(const Spot &place) const {
    return graph_.regions()[place.region];
  }
  /// Whether an unknown pointer may point where this one does.
  [[nodiscard]] bool isExposed(const Targets &targets) const;
  /// Whether only the calls that are under way can reach its targets: neither unknown code, nor an
  /// entry point that such code calls.
  [[nodiscard]] bool isPrivate(const Targets &targets) const;
  /// The bodies of which the call is sure to run one; none if it may run other code.
  [[nodiscard]] llvm::SmallVector<llvm::Function *, 2> calleesOf(const llvm::CallBase &call) const;
  /// All that may write a region that has not escaped.
  [[nodiscard]] llvm::ArrayRef<Write> writes() const { return writes_; }
  /// What it takes to believe all this.
  [[nodiscard]] Trust trust() const { return trust_; }

private:
  class Builder;

  void findShared();

  FlowGraph graph_;
  llvm::DenseMap<const llvm::Value *, FlowGraph::Node> nodes_;
  std::vector<Write> writes_;
  /// The regions that a global leads to.
  llvm::BitVector shared_;
  Trust trust_ = Trust::None;
};

/// What an instruction writes by itself, or a call that has no body through its arguments.
llvm::SmallVector<PointsTo::Write, 1> ownWritesOf(llvm::Instruction &instruction);

} // namespace scevd
