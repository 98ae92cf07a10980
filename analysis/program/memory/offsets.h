#pragma once

#include <llvm/ADT/SmallVector.h>

#include <compare>
#include <cstdint>
#include <optional>

namespace llvm {
class DataLayout;
class GEPOperator;
class Type;
class Value;
} // namespace llvm

namespace scevd {

/// Where in an object a pointer may point, in bytes: `first`, `first + stride`, … up to `last`.
struct Offsets {
  std::int64_t first = 0;
  /// If absent, they go on in both directions.
  std::optional<std::int64_t> last = 0;
  /// 0 for a single offset.
  std::int64_t stride = 0;

  static Offsets anywhere() { return {0, std::nullopt, 1}; }

  [[nodiscard]] Offsets joined(const Offsets &other) const;
  /// Given the type of a C object, an index into a struct's array is not negative, and stays in the
  /// array unless that is the last member, which real code overruns on purpose.
  [[nodiscard]] Offsets after(const llvm::GEPOperator &step, const llvm::DataLayout &layout,
                              llvm::Type *object) const;
  /// Those from `low` to `high`; absent if they are too many to look at.
  [[nodiscard]] std::optional<llvm::SmallVector<std::int64_t>> between(std::int64_t low,
                                                                       std::int64_t high) const;

  auto operator<=>(const Offsets &) const = default;
};

} // namespace scevd
