#include "engine/engine.hpp"

#include <utility>

#include "engine/catch_up.hpp"
#include "engine/intake.hpp"
#include "engine/merging.hpp"
#include "engine/remembered.hpp"
#include "engine/runner.hpp"
#include "engine/situation.hpp"
#include "engine/upkeep/upkeep.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

constexpr int longest_history = 200;

std::optional<Situation> situation_if_any(const Context& context, int number) {
  try {
    auto recalled = recall_situation(context, number);
    return recalled ? std::move(recalled) : read_situation(context, number);
  } catch (const forge::Refused& refusal) {
    if (refusal.cause() != forge::Cause::not_found) throw;
    return std::nullopt;
  }
}

}  // namespace

struct Engine::Parts {
  Parts(store::Store& store, forge::Forge& forge, git::Mirrors& mirrors, Clock& clock, Options options)
      : services(store, forge, mirrors, clock, std::move(options)), runner(services), intake(services) {}

  Services services;
  Runner runner;
  Intake intake;
};

Engine::Engine(store::Store& store, forge::Forge& forge, git::Mirrors& mirrors, Clock& clock, Options options)
    : parts_(std::make_unique<Parts>(store, forge, mirrors, clock, std::move(options))) {
  store.write([&](store::Db& db) {
    resume_from_backup(db, clock.now());
    for (const auto& repo : store::repos(db)) {
      if (repo.remote.id != 0) Transaction{db, repo.id, clock.now()}.schedule(catch_up_task);
    }
  });
}

Engine::~Engine() = default;

void Engine::receive(std::string delivery, forge::Event event, std::function<void(bool)> done) {
  parts_->intake.add({std::move(delivery), std::move(event), std::move(done)});
}

bool Engine::receive_now(std::string delivery, forge::Event event) {
  bool stored = false;
  parts_->intake.store_now({std::move(delivery), std::move(event), [&](bool outcome) { stored = outcome; }});
  return stored;
}

bool Engine::run_next_task() { return parts_->runner.run_next(); }

void Engine::start() { parts_->runner.start(); }

void Engine::stop() {
  parts_->intake.stop();
  parts_->runner.stop();
}

void Engine::count_webhook(int status) { parts_->services.metrics.webhook_answered(status); }

std::string Engine::metrics() {
  auto& services = parts_->services;
  auto snapshot = services.store.read([&](store::Db& db) {
    return Snapshot{store::backlog(db, services.clock.now()), store::count_active_merges(db)};
  });
  snapshot.allowances = services.forge.allowances();
  return services.metrics.text(snapshot);
}

Strings Engine::handles() { return parts_->services.handles(); }

std::optional<PullView> Engine::view_pull(const std::string& repository, int number) {
  auto& services = parts_->services;
  const auto repo = services.store.read([&](store::Db& db) { return store::repo_named(db, repository); });
  if (!repo || repo->remote.id == 0) return std::nullopt;
  const Context context(services, {.repo = repo->id, .number = number}, forge::Urgency::normal);
  if (!services.may_serve(repo->remote)) return std::nullopt;
  const auto situation = situation_if_any(context, number);
  if (!situation) return std::nullopt;

  const auto merge = merge_of(context, number);
  auto blockers =
      judge(*situation, merge && merge->active() ? merge->options : MergeOptions{}, context.now()).verdict.blockers;
  for (auto& blocker : blockers) blocker.next_step = replace_all(blocker.next_step, "@bot", "@" + context.handle());
  return PullView{.state = merge ? std::string(name_of(merge->phase)) : "idle",
                  .head = situation->pull().head,
                  .blockers = std::move(blockers),
                  .checks = situation->own().facts.checks,
                  .history = context.read([&](store::Db& db) {
                    return store::audit_entries(db, repo->id, {.limit = longest_history, .pull = number});
                  })};
}

std::string Engine::known_handle() {
  auto& services = parts_->services;
  return services.options.handles.empty() && !services.known_identity() ? "mergebot" : services.handles().front();
}

std::string Engine::known_login() {
  return parts_->services.known_identity().value_or(forge::Identity{}).account.login;
}

RememberedPull Engine::recall_pull(store::RepoId repo, const store::KnownPull& pull) {
  return remembered_pull(parts_->services, repo, pull);
}

void Engine::refresh_pull(store::RepoId repo, int number) {
  const Context context(parts_->services, {.repo = repo, .number = number}, forge::Urgency::cosmetic);
  if (parts_->services.may_serve(context.repo.remote)) static_cast<void>(situation_if_any(context, number));
}

Role Engine::role_of(const forge::Repository& repository, const std::string& login) {
  return parts_->services.forge.project(repository, forge::Urgency::cosmetic)->role_of(login);
}

Preview Engine::preview(store::RepoId repo, const Draft& draft) { return preview_draft(parts_->services, repo, draft); }

}  // namespace mergebot::engine
