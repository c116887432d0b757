#include "engine/revert/revert.hpp"

#include <stdexcept>

namespace mergebot::engine {

namespace {

void find_what_to_revert(Context& /*context*/) { throw std::runtime_error("this release cannot revert yet"); }

const TaskKind find_revert_task{.name = "find_revert", .lane = pull_lane, .ordered = true, .run = find_what_to_revert};

}  // namespace

Feature revert_feature() { return {.tasks = {&find_revert_task}}; }

void request_revert(const Transaction& tx, const RevertRequest& request) {
  tx.schedule(find_revert_task, request.pull,
              {{"requester", request.requester},
               {"reason", request.reason},
               {"class", request.classification},
               {"link", request.link},
               {"commit", request.landed_commit}});
}

void run_revert(Context& context, const Invocation& invocation, const RevertCommand& /*command*/) {
  refuse(context, invocation, "This release cannot run `revert` yet, so nothing was done.");
}

}  // namespace mergebot::engine
