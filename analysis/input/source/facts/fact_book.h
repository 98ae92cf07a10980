#pragma once

// The facts that authors declare, from one parse of a file to the next.
//
// The first parse finds what each fact is about. If some have expressions, the file is parsed again
// with `if (0) __builtin_annotation(EXPR, "scevd.N");` injected at their places; see hoisting.h.

#include "analysis/input/source/ast/survey.h"
#include "analysis/input/source/frontend/parse.h"
#include "analysis/model/declared.h"

namespace scevd {

/// Before an injection's index, it makes the text of its annotation.
inline constexpr llvm::StringLiteral annotationPrefix = "scevd.";

struct FactBook {
  struct Entry {
    DeclaredFact fact;
    /// Where it is written: a file as a function names its own, and a line.
    std::string file;
    std::uint32_t line = 0;
    /// The start of its loop. Absent for `assume`.
    std::optional<Anchor> loop;
    std::optional<std::size_t> injection;
  };

  /// Sets the `facts` of each loop.
  void attachTo(llvm::MutableArrayRef<Survey> surveys) const;
  /// Adds the faults, as problems or for an audit as uses.
  void report(const SourceRequest &request, CompiledSource &result) const;
  [[nodiscard]] const Entry &entryOf(std::size_t injection) const;

  /// How many injections have an error.
  [[nodiscard]] std::size_t faults() const;

  bool isGathered = false;
  /// Whether the last parse gave no result, since its injections were not yet the right ones.
  bool needsParse = false;
  std::vector<Entry> entries;
  std::vector<Injection> injections;
  /// The comments that are malformed or `assume`, and the entries of `scevd.toml`.
  std::vector<FactUse> uses;
  std::vector<Problem> problems;
};

/// Fills in the book from the first parse.
void gatherFacts(FactBook &book, const Parse &parse, const std::optional<FactFile> &file,
                 llvm::ArrayRef<Survey> surveys,
                 llvm::ArrayRef<const clang::FunctionDecl *> defined);

} // namespace scevd
