#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "forge/forge.hpp"
#include "rest/pagination.hpp"

namespace mergebot::rest {

/// The calls that are the same on every forge. An adapter adds the rest.
class Project : public forge::Project {
 public:
  void edit_pull(int number, const forge::IssueEdit& edit) override;
  Issue issue(int number) override;
  Issue open_issue(const std::string& title, const std::string& body) override;
  void edit_issue(int number, const forge::IssueEdit& edit) override;
  std::vector<Comment> comments(int number) override;
  Comment post_comment(int number, const std::string& body) override;
  void edit_comment(std::int64_t id, const std::string& body) override;
  void thumbs_up(std::int64_t comment) override;
  bool download_artifact(std::int64_t artifact, const forge::Sink& sink) override;

 protected:
  Project(const Pipeline& api, std::string root) : root_(std::move(root)), api_(api) {}

  [[nodiscard]] virtual Answer send(const Call& call) = 0;
  [[nodiscard]] Answer get(const std::string& target) { return send({.target = target}); }
  void for_each(const Listing& listing, const std::function<void(json::Value)>& visit);

  template <typename Reader>
  [[nodiscard]] auto list(const Listing& listing, const Reader& read) {
    std::vector<std::invoke_result_t<Reader, json::Value>> items;
    for_each(listing, [&](json::Value item) { items.push_back(read(item)); });
    return items;
  }

  /// False if it is gone.
  [[nodiscard]] bool download(const std::string& target, const forge::Sink& sink);
  [[nodiscard]] Answer propose(const forge::NewPull& proposal);
  void publish_status(const forge::OwnCheck& check);

  const std::string root_;  // the repository's path

 private:
  [[nodiscard]] Answer create(const std::string& target, const std::string& body);
  void patch(const std::string& target, const forge::IssueEdit& edit);

  const Pipeline& api_;
};

}  // namespace mergebot::rest
