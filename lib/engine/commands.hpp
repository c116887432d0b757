#pragma once

#include "core/commands/rights.hpp"
#include "core/model/effect.hpp"
#include "engine/context.hpp"
#include "store/remarks.hpp"

/// From a comment to the code that runs each of its commands.
namespace mergebot::engine {

/// Parses a comment or review, and schedules a command_task for each line.
extern const TaskKind remark_task;
extern const TaskKind command_task;

/// A command that its commenter has the right to give.
struct Invocation {
  store::Remark remark;
  Commenter commenter;
};

/// Emits `effects` on the command's PR or issue, without the comments if this person has had too many replies.
void answer(const Transaction& tx, const Invocation& invocation, Effects effects);
/// Finishes the task with one comment.
void reply(Context& context, const Invocation& invocation, std::string text);
/// Like reply(), and notes the refusal in the audit log.
void refuse(Context& context, const Invocation& invocation, const std::string& text);

}  // namespace mergebot::engine
