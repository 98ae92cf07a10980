#include "analysis/ir/limits.h"

#include "analysis/model/answer.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace scevd {
namespace {

constexpr std::array<llvm::StringLiteral, 7> settable = {
    "scalar-evolution-max-arith-depth", "scalar-evolution-max-cast-depth",
    "scalar-evolution-max-iterations",  "scev-addops-inline-threshold",
    "scev-mulops-inline-threshold",     "scev-range-iter-threshold",
    "scev-cheap-expansion-budget"};

} // namespace

LimitScope::LimitScope(const Limits &limits) {
  for (const auto &[name, value] : limits)
    if (!llvm::is_contained(settable, name))
      throw BadQuestion("unknown limit '" + name + "'; the limits are " +
                        llvm::join(settable, ", "));
  for (const auto &[name, value] : limits) {
    auto *option =
        static_cast<llvm::cl::opt<unsigned> *>(llvm::cl::getRegisteredOptions().lookup(name));
    previous_.emplace_back(option, option->getValue());
    option->setValue(value);
  }
}

LimitScope::~LimitScope() {
  for (const auto &[option, value] : previous_)
    option->setValue(value);
}

} // namespace scevd
