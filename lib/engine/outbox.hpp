#pragma once

#include "core/model/effect.hpp"
#include "engine/transaction.hpp"

namespace mergebot::engine {

/// Saves effects on one PR or issue with the state that called for them. Those on the forge then happen in order.
void emit(const Transaction& tx, int number, const Effects& effects);

extern const TaskKind post_comment_task;
extern const TaskKind add_labels_task;
extern const TaskKind remove_label_task;
extern const TaskKind thumbs_up_task;
extern const TaskKind close_pull_task;

}  // namespace mergebot::engine
