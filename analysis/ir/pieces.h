#pragma once

#include <llvm/IR/PatternMatch.h>

namespace scevd {

/// A member of a small struct that is passed as one integer.
struct Piece {
  const llvm::Argument *argument = nullptr;
  unsigned firstBit = 0;
};

/// Nothing on a big-endian target. The value's function must have its names.
inline std::optional<Piece> pieceOf(const llvm::Value &value) {
  using namespace llvm::PatternMatch;
  const llvm::Value *whole = nullptr;
  std::uint64_t shift = 0;
  if (!match(&value, m_Trunc(m_LShr(m_Value(whole), m_ConstantInt(shift)))) &&
      !match(&value, m_Trunc(m_Value(whole))))
    return std::nullopt;
  const auto *argument = llvm::dyn_cast<llvm::Argument>(whole);
  if (argument == nullptr || !argument->getName().contains(".coerce") ||
      argument->getParent()->getDataLayout().isBigEndian())
    return std::nullopt;
  return Piece{argument, static_cast<unsigned>(shift)};
}

} // namespace scevd
