#pragma once

// What several tables say in the same words.

#include "clients/cli/reports/reports.h"

#include <set>

namespace scevd::cli {

/// Lines under an answer.
using Notes = std::vector<Cell>;

/// `file:line`, or the file alone where there are no lines.
std::string place(const Report &report, const std::optional<Range> &range);

/// The header's name, such as `%loop`, or the head of a source loop.
std::string loopName(const Report &report, const Loop &loop);
/// `the same in sum<long>`, if the loop stands for other instances of its template; else nothing.
std::string otherInstances(const Report &report, const std::string &id);
/// `sum, loop %loop at sum.ll:8, × 100`.
std::string describeLoop(const Report &report, const std::string &id);

/// The constant bound, if it says more than the count's label and than a wide type's range.
std::optional<std::string> tellingBound(const TripCount &count);

/// The assumption in as few words as it has: its condition, or else its sentence.
std::string brief(const Assumption &assumption);
void noteAssumptions(Notes &notes, const std::vector<Assumption> &assumptions,
                     const Report &report);
void noteReasons(Notes &notes, const std::vector<Reason> &reasons);
/// `%0 is n in the source`, for the names in `formula` that do not show it as `%n.1` does.
void noteSourceNames(Notes &notes, const std::optional<Formula> &formula);
void noteTruncation(Notes &notes, bool truncated);

/// What `noteReasons` leaves out, since it is about the whole file: said once, under the table.
class Advice {
public:
  void collect(const std::vector<Reason> &reasons);
  void addTo(Table &table) const;

private:
  std::set<std::string> texts;
};

/// Ends `row` with our answer, and with LLVM's beside it. If either is long, LLVM's becomes the
/// last note. For source it is a detail, and always a note.
void setSideBySide(Row &row, Notes &notes, Cell ours, Cell llvm, const Report &report);

std::string describeTarget(const std::string &target, const std::string &cpu);

} // namespace scevd::cli
