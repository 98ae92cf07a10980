#pragma once

#include "analysis/model/cost.h"
#include "analysis/model/question.h"

namespace scevd {

struct Vectorized {
  /// 1 if it was only interleaved.
  std::uint32_t width = 1;
  std::uint32_t interleave = 1;
  /// Whether the width is multiplied by a number that the processor gives.
  bool scalable = false;

  bool operator==(const Vectorized &) const = default;
};

struct Unrolled {
  std::uint32_t factor = 0;
  /// `full`, `partial`, `runtime` or `peeled`.
  std::string kind;

  bool operator==(const Unrolled &) const = default;
};

/// What became of a loop.
struct Fate {
  std::optional<Vectorized> vectorized;
  std::optional<Unrolled> unrolled;
  /// `call` or `deleted`.
  std::optional<std::string> removed;
  /// The routines that took over all or some of its work, such as `memset`.
  std::vector<std::string> calls;

  bool operator==(const Fate &) const = default;
};

/// A loop in a function that it was inlined into, or in one instance of its template.
struct LoopCopy : Fate {
  /// For people.
  std::string function;
};

/// Why a transform did not apply.
struct Missed {
  std::string pass;
  std::string text;
  std::optional<Range> range;
  /// Whether LLVM could not count the loop's trips.
  bool uncounted = false;
};

/// A load of the same address on every trip, which keeps the loop from being vectorised.
struct Reload {
  /// `bound` or `base`.
  std::string kind;
  std::optional<Range> range;
};

/// Its fate is the best of its copies'.
struct Remark : Fate {
  std::string loop;
  std::string function;
  std::string displayName;
  std::string label;
  std::string uri;
  std::optional<Range> range;
  std::vector<Missed> missed;
  std::vector<Reload> reloads;
  /// Empty unless they differ.
  std::vector<LoopCopy> copies;
};

/// What a compile is to find out in the optimiser's real pipeline.
struct OptimiserTask {
  /// The functions whose loops are to be costed, by linkage name, and how.
  std::vector<std::string> costed;
  Question costing;
  /// If set, each of these is optimised alone with what it may inline, and the others not at all.
  std::optional<std::vector<std::string>> alone;
  /// The keys of those whose results the asker still has.
  std::vector<std::string> known;
};

struct OptimisedLoop {
  /// Its range is only where it starts, and it has no names. Other ranges are points too.
  Remark remark;
  std::vector<Expansion> expansions;
  /// Whether it is made with `goto`. Its start is then that of its first instruction.
  bool isOfJumps = false;
};

struct OptimisedFunction {
  std::string linkageName;
  /// Of one that is optimised alone. Equal keys give equal loops, but for their first line.
  std::string key;
  /// It changes as the lines of its ranges do.
  std::uint32_t line = 0;
  /// In text order. Empty if the key is a known one.
  std::vector<OptimisedLoop> loops;
};

struct Optimised {
  std::vector<OptimisedFunction> functions;
  /// Where the pipeline may not be the build's.
  std::vector<std::string> notes;
};

/// The first of each that any copy has; `removed` only if all of them are.
inline Fate bestOf(const std::vector<LoopCopy> &copies) {
  Fate best = copies.front();
  for (const LoopCopy &copy : copies) {
    if (!best.vectorized)
      best.vectorized = copy.vectorized;
    if (!best.unrolled)
      best.unrolled = copy.unrolled;
    if (best.calls.empty())
      best.calls = copy.calls;
    if (!copy.removed)
      best.removed.reset();
  }
  return best;
}

/// Sets the fate, and keeps the copies if they differ. There must be one.
inline void settleFate(Remark &remark, std::vector<LoopCopy> copies) {
  static_cast<Fate &>(remark) = bestOf(copies);
  remark.copies.clear();
  for (const Fate &copy : copies)
    if (copy != copies.front()) {
      remark.copies = std::move(copies);
      return;
    }
}

} // namespace scevd
