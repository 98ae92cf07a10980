#include "analysis/formula/domain.h"

#include "analysis/formula/operations.h"

namespace scevd {
namespace {

/// The least value that an argument may have.
std::optional<std::int64_t> leastArgument(Op op, std::size_t index) {
  switch (op) {
  case Op::Floor:
  case Op::Ceil:
  case Op::Trunc:
  case Op::Quotient:
  case Op::Mod:
    return index == 1 ? std::optional(1) : std::nullopt;
  case Op::Log:
    return index == 0 ? 1 : 2;
  case Op::Sqrt:
  case Op::Popcount:
    return 0;
  case Op::Symbol:
  case Op::Product:
  case Op::Min:
  case Op::Max:
    break;
  }
  return std::nullopt;
}

} // namespace

Expr withValueEverywhere(const Expr &value, const Facts &facts) {
  return value.mapAtoms([&](const AtomPtr &atom) {
    std::vector<Expr> args;
    for (const auto [index, arg] : llvm::enumerate(atom->args)) {
      args.push_back(withValueEverywhere(arg, facts));
      if (const auto least = leastArgument(atom->op, index);
          least && !facts.proves(args.back() - *least))
        args.back() = maxOf(args.back(), *least);
    }
    return args == atom->args ? Expr(atom) : apply(atom->op, std::move(args));
  });
}

} // namespace scevd
