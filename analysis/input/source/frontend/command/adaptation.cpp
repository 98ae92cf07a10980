#include "analysis/input/source/frontend/command/adaptation.h"

#include "analysis/input/source/frontend/command/gcc_version.h"
#include "analysis/input/source/frontend/extensions/gcc_macros.h"

#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

using llvm::StringRef;

/// The project's own `-D` and `-U` come later, and win.
void predefine(clang::CompilerInvocation &options, const std::string &definition) {
  auto &macros = options.getPreprocessorOpts().Macros;
  macros.emplace(macros.begin(), definition, /*isUndef=*/false);
}

StringRef openMpDate(const Semantics &semantics) {
  constexpr std::pair<unsigned, llvm::StringLiteral> dates[] = {
      {31, "201107"}, {40, "201307"}, {45, "201511"}, {50, "201811"},
      {51, "202011"}, {52, "202111"}, {60, "202411"}};
  for (const auto &[version, date] : dates)
    if (version == semantics.openMpVersion)
      return date;
  if (semantics.family == Family::Microsoft)
    return "200203";
  return semantics.family == Family::Clang ? "202011" : "201511";
}

/// Has GCC's copy of a header stand in where Clang has none. The rest of GCC's folder stays out of
/// sight, since Clang's built-in headers would go on to their namesakes there.
void borrowHeader(const std::string &name, const clang::CompilerInvocation &options,
                  const std::string &driver, Files &files) {
  const std::string own = options.getHeaderSearchOpts().ResourceDir + "/include/" + name;
  if (files.isFile(own))
    return;
  const llvm::Triple target(options.getTargetOpts().Triple);
  std::vector<std::string> machines;
  for (const std::string &root : {absolutePath(driver, "../../lib/gcc"),
                                  std::string("/usr/lib/gcc"), std::string("/usr/lib/gcc-cross")})
    llvm::append_range(machines, newestFirst(root, files));
  for (const std::string &machine : machines) {
    const llvm::Triple built(llvm::Triple::normalize(StringRef(machine).rsplit('/').second));
    if (built.getArch() != target.getArch() && !(built.isX86() && target.isX86()))
      continue;
    for (const std::string &version : newestFirst(machine, files))
      if (const std::string header = version + "/include/" + name; files.isFile(header)) {
        files.link(own, header);
        return;
      }
  }
}

/// Clang writes the limits of `double` without a suffix, which would make them floats.
void useFloatConstants(clang::CompilerInvocation &options) {
  options.getLangOpts().SinglePrecisionConstants = true;
  if (llvm::Triple(options.getTargetOpts().Triple).getArch() == llvm::Triple::avr)
    return;
  for (const char *limit :
       {"__DBL_MAX__=((double)0x1.fffffffffffffp1023L)",
        "__DBL_NORM_MAX__=((double)0x1.fffffffffffffp1023L)", "__DBL_MIN__=((double)0x1p-1022L)",
        "__DBL_EPSILON__=((double)0x1p-52L)", "__DBL_DENORM_MIN__=((double)0x1p-1074L)"})
    predefine(options, limit);
}

/// They give macros and `__has_feature`, and are taken back before code is generated.
void announceSanitizers(const Semantics &semantics, clang::LangOptions &language) {
  using Kind = clang::SanitizerKind;
  for (const StringRef flag : semantics.sanitizers)
    for (const StringRef name : llvm::split(flag.split('=').second, ',')) {
      const clang::SanitizerMask named =
          clang::expandSanitizerGroups(clang::parseSanitizerValue(name, /*AllowGroups=*/true));
      if (flag.starts_with("-fno-"))
        language.Sanitize.clear(named);
      else
        language.Sanitize.Mask |=
            named & (Kind::Address | Kind::KernelAddress | Kind::HWAddress | Kind::Thread |
                     Kind::Memory | Kind::Leak | Kind::Undefined);
    }
}

} // namespace

void applySemantics(Semantics &semantics, clang::CompilerInvocation &options,
                    const std::string &driver, Files &files) {
  clang::LangOptions &language = options.getLangOpts();
  if (semantics.gcc)
    for (const std::string &macro : gccMacrosInWaiting(*semantics.gcc, language.CPlusPlus))
      predefine(options, macro);
  if (!semantics.openMp.empty()) {
    if (!semantics.onlySimd)
      predefine(options, "_OPENMP=" + openMpDate(semantics).str());
    if (!semantics.onlySimd && semantics.family == Family::Gcc)
      predefine(options, "_REENTRANT=1");
    borrowHeader("omp.h", options, driver, files);
  }
  if (!semantics.openAcc.empty()) {
    predefine(options, semantics.family == Family::Clang ? "_OPENACC=202506" : "_OPENACC=201711");
    borrowHeader("openacc.h", options, driver, files);
  }
  if (semantics.hasFloatConstants)
    useFloatConstants(options);
  announceSanitizers(semantics, language);
  for (const std::string &macro : semantics.macros)
    predefine(options, macro);
  semantics.hasConcepts = semantics.hasConcepts && language.CPlusPlus && !language.CPlusPlus20;
  if (semantics.family == Family::Gcc &&
      language.getStackProtector() == clang::LangOptions::SSPStrong)
    predefine(options, "__SSP_STRONG__=3");
  // Clang's driver heeds the flag on only a few targets.
  if (semantics.forbidsInterposition)
    language.HalfNoSemanticInterposition = false;
  // In C++, GCC before 13 fuses in the ISO dialects too.
  if (!language.GNUMode && !language.CPlusPlus)
    semantics.limitsFusing = true;
}

} // namespace scevd
