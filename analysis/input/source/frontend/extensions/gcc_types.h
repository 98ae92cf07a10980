#pragma once

// Types that GCC lays out or describes otherwise than Clang. Only for a project that GCC builds.

#include "analysis/input/source/frontend/extensions/extensions.h"

#include <optional>

namespace clang {
class ASTContext;
class Decl;
class Sema;
} // namespace clang

namespace scevd {

/// Looks at all the types that have been parsed.
std::optional<Sighting> layoutThatDiffers(const clang::ASTContext &context);

/// Whether `#pragma pack` has changed since the start of the record that is being parsed. GCC
/// takes its value at the end, and Clang that at the start.
bool wasRepacked(const clang::Sema &sema);

/// Whether the project's own code asks something of a type that the two may answer differently.
bool asksOfUnusualType(const clang::Decl &declaration);

} // namespace scevd
