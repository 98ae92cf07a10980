#pragma once

#include "analysis/model/answer.h"
#include "analysis/model/work.h"

#include <functional>

namespace scevd {

/// Reaches the parts of an answer that depend on the document. A field of such a type that is added
/// to the model must be added to visit().
struct AnswerVisitor {
  /// Returns what the range becomes. Nothing removes it.
  std::function<std::optional<Range>(Range)> range;
  std::function<void(Variable &)> variable;
  /// For the texts of work that may name a place.
  std::function<void(std::string &)> text;

  void visit(Answer &answer) const;
  void visit(FunctionWork &work) const;
};

} // namespace scevd
