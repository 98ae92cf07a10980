#include "analysis/work/inputs.h"

#include "analysis/formula/operations.h"
#include "analysis/formula/text.h"

#include <llvm/ADT/SetVector.h>

namespace scevd {
namespace {

constexpr unsigned firstId = 1U << 24;
/// Arguments come first in a formula, in their order.
constexpr unsigned mostArguments = 256;
constexpr std::int64_t largestExponent = 128;

} // namespace

Expr inUnits(const Expr &bytes, std::uint64_t scale) {
  const Int size(static_cast<std::int64_t>(scale));
  Expr whole = floorDiv(bytes.offset(), size);
  for (const auto &[factor, atom] : bytes.terms())
    if (factor % size == 0)
      whole = whole + Expr(atom) * (factor / size);
  return whole + floorOf(bytes - whole * size, size);
}

Expr Inputs::add(Input input, const std::string &name, const Interval &range) {
  const auto identity = [](const Input &each) {
    return std::tie(each.kind, each.route, each.displacement, each.word, each.isIndirect,
                    each.isPointer, each.variable.bits, each.base, each.exponent);
  };
  for (const auto &[id, known] : byId)
    if (identity(known) == identity(input))
      return known.symbol;
  const auto own = static_cast<unsigned>(input.route.argument);
  const bool isArgument = input.kind == Input::Kind::Value && input.route.offsets.empty() &&
                          !input.route.piece && own < mostArguments;
  const unsigned id =
      isArgument ? firstId + own
                 : std::max(firstId + mostArguments, byId.empty() ? 0 : byId.rbegin()->first + 1);
  Variable variable = input.variable;
  variable.name = name;
  variable.isSigned = range.lo < 0;
  input.symbol = Expr(Symbol{id, std::move(variable), range});
  return byId.insert_or_assign(id, std::move(input)).first->second.symbol;
}

const Int &Inputs::endOfUnknown() {
  static const Int end = powerOfTwo(256);
  return end;
}

Expr Inputs::open(const std::string &name) {
  return add({.kind = Input::Kind::Open, .word = name}, name, {Int(0), endOfUnknown()});
}

Expr Inputs::power(const Int &base, const Expr &exponent) {
  if (exponent.isConstant() &&
      exponent.offset() * (floorLog(base - 1, Int(2)) + 1) <= largestExponent) {
    Int result(1);
    for (Int left = exponent.offset(); left > 0; --left)
      result *= base;
    return result;
  }
  const std::string text = toFormula(exponent).value_or(Formula{"?"}).text;
  const Atom *sole = exponent.soleAtom();
  const bool isPrimary = exponent.isConstant() ||
                         (sole != nullptr && sole->op != Op::Product && sole->op != Op::Quotient);
  return add({.kind = Input::Kind::Power, .base = base, .exponent = exponent},
             decimal(base) + "^" + (isPrimary ? text : "(" + text + ")"), {Int(1), endOfUnknown()});
}

const Input *Inputs::find(const Atom &symbol) const {
  const auto found = symbol.symbol ? byId.find(symbol.symbol->id) : byId.end();
  return found != byId.end() ? &found->second : nullptr;
}

bool Inputs::mentions(const Expr &value, Input::Kind kind) const {
  return std::ranges::count(in(value), kind, &Input::kind) > 0;
}

std::vector<const Input *> Inputs::in(const Expr &value) const {
  llvm::SetVector<const Input *, std::vector<const Input *>> found;
  const auto addFrom = [&](const Expr &each) {
    (void)each.any([&](const Atom &atom) {
      if (const Input *input = find(atom))
        found.insert(input);
      return false;
    });
  };
  addFrom(value);
  // NOLINTNEXTLINE(modernize-loop-convert): an exponent may add more.
  for (std::size_t next = 0; next < found.size(); ++next)
    addFrom(found[next]->exponent);
  return found.takeVector();
}

std::optional<Expr> Inputs::import(const Expr &value, const Inputs &theirs,
                                   llvm::function_ref<std::optional<Expr>(const Input &)> with) {
  bool isWhole = true;
  const Expr imported = value.replace([&](const Atom &atom) -> std::optional<Expr> {
    const Input *input = theirs.find(atom);
    if (input == nullptr)
      return std::nullopt;
    std::optional<Expr> own =
        input->kind == Input::Kind::Power ? import(input->exponent, theirs, with) : with(*input);
    isWhole = isWhole && own;
    return !own ? 1 : (input->kind == Input::Kind::Power ? power(input->base, *own) : *own);
  });
  return isWhole ? std::optional(imported) : std::nullopt;
}

} // namespace scevd
