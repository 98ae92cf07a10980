#pragma once

// Solves inclusions between sets of addresses, as Andersen's analysis does.
//
// A region stands for all the objects that one variable or one allocating call makes. One node,
// `outside`, stands for all that is not followed: unknown code, and addresses held as numbers. What
// flows into it escapes. What flows out of it is any address that has escaped, or that is foreign.
// The invariant is that every address that a node's value may have is one of its targets, where
// `isUnknown` covers the escaped regions. So a limit is met by letting a region escape.
//
// A region has one node for each extent that is written and each that is read, and a written one
// flows to the read ones that it overlaps.

#include "analysis/program/pointers/places.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <limits>
#include <map>
#include <vector>

namespace scevd {

/// What a pointer may point to. With none of these it is null, or is never computed.
struct Targets {
  static constexpr std::uint32_t noString = std::numeric_limits<std::uint32_t>::max();

  /// Of constant arrays of bytes: the longest string that starts in one, and the greatest size.
  struct Text {
    std::uint32_t longest = 0;
    std::uint64_t size = 0;

    bool operator==(const Text &) const = default;
  };

  llvm::SmallVector<Spot, 0> places;
  std::optional<Text> text;
  bool isUnknown = false;
};

class FlowGraph {
public:
  using Node = std::uint32_t;
  static constexpr Node outside = 0;

  /// Of a function or a call. What is no pointer is `outside`.
  struct Signature {
    const llvm::Type *type = nullptr;
    llvm::SmallVector<Node, 4> arguments;
    Node result = outside;
  };

  struct Region {
    /// A global, an `alloca` or a call.
    llvm::Value *origin = nullptr;
    /// Of a variable.
    llvm::Type *type = nullptr;
    bool isConstant = false;
    std::optional<Signature> function;
    bool hasEscaped = false;
    bool isCalledIndirectly = false;
    std::map<std::pair<Extent, bool>, Node> written;
    std::map<std::pair<Extent, bool>, Node> read;
  };

  /// Moves `value` to or from the memory at a pointer. For what is no address, it is `outside`.
  struct Access {
    enum class Reach : std::uint8_t { Element, Bulk, Anywhere };

    bool isWrite = false;
    Node value = outside;
    Reach reach = Reach::Anywhere;
    std::optional<std::int64_t> size;
    std::int64_t skipped = 0;

    [[nodiscard]] Extent at(const Spot &place) const;
  };

  explicit FlowGraph(const llvm::DataLayout &layout);

  Node addNode();
  /// Gives its number.
  unsigned addRegion(Region region);
  void point(Node node, const Spot &place);
  void pointToText(Node node, Targets::Text text);
  void flow(Node from, Node to, const llvm::GEPOperator *step = nullptr);
  /// These two must come before the first solve().
  void access(Node pointer, const Access &access) { nodes_[pointer].accesses.push_back(access); }
  void call(Node callee, Signature call);
  void connect(unsigned region, const Extent &extent, bool isWrite, Node value);
  void bind(const Signature &call, const Signature &function);
  void escape(unsigned region);
  void solve();

  [[nodiscard]] const Targets &targetsOf(Node node) const { return nodes_[node].targets; }
  [[nodiscard]] const std::deque<Region> &regions() const { return regions_; }

private:
  struct State {
    Targets targets;
    /// For each place: how often it grew, and whether that is still to be passed on.
    llvm::SmallVector<std::pair<std::uint8_t, bool>, 0> growth;
    bool isPending = false;
    bool hasNewFlags = false;
    llvm::SmallVector<std::pair<Node, const llvm::GEPOperator *>, 1> successors;
    llvm::SmallVector<Access, 0> accesses;
    llvm::SmallVector<unsigned, 0> calls;
  };

  void schedule(Node node);
  void makeUnknown(Node node);
  void pass(const Spot &place, Node to, const llvm::GEPOperator *step);
  void passFlags(Node from, Node to);
  void propagate(Node node);
  void propagate(Node node, const Spot &place);
  void propagateFlags(Node node);
  void exchange(bool isWrite, Node value);
  void callUnknown(const Signature &call);
  void open(Region &region);

  const llvm::DataLayout &layout_;
  /// Deques, since they grow while their elements are in use.
  std::deque<State> nodes_;
  std::deque<Region> regions_;
  std::vector<Signature> calls_;
  llvm::DenseSet<std::pair<Node, Node>> edges_;
  std::deque<Node> pending_;
  std::vector<unsigned> escaping_;
};

} // namespace scevd
