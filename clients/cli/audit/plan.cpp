#include "clients/cli/audit/plan.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

namespace scevd::cli {
namespace {

using std::filesystem::path;

bool hasExtension(const path &file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, file.extension().string()) > 0;
}

bool isAssembly(const path &file) {
  return hasExtension(file, {".s", ".S", ".sx", ".asm", ".ASM", ".nasm"});
}

bool isHeader(const path &file) {
  return hasExtension(
      file, {".h", ".H", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".tpp"});
}

/// A file that cannot be reached keeps its name, and fails later with the cause.
path realPath(const path &file) {
  std::error_code error;
  const path real = std::filesystem::weakly_canonical(file, error);
  return error ? file : real;
}

/// Only an absolute glob sees the folders above the working one, whose names are an accident.
bool matches(std::string glob, const path &file) {
  while (glob.ends_with('/'))
    glob.pop_back();
  const auto fits = [&](const path &name) {
    return fnmatch(glob.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
  };
  if (glob.starts_with('/'))
    return fits(file);
  const path nearby = file.lexically_proximate(std::filesystem::current_path());
  return fits(nearby) || fits("." / nearby) ||
         (glob.find('/') == std::string::npos && std::any_of(nearby.begin(), nearby.end(), fits));
}

CompileOptions withAbsoluteDatabase(CompileOptions compile) {
  if (compile.database)
    compile.database = std::filesystem::absolute(*compile.database).lexically_normal();
  return compile;
}

class Planner {
public:
  explicit Planner(const Options &options)
      : settings(options.audit), flags(withAbsoluteDatabase(options.query.compile)) {}

  Plan plan(const std::vector<std::string> &files) {
    Plan plan;
    std::set<path> sources;
    std::set<path> inProgram;
    for (const std::string &name : files) {
      const path file = std::filesystem::absolute(name).lexically_normal();
      if (!isAssembly(file) && inProgram.insert(realPath(file)).second)
        plan.program.push_back(file);
      Target *target = admit(file);
      if (target == nullptr || std::exchange(target->isGiven, true) || isHeader(file))
        continue;
      target->views.push_back({file});
      target->isIr = !namesSource(file);
      if (!target->isIr)
        sources.insert(file);
    }
    for (const path &source : sources)
      addHeadersOf(source);

    // Every runner must deal the files out in the same order, wherever its checkout lies.
    std::map<path, Target> dealt;
    for (auto &[file, target] : targets)
      dealt[file.lexically_proximate(std::filesystem::current_path())] = std::move(target);
    std::size_t turn = 0;
    for (auto &[name, target] : dealt)
      if (turn++ % settings.shard.count == settings.shard.index - 1)
        plan.targets.push_back(std::move(target));
    for (auto &[file, skip] : skipped)
      plan.skipped.push_back(std::move(skip));
    return plan;
  }

private:
  /// Null if the file is skipped.
  Target *admit(const path &file) {
    const path real = realPath(file);
    const auto glob = std::ranges::find_if(settings.excluded, [&](const std::string &pattern) {
      return matches(pattern, file) || matches(pattern, real);
    });
    if (glob != settings.excluded.end())
      skipped[real] = {real, "excluded", *glob};
    else if (isAssembly(file))
      skipped[real] = {real, "assembly"};
    else
      return &targets.try_emplace(real, Target{real}).first->second;
    return nullptr;
  }

  void addHeadersOf(const path &source) try {
    const std::string text = readFile(source, source);
    FlagPaths named = flags.pathsFor(source);
    const auto command = flags.commandFor(source);
    if (!command) // They are those of every entry, and it borrows from only one.
      named.forcedHeaders.clear();
    const auto includer =
        command ? std::make_shared<Includer>(Includer{source, *command}) : nullptr;
    std::set<path> written;
    for (const path &found : scanner.headersOf(source, text, named.projectFolders, {}))
      written.insert(found.lexically_normal());
    for (const path &found :
         scanner.headersOf(source, text, named.projectFolders, named.forcedHeaders)) {
      const path header = found.lexically_normal();
      Target *target = admit(header);
      if (target == nullptr || (target->isGiven && !isHeader(header)))
        continue;
      target->views.push_back(
          {header, includer, !written.contains(header), !includer || !isHeader(header)});
    }
  } catch (const UnreadableInput &) {
    return; // Compiling the source fails for the same cause, and reports it.
  }

  const AuditSettings &settings;
  ProjectFlags flags;
  IncludeScanner scanner;
  std::map<path, Target> targets;
  std::map<path, SkippedFile> skipped;
};

} // namespace

Plan planAudit(const Options &options) {
  if (options.remoteFiles)
    throw std::runtime_error(
        "an audit reads comments and headers here, so it cannot take --remote; "
        "with --server alone, the files are sent");
  const std::vector<std::string> files = filesOf(options);
  for (const std::string &file : files)
    if (const Input input(file, options.query.compile); input.isPiped())
      throw std::runtime_error("an audit takes files, and " + input.name() + " is a pipe");
  return Planner(options).plan(files);
}

} // namespace scevd::cli
