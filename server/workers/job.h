#pragma once

// What the daemon and a worker say to each other: cereal's binary in the framing of
// protocol/framing.h. A worker first sends an empty message, then one reply for each job but Drop,
// in order. A compile may send its module ahead of its reply, and Widen its facts, so that another
// worker can start on them.

#include "analysis/program/widen.h"
#include "analysis/source.h"

namespace scevd {

/// The worker's end of its socket.
inline constexpr int workerDescriptor = 3;

/// What a worker exits with when an allocation fails.
inline constexpr int outOfMemoryStatus = 12;

/// Counts from 1.
using UnitId = std::uint64_t;

struct Job {
  enum class Kind : std::uint8_t {
    Ask,
    Drop,
    Disassemble,
    Compile,
    Widen,
    ListFiles,
    Recall,
    Keep,
    Reckon,
    SolveCycle
  };

  Kind kind = Kind::Ask;
  UnitId unit = 0;
  Question question;
  /// For Ask, when the worker does not hold the unit yet.
  std::optional<IrUnitText> source;
  std::string bitcode;
  SourceRequest compile;
  std::vector<WholeModule> modules;
  bool wholeProgram = false;
  /// For Recall and Keep, which lend the cache on disk to the daemon.
  std::string key;
  std::string value;
  /// For Reckon, with the `source` of a unit that is not kept.
  WorkTask task;
  std::vector<CycleMember> cycle;
};

struct JobReply {
  enum class Status : std::uint8_t { Done, BadQuestion, Failed, Crashed, LimitReached };

  Status status = Status::Done;
  Answer answer;
  CompiledSource compiled;
  /// Empty if a module is not valid IR.
  std::vector<FactsByFunction> facts;
  std::vector<ListedFile> listed;
  /// One for Reckon, and one for each member for SolveCycle.
  std::vector<WorkReply> work;
  /// The disassembly, the value that was recalled if any, or what went wrong.
  std::string text;
  /// If one of these is set, the message has nothing else, and the job goes on.
  std::optional<EarlyModule> module;
  std::optional<FactsByFunction> earlyFacts;
};

std::string encodeJob(const Job &job);
Job decodeJob(std::string_view message);
std::string encodeReply(const JobReply &reply);
JobReply decodeReply(std::string_view message);
/// Without a frame.
std::string encodeReadings(const Readings &readings);
Readings decodeReadings(std::string_view bytes);
std::string encodeKept(const KeptCompile &compile);
KeptCompile decodeKept(std::string_view bytes);

} // namespace scevd
