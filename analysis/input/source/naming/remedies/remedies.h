#pragma once

#include "analysis/input/source/ast/source_text.h"
#include "analysis/input/source/ast/survey.h"
#include "analysis/model/loop.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace scevd {

/// The changes that a loop's text allows, whether or not they would help.
std::vector<Remedy> remediesFor(const Survey &survey, const WrittenLoop &loop,
                                const SourceText &text, clang::Preprocessor &preprocessor);

} // namespace scevd
