// The part of SourceOrigin that names values as they are on entry to the function.

#include "analysis/input/source/unit/source_origin.h"

#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

bool isArgument(const Held &held, const SourceNotes &notes) {
  return llvm::any_of(notes.arguments, [&](const Held &each) {
    return each.variable == held.variable && each.value.index == held.value.index;
  });
}

bool hasWord(llvm::StringRef text, llvm::StringRef word) {
  const auto isInName = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
  for (; !text.empty(); text = text.drop_while(isInName).drop_until(isInName))
    if (text.take_while(isInName) == word)
      return true;
  return false;
}

} // namespace

std::optional<Name> SourceOrigin::nameOnEntry(const llvm::Value &value) const {
  for (const Held &argument : notes_.arguments)
    if (valueOf(argument.value) == &value && notes_.variables[argument.variable].isValue)
      return nameOfVariable(argument.variable);
  for (const Spelling &spelling : notes_.spellings)
    if (values_[spelling.reads.back()] == &value && !spelling.wording.text.empty() &&
        llvm::all_of(spelling.needs, [&](const Held &need) {
          return !need.value.index || isArgument(need, notes_);
        }))
      return nameFor(spelling.wording);
  return std::nullopt;
}

std::vector<ObjectName> SourceOrigin::objectsAt(const llvm::Value &pointer) const {
  std::vector<ObjectName> objects;
  for (const Pointee &pointee : notes_.pointees)
    if (valueOf(pointee.pointer) == &pointer)
      objects.push_back({pointee.text, pointee.type});
  return objects;
}

bool SourceOrigin::meansEntryAt(const std::string &text, const llvm::Value &header) const {
  const SourceLoop *loop = loopAt(&header);
  return loop != nullptr && llvm::all_of(loop->scope, [&](const Held &held) {
           return isArgument(held, notes_) ||
                  !hasWord(text, notes_.variables[held.variable].wording.text);
         });
}

} // namespace scevd
