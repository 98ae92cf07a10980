#include "analysis/formula/text.h"

#include "analysis/formula/polynomial.h"
#include "analysis/formula/tidy.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

std::string text(const Expr &value);

/// The moduli of machine words read better as powers.
std::string numberText(const Int &number) {
  constexpr unsigned leastShownAsPower = 31;
  const unsigned exponent = floorLog(number, Int(2));
  if (exponent >= leastShownAsPower && number == powerOfTwo(exponent))
    return "2^" + std::to_string(exponent);
  return decimal(number);
}

std::string parenthesized(const std::string &inner) { return "(" + inner + ")"; }

bool isSum(const Expr &value) { return value.terms().size() + (value.offset() != 0 ? 1 : 0) > 1; }

/// Whether the text can follow a `/`.
bool isPrimary(const Expr &value) {
  const Atom *atom = value.soleAtom();
  if (atom == nullptr)
    return value.isConstant();
  return atom->op != Op::Product && atom->op != Op::Quotient;
}

/// The polynomial divided by `x - root`, if that leaves no remainder.
std::optional<Expr> withoutRoot(const Expr &value, const Expr &x, std::int64_t root) {
  const std::optional<Polynomial> polynomial = asPolynomial(value, x);
  if (!polynomial || polynomial->degree() == 0 || polynomial->denominator != 1)
    return std::nullopt;
  Expr carry;
  Expr quotient;
  for (const Expr &coefficient : llvm::reverse(polynomial->coefficients)) {
    quotient = quotient * x + carry;
    carry = carry * root + coefficient;
  }
  return carry.is(0) ? std::optional(quotient) : std::nullopt;
}

/// Splits off factors such as `n` and `n - 1`, which sums over loop nests are made of.
std::vector<Expr> factorsOf(const Expr &value) {
  const Term *product =
      llvm::find_if(value.terms(), [](const Term &term) { return term.atom->op == Op::Product; });
  if (product == value.terms().end() || !isSum(value))
    return {value};
  for (const std::int64_t root : {0, 1, -1, 2, -2, 3, -3}) {
    for (const Expr &x : product->atom->args) {
      const std::optional<Expr> rest = withoutRoot(value, x, root);
      if (!rest)
        continue;
      std::vector<Expr> factors = factorsOf(*rest);
      factors.insert(factors.begin() + (factors[0].isConstant() ? 1 : 0), x - root);
      return factors;
    }
  }
  return {value};
}

/// The text, safe to multiply or divide from the right.
std::string productText(const Expr &value) {
  std::vector<std::string> parts;
  const std::vector<Expr> factors = factorsOf(value);
  for (const Expr &factor : llvm::map_range(factors, tidy))
    parts.push_back(isSum(factor) ? parenthesized(text(factor)) : text(factor));
  return llvm::join(parts, " * ");
}

std::string divisionText(const Atom &atom) {
  const Expr &divisor = atom.args[1];
  return productText(atom.args[0]) + " / " +
         (isPrimary(divisor) ? text(divisor) : parenthesized(text(divisor)));
}

std::string callText(const std::string &function, const std::vector<Expr> &args) {
  return function + parenthesized(llvm::join(llvm::map_range(args, text), ", "));
}

bool isUnsignedReading(const Atom &wrap) {
  const Atom *inner = wrap.args[0].soleAtom();
  return inner != nullptr && inner->op == Op::Symbol &&
         wrap.args[1] == powerOfTwo(inner->symbol->variable.bits);
}

std::string atomText(const Atom &atom) {
  switch (atom.op) {
  case Op::Symbol:
    return atom.symbol->variable.name;
  case Op::Product:
    return llvm::join(llvm::map_range(atom.args, text), " * ");
  case Op::Min:
    return callText("min", atom.args);
  case Op::Max:
    return callText("max", atom.args);
  case Op::Floor:
    return "floor" + parenthesized(divisionText(atom));
  case Op::Ceil:
    return "ceil" + parenthesized(divisionText(atom));
  case Op::Trunc:
    return "trunc" + parenthesized(divisionText(atom));
  case Op::Quotient:
    return divisionText(atom);
  case Op::Log:
    return "ceil" + parenthesized(callText("log", atom.args));
  case Op::Sqrt:
    return "floor" + parenthesized(callText("sqrt", atom.args));
  case Op::Popcount:
    return callText("popcount", atom.args);
  case Op::Mod:
    return isUnsignedReading(atom) ? callText("unsigned", {atom.args[0]})
                                   : callText("mod", atom.args);
  }
  llvm_unreachable("every operation is listed");
}

/// What is added comes before what is taken away, and the number last: `hi - lo + 1`, `100 - i`.
std::string text(const Expr &value) {
  if (factorsOf(value).size() > 1)
    return productText(value);
  std::string sum;
  const auto append = [&](const Int &factor, const std::string &magnitude) {
    if (sum.empty())
      sum = factor < 0 ? "-" : "";
    else
      sum += factor < 0 ? " - " : " + ";
    sum += magnitude;
  };
  const auto appendTerms = [&](bool negative) {
    for (const auto &[factor, atom] : value.terms())
      if ((factor < 0) == negative)
        append(factor, (abs(factor) == 1 ? "" : numberText(abs(factor)) + " * ") + atomText(*atom));
  };
  appendTerms(false);
  const bool numberLeads = sum.empty() && (value.offset() > 0 || value.isConstant());
  if (numberLeads)
    append(value.offset(), numberText(abs(value.offset())));
  appendTerms(true);
  if (!numberLeads && value.offset() != 0)
    append(value.offset(), numberText(abs(value.offset())));
  return sum;
}

/// The remainder that `value >= 0` forces to be zero.
const Atom *vanishingRemainder(const Expr &value) {
  const bool negated = value.terms().size() == 1 && value.offset() == 0 &&
                       value.terms()[0].factor < 0 && value.terms()[0].atom->op == Op::Mod;
  return negated ? value.terms()[0].atom.get() : nullptr;
}

} // namespace

bool isShowable(const Expr &value) {
  return !value.any(
      [](const Atom &atom) { return atom.symbol && atom.symbol->variable.name.empty(); });
}

std::optional<Formula> toFormula(const Expr &value) {
  if (value.isConstant())
    return Formula{decimal(value.offset()), decimal(value.offset()), {}};
  if (!isShowable(value))
    return std::nullopt;
  const Expr shown = tidy(value);
  Formula formula{.text = text(shown)};
  (void)shown.any([&](const Atom &atom) {
    if (atom.symbol && llvm::none_of(formula.variables, [&](const Variable &listed) {
          return listed.name == atom.symbol->variable.name;
        }))
      formula.variables.push_back(atom.symbol->variable);
    return false;
  });
  return formula;
}

std::string inequalityText(const Expr &value) {
  if (const Atom *remainder = vanishingRemainder(value))
    return atomText(*remainder) + " = 0";
  Expr greater;
  Expr lesser;
  for (const auto &[factor, atom] : value.terms()) {
    Expr &side = factor > 0 ? greater : lesser;
    side = side + tidy(Expr(atom)) * abs(factor);
  }
  if (lesser.isConstant())
    return text(greater) + " ≥ " + decimal(-value.offset());
  const Atom *wrap = lesser.soleAtom();
  if (greater.isConstant() && wrap != nullptr && wrap->op == Op::Mod && isUnsignedReading(*wrap) &&
      value.offset() * 2 < wrap->args[1].offset())
    return "0 ≤ " + text(wrap->args[0]) + " ≤ " + decimal(value.offset());
  if (greater.isConstant())
    return text(lesser) + " ≤ " + decimal(value.offset());
  if (value.offset() == -1)
    return text(lesser) + " < " + text(greater);
  return text(lesser) + " ≤ " + text(greater + value.offset());
}

std::string inequalityInWords(const Expr &value) {
  if (const Atom *remainder = vanishingRemainder(value))
    return text(remainder->args[0]) + " is a multiple of " + text(remainder->args[1]);
  return inequalityText(value);
}

} // namespace scevd
