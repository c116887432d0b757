#include "engine/features.hpp"

#include <algorithm>

#include "engine/branches.hpp"
#include "engine/catch_up.hpp"
#include "engine/cherry_pick/cherry_pick.hpp"
#include "engine/ci_news.hpp"
#include "engine/commands.hpp"
#include "engine/diagnosis/diagnosis.hpp"
#include "engine/labels/labels.hpp"
#include "engine/landing.hpp"
#include "engine/merging.hpp"
#include "engine/outbox.hpp"
#include "engine/queue/queue.hpp"
#include "engine/rebase/rebase.hpp"
#include "engine/revert/revert.hpp"
#include "engine/signal/signal.hpp"
#include "engine/trunk/trunk.hpp"
#include "engine/upkeep/upkeep.hpp"

namespace mergebot::engine {

const std::vector<Feature>& features() {
  static const std::vector<Feature> all{
      {.tasks = {&remark_task, &command_task, &catch_up_task, &look_in_task, &ci_news_task}},
      {.tasks = {&post_comment_task, &add_labels_task, &remove_label_task, &thumbs_up_task, &close_pull_task}},
      {.tasks = {&advance_task, &recheck_task, &land_task, &sync_branch_task}},
      upkeep_feature(),
      queue_feature(),
      revert_feature(),
      rebase_feature(),
      cherry_pick_feature(),
      labels_feature(),
      diagnosis_feature(),
      signal_feature(),
      trunk_feature(),
  };
  return all;
}

const TaskKind* task_kind_named(std::string_view name) {
  for (const auto& feature : features()) {
    const auto found = std::ranges::find(feature.tasks, name, &TaskKind::name);
    if (found != feature.tasks.end()) return *found;
  }
  return nullptr;
}

}  // namespace mergebot::engine
