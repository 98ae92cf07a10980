// From one loop's symbols to another's.

#include "analysis/bounds/lift/lifter.h"
#include "analysis/formula/operations.h"

namespace scevd {

std::optional<Derived>
Lifter::translate(const Derived &foreign, const Lifter &from,
                  llvm::function_ref<std::optional<Expr>(const Meaning &)> inPlaceOf) {
  if (!from.isFixed(foreign.value))
    return std::nullopt;
  Derived local;
  bool isWhole = true;
  const auto translated = [&](const Expr &value) {
    return value.replace([&](const Atom &atom) -> std::optional<Expr> {
      if (!atom.symbol)
        return std::nullopt;
      const Meaning &meaning = from.meaningOf(atom);
      if (std::optional<Expr> own = inPlaceOf ? inPlaceOf(meaning) : std::nullopt)
        return own;
      // A string's length is that of the other loop's entry, when it may have been another.
      if (meaning.value == nullptr) {
        isWhole = false;
        return 0;
      }
      Expr whole = lift(*meaning.value, meaning.sign, local.premises);
      if (meaning.origin != nullptr)
        whole = whole - lift(*meaning.origin, meaning.sign, local.premises);
      return quotientOf(whole, meaning.scale);
    });
  };
  local.value = translated(foreign.value);
  for (Premise premise : foreign.premises) {
    if (premise.holds)
      premise.holds = translated(*premise.holds);
    local.premises.add(premise);
  }
  return isWhole ? std::optional(local) : std::nullopt;
}

} // namespace scevd
