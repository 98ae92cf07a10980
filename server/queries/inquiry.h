#pragma once

#include "server/documents/document.h"
#include "server/queries/selection.h"
#include "server/queries/wider_scope.h"
#include "server/rpc/request.h"

namespace scevd {

/// A function that was asked, and which of the answer's loops are its own.
struct AskedFunction {
  /// For people.
  std::string name;
  Range range;
  Range head;
  std::size_t firstLoop = 0;
  std::size_t loops = 0;
};

/// What a document's units said together. Ranges are in its text, and count bytes.
struct Findings {
  Answer answer;
  std::vector<AskedFunction> functions;
  Instances instances;
  std::optional<CompileCommand> command;
  std::vector<std::string> notes;
  /// How many function units were asked.
  std::size_t units = 0;
  /// False if one crashed or passed a limit, since the quarantine decides about a new try.
  bool repeatable = true;
};

/// How much of the workers an inquiry may take.
struct Allowance {
  Allowance(const WorkerPool &workers, std::optional<double> seconds);

  /// Functions under way at a time.
  std::size_t width;
  /// For each function.
  Seconds deadline;
};

/// For a job that crashed, failed or was stopped.
Problem problemOfFailed(const JobReply &failure);

/// One question on its way to a document's units: what IR and source have in common.
struct Inquiry {
  Snapshot snapshot;
  Selection selection;
  /// Its name and position come from the selection.
  Question question;
  Allowance allowance;
  UnitCache &cache;
  Request &request;
  WiderScope wider;
  std::shared_ptr<Requester> requester = std::make_shared<Requester>();
  Findings findings;

  /// Fills in the findings. Throws BadQuestion, and the error of a cancelled request.
  Task<> run();

  /// Takes the steps, several at a time, and reports their progress.
  Task<> forEach(std::size_t steps, std::function<Task<>(std::size_t)> step);
  /// A unit that fails answers with a problem.
  Task<Answer> ask(std::shared_ptr<ResidentUnit> unit, IrUnitText text, Question asked,
                   bool hasFacts = true);
  /// Moves a function's answer to the end of the findings.
  void add(AskedFunction function, Answer &answer);
  [[nodiscard]] bool isAboutOneValue() const;
};

/// These choose the functions, and move their answers into the document's text.
Task<> inquireOfIr(Inquiry &inquiry);
Task<> inquireOfSource(Inquiry &inquiry);

} // namespace scevd
