#pragma once

#include "analysis/work/amount.h"
#include "analysis/work/inputs.h"

#include <set>

namespace scevd {

/// What a call writes that its caller may read.
struct Writes {
  /// Bytes at the last offset of a route. With `isText`, any of the string there too.
  struct Shown {
    Route route;
    std::int64_t bytes = 0;
    bool isText = false;

    auto operator<=>(const Shown &) const = default;
  };

  /// Unless it is set, each write has one of the tags of type-based aliasing.
  bool anything = false;
  std::set<std::string> tags;
  /// Whether it writes elements of containers that hold no others.
  bool elements = false;
  /// Those that the code names. There may be more.
  std::set<Shown> shown;
  /// The offsets at which it stores a pointer into a node that it has walked to.
  std::set<std::int64_t> links;

  [[nodiscard]] bool isEmpty() const { return !anything && tags.empty() && !elements; }
  /// All but `shown`, whose routes start from another function's arguments.
  void addKinds(const Writes &other);
};

struct Part {
  PartKind kind = PartKind::Loop;
  std::string label;
  std::optional<std::string> callee;
  std::optional<Range> range;
  Amount amount;
  std::optional<std::string> each;
  std::vector<Part> parts;
};

/// A call within a cycle of calls, over the caller's inputs.
struct RecursiveCall {
  /// What the callee's input at that route gets, read with that sign. A pointer counts bytes.
  struct Passed {
    Route route;
    bool isSigned = false;
    Expr value;
    Grounds grounds;
  };

  std::string callee;
  std::optional<Range> range;
  std::vector<Passed> passed;
  /// What holds there: each of the first is at least 0, and none of the second is 0.
  std::vector<Expr> nonNegative;
  std::vector<Expr> nonZero;
  /// The indices of the calls that may follow it in one call of the function.
  std::vector<std::uint32_t> before;
  Grounds grounds;
};

/// What a function's callers need to know of it.
struct Summary {
  std::string name;
  Inputs inputs;
  Amount work;
  /// Bounds on the integer that it returns.
  std::optional<Expr> least;
  std::optional<Expr> most;
  /// What those rest on. It has no doubts and no conditions.
  Grounds ofResult;
  /// The symbols of the strings, lists and sizes that a usual call of it goes through.
  std::vector<Expr> scans;
  /// Those of the lists that it walks to the end, to link a node on.
  std::vector<Expr> appends;
  Writes writes;
};

/// All that is found of a function. In a cycle, `work` is without the calls within that.
struct Draft : Summary {
  std::string id;
  std::vector<Part> parts;
  std::vector<WorkWarning> warnings;
  std::vector<RecursiveCall> calls;
  /// The most of those calls that one call of it makes, if that is a number.
  std::optional<std::uint32_t> branching;
};

/// Keeps only the inputs that it mentions.
std::string encodeSummary(Summary summary);
std::string encodeDraft(const Draft &draft);
/// Takes either.
Draft decodeDraft(const std::string &bytes);

} // namespace scevd
