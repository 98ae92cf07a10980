#pragma once

// Answers as tables for people.

#include "clients/cli/terminal/table.h"
#include "protocol/queries.h"

namespace scevd::cli {

class LoopTally;

/// What a table needs to know besides the answers, which are all about one file.
struct Report {
  std::string file;
  bool verbose = false;
  /// Its tables then have no IR, unless every detail is wanted.
  bool isSource = false;
  /// The trip that a value was asked at.
  std::optional<std::string> iteration;
  Instances instances;
  /// By id, for answers that refer to loops.
  std::map<std::string, Loop> loops;
  /// Where a table of loops counts them.
  LoopTally *tally = nullptr;
};

Table loopTable(const std::vector<Loop> &loops, const Report &report);
Table exitValueTable(const std::vector<ExitValue> &values, const Report &report);
Table expansionTable(const std::vector<Expansion> &expansions, const Report &report);
Table instructionTable(const std::vector<InstructionCost> &instructions, const Report &report);
Table valueTable(const std::vector<ValueEvolution> &values, const Report &report);
Table remarkTable(const std::vector<Remark> &remarks, const Report &report);
/// The loops that have run, in the order given. `names` has each file's, by its URI.
Table runsTable(const std::vector<Loop> &loops, const std::map<std::string, std::string> &names);
Table commandTable(const CompileCommand &command);
/// For a file that does not compile: the flags may be to blame.
Table flagsAdvice(const CompileCommand &command, const std::string &file);
Table statusTable(const ServerInfo &server, const Stats &stats);

/// Writes `file:line:column: error: text`.
void printProblem(const Problem &problem, const std::string &file, const Terminal &terminal);

} // namespace scevd::cli
