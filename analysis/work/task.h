#pragma once

// The door to the work of a function. This header is itself free of LLVM.
//
// Functions are taken callees first. Each gives a summary, which its callers' tasks carry. The
// functions of a cycle of calls give drafts instead, and solveCycle() makes summaries of those.

#include "analysis/model/answer.h"
#include "analysis/model/question.h"
#include "analysis/model/work.h"

namespace scevd {

/// A text may stand for a line of a function, which only the daemon can place:
/// `placeStart`, the function's id, `placeMiddle`, the line in its unit, `placeEnd`.
inline constexpr char placeStart = '\1';
inline constexpr char placeMiddle = '\2';
inline constexpr char placeEnd = '\3';

struct WorkCallee {
  std::string id;
  /// For one in the same cycle of calls: its draft, or nothing in the first round.
  std::string summary;
  bool isInCycle = false;
  /// What it takes for this body to be the one that runs.
  std::optional<Code> assumption;
};

/// With the unit's text, it decides the reply.
struct WorkTask {
  /// Tells the function from all others in the program.
  std::string id;
  std::string displayName;
  /// Tells its file's static variables from their namesakes.
  std::string file;
  /// With its facts, and the values for the report's names.
  Question question;
  /// Whether some function has bindings, which what is known of the program's values may
  /// contradict.
  bool ignoresRanges = false;
  /// By the name that it is called by.
  std::map<std::string, WorkCallee> callees;
  /// By the mark of an indirect call, or a name with two bodies: the names of which it is sure to
  /// call one.
  std::map<std::string, std::vector<std::string>> targets;
  /// In the second round of a cycle: the drafts of all its members.
  std::vector<std::string> cycle;
  /// If set, the function could not be analysed, and the task comes without a unit.
  std::optional<Reason> failure;
};

struct WorkReply {
  /// A draft, if the function is in a cycle.
  std::string summary;
  /// Its ranges are in the unit's text, and its names are left for the daemon.
  FunctionWork report;
  /// Whether a draft rests on memory, so that a second round may find more.
  bool readsMemory = false;
  std::vector<Problem> problems;
};

/// For a function that cannot be looked into.
WorkReply unknownWork(const WorkTask &task, const Reason &reason);

struct CycleMember {
  std::string draft;
  Bindings bindings;
};

/// A reply for each. Throws BadQuestion for a binding outside its type.
std::vector<WorkReply> solveCycle(const std::vector<CycleMember> &members);

} // namespace scevd
