#pragma once

// A function may change a parameter before a loop, so a binding of its name can mean two values.
// It means the argument, unless the loop's own formulas hold that name: a reader who puts a number
// into a formula means the value on entry to the loop.

#include "analysis/input/source/notes.h"
#include "analysis/model/answer.h"
#include "analysis/model/question.h"

namespace scevd {

class SourceOrigin;

/// Which of its two meanings each bound parameter has, loop by loop.
class ParameterBindings {
public:
  /// No parameter is bound.
  ParameterBindings() = default;
  ParameterBindings(const SourceOrigin &origin, const Bindings &bindings);

  /// Whether the meanings can differ at some loop, so that choose() is needed.
  [[nodiscard]] bool areAmbiguous() const { return !changed_.empty(); }
  /// Picks the meanings by the answer to the same question without bindings.
  void choose(const Answer &unbound);

  /// Whether the name's binding is for the argument, and not for what it names at this loop.
  [[nodiscard]] bool meansArgument(const std::string &name, std::size_t loop) const;
  /// Says in the answer where a binding was taken for a value that may not be the argument.
  void explain(Answer &answer) const;

private:
  /// A parameter's name, at a loop where it may stand for something other than the argument.
  struct Changed {
    std::size_t loop;
    std::string name;
    std::string value;
    bool isInFormula = false;
  };

  std::vector<Changed> changed_;
};

} // namespace scevd
