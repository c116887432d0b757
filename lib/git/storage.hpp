#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <string>

#include "base/cache.hpp"
#include "git/runner.hpp"

namespace mergebot::git {

/// The mirror is not as git left it. Callers of the library see a TransientError instead.
class Damaged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What git has answered, by mirror and command, weighed in bytes.
using SettledAnswers = Cache<Strings, process::Result>;

/// One mirror's directory, shared by all who opened it: its making, its upkeep and its removal.
class Storage {
 public:
  Storage(std::shared_ptr<const Runner> runner, std::shared_ptr<SettledAnswers> answers, std::filesystem::path path);

  /// Makes the mirror, or clears away what an earlier process left in it. It stays in place while the lock is held.
  [[nodiscard]] std::shared_lock<std::shared_mutex> enter();
  /// Counts the times that the mirror was discarded.
  [[nodiscard]] int generation() const { return generation_; }
  /// Runs git for someone who has entered. Throws Damaged if git says so.
  [[nodiscard]] process::Result run(const Call& call) const;
  [[nodiscard]] std::filesystem::path new_scratch_path();

  // These two wait for the mirror to be empty, so the caller must not have entered.
  /// Combines packs and removes litter, if there is need.
  void tidy();
  /// Does nothing if that generation is already gone.
  void discard(int damaged_generation);

  [[nodiscard]] std::mutex& fetch_mutex() { return fetch_mutex_; }
  [[nodiscard]] std::mutex& refs_mutex() { return refs_mutex_; }
  /// Has the next tidy() look for lock files.
  void suspect_litter() { littered_ = true; }

 private:
  void create() const;
  void sweep() const;
  [[nodiscard]] std::filesystem::path spare_path() const;

  std::shared_ptr<const Runner> runner_;
  std::shared_ptr<SettledAnswers> answers_;
  std::filesystem::path path_;
  std::shared_mutex use_mutex_;
  std::mutex prepare_mutex_;
  std::mutex fetch_mutex_;
  std::mutex refs_mutex_;
  std::atomic<bool> ready_ = false;
  std::atomic<bool> littered_ = false;
  std::atomic<int> generation_ = 0;
  std::atomic<unsigned> scratch_count_ = 0;
};

/// A directory inside the mirror for files that one command reads.
class Scratch {
 public:
  explicit Scratch(Storage& storage);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Returns the file's full path.
  std::filesystem::path write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace mergebot::git
