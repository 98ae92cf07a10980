#pragma once

#include "analysis/program/memory/offsets.h"

namespace scevd {

/// The bytes that an access may touch: `size` of them from one of the offsets, or all that follow.
struct Extent {
  Offsets starts = Offsets::anywhere();
  std::optional<std::int64_t> size;

  [[nodiscard]] bool overlaps(const Extent &other) const;

  auto operator<=>(const Extent &) const = default;
};

/// Where in one region a pointer may point.
struct Spot {
  /// The bytes of a struct's array, or of several, up to and including the address of the end.
  struct Array {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    bool isOfBytes = false;

    bool operator==(const Array &) const = default;
  };

  unsigned region = 0;
  Offsets offsets;
  /// What the pointer was taken from, and an index does not leave.
  std::optional<Array> array;

  /// `type` is that of the region, if it is a variable.
  [[nodiscard]] Spot after(const llvm::GEPOperator &step, const llvm::DataLayout &layout,
                           llvm::Type *type) const;
  /// It gets coarser with the number of `changes` so far, so that no chain of joins is long.
  [[nodiscard]] Spot joined(const Spot &other, unsigned changes) const;
  /// Of a load or a store. That of a bulk write is not held to the array.
  [[nodiscard]] Extent ofElement(std::int64_t size) const;

  bool operator==(const Spot &) const = default;
};

} // namespace scevd
