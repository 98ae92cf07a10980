#pragma once

// The symbols of work: what a function is given, and stand-ins for what has no answer.

#include "analysis/formula/expr.h"

#include <map>

namespace scevd {

/// A way from an argument or a global to a value. Each offset is added, and then there is a load.
struct Route {
  /// Negative for a global.
  int argument = -1;
  /// With its file's name behind it, if it is static.
  std::string global;
  std::vector<std::int64_t> offsets;
  /// For a member of a struct that is passed as one integer: its first bit.
  std::optional<unsigned> piece;

  auto operator<=>(const Route &) const = default;
};

struct Input {
  enum class Kind : std::uint8_t {
    /// The integer or the pointer at the end of the route.
    Value,
    /// The length of the string, or of the list, that lies `displacement` bytes behind that
    /// pointer.
    String,
    List,
    /// The greatest of some elements, as `rows[*].len`. No caller can put anything in its place.
    Greatest,
    /// `base` to the power of `exponent`.
    Power,
    /// Some number of trips that is not known.
    Open,
  };

  Kind kind = Kind::Value;
  Route route;
  /// For each load, its tag of type-based aliasing, as tagText() gives it.
  std::vector<std::string> tags;
  bool isPointer = false;
  bool isCell = false;
  /// A pointer counts elements of this size.
  std::uint64_t scale = 1;
  std::int64_t displacement = 0;
  /// Of a list: the offset of a node's link if that is known, and its name. For the others, the
  /// text that tells it from its kind.
  std::optional<std::int64_t> link;
  std::string word;
  /// Whether the route leads to the address of a list's first pointer.
  bool isIndirect = false;
  /// The text of the value at the end of the route.
  std::string text;
  /// What the route's argument points at, as ObjectName has it.
  std::string root;
  std::uint64_t rootType = 0;
  /// Of that value. Its name is the symbol's own only for a Value.
  Variable variable;
  Int base;
  Expr exponent;
  Expr symbol;

  [[nodiscard]] Sign sign() const { return variable.isSigned ? Sign::Signed : Sign::Unsigned; }
};

/// An address in elements. What two addresses have in common stays one atom, and so cancels.
Expr inUnits(const Expr &bytes, std::uint64_t scale);

/// Their ids are above those of any Lifter, so one expression can hold both kinds of symbol.
class Inputs {
public:
  /// The symbol of an equal one, or else a new one.
  Expr add(Input input, const std::string &name, const Interval &range);
  /// The upper end of the range of an Open one, and of a Power. No answer rests on it.
  static const Int &endOfUnknown();
  /// Makes an Open one.
  Expr open(const std::string &name);
  /// For an exponent that is never negative.
  Expr power(const Int &base, const Expr &exponent);

  /// Null for another kind of symbol.
  [[nodiscard]] const Input *find(const Atom &symbol) const;
  [[nodiscard]] bool mentions(const Expr &value, Input::Kind kind) const;
  /// Those that the value holds, also in exponents.
  [[nodiscard]] std::vector<const Input *> in(const Expr &value) const;

  /// A value over `theirs`, with what `with` gives for each input but a power. Nothing if it gives
  /// none.
  std::optional<Expr> import(const Expr &value, const Inputs &theirs,
                             llvm::function_ref<std::optional<Expr>(const Input &)> with);

  std::map<unsigned, Input> byId;
};

} // namespace scevd
