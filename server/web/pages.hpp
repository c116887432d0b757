#pragma once

#include <optional>
#include <string>

#include "rest/oauth.hpp"
#include "server/routes/routes.hpp"
#include "server/web/access.hpp"
#include "server/web/refresher.hpp"
#include "server/web/site.hpp"
#include "store/documents.hpp"

/// Each *_page.cpp reads a view of one page and describes it to its template.
namespace mergebot::server::web {

struct RecentTests;

/// What the pages share. It must outlive the pools' threads.
struct Pages {
  Pages(const Site& frame, const Backend& parts, http::Client& outgoing, rest::OAuthClient sign_in);

  const Site& site;
  Backend backend;
  http::Client& client;
  rest::OAuthClient oauth;  // its id is empty if nobody can sign in with GitHub
  ForgeOpenness openness;
  Access access;
  Refresher refresher;
  Allowance sign_ins;
  Cache<store::RepoId, RecentTests> tests{100};
};

/// Whether the request has a thread on which it may wait for the forge.
[[nodiscard]] bool may_wait(const Viewer& viewer, const http::Request& request);

/// Asks the forge if no task has yet, and so may wait.
[[nodiscard]] std::string handle_for_pages(engine::Engine& engine);

void add_page_routes(Routes& routes, Pages& pages);
void add_forge_sign_in_routes(Routes& routes, Pages& pages);

/// A visit to a page of a repository that the viewer may see.
struct RepoVisit {
  Pages& pages;
  const Visit& visit;
  store::Repo repo;
  Instant now;

  template <typename Work>
  auto read(Work work) const {
    return pages.backend.store.read(std::move(work));
  }

  /// The owner's file may be in a private repository although this one is public.
  [[nodiscard]] bool may_see_owners(store::DocumentKind kind) const;
  /// Of our pages: "/repos/OWNER/NAME".
  [[nodiscard]] std::string path() const { return "/repos/" + repo.remote.name; }
  /// `rest` is such as "/pull/7".
  [[nodiscard]] std::string on_forge(const std::string& rest) const;
  /// For partials/pull and partials/commit.
  [[nodiscard]] Value pull(int number, const std::string& title = {}) const;
  [[nodiscard]] Value commit(const Sha& sha) const;
  /// Under the repository's tabs, of which `tab` is the current one.
  [[nodiscard]] http::Response render(std::string_view tab, Page page) const;
};

[[nodiscard]] http::Response overview_page(Pages& pages, const Visit& visit);
[[nodiscard]] http::Response repository_page(const RepoVisit& at);
[[nodiscard]] http::Response pull_page(const RepoVisit& at);
[[nodiscard]] http::Response queue_page(const RepoVisit& at);
[[nodiscard]] http::Response trunk_page(const RepoVisit& at);
[[nodiscard]] http::Response insights_page(const RepoVisit& at);
[[nodiscard]] http::Response audit_log_page(const RepoVisit& at);
[[nodiscard]] http::Response editor_page(store::DocumentKind kind, const RepoVisit& at);
[[nodiscard]] http::Response submit_edit(store::DocumentKind kind, const RepoVisit& at);
[[nodiscard]] http::Response version_page(store::DocumentKind kind, const RepoVisit& at);
[[nodiscard]] Page commands_page(const std::string& handle, const std::optional<Permissions>& permissions);

/// "Who can approve these paths?", for the rules' page. `paths` has one on each line.
[[nodiscard]] Value describe_approvers(const RepoVisit& at, const Rules& rules, const MergeSettings& settings,
                                       const std::string& paths);

}  // namespace mergebot::server::web
