// Symbols that are no value of the function: the length of a string or a list, and the greatest
// element.

#include "analysis/bounds/lift/lifter.h"
#include "analysis/formula/text.h"
#include "analysis/model/answer.h"

#include <llvm/Analysis/ValueTracking.h>

namespace scevd {

std::optional<Expr> Lifter::stringLength(const Expr &address) {
  const Expr base = address - address.offset();
  llvm::StringRef literal;
  if (const Atom *atom = base.soleAtom();
      atom != nullptr && atom->symbol && meaningOf(*atom).value != nullptr &&
      meaningOf(*atom).value->getType()->isPointerTy() &&
      llvm::getConstantStringInfo(meaningOf(*atom).value, literal, /*TrimAtNul=*/false) &&
      address.offset() >= 0 && address.offset() < static_cast<std::int64_t>(literal.size())) {
    const std::size_t length =
        literal.drop_front(static_cast<std::int64_t>(address.offset())).find('\0');
    if (length != llvm::StringRef::npos)
      return static_cast<std::int64_t>(length);
  }
  // A pointer to something wider would be read in its own units.
  const bool isPlain = !address.isConstant() && !address.any([&](const Atom &atom) {
    return atom.symbol && meaningOf(atom).scale != 1;
  });
  const std::optional<Formula> start = isPlain ? toFormula(address) : std::nullopt;
  if (!start)
    return std::nullopt;
  const std::string name = "strlen(" + start->text + ")";
  const unsigned bits = copy_.function().getDataLayout().getPointerSizeInBits();
  Interval range{Int(0), rangeOfType(bits, Sign::Signed).hi - 1};
  if (const Atom *atom = base.soleAtom(); atom != nullptr && atom->symbol &&
                                          meaningOf(*atom).value != nullptr &&
                                          meaningOf(*atom).value->getType()->isPointerTy())
    if (const std::optional<std::uint64_t> longest = longestStringAt(*meaningOf(*atom).value))
      range.hi = Int(static_cast<std::int64_t>(*longest));
  Expr length = quantity({name, bits, false}, range);
  if (!length.isConstant())
    meanings_[length.soleAtom()->symbol->id].string = address;
  return length;
}

Expr Lifter::listLength(const std::string &name, llvm::Value &start,
                        const llvm::Instruction &link) {
  const unsigned bits = copy_.function().getDataLayout().getPointerSizeInBits();
  Expr length = quantity({name, bits, false}, {Int(0), rangeOfType(bits, Sign::Signed).hi});
  if (!length.isConstant()) {
    Meaning &meaning = meanings_[length.soleAtom()->symbol->id];
    meaning.list = &start;
    meaning.link = &link;
  }
  return length;
}

Expr Lifter::greatestElement(const Variable &variable, const Interval &range) {
  Expr greatest = quantity(variable, range);
  if (!greatest.isConstant())
    meanings_[greatest.soleAtom()->symbol->id].isGreatest = true;
  return greatest;
}

/// The number that is bound to the name, or else the one symbol that has it.
Expr Lifter::quantity(const Variable &variable, const Interval &range) {
  if (const auto bound = bindings_.find(variable.name); bound != bindings_.end()) {
    if (!range.contains(bound->second))
      throw BadQuestion(variable.name + " cannot be " + decimal(bound->second));
    return bound->second;
  }
  const auto [known, isNew] = byIdentity_.try_emplace(variable.name, meanings_.size());
  if (isNew)
    addSymbol(Role::Entry, nullptr, variable.isSigned ? Sign::Signed : Sign::Unsigned, variable,
              range);
  return meanings_[known->second].symbol;
}

} // namespace scevd
