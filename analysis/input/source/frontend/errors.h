#pragma once

#include "analysis/source.h"

#include <clang/Basic/Diagnostic.h>

namespace scevd {

/// Gathers a compile's errors, and tells the first one in terms of the requested file.
class ErrorLog : public clang::DiagnosticConsumer {
public:
  /// Appends each error's place to `locations`, if it has one.
  ErrorLog(const SourceRequest &request, std::vector<clang::SourceLocation> &locations)
      : request_(request), locations_(locations) {}

  void BeginSourceFile(const clang::LangOptions &language, const clang::Preprocessor *) override {
    language_ = &language;
  }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  std::function<void(const clang::Diagnostic &)> onError;

  [[nodiscard]] std::optional<Problem> problem() const;
  /// Whether a file ended while a brace was open.
  [[nodiscard]] bool lacksBrace() const { return lacksBrace_; }

private:
  void describe(const clang::Diagnostic &error);
  /// The token's range, if it is in the requested file.
  [[nodiscard]] std::optional<Range> rangeOf(clang::SourceLocation location,
                                             const clang::SourceManager &sources) const;

  const SourceRequest &request_;
  std::vector<clang::SourceLocation> &locations_;
  const clang::LangOptions *language_ = nullptr;
  Problem first_{.code = Code::CompileError};
  /// Whether its range is more than an `#include` line.
  bool isExact_ = false;
  bool lacksBrace_ = false;
};

} // namespace scevd
