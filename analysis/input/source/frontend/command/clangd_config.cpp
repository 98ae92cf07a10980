#include "analysis/input/source/frontend/command/clangd_config.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

namespace scevd {
namespace {

namespace path = llvm::sys::path;
namespace yaml = llvm::yaml;
using Fragment = ClangdConfig::Fragment;

std::string textOf(yaml::Node *node) {
  llvm::SmallString<64> storage;
  auto *scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node);
  return scalar != nullptr ? scalar->getValue(storage).str() : "";
}

void collect(yaml::Node *node, const std::string &name, Fragment &fragment) {
  if (auto *mapping = llvm::dyn_cast_or_null<yaml::MappingNode>(node)) {
    for (yaml::KeyValueNode &each : *mapping) {
      const std::string key = textOf(each.getKey());
      collect(each.getValue(), name.empty() ? key : (llvm::Twine(name) + "." + key).str(),
              fragment);
    }
  } else if (auto *list = llvm::dyn_cast_or_null<yaml::SequenceNode>(node)) {
    for (yaml::Node &each : *list)
      fragment.values[name].push_back(textOf(&each));
  } else if (llvm::isa_and_present<yaml::ScalarNode>(node)) {
    fragment.values[name].push_back(textOf(node));
  }
}

std::vector<Fragment> read(const std::string &file, llvm::StringRef text) {
  std::string error;
  llvm::SourceMgr sources;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic &found, void *first) {
        if (auto &kept = *static_cast<std::string *>(first); kept.empty())
          kept = "line " + std::to_string(found.getLineNo()) + ": " + found.getMessage().str();
      },
      &error);
  std::vector<Fragment> fragments;
  for (yaml::Stream stream(text, sources); yaml::Document &document : stream)
    collect(document.getRoot(), "", fragments.emplace_back());
  if (!error.empty())
    throw BadCommand{Code::BadFlags, "cannot use " + file + ": " + error};
  return fragments;
}

llvm::ArrayRef<std::string> valuesOf(const Fragment &fragment, const std::string &name) {
  const auto found = fragment.values.find(name);
  return found != fragment.values.end() ? llvm::ArrayRef(found->second)
                                        : llvm::ArrayRef<std::string>();
}

/// `relative` is the file's path from the fragment's folder.
bool appliesTo(const Fragment &fragment, llvm::StringRef relative) {
  const auto matches = [&](const std::string &pattern) {
    return llvm::Regex("^(" + pattern + ")$").match(relative);
  };
  const auto wanted = valuesOf(fragment, "If.PathMatch");
  return (wanted.empty() || llvm::any_of(wanted, matches)) &&
         llvm::none_of(valuesOf(fragment, "If.PathExclude"), matches);
}

/// A flag that takes a value goes with it, whether that is joined to it or not.
void remove(llvm::StringRef pattern, Arguments &flags) {
  const bool takesValue =
      llvm::is_contained({"-I", "-D", "-U", "-isystem", "-iquote", "-include", "-x"}, pattern);
  const bool isPrefix = pattern.consume_back("*") || takesValue || pattern.ends_with("=");
  Arguments kept;
  for (std::size_t at = 0; at < flags.size(); ++at)
    if (flags[at] == pattern)
      at += takesValue ? 1 : 0;
    else if (!isPrefix || !llvm::StringRef(flags[at]).starts_with(pattern))
      kept.push_back(flags[at]);
  flags = std::move(kept);
}

} // namespace

ClangdConfig::ClangdConfig(const std::string &file, Files &files, Dependencies &dependencies) {
  llvm::SmallVector<llvm::StringRef> folders;
  for (auto folder = path::parent_path(file); !folder.empty(); folder = path::parent_path(folder))
    folders.push_back(folder);
  for (const llvm::StringRef folder : llvm::reverse(folders)) {
    const std::string place = absolutePath(folder, ".clangd");
    dependencies.insert(place);
    const auto content = files.getBufferForFile(place, -1, true, true);
    if (!content)
      continue;
    text.append(place).append((*content)->getBuffer());
    for (Fragment &fragment : read(place, (*content)->getBuffer())) {
      if (!appliesTo(fragment, llvm::StringRef(file).substr(folder.size()).ltrim('/')))
        continue;
      for (const std::string &named : valuesOf(fragment, "CompileFlags.CompilationDatabase"))
        database = named == "Ancestors"
                       ? std::nullopt
                       : std::optional(named == "None" ? "" : absolutePath(folder, named));
      fragments_.push_back(std::move(fragment));
    }
  }
}

void ClangdConfig::apply(ProjectCommand &command) const {
  for (const Fragment &fragment : fragments_) {
    for (const std::string &compiler : valuesOf(fragment, "CompileFlags.Compiler"))
      command.compiler = compiler;
    for (const std::string &pattern : valuesOf(fragment, "CompileFlags.Remove"))
      remove(pattern, command.flags);
    const auto added = valuesOf(fragment, "CompileFlags.Add");
    command.flags.insert(llvm::find(command.flags, "--"), added.begin(), added.end());
  }
}

} // namespace scevd
