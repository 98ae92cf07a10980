#include "analysis/input/source/frontend/foreign_pragmas.h"

#include <clang/Lex/Preprocessor.h>

namespace scevd {
namespace {

/// Reads `min 1 max 16` and `loop_tripcount min=1 max=16 avg=8`.
class BoundPragma final : public clang::PragmaHandler {
public:
  BoundPragma(llvm::StringRef name, std::vector<ForeignBound> &bounds)
      : PragmaHandler(name), bounds_(bounds) {}

  void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token &token) override {
    ForeignBound bound{introducer.Loc, "", getName() != "loopbound"};
    bool isWanted = !bound.isInside;
    bool isInMax = false;
    for (preprocessor.Lex(token); token.isNot(clang::tok::eod); preprocessor.Lex(token)) {
      const std::string word = preprocessor.getSpelling(token);
      const std::string lower = llvm::StringRef(word).lower();
      if (lower == "loop_tripcount")
        isWanted = true;
      else if (lower == "min" || lower == "max" || lower == "avg")
        isInMax = lower == "max";
      else if (isInMax && !(bound.expression.empty() && token.is(clang::tok::equal)))
        bound.expression += (bound.expression.empty() ? "" : " ") + word;
    }
    if (isWanted && !bound.expression.empty())
      bounds_.push_back(std::move(bound));
  }

private:
  std::vector<ForeignBound> &bounds_;
};

} // namespace

void watchForeignPragmas(clang::Preprocessor &preprocessor, std::vector<ForeignBound> &bounds) {
  for (const char *name : {"loopbound", "HLS", "hls"})
    preprocessor.AddPragmaHandler(new BoundPragma(name, bounds));
}

} // namespace scevd
