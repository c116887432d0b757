#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/cache.hpp"
#include "gitea/actions.hpp"
#include "gitea/gitea.hpp"
#include "rest/pipeline.hpp"

namespace mergebot::gitea {

/// "/repos/OWNER/NAME".
[[nodiscard]] std::string path_of(std::string_view repository);

/// What is costly to read from Gitea, and does not change once it is true.
struct Memory {
  static constexpr std::size_t capacity = 2000;

  Cache<std::string, std::vector<WorkflowFile>> workflows{capacity};  // by repository and commit
  Cache<std::string, std::string> workflow_names{capacity};           // by blob
  Cache<std::string, WorkflowRun> finished_runs{capacity};            // by id and end
  Cache<std::string, Pushes> head_pushes{capacity};                   // by PR, head and last change
  Cache<std::string, Instant> push_awaited_since{capacity};
  Cache<std::string, std::map<int, std::string>> head_branches{capacity};  // of each PR, by repository
};

/// What all projects share.
class Connection final : public forge::Forge {
 public:
  Connection(const Options& options, http::Client& client, Clock& clock);

  [[nodiscard]] forge::Identity identity() override;
  [[nodiscard]] forge::Site site() const override;
  [[nodiscard]] std::vector<forge::Allowance> allowances() override { return {}; }
  [[nodiscard]] std::unique_ptr<forge::Project> project(const forge::Repository& repository,
                                                        forge::Urgency urgency) override;

  [[nodiscard]] rest::Answer send(const rest::Call& call, forge::Urgency urgency);
  [[nodiscard]] const rest::Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] std::string git_authorization();
  [[nodiscard]] Account account_from(rest::json::Value user) const;
  /// For somebody who has no profile.
  [[nodiscard]] Account account_named(const std::string& login) const;
  [[nodiscard]] Strings workflow_folders() const;
  [[nodiscard]] bool is_forgejo() const { return forgejo_; }
  [[nodiscard]] Instant now() const { return clock_.now(); }
  [[nodiscard]] Memory& memory() { return memory_; }
  /// Gitea lets two labels have one name, so they are created one at a time.
  [[nodiscard]] std::mutex& label_mutex() { return label_mutex_; }

 private:
  std::string url_;
  bool forgejo_;
  Clock& clock_;
  rest::Pipeline pipeline_;
  rest::FixedToken token_;
  Memory memory_;
  std::mutex label_mutex_;
  std::mutex identity_mutex_;
  forge::Identity identity_;
};

}  // namespace mergebot::gitea
