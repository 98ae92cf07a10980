#pragma once

#include "analysis/model/cost.h"
#include "analysis/model/loop.h"
#include "analysis/model/value.h"

#include <stdexcept>

namespace scevd {

/// Something that could not be analysed, and why.
struct Problem {
  std::string uri;
  std::optional<std::string> function;
  Code code{};
  std::string text;
  std::optional<Range> range;
};

/// What one unit says to one question. Ranges are in the unit's own text, and `uri`,
/// `Loop::source` and `Variable::sourceName` are left for the document to fill in.
struct Answer {
  /// Present for every kind of question, so that the other lists can be selected by loop.
  std::vector<Loop> loops;
  std::vector<ExitValue> exitValues;
  std::vector<Expansion> expansions;
  /// These two are empty when the function has no such value.
  std::vector<InstructionCost> instructions;
  std::vector<ValueEvolution> values;
  std::vector<Problem> problems;
};

/// The question itself is wrong: an unknown CPU, a binding outside its type, a bad operand.
class BadQuestion : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The file does not define the function that was asked about. Another file may.
class AbsentFunction : public BadQuestion {
public:
  using BadQuestion::BadQuestion;
};

} // namespace scevd
