// Carries a count from the entry of an inner loop into the loop around it. Values of the function
// are simply lifted again. The length of a string is the same on every trip if its address is, and
// the outer loop does not write to it; any other length is a value of which nothing is known.

#include "analysis/bounds/sums/term.h"

#include "analysis/bounds/motion/steps.h"
#include "analysis/formula/tidy.h"
#include "analysis/ir/strings.h"

namespace scevd {
namespace {

class Carrier {
public:
  Carrier(LoopModel &inner, LoopModel &outer, Elements elements)
      : inner_(inner), outer_(outer), lifter_(outer.lifter()), elements_(elements) {}

  std::optional<NestTerm> carry(const Derived &each) {
    const std::optional<Derived> carried =
        lifter_.translate(each, inner_.lifter(), [&](const Meaning &symbol) {
          const auto [known, isNew] = carried_.try_emplace(&symbol);
          if (isNew)
            known->second = inPlaceOf(symbol);
          return known->second;
        });
    if (!carried)
      return std::nullopt;
    term_.each.value = carried->value;
    term_.each.premises.add(carried->premises);
    if (elements_ == Elements::AsGreatest)
      boundElementsWithin();
    return term_;
  }

private:
  /// The inner loop's names may hide elements, as `last` does after `last = rows[i].len - 1`.
  void boundElementsWithin() {
    for (const Meaning *read : symbolsIn(term_.each.value, Role::Varying, lifter_))
      mergeWithEarlierRead(*read);
    for (const Meaning *read : symbolsIn(term_.each.value, Role::Varying, lifter_))
      if (const std::optional<Name> all = nameOfAllNumbers(*read))
        noteGreatest(
            *read->symbol.soleAtom()->symbol, all->text,
            {.bits = lifter_.bitsOf(*read->value), .isSigned = read->sign == Sign::Signed});
  }

  /// The working copy has merged the reads that it could without strict aliasing.
  void mergeWithEarlierRead(const Meaning &read) {
    auto *load = llvm::dyn_cast_or_null<llvm::LoadInst>(read.value);
    bool usedTypes = false;
    llvm::Value *earlier =
        load != nullptr ? lifter_.copy().earlierValueOf(*load, usedTypes) : nullptr;
    if (earlier == nullptr)
      return;
    Derived &each = term_.each;
    Premises premises = each.premises;
    const Expr same = lifter_.lift(*earlier, read.sign, premises);
    if (usedTypes)
      premises.add({Premise::Kind::StrictAliasing, load});
    each = {lifter_.facts().simplify(tidy(each.value.replace(read.symbol, same))), premises};
  }

  /// Nothing for a symbol that is to be lifted as usual.
  std::optional<Expr> inPlaceOf(const Meaning &symbol) {
    const Symbol &own = *symbol.symbol.soleAtom()->symbol;
    if (symbol.isGreatest)
      return lifter_.greatestElement(own.variable, own.range);
    if (symbol.string) {
      if (std::optional<Expr> length = lengthOf(*symbol.string))
        return length;
      const Atom *address = symbol.string->soleAtom();
      const std::optional<Name> strings = address != nullptr && address->symbol
                                              ? nameOfAll(inner_.lifter().meaningOf(*address))
                                              : std::nullopt;
      return strings ? oneOf("strlen(" + strings->text + ")", own) : lifter_.anyValueIn(own.range);
    }
    const std::optional<Name> all = nameOfAllNumbers(symbol);
    return all ? std::optional(oneOf(all->text, own)) : std::nullopt;
  }

  std::optional<Expr> lengthOf(const Expr &string) {
    const std::optional<Derived> address = lifter_.translate({string}, inner_.lifter());
    if (!address || !lifter_.isFixed(address->value))
      return std::nullopt;
    std::vector<const Meaning *> pointers = symbolsIn(address->value, Role::Entry, lifter_);
    std::erase_if(pointers, [](const Meaning *each) {
      return each->value == nullptr || !each->value->getType()->isPointerTy();
    });
    const Nest nest{&outer_.loop(),
                    outer_.loop().contains(&inner_.loop()) ? nullptr : &inner_.loop()};
    if (pointers.size() != 1 ||
        !writersOfObject(*pointers[0]->value, nest, lifter_.copy().analyses()).empty())
      return std::nullopt;
    term_.each.premises.add(address->premises.without(Premise::Kind::InBounds));
    return lifter_.stringLength(address->value);
  }

  /// A name for all the elements that the symbol stands for in turn, in the same units.
  std::optional<Name> nameOfAll(const Meaning &symbol) {
    if (elements_ == Elements::AsRead || symbol.value == nullptr ||
        outer_.loop().isLoopInvariant(symbol.value))
      return std::nullopt;
    for (const Name &name : outer_.function().words.namesOverNest(*symbol.value, inner_.loop())) {
      if (name.sign != symbol.sign || name.origin != symbol.origin ||
          symbol.scale != static_cast<std::int64_t>(name.scale))
        continue;
      if (name.restsOnTypes != nullptr)
        term_.each.premises.add({Premise::Kind::StrictAliasing, name.restsOnTypes});
      return name;
    }
    return std::nullopt;
  }

  /// The greatest of some addresses says nothing, but that of a container's sizes does.
  std::optional<Name> nameOfAllNumbers(const Meaning &symbol) {
    const bool isAddress = symbol.value != nullptr && symbol.value->getType()->isPointerTy() &&
                           symbol.origin == nullptr;
    return isAddress ? std::nullopt : nameOfAll(symbol);
  }

  /// A new symbol for one element, with a name for the greatest.
  Expr oneOf(const std::string &all, const Symbol &like) {
    Expr element = lifter_.anyValueIn(like.range);
    noteGreatest(*element.soleAtom()->symbol, all, like.variable);
    return element;
  }

  void noteGreatest(const Symbol &element, const std::string &all, Variable variable) {
    variable.name = all;
    term_.greatest[element.id] = lifter_.greatestElement(
        variable, rangeOfType(variable.bits, variable.isSigned ? Sign::Signed : Sign::Unsigned));
  }

  LoopModel &inner_;
  LoopModel &outer_;
  Lifter &lifter_;
  Elements elements_;
  std::map<const Meaning *, std::optional<Expr>> carried_;
  NestTerm term_;
};

} // namespace

std::optional<NestTerm> termOf(const Derived &each, LoopModel &inner, LoopModel &outer,
                               Elements elements) {
  return Carrier(inner, outer, elements).carry(each);
}

} // namespace scevd
