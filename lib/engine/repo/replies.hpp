#pragma once

#include <string>

#include "core/commands/rights.hpp"
#include "core/model/effect.hpp"
#include "engine/repo/run.hpp"
#include "store/remarks.hpp"

namespace mergebot::engine {

/// A command that its commenter has the right to give, and the run of its task.
struct Invocation {
  store::Remark remark;
  Commenter commenter;
  Run& run;

  [[nodiscard]] int number() const { return remark.number; }
};

/// Emits `effects` on the command's PR or issue, without the comments if this person has had too many replies.
void answer(const Transaction& tx, const Invocation& invocation, Effects effects);
/// Ends the task with one comment.
Step reply(const Invocation& invocation, std::string text);
/// Like reply(), and notes the refusal in the audit log.
Step refuse(const Invocation& invocation, const std::string& text);

}  // namespace mergebot::engine
