#include "server/documents/file_kind.h"

#include "analysis/input/outline/syntax/lexer.h"
#include "protocol/rpc_error.h"

namespace scevd {
namespace {

constexpr std::size_t sniffedBytes = 4096;

bool isBinary(const Outline &outline) {
  return outline[0].text().substr(0, sniffedBytes).find('\0') != std::string_view::npos;
}

/// Whether the first line, as LF ends it, is really several that end in CR.
bool hasCrLineEndings(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  return line.find_first_not_of('\r', line.find('\r')) != std::string_view::npos;
}

/// Why the text is not IR; null if it may be.
const char *objectionTo(std::string_view name, const Outline &outline) {
  const Section &first = outline[0];
  const bool hasEntities = outline.sections().size() > 1 || first.kind() != EntityKind::None;
  if (!hasEntities && !Lexer(first.text()).nextOrComment())
    return "is empty";
  if (isBinary(outline))
    return "is a binary file, and neither LLVM IR nor bitcode";
  if (hasCrLineEndings(first.text().substr(0, sniffedBytes)))
    return "has lines that end in CR alone; convert them to LF or CRLF";
  if (!hasEntities && !name.ends_with(".ll"))
    return "is neither LLVM IR nor bitcode, and has no extension of C or C++";
  return nullptr;
}

} // namespace

bool isBitcode(std::string_view bytes) {
  return bytes.starts_with("BC\xC0\xDE") || bytes.starts_with("\xDE\xC0\x17\x0B");
}

bool mayBeIr(const std::string &name, const Outline &outline) {
  return objectionTo(name, outline) == nullptr;
}

void requireLanguage(const std::string &name, const Outline &outline, Language language) {
  if (language != Language::Ir && isBinary(outline))
    throw RpcError(ErrorCode::InvalidParams, name + " is binary or UTF-16, not C or C++ in UTF-8");
  if (const char *objection = language == Language::Ir ? objectionTo(name, outline) : nullptr)
    throw RpcError(ErrorCode::InvalidParams, name + " " + objection);
}

} // namespace scevd
