#pragma once

// The words for a function's inputs, where the source has none of its own.

#include "analysis/naming/origin.h"
#include "analysis/work/inputs.h"

namespace scevd {

/// A callee's `v.size()` as its caller writes it, if that passes one of these objects. Else empty.
std::string nameAtCaller(const Input &input, llvm::ArrayRef<ObjectName> objects);

/// For a value that is read at an offset from a pointer with that text: `*(int *)((char *)p + 8)`.
std::string nameByOffset(const std::string &pointer, std::int64_t offset, const Input &input);

/// The address of an object: `p` for `*p`, and else `&v`.
std::string addressOf(const std::string &object);

} // namespace scevd
