#include "protocol/language.h"

#include <algorithm>
#include <initializer_list>

namespace scevd {

Language languageOf(std::string_view name, std::string_view languageId) {
  const auto endsIn = [&](std::initializer_list<std::string_view> extensions) {
    return std::ranges::any_of(extensions, [&](auto end) { return name.ends_with(end); });
  };
  if (endsIn({".ll", ".bc"}))
    return Language::Ir;
  if (endsIn({".c", ".h", ".i"}))
    return Language::C;
  if (endsIn({".cc", ".cpp", ".cxx", ".c++", ".C", ".CC", ".CPP", ".CXX", ".ii", ".hh", ".hpp",
              ".hxx", ".h++", ".H", ".inl", ".ipp", ".tpp", ".tcc"}) ||
      languageId == "cpp")
    return Language::Cpp;
  return languageId == "c" ? Language::C : Language::Ir;
}

bool tellsLanguage(std::string_view name) { return languageOf(name) == languageOf(name, "c"); }

std::optional<Language> languageOfFlags(const std::vector<std::string> &flags) {
  std::optional<Language> named;
  for (std::size_t at = 0; at < flags.size(); ++at) {
    const std::string flag =
        flags[at] == "-x" && at + 1 < flags.size() ? "-x" + flags[at + 1] : flags[at];
    if (flag == "-xc" || flag == "-xc-header")
      named = Language::C;
    else if (flag == "-xc++" || flag == "-xc++-header")
      named = Language::Cpp;
  }
  return named;
}

} // namespace scevd
