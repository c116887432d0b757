#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "engine/app/options.hpp"
#include "engine/app/views.hpp"
#include "forge/event.hpp"
#include "forge/forge.hpp"
#include "git/mirror.hpp"
#include "store/pulls.hpp"
#include "store/store.hpp"

namespace mergebot::engine {

/// Turns events into durable tasks, and runs them. Thread-safe.
class Engine {
 public:
  /// Schedules a catch-up of every known repository.
  Engine(store::Store& store, forge::Forge& forge, git::Mirrors& mirrors, Clock& clock, Options options);
  ~Engine();

  /// `done` is called, perhaps on another thread, with true once the event is on disk (or is a duplicate, or is of an
  /// owner that is not served), and with false if it could not be stored. After start() this returns at once.
  void receive(std::string delivery, forge::Event event, std::function<void(bool)> done);

  /// Runs one task that is due, on this thread. False if none is.
  bool run_next_task();

  /// From now on, background threads store events and run the tasks.
  void start();
  /// Stores what has been received, starts no more tasks and waits for the running ones, which survive being cut
  /// short: shut the HTTP client and the mirrors down first for a quick stop.
  void stop();

  /// False from when a delivery could not be stored until there is room again.
  [[nodiscard]] bool can_store_events();

  /// With the status of the answer, for the metrics.
  void count_webhook(int status);
  /// In Prometheus's text format.
  [[nodiscard]] std::string metrics();

  // These ask neither the forge nor git.
  /// "mergebot" until the real one is known.
  [[nodiscard]] std::string known_handle();
  [[nodiscard]] forge::Site site() const;
  /// Empty until it is known.
  [[nodiscard]] std::string known_login();
  [[nodiscard]] RememberedPull recall_pull(store::RepoId repo, const store::KnownPull& pull);
  /// The issue that freezes merges, if a PR has been read since the last news of one.
  [[nodiscard]] std::optional<int> recall_freeze(store::RepoId repo);

  // These block, may ask the forge, and then may throw TransientError.
  [[nodiscard]] Strings handles();
  /// Nothing if the repository has sent no event yet or has no such PR.
  [[nodiscard]] std::optional<PullView> view_pull(const std::string& repository, int number);
  // These four are for pages, and so give way when the rate limit runs low.
  /// Brings recall_pull() up to date.
  void refresh_pull(store::RepoId repo, int number);
  [[nodiscard]] Role role_of(const forge::Repository& repository, const std::string& login);
  /// Which open PRs the draft would judge otherwise. Failed checks keep their present classes.
  [[nodiscard]] Preview preview(store::RepoId repo, const Policy& draft);
  /// By the default branch's CODEOWNERS.
  [[nodiscard]] Ownership code_owners(store::RepoId repo, const Strings& paths);

 private:
  struct Inside;
  std::unique_ptr<Inside> inside_;
};

}  // namespace mergebot::engine
