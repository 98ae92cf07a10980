#pragma once

#include "analysis/formula/expr.h"
#include "analysis/model/work.h"

namespace scevd {

/// A test on the inputs, as `holds >= 0`.
struct Condition {
  Expr holds;
  /// What happens otherwise: "i wraps around".
  std::string otherwise;
  std::optional<Range> range;
};

/// Why some work is not known.
struct Cause {
  Code code{};
  /// The functions that lead to it, the first callee first. A long chain lacks its middle.
  std::vector<std::string> chain;
  std::uint32_t omitted = 0;
  /// Whole sentences.
  std::string text;
  std::optional<Range> range;
};

/// What an amount rests on. Each list is short, and has no repeats.
struct Grounds {
  std::vector<Assumption> assumptions;
  std::vector<Condition> conditions;
  /// With any, the amount is only likely.
  std::vector<Doubt> doubts;
  std::vector<Cause> causes;
  std::vector<UnseenCall> unseen;

  void add(const Grounds &other);
  void assume(Code code, std::string text, std::optional<Range> range = {});
  /// Has them all point at one place.
  void moveTo(const std::optional<Range> &range);
  /// As the caller of the function `callee` sees them. The conditions are left out.
  [[nodiscard]] Grounds behindCall(const std::string &callee,
                                   const std::optional<Range> &call) const;
};

/// A number of trips, over a function's Inputs. It is never negative, whatever they are.
struct Amount {
  Expr value;
  /// Else it is a bound.
  bool isExact = true;
  Grounds grounds;

  friend Amount operator+(Amount left, const Amount &right);
  friend Amount operator*(Amount left, const Amount &right);
};

/// The value where that is not negative, and else no less than 0.
Expr atLeastZero(const Expr &value);

/// At least each of two amounts' values, and short.
Expr greaterOf(const Expr &one, const Expr &other);

} // namespace scevd
