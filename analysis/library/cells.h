#pragma once

// The pieces that models are made of. See routine.h.

#include "analysis/library/routine.h"

#include <llvm/IR/IRBuilder.h>

namespace scevd {

/// Functions without a body that stand in models. No identifier has a dot.
struct ModelMarker {
  /// `(version, position)` gives the first word of an iterator.
  static constexpr llvm::StringLiteral Origin = "scevd.origin";
  /// `(word, distance)` gives that of the iterator so much further on.
  static constexpr llvm::StringLiteral Step = "scevd.step";
  /// `(word, version, next version)` gives that of the successor of an erased element.
  static constexpr llvm::StringLiteral Successor = "scevd.successor";
  /// `(word, word)` tells whether two iterators are equal.
  static constexpr llvm::StringLiteral Equal = "scevd.equal";
  /// `(word, word)` is at least the distance from one iterator to the other.
  static constexpr llvm::StringLiteral Distance = "scevd.distance";
  /// `(container)` keeps a container in memory while variables become values.
  static constexpr llvm::StringLiteral Pin = "scevd.container";
};

/// The call, if it is one of that marker.
llvm::CallBase *asMarker(llvm::Value &value, llvm::StringRef name);

class ModelBuilder : public llvm::IRBuilder<> {
public:
  /// With `hasTypes`, the cells of containers of different types are told apart by strict aliasing.
  ModelBuilder(llvm::BasicBlock &block, bool hasTypes)
      : llvm::IRBuilder<>(&block), hasTypes_(hasTypes) {}
  /// For markers alone.
  explicit ModelBuilder(llvm::Instruction &before) : llvm::IRBuilder<>(&before) {}

  llvm::IntegerType *sizeType();
  llvm::LoadInst *size(llvm::Value &object, const Container &container);
  void setSize(llvm::Value &object, const Container &container, llvm::Value &size);
  llvm::LoadInst *data(llvm::Value &object, const Container &container);
  /// What changes whenever the container does.
  llvm::LoadInst *version(llvm::Value &object, const Container &container);
  /// Gives the container a new version, and its elements a new place.
  llvm::Value *renew(llvm::Value &object, const Container &container);
  /// Leaves nothing known of the container.
  void forget(llvm::Value &object, const Container &container);

  /// Any value, and another each time.
  llvm::Value *any(llvm::Type &type);
  /// A call that returns, and touches no memory of the program's. There is a function for each
  /// type.
  llvm::CallInst *marker(llvm::StringRef name, llvm::Type &result,
                         llvm::ArrayRef<llvm::Value *> arguments);
  /// A call that may write what its arguments point at.
  llvm::CallInst *writeTo(llvm::ArrayRef<llvm::Value *> pointers);
  /// A call that stands for any allocation, so that it is trusted as one.
  void allocate(bool mayFail);

private:
  llvm::Value *dataCell(llvm::Value &object);
  void describe(llvm::Instruction &access, llvm::StringRef cell, const Container &container);
  llvm::CallInst *call(const llvm::Twine &name, llvm::Type &result,
                       llvm::ArrayRef<llvm::Value *> arguments, llvm::MemoryEffects effects);

  bool hasTypes_ = false;
};

} // namespace scevd
