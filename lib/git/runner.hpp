#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "git/mirror.hpp"
#include "process/process.hpp"

namespace mergebot::git {

/// One git command. With neither remote set, it cannot reach the network.
struct Call {
  Strings arguments;
  std::string input;
  std::vector<std::pair<std::string, std::string>> config;
  /// Known to git as "origin", the source of the objects that the mirror lacks.
  std::optional<Remote> origin;
  /// Whether git may fetch from `origin` by itself when it meets a missing object.
  bool lazy_fetch = false;
  /// Known to git as "target": a remote that is only listed or pushed to.
  std::optional<Remote> target;
  std::filesystem::path work_tree;
  /// If set, the caller deals with Ending::too_much_output.
  std::optional<std::size_t> max_output;
  /// It only reads commits and trees that its arguments name by id, so its answer can be given again.
  bool settled = false;
};

/// Starts git in an environment of our own making.
class Runner {
 public:
  explicit Runner(Options options);

  /// Returns whatever status git exits with, and errors that are free of credentials.
  /// Throws TransientError if git could not start or was cut short.
  [[nodiscard]] process::Result run(const std::filesystem::path& repository, const Call& call) const;

  void shut_down() { stop_.request_stop(); }
  /// Throws TransientError after shut_down().
  void require_running() const;

 private:
  [[nodiscard]] process::Environment environment(const std::filesystem::path& repository, const Call& call) const;

  Options options_;
  std::string search_path_;
  std::stop_source stop_;
};

}  // namespace mergebot::git
