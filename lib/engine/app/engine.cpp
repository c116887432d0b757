#include "engine/app/engine.hpp"

#include <utility>

#include "engine/app/dispatcher.hpp"
#include "engine/app/intake.hpp"
#include "engine/app/previews.hpp"
#include "engine/facts/reading.hpp"
#include "engine/facts/situation.hpp"
#include "engine/features/catch_up/catch_up.hpp"
#include "engine/features/catch_up/restore.hpp"
#include "engine/repo/merges.hpp"
#include "engine/tasks/scheduler.hpp"

namespace mergebot::engine {
namespace {

constexpr int longest_history = 200;

std::optional<Situation> situation_if_any(const FactPorts& ports, int number) {
  try {
    auto recalled = recall_situation(ports, number);
    return recalled ? std::move(recalled) : read_situation(ports, number);
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() != forge::Cause::not_found) throw;
    return std::nullopt;
  }
}

}  // namespace

struct Engine::Inside : Parts {
  using Parts::Parts;

  Dispatcher dispatcher{*this};
  Scheduler scheduler{records.store, records.clock, dispatcher};
  Intake intake{*this};
};

Engine::Engine(store::Store& store, forge::Forge& forge, git::Mirrors& mirrors, Clock& clock, Options options)
    : inside_(std::make_unique<Inside>(store, forge, mirrors, clock, std::move(options))) {
  store.write([&](store::Db& db) {
    resume_from_backup(inside_->records, db);
    for (const auto& repo : store::repos(db)) {
      if (repo.remote.id != 0) inside_->records.about(db, repo.id).schedule(CatchUp{});
    }
  });
}

Engine::~Engine() = default;

void Engine::receive(std::string delivery, forge::Event event, std::function<void(bool)> done) {
  inside_->intake.add({std::move(delivery), std::move(event), std::move(done)});
}

bool Engine::run_next_task() { return inside_->scheduler.run_next(); }

void Engine::start() {
  inside_->intake.start();
  inside_->scheduler.start();
}

void Engine::stop() {
  inside_->intake.stop();
  inside_->scheduler.stop();
}

bool Engine::can_store_events() { return inside_->intake.can_store(); }

void Engine::count_webhook(int status) { inside_->metrics.webhook_answered(status); }

std::string Engine::metrics() {
  auto snapshot =
      inside_->records.store.read([&](store::Db& db) { return snapshot_of(db, inside_->records.clock.now()); });
  snapshot.allowances = inside_->forge.allowances();
  return inside_->metrics.text(snapshot);
}

Strings Engine::handles() { return inside_->bot.handles(); }

std::optional<PullView> Engine::view_pull(const std::string& repository, int number) {
  const auto repo = inside_->records.store.read([&](store::Db& db) { return store::repo_named(db, repository); });
  if (!repo || repo->remote.id == 0) return std::nullopt;
  const Wiring wiring(*inside_, inside_->open(repo->id), forge::Urgency::normal);
  const auto& ports = wiring.facts;
  if (!inside_->bot.may_serve(repo->remote)) return std::nullopt;
  const auto situation = situation_if_any(ports, number);
  if (!situation) return std::nullopt;

  const auto merge = merge_of(ports.repo, number);
  auto blockers =
      judge(*situation, merge && merge->active() ? merge->options_in_force() : MergeOptions{}, ports.repo.now())
          .verdict.blockers;
  for (auto& blocker : blockers) blocker.next_step = replace_all(blocker.next_step, "@bot", "@" + ports.repo.handle());
  return PullView{
      .state = merge ? std::string(name_of(merge->phase)) : "idle",
      .head = situation->pull().head,
      .blockers = std::move(blockers),
      .checks = situation->own().facts.checks,
      .history = ports.repo.query(store::audit_entries, store::AuditQuery{.limit = longest_history, .pull = number})};
}

std::string Engine::known_handle() { return inside_->bot.known_handle(); }

forge::Site Engine::site() const { return inside_->bot.site(); }

std::string Engine::known_login() { return inside_->bot.known_identity().value_or(forge::Identity{}).account.login; }

RememberedPull Engine::recall_pull(store::RepoId repo, const store::KnownPull& pull) {
  return remembered_pull(*inside_, repo, pull);
}

void Engine::refresh_pull(store::RepoId repo, int number) {
  const Wiring wiring(*inside_, inside_->open(repo), forge::Urgency::cosmetic);
  const auto& ports = wiring.facts;
  if (inside_->bot.may_serve(ports.repo.remote)) static_cast<void>(situation_if_any(ports, number));
}

Role Engine::role_of(const forge::Repository& repository, const std::string& login) {
  return inside_->forge.project(repository, forge::Urgency::cosmetic)->role_of(login);
}

std::optional<int> Engine::recall_freeze(store::RepoId repo) { return remembered_freeze(*inside_, repo); }

Ownership Engine::code_owners(store::RepoId repo, const Strings& paths) {
  return owners_on_default_branch(*inside_, repo, paths);
}

Preview Engine::preview(store::RepoId repo, const Policy& draft) { return preview_draft(*inside_, repo, draft); }

}  // namespace mergebot::engine
