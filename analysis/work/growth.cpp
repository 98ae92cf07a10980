#include "analysis/work/growth.h"

#include "analysis/formula/monotone.h"
#include "analysis/formula/text.h"

#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

/// `hi - lo` is one size, however large each is.
bool isDifference(const Expr &value) {
  return llvm::all_of(value.terms(),
                      [](const Term &each) { return each.atom->op == Op::Symbol; }) &&
         llvm::any_of(value.terms(), [](const Term &each) { return each.factor < 0; });
}

std::string powerText(const std::string &base, unsigned halves) {
  if (halves <= 2)
    return halves == 2 ? base : "sqrt(" + base + ")";
  return base + "^" + std::to_string(halves / 2) + (halves % 2 != 0 ? ".5" : "");
}

} // namespace

Growth::Growth(const Expr &value, const Inputs &inputs) {
  if (isDifference(value)) {
    const Expr bare = (value - value.offset()).dividedBy(value.commonFactor());
    add({{{value.terms()[0].atom->symbol->id, "(" + toFormula(bare).value_or(Formula()).text + ")"},
          {2}}});
    return;
  }
  for (const auto &[factor, atom] : value.terms())
    if (factor > 0 || atom->range.lo < 0)
      for (const Product &product : of(*atom, inputs).products_)
        add(product);
}

Growth Growth::ofSymbol(const Atom &atom, const Inputs &inputs) {
  Growth growth;
  if (const Input *input = inputs.find(atom);
      input != nullptr && input->kind == Input::Kind::Power) {
    const std::string exponent = Growth(input->exponent, inputs).text();
    const bool isPrimary = exponent.starts_with('(') || exponent.find(' ') == std::string::npos;
    if (exponent != "1")
      growth.add({{{atom.symbol->id,
                    decimal(input->base) + "^" + (isPrimary ? exponent : "(" + exponent + ")")},
                   {2, 0, true}}});
  } else {
    growth.add({{{atom.symbol->id, atom.symbol->variable.name}, {2}}});
  }
  return growth;
}

Growth Growth::ofProduct(const Atom &atom, const Inputs &inputs) {
  Growth growth;
  for (const Expr &arg : atom.args) {
    const Growth other(arg, inputs);
    for (const Product &left : std::exchange(growth.products_, {}))
      for (Product both : other.products_) {
        for (const auto &[name, factor] : left)
          both[name] = {both[name].halves + factor.halves, both[name].logs + factor.logs,
                        factor.isExponential};
        growth.add(both);
      }
  }
  return growth;
}

Growth Growth::of(const Atom &atom, const Inputs &inputs) {
  Growth growth;
  const auto ofArg = [&](std::size_t index) { return Growth(atom.args[index], inputs); };
  const auto lesserOf = [](const Growth &one, const Growth &other) {
    return other.rank() < one.rank() ? other : one;
  };
  switch (atom.op) {
  case Op::Symbol:
    return ofSymbol(atom, inputs);
  case Op::Product:
    return ofProduct(atom, inputs);
  case Op::Max:
    for (const Expr &arg : atom.args)
      for (const Product &product : Growth(arg, inputs).products_)
        growth.add(product);
    return growth;
  case Op::Min: {
    std::optional<Growth> least;
    for (const Expr &arg : atom.args)
      if (!arg.isConstant() || isTelling(arg.offset()))
        least = least ? lesserOf(*least, Growth(arg, inputs)) : Growth(arg, inputs);
    return least.value_or(growth);
  }
  case Op::Mod:
    // A value that is cut to a narrower type grows as a name of that type does.
    return atom.args[1].isConstant() && (!isTelling(atom.args[1].offset()) ||
                                         atom.args[1].is(1 << 8) || atom.args[1].is(1 << 16))
               ? ofArg(0)
               : ofArg(1);
  case Op::Log:
  case Op::Popcount:
    return ofArg(0).logarithm();
  case Op::Sqrt:
    return ofArg(0).root();
  case Op::Floor:
  case Op::Ceil:
  case Op::Trunc:
  case Op::Quotient:
    break;
  }
  return ofArg(0);
}

void Growth::add(const Product &product) {
  const auto isWithin = [](const Product &one, const Product &other) {
    return llvm::all_of(one, [&](const auto &each) {
      const auto rival = other.find(each.first);
      return rival != other.end() && std::pair(each.second.halves, each.second.logs) <=
                                         std::pair(rival->second.halves, rival->second.logs);
    });
  };
  if (llvm::any_of(products_, [&](const Product &each) { return isWithin(product, each); }))
    return;
  std::erase_if(products_, [&](const Product &each) { return isWithin(each, product); });
  products_.push_back(product);
}

Growth Growth::logarithm() const {
  Growth growth;
  for (const Product &product : products_)
    for (const auto &[name, factor] : product)
      growth.add({{name, {0, 1}}});
  return growth;
}

Growth Growth::root() const {
  Growth growth = *this;
  for (Product &product : growth.products_)
    for (auto &[name, factor] : product)
      factor.halves = (factor.halves + 1) / 2;
  return growth;
}

std::string Growth::text() const {
  std::vector<std::string> sums;
  for (const Product &product : products_) {
    std::vector<std::string> powers;
    std::vector<std::string> logs;
    for (const auto &[name, factor] : product) {
      const llvm::StringRef base = name.second;
      const std::string bare = (base.starts_with('(') && base.count('(') == 1 && base.ends_with(')')
                                    ? base.drop_front().drop_back()
                                    : base)
                                   .str();
      if (factor.halves > 0)
        powers.push_back(
            powerText(factor.halves == 1 ||
                              (factor == Factor{2} && product.size() == 1 && products_.size() == 1)
                          ? bare
                          : base.str(),
                      factor.halves));
      if (factor.logs > 0)
        logs.push_back(powerText("log(" + bare + ")", 2 * factor.logs));
    }
    llvm::append_range(powers, logs);
    sums.push_back(powers.empty() ? "1" : llvm::join(powers, " * "));
  }
  return llvm::join(sums, " + ");
}

std::optional<double> Growth::degree() const {
  unsigned most = 0;
  for (const Product &product : products_) {
    unsigned halves = 0;
    for (const auto &[name, factor] : product) {
      if (factor.isExponential)
        return std::nullopt;
      halves += factor.halves;
    }
    most = std::max(most, halves);
  }
  return most / 2.0;
}

double Growth::rank() const { return degree().value_or(std::numeric_limits<double>::infinity()); }

unsigned Growth::logs() const {
  std::pair<unsigned, unsigned> most;
  for (const Product &product : products_) {
    std::pair<unsigned, unsigned> own;
    for (const auto &[name, factor] : product)
      own = {own.first + factor.halves, own.second + factor.logs};
    most = std::max(most, own);
  }
  return most.second;
}

bool Growth::growsWith(const Expr &symbol) const {
  const Symbol &own = *symbol.soleAtom()->symbol;
  return llvm::any_of(products_, [&](const Product &product) {
    const auto factor = product.find({own.id, own.variable.name});
    return factor != product.end() && factor->second.halves >= 2;
  });
}

} // namespace scevd
