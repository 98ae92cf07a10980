#pragma once

#include "protocol/queries.h"
#include "server/workers/job_queue.h"

namespace scevd {

/// What is known of a document's functions beyond their own units.
struct WiderScope {
  /// The one that was reached, which may be narrower than the one asked for.
  Scope scope = Scope::Function;
  /// Null where the scope does not reach, or has nothing to say.
  std::shared_ptr<const FactsByFunction> ofFile;
  std::shared_ptr<const FactsByFunction> ofProgram;
  /// With `ofProgram`: the same for each of the program's files, in order.
  std::shared_ptr<const std::vector<FactsByFunction>> ofEachFile;
  /// Why it is narrower, unless the document's own errors say so.
  std::vector<Problem> problems;
  /// Why it is narrower where the file is not valid IR, in case no unit finds the fault.
  std::optional<Problem> invalidity;
  /// False if a worker crashed or passed a limit.
  bool repeatable = true;
  /// Stands for `ofFile` in a scope that is handed out while its job still runs.
  PendingReply underWay;

  /// Whether the function's facts are still to come.
  [[nodiscard]] bool awaits(const std::string &function) const {
    return underWay && underWay->earlyFacts.contains(function) &&
           underWay->earlyFacts.at(function).empty();
  }

  /// Adds the facts for a unit's function.
  void inform(Question &question, const std::string &function) const {
    const FactsByFunction *found = ofFile.get();
    if (underWay)
      found = underWay->reply && !underWay->reply->facts.empty() ? underWay->reply->facts.data()
                                                                 : &underWay->earlyFacts;
    if (found != nullptr && found->contains(function))
      question.fileFacts = found->at(function);
    if (ofProgram && ofProgram->contains(function))
      question.programFacts = ofProgram->at(function);
  }
};

} // namespace scevd
