#include "analysis/input/source/frontend/errors.h"

#include "analysis/input/source/frontend/files.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Tooling/Inclusions/StandardLibrary.h>

namespace scevd {
namespace {

Position positionAt(llvm::StringRef text, std::size_t offset) {
  llvm::StringRef before = text.take_front(offset);
  return {static_cast<std::uint32_t>(before.count('\n')),
          static_cast<std::uint32_t>(before.size() - (before.rfind('\n') + 1))};
}

/// What to install, if the header is a standard one.
const char *adviceOn(llvm::StringRef header, bool isCxx) {
  namespace standard = clang::tooling::stdlib;
  const std::string name = "<" + header.str() + ">";
  if (standard::Header::named(name, standard::Lang::C) || header.starts_with("sys/") ||
      llvm::is_contained({"unistd.h", "fcntl.h", "pthread.h"}, header))
    return ". It is one of the C library's headers: install libc6-dev, glibc-devel or your "
           "target's C library";
  if (isCxx && standard::Header::named(name, standard::Lang::CXX))
    return ". It is one of the C++ library's headers: install g++, gcc-c++ or your target's C++ "
           "library";
  return "";
}

} // namespace

void ErrorLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                const clang::Diagnostic &diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  bool hasPlace = diagnostic.getLocation().isValid() && diagnostic.hasSourceManager();
  if (level >= clang::DiagnosticsEngine::Error) {
    if (hasPlace && onError)
      onError(diagnostic);
    if (hasPlace)
      locations_.push_back(diagnostic.getLocation());
    lacksBrace_ =
        lacksBrace_ || (diagnostic.getID() == clang::diag::err_expected &&
                        diagnostic.getArgKind(0) == clang::DiagnosticsEngine::ak_tokenkind &&
                        diagnostic.getRawArg(0) == clang::tok::r_brace);
    if (NumErrors == 1)
      describe(diagnostic);
  } else if (NumErrors == 1 && hasPlace && !isExact_) {
    // A note may lead to the requested file, as from a template to the line that instantiates it.
    if (auto range = rangeOf(diagnostic.getLocation(), diagnostic.getSourceManager())) {
      first_.range = range;
      isExact_ = true;
    }
  }
}

void ErrorLog::describe(const clang::Diagnostic &error) {
  llvm::SmallString<128> message;
  error.FormatDiagnostic(message);
  first_.text = message.str();
  if (error.getID() == clang::diag::err_pp_file_not_found && language_)
    first_.text += adviceOn(llvm::StringRef(message).split('\'').second.rsplit('\'').first,
                            language_->CPlusPlus);
  if (error.getLocation().isInvalid() || !error.hasSourceManager())
    return;
  const clang::SourceManager &sources = error.getSourceManager();
  clang::SourceLocation location = sources.getFileLoc(error.getLocation());
  first_.range = rangeOf(location, sources);
  isExact_ = first_.range.has_value();
  if (isExact_)
    return;

  std::string place = "the flags";
  if (auto file = sources.getFileEntryRefForID(sources.getFileID(location))) {
    auto directory = sources.getFileManager().getVirtualFileSystem().getCurrentWorkingDirectory();
    place = absolutePath(*directory, file->getName()) + ":" +
            std::to_string(sources.getSpellingLineNumber(location));
  }
  first_.text = "in " + place + ": " + first_.text;
  while (!first_.range && location.isValid()) {
    location = sources.getFileLoc(sources.getIncludeLoc(sources.getFileID(location)));
    first_.range = rangeOf(location, sources);
  }
  if (first_.range)
    first_.range->start.character = 0;
}

std::optional<Range> ErrorLog::rangeOf(clang::SourceLocation location,
                                       const clang::SourceManager &sources) const {
  if (location.isInvalid() || !language_)
    return std::nullopt;
  location = sources.getFileLoc(location);
  auto [id, offset] = sources.getDecomposedLoc(location);
  auto file = sources.getFileEntryRefForID(id);
  auto subject = sources.getFileManager().getOptionalFileRef(request_.path);
  if (!file || !subject || file->getUniqueID() != subject->getUniqueID())
    return std::nullopt;
  llvm::StringRef text = request_.texts.at(request_.path);
  std::size_t end = offset + clang::Lexer::MeasureTokenLength(location, sources, *language_);
  // A header's name in angle brackets is several tokens.
  if (text.take_front(offset).rtrim(" \t").ends_with("include"))
    end = std::max(end, text.take_front(text.find('\n', offset)).rtrim().size());
  return Range{positionAt(text, offset), positionAt(text, end)};
}

std::optional<Problem> ErrorLog::problem() const {
  if (NumErrors == 0)
    return std::nullopt;
  Problem problem = first_;
  if (NumErrors > 1)
    problem.text += " (and " + std::to_string(NumErrors - 1) +
                    (NumErrors == 2 ? " more error)" : " more errors)");
  // An error in the flags, or in the source file that includes a header, has no better place.
  problem.range = problem.range.value_or(Range());
  return problem;
}

} // namespace scevd
