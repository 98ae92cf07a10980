#pragma once

#include "server/compiling/inputs.h"
#include "server/workers/unit_cache.h"

namespace scevd {

/// One compile of one text, and its result once a worker has given it.
struct Compilation {
  /// Later ones have higher numbers.
  std::uint64_t serial = 0;
  std::shared_ptr<const Outline> text;
  FileStamp::Clock::time_point start;
  Seconds deadline{};
  bool wantsModule = false;
  /// Both only while it runs.
  PendingReply ticket;
  Buffers buffers;

  CompiledSource result;
  /// For widen(). Empty unless it was wanted, and the file has no errors.
  std::string module;
  ContentKey moduleKey;
  /// The compiler crashed or was stopped, and `result` has only that problem.
  bool failed = false;
  Inputs inputs;
  /// For each function, its unit once that was asked.
  std::vector<std::shared_ptr<ResidentUnit>> units;

  /// For a header: this with the instances of its other includers, once they were compiled.
  std::shared_ptr<Compilation> withAllInstances;

  /// Holds those of an earlier one's units that are still its own, and counts the rest as dropped.
  void inheritUnits(const Compilation &earlier, UnitCache &cache);
};

/// A document's compiles, under the last few sets of options.
class Compilations {
public:
  struct Slot {
    std::string options;
    /// It may be out of date.
    std::shared_ptr<Compilation> latest;
    /// It is abandoned with the last request that waits for it.
    std::weak_ptr<Compilation> running;
  };

  std::shared_ptr<Slot> slotFor(const std::string &options);

private:
  /// The least recently used first.
  std::vector<std::shared_ptr<Slot>> slots;
};

} // namespace scevd
