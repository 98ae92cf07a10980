#include "server/queries/answer_visitor.h"

namespace scevd {
namespace {

struct Walk {
  const AnswerVisitor &visitor;

  template <class... Parts> void all(Parts &...parts) const { (one(parts), ...); }

  template <class T> void one(std::optional<T> &part) const {
    if (part)
      one(*part);
  }

  template <class T> void one(std::vector<T> &parts) const {
    for (T &part : parts)
      one(part);
  }

  void one(std::optional<Range> &range) const {
    if (range)
      range = visitor.range(*range);
  }

  void one(std::vector<Range> &ranges) const {
    std::size_t kept = 0;
    for (const Range range : ranges)
      if (const auto mapped = visitor.range(range))
        ranges[kept++] = *mapped;
    ranges.resize(kept);
  }

  void one(Variable &x) const {
    one(x.range);
    if (visitor.variable)
      visitor.variable(x);
  }

  void one(std::string &text) const {
    if (visitor.text)
      visitor.text(text);
  }

  void one(Formula &x) const { all(x.variables); }
  void one(Assumption &x) const { all(x.range, x.text); }
  void one(ProofStep &x) const { all(x.range); }
  void one(Reason &x) const { all(x.range, x.text); }
  void one(Doubt &x) const { all(x.range, x.text); }
  void one(Likely &x) const { all(x.exact, x.max, x.unless); }
  void one(TripCount &x) const { all(x.exact, x.max, x.assumptions, x.reasons, x.proof, x.likely); }
  void one(Total &x) const { all(x.exact, x.max, x.assumptions, x.proof, x.likely); }
  void one(ExitCount &x) const { all(x.range, x.exact, x.max, x.assumptions); }
  void one(TextEdit &x) const { x.range = visitor.range(x.range).value_or(x.range); }
  void one(Remedy &x) const { all(x.edits); }
  void one(Loop &x) const {
    all(x.range, x.head, x.backEdges, x.spans, x.tripCount, x.total, x.exits, x.remedies);
  }
  void one(ExitValue &x) const { all(x.range, x.value, x.min, x.max, x.assumptions, x.reasons); }
  void one(Expansion &x) const { all(x.range); }
  void one(InstructionCost &x) const { all(x.range); }
  void one(ValueEvolution &x) const {
    all(x.range, x.start, x.step, x.strideBytes, x.atIteration, x.exitValue, x.assumptions,
        x.reasons, x.strides);
  }
  void one(Stride &x) const { all(x.bytes, x.elements); }
  void one(Problem &x) const { all(x.range); }
  void one(LikelyWork &x) const { all(x.exact, x.max, x.unless); }
  void one(Work &x) const { all(x.exact, x.max, x.likely, x.assumptions, x.reasons, x.shape); }
  void one(WorkPart &x) const { all(x.range, x.work, x.each, x.parts); }
  void one(UnseenCall &x) const { all(x.range); }
  void one(WorkWarning &x) const { all(x.text, x.range, x.loop); }
};

} // namespace

void AnswerVisitor::visit(Answer &answer) const {
  Walk{*this}.all(answer.loops, answer.exitValues, answer.expansions, answer.instructions,
                  answer.values, answer.problems);
}

void AnswerVisitor::visit(FunctionWork &work) const {
  Walk{*this}.all(work.work, work.parts, work.unseen, work.warnings);
}

} // namespace scevd
