#include "analysis/input/source/frontend/command/gcc_version.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

namespace scevd {
namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;

constexpr GccVersion recent{.major = 14, .minor = 2, .isGuessed = true};

/// A folder may be named by the major version alone. GCC has signed the start-up code in it.
GccVersion versionOf(const std::string &installation, Files &files) {
  StringRef version = path::filename(installation);
  if (version.contains('.'))
    return parseGccVersion(version);
  if (const auto code = files.getBufferForFile(installation + "/crtbegin.o", -1, false, true))
    if (const StringRef whole = (*code)->getBuffer().split("GCC: (").second.split(") ").second;
        whole.starts_with(version))
      return parseGccVersion(whole);
  return {.major = parseGccVersion(version).major, .minor = 1, .isGuessed = true};
}

bool isFor(StringRef machine, const std::string &target) {
  if (!target.empty())
    return llvm::Triple::normalize(machine) == llvm::Triple::normalize(target);
  const llvm::Triple built(llvm::Triple::normalize(machine));
  return built.isOSLinux() &&
         built.getArch() == llvm::Triple(llvm::sys::getProcessTriple()).getArch();
}

} // namespace

GccVersion parseGccVersion(StringRef text) {
  GccVersion version;
  for (unsigned *part : {&version.major, &version.minor, &version.patch})
    if (text.consumeInteger(10, *part) || !text.consume_front("."))
      break;
  return version;
}

GccVersion installedGccVersion(const std::string &program, const std::string &target,
                               Files &files) {
  llvm::SmallString<256> real;
  if (files.getRealPath(program, real))
    real = program;
  static const llvm::Regex numbered("-([0-9]+)[.0-9]*$");
  llvm::SmallVector<StringRef> parts;
  const unsigned named = numbered.match(real, &parts) ? parseGccVersion(parts[1]).major : 0;
  // A launcher's folder, such as ccache's, stands for the system's compiler.
  for (const std::string &prefix : {absolutePath(real, "../.."), std::string("/usr")})
    for (const char *root : {"/lib/gcc", "/lib64/gcc", "/lib/gcc-cross"})
      for (const std::string &machine : newestFirst(prefix + root, files)) {
        if (!isFor(path::filename(machine), target))
          continue;
        const std::vector<std::string> installations = newestFirst(machine, files);
        for (const std::string &installation : installations) {
          const unsigned major = parseGccVersion(path::filename(installation)).major;
          if (major == 0 || (named != 0 && major != named))
            continue;
          GccVersion version = versionOf(installation, files);
          version.isGuessed |= !real.starts_with(prefix + "/") && !files.isFile(program);
          // A name that leads to no number could be any of them. A remote client sees no link.
          version.isGuessed |=
              named == 0 && llvm::count_if(installations, [&](const std::string &each) {
                              return files.isFile(each + "/crtbegin.o");
                            }) > 1;
          return version;
        }
      }
  return named != 0 ? GccVersion{.major = named, .minor = 1, .isGuessed = true} : recent;
}

std::vector<std::string> newestFirst(const std::string &folder, Files &files) {
  std::vector<std::string> found;
  std::error_code error;
  for (auto entry = files.dir_begin(folder, error); !error && entry != decltype(entry)();
       entry.increment(error))
    found.push_back(entry->path().str());
  std::ranges::sort(found, [](StringRef a, StringRef b) { return a.compare_numeric(b) > 0; });
  return found;
}

} // namespace scevd
