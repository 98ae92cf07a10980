#include "analysis/input/source/frontend/remembering.h"

#include <llvm/Support/xxhash.h>

namespace scevd {
namespace {

/// Among the readings of a compile that holds for one checkout folder alone. It is no path.
constexpr const char *folderReading = "folder";

/// The flags are planned afresh each time, so an edit elsewhere in the database loses nothing.
std::string identityOf(const Translation &translation) {
  const SourceRequest &request = translation.request;
  const Plan &plan = translation.plan.value();
  std::string identity = identityOf(plan.invocation);
  const auto add = [&](const std::string &word) { identity.append(1, '\0').append(word); };
  add(request.path);
  add(std::to_string(plan.subjectOffset));
  add(std::to_string(static_cast<int>(request.coverage)));
  add(std::string(request.isAudited ? "audit " : "") + (request.wantsModule ? "module" : ""));
  add(request.wantsWork ? "work" : "");
  add(request.foreignAnnotations ? "foreign" : "");
  if (const std::optional<FactFile> &facts = translation.factFile)
    add(facts->path + '\n' + facts->error + facts->text);
  add(request.readable ? "confined" : "");
  for (const auto &[path, target] : translation.files->links())
    add(target);
  return translation.checkout.portable(identity) + '\0' + request.texts.at(request.path);
}

/// Reads the paths of `readings`. A remote client's view of the disk lacks what it may not read,
/// so it finds no compile that has read such a file.
Readings reread(Readings readings, const Translation &translation) {
  const Checkout &checkout = translation.checkout;
  // `#pragma once` tells a link from a copy.
  std::map<llvm::sys::fs::UniqueID, std::string> firstNames;
  for (auto &[path, hash] : readings) {
    if (path == folderReading) {
      hash = llvm::xxh3_64bits(checkout.folder());
      continue;
    }
    const Files::Content content = translation.files->contentOf(checkout.local(path));
    hash = content.hash;
    if (content.file)
      hash += llvm::xxh3_64bits(checkout.portable(content.real) + '\n' +
                                firstNames.try_emplace(*content.file, path).first->second);
  }
  return readings;
}

void respell(CompiledSource &result, llvm::function_ref<std::string(llvm::StringRef)> spelt) {
  for (SourceFunction &function : result.functions)
    function.file = spelt(function.file);
  for (FactUse &use : result.factUses)
    use.file = spelt(use.file);
  for (CallingFunction &function : result.calling)
    function.file = spelt(function.file);
  for (std::vector<std::string> *paths :
       {&result.dependencies, &result.included, &result.leftOut}) {
    for (std::string &path : *paths)
      path = spelt(path);
    std::ranges::sort(*paths);
  }
  for (const auto &[path, alias] : std::exchange(result.foundAs, {}))
    result.foundAs[spelt(path)] = spelt(alias);
  for (auto &[path, comments] : std::exchange(result.comments, {}))
    result.comments[spelt(path)] = std::move(comments);
}

/// Whether text for people has the folder in it, as the name of a lambda's type does.
bool shows(const CompiledSource &result, llvm::StringRef folder) {
  const auto has = [&](llvm::StringRef text) { return text.contains(folder); };
  return llvm::any_of(result.problems, [&](const Problem &each) { return has(each.text); }) ||
         llvm::any_of(result.functions, [&](const auto &each) { return has(each.unit.notes); });
}

} // namespace

CompiledSource remembered(Translation &translation, CompileMemory &memory, const ModuleSink &sink,
                          Compile compile) {
  const Checkout &checkout = translation.checkout;
  const std::string identity = identityOf(translation);
  std::optional<KeptCompile> kept = memory.recall(
      identity, [&](const Readings &then) { return reread(then, translation) == then; });
  if (!kept) {
    kept.emplace();
    bool isPortable = false;
    const Stamps stamps = translation.files->record("", [&] {
      isPortable = compile(kept->result, [&](std::string bitcode, bool hasLoops) {
        kept->module = {bitcode, hasLoops};
        sink(std::move(bitcode), hasLoops);
      });
    });
    Readings readings;
    for (const llvm::StringRef path : stamps.keys())
      readings[checkout.portable(path)];
    if (!isPortable || shows(kept->result, checkout.folder()))
      readings[folderReading];
    readings = reread(std::move(readings), translation);
    respell(kept->result, [&](llvm::StringRef path) { return checkout.portable(path); });
    if (translation.files->areUnchanged(stamps))
      memory.keep(identity, readings, *kept);
  } else if (kept->module) {
    sink(std::move(kept->module->bitcode), kept->module->hasLoops);
  }
  respell(kept->result, [&](llvm::StringRef path) { return checkout.local(path); });
  return std::move(kept->result);
}

} // namespace scevd
