#include "analysis/input/source/frontend/command/toolchain.h"

#include "analysis/input/source/frontend/command/compiler_query.h"
#include "analysis/input/source/frontend/command/gcc_version.h"

#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Host.h>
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

/// A link such as `cc` may lead to a compiler whose name says more.
CompilerFacts factsFromNames(llvm::StringRef name, llvm::StringRef realName) {
  CompilerFacts facts = factsFromName(name);
  if (CompilerFacts real = factsFromName(realName);
      facts.target.empty() &&
      Triple(real.target).getArch() != Triple(llvm::sys::getProcessTriple()).getArch())
    return real;
  return facts;
}

Family familyFromName(const ProjectCommand &command, llvm::StringRef realName) {
  static const llvm::Regex ofClang("clang|^(icx|icpx|emcc|em\\+\\+)");
  if (isClCommand(command) && !path::filename(command.compiler).contains_insensitive("clang"))
    return Family::Microsoft;
  return ofClang.match(path::filename(command.compiler).lower()) || realName.starts_with("clang")
             ? Family::Clang
             : Family::Gcc;
}

bool isNamedAsGcc(llvm::StringRef name) {
  static const llvm::Regex ofGcc(R"(-(gcc|g\+\+)([-.].*)?$)");
  return ofGcc.match(name);
}

/// Whether it is a compiler for this machine, or a usual wrapper of one.
bool isNamedAsNative(llvm::StringRef name) {
  static const llvm::Regex native(
      R"(^((musl|afl|hfuzz)-|mpi|h5p?|wrapped_|color|llvm-)?)"
      R"((gcc|g\+\+|cc|CC|c\+\+|cxx|clang|clang\+\+|c89|c99|icc|icpc|icx|icpx|tcc|nvcc)([-._].*)?$)");
  return native.match(name);
}

bool isBareMetal(const Triple &target) { return target.getOS() == Triple::UnknownOS; }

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
  if (const auto cxx = newestFirst(*libc + "/c++", files); withCxx && !cxx.empty())
    arguments.insert(arguments.end(), {"-isystem", cxx[0], "-isystem", cxx[0] + "/" + target,
                                       "-isystem", cxx[0] + "/backward"});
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
  llvm::SmallString<256> real;
  bool isQueried = false;
  if (isClCommand(command)) {
    toolchain.before.emplace_back("--driver-mode=cl");
  } else if (!command.compiler.empty()) {
    program = locate(command);
    isQueried = isAllowed(command, program, allowed) && files.isFile(program);
    if (files.getRealPath(program, real))
      real = program;
    facts = isQueried ? queryCompiler(program, command, flags, isCxx, files)
                      : factsFromNames(path::filename(program), path::filename(real));
    toolchain.driver = absolutePath(program, "../clang");
  }
  toolchain.family =
      isQueried && !facts.isGcc ? Family::Clang : familyFromName(command, path::filename(real));
  if (isQueried && facts.isGcc)
    toolchain.gcc = parseGccVersion(facts.version);
  else if (toolchain.family == Family::Gcc &&
           (facts.isGcc || isNamedAsGcc(path::filename(program)) ||
            isNamedAsNative(path::filename(program))))
    toolchain.gcc = installedGccVersion(program, facts.target, files);
  if (!flags.target.empty())
    facts.target = flags.target;
  if (facts.target.empty()) {
    if (!program.empty() && !isNamedAsNative(path::filename(program)))
      toolchain.unknownCompiler =
          "the name of the compiler " + command.compiler +
          " does not tell its target, so the counts are those for this machine. Allow it with "
          "--allow-compiler, or give flags with --target";
    return toolchain;
  }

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
