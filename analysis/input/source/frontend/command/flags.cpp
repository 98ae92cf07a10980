#include "analysis/input/source/frontend/command/flags.h"

#include <clang/Options/Options.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>

namespace scevd {
namespace {

using namespace clang::options;
using llvm::opt::Option;

// Only what is listed here reaches Clang, so a flag that a later Clang adds can do no harm.

// clang-format off
constexpr ID keptOptions[] = {
    OPT_D, OPT_U, OPT_undef, OPT_I, OPT_F, OPT_include, OPT_imacros, OPT_iquote, OPT_isystem,
    OPT_isystem_after, OPT_cxx_isystem, OPT_stdlibxx_isystem, OPT_idirafter, OPT_iframework,
    OPT_iprefix, OPT_iwithprefix, OPT_iwithprefixbefore, OPT_iwithsysroot, OPT_isysroot,
    OPT_embed_dir_EQ, OPT_nostdinc, OPT_nostdincxx, OPT_nostdlibinc, OPT_nobuiltininc,
    OPT__sysroot_EQ, OPT_gcc_toolchain, OPT_gcc_install_dir_EQ, OPT_stdlib_EQ, OPT_pthread,
    OPT_ansi, OPT_pedantic_errors, OPT_trigraphs, OPT_arch, OPT_O_Group, OPT_m_Group,
    OPT__SLASH_EH, OPT__SLASH_J, OPT__SLASH_O, OPT__SLASH_std, OPT__SLASH_imsvc, OPT__SLASH_M_Group,
    OPT__SLASH_winsysroot, OPT__SLASH_Zc___cplusplus, OPT__SLASH_Zc_wchar_t, OPT__SLASH_Zc_wchar_t_,
    OPT__SLASH_GR, OPT__SLASH_GR_, OPT__SLASH_GX, OPT__SLASH_GX_, OPT__SLASH_arch, OPT__SLASH_kernel,
    OPT__SLASH_permissive, OPT__SLASH_permissive_, OPT__SLASH_vmb, OPT__SLASH_vmg, OPT__SLASH_vmm,
    OPT__SLASH_vms, OPT__SLASH_vmv, OPT__SLASH_vctoolsdir, OPT__SLASH_winsdkdir,
    OPT__SLASH_winsdkversion, OPT__SLASH_arm64EC, OPT_vtordisp_mode_EQ,
    // These come through -Xclang.
    OPT_std_EQ, OPT_triple, OPT_target_abi, OPT_target_cpu, OPT_target_feature, OPT_relaxed_aliasing,
    OPT_no_struct_path_tbaa, OPT_no_pointer_tbaa, OPT_pic_level, OPT_pic_is_pie,
    OPT_mrelocation_model, OPT_mfloat_abi, OPT_mreassociate, OPT_menable_no_infs, OPT_menable_no_nans,
    OPT_mabi_EQ_ieeelongdouble, OPT_static_define, OPT_internal_isystem,
    OPT_internal_externc_isystem, OPT_stack_protector};

/// How the names of the kept `-f` and `-fno-` flags begin.
constexpr llvm::StringLiteral keptFeatures[] = {
    // What is undefined.
    "wrapv", "strict-overflow", "strict-aliasing", "strict-enums", "strict-flex-arrays",
    "strict-return", "pointer-tbaa", "struct-path-tbaa", "delete-null-pointer-checks",
    "finite-loops", "check-new", "common", "strict-float-cast-overflow",
    "trivial-auto-var-init", "assume-sane-operator-new", "assumptions", "merge-all-constants",
    "writable-strings", "math-builtin",
    // Which definitions another module may replace.
    "semantic-interposition", "half-no-semantic-interposition", "visibility",
    // Floating point.
    "fp-model", "fp-eval-method", "excess-precision", "unsafe-math-optimizations",
    "associative-math", "reciprocal-math", "approx-func", "honor-infinities", "honor-nans",
    "signed-zeros", "protect-parens", "cx-", "complex-arithmetic", "native-half",
    // Types and layout.
    "signed-char", "unsigned-char", "short-enums", "short-wchar", "pack-struct", "char8_t",
    "fixed-point", "enable-matrix", "zvector", "lax-vector-conversions", "clang-abi-compat",
    "new-alignment", "aligned-allocation", "sized-deallocation", "exec-charset", "aligned-new",
    "max-type-align", "apple-pragma-pack", "xl-pragma-pack", "force-enable-int128", "wchar",
    "signed-wchar", "bitfield-type-align", "padding-on-unsigned-fixed-point", "c++-abi",
    "ms-layout-compatibility", "ms-memptr-rep", "matrix-memory-layout", "randomize-layout-seed",
    "experimental-relative-c++-abi-vtables",
    // Dialect.
    "exceptions", "cxx-exceptions", "rtti", "freestanding", "hosted", "asm",
    "gnu89-inline", "gnu-keywords", "gnuc-version", "ms-extensions", "ms-anonymous-structs",
    "ms-compatibility", "ms-volatile", "msc-version", "declspec", "blocks", "coroutines",
    "defer-ts", "delayed-template-parsing", "operator-names", "dollars-in-identifiers", "digraphs",
    "trigraphs", "raw-string-literals", "access-control", "elide-constructors",
    "threadsafe-statics", "experimental-library", "borland-extensions", "zos-extensions",
    "pascal-strings", "const-strings", "named-loops", "ignore-exceptions", "initial-counter-value",
    // Limits.
    "constexpr-depth", "constexpr-steps", "template-depth", "bracket-depth", "operator-arrow-depth",
    // Predefined macros.
    "fast-math", "finite-math-only", "math-errno", "pic", "PIC", "pie", "PIE", "macro-prefix-map",
    "file-prefix-map", "stack-protector", "cf-protection", "ms-define-stdc", "ms-runtime-lib",
    "define-target-os-macros", "deprecated-macro", "ropi", "rwpi", "sjlj-exceptions",
    "seh-exceptions", "dwarf-exceptions", "dwarf2-cfi-asm", "constant-cfstrings", "apple-kext"};
// clang-format on

bool isKept(const Option &option) {
  auto matches = [&](ID id) { return option.matches(id); };
  if (llvm::any_of(keptOptions, matches) ||
      llvm::any_of(std::array{OPT_fbuiltin, OPT_fno_builtin, OPT_fno_builtin_}, matches))
    return true;
  llvm::StringRef name = option.getName();
  return (name.consume_front("fno-") || name.consume_front("f")) &&
         llvm::any_of(keptFeatures, [&](llvm::StringRef kept) { return name.starts_with(kept); });
}

/// Calls `visit` with each flag, or null for a malformed one, and the words that spell it.
void forEachFlag(
    const Arguments &words, unsigned visibility,
    llvm::function_ref<void(const llvm::opt::Arg *, llvm::ArrayRef<std::string>)> visit) {
  std::vector<const char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(word.c_str());
  llvm::opt::InputArgList list(pointers.data(), pointers.data() + pointers.size());
  for (unsigned next = 0; next < words.size();) {
    unsigned first = next;
    auto flag =
        clang::getDriverOptTable().ParseOneArg(list, next, llvm::opt::Visibility(visibility));
    next = std::clamp<unsigned>(next, first + 1, words.size());
    visit(flag.get(), llvm::ArrayRef(words).slice(first, next - first));
  }
}

Arguments expandResponseFiles(const ProjectCommand &command, Files &files,
                              Dependencies &dependencies) {
  llvm::SmallVector<const char *> words;
  for (const std::string &word : command.flags)
    words.push_back(word.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext context(allocator,
                                     isClCommand(command) ? llvm::cl::TokenizeWindowsCommandLine
                                                          : llvm::cl::TokenizeGNUCommandLine,
                                     &files);
  context.setCurrentDir(command.directory);
  std::string error;
  Stamps read = files.record("", [&] { error = toString(context.expandResponseFiles(words)); });
  for (llvm::StringRef file : read.keys())
    dependencies.insert(absolutePath("/", file));
  if (!error.empty())
    throw BadCommand{Code::BadFlags, error};
  return {words.begin(), words.end()};
}

bool isGccFeature(llvm::StringRef name) {
  return !name.starts_with("specs") && !name.starts_with("warn-") && name != "machine";
}

/// GCC reads `--machine-X` and `--machine=X` as `-mX`, and any other long option that it does not
/// know as one that starts with `-f`.
Arguments withShortSpellings(const Arguments &words) {
  Arguments spelt;
  forEachFlag(words, ClangOption, [&](const llvm::opt::Arg *flag, auto spelling) {
    llvm::StringRef name = spelling[0];
    if (flag == nullptr || !flag->getOption().matches(OPT_UNKNOWN) || !name.consume_front("--"))
      llvm::append_range(spelt, spelling);
    else if (name.consume_front("machine-") || name.consume_front("machine="))
      spelt.push_back("-m" + name.str());
    else
      spelt.push_back((isGccFeature(name) ? "-f" : "--") + name.str());
  });
  return spelt;
}

/// The flag as one word, by the name that GCC and Clang share for it if it has several.
std::string usualSpelling(const llvm::opt::Arg &flag, llvm::ArrayRef<std::string> spelling) {
  if (flag.getAlias() == nullptr || flag.getOption().matches(OPT_UNKNOWN))
    return llvm::join(spelling, "=");
  return flag.getOption().getPrefixedName().str() + llvm::join(flag.getValues(), ",");
}

/// Whether Clang must not see the flag, though its kind is kept. Code for a changing rounding mode
/// would hide all arithmetic on floats, where Semantics hides only what may differ.
bool isWithheld(llvm::StringRef word) { return word == "-ffp-model=strict"; }

/// Sorts the words that `-Xclang`, `-Xpreprocessor` and `-Wp,` hand past the driver.
void sortForwarded(const Arguments &words, Flags &flags) {
  forEachFlag(words, CC1Option, [&](const llvm::opt::Arg *flag, auto spelling) {
    if (flag)
      flags.all.push_back(usualSpelling(*flag, spelling));
    if (flag && isKept(flag->getOption()))
      for (const std::string &word : spelling)
        flags.kept.insert(flags.kept.end(), {"-Xclang", word});
    else
      flags.dropped.push_back(llvm::join(spelling, " "));
  });
}

/// Takes a flag that says what is compiled, and for what. False for any other.
bool takeSubject(const llvm::opt::Arg &flag, Flags &flags) {
  switch (flag.getOption().getID()) {
  case OPT_x:
    flags.language = flag.containsValue("none") ? "" : flag.getValue();
    return true;
  case OPT__SLASH_TC:
    flags.language = "c";
    return true;
  case OPT__SLASH_TP:
    flags.language = "c++";
    return true;
  case OPT_std_EQ:
    flags.standard = flag.getValue();
    return true;
  case OPT_target:
    flags.target = flag.getValue();
    return true;
  case OPT_INPUT:
    // CMake writes the response files of C++ modules only during the build.
    if (flag.getValue()[0] == '@' && !llvm::StringRef(flag.getValue()).ends_with(".modmap"))
      throw BadCommand{Code::BadFlags,
                       std::string("there is no response file ") + (flag.getValue() + 1)};
    return true;
  case OPT__DASH_DASH:
  case OPT_driver_mode:
  case OPT_c:
  case OPT_o:
    return true;
  default:
    return false;
  }
}

} // namespace

bool isClCommand(const ProjectCommand &command) {
  std::string name = llvm::sys::path::stem(command.compiler).lower();
  return name == "cl" || name.starts_with("clang-cl") ||
         llvm::is_contained(command.flags, "--driver-mode=cl");
}

Flags sortFlags(const ProjectCommand &command, Files &files, Dependencies &dependencies) {
  Flags flags;
  Arguments forwarded;
  // Those that clang-cl takes in the usual syntax, each after `/clang:`.
  Arguments driverWords;
  std::string prefix;
  auto sort = [&](const llvm::opt::Arg *flag, llvm::ArrayRef<std::string> spelling) {
    if (!flag)
      throw BadCommand{Code::BadFlags, "the flag " + spelling[0] + " needs a value"};
    const Option &option = flag->getOption();
    flags.all.push_back(usualSpelling(*flag, spelling));
    if (takeSubject(*flag, flags))
      return;
    // A trap on overflow overrides an earlier -fwrapv.
    if (option.matches(OPT_ftrapv))
      std::erase(flags.kept, "-fwrapv");
    if (option.matches(OPT_Xclang) || option.matches(OPT_Xpreprocessor) ||
        option.matches(OPT_Wp_COMMA))
      llvm::append_range(forwarded, flag->getValues());
    else if (option.matches(OPT__SLASH_clang))
      llvm::append_range(driverWords, flag->getValues());
    else if (!isKept(option) || isWithheld(flags.all.back()))
      flags.dropped.push_back(llvm::join(spelling, " "));
    else
      for (const std::string &word : spelling)
        flags.kept.push_back(prefix + word);
    if (option.matches(OPT_I) || option.matches(OPT_iquote) || option.matches(OPT_isystem))
      flags.includeFolders.push_back(absolutePath(command.directory, flag->getValue()));
  };
  const Arguments words = expandResponseFiles(command, files, dependencies);
  if (isClCommand(command))
    forEachFlag(words, CLOption, sort);
  else
    forEachFlag(withShortSpellings(words), ClangOption, sort);
  prefix = "/clang:";
  forEachFlag(std::exchange(driverWords, {}), ClangOption, sort);
  sortForwarded(forwarded, flags);
  return flags;
}

} // namespace scevd
