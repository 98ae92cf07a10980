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

} // namespace scevd
