#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/model/pull.hpp"
#include "gitea_kit/server.hpp"

namespace mergebot::gitea_kit {

using Texts = std::map<std::string, std::string>;  // by path

/// What people and CI do to one repository of acme, and what they see there.
class Repo {
 public:
  /// With one commit on `main`.
  Repo(Server& server, const std::string& name);

  /// "acme/NAME".
  [[nodiscard]] const std::string& name() const { return name_; }
  /// `path` is below the repository's.
  Json api(const std::string& by, const std::string& method, const std::string& path, const Json& body = {}) const;

  /// A new branch starts at the tip of `from`. The outsider's are in their fork.
  Sha commit(const std::string& by, const std::string& branch, const Texts& files,
             const std::string& message = "Change", const std::string& from = "main");
  /// From the branch "change-N", for the Nth PR opened in this way.
  int open_pull(const std::string& by, const std::string& title, const Texts& files, const std::string& base = "main");
  /// `verdict` is APPROVED, REQUEST_CHANGES or COMMENT. Returns the review's id.
  std::int64_t review(int pull, const std::string& by, const std::string& verdict = "APPROVED",
                      const std::string& body = "Looks good") const;
  void comment(int number, const std::string& by, const std::string& body) const;
  void set_status(const Sha& commit, const std::string& context, const std::string& state) const;
  /// Plays the runner of Actions: waits for the next job, executes nothing, and reports this log and result.
  void run_job(const std::string& result, const std::string& log = "done", const Texts& artifacts = {});

  [[nodiscard]] Json pull(int number) const;
  [[nodiscard]] Sha head(int pull) const;
  /// The tips of the branches whose names start like that.
  [[nodiscard]] std::map<std::string, Sha> branches(const std::string& prefix) const;
  [[nodiscard]] Sha tip(const std::string& branch) const { return branches(branch)[branch]; }
  [[nodiscard]] std::optional<std::string> file(const std::string& revision, const std::string& path) const;
  /// The messages of the last 50 commits, newest first.
  [[nodiscard]] Strings log(const std::string& branch = "main") const;
  [[nodiscard]] Strings labels(int number) const;
  /// All that `by` has said there, as one text.
  [[nodiscard]] std::string said(int number, const std::string& by = who::bot) const;

 private:
  Json call_as_runner(const std::string& procedure, const Json& body);

  void upload(const Json& task, const std::string& name, const std::string& bytes);

  Server& server_;
  std::string name_;
  int pulls_opened_ = 0;
  std::set<std::string> pushed_branches_{"main"};
  bool forked_ = false;
  http::Headers runner_;
};

}  // namespace mergebot::gitea_kit
