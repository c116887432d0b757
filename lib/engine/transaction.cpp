#include "engine/transaction.hpp"

#include <fmt/core.h>

#include "store/tasks.hpp"

namespace mergebot::engine {
namespace {

std::string lane_of(const TaskKind& kind, int number, const store::Fields& fields) {
  return fmt::format("{}:{}", kind.lane, kind.lane == branch_lane ? fields.at("branch") : std::to_string(number));
}

}  // namespace

void Transaction::schedule(const TaskKind& kind, int number, const store::Fields& fields,
                           std::optional<Instant> due) const {
  store::add_task(db, {.repo = repo,
                       .lane = lane_of(kind, number, fields),
                       .kind = std::string(kind.name),
                       .number = number,
                       .fields = fields,
                       .ordered = kind.ordered,
                       .created_at = now,
                       .due_at = due.value_or(now),
                       .delivery = std::string(due ? "" : delivery)});
}

void Transaction::schedule_if_absent(const TaskKind& kind, const store::Fields& fields, Instant due) const {
  if (!store::has_task(db, repo, lane_of(kind, 0, fields), kind.name, fields)) schedule(kind, 0, fields, due);
}

bool Transaction::has_scheduled(const TaskKind& ordered_kind, int number) const {
  return store::has_ordered_task(db, repo, lane_of(ordered_kind, number, {}), ordered_kind.name);
}

}  // namespace mergebot::engine
