#include "engine/app/dispatcher.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "engine/app/commands.hpp"
#include "engine/features/catch_up/catch_up.hpp"
#include "engine/features/catch_up/hints.hpp"
#include "engine/features/catch_up/restore.hpp"
#include "engine/features/catch_up/upkeep.hpp"
#include "engine/features/cherry_pick/backports.hpp"
#include "engine/features/diagnosis/diagnosis.hpp"
#include "engine/features/freezes/freezes.hpp"
#include "engine/features/labels/labels.hpp"
#include "engine/features/merge/automatic.hpp"
#include "engine/features/merge/merge.hpp"
#include "engine/features/queue/queue.hpp"
#include "engine/features/revert/outcome.hpp"
#include "engine/features/revert/revert.hpp"
#include "engine/features/trunk/trunk.hpp"
#include "engine/landing/proposal_branch.hpp"
#include "engine/repo/picture.hpp"

namespace mergebot::engine {
namespace {

constexpr Duration hold_while_observing = std::chrono::minutes(1);
constexpr Duration usual_patience = std::chrono::days(1);

}  // namespace

template <typename Ports, typename Pick>
void Dispatcher::serve(const Duties<Ports>& duties, Pick ports) {
  for (const auto& duty : duties) duties_.try_emplace(duty.kind.name, duty, ports);
}

Dispatcher::Dispatcher(Parts& parts) : parts_(parts) {
  serve(command_duties(), std::identity());
  serve(picture_duties(), &Wiring::repo);
  serve(outbox_duties(), &Wiring::outbox);
  serve(proposal_branch_duties(), &Wiring::landing);
  serve(notice_duties(), &Wiring::notices);
  serve(audit_duties(), &Wiring::audit);
  serve(catch_up_duties(), &Wiring::catch_up);
  serve(hint_duties(), &Wiring::catch_up);
  serve(upkeep_duties(), &Wiring::repo);
  serve(restore_duties(), &Wiring::landing);
  serve(merge_duties(), &Wiring::branches);
  serve(auto_merge_duties(), &Wiring::branches);
  serve(backport_duties(), &Wiring::branches);
  serve(queue_duties(), &Wiring::queue);
  serve(revert_duties(), &Wiring::branches);
  serve(revert_outcome_duties(), &Wiring::branches);
  serve(freeze_duties(), &Wiring::freezes);
  serve(label_duties(), &Wiring::facts);
  serve(diagnosis_duties(), &Wiring::diagnosis);
  serve(trunk_duties(), &Wiring::trunk);
}

Step Dispatcher::run(const store::Task& task) {
  const auto found = duties_.find(task.kind);
  if (found == duties_.end()) throw std::runtime_error("this release has no such task");
  const auto& duty = found->second;

  auto repo = parts_.open(task.repo, task.delivery);
  const auto urgency = duty.urgency ? duty.urgency(repo, task) : duty.kind.urgency;
  const Wiring wiring(parts_, std::move(repo), urgency);
  Run run(wiring.repo, task);
  if (duty.kind.writes && wiring.repo.observing()) return run.wait_until(wiring.repo.now() + hold_while_observing);
  if (!parts_.bot.may_serve(wiring.repo.remote)) return run.done();
  // A file that has not been read yet may say that the bot only observes.
  if (duty.kind.writes && !parts_.policies.is_known(wiring.repo) &&
      parts_.policies.refresh(wiring.repo, wiring.forge, wiring.mirror, urgency)) {
    return run.again();
  }
  if (spdlog::should_log(spdlog::level::debug)) spdlog::debug("task runs: {}", describe(task));
  return duty.run(wiring, task, run);
}

Instant Dispatcher::deadline(const store::Task& task) {
  // An admin can mend the bot's credentials, and until then nothing could be said of giving up.
  if (!parts_.bot.known_identity()) return Instant::max();
  const auto& own = duties_.at(task.kind).deadline;
  return own ? own(parts_.open(task.repo), task, task.failing_since) : task.failing_since + usual_patience;
}

Step Dispatcher::give_up(const store::Task& task, const std::string& error) {
  const Wiring wiring(parts_, parts_.open(task.repo, task.delivery), forge::Urgency::normal);
  Run run(wiring.repo, task);
  if (const auto found = duties_.find(task.kind); found != duties_.end() && found->second.give_up) {
    return found->second.give_up(wiring, task, run, error);
  }
  return run.done([&](const Transaction& tx) {
    emit(tx, task.number, {Audit{"", "task_failed", task.kind + ": " + error}});
  });
}

void Dispatcher::ran(const store::Task& task, std::string_view result, Instant began) {
  parts_.metrics.task_ran(task.kind, result, began - task.due_at, parts_.records.clock.now() - began);
}

std::string Dispatcher::describe(const store::Task& task) {
  const auto repo = parts_.records.store.read([&](store::Db& db) { return store::repo(db, task.repo); });
  auto fields = fmt::format("repo={} task={}", one_line(repo.remote.name), task.kind);
  if (task.number != 0) fields += fmt::format(" pull={}", task.number);
  if (!task.delivery.empty()) fields += fmt::format(" delivery={}", one_line(task.delivery));
  return fields;
}

}  // namespace mergebot::engine
