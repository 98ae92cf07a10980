#include "protocol/coverage_file.h"

#include "analysis/model/answer.h"

#include <zlib.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <memory>

namespace scevd {

std::string readCoverageFile(const std::string &path) {
  constexpr std::size_t mostBytes = std::size_t{1} << 30;
  const std::string refusal = "cannot read the coverage data " + path + ": ";
  if (std::error_code error; !std::filesystem::is_regular_file(path, error))
    throw BadQuestion(refusal + (error ? error.message() : "it is no regular file"));
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file)
    throw BadQuestion(refusal + std::strerror(errno));
  std::string text;
  std::array<char, std::size_t{1} << 16> buffer{};
  for (int size = 0; (size = gzread(file.get(), buffer.data(), buffer.size())) != 0;
       text.append(buffer.data(), size))
    if (size < 0 || text.size() > mostBytes)
      throw BadQuestion(refusal + (size < 0 ? "it is damaged" : "it is larger than 1 GiB"));
  return text;
}

} // namespace scevd
