#include "analysis/input/source/frontend/command/toolchain.h"

#include "analysis/input/source/frontend/command/compiler_query.h"

#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/VersionTuple.h>
#include <llvm/TargetParser/Triple.h>

namespace scevd {
namespace {

namespace path = llvm::sys::path;
using llvm::Triple;

/// The compiler's absolute path; in /usr/bin if it is not installed.
std::string locate(const ProjectCommand &command) {
  if (path::has_parent_path(command.compiler))
    return absolutePath(command.directory, command.compiler);
  auto found = llvm::sys::findProgramByName(command.compiler);
  return absolutePath("/usr/bin", found ? *found : command.compiler);
}

bool isAllowed(const ProjectCommand &command, const std::string &program,
               const std::vector<std::string> &allowed) {
  return llvm::any_of(allowed, [&](const std::string &glob) {
    auto pattern = llvm::GlobPattern::create(glob);
    if (!pattern)
      throw BadCommand{Code::BadFlags, "the allowed compiler " + glob +
                                           " is no glob: " + toString(pattern.takeError())};
    if (path::has_parent_path(glob))
      return pattern->match(program);
    // A bare name allows what PATH finds, and not a project's own program of that name.
    ProjectCommand bare{.compiler = path::filename(program).str()};
    return pattern->match(bare.compiler) &&
           (bare.compiler == command.compiler || locate(bare) == program);
  });
}

CompilerFacts factsFromName(llvm::StringRef name) {
  llvm::SmallVector<llvm::StringRef> parts;
  if (!llvm::Regex(R"(^(.+)-(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)([-.].*)?$)").match(name, &parts))
    return {};
  // `musl-gcc` names no target. `rx-elf-gcc` does, and Clang will say that it does not know it.
  if (Triple(parts[1]).getArch() == Triple::UnknownArch &&
      !llvm::Regex("-(none|elf|eabi|linux)").match(parts[1]))
    return {};
  return {.target = parts[1].str(), .isGcc = !parts[2].starts_with("clang")};
}

Family familyFromName(const ProjectCommand &command) {
  const std::string name = path::filename(command.compiler).lower();
  if (llvm::Regex("clang|^(icx|icpx|emcc|em\\+\\+)").match(name))
    return Family::Clang;
  return isClCommand(command) ? Family::Microsoft : Family::Gcc;
}

bool isBareMetal(const Triple &target) { return target.getOS() == Triple::UnknownOS; }

/// The subfolder with the highest version for a name, or nothing.
std::string newestIn(const std::string &folder, Files &files) {
  std::pair<llvm::VersionTuple, std::string> newest;
  std::error_code error;
  for (auto entry = files.dir_begin(folder, error); !error && entry != decltype(entry)();
       entry.increment(error))
    if (llvm::VersionTuple version; !version.tryParse(path::filename(entry->path())))
      newest = std::max(newest, {version, entry->path().str()});
  return newest.second;
}

/// Adds the libraries of a bare-metal GCC, where its makers' archives and Debian put them.
void addInstalledHeaders(const std::string &program, const std::string &target, bool withCxx,
                         Files &files, Arguments &arguments) {
  llvm::SmallString<256> real;
  if (files.getRealPath(program, real))
    real = program;
  std::vector<std::string> places;
  for (const std::string &prefix : {absolutePath(real, "../.."), std::string("/usr")})
    places.insert(places.end(),
                  {prefix + "/" + target + "/include", prefix + "/lib/" + target + "/include"});
  if (target == "arm-none-eabi")
    places.emplace_back("/usr/include/newlib");
  auto libc = llvm::find_if(places, [&](auto &place) { return files.isFile(place + "/stdio.h"); });
  if (libc == places.end())
    return;
  if (std::string cxx = withCxx ? newestIn(*libc + "/c++", files) : ""; !cxx.empty())
    arguments.insert(arguments.end(), {"-isystem", cxx, "-isystem", cxx + "/" + target, "-isystem",
                                       cxx + "/backward"});
  arguments.insert(arguments.end(), {"-nostdlibinc", "-idirafter", *libc});
}

/// Clang's built-in headers take the place of the compiler's own, which only that one can read.
void addReportedHeaders(const std::vector<std::string> &folders, Files &files,
                        Arguments &arguments) {
  arguments.emplace_back("-nostdlibinc");
  const char *flag = "-isystem";
  for (const std::string &folder : folders)
    if (files.isFile(folder + "/stdarg.h") && files.isFile(folder + "/unwind.h"))
      flag = "-idirafter";
    else
      arguments.insert(arguments.end(), {flag, folder});
}

/// Where the types of a bare-metal GCC differ from Clang's for the same target.
void addGccTypes(const Triple &target, Arguments &arguments) {
  auto redefine = [&](const std::string &macro, const std::string &value) {
    arguments.push_back("-D__" + macro + "__=" + value);
  };
  if (target.isARM() || target.isThumb())
    arguments.emplace_back("-fshort-enums");
  if (target.isArch16Bit())
    return;
  for (std::string type : {"INT_FAST8", "INT_FAST16"}) {
    redefine(type + "_TYPE", "int");
    redefine(type + "_MAX", "__INT_MAX__");
    redefine("U" + type + "_TYPE", "unsigned");
    redefine("U" + type + "_MAX", "0xffffffffU");
  }
  // As wide as int, but overloads tell them apart.
  if (target.isARM() || target.isThumb())
    for (std::string type : {"INT32", "INT_LEAST32"}) {
      redefine(type + "_TYPE", "long");
      redefine("U" + type + "_TYPE", "unsigned long");
    }
}

} // namespace

bool isCxxCompiler(const std::string &compiler) { return path::filename(compiler).contains("++"); }

Toolchain findToolchain(const ProjectCommand &command, Flags &flags, bool isCxx,
                        const std::vector<std::string> &allowed, Files &files) {
  Toolchain toolchain{.driver = SCEVD_LLVM_PROGRAMS "/clang"};
  CompilerFacts facts;
  std::string program;
  bool isQueried = false;
  if (isClCommand(command)) {
    toolchain.before.emplace_back("--driver-mode=cl");
  } else if (!command.compiler.empty()) {
    program = locate(command);
    isQueried = isAllowed(command, program, allowed) && files.isFile(program);
    facts = isQueried ? queryCompiler(program, command, flags, isCxx, files)
                      : factsFromName(path::filename(program));
    toolchain.driver = absolutePath(program, "../clang");
  }
  toolchain.family = isQueried && !facts.isGcc ? Family::Clang : familyFromName(command);
  if (!flags.target.empty())
    facts.target = flags.target;
  if (facts.target.empty())
    return toolchain;

  toolchain.before.push_back("--target=" + facts.target);
  Triple target(Triple::normalize(facts.target));
  // For a GPU, the driver would run a program that lies beside the project's compiler.
  if (target.isGPU() &&
      llvm::any_of(flags.kept, [](auto &flag) { return flag.ends_with("=native"); }))
    throw BadCommand{Code::BadFlags, "name the GPU instead of `native`"};
  auto has = [&](llvm::StringRef start) {
    return llvm::any_of(flags.kept, [&](llvm::StringRef flag) { return flag.starts_with(start); });
  };
  if (isQueried)
    addReportedHeaders(facts.includeFolders, files, toolchain.after);
  else if (isBareMetal(target) && !llvm::is_contained(flags.kept, "-nostdinc") && !has("--sysroot"))
    addInstalledHeaders(program, facts.target, isCxx && !has("-nostdinc++"), files,
                        toolchain.after);
  if (facts.isGcc && isBareMetal(target)) {
    addGccTypes(target, toolchain.before);
    // Freestanding, Clang's <stdint.h> would ignore those types instead of asking the library's.
    if (!toolchain.after.empty() && !target.isArch16Bit())
      std::ranges::replace(flags.kept, std::string("-ffreestanding"), std::string("-fno-builtin"));
  }
  return toolchain;
}

} // namespace scevd
