#include "analysis/input/source/frontend/command/compiler_query.h"

#include "analysis/input/source/frontend/recent.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace scevd {
namespace {

constexpr unsigned deadlineSeconds = 10;

/// Of the project's flags, only those that choose among include folders are passed on.
Arguments queryLine(const std::string &program, const ProjectCommand &command, const Flags &flags,
                    bool isCxx) {
  Arguments line{program, "-E", "-v", "-x", isCxx ? "c++" : "c", "-"};
  if (!flags.target.empty())
    line.push_back("--target=" + flags.target);
  for (auto [index, word] : llvm::enumerate(flags.kept)) {
    llvm::StringRef flag = word;
    if (llvm::is_contained({"-nostdinc", "-nostdinc++", "-m32", "-m64", "-mx32", "-mthumb",
                            "-stdlib=libc++", "-stdlib=libstdc++"},
                           flag))
      line.push_back(word);
    else if (flag.consume_front("--sysroot="))
      line.push_back("--sysroot=" + absolutePath(command.directory, flag));
    else if (flag == "--sysroot" && index + 1 < flags.kept.size())
      line.push_back("--sysroot=" + absolutePath(command.directory, flags.kept[index + 1]));
  }
  return line;
}

/// What the program writes to its standard error.
std::string run(const Arguments &line) {
  auto fail = [&](const std::string &reason) {
    return BadCommand{Code::BadFlags, "`" + llvm::join(line, " ") + "` failed: " + reason};
  };
  llvm::SmallString<128> log;
  if (auto error = llvm::sys::fs::createTemporaryFile("scevd-compiler", "txt", log))
    throw fail(error.message());
  llvm::FileRemover remover(log);
  // Without a locale in the environment, the output is in English.
  std::string path = "PATH=" + llvm::sys::Process::GetEnv("PATH").value_or("");
  std::vector<llvm::StringRef> words(line.begin(), line.end()), environment{path};
  std::string error;
  int status = llvm::sys::ExecuteAndWait(line[0], words, environment, {"", "", log.str()},
                                         deadlineSeconds, 0, &error);
  auto output = llvm::MemoryBuffer::getFile(log);
  if (status != 0 || !output)
    throw fail(error.empty() ? "exit status " + std::to_string(status) : error);
  return (*output)->getBuffer().str();
}

CompilerFacts readFacts(llvm::StringRef output) {
  CompilerFacts facts;
  bool inList = false;
  for (llvm::StringRef line : llvm::split(output, '\n')) {
    if (line.consume_front("Target: "))
      facts.target = line.trim();
    else if (line.consume_front("gcc version "))
      std::tie(facts.isGcc, facts.version) = std::pair(true, line.split(' ').first.str());
    else if (inList && line.starts_with(" /"))
      facts.includeFolders.push_back(line.trim().str());
    else
      inList = line.starts_with("#include <...>");
  }
  return facts;
}

} // namespace

CompilerFacts queryCompiler(const std::string &program, const ProjectCommand &command,
                            const Flags &flags, bool isCxx, Files &files) {
  static Recent<std::pair<Stamps, CompilerFacts>, 16> cache;
  Arguments line = queryLine(program, command, flags, isCxx);
  auto &[stamps, facts] = cache[llvm::join(line, "\n")];
  if (facts.target.empty() || !files.areUnchanged(stamps)) {
    facts = readFacts(run(line));
    stamps = files.record("", [&] { files.exists(program); });
  }
  if (facts.target.empty())
    throw BadCommand{Code::BadFlags, "`" + llvm::join(line, " ") + "` did not name its target"};
  return facts;
}

} // namespace scevd
