#include "analysis/input/source/frontend/command/semantics.h"

#include "analysis/input/source/frontend/command/command.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace scevd {
namespace {

using llvm::StringRef;

struct Refusal {
  /// Matches a whole flag.
  llvm::StringLiteral pattern;
  llvm::StringLiteral change;
};

constexpr Refusal refusals[] = {
    {"-m(int8|int32|short)", "the width of int"},
    {"-mlong(32|64)|-mlarge|-maddress-mode=short", "the width of long or of a pointer"},
    {"-fshort-double|-f(double|long-double)=.*|-m(32|64)bit-doubles|-m.*-single-only",
     "the width of double"},
    {"-mlong-double=64", "the width of long double"},
    {"-mfp16-format=alternative", "the format of __fp16"},
    {"-mstructure-size-boundary=(32|64)|-malign-(int|300|natural|power)|-mno-bit-align|"
     "-foverride-record-layout=.*|-frandomize-layout-seed-file=.*",
     "the layout of structs"},
    {"-fsso-struct=(big|little)-endian|-mwords-little-endian", "the order of bytes"},
    {"-fno-for-scope|[-/]Zc:forScope-", "the scope of a loop's variables"},
    {"-fabi-version=([1-9]|1[0-6])", "the layout of classes"},
    {"-fplan9-extensions", "the members that a struct has"},
    {"-fno-new-(ttp-matching|inheriting-ctors)", "which template or constructor is chosen"},
    {"-fno-strong-eval-order|-fstrong-eval-order=(none|some)", "the order of evaluation"},
    {"-fno-enforce-eh-specs|-fnothrow-opt", "which functions may throw"},
    {"-fno-extern-tls-init", "when thread_local variables are initialised"},
    {"-fimplicit-constexpr", "which functions are constexpr"},
    {"-?-traditional(-cpp)?|-remap-file=.*", "the text that is compiled"},
};

void refuseIfUnsupported(const std::string &flag) {
  static const std::vector<llvm::Regex> patterns = [] {
    std::vector<llvm::Regex> all;
    for (const Refusal &refusal : refusals)
      all.emplace_back(("^(" + refusal.pattern + ")$").str());
    return all;
  }();
  for (const auto [pattern, refusal] : llvm::zip(patterns, refusals))
    if (pattern.match(flag))
      throw BadCommand{Code::BadFlags, "Clang cannot change " + refusal.change.str() + " as " +
                                           flag + " does, so counts would be wrong"};
}

/// The flags of a command, where a later one overrides an earlier.
class Words {
public:
  explicit Words(const std::vector<std::string> &words) : words_(words) {}

  /// The last flag that is one of `names`. A name that ends in `=` takes any value.
  [[nodiscard]] StringRef last(std::initializer_list<StringRef> names) const {
    for (const StringRef word : llvm::reverse(words_))
      if (llvm::any_of(names, [&](StringRef name) {
            return name.ends_with("=") ? word.starts_with(name) : word == name;
          }))
        return word;
    return "";
  }

  /// The last flag of `on`, unless one of `off` follows it.
  [[nodiscard]] StringRef on(std::initializer_list<StringRef> on,
                             std::initializer_list<StringRef> off) const {
    const StringRef set = last(on);
    const StringRef unset = last(off);
    const auto position = [&](StringRef word) { return llvm::find(llvm::reverse(words_), word); };
    return unset.empty() || position(set) < position(unset) ? set : "";
  }

  /// The last flag of this name, unless its value is one of the `usual`, in any case.
  [[nodiscard]] StringRef unusual(StringRef name, std::initializer_list<StringRef> usual) const {
    const StringRef flag = last({name});
    return llvm::is_contained(usual, flag.split('=').second.lower()) ? "" : flag;
  }

private:
  const std::vector<std::string> &words_;
};

void readThreading(const Words &words, Semantics &semantics) {
  semantics.openMp =
      words.on({"-fopenmp", "-fopenmp=", "-qopenmp", "-fiopenmp", "/openmp:llvm"}, {"-fno-openmp"});
  if (semantics.openMp.empty()) {
    semantics.openMp = words.on({"-fopenmp-simd", "-qopenmp-simd"}, {"-fno-openmp-simd"});
    semantics.onlySimd = !semantics.openMp.empty();
  }
  (void)words.last({"-fopenmp-version="})
      .split('=')
      .second.getAsInteger(10, semantics.openMpVersion);
  semantics.openAcc = words.on({"-fopenacc"}, {"-fno-openacc"});
}

void readFloatingPoint(const Words &words, Semantics &semantics) {
  for (const StringRef flag :
       {words.unusual("-mfpmath=", {"sse", "vfp", "vfp2", "vfp3", "vfp4"}),
        words.on({"-mdaz-ftz"}, {"-mno-daz-ftz"}), words.on({"-mpc32", "-mpc64"}, {"-mpc80"}),
        words.unusual("-fdenormal-fp-math=", {"ieee", "ieee,ieee"}),
        words.unusual("-fdenormal-fp-math-f32=", {"ieee", "ieee,ieee"}),
        words.on({"-frounding-math", "-ffp-model=strict"}, {"-fno-rounding-math"}),
        words.unusual("-mfp-rounding-mode=", {"n"}), words.on({"-mflush-to-zero"}, {})})
    if (!flag.empty())
      semantics.otherRounding = flag;
  semantics.usesSse = words.last({"-mfpmath="}) == "-mfpmath=sse";

  const StringRef contraction = words.last({"-ffp-contract=", "-mfused-madd", "-mno-fused-madd"});
  if (contraction.contains("=fast") || contraction == "-mfused-madd")
    semantics.fusing = contraction;
  else
    semantics.limitsFusing = !contraction.empty() || semantics.family != Family::Gcc;

  semantics.fastMath = words.last(
      {"-ffast-math", "-Ofast", "-ffp-model=fast", "-ffp-model=aggressive",
       "-funsafe-math-optimizations", "-fassociative-math", "-mreassociate", "-freciprocal-math",
       "-fapprox-func", "-ffinite-math-only", "-fno-honor-nans", "-fno-honor-infinities",
       "-menable-no-nans", "-menable-no-infs", "-fno-signed-zeros"});
}

std::vector<std::string> relinkedSymbols(const std::vector<std::string> &all) {
  static const llvm::Regex replaces(",--?(wrap|defsym)[=,]([^=,]+)");
  std::string forLinker;
  for (StringRef flag : all)
    if (flag.consume_front("-Wl,") || flag.consume_front("-Xlinker="))
      forLinker += "," + flag.str();
  std::vector<std::string> symbols;
  llvm::SmallVector<StringRef> parts;
  for (StringRef rest = forLinker; replaces.match(rest, &parts);
       rest = rest.drop_front(parts[0].end() - rest.begin()))
    symbols.emplace_back(parts[2]);
  return symbols;
}

/// The macros by which GCC announces flags that Clang is not given, or is silent about.
std::vector<std::string> gccMacros(const Words &words) {
  std::vector<std::string> macros;
  const auto announce = [&](const char *macro, StringRef flag) {
    if (!flag.empty())
      macros.emplace_back(macro);
  };
  const auto unsafeMath = [&](StringRef on, StringRef off) {
    return words.on({on, "-funsafe-math-optimizations", "-ffast-math", "-Ofast"},
                    {off, "-fno-unsafe-math-optimizations", "-fno-fast-math"});
  };
  announce("__SUPPORT_SNAN__=1", words.on({"-fsignaling-nans"}, {"-fno-signaling-nans"}));
  announce("__ROUNDING_MATH__=1", words.on({"-frounding-math"}, {"-fno-rounding-math"}));
  const StringRef noTraps = unsafeMath("-fno-trapping-math", "-ftrapping-math");
  const StringRef noSignedZeros = unsafeMath("-fno-signed-zeros", "-fsigned-zeros");
  announce("__NO_TRAPPING_MATH__=1", noTraps);
  announce("__NO_SIGNED_ZEROS__=1", noSignedZeros);
  announce("__RECIPROCAL_MATH__=1", unsafeMath("-freciprocal-math", "-fno-reciprocal-math"));
  // GCC reassociates only where it may ignore both traps and the sign of zero.
  if (!noTraps.empty() && !noSignedZeros.empty())
    announce("__ASSOCIATIVE_MATH__=1", unsafeMath("-fassociative-math", "-fno-associative-math"));
  announce("__SSP_EXPLICIT__=4",
           words.on({"-fstack-protector-explicit"}, {"-fno-stack-protector"}));
  return macros;
}

} // namespace

Semantics readSemantics(const std::vector<std::string> &all, Family family) {
  llvm::for_each(all, refuseIfUnsupported);
  const Words words(all);
  Semantics semantics{.family = family};
  semantics.relinked = relinkedSymbols(all);
  readThreading(words, semantics);
  readFloatingPoint(words, semantics);
  // Clang accepts these and ignores them.
  if (family == Family::Gcc) {
    semantics.hasFloatConstants =
        !words.on({"-fsingle-precision-constant"}, {"-fno-single-precision-constant"}).empty();
    semantics.hasUnsignedBitFields = !words
                                          .on({"-funsigned-bitfields", "-fno-signed-bitfields"},
                                              {"-fsigned-bitfields", "-fno-unsigned-bitfields"})
                                          .empty();
    semantics.trapsThrow = words.on({"-fnon-call-exceptions"}, {"-fno-non-call-exceptions"});
    semantics.macros = gccMacros(words);
    semantics.hasConcepts = !words.on({"-fconcepts", "-fconcepts-ts"}, {"-fno-concepts"}).empty();
  }
  if (!words.on({"-fno-inline"}, {"-finline"}).empty() ||
      (family == Family::Clang &&
       !words.on({"-fno-inline-functions"}, {"-finline-functions"}).empty()))
    semantics.macros.emplace_back("__NO_INLINE__=1");
  if (const StringRef flag = words.last({"-fasync-exceptions", "/EHa", "-EHa"}); !flag.empty())
    semantics.trapsThrow = flag;
  semantics.inputCharset = words.unusual("-finput-charset=", {"utf-8", "utf8"});
  semantics.wideCharset = words.unusual("-fwide-exec-charset=", {"utf-32le", "ucs-4le"});
  for (const StringRef flag : all)
    if (flag.starts_with("-fsanitize=") || flag.starts_with("-fno-sanitize="))
      semantics.sanitizers.emplace_back(flag);
  semantics.forbidsInterposition =
      !words.on({"-fno-semantic-interposition"}, {"-fsemantic-interposition"}).empty();
  return semantics;
}

bool Semantics::follows(StringRef flag) const {
  return llvm::is_contained({openMp, openAcc}, flag) ||
         (openMpVersion != 0 && flag.starts_with("-fopenmp-version=")) ||
         (hasFloatConstants && flag == "-fsingle-precision-constant") ||
         (hasUnsignedBitFields && flag.ends_with("signed-bitfields"));
}

bool isIndispensable(StringRef flag) {
  static const llvm::Regex decisive(
      "^-(m(abi|16|32|64|x32|double|long-double-[0-9]+|align-double|(big|little)-endian|"
      "ms-bitfields)|f(exec-charset|pack-struct|max-type-align|new-alignment|fp-eval-method|"
      "fixed-point|c\\+\\+-abi|trivial-auto-var-init|strict-flex-arrays))(=|$)");
  return decisive.match(flag);
}

} // namespace scevd
